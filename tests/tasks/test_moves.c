// Each of the 24 kinds on a graph where its choice is known. The task is always node 0's.
#include "scene.h"

#include "adjacency.h"

typedef struct known {
    const char *name;
    uint32_t kind, palette;
    const char *colours, *edges, *options;
    uint32_t choice;
    double share; // of the tasks that choose it, for a kind that draws lots; 0 for all
} known;

static known cases[] = {
    {"first fit takes the lowest", 0, 6, "001", "01 02", "2345", 2},
    {"two-hop takes the commonest", 1, 6, "00244", "01 12 13 14", "12345", 4},
    {"a random walk misses the far end once in 8", 2, 6, "003", "01 12", "12345", 3, 7.0 / 8},
    {"least conflict picks on the lightest", 3, 3, "00120", "01 02 03 24", "12", 2},
    {"Kempe takes the shorter chain", 4, 3, "0010", "01 12 23", "12", 2},
    {"roulette gives the first 4 tickets of 7", 5, 6, "00", "01", "134", 1, 4.0 / 7},
    {"roulette gives the third 1 ticket of 7", 5, 6, "00", "01", "134", 4, 1.0 / 7},
    {"least constraining takes what both neighbours see", 6, 5, "001342", "01 02 13 14 24 25", "234", 4},
    {"a hill climb copies the summit", 7, 6, "0052111", "01 12 13 24 25 26", "12345", 5},
    {"next fit goes up", 8, 6, "33", "01", "125", 5},
    {"next fit goes round", 8, 6, "33", "01", "12", 1},
    {"twin copies the node with both neighbours", 9, 4, "00123", "01 02 13 14 24", "23", 3},
    {"depth first passes over an odd depth", 10, 5, "00124", "01 12 23 34", "24", 4},
    {"annealing ends low", 11, 6, "00", "01", "15", 1, 0.99},
    {"annealing without a free colour stays half the time", 11, 2, "001", "01 02", "1", TASKS_NONE, 0.5},
    {"saturation spares the fuller neighbour", 12, 5, "001234", "01 02 13 24 25", "234", 3},
    {"an ejection chain needs a free colour at its end", 13, 3, "00122", "01 02 03 24", "12", 2},
    {"median takes the nearest to 4", 14, 6, "0044", "01 02 03", "15", 5},
    {"majority takes two votes over one", 15, 4, "001123", "01 02 03 14 25 35", "23", 3},
    {"clique leaves a triangle alone", 16, 3, "0012", "01 02 03 12", "12", 2},
    {"clique without the triangle", 16, 3, "0012", "01 02 03", "12", 1},
    {"hash probe tries 0, 1, 3", 17, 6, "00", "01", "23", 3},
    {"breadth first keeps the farthest", 18, 4, "00132", "01 12 23 34", "123", 2},
    {"evict takes from the one that can move", 19, 4, "00123", "01 02 03 04 23 24", "123", 2},
    {"a tournament's challenger wins", 20, 3, "002", "01 12", "12", 2},
    {"a tournament's champion holds", 20, 3, "0012", "01 12 13", "12", 1},
    {"widest gap takes the middle of 3 to 5", 21, 6, "00", "01", "1345", 4},
    {"backtracking leaves the neighbour its last colour", 22, 3, "002", "01 12", "12", 2},
    {"cycle takes from the last lap", 23, 5, "114", "01 12", "24", 4},
};

static void chooses_as_known(void **state) {
    enum { TRIES = 8000 };
    const known *k = *state;
    scene s;
    set_scene(&s, k->colours, k->edges);
    const uint64_t options = colours_in(k->options);
    const bool vacant = !(options & colours_round(&s.view, s.nodes, SCENE_NODES));
    int chosen = 0;
    for (uint32_t i = 0; i < TRIES; i++) {
        tasks_turn turn = {s.nodes, s.nodes->colour,    options, vacant, set_of(k->palette) - 1,
                           0,       tasks_draw(1, 1, i)};
        chosen += tasks_move(&s.view, k->kind, &turn) == k->choice;
    }
    if (k->share == 0)
        assert_int_equal(chosen, TRIES);
    else
        assert_in_range(chosen, (uintmax_t)(TRIES * (k->share - 0.02)),
                        (uintmax_t)(TRIES * (k->share + 0.02)));
}

