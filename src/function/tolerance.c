#include "function/tolerance.h"

#include "formats/dtype.h"
#include "host/pool.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The probes are a few samples of errors that are random, so a bound is some times their largest.
static const double noise_factor = 8, integer_factor = 2, drift_factor = 4, stalled_factor = 32,
                    last_places = 4;
// Shares of the largest value: the drift that is forgiven at each leniency, and the widest bound of any use.
static const double most_drift[] = {1e-6, 1e-3, INFINITY}, widest_useful = 1e-2;

static const char *place_of(const ob_bound *b, const void *values, size_t index) {
    const ob_member *m = b->member;
    const size_t offset = m->count == 1 ? index * b->argument->bytes
                                        : index / m->count * b->argument->bytes + index % m->count * m->bytes;
    return (const char *)values + offset + m->offset_bytes;
}

static bool is_floating(const ob_bound *b) {
    return b->member->kind == 'f';
}

static long double exact_at(const ob_bound *b, const void *values, size_t index) {
    return ob_item_value((const unsigned char *)place_of(b, values, index),
                         &(ob_item_type){b->member->kind, b->member->bytes});
}

static double value_at(const ob_bound *b, const void *values, size_t index) {
    const void *place = place_of(b, values, index);
    if (!is_floating(b))
        return (double)exact_at(b, values, index);
    return b->member->bytes == sizeof(float) ? *(const float *)place : *(const double *)place;
}

// 0 for equal values, and for two NaNs.
static double distance_at(const ob_bound *b, const void *one, const void *other, size_t index) {
    if (!is_floating(b))
        return memcmp(place_of(b, one, index), place_of(b, other, index), b->member->bytes) == 0
                   ? 0
                   : fmax(1, (double)fabsl(exact_at(b, one, index) - exact_at(b, other, index)));
    const double x = value_at(b, one, index), y = value_at(b, other, index);
    return x == y || (isnan(x) && isnan(y)) ? 0 : isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

static int exponent_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> (DBL_MANT_DIG - 1)) & (2 * DBL_MAX_EXP - 1);
}

static int class_of(const ob_bound *b, double value) {
    const int below = is_floating(b) ? exponent_of(b->largest) - exponent_of(value) : 0;
    return below < 0 ? 0 : below < OB_CLASSES ? below : OB_CLASSES - 1;
}

void ob_survey(ob_bound *b, const void *values) {
    size_t by_exponent[2 * DBL_MAX_EXP] = {0}, nonzero = 0;
    for (size_t i = 0; i < b->count; i++) {
        const double size = fabs(value_at(b, values, i));
        b->nans += isnan(size) != 0;
        if (!isfinite(size) || size == 0)
            continue;
        b->largest = size > b->largest ? size : b->largest;
        by_exponent[exponent_of(size)]++;
        nonzero++;
    }
    int exponent = exponent_of(b->largest);
    for (size_t above = by_exponent[exponent]; 2 * above < nonzero;)
        above += by_exponent[--exponent];
    b->usual_class = class_of(b, ldexp(1, exponent - (DBL_MAX_EXP - 1)));
}

void ob_compare_evaluations(const ob_bound *b, const void *one, const void *other,
                            ob_differences *differences) {
    size_t count = 0;
    for (size_t i = 0; i < b->count; i++) {
        const double distance = distance_at(b, one, other, i);
        if (distance == 0)
            continue;
        double *most = &differences->most[class_of(b, value_at(b, one, i))];
        *most = distance > *most ? distance : *most;
        count++;
    }
    differences->count = count > differences->count ? count : differences->count;
}

// A small value may be what is left of larger ones, so each class answers for all below it, for two above it,
// and for the usual values.
static double most_for(const ob_bound *b, const ob_differences *differences, int class) {
    double most = 0;
    for (int k = (class < b->usual_class ? class : b->usual_class) - 2; k < OB_CLASSES; k++)
        most = k < 0 ? 0 : fmax(most, differences->most[k]);
    return most;
}

// Without the last places of each value itself.
static double allowance(const ob_bound *b, int class, ob_leniency leniency) {
    const double noise = most_for(b, &b->noise, class), drift = most_for(b, &b->drift, class);
    if (b->given > 0)
        return b->given * b->largest;
    if (!is_floating(b))
        return integer_factor * fmax(noise, leniency == OB_STRICT ? 0 : drift);
    const double forgiven = drift_factor * drift;
    return noise_factor * noise * (leniency == OB_STALLED_SUMS ? stalled_factor : 1) +
           (leniency == OB_STALLED_SUMS ? forgiven : fmin(forgiven, most_drift[leniency] * b->largest));
}

