// tasks: colours a graph by generating a task for each node in conflict, running them, and applying the
// results, until no edge joins two nodes of one colour.
//
// Returns a colour for each node. Every edge is checked, and the colours must be the reference's own.
// From a forum question: "can a GPU run 20 or 30 kinds of branchy task over data full of pointers?"
#include "check.h"

#include <offbench/host.h>
#include <offbench/read_params.h>
#include <offbench/workload.h>

#include <math.h>
#include <stdlib.h>

typedef struct problem {
    tasks_problem t; // first, since variants see only this
    tasks_shape shape;
    double degree;
    const char *columns;
    ob_read_options reading;
    ob_graph file; // without nodes if the graph is generated
    tasks_adjacency graph;
} problem;

static const char *const shapes[] = {"uniform", "power-law", "clique", "star", NULL};

static const ob_param params[] = {
    {"graph", OB_CHOICE, offsetof(problem, shape), "uniform", "the generated graph", .choices = shapes,
     .from_input = true},
    {"nodes", OB_COUNT, offsetof(problem, t.nodes), "100000", "nodes", 1, OB_GRAPH_MAX_NODES,
     .from_input = true},
    {"degree", OB_REAL, offsetof(problem, degree), "16",
     "mean neighbours of a uniform or power-law node, before loops and repeats are dropped", 0, 1e6,
     .from_input = true},
    {"kinds", OB_COUNT, offsetof(problem, t.kinds), "24", "how many kinds of move the tasks are drawn from",
     1, TASKS_KINDS},
    {"columns", OB_TEXT, offsetof(problem, columns), OB_UNSET,
     .help = "an input edge list's two columns of nodes, by name or by number from 1"},
    OB_READ_PARAMS(offsetof(problem, reading)),
    {0},
};

// Sizes round a warp, a team and a chunk; degrees round those at which a node is shared.
static const ob_point awkward[] = {
    {.settings = "nodes=1"},
    {.settings = "nodes=257 degree=0"},
    {.settings = "nodes=2 graph=clique kinds=1"},
    {.settings = "nodes=70 graph=clique", OB_RESIDENT | OB_EVERY_STEP},
    {.settings = "nodes=33 degree=5 steps=3"},
    {.settings = "nodes=1025 degree=3 kinds=1", OB_RESIDENT},
    {.settings = "nodes=1031 degree=24 graph=power-law kinds=7"},
    {.settings = "nodes=200 degree=400", OB_RESIDENT},
    {.settings = "nodes=100001 graph=star", OB_ROUND_TRIP},
    {.settings = "nodes=13001 degree=7 graph=power-law", OB_RESIDENT},
    {0},
};

static const ob_point quick[] = {
    {.settings = "nodes=2000"},
    {.settings = "nodes=20000 graph=power-law", OB_ROUND_TRIP},
    {0},
};

// One thread takes seconds at 4e6 nodes, or a minute if it chases pointers.
#define CONTENDERS "cuda/plain omp-target/plain cuda/flat omp*/flat"
static const ob_point full[] = {
    {.settings = "nodes=100000", OB_ROUND_TRIP},
    {.settings = "nodes=400000 kinds=1", OB_RESIDENT, "cuda/*"},
    {.settings = "nodes=400000 kinds=2", OB_RESIDENT, "cuda/*"},
    {.settings = "nodes=400000 kinds=8", OB_RESIDENT, "cuda/*"},
    {.settings = "nodes=400000", OB_RESIDENT, "cuda/* omp-target/* omp/* */flat"},
    {.settings = "nodes=400000 graph=power-law", OB_RESIDENT, "cuda/* omp-target/flat omp/*"},
    {.settings = "nodes=4000000", OB_RESIDENT, CONTENDERS},
    {.settings = "nodes=4000000 graph=power-law", OB_RESIDENT, CONTENDERS},
    {0},
};

static ob_status load(void *state, ob_paths paths, bool solving) {
    (void)solving;
    problem *p = state;
    OB_TRY(ob_graph_read_with(paths.main, &p->reading, p->columns, &p->file));
    p->t.nodes = (int64_t)p->file.node_count;
    ob_note("%s: %zu nodes and %zu edges, without loops and repeats", paths.main, p->file.node_count,
            p->file.edge_count);
    return OB_OK;
}

static tasks_source source_of(const problem *p) {
    const size_t nodes = (size_t)p->t.nodes;
    const size_t count = p->file.node_count         ? p->file.edge_count
                         : p->shape == TASKS_STAR   ? nodes - 1
                         : p->shape == TASKS_CLIQUE ? nodes * (nodes / 2)
                                                    : (size_t)((double)nodes * p->degree / 2);
    return (tasks_source){p->file.edges, p->shape, nodes, count, p->t.seed};
}

