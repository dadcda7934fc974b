#include "chunks.h"

#include <offbench/atomic.h>

ob_status tasks_cpu_prepare(ob_run *run, size_t state_bytes, tasks_strategy strategy, tasks_work *work) {
    OB_TRY(tasks_allocate_state(run, state_bytes));
    tasks_cpu *cpu = run->state;
    cpu->strategy = strategy;
    cpu->work = work;
    cpu->nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    cpu->colours = run->buffers[TASKS_COLOURS];
    return tasks_allocate(run, strategy, &cpu->memory);
}

// A few chunks for each thread, since tasks differ so much in cost.
static void cut_chunks(tasks_cpu *cpu) {
    const int64_t fair = ob_pieces(cpu->s.items, cpu->threads == 1 ? 1 : 4 * cpu->threads);
    cpu->chunk_items = (uint32_t)ob_clamp(fair, cpu->s.phase == TASKS_RUN ? 8 : 32, TASKS_CPU_CHUNK);
    if (cpu->s.phase == TASKS_BIN)
        cpu->chunk_items = TASKS_CPU_CHUNK;
    cpu->chunks = (uint32_t)ob_pieces(cpu->s.items, cpu->chunk_items);
    cpu->ticket = 0;
}

void tasks_cpu_begin(const ob_run *run, tasks_cpu *cpu) {
    const tasks_problem *p = run->problem;
    cpu->s = tasks_begin(p, cpu->strategy, cpu->memory.tasks, cpu->memory.next);
    cpu->threads = (uint32_t)run->threads;
    cpu->tally = (tasks_tally){0};
    cut_chunks(cpu);
}

void tasks_cpu_advance(tasks_cpu *cpu) {
    tasks_advance(&cpu->s, &cpu->tally);
    cut_chunks(cpu);
}

void tasks_cpu_work(tasks_cpu *cpu, uint32_t chunk) {
    const uint32_t begin = chunk * cpu->chunk_items;
    cpu->work(cpu, begin, (uint32_t)ob_min(begin + cpu->chunk_items, cpu->s.items));
}

void tasks_cpu_take_chunks(tasks_cpu *cpu) {
    for (uint32_t chunk = 0; (chunk = ob_atomic_add(&cpu->ticket, 1)) < cpu->chunks;)
        tasks_cpu_work(cpu, chunk);
}

ob_status tasks_cpu_solve_with(ob_run *run, int64_t steps, ob_job *job) {
    tasks_cpu *cpu = run->state;
    for (int64_t step = 0; step < steps; step++) {
        tasks_cpu_begin(run, cpu);
        ob_parallel(run, job, NULL);
        tasks_book(run, &cpu->s);
    }
    return OB_OK;
}