TEST(every_kind_has_a_known_case) {
    uint64_t kinds = 0;
    for (size_t i = 0; i < COUNT(cases); i++)
        kinds |= set_of(cases[i].kind);
    assert_int_equal(kinds, set_of(TASKS_KINDS) - 1);
}

typedef struct survey {
    int drawn[TASKS_KINDS], differ[TASKS_KINDS][TASKS_KINDS];
} survey;

// Gives every kind each of the first round's tasks.
static void compare_kinds(const tasks_view *g, uint32_t nodes, uint32_t palette, survey *seen) {
    tasks_rules r = {5, 0, palette, TASKS_KINDS};
    tasks_task *tasks = test_calloc(nodes, sizeof *tasks);
    uint32_t count = 0;
    for (uint32_t i = 0; i < nodes; i++)
        tasks_start(g, &r, i);
    for (uint32_t i = 0; i < nodes; i++)
        tasks_do(g, &r, TASKS_DETECT, NULL, i, &(tasks_list){tasks, &count});
    r.round++;
    for (const tasks_task *task = tasks; task < tasks + count; task++) {
        const tasks_sight sight = tasks_survey(g, &r, node_at(g, task->node), 0, 1);
        const uint64_t options = tasks_options(tasks_palette(&r), g->nodes[task->node].colour, sight);
        tasks_task done[TASKS_KINDS];
        for (uint32_t kind = 0; options && kind < TASKS_KINDS; kind++) {
            done[kind] = (tasks_task){task->node, TASKS_NONE, (uint8_t)kind};
            tasks_decide(g, &r, &done[kind], sight);
            const uint32_t colour = done[kind].colour;
            assert_true(colour == TASKS_NONE ? !done[kind].settles : colour < 64 && set_has(options, colour));
            for (uint32_t other = 0; other < kind; other++)
                seen->differ[kind][other] += done[other].colour != colour;
        }
        seen->drawn[task->kind] += options != 0;
    }
    test_free(tasks);
}

TEST(on_a_random_graph_all_kinds_run_keep_to_their_options_and_differ) {
    const tasks_source source = {NULL, TASKS_POWER_LAW, 1500, 12000, 5};
    const size_t bytes = tasks_layout_bytes(source.nodes, 2 * source.count);
    void *arena = malloc(bytes);
    tasks_adjacency graph;
    assert_int_equal(tasks_adjacency_build(&source, &graph), OB_OK);
    assert_int_equal(tasks_lay_out(&graph, source.seed, arena, bytes), OB_OK);
    assert_int_equal(ob_arena_verify(arena), OB_OK);
    survey seen = {0};
    static const uint32_t palettes[] = {2, 5, 12, TASKS_WIDEST};
    for (size_t i = 0; i < COUNT(palettes); i++)
        compare_kinds(&(tasks_view){tasks_nodes_in(arena)}, (uint32_t)source.nodes, palettes[i], &seen);
    for (int kind = 0; kind < TASKS_KINDS; kind++) {
        assert_true(seen.drawn[kind] > 20);
        for (int other = 0; other < kind; other++)
            if (seen.differ[kind][other] < 10)
                fail_msg("kinds %d and %d differ in %d tasks", other, kind, seen.differ[kind][other]);
    }
    tasks_adjacency_free(&graph);
    free(arena);
}

int main(void) {
    struct CMUnitTest tests[2 + COUNT(cases)] = {
        cmocka_unit_test(every_kind_has_a_known_case),
        cmocka_unit_test(on_a_random_graph_all_kinds_run_keep_to_their_options_and_differ),
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        tests[2 + i] = (struct CMUnitTest){cases[i].name, chooses_as_known, .initial_state = &cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
