#include "measure/energy.h"

#include "answers/focus.h"
#include "host/machine.h"

// NVML's counter moves only ten times a second.
static const double metered_s = 1.5;

// The result is checked before and after, as in a round.
static ob_status take_power(ob_session *session, const ob_contest *contest, const ob_case *c,
                            ob_reply *power) {
    OB_TRY(ob_session_use_point(session, &contest->point));
    OB_TRY(ob_session_call(
        session, (ob_request){OB_BEGIN, .scenario = contest->scenario, .candidate = c->candidate}, NULL));
    OB_TRY(ob_session_call(session, (ob_request){OB_METER, .sampling.limit_s = metered_s}, power));
    return ob_session_call(session, (ob_request){OB_FINISH}, NULL);
}

static void meter(ob_queue *q, const ob_contest *contest, ob_case *c) {
    if (ob_case_joules(c) > 0)
        return;
    ob_reply power = {0};
    ob_progress_show(&q->progress, contest->point.workload, c->candidate.variant);
    const ob_status status = take_power(&q->job->session, contest, c, &power);
    ob_progress_clear();
    if (status == OB_WRONG || status == OB_FAILED) {
        ob_case_set_status(c, status);
    } else if (status != OB_OK && status != OB_INEXACT) {
        ob_note("the energy of %s %s is unknown: %s", contest->point.workload, c->candidate.variant,
                ob_message());
        ob_case_set_energy(c, (ob_energy){.metered = true});
    } else {
        const double assumed_watts = power.cpu_watts > 0 ? 0 : q->job->options->cpu_watts;
        const double time_s = c->summary.time.value;
        ob_case_set_energy(c, (ob_energy){true, (power.cpu_watts + assumed_watts) * time_s,
                                          power.gpu_watts * time_s, assumed_watts > 0});
    }
    ob_reply_free(&power);
}

// Energy that was asked for by name is metered even when the budget is spent, since a search uses all of
// that.
void ob_meter_finalists(ob_queue *q) {
    const ob_options *options = q->job->options;
    const bool asked = options->energy || options->cpu_watts > 0;
    if (!asked && (options->selection.suite != OB_FULL_SUITE || ob_now_s() > q->deadline_s))
        return;
    const char **workloads = ob_list_judged_workloads(q->study);
    OB_EACH(workload, workloads) {
        const ob_judged focus = ob_find_focus(q->study, *workload);
        ob_case *cases = focus.contest->cases;
        meter(q, focus.contest, &cases[focus.verdict->cpu_case]);
        if (focus.verdict->gpu_case >= 0)
            meter(q, focus.contest, &cases[focus.verdict->gpu_case]);
    }
    arrfree(workloads);
    ob_judge_all(q);
}
