#include "cpu.h"

#include <offbench/atomic.h>

static ob_status prepare(ob_run *run, tasks_strategy strategy) {
    OB_TRY(tasks_allocate_state(run, sizeof(tasks_cpu)));
    tasks_cpu *cpu = run->state;
    cpu->strategy = strategy;
    cpu->nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    cpu->colours = run->buffers[TASKS_COLOURS];
    OB_TRY(tasks_allocate(run, strategy, &cpu->memory));
    return strategy == TASKS_FLAT ? tasks_flat_prepare(run, cpu) : OB_OK;
}

ob_status tasks_cpu_prepare_plain(ob_run *run) {
    return prepare(run, TASKS_PLAIN);
}
ob_status tasks_cpu_prepare_binned(ob_run *run) {
    return prepare(run, TASKS_BINNED);
}
ob_status tasks_cpu_prepare_flat(ob_run *run) {
    return prepare(run, TASKS_FLAT);
}
ob_status tasks_cpu_prepare_locked(ob_run *run) {
    return prepare(run, TASKS_LOCKED);
}

// A few chunks for each thread, since tasks differ so much in cost.
static void cut_chunks(tasks_cpu *cpu) {
    const int64_t fair = ob_pieces(cpu->s.items, cpu->threads == 1 ? 1 : 4 * cpu->threads);
    cpu->chunk_items = (uint32_t)ob_clamp(fair, cpu->s.phase == TASKS_RUN ? 8 : 32, TASKS_CPU_CHUNK);
    if (cpu->s.phase == TASKS_BIN)
        cpu->chunk_items = TASKS_CPU_CHUNK;
    cpu->chunks = (uint32_t)ob_pieces(cpu->s.items, cpu->chunk_items);
    cpu->ticket = cpu->heavy_count = 0;
}

void tasks_cpu_begin(const ob_run *run, tasks_cpu *cpu) {
    const tasks_problem *p = run->problem;
    cpu->s = tasks_begin(p, cpu->strategy, cpu->memory.tasks, cpu->memory.next);
    cpu->threads = (uint32_t)run->threads;
    cpu->sharing = cpu->strategy == TASKS_FLAT && cpu->threads > 1 && p->highest_degree >= TASKS_CPU_HEAVY;
    cpu->tally = (tasks_tally){0};
    cut_chunks(cpu);
}

void tasks_cpu_advance(tasks_cpu *cpu) {
    tasks_advance(&cpu->s, &cpu->tally);
    cut_chunks(cpu);
}

void tasks_cpu_work(tasks_cpu *cpu, uint32_t chunk) {
    const uint32_t begin = chunk * cpu->chunk_items;
    const uint32_t end = (uint32_t)ob_min(begin + cpu->chunk_items, cpu->s.items);
    if (cpu->strategy == TASKS_FLAT)
        tasks_flat_work(cpu, begin, end);
    else if (cpu->strategy == TASKS_LOCKED && cpu->s.phase == TASKS_RUN)
        tasks_locked_run(cpu, begin, end);
    else
        tasks_linked_work(cpu, begin, end);
}

void tasks_cpu_take_chunks(void *state, int thread, int threads) {
    (void)thread, (void)threads;
    tasks_cpu *cpu = state;
    for (uint32_t chunk = 0; (chunk = ob_atomic_add(&cpu->ticket, 1)) < cpu->chunks;)
        tasks_cpu_work(cpu, chunk);
}
