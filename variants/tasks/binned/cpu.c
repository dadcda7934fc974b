#include "bins.h"
#include "chunks.h"

static void bin(const tasks_solver *s, uint32_t begin, uint32_t end) {
    uint32_t bins[TASKS_KINDS] = {0};
    for (uint32_t i = begin; i < end; i++)
        bins[s->tasks[i].kind]++;
    tasks_bins_open(bins, begin);
    for (uint32_t i = begin; i < end; i++)
        s->next[bins[s->tasks[i].kind]++] = s->tasks[i];
}

void tasks_binned_work(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    if (cpu->s.phase == TASKS_BIN)
        bin(&cpu->s, begin, end);
    else
        tasks_linked_work(cpu, begin, end);
}

static ob_status prepare(ob_run *run) {
    return tasks_cpu_prepare(run, sizeof(tasks_cpu), TASKS_BINNED, tasks_binned_work);
}

const ob_variant OB_VARIANTS[] = {{"binned", TASKS_BINNED_SUMMARY, tasks_cpu_solve, prepare, tasks_release},
                                  {0}};
