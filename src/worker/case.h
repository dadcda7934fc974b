// One case in the worker: its memory (case.c), a run through its scenario (scenario.c) and the checks
// round it (verify.c).
#ifndef OB_WORKER_CASE_H
#define OB_WORKER_CASE_H

#include "backends/backends.h"
#include "backends/pipeline.h"
#include "backends/staging.h"
#include "model/problem.h"
#include "worker/block.h"

#include <offbench/variant.h>

typedef enum ob_phase { OB_COPY_IN, OB_CONVERT, OB_COMPUTE, OB_COPY_OUT, OB_PHASES } ob_phase;

// What one run took and did.
typedef struct ob_timing {
    double total_s;
    double phase_s[OB_PHASES];
    size_t bytes_in, bytes_out;
    int64_t waits;          // for the device
    double start_s, mark_s; // when the clock started, and up to when it is booked
} ob_timing;

enum { OB_MAX_BLOCKS = 96, OB_MAX_METRICS = 8, OB_MAX_METRIC_VALUES = 4096 };

typedef struct ob_series {
    const char *name;
    int count;
    double values[OB_MAX_METRIC_VALUES];
} ob_series;

typedef struct ob_case {
    ob_run run; // first, so that ob_scratch finds the case

    // The caller sets these, and run.scenario and run.threads.
    const ob_problem *problem;
    const ob_backend_entry *entry;
    const ob_variant *variant;
    ob_memory_kind host_memory;
    bool staged;
    int pool_threads; // for resetting and checking

    const ob_backend *backend;
    const ob_offload *offload;
    ob_block blocks[OB_MAX_BLOCKS];
    int block_count;
    void *pristine[OB_MAX_BUFFERS]; // a resident case's initial state, on the device, where there is room
    ob_staging staging, untimed_staging; // for the copies within the clock, and for large ones outside it
    ob_pipeline pipeline;
    struct ob_tuning *tuning; // set by the `prepare` of a variant that has choices to make
    bool prepared, has_inputs;
    double allocate_s, pin_s, prepare_s;
    double opening_s; // what opening the blocks really took, which is less where their memory was used before
    size_t device_bytes; // of the buffers and the variant's scratch

    ob_timing clock;  // of the run under way
    ob_phase working; // what the variant is doing, between copies of its own
    ob_series metrics[OB_MAX_METRICS];

    double max_error;
    uint64_t first_digest;
    int verified; // full runs checked so far
    bool same_bits;
} ob_case;

// Whether the core keeps this case's buffers on a device, and copies to and from them.
static inline bool ob_case_mirrors(const ob_case *c) {
    return c->offload && !c->variant->copies_itself;
}

// Allocates and prepares. Close the case whatever comes back.
ob_status ob_case_open(ob_case *c);
ob_status ob_case_close(ob_case *c);

// Readies the case's threads; backend->rest undoes it. Resetting and running come between the two.
ob_status ob_case_wake(const ob_case *c);

// A copy over the link outside the clock, in whichever way is quickest.
ob_status ob_case_copy_untimed(const ob_case *c, void *to, const void *from, size_t bytes,
                               ob_direction direction);

// Restores the state and poisons all else. Every run needs it first.
ob_status ob_case_reset(ob_case *c);

// One run of the case's scenario, by the one clock.
ob_status ob_case_run(ob_case *c, int64_t steps, ob_timing *timing);

// After a run: finishes, outside the clock, whatever the scenario left out of bringing the result home.
ob_status ob_case_collect(ob_case *c);

// Where that result is.
void *const *ob_case_result(const ob_case *c);

// Checks the collected result of a run of `steps`, the inputs and all guard zones. Call it at rest.
ob_status ob_case_verify(ob_case *c, int64_t steps);

// Wake, reset, run, collect, rest and verify.
ob_status ob_case_checked_run(ob_case *c, int64_t steps, ob_timing *timing);

#endif
