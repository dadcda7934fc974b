// The adapter to Google Benchmark, which drives the timing loop with manual time. Checks, budgets, files
// and exit codes stay with offbench.
#ifndef OB_WORKER_GBENCH_H
#define OB_WORKER_GBENCH_H

#include <offbench/status.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ob_timed_loop {
    ob_status (*reset)(void *argument);                // before each iteration, untimed
    ob_status (*run)(void *argument, double *seconds); // reads the clock itself
    void *argument;
    // Fixed by the caller: the library's own calibration can't see the resets, and has no cap on wall time.
    int64_t iterations;
} ob_timed_loop;

// One repetition. Gives the mean wall time, and the calling thread's mean CPU time, of an iteration.
ob_status ob_gbench_time(const ob_timed_loop *loop, double *real_s, double *cpu_s);

// The JSON that the library writes for no benchmarks, which has its context. It lasts until the next call.
const char *ob_gbench_empty_report(void);

// Whether the CPU's clock scales with its load.
bool ob_gbench_clock_scales(void);

#ifdef __cplusplus
}
#endif
#endif
