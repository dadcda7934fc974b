#include "cpu.h"

static ob_status flatten(ob_run *run) {
    const tasks_problem *p = run->problem;
    tasks_cpu *cpu = run->state;
    cpu->flattened = 0;
    tasks_cpu_flatten(cpu, 0, (uint32_t)p->nodes);
    return OB_OK;
}

static ob_status solve(ob_run *run, int64_t steps) {
    tasks_cpu *cpu = run->state;
    for (int64_t step = 0; step < steps; step++) {
        for (tasks_cpu_begin(run, cpu); cpu->s.phase != TASKS_DONE; tasks_cpu_advance(cpu))
            for (uint32_t chunk = 0; chunk < cpu->chunks; chunk++)
                tasks_cpu_work(cpu, chunk);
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
    {0},
};
