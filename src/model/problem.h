// A workload at one parameter point: its input and references, which all its cases share.
#ifndef OB_MODEL_PROBLEM_H
#define OB_MODEL_PROBLEM_H

#include "model/params.h"

typedef struct ob_problem {
    const ob_workload *workload;
    ob_params params;
    void *state; // the workload's own struct
    int64_t steps;
    ob_plan plan;
    int buffers;

    void *input[OB_MAX_BUFFERS]; // NULL for outputs and spares
    void *reference;
    void *early_reference; // after plan.early_steps, if the run is longer
} ob_problem;

// Loads `input`, if it names a file, validates, and refuses at once what can't fit in host memory.
// Close the problem whatever comes back.
ob_status ob_problem_plan(ob_problem *problem, const ob_workload *workload, const ob_params *params,
                          ob_paths input, bool solving);

// Makes the input alone.
ob_status ob_problem_fill(ob_problem *problem, uint64_t seed);

// Makes the input and the references, on the pool's threads.
ob_status ob_problem_prepare(ob_problem *problem, uint64_t seed);

// The sum of the buffers' sizes, over the roles in `roles`: a mask of 1 << ob_role.
size_t ob_problem_bytes(const ob_problem *problem, unsigned roles);

enum {
    OB_FILLED = 1 << OB_INPUT | 1 << OB_STATE,
    OB_HOSTED = OB_FILLED | 1 << OB_OUTPUT,
    OB_ANY_ROLE = OB_HOSTED | 1 << OB_SPARE,
};

static inline bool ob_has_role(const ob_buffer *buffer, unsigned roles) {
    return roles >> buffer->role & 1;
}

// What crosses the link in a run, both ways together. `resident` counts as a round trip.
double ob_problem_link_bytes(const ob_problem *problem, ob_scenario scenario);

// Also fine on a zeroed or closed one.
void ob_problem_close(ob_problem *problem);

#endif
