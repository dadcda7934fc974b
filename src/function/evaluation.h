// Runs of a function on one thread, each in a child process, so that several go at once and none that crashes
// or never returns takes the worker with it.
#ifndef OB_FUNCTION_EVALUATION_H
#define OB_FUNCTION_EVALUATION_H

#include "function/function.h"
#include "function/interface/call.h"
#include "host/text.h"

#include <sys/types.h>

// What a child leaves in memory that it shares with its parent.
typedef struct ob_findings {
    ob_probe probe; // first, so that its callbacks find the rest
    bool finished;
    ob_status fault; // what it found wrong with the function, or OB_OK
    bool needs_size; // the fault is one that a size too small could cause
    char message[1024];
    char conflict[512];           // the watch saw one iteration use what another wrote, which may do no harm
    const char *last_access;      // where, in the watch
    double first_work, last_work; // the operations and bytes of the first call and of the last
} ob_findings;

typedef struct ob_evaluation {
    const char *part;   // "reference", "probe", "watch", or "omp/plain", which has threads
    const char *symbol; // NULL for ob_entry
    ob_probe settings;  // of a probe: reduces, reversed, noise_key and inverted
    double watch_s;     // after which the watch gives up, having found nothing
    double limit_s;
    unsigned seed; // for rand()

    // Indexed like the plan's buffers; NULL for what the function only reads.
    void *results[OB_MAX_BUFFERS];
    const ob_findings *findings;
    int ending; // from waitpid
    bool timed_out;
    double seconds;

    void *mapping;
    size_t mapping_bytes;
    pid_t child;
    int pipe;
} ob_evaluation;

// Runs them all from `input`, which is NULL for zeros. It stops early once one has found a fault. Release
// each whatever comes back.
ob_status ob_run_evaluations(const ob_function_problem *problem, void *const *input, int64_t steps,
                             ob_evaluation *evaluations, size_t count);
void ob_release_evaluation(ob_evaluation *evaluation);

// Says why one didn't finish, in a sentence that starts with `who`.
ob_status ob_evaluation_failure(const ob_evaluation *evaluation, const char *who);

// How long the function may take at this point before it counts as never returning.
double ob_patience_s(const ob_function_problem *problem);

// "m=7 n=11"
ob_text ob_sizes_text(const ob_function_problem *problem);

// Adds the sizes to the message of a failure. Few functions are written for sizes such as 0 or 1, or to be
// called on their own results, so where offbench chose to try that, and the failure `needs_size`, it becomes
// OB_SKIPPED.
ob_status ob_at_this_size(const ob_function_problem *problem, ob_status status, bool needs_size);

// Calls NAME_fill.
ob_status ob_fill_by_user(const ob_function_problem *problem, uint64_t seed, void *const *input);

// watch.c: in the child, gives a probe what the watching build calls.
struct ob_memory;
void ob_start_watching(const ob_function_problem *problem, ob_findings *findings, struct ob_memory *memory,
                       double seconds);

// In the child: records the calling thread's message, and ends the process.
_Noreturn void ob_report_fault(ob_findings *findings, ob_status status, bool needs_size);

#endif
