#include "results/placement.h"

#include "analysis/statistics.h"
#include "core/json.h"

#include <math.h>

enum { MOST_READINGS = 64 };

// Readings in one place differ by less.
static const double moved_factor = 1.5;

json_t *ob_threaded_twin(const json_t *record) {
    const char *variant = ob_text_at(record, "variant");
    const char *backend = strncmp(variant, "omp/", 4) == 0 ? "pthreads" : "omp";
    json_t *twin = json_copy((json_t *)record);
    json_object_set_new(twin, "variant",
                        ob_json_text(ob_format("%s%s", backend, variant + strcspn(variant, "/")).s));
    return twin;
}

// A third of the way in from the slow end or the fast one, since that many rounds can move a case's median. 0
// without readings.
static double fork_join_s(const json_t *record, bool slow) {
    double readings[MOST_READINGS];
    const size_t count = ob_record_times(record, "fork_joins_s", readings, MOST_READINGS);
    if (count == 0)
        return 0;
    (void)ob_estimate_median(readings, count); // sorts them
    return readings[slow ? count - 1 - (count - 1) / 3 : (count - 1) / 3];
}

// The logarithm of how much slower the threads forked in `to`; 0 unless they had moved.
static double distance_moved(const json_t *from, const json_t *to) {
    const double from_s = fork_join_s(from, false), to_s = fork_join_s(to, true);
    return from_s > 0 && to_s > moved_factor * from_s ? log(to_s / from_s) : 0;
}

static double change_of(ob_case_pair pair) {
    return log(ob_real_at(pair.after, "median_s") / ob_real_at(pair.before, "median_s"));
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
