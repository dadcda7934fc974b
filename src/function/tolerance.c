#include "function/tolerance.h"

#include "formats/dtype.h"

#include <offbench/host.h>

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { POOL_WORTH_NUMBERS = 1 << 15, BLOCK_NUMBERS = 1024 };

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

// A pass over a member's numbers on the pool's threads, each of which adds what it found under the lock.
typedef struct pass {
    const ob_bound *bound;
    const void *one, *other;
    double allowed[OB_CLASSES];

    size_t by_exponent[2 * DBL_MAX_EXP], nans;
    double largest;
    ob_differences differences;
    ob_judgement beyond, unequal;
} pass;

// A default mutex that is used rightly can't fail to lock or unlock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Waking the pool costs more than a few numbers do.
static void run_pass(ob_task *task, pass *p) {
    if (p->bound->count < POOL_WORTH_NUMBERS)
        task(p, 0, 1);
    else
        ob_pool_run(task, p);
}

static void survey_share(void *argument, int thread, int threads) {
    pass *all = argument, own = {0};
    const ob_range mine = ob_share(all->bound->count, thread, threads);
    for (size_t i = mine.begin; i < mine.end; i++) {
        const double size = fabs(value_at(all->bound, all->one, i));
        own.nans += isnan(size) != 0;
        if (!isfinite(size) || size == 0)
            continue;
        own.largest = size > own.largest ? size : own.largest;
        own.by_exponent[exponent_of(size)]++;
    }
    (void)pthread_mutex_lock(&lock);
    all->nans += own.nans;
    all->largest = fmax(all->largest, own.largest);
    for (int exponent = 0; exponent < 2 * DBL_MAX_EXP; exponent++)
        all->by_exponent[exponent] += own.by_exponent[exponent];
    (void)pthread_mutex_unlock(&lock);
}

void ob_survey(ob_bound *b, const void *values) {
    pass p = {b, values};
    run_pass(survey_share, &p);
    b->largest = p.largest;
    b->nans = p.nans;
    size_t nonzero = 0;
    int exponent = exponent_of(b->largest);
    for (int each = 0; each <= exponent; each++)
        nonzero += p.by_exponent[each];
    for (size_t above = p.by_exponent[exponent]; 2 * above < nonzero;)
        above += p.by_exponent[--exponent];
    b->usual_class = class_of(b, ldexp(1, exponent - (DBL_MAX_EXP - 1)));
}

static double last_places_of(const ob_bound *b) {
    return !b->rounds || !is_floating(b)
               ? 0
               : last_places * (b->member->bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
}

static void add_misses(ob_judgement *all, ob_judgement more) {
    if (more.misses && (!all->misses || more.first < all->first))
        all->first = more.first;
    all->misses += more.misses;
}

// Most results have the reference's very bits, which is quick to see. Returns the first number from `begin`
// on whose block of numbers doesn't, or `end`.
static size_t skip_equal(const pass *p, size_t begin, size_t end) {
    for (size_t last; begin < end; begin = last + 1) {
        last = (begin + BLOCK_NUMBERS < end ? begin + BLOCK_NUMBERS : end) - 1;
        const char *first = place_of(p->bound, p->one, begin);
        const size_t bytes = (size_t)(place_of(p->bound, p->one, last) - first) + p->bound->member->bytes;
        if (memcmp(first, place_of(p->bound, p->other, begin), bytes) != 0)
            break;
    }
    return begin;
}

static void compare_share(void *argument, int thread, int threads) {
    pass *all = argument;
    const ob_bound *b = all->bound;
    const ob_range mine = ob_share(b->count, thread, threads);
    const double places = last_places_of(b);
    ob_judgement beyond = {0}, unequal = {0};
    double most[OB_CLASSES] = {0};
    for (size_t i = mine.begin; i < mine.end; i++) {
        if ((i - mine.begin) % BLOCK_NUMBERS == 0)
            i = skip_equal(all, i, mine.end);
        if (i == mine.end)
            break;
        const double distance = distance_at(b, all->one, all->other, i);
        if (distance == 0)
            continue;
        const double value = value_at(b, all->one, i);
        const int class = class_of(b, value);
        most[class] = distance > most[class] ? distance : most[class];
        add_misses(&unequal, (ob_judgement){1, i});
        if (isinf(distance) || distance > all->allowed[class] + places * fabs(value))
            add_misses(&beyond, (ob_judgement){1, i});
    }
    (void)pthread_mutex_lock(&lock);
    add_misses(&all->beyond, beyond);
    add_misses(&all->unequal, unequal);
    for (int class = 0; class < OB_CLASSES; class ++)
        all->differences.most[class] = fmax(all->differences.most[class], most[class]);
    (void)pthread_mutex_unlock(&lock);
}

static ob_differences differences_between(const ob_bound *b, const void *one, const void *other) {
    pass p = {b, one, other};
    run_pass(compare_share, &p);
    p.differences.count = p.unequal.misses;
    return p.differences;
}

void ob_add_noise(ob_bound *b, const void *centre, const void *noisy, bool diverged) {
    const ob_differences found = differences_between(b, centre, noisy);
    const double weight = diverged && is_floating(b) ? integer_factor / noise_factor : 1;
    for (int class = 0; class < OB_CLASSES; class ++)
        b->noise.most[class] = fmax(b->noise.most[class], weight * found.most[class]);
    b->noise.count = found.count > b->noise.count ? found.count : b->noise.count;
}

void ob_set_drift(ob_bound *b, const void *centre, const void *as_written) {
    b->drift = differences_between(b, centre, as_written);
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

ob_judgement ob_judge(const ob_bound *b, const void *expected, const void *got, ob_leniency leniency) {
    pass p = {b, expected, got};
    for (int class = 0; class < OB_CLASSES; class ++)
        p.allowed[class] = allowance(b, class, leniency);
    run_pass(compare_share, &p);
    const size_t moved = b->noise.count + (leniency == OB_STRICT ? 0 : b->drift.count);
    const bool too_many =
        !is_floating(b) && b->given == 0 && (double)p.unequal.misses > noise_factor * (double)moved;
    ob_judgement found = too_many ? p.unequal : p.beyond;
    found.error = most_for(b, &p.differences, 0) / (b->largest > 0 ? b->largest : 1);
    return found;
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
