#include "results/advice.h"

#include "core/json.h"
#include "core/problem.h"
#include "results/ceiling_share.h"

#include <math.h>
#include <stdlib.h>

// The question is about the run's machine, so it doesn't matter whether the point would fit in this one.
static ob_status find_load(const ob_question *q, const json_t *params, ob_load *load) {
    ob_problem p;
    const ob_status status = ob_problem_plan(&p, q->workload, params, (ob_paths){0}, false);
    const bool each_step = strcmp(q->scenario, "every-step") == 0;
    const double steps = (double)p.steps, hand_overs = each_step ? steps : 1;
    *load = (ob_load){steps, hand_overs, 0, p.plan.pass_bytes, p.plan.step_flops};
    for (const ob_buffer *b = p.plan.buffers; b < p.plan.buffers + p.buffers; b++) {
        const double ins = b->transfers & OB_IN_EACH_STEP ? hand_overs : ob_has_role(b, OB_FILLED);
        const double outs =
            each_step && b->transfers & OB_OUT_EACH_STEP ? steps : (b->transfers & OB_OUT_AT_END) != 0;
        load->link_bytes += (double)b->bytes * (ins + outs);
    }
    // A workload whose data decides its passes declares none, and its buffers have to tell its size.
    if (load->step_bytes == 0)
        load->step_bytes = (double)ob_problem_bytes(&p, OB_ANY_ROLE);
    ob_problem_close(&p);
    return status == OB_TOO_BIG ? OB_OK : status;
}

static bool same_choices(const json_t *a, const json_t *b) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)a, name, value) {
        if (json_is_string(value) && !json_equal(value, json_object_get(b, name)))
            return false;
    }
    return true;
}

// Only pinned memory gains all that a faster link offers. Staged copies soon meet the CPU's memory, which
// they cross three times; direct ones are bound by one thread already.
static double link_factor(const ob_results *results, const ob_question *q, const json_t *record) {
    const json_t *ceilings = json_object_get(results->context, "ceilings");
    const double measured = ob_real_at(json_object_get(ceilings, "link"), "in_gbs");
    if (q->link_gbs == 0 || !ob_is(record, "device", "gpu") || ob_is(record, "scenario", "resident"))
        return 1;
    if (ob_is(record, "host_memory", "pinned"))
        return measured / q->link_gbs;
    const bool staged = ob_is(json_object_get(record, "params"), "copy", "staged");
    const double reached =
        ob_real_at(ob_backend_ceilings(record, ceilings), staged ? "staged_in_gbs" : "direct_in_gbs");
    const double host_allows =
        staged ? fmax(reached, ob_real_at(json_object_get(ceilings, "cpu"), "copy_gbs") / 3) : reached;
    return reached / fmin(host_allows, q->link_gbs);
}

static ob_status predict(const ob_results *results, const ob_question *q, const json_t *records,
                         ob_prediction *prediction) {
    ob_load load;
    OB_TRY(find_load(q, q->params, &load));
    const size_t count = json_array_size(records);
    ob_anchor *anchors = calloc(count, sizeof *anchors);
    ob_status status = anchors ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    for (size_t i = 0; status == OB_OK && i < count; i++) {
        const json_t *record = json_array_get(records, i);
        json_auto_t *point = ob_record_point(record);
        anchors[i] = (ob_anchor){.time = ob_record_time(record),
                                 .demand = ob_record_demand(record),
                                 .alike = same_choices(q->params, point)};
        status = find_load(q, point, &anchors[i].load);
    }
    const json_t *first = json_array_get(records, 0);
    const ob_limits limits = ob_record_limits(first, json_object_get(results->context, "ceilings"));
    if (status == OB_OK && !(limits.memory > 0 && limits.flops > 0))
        status = ob_fail(OB_BAD_INPUT, "the run has no ceilings for %s", ob_text_at(first, "variant"));
    if (status == OB_OK)
        *prediction = ob_predict(anchors, count, &load, &limits, link_factor(results, q, first));
    free(anchors);
    return status;
}

ob_status ob_advise(const ob_results *results, const ob_question *q, const char *device, ob_advice *best) {
    const bool copies = strcmp(device, "gpu") == 0 && strcmp(q->scenario, "resident") != 0;
    json_auto_t *series = json_object();
    const char *name = NULL;
    json_t *each = NULL;
    json_object_foreach(results->cases, name, each) {
        const json_t *params = json_object_get(each, "params");
        if (!ob_is(each, "workload", q->workload->name) || !ob_is(each, "status", "ok") ||
            ob_true_at(each, "unranked") || !ob_is(each, "device", device) ||
            !ob_is(each, "scenario", q->scenario) || (copies && !ob_is(each, "host_memory", q->host_memory)))
            continue;
        const ob_text key =
            copies ? ob_format("%s (%s copies)", ob_text_at(each, "variant"), ob_text_at(params, "copy"))
            : strcmp(device, "gpu") == 0 ? ob_format("%s", ob_text_at(each, "variant"))
                                         : ob_format("%s (threads=%lld)", ob_text_at(each, "variant"),
                                                     (long long)ob_count_at(params, "threads"));
        if (!json_object_get(series, key.s))
            json_object_set_new(series, key.s, json_array());
        json_array_append(json_object_get(series, key.s), each);
    }
    // By the top of the range, so that a variant doesn't win on the strength of a far extrapolation.
    *best = (ob_advice){{""}, {.time.high = INFINITY}};
    json_object_foreach(series, name, each) {
        ob_prediction prediction;
        OB_TRY(predict(results, q, each, &prediction));
        if (prediction.time.high < best->prediction.time.high)
            *best = (ob_advice){ob_format("%s", name), prediction};
    }
    return OB_OK;
}
