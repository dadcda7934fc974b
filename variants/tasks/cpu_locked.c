#include "cpu.h"
#include "locks.h"

void tasks_locked_run(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    const tasks_rules rules = cpu->s.rules;
    uint32_t refused = 0;
    for (uint32_t i = begin; i < end; i++)
        refused += !tasks_run_locked(cpu->nodes, &rules, &cpu->s.tasks[i]);
    if (refused > 0)
        ob_atomic_add(&cpu->tally.refused, refused);
}
