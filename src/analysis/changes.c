#include "analysis/changes.h"

#include <math.h>
#include <stdlib.h>

// The chance of a false alarm, for all the cases together, and again for all the groups.
static const double alarm_chance = 0.025;

// What one round on a shared machine is taken to suffer: for each case, unless the cases show otherwise, and
// for all of them alike.
static const double usual_noise = 0.14, usual_drift = 0.12;

enum { NEARLY_NORMAL = 200 };

double ob_time_error(ob_estimate time, double *rounds, size_t count) {
    // An interruption stretches the interval upward only, so its narrower half tells more.
    if (count < 2)
        return fmin(log(time.value / time.low), log(time.high / time.value)) / 2;
    (void)ob_estimate_median(rounds, count);
    return log(rounds[count - 1 - count / 4] / rounds[(count - 1) / 6]) / sqrt((double)count);
}

typedef struct weighed {
    double by, weight;
} weighed;

static int ascending(const void *a, const void *b) {
    const double x = ((const weighed *)a)->by, y = ((const weighed *)b)->by;
    return (x > y) - (x < y);
}

// Of two middle values, the one nearer to no change.
static double weighted_median(weighed *values, size_t count, double *total) {
    qsort(values, count, sizeof *values, ascending);
    *total = 0;
    for (size_t i = 0; i < count; i++)
        *total += values[i].weight;
    size_t low = 0, high = count - 1;
    for (double below = values[low].weight; below < 0.4999 * *total;)
        below += values[++low].weight;
    for (double above = values[high].weight; above < 0.4999 * *total;)
        above += values[--high].weight;
    return fmin(fmax(0, values[low].by), values[high].by);
}

// A standard deviation that the cases which really changed can't inflate.
static double find_spread(const ob_change *changes, size_t count, weighed *room) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        room[i] = (weighed){changes[i].by, 1};
    const double middle = weighted_median(room, count, &total);
    for (size_t i = 0; i < count; i++)
        room[i] = (weighed){fabs(changes[i].by - middle), 1};
    return 1.48 * weighted_median(room, count, &total);
}

static bool is_in(const ob_change *change, size_t group) {
    return change->groups[0] == group || change->groups[1] == group;
}

static void judge_groups(ob_change *changes, size_t count, int rounds, double bar, double noise,
                         weighed *room) {
    size_t groups = 0;
    for (size_t i = 0; i < count; i++)
        groups = (size_t)fmax((double)groups,
                              fmax((double)changes[i].groups[0], (double)changes[i].groups[1]) + 1);
    const double factor = ob_student_quantile(alarm_chance / (double)groups, 4 * rounds);
    for (size_t group = 0; group < groups; group++) {
        size_t members = 0;
        for (const ob_change *c = changes; c < changes + count; c++)
            if (is_in(c, group))
                room[members++] = (weighed){c->by, pow(fmax(c->error, noise), -2)};
        if (members < 2)
            continue;
        double total = 0;
        const double by = weighted_median(room, members, &total);
        const double limit = bar + hypot(factor * 1.25 / sqrt(total), 2 * usual_drift / sqrt(rounds));
        for (ob_change *c = changes; c < changes + count; c++) {
            if (!is_in(c, group))
                continue;
            c->limit = fmin(c->limit, limit);
            if (fabs(by) > limit && c->kind == OB_UNCLEAR && c->by * by > 0)
                c->kind = by > 0 ? OB_SLOWER : OB_FASTER;
        }
    }
}

bool ob_judge_changes(ob_change *changes, size_t count, int rounds, double threshold) {
    weighed *room = calloc(count + 1, sizeof *room);
    if (!room || count == 0) {
        free(room);
        return count == 0;
    }
    // The usual noise weighs as much as two cases. The fewer the rounds, the heavier the tails.
    const double n = (double)count, chance = alarm_chance / n, bar = log1p(threshold);
    const double seen = find_spread(changes, count, room) * sqrt((n - 1) / (n + 1));
    const double assumed = usual_noise * sqrt(2 / (n + 1) / rounds);
    const double shared = fmax(seen * ob_student_quantile(chance, rounds + 1),
                               assumed * ob_student_quantile(chance, rounds + 2));
    const double factor = ob_student_quantile(chance, NEARLY_NORMAL);
    for (ob_change *c = changes; c < changes + count; c++) {
        c->limit = bar + fmax(shared, factor * c->error);
        c->kind = fabs(c->by) <= bar        ? OB_SAME
                  : fabs(c->by) <= c->limit ? OB_UNCLEAR
                  : c->by > 0               ? OB_SLOWER
                                            : OB_FASTER;
    }
    judge_groups(changes, count, rounds, bar, hypot(seen, assumed), room);
    free(room);
    return true;
}
