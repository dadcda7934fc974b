#include "cpu.h"

#include <omp.h>

static ob_status flatten(ob_run *run) {
    const tasks_problem *p = run->problem;
    tasks_cpu *cpu = run->state;
    cpu->flattened = 0;
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < p->nodes; first += TASKS_CPU_CHUNK)
        tasks_cpu_flatten(cpu, (uint32_t)first, (uint32_t)ob_min(first + TASKS_CPU_CHUNK, p->nodes));
    return OB_OK;
}

static ob_status solve(ob_run *run, int64_t steps) {
    tasks_cpu *cpu = run->state;
    for (int64_t step = 0; step < steps; step++) {
        tasks_cpu_begin(run, cpu);
#pragma omp parallel
        while (cpu->s.phase != TASKS_DONE) {
#pragma omp for schedule(dynamic)
            for (uint32_t chunk = 0; chunk < cpu->chunks; chunk++)
                tasks_cpu_work(cpu, chunk);
            if (cpu->sharing) {
                tasks_cpu_share(cpu, omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
            }
#pragma omp single
            tasks_cpu_advance(cpu);
        }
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
     .enter = flatten, .solves = true},
    {"locked", TASKS_LOCKED_SUMMARY, .step = solve, .prepare = tasks_cpu_prepare_locked,
     .release = tasks_release, .accuracy = OB_REORDERED, .unranked = true},
    {0},
};
