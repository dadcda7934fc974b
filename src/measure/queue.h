// The one queue that all contests wait in between their rounds, which spaces a contest's rounds in time. It
// keeps the study's verdicts and the result file up to date.
#ifndef OB_MEASURE_QUEUE_H
#define OB_MEASURE_QUEUE_H

#include "answers/summary.h"
#include "measure/contest.h"
#include "measure/progress.h"

// How much measuring a contest gets.
typedef struct ob_effort {
    ob_rules rules;
    ob_sampling sampling;
    // Rounds beyond the least go on for this long, or for this many times as long as the first round took.
    double spare_s, spare_factor;
} ob_effort;

typedef struct ob_waiting {
    ob_contest *contest;
    ob_effort effort;
    double spare_s; // what is left of it
    size_t since;   // the turn of its last round
    int rounds;     // that it has had in this queue
} ob_waiting;

typedef struct ob_queue {
    ob_job *job;
    ob_study *study;
    const char *path;
    double deadline_s; // of --budget, by ob_now_s; or INFINITY

    ob_progress progress;
    ob_waiting *waiting; // a list, the next first
    size_t turns;        // a turn is one round of one contest
    int pass;            // of --rounds, which each have a fresh worker
    double next_write_s;
    const char *noise_workload; // the noise is worked out again only now and then
    size_t noise_turn;
    ob_noise noise;
} ob_queue;

// Has the worker make the point's input and reference. OB_SKIPPED or OB_TOO_BIG, with the reason, if the
// point can't be timed.
ob_status ob_ready_point(ob_queue *queue, const ob_planned_point *point);

// Gives the first round to those of the cases that the study lacks, or has as skipped or timed out, and then
// puts the contest in the queue. A dropped case is recorded as it is. If the budget ends first, the rest are
// skipped and the contest gets no verdict, since the best of half a field isn't the best.
//
// Here and below a failed case is an outcome, not a failure of the call. That is for the result file, and for
// a workload that refuses its input or finds a fault in the user's code.
ob_status ob_enter_contest(ob_queue *queue, const ob_planned_point *point, ob_scenario scenario,
                           const ob_case *cases, ob_effort effort);

// Gives the first contest in the queue its next round, if it needs one and the budget allows.
ob_status ob_take_turn(ob_queue *queue);

// Judges every measured contest again, by the noise and the ceilings of the whole run.
void ob_judge_all(ob_queue *queue);

// Writes the result file now.
ob_status ob_write_results(ob_queue *queue);

#endif
