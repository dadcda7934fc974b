// The phases over index arrays, on the CPU. Arrays tell where the next tasks' data lies, so it is prefetched.
#define TASKS_SMALL_DEGREES
#include "view_flat.h"

#include "chunks.h"
#include "kernel.h"

enum { HEAVY = 16384 }; // the degree from which a scan takes long enough to pay for a barrier

typedef struct tasks_heavy {
    tasks_sight sight;
    uint32_t item, arrived;
} tasks_heavy;

typedef struct flat_cpu {
    tasks_cpu cpu;
    bool sharing;       // whether any node is heavy, and there are threads to share it
    tasks_heavy *heavy; // the items of this phase that are left for all threads to share
    alignas(128) uint32_t heavy_count;
    uint32_t flattened; // edge ends that have a place
} flat_cpu;

// Walks many lists in turn, so that their cache misses overlap.
static void flatten_nodes(flat_cpu *own, uint32_t begin, uint32_t end) {
    enum { WALKS = 32 };
    const tasks_arrays *a = &own->cpu.memory.arrays;
    const tasks_node *nodes = own->cpu.nodes;
    uint32_t ends = 0;
    for (uint32_t i = begin; i < end; i++)
        ends += nodes[i].degree;
    uint32_t place = ob_atomic_add(&own->flattened, ends);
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
    flat_cpu *own = (flat_cpu *)cpu;
    const uint32_t heavy = own->sharing ? HEAVY : UINT32_MAX;
    tasks_task *tasks = cpu->s.tasks, held[TASKS_HELD];
    tasks_list list = {cpu->s.next, &cpu->tally.listed, held};
    for (uint32_t i = begin; i < end; i++) {
        if (phase != TASKS_DETECT)
            prefetch(&g, phase, &tasks[i], end - i);
        const tasks_task task = tasks_item(phase, tasks, i);
        if (tasks_looks(phase, task) && degree_of(&g, task.node) >= heavy)
            own->heavy[ob_atomic_add(&own->heavy_count, 1)] = (tasks_heavy){.item = i};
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

static void flat_work(tasks_cpu *cpu, uint32_t begin, uint32_t end) {
    if (cpu->s.phase == TASKS_START)
        for (uint32_t i = begin; i < end; i++)
            tasks_start(&cpu->memory.arrays, &cpu->s.rules, i);
    else
        dispatch(cpu, begin, end);
}

// Every thread looks at its part of each heavy node's edges, and the last to finish acts.
static void share_heavy(flat_cpu *own, int thread, int threads) {
    tasks_cpu *cpu = &own->cpu;
    const tasks_solver *s = &cpu->s;
    const tasks_view *g = &cpu->memory.arrays;
    tasks_list list = {s->next, &cpu->tally.listed};
    for (tasks_heavy *h = own->heavy; h < own->heavy + own->heavy_count; h++) {
        const tasks_task task = tasks_item(s->phase, s->tasks, h->item);
        tasks_merge(&h->sight,
                    tasks_look(g, &s->rules, s->phase, task, (uint32_t)thread, (uint32_t)threads, &list));
        if (__atomic_add_fetch(&h->arrived, 1, __ATOMIC_ACQ_REL) == (uint32_t)threads)
            tasks_conclude(g, &s->rules, s->phase, s->tasks, h->item, h->sight, &list);
    }
}

static ob_status prepare(ob_run *run) {
    const tasks_problem *p = run->problem;
    OB_TRY(tasks_cpu_prepare(run, sizeof(flat_cpu), TASKS_FLAT, flat_work));
    flat_cpu *own = run->state;
    own->sharing = run->threads > 1 && p->highest_degree >= HEAVY;
    OB_TRY(ob_scratch(run, (size_t)p->nodes, (void **)&own->cpu.memory.arrays.small_degrees));
    return ob_scratch(run, p->edge_ends / HEAVY * sizeof(tasks_heavy), (void **)&own->heavy);
}

static void flatten_share(ob_thread *self, const void *problem) {
    const int64_t nodes = ((const tasks_problem *)problem)->nodes;
    flat_cpu *own = self->run->state;
    for (uint32_t first = 0; (first = ob_atomic_add(&own->cpu.ticket, TASKS_CPU_CHUNK)) < nodes;)
        flatten_nodes(own, first, (uint32_t)ob_min(first + TASKS_CPU_CHUNK, nodes));
}

static ob_status flatten(ob_run *run) {
    flat_cpu *own = run->state;
    own->flattened = own->cpu.ticket = 0;
    ob_parallel(run, flatten_share, run->problem);
    return OB_OK;
}

static void solve_share(ob_thread *self, const void *unused) {
    (void)unused;
    flat_cpu *own = self->run->state;
    while (own->cpu.s.phase != TASKS_DONE) {
        tasks_cpu_take_chunks(&own->cpu);
        ob_barrier(self);
        if (own->sharing) {
            share_heavy(own, self->number, self->count);
            ob_barrier(self);
        }
        if (self->number == 0) {
            tasks_cpu_advance(&own->cpu);
            own->heavy_count = 0;
        }
        ob_barrier(self);
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    return tasks_cpu_solve_with(run, steps, solve_share);
}

const ob_variant OB_VARIANTS[] = {
    {"flat", TASKS_FLAT_SUMMARY, solve, prepare, tasks_release, flatten, .solves = true}, {0}};
