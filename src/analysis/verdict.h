// Who wins, and which ceiling holds a case back.
#ifndef OB_ANALYSIS_VERDICT_H
#define OB_ANALYSIS_VERDICT_H

#include "analysis/statistics.h"

#include <stdbool.h>

// Below this share, a ceiling explains nothing.
#define OB_TELLING_SHARE 0.1

// "gpu", "cpu" or "tie", from the CPU's time over the GPU's. A tie is within 5%, or has 1 in its interval.
const char *ob_winner(ob_estimate speedup);

// What one run asks of the machine, and how long its parts took.
typedef struct ob_demand {
    double bytes_in, bytes_out; // over the link
    double memory_bytes;
    double flops;
    double launches, waits;
    double copy_s, work_s; // copy_s is 0 for a variant that makes its copies as part of its work
    bool in_cache;
} ob_demand;

// Rates are in units a second, and 0 where they don't apply.
typedef struct ob_limits {
    double link_in, link_out, memory, flops;
    double launch_s, queued_launch_s; // one that the host waits for, and one that it doesn't
    double link_both; // in and out together, which only a variant that copies for itself can use
} ob_limits;

typedef struct ob_bound {
    const char *by; // "link", "launches", "memory" or "arithmetic"
    double share;   // the least time that this ceiling allows, over the time taken
} ob_bound;

// The link if copies take most of the time. Otherwise the ceiling that leaves the least room. Data in cache
// doesn't depend on the memory's bandwidth, which then counts only if no other ceiling explains anything.
ob_bound ob_find_bound(const ob_demand *demand, const ob_limits *limits);

#endif
