// A workload: a computation's parameters, input, buffers, cost model and checker.
//
// Its state is one struct of its own, the "problem". The core allocates it zeroed, parses the parameters
// into it, and calls load (with --input), plan, fill and reference, once for each parameter point.
#ifndef OFFBENCH_WORKLOAD_H
#define OFFBENCH_WORKLOAD_H

#include <offbench/host.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_MAX_BUFFERS = 32, OB_MAX_SIZES = 48, OB_PICTURE_SIDE = 96 };

typedef enum ob_param_kind {
    OB_COUNT,  // int64_t, typed as 300, 1e8, 64k or 2^20
    OB_REAL,   // double
    OB_CHOICE, // an enum whose values index `choices`
    OB_TEXT,   // const char *, which lives as long as the problem
} ob_param_kind;

// `steps`, `threads` and `copy` belong to the core, and every workload has them.
typedef struct ob_param {
    const char *name;
    ob_param_kind kind;
    size_t offset;       // of its field in the problem
    const char *initial; // the default, as a user would type it
    const char *help;
    double low, high;           // the range of a count or a real
    const char *const *choices; // ends with NULL. For a count: words that it also takes, stored as -1, -2...
    bool from_input;            // an input file decides it: `load` sets a count, and anything else is dropped
} ob_param;

typedef enum ob_scenario {
    OB_RESIDENT = 1,   // the steps alone
    OB_ROUND_TRIP = 2, // input copied in, all steps, result copied out
    OB_EVERY_STEP = 4, // the host needs each step's result before the next
    OB_ALL_SCENARIOS = 7,
} ob_scenario;

typedef enum ob_role {
    OB_INPUT,  // filled once; a variant that changes it is wrong
    OB_STATE,  // changed by the steps, and restored before each run
    OB_OUTPUT, // poisoned before each run
    OB_SPARE,  // poisoned before each run, and never seen by the host or the checker
} ob_role;

// When a buffer crosses the link within the clock, outside `resident`. Inputs and state always go in once.
typedef enum ob_transfer {
    OB_OUT_AT_END = 1,
    OB_IN_EACH_STEP = 2,  // in `every-step`
    OB_OUT_EACH_STEP = 4, // in `every-step`
} ob_transfer;

typedef struct ob_buffer {
    const char *name;
    size_t bytes; // work it out with ob_size_mul
    ob_role role;
    unsigned transfers; // ob_transfer flags
    size_t room_bytes;  // how much of its end starts unused, for data that grows: never copied in
} ob_buffer;

typedef struct ob_plan {
    int64_t steps; // set by the core before it calls `plan`, which may read it and need not keep it
    ob_buffer buffers[OB_MAX_BUFFERS]; // the first without a name ends the list
    size_t reference_bytes;
    size_t checker_bytes; // the most that `reference` or `check` allocates for itself
    int64_t early_steps;  // if not 0, a longer run is also checked after this many steps
    const char *item;     // what rates count: "cell"
    double step_items;
    double step_flops; // a multiply-add counts two
    double pass_bytes; // the least that one pass over the data moves through memory
    bool in_place; // a pass writes back to the addresses that it read, which CPUs do faster than they copy
    bool float64;  // the operations are in double precision
} ob_plan;

typedef enum ob_accuracy {
    OB_EXACT,     // held to the workload's strictest check
    OB_REORDERED, // sums in an order of its own, and is held to a derived tolerance
    OB_LOSSY,     // may miss the bound by rounding alone, which `check` reports as OB_INEXACT
} ob_accuracy;

// A result to check. All pointers are to host memory, and indexed like the plan's buffers.
typedef struct ob_answer {
    void *const *input;
    void *const *result;
    const void *reference;
    int64_t steps;
    ob_accuracy accuracy;
} ob_answer;

// A parameter point of a suite: "KEY=VALUE KEY=VALUE", over the defaults.
typedef struct ob_point {
    const char *settings;
    unsigned scenarios;   // those worth timing unless the user names one; 0 for all
    const char *variants; // likewise, as globs with spaces between: "cuda/* */tiles"; NULL for all
} ob_point;

