#include "run/second_look.h"

#include "core/json.h"
#include "host/machine.h"
#include "results/verdicts.h"
#include "run/finals.h"

#include <math.h>

// The speed-ups that count as close. A busy host can more than double the CPU's time, but not the GPU's.
static const double least_close = 1 / 1.5, most_close = 3;

void ob_note_race(ob_suite *s, const json_t *point, const json_t *records, const char *host_memory,
                  double sample_s) {
    const json_t *cpu = ob_best_case(records, "cpu", NULL), *gpu = ob_best_case(records, "gpu", host_memory);
    s->races++;
    const double speedup = cpu && gpu ? ob_real_at(cpu, "median_s") / ob_real_at(gpu, "median_s") : 0;
    if (speedup < least_close || speedup > most_close)
        return;
    json_array_append_new(s->second_looks,
                          json_pack("{sO sO ss sf sI}", "point", point, "records", records, "host_memory",
                                    host_memory, "sample_s", sample_s, "race", (json_int_t)s->races));
}

void ob_note_earlier_race(ob_suite *s, const json_t *point, const json_t *records, const char *host_memory,
                          double sample_s) {
    if (json_array_size(json_object_get(ob_best_case(records, "gpu", host_memory), "medians_s")) == 1)
        ob_note_race(s, point, records, host_memory, sample_s);
}

// The other kind of host memory may have been measured since, so the records are the results' own. If time
// ran out before its finals, it gets no verdict.
static json_t *list_raced(const ob_results *results, const json_t *then) {
    json_auto_t *now = json_array();
    json_t *raced = json_array(), *record = NULL;
    size_t i = 0;
    json_array_foreach(then, i, record) {
        json_array_append(now, json_object_get(results->cases, ob_text_at(record, "name")));
    }
    json_array_foreach(now, i, record) {
        if (ob_is(record, "device", "cpu") ||
            ob_true_at(ob_best_case(now, "gpu", ob_text_at(record, "host_memory")), "finalist"))
            json_array_append(raced, record);
    }
    return raced;
}

static void look_again(ob_suite *s, const json_t *look) {
    json_auto_t *records = list_raced(s->results, json_object_get(look, "records"));
    ob_suite_finals(s, json_object_get(look, "point"), records, ob_text_at(look, "host_memory"),
                    ob_real_at(look, "sample_s"));
    ob_add_verdicts(s->results, records);
}

bool ob_take_second_looks(ob_suite *s, const char *workload, size_t races, double until_s) {
    bool any = false;
    for (const json_t *look; (look = json_array_get(s->second_looks, 0)); any = true) {
        if ((size_t)ob_count_at(look, "race") + races > s->races)
            break;
        if (ob_now_s() < fmin(until_s, s->deadline_s))
            look_again(s, look);
        json_array_remove(s->second_looks, 0);
    }
    ob_allow_for_drift(s->results, workload);
    return any;
}
