// offbench check
#include "cli/cli.h"

#include "core/json.h"
#include "core/params.h"
#include "run/progress.h"

#include <stdio.h>

// One failure says most of what its variant's others would, and a hang or a crash costs time.
enum { FAILURES_EACH = 3 };

static ob_status check_case(ob_session *session, const json_t *point, const json_t *record) {
    json_auto_t *first = NULL;
    json_auto_t *second = NULL;
    OB_TRY(ob_session_use_point(session, point));
    OB_TRY(ob_session_begin(session, record, 0, &first));
    return ob_session_call(session, json_pack("{ss si}", "op", "finish", "slot", 0), &second);
}

// `tallies` has an object for each variant, which counts its statuses.
static void check_cases(ob_job *job, const json_t *point, int scenario, json_t *tallies,
                        ob_progress *progress) {
    json_auto_t *records = ob_list_cases(job, point, scenario);
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach(records, i, record) {
        ob_progress_show(progress, record);
        progress->done++;
        const ob_text key = ob_format("%-10s%-24s%-14s", ob_text_at(record, "workload"),
                                      ob_text_at(record, "variant"), ob_text_at(record, "device"));
        json_t *tally = ob_json_section(tallies, key.s);
        if (ob_count_at(tally, "wrong") + ob_count_at(tally, "crashed") + ob_count_at(tally, "timeout") >=
            FAILURES_EACH)
            continue;
        ob_record_status(record, check_case(&job->session, point, record));
        const char *status = ob_text_at(record, "status");
        json_object_set_new(tally, status, json_integer(ob_count_at(tally, status) + 1));
        if (ob_is(record, "status", "skipped"))
            json_object_set(tally, "reason", json_object_get(record, "reason"));
        if (ob_record_failed(record)) {
            ob_progress_clear();
            ob_print_failure(job->options, record);
        }
    }
}

static ob_status report(json_t *tallies) {
    static const char *const statuses[] = {"ok", "inexact", "wrong", "crashed", "timeout", "skipped"};
    long long totals[6] = {0};
    const char *key = NULL;
    json_t *tally = NULL;
    json_object_foreach(tallies, key, tally) {
        const char *separator = key;
        for (size_t i = 0; i < 6; i++) {
            const long long count = ob_count_at(tally, statuses[i]);
            totals[i] += count;
            if (count) {
                printf("%s%lld %s", separator, count, statuses[i]);
                separator = ", ";
            }
        }
        printf(ob_count_at(tally, "skipped") ? " (%s)\n" : "%s\n", ob_text_at(tally, "reason"));
    }
    const long long passed = totals[0] + totals[1], failed = totals[2] + totals[3] + totals[4];
    if (failed)
        return ob_fail(OB_WRONG, "%lld of %lld cases failed", failed, passed + failed);
    if (!passed)
        return ob_fail(OB_BAD_INPUT, "no case was left to check");
    printf("All %lld cases passed.\n", passed);
    return OB_OK;
}

ob_status ob_check_command(ob_options *options) {
    ob_job job;
    ob_status status = ob_job_open(&job, options, OB_FOR_CHECK);
    if (status == OB_OK) {
        printf("Checking with --seed %lld\n", (long long)ob_seed(options));
        json_auto_t *tallies = json_object();
        ob_progress progress = ob_progress_start(&job);
        for (size_t i = 0; i < json_array_size(job.points); i++)
            for (int scenario = 0; ob_scenario_names[scenario]; scenario++)
                check_cases(&job, json_array_get(job.points, i), scenario, tallies, &progress);
        ob_progress_clear();
        status = report(tallies);
    }
    ob_job_close(&job);
    return status;
}
