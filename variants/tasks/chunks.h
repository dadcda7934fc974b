// The solver on the CPU: each phase is cut into chunks, which threads take as they come free.
#ifndef TASKS_CHUNKS_H
#define TASKS_CHUNKS_H

#include "common.h"

#include <stdalign.h>

enum { TASKS_CPU_CHUNK = 1024 };

typedef struct tasks_cpu tasks_cpu;

// Does the items of this phase from `begin` to just before `end`.
typedef void tasks_work(tasks_cpu *cpu, uint32_t begin, uint32_t end);

struct tasks_cpu {
    tasks_solver s;
    tasks_strategy strategy;
    tasks_work *work;
    tasks_memory memory;
    tasks_node *nodes;
    uint16_t *colours;
    uint32_t threads, chunks, chunk_items;
    alignas(128) tasks_tally tally;
    alignas(128) uint32_t ticket; // for a backend to hand out chunks with; 0 as a phase begins
};

// Makes run->state, of `state_bytes`, which begins with a tasks_cpu.
ob_status tasks_cpu_prepare(ob_run *run, size_t state_bytes, tasks_strategy strategy, tasks_work *work);

void tasks_cpu_begin(const ob_run *run, tasks_cpu *cpu);
void tasks_cpu_work(tasks_cpu *cpu, uint32_t chunk);
void tasks_cpu_take_chunks(tasks_cpu *cpu); // until none is left; any number of threads may
void tasks_cpu_advance(tasks_cpu *cpu);     // on one thread, when all chunks are done

// Solves `steps` times, each with `job` on all threads.
ob_status tasks_cpu_solve_with(ob_run *run, int64_t steps, ob_job *job);

tasks_work tasks_binned_work; // in binned/cpu.c

// In plain/: the phases over the pointer structure, and a variant's step for any strategy that only changes
// those.
tasks_work tasks_linked_work;
ob_status tasks_prepare_plain(ob_run *run);
ob_status tasks_cpu_solve(ob_run *run, int64_t steps);

#endif
