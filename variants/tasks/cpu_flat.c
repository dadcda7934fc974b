// The phases over index arrays, on the CPU. Arrays tell where the next tasks' data lies, so it is prefetched.
#define TASKS_SMALL_DEGREES
#include "view_flat.h"

#include "cpu.h"
#include "kernel.h"

#include <offbench/host.h>

typedef struct tasks_heavy {
    tasks_sight sight;
    uint32_t item, arrived;
} tasks_heavy;

ob_status tasks_flat_prepare(ob_run *run, tasks_cpu *cpu) {
    const tasks_problem *p = run->problem;
    OB_TRY(ob_scratch(run, (size_t)p->nodes, (void **)&cpu->memory.arrays.small_degrees));
    return ob_scratch(run, p->edge_ends / TASKS_CPU_HEAVY * sizeof(tasks_heavy), (void **)&cpu->heavy);
}

// Walks many lists in turn, so that their cache misses overlap.
void tasks_cpu_flatten(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    enum { WALKS = 32 };
    const tasks_arrays *a = &cpu->memory.arrays;
    const tasks_node *nodes = cpu->nodes;
    uint32_t ends = 0;
    for (uint32_t i = begin; i < end; i++)
        ends += nodes[i].degree;
    uint32_t place = ob_atomic_add(&cpu->flattened, ends);
    const tasks_edge *edge[WALKS];
    uint32_t *to[WALKS];
    for (int walks = 0; begin < end || walks > 0;) {
        for (; begin < end && walks < WALKS; begin++) {
            a->spans[begin] = (tasks_span){place, nodes[begin].degree};
            a->small_degrees[begin] = (uint8_t)ob_min(nodes[begin].degree, UINT8_MAX);
            __builtin_prefetch(edge[walks] = nodes[begin].edges);
            to[walks] = a->neighbours + place;
            place += nodes[begin].degree;
            walks += edge[walks] != NULL;
        }
        int going = 0;
        for (int k = 0; k < walks; k++) {
            const tasks_edge here = *edge[k];
            *to[k] = (uint32_t)(here.to - nodes);
            to[going] = to[k] + 1;
            __builtin_prefetch(edge[going] = here.next);
            going += here.next != NULL;
        }
        walks = going;
    }
}

// Each stage reads what the one before it asked for a few tasks earlier. Most moves go on to the edges of the
// first few neighbours.
OB_INLINE void prefetch(const tasks_view *g, tasks_phase phase, const tasks_task *task, uint32_t left) {
    if (left > 12)
        __builtin_prefetch(&g->spans[task[12].node]);
    if (left > 6 && tasks_looks(phase, task[6])) {
        const tasks_span span = g->spans[task[6].node];
        __builtin_prefetch(&g->neighbours[span.begin]);
        __builtin_prefetch(&g->neighbours[span.begin + span.degree - 1]);
    }
    if (left > 2 && tasks_looks(phase, task[2])) {
        const uint16_t *values = phase == TASKS_APPLY ? g->proposals : g->colours;
        TASKS_EACH_EDGE(e, g, task[2].node, 48) {
            __builtin_prefetch(&values[edge_target(g, e.at)]);
            if (phase == TASKS_RUN)
                __builtin_prefetch(&g->small_degrees[edge_target(g, e.at)]);
        }
        TASKS_EACH_EDGE(e, g, task[2].node, phase == TASKS_RUN ? 4 : 0)
            __builtin_prefetch(&g->spans[edge_target(g, e.at)]);
    }
    if (left > 1 && phase == TASKS_RUN)
        TASKS_EACH_EDGE(e, g, task[1].node, 4)
            __builtin_prefetch(&g->neighbours[g->spans[edge_target(g, e.at)].begin]);
}

OB_INLINE void work(tasks_cpu *cpu, tasks_phase phase, uint32_t begin, uint32_t end) {
    const tasks_view g = cpu->memory.arrays;
    const tasks_rules rules = cpu->s.rules;
    const uint32_t heavy = cpu->sharing ? TASKS_CPU_HEAVY : UINT32_MAX;
    tasks_task *tasks = cpu->s.tasks, held[TASKS_HELD];
    tasks_list list = {cpu->s.next, &cpu->tally.listed, held};
    for (uint32_t i = begin; i < end; i++) {
        if (phase != TASKS_DETECT)
            prefetch(&g, phase, &tasks[i], end - i);
        const tasks_task task = tasks_item(phase, tasks, i);
        if (tasks_looks(phase, task) && degree_of(&g, task.node) >= heavy)
            cpu->heavy[ob_atomic_add(&cpu->heavy_count, 1)] = (tasks_heavy){.item = i};
        else
            tasks_do(&g, &rules, phase, tasks, i, &list);
    }
    tasks_flush(&list);
}

// The clones count and find bits in one instruction.
OB_VECTORISED static void dispatch(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    switch (cpu->s.phase) {
    case TASKS_DETECT: work(cpu, TASKS_DETECT, begin, end); break;
    case TASKS_RUN: work(cpu, TASKS_RUN, begin, end); break;
    case TASKS_APPLY: work(cpu, TASKS_APPLY, begin, end); break;
    default: work(cpu, TASKS_GENERATE, begin, end);
    }
}

void tasks_flat_work(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    if (cpu->s.phase == TASKS_START)
        for (uint32_t i = begin; i < end; i++)
            tasks_start(&cpu->memory.arrays, &cpu->s.rules, i);
    else
        dispatch(cpu, begin, end);
}

// Every thread looks at its part of each heavy node's edges, and the last to finish acts.
void tasks_cpu_share(tasks_cpu *cpu, int thread, int threads) {
    const tasks_solver *s = &cpu->s;
    const tasks_view *g = &cpu->memory.arrays;
    tasks_list list = {s->next, &cpu->tally.listed};
    for (tasks_heavy *h = cpu->heavy; h < cpu->heavy + cpu->heavy_count; h++) {
        const tasks_task task = tasks_item(s->phase, s->tasks, h->item);
        tasks_merge(&h->sight,
                    tasks_look(g, &s->rules, s->phase, task, (uint32_t)thread, (uint32_t)threads, &list));
        if (__atomic_add_fetch(&h->arrived, 1, __ATOMIC_ACQ_REL) == (uint32_t)threads)
            tasks_conclude(g, &s->rules, s->phase, s->tasks, h->item, h->sight, &list);
    }
}
