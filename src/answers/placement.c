#include "answers/placement.h"

#include "model/containers.h"

#include <math.h>

// Readings in one place differ by less.
static const double moved_factor = 1.5;

ob_candidate ob_threaded_twin(const ob_candidate *candidate) {
    const char *backend = ob_same(ob_backend_of(candidate), "omp") ? "pthreads" : "omp";
    ob_candidate twin = *candidate;
    twin.variant = ob_intern(ob_format("%s/%s", backend, ob_strategy_of(candidate)).s);
    return twin;
}

// A third of the way in from the slow end or the fast one, since that many rounds can move a case's median. 0
// without readings.
static double fork_join_s(const ob_case *c, bool slow) {
    double readings[OB_MAX_ROUNDS];
    size_t count = 0;
    for (; c && count < arrlenu(c->rounds) && count < OB_MAX_ROUNDS && c->rounds[count].fork_join_s > 0;
         count++)
        readings[count] = c->rounds[count].fork_join_s;
    return count ? ob_quantile(readings, count, slow ? 2.0 / 3 : 1.0 / 3) : 0;
}

// The logarithm of how much slower the threads forked in `to`; 0 unless they had moved.
static double distance_moved(const ob_case *from, const ob_case *to) {
    const double from_s = fork_join_s(from, false), to_s = fork_join_s(to, true);
    return from_s > 0 && to_s > moved_factor * from_s ? log(to_s / from_s) : 0;
}

static double change_of(ob_case_pair pair) {
    return log(pair.after->summary.time.value / pair.before->summary.time.value);
}

static double slowing_by_placement(ob_case_pair own, ob_case_pair twin) {
    const double most = fmin(change_of(own), distance_moved(own.before, own.after));
    return distance_moved(twin.before, twin.after) > 0 ? fmin(most, fmax(change_of(twin), 0)) : most;
}

double ob_change_by_placement(ob_case_pair own, ob_case_pair twin) {
    if (change_of(own) >= 0)
        return slowing_by_placement(own, twin);
    return -slowing_by_placement((ob_case_pair){own.after, own.before},
                                 (ob_case_pair){twin.after, twin.before});
}
