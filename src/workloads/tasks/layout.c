// The pointer structure, scattered as a heap is after long use.
#include "adjacency.h"

#include <offbench/host.h>

typedef struct job {
    const tasks_adjacency *graph;
    uint64_t seed;
    ob_arena *arena;
    tasks_node *nodes;
    tasks_edge *edges;
    _Atomic bool failed;
} job;

size_t tasks_layout_bytes(size_t nodes, size_t edge_ends) {
    return ob_arena_bytes_for(
        ob_size_add(ob_size_mul(nodes, sizeof(tasks_node)), ob_size_mul(edge_ends, sizeof(tasks_edge))));
}

static void link_share(void *argument, int thread, int threads) {
    job *j = argument;
    const tasks_adjacency *graph = j->graph;
    const ob_range nodes = ob_share(graph->nodes, thread, threads);
    const ob_range edges = ob_share(graph->edge_ends, thread, threads);
    const size_t edge_count = edges.end - edges.begin;
    if (ob_arena_mark(j->arena, j->nodes + nodes.begin, nodes.end - nodes.begin, sizeof(tasks_node)) !=
            OB_OK ||
        ob_arena_mark(j->arena, j->edges + edges.begin, 2 * edge_count, sizeof(void *)) != OB_OK)
        j->failed = true;
    for (size_t i = nodes.begin; i < nodes.end; i++) {
        const tasks_span span = graph->spans[i];
        tasks_edge *head = NULL;
        for (uint32_t end = span.begin + span.degree; end-- > span.begin;) {
            tasks_edge *edge = &j->edges[tasks_shuffled(j->seed, graph->edge_ends, end)];
            *edge = (tasks_edge){&j->nodes[graph->neighbours[end]], head};
            head = edge;
        }
        j->nodes[i] = (tasks_node){.edges = head, .degree = span.degree};
    }
}

ob_status tasks_lay_out(const tasks_adjacency *graph, uint64_t seed, void *memory, size_t bytes) {
    job j = {.graph = graph, .seed = ~seed};
    OB_TRY(ob_arena_create(memory, bytes, &j.arena));
    OB_TRY(ob_arena_allocate(j.arena, graph->nodes, sizeof *j.nodes, (void **)&j.nodes));
    OB_TRY(ob_arena_allocate(j.arena, graph->edge_ends, sizeof *j.edges, (void **)&j.edges));
    j.arena->root = j.nodes;
    ob_pool_run(link_share, &j);
    return j.failed ? ob_fail(OB_FAILED, "can't mark the graph's pointers") : OB_OK;
}
