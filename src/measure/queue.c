#include "measure/queue.h"

#include "answers/answer.h"
#include "answers/verdicts.h"
#include "codec/result_file.h"
#include "host/machine.h"
#include "measure/round.h"

#include <math.h>

static const char budget_reason[] = "the budget was spent; --resume measures the rest";

ob_status ob_write_results(ob_queue *q) {
    ob_conclusions conclusions = q->study->context.finished ? ob_conclude(q->study) : (ob_conclusions){0};
    const ob_status status = ob_study_write(q->path, q->study, &conclusions);
    ob_conclusions_free(&conclusions);
    return status;
}

// As often as keeps the writing to a fortieth of the run.
static ob_status write_if_due(ob_queue *q) {
    const double start_s = ob_now_s();
    if (start_s < q->next_write_s)
        return OB_OK;
    OB_TRY(ob_write_results(q));
    q->next_write_s = start_s + 40 * (ob_now_s() - start_s);
    return OB_OK;
}

// It reads all the workload's rounds, so as a run grows it is done less often.
static const ob_noise *recall_noise(ob_queue *q, const char *workload) {
    if (!ob_same(q->noise_workload, workload) || q->turns > q->noise_turn + q->turns / 200) {
        q->noise = ob_find_noise(q->study, workload);
        q->noise_workload = workload;
        q->noise_turn = q->turns;
    }
    return &q->noise;
}

// A case that is as it was read keeps its summary, and a contest of only such cases its verdicts. Returns
// whether the contest has any other.
static bool summarise(ob_queue *q, ob_contest *contest) {
    bool changed = false;
    OB_EACH(c, contest->cases) {
        changed |= !c->stored;
        if (!c->stored && ob_case_timed(c))
            c->summary =
                ob_summarise(c, recall_noise(q, contest->point.workload), &q->study->context.machine);
    }
    return changed;
}

static bool is_complete(const ob_contest *contest) {
    OB_EACH(c, contest->cases) {
        if (ob_same(c->reason, budget_reason))
            return false;
    }
    return true;
}

static void judge(ob_queue *q, ob_contest *contest) {
    if (!summarise(q, contest) && contest->verdicts)
        return;
    if (is_complete(contest)) {
        ob_judge_contest(contest, &q->study->context);
        return;
    }
    arrfree(contest->verdicts);
    arrfree(contest->ratios);
}

void ob_judge_all(ob_queue *q) {
    q->noise_workload = NULL;
    OB_EACH(contest, q->study->contests) {
        judge(q, *contest);
    }
}

ob_status ob_ready_point(ob_queue *q, const ob_planned_point *point) {
    ob_session *session = &q->job->session;
    if (point->refusal)
        return ob_fail(OB_TOO_BIG, "%s", point->refusal);
    OB_TRY(ob_session_use_point(session, &point->point));
    return session->unproven ? ob_fail(OB_SKIPPED, "%s", session->unproven) : OB_OK;
}

static void run_round(ob_queue *q, const ob_contest *contest, ob_case *c, ob_sampling sampling) {
    ob_progress_show(&q->progress, contest->point.workload, c->candidate.variant);
    ob_run_round(&q->job->session, q->study, contest, c, sampling);
}

static bool needs_first_round(const ob_case *earlier) {
    return !earlier || earlier->outcome == OB_CASE_TIMEOUT ||
           (earlier->outcome == OB_CASE_SKIPPED && !earlier->dropped);
}

// The point is readied once, and if that fails, all the cases share the outcome.
static ob_status first_round(ob_queue *q, const ob_planned_point *point, ob_contest *contest,
                             const ob_case *cases, ob_sampling sampling) {
    ob_status readied = OB_OK;
    const char *why = NULL;
    OB_EACH(listed, cases) {
        ob_case *c = ob_find_case(contest, &listed->candidate);
        q->progress.done += q->progress.done < q->progress.total;
        if (!needs_first_round(c))
            continue;
        const bool in_time = ob_now_s() < q->deadline_s;
        if (in_time && !why) {
            readied = ob_ready_point(q, point);
            why = ob_intern(ob_message());
            contest->reference_s = q->job->session.reference_s;
        }
        if (readied == OB_WRONG || readied == OB_BAD_INPUT)
            return readied;
        c = c ? c : ob_add_case(contest, *listed);
        if (c->dropped)
            continue;
        if (!in_time)
            ob_case_set_status(c, ob_fail(OB_SKIPPED, "%s", budget_reason));
        else if (readied != OB_OK)
            ob_case_set_status(c, ob_fail(readied, "%s", why));
        else
            run_round(q, contest, c, sampling);
        // The search chooses its field only once, so a file must not hold half of it.
        if (c->origin == OB_ASKED && !contest->verdicts) {
            (void)summarise(q, contest);
            OB_TRY(write_if_due(q));
        }
    }
    return OB_OK;
}

// A contest that is waiting already keeps its place.
static void join(ob_queue *q, ob_waiting entry) {
    OB_EACH(each, q->waiting) {
        if (each->contest == entry.contest)
            return;
    }
    entry.since = q->turns;
    int *next = is_complete(entry.contest) ? ob_choose_next_round(entry.contest, entry.effort.rules) : NULL;
    if (next)
        arrput(q->waiting, entry);
    arrfree(next);
}

ob_status ob_enter_contest(ob_queue *q, const ob_planned_point *point, ob_scenario scenario,
                           const ob_case *cases, ob_effort effort) {
    ob_contest *contest = ob_open_contest(q->study, &point->point, scenario);
    const double *worked_s = &q->job->session.worked_s, start_s = *worked_s;
    const ob_status status = first_round(q, point, contest, cases, effort.sampling);
    q->turns++;
    judge(q, contest);
    OB_TRY(status);
    join(q, (ob_waiting){contest, effort, fmax(effort.spare_s, effort.spare_factor * (*worked_s - start_s)),
                         .rounds = 1});
    return write_if_due(q);
}

ob_status ob_take_turn(ob_queue *q) {
    ob_waiting entry = q->waiting[0];
    ob_contest *contest = entry.contest;
    ob_rules *rules = &entry.effort.rules;
    arrdel(q->waiting, 0);
    entry.rounds++;
    if (entry.rounds <= rules->least && entry.rounds > q->pass) {
        q->pass = entry.rounds;
        ob_session_renew(&q->job->session);
    }
    (void)summarise(q, contest);
    int *places = ob_choose_next_round(contest, *rules);
    const double start_s = q->job->session.worked_s;
    // Each side goes first in turn, since a case may fare differently after a new input is made.
    for (ptrdiff_t i = 0; i < arrlen(places) && ob_now_s() < q->deadline_s; i++)
        run_round(q, contest, &contest->cases[places[entry.rounds % 2 ? i : arrlen(places) - 1 - i]],
                  entry.effort.sampling);
    arrfree(places);
    q->turns++;
    judge(q, contest);
    entry.spare_s -= q->job->session.worked_s - start_s;
    if (entry.spare_s <= 0)
        rules->most = (int)fmax(rules->least_leading, 2);
    if (ob_now_s() < q->deadline_s)
        join(q, entry);
    return write_if_due(q);
}
