#include "chunks.h"

static void solve_share(ob_thread *self, const void *unused) {
    (void)unused;
    tasks_cpu *cpu = self->run->state;
    while (cpu->s.phase != TASKS_DONE) {
        tasks_cpu_take_chunks(cpu);
        ob_barrier(self);
        if (self->number == 0)
            tasks_cpu_advance(cpu);
        ob_barrier(self);
    }
}

ob_status tasks_cpu_solve(ob_run *run, int64_t steps) {
    return tasks_cpu_solve_with(run, steps, solve_share);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", TASKS_PLAIN_SUMMARY, tasks_cpu_solve, tasks_prepare_plain, tasks_release}, {0}};
