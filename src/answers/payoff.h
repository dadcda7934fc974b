// Where the GPU pays, in a few words.
#ifndef OB_ANSWERS_PAYOFF_H
#define OB_ANSWERS_PAYOFF_H

#include "answers/focus.h"

typedef struct ob_payoff {
    bool pays;
    const char *where; // "from about n=49 (44 to 56)"; or where it doesn't pay: "at n=320"
    const char *axis;  // along which it starts to pay, if that isn't the size; or NULL
    ob_judged best;    // where the GPU does best
} ob_payoff;

// For a table's cell.
static inline const char *ob_short_text(ob_payoff payoff) {
    return payoff.pays ? payoff.where : "at no point measured";
}

// Round a focus that has a GPU case. `break_evens` is the study's list for that `handicap`.
ob_payoff ob_find_payoff(const ob_study *study, ob_judged focus, const ob_break_even *break_evens,
                         double handicap);

#endif
