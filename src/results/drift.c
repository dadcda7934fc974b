#include "results/drift.h"

#include "core/json.h"

#include <math.h>

// The bins end at a factor of 1.5, so that a few spoilt races can't void every win.
enum { BINS = 51, MOST_RACES = 64 };
static const double bin_width = 0.01;

typedef struct changes {
    size_t bins[BINS], count;
} changes;

static void add_changes(changes *c, const json_t *record) {
    double medians_s[MOST_RACES];
    const size_t races = ob_record_times(record, "medians_s", medians_s, MOST_RACES);
    for (size_t i = 1; i < races; i++, c->count++) {
        const double factor = fmax(medians_s[i] / medians_s[i - 1], medians_s[i - 1] / medians_s[i]);
        c->bins[lround(fmin((factor - 1) / bin_width, BINS - 1))]++;
    }
}

static double usual_factor(const changes *c) {
    int bin = BINS - 1;
    for (size_t above = 0; bin > 0 && (above += c->bins[bin]) <= c->count / 10;)
        bin--;
    return 1 + bin * bin_width;
}

double ob_cpu_drift(const ob_results *results, const char *workload) {
    changes own = {{0}, 0}, all = own;
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach(results->cases, name, record) {
        if (!ob_true_at(record, "finalist") || !ob_is(record, "device", "cpu"))
            continue;
        add_changes(&all, record);
        if (ob_is(record, "workload", workload))
            add_changes(&own, record);
    }
    return fmax(usual_factor(&own), usual_factor(&all));
}
