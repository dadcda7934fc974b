#include "run/measure.h"

#include "core/json.h"
#include "results/ceiling_share.h"

// Six samples are the fewest with a distribution-free interval. A slow case makes do with two.
enum { SLOW_SAMPLES = 2, SCREENING_SAMPLES = 6, SLOW_FINAL_SAMPLES = 9, FINAL_SAMPLES = 15 };
static const double slow_s = 0.05;

typedef struct runner {
    ob_session *session;
    ob_results *results;
    json_t *record, *samples;
    int slot;
} runner;

// Gives the case its status, unless all is well so far.
static ob_status settle(const runner *r, ob_status status, const json_t *reply) {
    if (status == OB_OK)
        return OB_OK;
    ob_results_untime(r->results, r->record);
    ob_record_status(r->record, status);
    if (json_object_get(reply, "max_error"))
        json_object_set(r->record, "max_error", json_object_get(reply, "max_error"));
    return status;
}

static ob_status sample(const runner *r, int count, double sample_s) {
    json_auto_t *reply = NULL;
    json_t *request =
        json_pack("{ss si si sf}", "op", "sample", "slot", r->slot, "count", count, "sample_s", sample_s);
    OB_TRY(settle(r, ob_session_call(r->session, request, &reply), NULL));
    json_array_extend(r->samples, json_object_get(reply, "samples"));
    return OB_OK;
}

// A workload's picture is of the suite's point with the most steps, where the most has happened.
static bool wants_picture(const runner *r) {
    const json_t *picture = json_object_get(r->results->pictures, ob_text_at(r->record, "workload"));
    const json_t *shown = ob_finalist(r->results, picture, "case");
    return !shown || (!json_object_get(r->record, "searched") &&
                      ob_count_at(json_object_get(r->record, "params"), "steps") >
                          ob_count_at(json_object_get(shown, "params"), "steps"));
}

static ob_status finish(const runner *r, bool finalist) {
    json_auto_t *reply = NULL;
    const ob_status status = ob_session_call(
        r->session,
        json_pack("{ss si sb}", "op", "finish", "slot", r->slot, "draw", finalist && wants_picture(r)),
        &reply);
    if (status != OB_INEXACT)
        OB_TRY(settle(r, status, reply));
    ob_record_status(r->record, status);
    if (finalist && !ob_true_at(r->record, "finalist"))
        ob_results_untime(r->results, r->record);
    ob_results_add_samples(r->results, r->record, r->samples);
    if (json_object_get(reply, "fork_join_s"))
        json_array_append(ob_json_list(r->record, "fork_joins_s"), json_object_get(reply, "fork_join_s"));
    json_object_set_new(r->record, "finalist", json_boolean(finalist || ob_true_at(r->record, "finalist")));
    static const char *const kept[] = {"max_error", "reproducible", "phases_s", "setup_s",
                                       "counts",    "metrics",      "item"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        json_object_set(r->record, kept[i], json_object_get(reply, kept[i]));
    json_t *picture = json_object_get(reply, "picture");
    if (picture && json_object_set(picture, "case", json_object_get(r->record, "name")) == 0)
        json_object_set(r->results->pictures, ob_text_at(r->record, "workload"), picture);
    ob_add_ceiling_share(r->record, r->results->context, reply);
    return OB_OK;
}

void ob_screen(ob_session *session, ob_results *results, const json_t *point, json_t *record,
               double sample_s) {
    json_auto_t *samples = json_array();
    json_auto_t *reply = NULL;
    const runner r = {session, results, record, samples, 0};
    ob_status status = ob_session_use_point(session, point);
    if (status == OB_OK)
        status = ob_session_begin(session, record, r.slot, &reply);
    if (settle(&r, status, reply) != OB_OK || sample(&r, SLOW_SAMPLES, sample_s) != OB_OK)
        return;
    if (ob_real_at(json_array_get(samples, 1), "real_s") > slow_s ||
        sample(&r, SCREENING_SAMPLES - SLOW_SAMPLES, sample_s) == OB_OK)
        (void)finish(&r, false); // the record has the outcome
}

// OB_TOO_BIG, with no record changed, if the second doesn't fit beside the first.
static ob_status race(const runner *runners, int count, const json_t *point, double sample_s) {
    ob_session *session = runners->session;
    int rounds = FINAL_SAMPLES;
    OB_TRY(settle(runners, ob_session_use_point(session, point), NULL) == OB_OK ? OB_OK : OB_FAILED);
    for (const runner *r = runners; r < runners + count; r++) {
        json_auto_t *reply = NULL;
        const ob_status status = ob_session_begin(session, r->record, r->slot, &reply);
        if (status == OB_TOO_BIG && r > runners)
            return status;
        if (settle(r, status, reply) != OB_OK)
            return OB_FAILED;
        if (ob_real_at(r->record, "median_s") > slow_s)
            rounds = SLOW_FINAL_SAMPLES;
    }
    for (int turn = 0; turn < rounds * count; turn++)
        if (sample(&runners[turn % count], 1, sample_s) != OB_OK)
            return OB_FAILED;
    for (const runner *r = runners; r < runners + count; r++)
        if (finish(r, true) != OB_OK)
            return OB_FAILED;
    return OB_OK;
}

void ob_race(ob_session *session, ob_results *results, const json_t *point, json_t *cpu, json_t *gpu,
             double sample_s) {
    json_auto_t *cpu_samples = json_array();
    json_auto_t *gpu_samples = json_array();
    const runner runners[] = {{session, results, cpu, cpu_samples, 0},
                              {session, results, gpu, gpu_samples, 1}};
    const ob_status status = race(runners, gpu ? 2 : 1, point, sample_s);
    if (status != OB_OK)
        ob_session_drop_point(session);
    for (int i = 0; status == OB_TOO_BIG && i < 2; i++) {
        if (race(&runners[i], 1, point, sample_s) == OB_OK)
            json_array_append_new(json_object_get(runners[i].record, "flags"),
                                  json_string("not-interleaved"));
        else
            ob_session_drop_point(session);
    }
}