static double last_places_of(const ob_bound *b) {
    return !b->rounds || !is_floating(b)
               ? 0
               : last_places * (b->member->bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
}

double ob_relative_bound(const ob_bound *b) {
    const double widest = allowance(b, 0, OB_STRICT);
    return (widest > 0 ? widest / b->largest : 0) + last_places_of(b);
}

bool ob_is_useful(const ob_bound *b) {
    if (is_floating(b) || b->given > 0)
        return b->given > 0 || ob_relative_bound(b) <= widest_useful;
    return (double)b->noise.count <= widest_useful * (double)b->count ||
           b->noise.most[0] <= 1 + b->largest / 4;
}

typedef struct judging {
    const ob_bound *bound;
    const void *expected, *got;
    double allowed[OB_CLASSES];
    struct {
        ob_judgement judgement;
        size_t unequal, first_unequal;
    } shares[OB_MAX_THREADS];
    int threads;
} judging;

static void judge_share(void *argument, int thread, int threads) {
    judging *j = argument;
    const ob_bound *b = j->bound;
    const ob_range mine = ob_share(b->count, thread, threads);
    const double places = last_places_of(b);
    ob_judgement found = {0};
    size_t unequal = 0, first_unequal = 0;
    for (size_t i = mine.begin; i < mine.end; i++) {
        const double distance = distance_at(b, j->expected, j->got, i);
        if (distance == 0)
            continue;
        const double value = value_at(b, j->expected, i);
        first_unequal = unequal++ ? first_unequal : i;
        found.error = distance > found.error ? distance : found.error;
        if (isinf(distance) || distance > j->allowed[class_of(b, value)] + places * fabs(value))
            found.first = found.misses++ ? found.first : i;
    }
    j->shares[thread].judgement = found;
    j->shares[thread].unequal = unequal;
    j->shares[thread].first_unequal = first_unequal;
    if (thread == 0)
        j->threads = threads;
}

ob_judgement ob_judge(const ob_bound *b, const void *expected, const void *got, ob_leniency leniency) {
    judging j = {b, expected, got};
    for (int class = 0; class < OB_CLASSES; class ++)
        j.allowed[class] = allowance(b, class, leniency);
    ob_pool_run(judge_share, &j);
    ob_judgement all = {0}, unequal = {0};
    for (int thread = j.threads; thread-- > 0;) {
        const ob_judgement *share = &j.shares[thread].judgement;
        all = (ob_judgement){all.misses + share->misses, share->misses ? share->first : all.first,
                             fmax(all.error, share->error)};
        unequal.first = j.shares[thread].unequal ? j.shares[thread].first_unequal : unequal.first;
        unequal.misses += j.shares[thread].unequal;
    }
    all.error = unequal.error = b->largest > 0 ? all.error / b->largest : all.error;
    const size_t moved = b->noise.count + (leniency == OB_STRICT ? 0 : b->drift.count);
    const bool too_many =
        !is_floating(b) && b->given == 0 && (double)unequal.misses > noise_factor * (double)moved;
    return too_many ? unequal : all;
}

static ob_text number_text(const ob_bound *b, const void *values, size_t index) {
    return is_floating(b)
               ? ob_format("%.*g", b->member->bytes == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                           value_at(b, values, index))
               : ob_format("%.0Lf", exact_at(b, values, index));
}

ob_text ob_miss_text(const ob_bound *b, const size_t *shape, size_t index, const void *expected,
                     const void *got) {
    ob_text place = b->member->count > 1 ? ob_format("%s[%zu]", b->member->name, index % b->member->count)
                                         : ob_format("%s", b->member->name);
    size_t element = index / b->member->count;
    for (int d = b->argument->rank; d-- > 0; element /= shape[d])
        place = ob_format("[%zu]%s", element % shape[d], place.s);
    return ob_format("%s%s is %s, not %s", b->argument->name, place.s, number_text(b, got, index).s,
                     number_text(b, expected, index).s);
}

bool ob_shows_work(const ob_bound *b, const void *before, const void *after) {
    const double allowed = allowance(b, 0, OB_STRICT);
    for (size_t i = 0; i < b->count; i++) {
        const double value = value_at(b, after, i);
        if (isfinite(value) && (before ? distance_at(b, before, after, i) : fabs(value)) > allowed)
            return true;
    }
    return false;
}
