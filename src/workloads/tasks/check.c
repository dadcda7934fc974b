// The checker, which shares nothing with the solver.
#include "check.h"

#include <offbench/host.h>

#include <stdatomic.h>

typedef struct job {
    const tasks_adjacency *graph;
    const uint16_t *colours, *expected;
    atomic_size_t faults, first;
} job;

// A neighbour of the same colour, or else the node itself.
static size_t find_rival(const job *j, size_t node) {
    const tasks_span span = j->graph->spans[node];
    for (uint32_t i = span.begin; i < span.begin + span.degree; i++)
        if (j->colours[j->graph->neighbours[i]] == j->colours[node])
            return j->graph->neighbours[i];
    return node;
}

// No palette and no first fit reaches such a colour. Poison does, which a node without edges would else keep.
static bool is_unset(const job *j, size_t node) {
    return j->colours[node] >= TASKS_WIDEST && j->colours[node] > j->graph->spans[node].degree;
}

static void check_share(void *argument, int thread, int threads) {
    job *j = argument;
    const ob_range mine = ob_share(j->graph->nodes, thread, threads);
    size_t faults = 0, first = SIZE_MAX;
    for (size_t node = mine.begin; node < mine.end; node++)
        if (is_unset(j, node) || find_rival(j, node) != node ||
            (j->expected && j->colours[node] != j->expected[node]))
            first = faults++ ? first : node;
    atomic_fetch_add(&j->faults, faults);
    for (size_t seen = SIZE_MAX; first < seen && !atomic_compare_exchange_weak(&j->first, &seen, first);)
        continue;
}

ob_status tasks_check(const tasks_adjacency *graph, const uint16_t *colours, const uint16_t *expected,
                      double *faults) {
    job j = {graph, colours, expected, 0, SIZE_MAX};
    ob_pool_run(check_share, &j);
    const size_t count = j.faults, node = j.first;
    *faults = (double)count;
    if (count == 0)
        return OB_OK;
    if (is_unset(&j, node))
        ob_set_message("has no colour");
    else if (find_rival(&j, node) != node)
        ob_set_message("shares colour %d with its neighbour %zu", colours[node], find_rival(&j, node));
    else if (expected)
        ob_set_message("has colour %d instead of %d", colours[node], expected[node]);
    return ob_fail(OB_WRONG, "%zu of %zu nodes are wrong; the first, object %zu, %s", count, graph->nodes,
                   node, ob_message());
}
