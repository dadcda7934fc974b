// Who wins a contest, from the summaries of its cases. The same rules hold for both sides.
#ifndef OB_ANSWERS_VERDICTS_H
#define OB_ANSWERS_VERDICTS_H

#include "answers/summary.h"

// A lead within this factor is no win.
#define OB_MARGIN 1.05

// The CPU's cases, which serve both kinds of host memory, or the GPU's from one kind.
typedef struct ob_lineup {
    ob_place device;
    ob_host_memory memory;
} ob_lineup;

#define OB_CPU_LINEUP ((ob_lineup){OB_ON_CPU})

// Whether the case could win for that lineup.
bool ob_plays_for(const ob_case *c, ob_lineup lineup);

// The lineup's fastest case; NULL if it has none, or for NULL. Among many cases one round is often lucky, so
// those with several go first.
const ob_case *ob_leader(const ob_contest *contest, ob_lineup lineup);

// The case's time, with an interval that also allows for a disturbance where one round can't show it.
ob_estimate ob_cautious_time(const ob_case *c);

// The CPU's time over the GPU's.
ob_estimate ob_speedup(const ob_case *cpu, const ob_case *gpu);

// A side wins only if the whole interval is beyond the margin. The two are level if it is within the margin.
ob_winner ob_winner_of(ob_estimate speedup);
bool ob_is_level(ob_estimate speedup);

// Whether the case is one of the two that the first port's figure compares.
bool ob_is_first_port(const ob_case *c);

// A new list: a verdict for each kind of host memory that the GPU ran from, or one that says that it didn't
// run. Without a correct CPU case there is none.
ob_verdict *ob_list_verdicts(const ob_contest *contest, const ob_context *context);

// A new list, with a ratio for each strategy that ran on the GPU in both backends.
ob_ratio *ob_list_ratios(const ob_contest *contest);

// Replaces the contest's verdicts and ratios with those two.
void ob_judge_contest(ob_contest *contest, const ob_context *context);

#endif
