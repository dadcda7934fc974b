#include "chunks.h"

static ob_status solve(ob_run *run, int64_t steps) {
    tasks_cpu *cpu = run->state;
    for (int64_t step = 0; step < steps; step++) {
        tasks_cpu_begin(run, cpu);
#pragma omp parallel
        while (cpu->s.phase != TASKS_DONE) {
#pragma omp for schedule(dynamic)
            for (uint32_t chunk = 0; chunk < cpu->chunks; chunk++)
                tasks_cpu_work(cpu, chunk);
#pragma omp single
            tasks_cpu_advance(cpu);
        }
        ob_count_region(run, 2 * cpu->s.phases);
        tasks_book(run, &cpu->s);
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", TASKS_PLAIN_SUMMARY, solve, tasks_prepare_plain, tasks_release},
                                  {0}};
