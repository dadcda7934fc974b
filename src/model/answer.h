// A workload's answer: the few sentences that the terminal and the report open with, and their figures.
#ifndef OB_MODEL_ANSWER_H
#define OB_MODEL_ANSWER_H

#include "model/gpu_model.h"
#include "model/threshold.h"

// One of the cases that an answer compares.
typedef struct ob_compared_case {
    const char *name, *variant; // NULL where there is no such case
    ob_estimate time;
    double cost, joules; // of one run; 0 without a price, and where the energy is unknown
} ob_compared_case;

typedef enum ob_change_kind { OB_KEEP_DATA, OB_PIN_MEMORY, OB_TUNE_CPU } ob_change_kind;

// Something that the user could do, and what it was measured to gain.
typedef struct ob_change {
    ob_change_kind kind;
    double gain, time_s; // the time before over the time after; and the time after
    ob_estimate speedup; // after a change on the GPU: the best CPU's time over the GPU's
} ob_change;

typedef struct ob_best_point {
    const char *at; // NULL without a GPU
    ob_estimate speedup;
} ob_best_point;

typedef struct ob_estimated_point {
    ob_params params;
    const char *at;
    double size, cpu_s;
    ob_estimate gpu, speedup,
        speedup_today; // with ranges, which are no confidence intervals; the last may be 0
    ob_winner winner;  // a tie where the range holds both
    double copies_s, launches_s, kernels_s;
} ob_estimated_point;

// What a recorded GPU would do, where none was measured. It takes part in no verdict.
typedef struct ob_gpu_estimate {
    ob_gpu_model model;         // without a GPU where there is no estimate
    const char *pays, *outlook; // "from n=80", and "would probably pay from n=80"
    ob_estimated_point own;     // at the answer's point
    ob_estimated_point *points; // a list, along the size
} ob_gpu_estimate;

typedef struct ob_sentence {
    const char *topic, *text;
} ob_sentence;

typedef struct ob_workload_answer {
    ob_parameter_point point; // at which the figures hold
    ob_scenario scenario;
    ob_host_memory memory;
    const char *at; // that point in words
    ob_winner winner;
    const char *pays, *cheaper; // where the GPU takes less time, and less money; or NULL
    ob_compared_case today, cpu, gpu;
    ob_estimate speedup, speedup_today; // of the GPU, against the best CPU and against today's code; or 0
    ob_best_point best;
    ob_gpu_estimate estimate;
    ob_change *changes; // two lists; the change that leaves the least time is first
    ob_sentence *lines;
} ob_workload_answer;

// All that follows from a study's verdicts.
typedef struct ob_conclusions {
    ob_break_even *break_evens;  // two lists
    ob_workload_answer *answers; // ranked by what a port would gain
} ob_conclusions;

void ob_conclusions_free(ob_conclusions *conclusions);

#endif