static ob_status plan(void *state, ob_plan *out) {
    const tasks_source source = source_of(state);
    if (source.count > TASKS_MAX_EDGES)
        return ob_fail(OB_TOO_BIG, "the graph has %zu edges, and the limit is %d", source.count,
                       TASKS_MAX_EDGES);
    const size_t nodes = source.nodes, ends = 2 * source.count;
    *out = (ob_plan){
        .buffers = {[TASKS_GRAPH] = {"graph", tasks_layout_bytes(nodes, ends), OB_STATE, 0},
                    [TASKS_COLOURS] = {"colours", nodes * sizeof(uint16_t), OB_OUTPUT,
                                       OB_OUT_AT_END | OB_OUT_EACH_STEP}},
        .reference_bytes = nodes * sizeof(uint16_t),
        .checker_bytes = tasks_reference_bytes(nodes) + nodes * sizeof(tasks_span) + ends * sizeof(uint32_t),
        .item = "task",
    };
    return OB_OK;
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    problem *p = state;
    p->t.seed = seed;
    const tasks_source source = source_of(p);
    OB_TRY(tasks_adjacency_build(&source, &p->graph));
    OB_TRY(tasks_lay_out(&p->graph, seed, input[TASKS_GRAPH],
                         tasks_layout_bytes(source.nodes, 2 * source.count)));
    p->t.edge_ends = p->graph.edge_ends;
    p->t.arena_words = ob_arena_words(input[TASKS_GRAPH]);
    for (size_t i = 0; i < source.nodes; i++)
        p->t.highest_degree = (uint32_t)ob_max(p->t.highest_degree, p->graph.spans[i].degree);
    // Fewer colours than greedy colouring needs for a random graph of this mean degree.
    const double degree = (double)p->graph.edge_ends / (double)source.nodes;
    p->t.first_palette = (uint32_t)ob_clamp(lround(2 * sqrt(degree) - 0.25), 1, TASKS_WIDEST);
    return OB_OK;
}

static void relocate_share(void *arena, int thread, int threads) {
    const ob_range mine = ob_share(ob_arena_words(arena), thread, threads);
    ob_arena_relocate_words(arena, mine.begin, mine.end);
}

static void relocate(const void *state, void *const *copy, void (*parallel)(ob_task *, void *)) {
    (void)state;
    parallel(relocate_share, copy[TASKS_GRAPH]);
    ob_arena_settle(copy[TASKS_GRAPH]);
}

// Every step solves the same problem afresh.
static ob_status reference(const void *state, void *const *input, int64_t steps, void *expected) {
    (void)input, (void)steps;
    const problem *p = state;
    return tasks_reference(&p->t, &p->graph, expected);
}

static ob_status check(const void *state, const ob_answer *answer, double *max_error) {
    const problem *p = state;
    return tasks_check(&p->graph, answer->result[TASKS_COLOURS],
                       answer->accuracy == OB_EXACT ? answer->reference : NULL, max_error);
}

static double colours_used(const void *state, void *const *result) {
    const tasks_problem *t = state;
    const uint16_t *colours = result[TASKS_COLOURS];
    bool used[UINT16_MAX + 1] = {false};
    int count = 0;
    for (int64_t node = 0; node < t->nodes; node++) {
        count += !used[colours[node]];
        used[colours[node]] = true;
    }
    return count;
}

static ob_status can_save(ob_paths paths) {
    return ob_graph_can_write(paths.main);
}

// A generated graph's nodes count from 1.
static ob_status save(const void *state, void *const *result, ob_paths paths) {
    const problem *p = state;
    const uint16_t *colours = result[TASKS_COLOURS];
    const ob_graph graph = {.node_count = (size_t)p->t.nodes, .ids = p->file.ids, .names = p->file.names};
    uint32_t *values = NULL;
    OB_TRY(ob_host_allocate(graph.node_count * sizeof *values, "the colours", (void **)&values));
    for (uint32_t node = 0; node < graph.node_count; node++)
        values[node] = colours[tasks_shuffled(p->t.seed, graph.node_count, node)];
    const ob_status status = ob_graph_write(paths.main, &graph, "colour", values);
    free(values);
    return status;
}

static void close_problem(void *state) {
    problem *p = state;
    ob_graph_free(&p->file);
    tasks_adjacency_free(&p->graph);
}

static void draw(const void *state, void *const *input, void *const *result, ob_picture *picture) {
    (void)input;
    const tasks_adjacency *graph = &((const problem *)state)->graph;
    const uint16_t *colours = result[TASKS_COLOURS];
    picture->caption =
        "The edges between each two colours, among the first 65,536 nodes; the diagonal has none";
    for (size_t node = 0; node < graph->nodes && node < 65536; node++) {
        const tasks_span span = graph->spans[node];
        for (uint32_t i = span.begin; i < span.begin + span.degree; i++) {
            const int own = colours[node], other = colours[graph->neighbours[i]],
                      most = (int)ob_max(own, other);
            if (most >= OB_PICTURE_SIDE)
                continue;
            picture->pixels[own][other]++;
            picture->width = picture->height = (int)ob_max(picture->width, most + 1);
        }
    }
}

const ob_workload tasks_workload = {
    .name = "tasks",
    .summary = "24 kinds of branchy task over a graph of pointers, in rounds, until it is coloured",
    .params = params,
    .problem_bytes = sizeof(problem),
    .awkward = awkward,
    .quick = quick,
    .full = full,
    .load = load,
    .plan = plan,
    .fill = fill,
    .relocate = relocate,
    .reference = reference,
    .check = check,
    .figure_name = "colours",
    .figure = colours_used,
    .can_save = can_save,
    .save = save,
    .close = close_problem,
    .search = {"", {64, 512, 4096, 32768, 262144}, 4},
    .draw = draw,
};
