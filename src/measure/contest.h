// The rules of a contest: which of its cases take part in its next round.
//
// Samples within one set-up are alike, so the unit of repetition is the round, which sets a case up afresh. A
// case that is clearly behind its side's leader sits out. The contest is over when the leaders' ratio is
// clearly beyond the margin or within it, or the rounds have run out.
#ifndef OB_MEASURE_CONTEST_H
#define OB_MEASURE_CONTEST_H

#include "model/contest.h"

// Numbers of rounds.
typedef struct ob_rules {
    int least;         // for every timed case
    int least_leading; // for the leaders, and for the cases that may yet overtake them
    int most;
} ob_rules;

// A new list of places among the contest's cases; NULL when it is over. The cases have their summaries.
int *ob_choose_next_round(const ob_contest *contest, ob_rules rules);

#endif
