// What the records variants share.
#ifndef RECORDS_COMMON_H
#define RECORDS_COMMON_H

#include "kernel.h"

#include <offbench/launch.h>

#define RECORDS_PLAIN "an array of structs, with the procedure inlined"

enum { RECORDS_TEAM = 256 };

static inline records records_of(const ob_run *run) {
    return *(const records *)run->problem;
}

static inline uint32_t *records_words(const ob_run *run) {
    return (uint32_t *)run->buffers[RECORDS_ARRAY];
}

// Books steps that move only the touched words, and so are no passes over the records.
static inline void records_stepped_densely(ob_run *run, int64_t steps) {
    const records r = records_of(run);
    run->bytes += 2.0 * sizeof(uint32_t) * (double)records_touched(&r) * (double)steps;
}

// One CPU thread's share of a plain step. Threads share out the touched words, not the records, so that a few
// huge records keep them all busy. No step needs another thread's words, so none waits between steps.
void records_plain_share(const records *r, uint32_t *words, int thread, int threads);

// Plain steps on some words. The first is in plain/pthreads.c, for any CPU backend. The second is in C for
// omp-target and in C++ for cuda, so each backend's files find their own.
typedef struct records_steps {
    records r;
    uint32_t *words;
    int64_t steps;
} records_steps;
ob_job records_steps_job;
ob_status records_launch_steps(ob_run *run, records_steps job);

#endif
