#include "chunks.h"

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

const ob_variant OB_VARIANTS[] = {{"plain", TASKS_PLAIN_SUMMARY, solve, tasks_prepare_plain, tasks_release},
                                  {0}};
