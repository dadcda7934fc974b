// Predicts one variant's time at parameters that weren't measured.
//
// A time is a linear combination of amounts: copies, bytes on the link, launches, bytes of memory,
// arithmetic. The workload's cost model gives the amounts. The coefficients come from a regularised
// least-squares fit to the measured points, weighted towards the nearest, since a cache changes them from one
// size to another. The regularisation pulls them towards a first guess from the ceilings, which so decides
// what the points leave open.
#ifndef OB_STATS_PREDICTION_H
#define OB_STATS_PREDICTION_H

#include "stats/statistics.h"

// What a parameter point asks for, in one scenario.
typedef struct ob_load {
    double steps;
    double hand_overs; // times that the host waits: `steps` in every-step, and otherwise 1
    double link_bytes;
    double step_bytes, step_flops;
    double held_bytes; // of all the buffers
} ob_load;

// What one run asked of the machine, and how long its parts took.
typedef struct ob_demand {
    double link_bytes, flops, launches;
    double copy_s, work_s; // copy_s is 0 for a variant that makes its copies as part of its work
} ob_demand;

// Rates are in units a second, and 0 where they don't apply.
typedef struct ob_limits {
    double memory, flops;
    double launch_s, queued_launch_s; // one that the host waits for, and one that it doesn't
    double link_both; // in and out together, which only a variant that copies for itself can use
} ob_limits;

typedef struct ob_measured_point {
    ob_load load;
    ob_estimate time;
    ob_demand demand;
    int unlike; // how many of its choices, such as a boundary, differ from those of the point asked about
} ob_measured_point;

typedef struct ob_prediction {
    ob_estimate time;
    double link_s, launches_s, arithmetic_s, memory_s; // its parts
    bool outside; // beyond the measured sizes, steps or arithmetic, or unlike all the measured points
} ob_prediction;

// `count` is at least 1. `link_factor` scales the time that bytes spend on the link.
ob_prediction ob_predict(const ob_measured_point *points, size_t count, const ob_load *load,
                         const ob_limits *limits, double link_factor);

#endif
