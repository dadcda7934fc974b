// offbench run
#include "cli/cli.h"

#include "core/json.h"
#include "host/machine.h"
#include "results/break_evens.h"
#include "results/summary.h"
#include "run/context.h"
#include "run/search.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static ob_status name_new_file(ob_text *path) {
    if ((mkdir("results", 0777) != 0 && errno != EEXIST) ||
        (mkdir("results/local", 0777) != 0 && errno != EEXIST))
        return ob_fail(OB_BAD_INPUT, "can't make results/local here (%s); name a file with --out",
                       strerror(errno));
    const time_t now = time(NULL);
    struct tm utc;
    char stamp[32];
    if (!gmtime_r(&now, &utc) || !strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &utc))
        return ob_fail(OB_FAILED, "can't tell the time");
    *path = ob_format("results/local/%s-%d.json", stamp, (int)getpid());
    return OB_OK;
}

// With no selection of its own, a resumed run takes the file's. Without a file yet, it just starts.
static ob_status read_earlier(ob_options *options, ob_results *results) {
    if (!options->out)
        return ob_fail(OB_BAD_INPUT, "--resume needs the file to complete: give it with --out");
    if (access(options->out, F_OK) != 0)
        return OB_OK;
    OB_TRY(ob_results_read(options->out, results));
    if (json_object_size(options->selection) == 0)
        json_object_update(options->selection, json_object_get(results->context, "selection"));
    if (json_object_get(options->selection, "cases_from") && !options->cases_from)
        return ob_fail(OB_BAD_INPUT, "to resume %s, give --cases-from again", options->out);
    return OB_OK;
}

static ob_status start_results(ob_job *job, ob_results *results) {
    json_auto_t *context = NULL;
    OB_TRY(ob_make_context(job, &context));
    if (results->context)
        return ob_check_same_run(results->context, context, job->options->out);
    json_t *ceilings = NULL;
    OB_TRY(ob_session_ceilings(&job->session, ob_job_uses_gpu(job), &ceilings));
    json_object_set_new(context, "ceilings", ceilings);
    *results = ob_results_new(json_incref(context));
    return OB_OK;
}

static ob_status conclude(const ob_job *job, const ob_results *results, const char *path) {
    ob_print_summary(results);
    printf("\n");
    size_t failed = 0, timed = 0;
    bool on_gpu = false;
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach(results->cases, name, record) {
        timed += json_object_get(record, "median_s") != NULL;
        on_gpu |= ob_is(record, "device", "gpu") && ob_is(record, "status", "ok");
        if (ob_record_failed(record)) {
            failed++;
            ob_print_failure(job->options, record);
        }
    }
    if (!on_gpu && timed)
        printf("No GPU was measured, so this only ranks the CPU variants.\n");
    printf("Results: %s\n", path);
    if (job->options->csv)
        OB_TRY(ob_results_write_csv(results, job->options->csv));
    if (failed)
        return ob_fail(OB_WRONG, "%zu of %zu cases failed", failed, failed + timed);
    const bool empty_share = json_array_size(job->points) == 0; // of a --shard
    return timed || empty_share ? OB_OK : ob_fail(OB_BAD_INPUT, "no case was left to measure");
}

static ob_status run(ob_options *options, ob_job *job, ob_results *results) {
    const double deadline_s = options->budget_s > 0 ? ob_now_s() + options->budget_s : INFINITY;
    OB_TRY(ob_check_outputs(options));
    if (options->resume)
        OB_TRY(read_earlier(options, results));
    OB_TRY(ob_job_open(job, options, OB_FOR_RUN));
    ob_text made = {""};
    if (!options->out)
        OB_TRY(name_new_file(&made));
    const char *path = options->out ? options->out : made.s;
    OB_TRY(start_results(job, results));
    json_object_set_new(results->context, "finished", json_false());
    OB_TRY(ob_results_write(results, path));
    if (!options->out)
        ob_note("writing %s as cases finish", path);
    json_auto_t *second_looks = json_array();
    ob_suite suite = {job, results, path, deadline_s, second_looks};
    OB_TRY(ob_run_suite(&suite));
    OB_TRY(ob_run_searches(&suite));
    ob_find_break_evens(results);
    json_object_set_new(results->context, "finished", json_true());
    OB_TRY(ob_results_write(results, path));
    return conclude(job, results, path);
}

ob_status ob_run_command(ob_options *options) {
    ob_job job = {0};
    ob_results results = {0};
    const ob_status status = run(options, &job, &results);
    ob_results_free(&results);
    ob_job_close(&job);
    return status;
}
