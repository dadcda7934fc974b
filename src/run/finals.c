#include "run/finals.h"

#include "core/json.h"
#include "results/verdicts.h"
#include "run/measure.h"

// A finalist this much slower than a case that it beat in the screening has had its race disturbed.
static const double upset_factor = 1.5;

typedef struct finals {
    ob_suite *suite;
    const json_t *point, *records;
    const char *host_memory;
    double sample_s;
} finals;

static json_t *best_cpu(const finals *f) {
    return ob_best_case(f->records, "cpu", NULL);
}

static json_t *best_gpu(const finals *f) {
    return f->host_memory ? ob_best_case(f->records, "gpu", f->host_memory) : NULL;
}

// A case that fails makes way for the best that is left, so each turn either ends the loop or removes a case.
// False if a side has none.
static bool race(const finals *f, json_t *cpu, json_t *gpu) {
    for (; cpu && (gpu || !f->host_memory); cpu = best_cpu(f), gpu = best_gpu(f)) {
        ob_race(&f->suite->job->session, f->suite->results, f->point, cpu, gpu, f->sample_s);
        if (ob_is(cpu, "status", "ok") && (!gpu || ob_is(gpu, "status", "ok")))
            return true;
    }
    return false;
}

static bool casts_doubt(const json_t *record, const json_t *finalist, const json_t *opponent) {
    const ob_estimate time = ob_record_time(record);
    const double own_s = ob_real_at(finalist, "median_s"), other_s = ob_real_at(opponent, "median_s");
    return upset_factor * time.value < own_s || (opponent && time.low < other_s && other_s < own_s);
}

// Of the cases on the finalist's side that haven't raced, the best that casts doubt on it; or else itself.
static json_t *find_challenger(const finals *f, json_t *finalist, const json_t *opponent) {
    json_auto_t *doubts = json_array();
    json_t *record = NULL;
    size_t i = 0;
    json_array_foreach(f->records, i, record) {
        if (!ob_true_at(record, "finalist") && casts_doubt(record, finalist, opponent))
            json_array_append(doubts, record);
    }
    json_t *best = ob_best_case(doubts, ob_text_at(finalist, "device"),
                                ob_is(finalist, "device", "gpu") ? f->host_memory : NULL);
    return best ? best : finalist;
}

void ob_suite_finals(ob_suite *suite, const json_t *point, const json_t *records, const char *host_memory,
                     double sample_s) {
    const finals f = {suite, point, records, host_memory, sample_s};
    if (!race(&f, best_cpu(&f), best_gpu(&f)))
        return;
    json_t *cpu = best_cpu(&f), *gpu = best_gpu(&f);
    json_t *next_cpu = find_challenger(&f, cpu, gpu), *next_gpu = gpu ? find_challenger(&f, gpu, cpu) : NULL;
    if (next_cpu != cpu || next_gpu != gpu)
        (void)race(&f, next_cpu, next_gpu); // the records have the outcome
}
