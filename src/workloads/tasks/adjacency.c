#include "adjacency.h"

#include "draw.h"

#include <offbench/atomic.h>
#include <offbench/host.h>
#include <offbench/random.h>

#include <math.h>
#include <stdlib.h>

// Each round is one-to-one on the numbers below the next power of two. Results past `count` go round again.
uint32_t tasks_shuffled(uint64_t seed, size_t count, uint32_t item) {
    const int bits = 64 - __builtin_clzll((count - 1) | 1);
    const uint64_t mask = (UINT64_C(1) << bits) - 1, keys = tasks_draw(seed, 0, UINT32_MAX);
    uint64_t place = item;
    do {
        for (int round = 0; round < 3; round++) {
            place = (place * (keys >> (11 * round + 7) | 1) + (keys >> 16 * round)) & mask;
            place ^= place >> (bits + 1) / 2;
        }
    } while (place >= count);
    return (uint32_t)place;
}

// Node i is drawn in proportion to 1 / sqrt(i + 4), which gives degrees a tail of exponent 3 (Chung and Lu).
static uint32_t draw_end(const tasks_source *s, uint32_t bits) {
    if (s->shape == TASKS_UNIFORM)
        return (uint32_t)(bits * s->nodes >> 32);
    const double root = 2 + bits * 0x1p-32 * (sqrt((double)s->nodes + 4) - 2);
    return (uint32_t)ob_min((int64_t)(root * root - 4), (int64_t)s->nodes - 1);
}

static ob_edge edge_at(const tasks_source *s, size_t i) {
    if (s->edges)
        return s->edges[i];
    if (s->shape == TASKS_STAR)
        return (ob_edge){0, (uint32_t)i + 1};
    if (s->shape == TASKS_CLIQUE) // each node with those up to half way round a ring
        return (ob_edge){(uint32_t)(i % s->nodes), (uint32_t)((i % s->nodes + i / s->nodes + 1) % s->nodes)};
    const ob_random random = ob_random_at(s->seed, 0, i);
    return (ob_edge){draw_end(s, random.bits[0]), draw_end(s, random.bits[1])};
}

typedef struct job {
    const tasks_source *source;
    tasks_adjacency *graph;
    bool placing; // the first pass only counts
} job;

// Edges go in batches, so that their cache misses overlap.
static void add_edges(void *argument, int thread, int threads) {
    enum { BATCH = 64 };
    const job *j = argument;
    const tasks_source *s = j->source;
    tasks_span *spans = j->graph->spans;
    const ob_range mine = ob_share(s->count, thread, threads);
    for (size_t i = mine.begin; i < mine.end;) {
        uint32_t ends[BATCH], places[BATCH];
        int count = 0;
        for (; i < mine.end && count < BATCH; i++) {
            const ob_edge edge = edge_at(s, i);
            if (edge.a == edge.b)
                continue;
            __builtin_prefetch(&spans[ends[count++] = tasks_shuffled(s->seed, s->nodes, edge.a)], 1);
            __builtin_prefetch(&spans[ends[count++] = tasks_shuffled(s->seed, s->nodes, edge.b)], 1);
        }
        for (int k = 0; k < count; k++)
            places[k] = spans[ends[k]].begin + ob_atomic_add(&spans[ends[k]].degree, 1);
        for (int k = 0; j->placing && k < count; k++)
            j->graph->neighbours[places[k]] = ends[k ^ 1];
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort(uint32_t *list, uint32_t count) {
    if (count > 64) {
        qsort(list, count, sizeof *list, ascending);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t held = list[i];
        uint32_t place = i;
        for (; place > 0 && list[place - 1] > held; place--)
            list[place] = list[place - 1];
        list[place] = held;
    }
}

static void drop_repeats(void *argument, int thread, int threads) {
    const tasks_adjacency *graph = argument;
    const ob_range mine = ob_share(graph->nodes, thread, threads);
    for (tasks_span *span = graph->spans + mine.begin; span < graph->spans + mine.end; span++) {
        uint32_t *list = graph->neighbours + span->begin, kept = 0;
        sort(list, span->degree);
        for (uint32_t i = 0; i < span->degree; i++)
            if (kept == 0 || list[i] != list[kept - 1])
                list[kept++] = list[i];
        span->degree = kept;
    }
}

ob_status tasks_adjacency_build(const tasks_source *source, tasks_adjacency *graph) {
    *graph = (tasks_adjacency){.nodes = source->nodes};
    OB_TRY(ob_host_allocate(source->nodes * sizeof(tasks_span), "the graph", (void **)&graph->spans));
    OB_TRY(ob_host_allocate((2 * source->count + 1) * sizeof(uint32_t), "the graph",
                            (void **)&graph->neighbours));
    memset(graph->spans, 0, source->nodes * sizeof(tasks_span));
    ob_pool_run(add_edges, &(job){source, graph, false});
    uint32_t begin = 0;
    for (size_t i = 0; i < graph->nodes; i++) {
        const uint32_t degree = graph->spans[i].degree;
        graph->spans[i] = (tasks_span){begin, 0};
        begin += degree;
    }
    ob_pool_run(add_edges, &(job){source, graph, true});
    ob_pool_run(drop_repeats, graph);
    // Close the gaps that repeats have left.
    for (tasks_span *span = graph->spans; span < graph->spans + graph->nodes; span++) {
        memmove(graph->neighbours + graph->edge_ends, graph->neighbours + span->begin,
                span->degree * sizeof(uint32_t));
        span->begin = (uint32_t)graph->edge_ends;
        graph->edge_ends += span->degree;
    }
    return OB_OK;
}

void tasks_adjacency_free(tasks_adjacency *graph) {
    free(graph->spans);
    free(graph->neighbours);
    *graph = (tasks_adjacency){0};
}
