#include "measure/round.h"

#include "measure/ceilings.h"

// The picture is of the suite's point with the most steps, where the most has happened. One of the user's own
// data would give that away with the file, so it is made only on request.
static bool wants_picture(const ob_options *options, const ob_study *study, const ob_contest *contest,
                          const ob_case *c) {
    const ob_drawing *shown = ob_find_drawing(study, contest->point.workload);
    if ((options->input.main || options->input.second) && !options->picture)
        return false;
    return !shown ||
           (c->origin == OB_ASKED && ob_params_count(&contest->point.params, "steps") > shown->steps);
}

static void keep_picture(ob_study *study, const ob_contest *contest, const ob_case *c, ob_drawing *drawing) {
    drawing->workload = contest->point.workload;
    drawing->case_name = c->name;
    drawing->steps = ob_params_count(&contest->point.params, "steps");
    if (!ob_find_drawing(study, drawing->workload))
        arrput(study->drawings, (ob_drawing){drawing->workload});
    ob_drawing *kept = ob_find_drawing(study, drawing->workload);
    arrfree(kept->rows);
    *kept = *drawing;
    drawing->rows = NULL;
}

// They are long, and the suite's own cases show them.
static void drop_series(ob_findings *findings) {
    for (size_t i = arrlenu(findings->metrics); i-- > 0;) {
        if (arrlen(findings->metrics[i].values) == 1)
            continue;
        arrfree(findings->metrics[i].values);
        arrdel(findings->metrics, i);
    }
}

static ob_status take_round(ob_session *session, const ob_contest *contest, const ob_case *c,
                            ob_sampling sampling, bool draw, ob_reply *reply) {
    OB_TRY(ob_session_use_point(session, &contest->point));
    OB_TRY(ob_session_call(
        session, (ob_request){OB_BEGIN, .scenario = contest->scenario, .candidate = c->candidate}, reply));
    ob_reply_free(reply);
    OB_TRY(ob_session_call(session, (ob_request){OB_SAMPLE, .sampling = sampling}, NULL));
    return ob_session_call(session, (ob_request){OB_FINISH, .draw = draw}, reply);
}

void ob_run_round(ob_session *session, ob_study *study, const ob_contest *contest, ob_case *c,
                  ob_sampling sampling) {
    const bool draw = wants_picture(session->options, study, contest, c);
    ob_reply reply = {0};
    ob_status status = OB_OK;
    // A round through which the run was stopped has that in its times, so it is taken once more.
    double stopped_s = -1;
    for (int tries = 0;
         tries < 2 && stopped_s != session->stopped_s && (status == OB_OK || status == OB_INEXACT); tries++) {
        ob_reply_free(&reply);
        stopped_s = session->stopped_s;
        status = take_round(session, contest, c, sampling, draw, &reply);
    }
    // One inexact round makes the case inexact.
    if (status != OB_OK || c->outcome != OB_CASE_INEXACT)
        ob_case_set_status(c, status);
    if (ob_case_timed(c)) {
        if (c->origin != OB_ASKED)
            drop_series(&reply.report.findings);
        ob_case_add_round(c, &reply.report);
        ob_measure_ceilings_for(session, c, &study->context.machine);
    } else {
        c->findings.max_error = reply.report.findings.max_error;
    }
    if (reply.drawing.rows)
        keep_picture(study, contest, c, &reply.drawing);
    ob_reply_free(&reply);
}
