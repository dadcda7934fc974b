#include "results/advice.h"

#include "analysis/model.h"
#include "core/json.h"
#include "core/params.h"
#include "core/problem.h"
#include "results/ceiling_share.h"
#include "results/lines.h"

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

static ob_status recall_load(const ob_question *q, const json_t *params, json_t *loads, ob_load *load) {
    const ob_text key = ob_format("%s %s", q->scenario, ob_params_text(params, " ").s);
    if (json_unpack(json_object_get(loads, key.s), "[fffff]", &load->steps, &load->hand_overs,
                    &load->link_bytes, &load->step_bytes, &load->step_flops) == 0)
        return OB_OK;
    OB_TRY(find_load(q, params, load));
    json_object_set_new(loads, key.s,
                        json_pack("[fffff]", load->steps, load->hand_overs, load->link_bytes,
                                  load->step_bytes, load->step_flops));
    return OB_OK;
}

// Of a size with several sides, the longest over the shortest.
static double slenderness(const json_t *params, const json_t *sides) {
    double shortest = INFINITY, longest = 1;
    for (size_t i = 0; i < json_array_size(sides); i++) {
        shortest = fmin(shortest, fmax(ob_real_at(params, ob_text_in(sides, i)), 1));
        longest = fmax(longest, ob_real_at(params, ob_text_in(sides, i)));
    }
    return longest / shortest;
}

// The model knows what the axes do to the time. Of other parameters it knows only what they do to the load.
static int count_unlike(const json_t *asked, const json_t *measured, json_t *axes) {
    json_auto_t *rest = json_copy((json_t *)asked);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(axes, name, value) {
        for (size_t i = 0; i < json_array_size(value); i++)
            json_object_del(rest, ob_text_in(value, i));
    }
    const json_t *sides = json_object_get(axes, "size");
    int unlike = fabs(log2(slenderness(asked, sides) / slenderness(measured, sides))) > 2;
    json_object_foreach(rest, name, value) {
        unlike += !json_equal(value, json_object_get(measured, name));
    }
    return unlike;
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
                         json_t *loads, ob_prediction *prediction) {
    ob_load load;
    OB_TRY(recall_load(q, q->params, loads, &load));
    json_t *axes = ob_axes_of(results->context, q->workload->name);
    const size_t count = json_array_size(records);
    ob_anchor *anchors = calloc(count, sizeof *anchors);
    ob_status status = anchors ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    for (size_t i = 0; status == OB_OK && i < count; i++) {
        const json_t *record = json_array_get(records, i);
        json_auto_t *point = ob_record_point(record);
        anchors[i] = (ob_anchor){.time = ob_record_time(record),
                                 .demand = ob_record_demand(record),
                                 .unlike = count_unlike(q->params, point, axes)};
        status = recall_load(q, point, loads, &anchors[i].load);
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

// The cases that show the scaling with threads are all of one size, and so say nothing of another.
static bool bears_on(const json_t *record, const ob_question *q) {
    const bool copies = ob_is(record, "device", "gpu") && strcmp(q->scenario, "resident") != 0;
    return ob_is(record, "workload", q->workload->name) && ob_is(record, "scenario", q->scenario) &&
           ob_is(record, "status", "ok") && !ob_true_at(record, "unranked") &&
           !ob_is(record, "device", "host-offload") && !ob_is(record, "searched", "threads") &&
           (!copies || ob_is(record, "host_memory", q->host_memory));
}

// A round trip's compute phase is a resident run too, and far more of those are measured with many steps.
// NULL for a variant that copies for itself.
static json_t *as_resident(const json_t *record) {
    const json_t *phases = json_object_get(record, "phases_s");
    const ob_demand demand = ob_record_demand(record);
    if (demand.copy_s == 0 && demand.bytes_in + demand.bytes_out > 0)
        return NULL;
    const double compute_s = ob_real_at(phases, "compute");
    const double share = demand.work_s * compute_s / (compute_s + ob_real_at(phases, "convert")) /
                         ob_real_at(record, "median_s");
    const ob_estimate time = ob_record_time(record);
    json_t *resident = json_copy((json_t *)record), *params = ob_record_point(record);
    json_object_set_new(params, "threads",
                        json_integer(ob_is(record, "device", "gpu")
                                         ? 1
                                         : ob_count_at(json_object_get(record, "params"), "threads")));
    json_object_update_new(
        resident,
        json_pack("{ss ss so so s[oo] s{sf} s{sf sf}}", "scenario", "resident", "host_memory", "pageable",
                  "params", params, "median_s", ob_json_figure(share * time.value), "ci95_s",
                  ob_json_figure(share * time.low), ob_json_figure(share * time.high), "phases_s", "compute",
                  compute_s, "counts", "launches", demand.launches, "flops", demand.flops));
    return resident;
}

ob_status ob_forecast(const ob_results *results, const ob_question *q, json_t *loads, json_t *forecasts) {
    json_auto_t *series = json_object();
    const char *key = NULL;
    json_t *each = NULL;
    json_object_foreach(results->cases, key, each) {
        const bool stands_in = strcmp(q->scenario, "resident") == 0 &&
                               ob_is(each, "scenario", "round-trip") &&
                               ob_is(each, "workload", q->workload->name) && ob_is(each, "status", "ok");
        json_auto_t *record = stands_in ? as_resident(each) : json_incref(each);
        if (bears_on(record, q))
            json_array_append(
                ob_json_list(series, ob_case_kind(record, ob_count_at(results->context, "threads")).s),
                record);
    }
    json_object_foreach(series, key, each) {
        const json_t *first = json_array_get(each, 0), *params = json_object_get(first, "params");
        ob_prediction p;
        OB_TRY(predict(results, q, each, loads, &p));
        json_object_set_new(forecasts, key,
                            json_pack("{ss ss ss s{sO* sO*} so s[oo] ss sb}", "kind", key, "device",
                                      ob_text_at(first, "device"), "variant", ob_text_at(first, "variant"),
                                      "params", "threads", json_object_get(params, "threads"), "copy",
                                      json_object_get(params, "copy"), "time_s", ob_json_figure(p.time.value),
                                      "range_s", ob_json_figure(p.time.low), ob_json_figure(p.time.high),
                                      "bound_by", p.bound_by, "outside", p.outside));
    }
    return OB_OK;
}

ob_estimate ob_forecast_time(const json_t *forecast) {
    return ob_estimate_at(forecast, "time_s", "range_s");
}

// By the top of the range, so that a variant doesn't win on the strength of a far extrapolation.
json_t *ob_best_forecast(json_t *forecasts, const char *device) {
    json_t *best = NULL, *each = NULL;
    const char *key = NULL;
    json_object_foreach(forecasts, key, each) {
        if (ob_is(each, "device", device) &&
            (!best || ob_forecast_time(each).high < ob_forecast_time(best).high))
            best = each;
    }
    return best;
}
