#include "chunks.h"
#include "locks.h"

static void work(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    if (cpu->s.phase != TASKS_RUN) {
        tasks_linked_work(cpu, begin, end);
        return;
    }
    const tasks_rules rules = cpu->s.rules;
    uint32_t refused = 0;
    for (uint32_t i = begin; i < end; i++)
        refused += !tasks_run_locked(cpu->nodes, &rules, &cpu->s.tasks[i]);
    if (refused > 0)
        ob_atomic_add(&cpu->tally.refused, refused);
}

static ob_status prepare(ob_run *run) {
    return tasks_cpu_prepare(run, sizeof(tasks_cpu), TASKS_LOCKED, work);
}

const ob_variant OB_VARIANTS[] = {{"locked", TASKS_LOCKED_SUMMARY, tasks_cpu_solve, prepare, tasks_release,
                                   .accuracy = OB_REORDERED, .unranked = true},
                                  {0}};
