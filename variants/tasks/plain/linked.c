// The phases over the pointer structure, on the CPU.
#include "view_linked.h"

#include "chunks.h"
#include "kernel.h"

OB_INLINE void work(tasks_cpu *cpu, tasks_phase phase, uint32_t begin, uint32_t end) {
    const tasks_view g = {cpu->nodes, false};
    const tasks_rules rules = cpu->s.rules;
    tasks_task held[TASKS_HELD];
    tasks_list list = {cpu->s.next, &cpu->tally.listed, held};
    for (uint32_t i = begin; i < end; i++)
        tasks_do(&g, &rules, phase, cpu->s.tasks, i, &list);
    tasks_flush(&list);
}

void tasks_linked_work(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    const tasks_view g = {cpu->nodes, false};
    switch (cpu->s.phase) {
    case TASKS_START:
        for (uint32_t i = begin; i < end; i++)
            tasks_start(&g, &cpu->s.rules, i);
        break;
    case TASKS_DETECT: work(cpu, TASKS_DETECT, begin, end); break;
    case TASKS_RUN: work(cpu, TASKS_RUN, begin, end); break;
    case TASKS_APPLY: work(cpu, TASKS_APPLY, begin, end); break;
    case TASKS_GENERATE: work(cpu, TASKS_GENERATE, begin, end); break;
    default:
        for (uint32_t i = begin; i < end; i++)
            cpu->colours[i] = (uint16_t)cpu->nodes[i].colour;
    }
}

ob_status tasks_prepare_plain(ob_run *run) {
    return tasks_cpu_prepare(run, sizeof(tasks_cpu), TASKS_PLAIN, tasks_linked_work);
}
