#include "cpu.h"

#include <offbench/atomic.h>
#include <offbench/host.h>

static void flatten_share(void *argument, int thread, int threads) {
    (void)thread, (void)threads;
    const ob_run *run = argument;
    const tasks_problem *p = run->problem;
    tasks_cpu *cpu = run->state;
    for (uint32_t first = 0; (first = ob_atomic_add(&cpu->ticket, TASKS_CPU_CHUNK)) < p->nodes;)
        tasks_cpu_flatten(cpu, first, (uint32_t)ob_min(first + TASKS_CPU_CHUNK, p->nodes));
}

static ob_status flatten(ob_run *run) {
    tasks_cpu *cpu = run->state;
    cpu->flattened = cpu->ticket = 0;
    ob_pool_run(flatten_share, run);
    return OB_OK;
}

static void solve_share(void *state, int thread, int threads) {
    tasks_cpu *cpu = state;
    while (cpu->s.phase != TASKS_DONE) {
        tasks_cpu_take_chunks(cpu, thread, threads);
        ob_pool_barrier();
        if (cpu->sharing) {
            tasks_cpu_share(cpu, thread, threads);
            ob_pool_barrier();
        }
        if (thread == 0)
            tasks_cpu_advance(cpu);
        ob_pool_barrier();
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    tasks_cpu *cpu = run->state;
    for (int64_t step = 0; step < steps; step++) {
        tasks_cpu_begin(run, cpu);
        ob_pool_run(solve_share, cpu);
        run->launches += 2 * cpu->s.phases;
        tasks_book(run, &cpu->s);
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", TASKS_PLAIN_SUMMARY, .step = solve, .prepare = tasks_cpu_prepare_plain,
     .release = tasks_release},
    {"binned", TASKS_BINNED_SUMMARY, .step = solve, .prepare = tasks_cpu_prepare_binned,
     .release = tasks_release},
    {"flat", TASKS_FLAT_SUMMARY, .step = solve, .prepare = tasks_cpu_prepare_flat, .release = tasks_release,
     .enter = flatten},
    {"locked", TASKS_LOCKED_SUMMARY, .step = solve, .prepare = tasks_cpu_prepare_locked,
     .release = tasks_release, .accuracy = OB_REORDERED, .unranked = true},
    {0},
};
