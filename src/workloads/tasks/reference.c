// The solver as it is defined, without task lists or short cuts: each round asks every node whether it is in
// conflict. It shares with the variants the moves, which have known answers in the tests, and the rules for
// priority and for the palette.
#include "check.h"

#include "view_flat.h"

#include "kernel.h"

#include <offbench/host.h>

#include <stdlib.h>

typedef struct job {
    tasks_view g;
    tasks_solver s;
    uint32_t *rivals; // for each node, how many neighbours have its colour
    uint16_t *before; // the colours as the round began
    tasks_tally tally;
} job;

size_t tasks_reference_bytes(size_t nodes) {
    return ob_size_mul(nodes, 2 * sizeof(uint32_t) + 2 * sizeof(uint16_t));
}

static void propose(job *j, uint32_t v) {
    const tasks_rules *r = &j->s.rules;
    tasks_sight sight = {0};
    TASKS_EACH_EDGE(e, &j->g, v, 32) {
        __builtin_prefetch(&j->g.colours[edge_target(&j->g, e.at)]);
        __builtin_prefetch(&j->g.spans[edge_target(&j->g, e.at)]);
    }
    TASKS_EACH_EDGE(e, &j->g, v, UINT32_MAX) {
        if (sight.found)
            break;
        const uint32_t u = edge_target(&j->g, e.at);
        tasks_weigh(&sight, j->g.colours[u], j->g.spans[u].degree, j->g.spans[v].degree);
        sight.found |= r->palette > TASKS_WIDEST && j->rivals[u] && tasks_outranks(&j->g, r, u, v);
    }
    tasks_task task = {v, TASKS_NONE, (uint8_t)tasks_scale(tasks_draw(r->seed, r->round, v), r->kinds)};
    tasks_decide(&j->g, r, &task, sight);
    j->g.proposals[v] = task.colour;
}

static void apply(job *j, uint32_t v) {
    TASKS_EACH_EDGE(e, &j->g, v, UINT32_MAX) {
        const uint32_t u = edge_target(&j->g, e.at);
        if (j->g.proposals[u] == j->g.proposals[v] && tasks_outranks(&j->g, &j->s.rules, u, v))
            return;
    }
    j->g.colours[v] = j->g.proposals[v];
}

// Counts afresh the rivals of a node that has changed, and mends the counts of its neighbours that haven't.
static void recount(job *j, uint32_t v) {
    uint32_t rivals = 0;
    TASKS_EACH_EDGE(e, &j->g, v, UINT32_MAX) {
        const uint32_t u = edge_target(&j->g, e.at), colour = j->g.colours[u];
        const int change = (colour == j->g.colours[v]) - (colour == j->before[v]);
        rivals += colour == j->g.colours[v];
        if (change && colour == j->before[u])
            ob_atomic_add(&j->rivals[u], (uint32_t)change);
    }
    j->rivals[v] = rivals;
}

static void solve_share(void *argument, int thread, int threads) {
    job *j = argument;
    const ob_range mine = ob_share(j->s.nodes, thread, threads);
    const uint32_t begin = (uint32_t)mine.begin, end = (uint32_t)mine.end;
    while (j->s.phase != TASKS_DONE) {
        const tasks_phase phase = j->s.phase;
        if (phase == TASKS_START)
            for (uint32_t v = begin; v < end; v++) {
                tasks_start(&j->g, &j->s.rules, v);
                j->before[v] = TASKS_NONE;
            }
        for (uint32_t v = begin; phase == TASKS_RUN && v < end; v++)
            if (j->rivals[v])
                propose(j, v);
        for (uint32_t v = begin; phase == TASKS_APPLY && v < end; v++)
            if (j->g.proposals[v] != TASKS_NONE)
                apply(j, v);
        if (tasks_generates(phase)) {
            for (uint32_t v = begin; v < end; v++)
                if (j->g.colours[v] != j->before[v])
                    recount(j, v);
            ob_pool_barrier();
            uint32_t conflicts = 0;
            for (uint32_t v = begin; v < end; v++) {
                conflicts += j->rivals[v] > 0;
                j->before[v] = j->g.colours[v];
                j->g.proposals[v] = TASKS_NONE;
            }
            ob_atomic_add(&j->tally.listed, conflicts);
        }
        ob_pool_barrier();
        if (thread == 0)
            tasks_advance(&j->s, &j->tally);
        ob_pool_barrier();
    }
}

ob_status tasks_reference(const tasks_problem *p, const tasks_adjacency *graph, uint16_t *colours) {
    const size_t nodes = graph->nodes;
    uint32_t *memory = NULL;
    OB_TRY(ob_host_allocate(tasks_reference_bytes(nodes), "the reference", (void **)&memory));
    uint16_t *halves = (uint16_t *)(memory + 2 * nodes);
    job j = {.g = {graph->spans, graph->neighbours, colours, halves, memory},
             .s = tasks_begin(p, TASKS_FLAT, NULL, NULL),
             .rivals = memory + nodes,
             .before = halves + nodes};
    ob_pool_run(solve_share, &j);
    free(memory);
    return OB_OK;
}
