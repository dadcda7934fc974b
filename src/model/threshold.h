// A break-even: who wins along one line of verdicts, and the thresholds at which that changes.
#ifndef OB_MODEL_THRESHOLD_H
#define OB_MODEL_THRESHOLD_H

#include "model/contest.h"

// A measured verdict on a line.
typedef struct ob_line_point {
    double at;
    const char *text; // NULL where a break-even has no such point
    ob_estimate speedup;
} ob_line_point;

typedef struct ob_crossing {
    ob_winner to;
    ob_line_point below, above; // the nearest clear wins
    int ties;                   // between them
    ob_estimate threshold;      // where the fitted speed-up is 1
    double cost; // the most that a wrong choice within that interval adds, as a share of the time
    const char *text, *interval_text; // "6,000" and "5,200 to 7,100"
} ob_crossing;

// Where the GPU's start-up is repaid soonest.
typedef struct ob_repayment {
    double at, startup_s, cpu_s;
    int64_t runs;
    const char *reason; // NULL if the GPU never wins
} ob_repayment;

typedef enum ob_line_outcome { OB_CROSSES, OB_ALWAYS, OB_NEVER, OB_ALL_TIES } ob_line_outcome;

typedef struct ob_break_even {
    ob_parameter_point point; // without the axis's parameters
    ob_scenario scenario;
    ob_host_memory memory;
    const char *axis;
    ob_line_outcome outcome;
    ob_line_point first, last, first_win;
    ob_crossing *crossings; // a list
    ob_repayment repayment;
    const char *reason;
} ob_break_even;

// Frees a list of them.
void ob_break_evens_free(ob_break_even **list);

#endif
