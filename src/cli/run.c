// offbench run
#include "cli/cli.h"

#include "answers/answer.h"
#include "cli/output.h"
#include "cli/solve.h"
#include "cli/terminal.h"
#include "codec/result_file.h"
#include "function/function.h"
#include "host/machine.h"
#include "measure/context.h"
#include "measure/energy.h"
#include "measure/repeat.h"
#include "measure/search.h"
#include "measure/suite.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct run {
    ob_options *options;
    ob_job job;
    ob_study study;
    ob_queue queue;
    ob_claim claims[2]; // of --out and --csv
} run;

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

// With no selection or shard of its own, a resumed run takes the file's. Without a file yet, it just starts.
static ob_status read_earlier(ob_options *options, ob_study *study) {
    if (!options->out)
        return ob_fail(OB_BAD_INPUT, "--resume needs the file to complete: give it with --out");
    if (access(options->out, F_OK) != 0)
        return OB_OK;
    OB_TRY(ob_study_read(options->out, study));
    study->context.source = OB_FROM_RESUMED_RUN;
    if (ob_selections_equal(&options->selection, &(ob_selection){0}))
        options->selection = ob_selection_copy(&study->context.selection);
    if (!options->shard.count)
        options->shard = study->context.shard;
    if (options->selection.cases_from && !options->cases_from)
        return ob_fail(OB_BAD_INPUT, "to resume %s, give --cases-from again", options->out);
    return OB_OK;
}

// Older files are set aside last, when nothing can refuse the run any more.
static ob_status start_study(run *r) {
    if (r->study.context.source != OB_FROM_RESUMED_RUN) {
        OB_TRY(ob_start_study(&r->job, &r->study));
        return ob_set_aside(r->options->out);
    }
    ob_study now = {0};
    ob_status status = ob_start_study(&r->job, &now);
    if (status == OB_OK)
        status = ob_check_same_run(&r->study.context, &now.context, r->options->out);
    ob_study_free(&now);
    return status;
}

static void offer_port(const run *r) {
    ob_function **functions = ob_known_functions();
    if (arrlen(functions) == 1 && functions[0]->typed && !r->options->shard.count)
        ob_print_line("The winner as source: %s port %s %s --out %s_port.c",
                      ob_shell_word(r->options->argv[0]).s, ob_shell_word(functions[0]->typed).s,
                      ob_shell_word(r->queue.path).s, functions[0]->description->name);
}

static ob_status conclude(const run *r) {
    const ob_study *study = &r->study;
    ob_conclusions conclusions = ob_conclude(study);
    ob_print_conclusions(study, &conclusions, r->options->verbose);
    const bool answered = arrlen(conclusions.answers) > 0;
    ob_conclusions_free(&conclusions);
    ob_end_line();
    size_t failed = 0, timed = 0;
    const char *first_skip = NULL;
    OB_EACH(contest, study->contests) {
        OB_EACH(c, (*contest)->cases) {
            timed += ob_case_timed(c);
            failed += ob_case_failed(c);
            first_skip = first_skip || c->outcome != OB_CASE_SKIPPED ? first_skip : c->reason;
            if (ob_case_failed(c))
                ob_print_failure(r->options, &(*contest)->point, (*contest)->scenario, c);
        }
    }
    if (timed && !r->options->verbose)
        ob_print_line("Every variant's time: %s advise %s --verbose", ob_shell_word(r->options->argv[0]).s,
                      ob_shell_word(r->queue.path).s);
    if (answered && !failed)
        offer_port(r);
    ob_print_line("Results: %s", r->queue.path);
    if (r->options->csv) {
        OB_TRY(ob_set_aside(r->options->csv));
        OB_TRY(ob_study_write_csv(r->options->csv, study));
    }
    if (failed)
        return ob_fail(OB_WRONG, "%zu of %zu cases failed", failed, failed + timed);
    if (timed || arrlen(r->job.points) == 0) // as a --shard may have none
        return OB_OK;
    return ob_fail(OB_BAD_INPUT, "no case was left to measure%s%s", first_skip ? ": " : "",
                   first_skip ? first_skip : "");
}

