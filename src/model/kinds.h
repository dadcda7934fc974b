// The enums of a study, with the names that files and the terminal give them. docs/method.md defines the
// words. Each array of names ends with NULL.
#ifndef OB_MODEL_KINDS_H
#define OB_MODEL_KINDS_H

#include "host/text.h"

#include <offbench/backend.h>
#include <offbench/workload.h>

// An ob_scenario is a flag, so its name is at its bit's number.
extern const char *const ob_scenario_names[];
#define OB_EACH_SCENARIO(scenario, mask)                                                                     \
    for (ob_scenario scenario = OB_RESIDENT; (scenario) <= OB_EVERY_STEP; (scenario) *= 2)                   \
        if ((mask) & (scenario))
static inline const char *ob_scenario_name(ob_scenario scenario) {
    return ob_scenario_names[__builtin_ctz(scenario)];
}

extern const char *const ob_place_names[];

typedef enum ob_host_memory { OB_PAGEABLE_MEMORY, OB_PINNED_MEMORY, OB_HOST_MEMORIES } ob_host_memory;
extern const char *const ob_host_memory_names[];

typedef enum ob_copy_way { OB_NO_COPY, OB_DIRECT_COPY, OB_STAGED_COPY } ob_copy_way;
extern const char *const ob_copy_names[];

// A case's status.
typedef enum ob_outcome {
    OB_CASE_OK,
    OB_CASE_INEXACT,
    OB_CASE_WRONG,
    OB_CASE_CRASHED,
    OB_CASE_TIMEOUT,
    OB_CASE_SKIPPED,
    OB_OUTCOMES,
} ob_outcome;
extern const char *const ob_outcome_names[];

// Who chose to measure a case: the user, or the search for one of these purposes.
typedef enum ob_origin { OB_ASKED, OB_SCAN, OB_NARROWING, OB_FILLING, OB_SCALING } ob_origin;
extern const char *const ob_origin_names[];

typedef enum ob_flag {
    OB_IN_CACHE = 1,
    OB_THROTTLED = 2,
    OB_BUSY = 4,
    OB_SHARED_GPU = 8,
    OB_NOT_INTERLEAVED = 16, // only in files of 0.1.0
    OB_DISTURBED = OB_THROTTLED | OB_BUSY | OB_SHARED_GPU,
} ob_flag;
extern const char *const ob_flag_names[];
ob_text ob_flags_text(unsigned flags, const char *separator);

typedef enum ob_bound {
    OB_NO_BOUND,
    OB_LINK_BOUND,
    OB_MEMORY_BOUND,
    OB_ARITHMETIC_BOUND,
    OB_LAUNCH_BOUND,
    OB_BOUNDS,
} ob_bound;
extern const char *const ob_bound_names[];

typedef enum ob_winner { OB_TIE, OB_CPU_WINS, OB_GPU_WINS, OB_NO_GPU_MEASURED } ob_winner;
extern const char *const ob_winner_names[];

#endif
