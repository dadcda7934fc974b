#include "measure/suite.h"

#include "host/machine.h"

#include <math.h>

static ob_effort effort_for(const ob_selection *selection) {
    const int least = (int)fmax((double)selection->rounds.value, 1);
    const ob_rules rules = {least, (int)fmax(least, 3), (int)fmax(least, 12)};
    return selection->suite == OB_FULL_SUITE ? (ob_effort){rules, {5, 0.002, 0.05}, 1, 1}
                                             : (ob_effort){rules, {5, 0.0005, 0.01}, 0.2, 0.5};
}

static ob_status enter_point(ob_queue *q, const ob_planned_point *point, ob_effort effort) {
    ob_status status = OB_OK;
    OB_EACH_SCENARIO(scenario, point->scenarios) {
        ob_case *cases = ob_list_cases(q->job, point, scenario);
        if (status == OB_OK && arrlen(cases) > 0)
            status = ob_enter_contest(q, point, scenario, cases, effort);
        arrfree(cases);
    }
    return status;
}

// A workload's later rounds come while the worker still has its inputs. With --rounds they wait for all the
// workloads instead, since each pass has a fresh worker anyway.
ob_status ob_run_suite(ob_queue *q) {
    const ob_effort effort = effort_for(&q->job->options->selection);
    const ob_planned_point *points = q->job->points;
    q->progress = ob_progress_start(q->job);
    OB_EACH(point, points) {
        double start_s = ob_now_s();
        OB_TRY(enter_point(q, point, effort));
        ob_spent_on(q->study, point->point.workload)->points_s += ob_now_s() - start_s;
        const bool pauses =
            point == &arrlast(points) ||
            (effort.rules.least == 1 && !ob_same(point[1].point.workload, point->point.workload));
        while (pauses && arrlen(q->waiting) > 0) {
            const char *workload = q->waiting->contest->point.workload;
            start_s = ob_now_s();
            OB_TRY(ob_take_turn(q));
            ob_spent_on(q->study, workload)->points_s += ob_now_s() - start_s;
        }
    }
    return OB_OK;
}