// What was measured before a failure stays in the file.
static ob_status measure(run *r) {
    ob_status status = ob_run_suite(&r->queue);
    if (status == OB_OK)
        status = ob_run_searches(&r->queue);
    ob_progress_clear();
    const char *cause = ob_intern(ob_message());
    ob_judge_all(&r->queue);
    if (status == OB_OK)
        ob_meter_finalists(&r->queue);
    r->study.context.finished = status == OB_OK;
    OB_TRY(ob_write_results(&r->queue));
    return status == OB_OK ? OB_OK : ob_fail(status, "%s", cause);
}

// The worker still has the input, the reference and the tuner's choices, all of which `solve` would make
// again.
static ob_status write_output(run *r) {
    const ob_parameter_point *point = &r->job.points->point;
    const ob_case *fastest = NULL;
    ob_scenario scenario = OB_RESIDENT;
    OB_EACH_SCENARIO(each, r->job.points->scenarios) {
        const ob_contest *contest = ob_find_contest(&r->study, point, each);
        const ob_case *cases = contest ? contest->cases : NULL;
        OB_EACH(c, cases) {
            if (ob_case_ranked(c) && (!fastest || c->summary.time.value < fastest->summary.time.value))
                fastest = c, scenario = each;
        }
    }
    return fastest ? ob_solve_case(&r->job, point, scenario, &fastest->candidate)
                   : ob_fail(OB_BAD_INPUT, "no variant was timed, so %s was not written",
                             r->options->output.main);
}

// Whoever brings a C file gets the whole answer from one command. The results stand without it.
static void report_function(const run *r) {
    bool has_file = false;
    OB_EACH(function, ob_known_functions()) {
        has_file |= (*function)->typed != NULL;
    }
    (void)fflush(stdout); // the answer needn't wait for the plots; an error stays with the stream
    ob_options options = {0};
    arrput(options.arguments, r->queue.path);
    const bool is_whole = r->job.searches || (r->options->input.main && !r->options->selection.no_search);
    if (has_file && is_whole && !r->options->shard.count && ob_report_command(&options) != OB_OK)
        ob_note("%s", ob_message());
    arrfree(options.arguments);
}

static ob_status carry_out(run *r) {
    ob_options *options = r->options;
    r->queue = (ob_queue){&r->job, &r->study, options->out,
                          options->budget_s > 0 ? ob_now_s() + options->budget_s : INFINITY};
    OB_TRY(ob_check_outputs(options));
    OB_TRY(ob_check_result_name(options->out));
    OB_TRY(ob_claim_file(options->out, &r->claims[0]));
    OB_TRY(ob_claim_file(options->csv, &r->claims[1]));
    if (options->resume)
        OB_TRY(read_earlier(options, &r->study));
    if (options->cases_from)
        OB_TRY(ob_read_repeated_run(options));
    const bool solves = options->output.main || options->output.second;
    if (solves)
        OB_TRY(ob_check_solvable(options));
    OB_TRY(ob_job_open(&r->job, options, OB_FOR_RUN));
    OB_TRY(ob_check_outputs(options));
    if (solves && arrlen(r->job.points) != 1)
        return ob_fail(OB_BAD_INPUT,
                       "--output takes a run of one point: name it with --set, without --sweep or --suite");
    if (!options->out) {
        ob_text made;
        OB_TRY(name_new_file(&made));
        r->queue.path = ob_intern(made.s);
        ob_note("writing %s as cases finish", made.s);
    }
    OB_TRY(start_study(r));
    ob_apply_price(options, &r->study);
    r->study.context.finished = false;
    OB_TRY(ob_write_results(&r->queue));
    OB_TRY(measure(r));
    OB_TRY(conclude(r));
    if (solves)
        OB_TRY(write_output(r));
    report_function(r);
    return OB_OK;
}

ob_status ob_run_command(ob_options *options) {
    run r = {options};
    const ob_status status = carry_out(&r);
    arrfree(r.queue.waiting);
    ob_study_free(&r.study);
    ob_job_close(&r.job);
    ob_release_claim(&r.claims[0]);
    ob_release_claim(&r.claims[1]);
    return status;
}
