// offbench check
#include "cli/cli.h"

#include "cli/terminal.h"
#include "measure/progress.h"

// One failure says most of what its variant's others would, and a hang or a crash costs time.
enum { FAILURES_EACH = 3 };

// One variant's cases.
typedef struct tally {
    const char *title, *last_skip;
    long long counts[OB_OUTCOMES];
} tally;

// Whether a workload has had a point whose reference proves something, or else why not.
typedef struct proof {
    bool found;
    const char *lacking;
} proof;

typedef struct checker {
    ob_job job;
    ob_progress progress;
    tally *tallies;
    proof *proofs;
    ob_index *by_title, *by_workload;
} checker;

static long long count_failed(const long long *counts) {
    return counts[OB_CASE_WRONG] + counts[OB_CASE_CRASHED] + counts[OB_CASE_TIMEOUT];
}

static ob_status check_case(ob_session *session, const ob_parameter_point *point, ob_scenario scenario,
                            const ob_case *c) {
    OB_TRY(ob_session_use_point(session, point));
    OB_TRY(ob_session_call(session, (ob_request){OB_BEGIN, .scenario = scenario, .candidate = c->candidate},
                           NULL));
    return ob_session_call(session, (ob_request){OB_FINISH}, NULL);
}

// `readied` and `why` are what came of making the point's input.
static void check_cases(checker *k, const ob_planned_point *point, ob_scenario scenario, ob_status readied,
                        const char *why) {
    ob_case *cases = ob_list_cases(&k->job, point, scenario);
    OB_EACH(c, cases) {
        ob_progress_show(&k->progress, point->point.workload, c->candidate.variant);
        k->progress.done++;
        const ob_text title = ob_format("%-9s %-23s %-14s", point->point.workload, c->candidate.variant,
                                        ob_place_names[c->candidate.device]);
        const size_t place = ob_place_in(&k->by_title, title.s);
        if (place >= arrlenu(k->tallies))
            arrput(k->tallies, (tally){ob_intern(title.s)});
        tally *t = &k->tallies[place];
        if (count_failed(t->counts) >= FAILURES_EACH)
            continue;
        ob_case_set_status(c, readied == OB_OK ? check_case(&k->job.session, &point->point, scenario, c)
                                               : ob_fail(readied, "%s", why));
        t->counts[c->outcome]++;
        t->last_skip = c->outcome == OB_CASE_SKIPPED ? c->reason : t->last_skip;
        if (ob_case_failed(c)) {
            ob_progress_clear();
            ob_print_failure(k->job.options, &point->point, scenario, c);
        }
    }
    arrfree(cases);
}

// A workload that refuses its input, or finds a fault in the user's code, ends the check.
static ob_status check_point(checker *k, const ob_planned_point *point) {
    ob_session *session = &k->job.session;
    const ob_status readied = point->refusal ? ob_fail(OB_TOO_BIG, "%s", point->refusal)
                                             : ob_session_use_point(session, &point->point);
    if (readied == OB_WRONG || readied == OB_BAD_INPUT)
        return readied;
    const size_t place = ob_place_in(&k->by_workload, point->point.workload);
    if (place == arrlenu(k->proofs))
        arrput(k->proofs, (proof){false});
    if (readied == OB_OK)
        k->proofs[place] = (proof){k->proofs[place].found || !session->unproven, session->unproven};
    const char *why = ob_intern(ob_message());
    OB_EACH_SCENARIO(scenario, point->scenarios) {
        check_cases(k, point, scenario, readied, why);
    }
    return OB_OK;
}

static ob_status report(const checker *k) {
    long long totals[OB_OUTCOMES] = {0};
    OB_EACH(t, k->tallies) {
        ob_text counts = {""};
        for (int i = 0; i < OB_OUTCOMES; i++) {
            totals[i] += t->counts[i];
            if (t->counts[i])
                ob_append(&counts, ", ", "%lld %s", t->counts[i], ob_outcome_names[i]);
        }
        if (t->last_skip)
            ob_append(&counts, " ", "(%s)", t->last_skip);
        ob_print_line("%s%s", t->title, counts.s);
    }
    const long long passed = totals[OB_CASE_OK] + totals[OB_CASE_INEXACT], failed = count_failed(totals);
    if (failed)
        return ob_fail(OB_WRONG, "%lld of %lld cases failed", failed, passed + failed);
    OB_EACH(p, k->proofs) {
        if (!p->found && p->lacking)
            return ob_fail(OB_BAD_INPUT, "this check of %s proves nothing: %s",
                           k->by_workload[p - k->proofs].key, p->lacking);
    }
    if (!passed)
        return ob_fail(OB_BAD_INPUT, "no case was left to check");
    ob_print_line("All %lld cases passed.", passed);
    return OB_OK;
}

static ob_status check(checker *k, const ob_options *options) {
    OB_TRY(ob_job_open(&k->job, options, OB_FOR_CHECK));
    ob_print_line("Checking with --seed %lld", (long long)ob_seed(&options->selection));
    k->progress = ob_progress_start(&k->job);
    ob_status status = OB_OK;
    OB_EACH(point, k->job.points) {
        status = status == OB_OK ? check_point(k, point) : status;
    }
    ob_progress_clear();
    return status == OB_OK ? report(k) : status;
}

ob_status ob_check_command(ob_options *options) {
    checker k = {.tallies = NULL};
    const ob_status status = check(&k, options);
    ob_job_close(&k.job);
    arrfree(k.tallies);
    arrfree(k.proofs);
    shfree(k.by_title);
    shfree(k.by_workload);
    return status;
}
