// The solver on the CPU. A backend runs this on each of its threads:
//
//     while (cpu->s.phase != TASKS_DONE) {
//         tasks_cpu_work for chunks 0 to cpu->chunks - 1, shared out as threads come free; barrier
//         if (cpu->sharing) { tasks_cpu_share; barrier }
//         tasks_cpu_advance on one thread; barrier
//     }
#ifndef TASKS_CPU_H
#define TASKS_CPU_H

#include "common.h"

#include <stdalign.h>

enum {
    TASKS_CPU_CHUNK = 1024,
    TASKS_CPU_HEAVY = 16384, // the degree from which a scan takes long enough to pay for a barrier
};

typedef struct tasks_cpu {
    tasks_solver s;
    tasks_strategy strategy;
    tasks_memory memory;
    tasks_node *nodes;
    uint16_t *colours;
    uint32_t threads, chunks, chunk_items;
    bool sharing;              // whether any node is heavy
    struct tasks_heavy *heavy; // the items of this phase that `flat` has left for all threads to share
    uint32_t heavy_count;
    alignas(128) tasks_tally tally;
    alignas(128) uint32_t ticket; // for a backend to hand out chunks with; 0 as a phase begins
    uint32_t flattened;           // edge ends that have a place; 0 before `flat` enters
} tasks_cpu;

ob_status tasks_cpu_prepare_plain(ob_run *run);
ob_status tasks_cpu_prepare_binned(ob_run *run);
ob_status tasks_cpu_prepare_flat(ob_run *run);
ob_status tasks_cpu_prepare_locked(ob_run *run);

void tasks_cpu_begin(const ob_run *run, tasks_cpu *cpu);
void tasks_cpu_work(tasks_cpu *cpu, uint32_t chunk);
void tasks_cpu_share(tasks_cpu *cpu, int thread, int threads);
void tasks_cpu_advance(tasks_cpu *cpu);

// One phase on the pool's threads, without advancing.
void tasks_cpu_take_chunks(void *cpu, int thread, int threads);

// Flattens nodes [begin, end), on any thread.
void tasks_cpu_flatten(tasks_cpu *cpu, uint32_t begin, uint32_t end);

// For the files that compile the phases for each layout.
void tasks_linked_work(tasks_cpu *cpu, uint32_t begin, uint32_t end);
void tasks_locked_run(tasks_cpu *cpu, uint32_t begin, uint32_t end);
void tasks_flat_work(tasks_cpu *cpu, uint32_t begin, uint32_t end);
ob_status tasks_flat_prepare(ob_run *run, tasks_cpu *cpu);

#endif
