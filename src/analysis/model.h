// Predicts one variant's time at parameters that weren't measured.
//
// A time is a sum of amounts (copies, bytes on the link, launches, bytes of memory, arithmetic), each at its
// price. The workload's cost model gives the amounts. The prices are fitted to the measured points, the
// nearest most, since a cache changes them from one size to another. What the points leave open, the ceilings
// decide.
#ifndef OB_ANALYSIS_MODEL_H
#define OB_ANALYSIS_MODEL_H

#include "analysis/verdict.h"

#include <stdbool.h>

// What a parameter point asks for, in one scenario.
typedef struct ob_load {
    double steps;
    double hand_overs; // times that the host waits: `steps` in every-step, and otherwise 1
    double link_bytes;
    double step_bytes, step_flops;
} ob_load;

typedef struct ob_anchor {
    ob_load load;
    ob_estimate time;
    ob_demand demand;
    int unlike; // how many of its choices, such as a boundary, differ from those of the point asked about
} ob_anchor;

typedef struct ob_prediction {
    ob_estimate time;
    const char *bound_by; // the largest part
    bool outside;         // beyond the anchors' sizes, steps or arithmetic, or unlike all of them
} ob_prediction;

// `count` is at least 1. `link_factor` scales the time that bytes spend on the link.
ob_prediction ob_predict(const ob_anchor *anchors, size_t count, const ob_load *load, const ob_limits *limits,
                         double link_factor);

#endif