// Where `run` looks for the threshold. The size is the product of the counts that an input file would
// decide, or else the first count. With none of this, it goes by the suite's first point and by its sizes.
typedef struct ob_search {
    const char *settings;        // as in ob_point
    int64_t sizes[OB_MAX_SIZES]; // the values that each of those counts takes in the first scan, ascending
    int quick_sizes;             // how many of them the quick suite takes
    const char *effort; // a count that adds work but no data, which is searched like `steps`; or NULL
} ob_search;

// A small picture of a result, for the report.
typedef struct ob_picture {
    const char *caption;
    bool labels;                                    // the values name kinds, from 0, and aren't amounts
    int width, height;                              // up to OB_PICTURE_SIDE
    float pixels[OB_PICTURE_SIDE][OB_PICTURE_SIDE]; // by rows from the top, and zeroed; NaN is left blank
} ob_picture;

// Sizes a picture for a grid. Its pixel x then shows the grid's column x * width / picture->width.
static inline void ob_fit_picture(ob_picture *picture, int64_t width, int64_t height) {
    const double longer = (double)(width > height ? width : height);
    const double scale = longer > OB_PICTURE_SIDE ? (double)OB_PICTURE_SIDE / longer : 1;
    picture->width = (int)((double)width * scale + 0.999);
    picture->height = (int)((double)height * scale + 0.999);
}

// The user's files: --input or --output, and the workload's second one. Either may be NULL.
typedef struct ob_paths {
    const char *main, *second;
} ob_paths;

// An option of the workload's own that names a second file, such as --seeds.
typedef struct ob_file_option {
    const char *name, *help;
} ob_file_option;

typedef struct ob_workload {
    const char *name;
    const char *summary;
    const ob_param *params; // ends with an empty entry, as do the suites
    size_t problem_bytes;
    const ob_point *awkward, *quick, *full;
    ob_file_option second_input, second_output; // optional

    // Reads the user's files, if there are any, into the problem. `solving` says that the answer is wanted,
    // so nothing that is missing may be made up. Optional.
    ob_status (*load)(void *problem, ob_paths paths, bool solving);
    // Validates the parameters together, and declares buffers and costs. Quick, and allocates nothing.
    ob_status (*plan)(void *problem, ob_plan *plan);
    // Writes the inputs and the initial state, from what was loaded or else from the seed.
    ob_status (*fill)(void *problem, uint64_t seed, void *const *input);
    // Mends a fresh copy of the input that the core has made on the host, outside the clock: for data with
    // pointers in it. `parallel` runs a task on the case's threads. Optional.
    void (*relocate)(const void *problem, void *const *copy, void (*parallel)(ob_task *task, void *argument));
    // Computes what `check` compares with, sharing no code with the variants.
    ob_status (*reference)(const void *problem, void *const *input, int64_t steps, void *reference);
    // Looks at every element. Returns OB_WRONG with the place, and always sets the largest error.
    ob_status (*check)(const void *problem, const ob_answer *answer, double *max_error);
    // A figure that the result file keeps under "metrics", taken from a checked result. Optional.
    const char *figure_name;
    double (*figure)(const void *problem, void *const *result);
    // Refuses an output path that `save` would, before the work is done.
    ob_status (*can_save)(ob_paths paths);
    ob_status (*save)(const void *problem, void *const *result, ob_paths paths);
    // Frees what `load` or `fill` left in the problem. Optional.
    void (*close)(void *problem);

    ob_search search; // optional
    // Draws a checked result. Optional.
    void (*draw)(const void *problem, void *const *input, void *const *result, ob_picture *picture);
    // Called after `reference`. Returns OB_BAD_INPUT, with the cause and the remedy, if a wrong variant could
    // match this reference by doing no work: it is all zero or infinite, say. Such a point is not timed, and
    // a `check` with no other point fails. Any other failure ends the point as one of `reference` would.
    // Optional.
    ob_status (*proves)(const void *problem, void *const *input, const void *reference);
    // Readies a zeroed problem, before its parameters are stored: for a workload that is made at run time.
    // Optional.
    void (*open)(const struct ob_workload *workload, void *problem);
} ob_workload;

#ifdef __cplusplus
}
#endif
#endif
