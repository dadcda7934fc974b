// The rules round the moves: options, priority, the palette and the locks; and the shuffle and the checker.
#include "scene.h"

#include "../../variants/tasks/locked/locks.h"
#include "check.h"

#include <pthread.h>

static uint64_t options_of(const char *colours, const char *edges, uint32_t palette) {
    scene s;
    set_scene(&s, colours, edges);
    const tasks_rules r = {1, 1, palette, 1};
    return tasks_options(tasks_palette(&r), s.nodes->colour, tasks_survey(&s.view, &r, s.nodes, 0, 1));
}

TEST(options_go_from_free_colours_to_lighter_holders_to_one_peer) {
    assert_int_equal(options_of("001", "01 02", 4), colours_in("23"));
    assert_int_equal(options_of("0012111", "01 02 03 14 15 24 26", 3), colours_in("2"));
    assert_int_equal(options_of("0012", "01 02 03 12 13 23", 3), colours_in("12"));
    assert_int_equal(options_of("00112", "01 02 03 04 12 13 14 23 24 34", 3), colours_in("2"));
    assert_int_equal(options_of("001", "01 02", 2), 0);             // its rival is lighter
    assert_int_equal(options_of("001111", "01 02 13 24 25", 2), 0); // the other colour's holder is heavier
}

TEST(of_two_neighbours_with_one_proposal_the_heavier_moves_in_either_order) {
    for (uint32_t first = 0; first < 2; first++) {
        scene s;
        set_scene(&s, "002", "01 12");
        const tasks_rules r = {1, 1, 3, 1};
        tasks_task tasks[] = {{0, TASKS_NONE}, {1, TASKS_NONE}};
        for (tasks_phase phase = TASKS_RUN; phase <= TASKS_APPLY; phase++)
            for (uint32_t i = 0; i < 2; i++)
                tasks_do(&s.view, &r, phase, tasks, i ^ first, NULL);
        assert_int_equal(s.nodes[0].proposal, 1);
        assert_int_equal(s.nodes[0].colour, 0);
        assert_int_equal(s.nodes[1].colour, 1);
    }
}

static tasks_solver after_rounds(uint32_t first_palette, int rounds, uint32_t conflicts, uint32_t fewer) {
    const tasks_problem p = {.nodes = 10000, .kinds = 1, .first_palette = first_palette};
    tasks_solver s = tasks_begin(&p, TASKS_PLAIN, NULL, NULL);
    while ((int)s.rules.round <= rounds)
        tasks_advance(&s, &(tasks_tally){conflicts - fewer * s.rules.round});
    return s;
}

TEST(the_palette_grows_only_when_progress_stalls_and_ends_in_the_last_resort) {
    assert_int_equal(after_rounds(3, 4, 9000, 2000).rules.palette, 3);
    assert_int_equal(after_rounds(3, 4, 9000, 1).rules.palette, 7);
    assert_int_equal(after_rounds(3, TASKS_PATIENCE - 1, 10, 0).rules.palette, 3);
    assert_int_equal(after_rounds(3, TASKS_PATIENCE, 10, 0).rules.palette, 4);
    assert_int_equal(after_rounds(3, 1000, 10, 0).rules.palette, TASKS_WIDEST + 1);
}

static void set_clique(scene *s, tasks_task *tasks) {
    set_scene(s, "0000", "01 02 03 12 13 23");
    for (uint32_t i = 0; i < 4; i++) {
        s->nodes[i].listed = 1;
        tasks[i] = (tasks_task){i, TASKS_NONE};
    }
}

// A lock that stays held is what a lane sees of another in its warp. Waiting for it would hang this test.
TEST(a_task_that_is_refused_returns_at_once_and_holds_nothing) {
    const tasks_rules r = {1, 1, 4, 1};
    for (uint32_t held = 0; held < 4; held++) {
        scene s;
        tasks_task tasks[4];
        set_clique(&s, tasks);
        const uint32_t claim = held == 2 ? 1 : TASKS_WRITER;
        s.nodes[held].lock = claim;
        assert_false(tasks_run_locked(s.nodes, &r, &tasks[2]));
        assert_int_equal(s.nodes[2].colour, 0);
        s.nodes[held].lock -= claim;
        for (uint32_t i = 0; i < 4; i++)
            assert_int_equal(s.nodes[i].lock, 0);
        assert_true(tasks_run_locked(s.nodes, &r, &tasks[2]));
        assert_int_equal(s.nodes[2].colour, 1);
    }
}

typedef struct contest {
    scene s;
    tasks_task tasks[4];
    uint32_t next;
} contest;

static void *contend(void *argument) {
    contest *c = argument;
    tasks_task *task = &c->tasks[ob_atomic_add(&c->next, 1)];
    while (!tasks_run_locked(c->s.nodes, &(tasks_rules){1, 1, 4, 1}, task))
        sched_yield();
    return NULL;
}

TEST(neighbours_under_locks_never_take_one_colour) {
    for (int again = 0; again < 100; again++) {
        contest c = {0};
        set_clique(&c.s, c.tasks);
        pthread_t threads[4];
        for (int i = 0; i < 4; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, contend, &c), 0);
        for (int i = 0; i < 4; i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(colours_round(&c.s.view, c.s.nodes, 3) | set_of(c.s.nodes->colour), 15);
    }
}

TEST(the_shuffle_is_one_to_one_and_follows_the_seed) {
    static const uint32_t counts[] = {1, 2, 3, 64, 65, 1000, 4097};
    for (size_t i = 0; i < COUNT(counts); i++) {
        bool hit[4097] = {false};
        uint32_t alike = 0, adjacent = 0;
        for (uint32_t item = 0; item < counts[i]; item++) {
            const uint32_t place = tasks_shuffled(7, counts[i], item);
            assert_true(place < counts[i] && !hit[place]);
            hit[place] = true;
            alike += place == tasks_shuffled(8, counts[i], item);
            adjacent += item > 0 && place == tasks_shuffled(7, counts[i], item - 1) + 1;
        }
        assert_true(alike < 8 && adjacent < 8);
    }
}

TEST(the_checker_finds_a_bad_edge_an_unset_node_and_other_colours) {
    const tasks_adjacency graph = {3, 2, (tasks_span[]){{0, 1}, {1, 1}, {2, 0}}, (uint32_t[]){1, 0}};
    const uint16_t right[] = {0, 1, 0};
    double faults = 0;
    assert_int_equal(tasks_check(&graph, right, right, &faults), OB_OK);
    assert_int_equal(tasks_check(&graph, (uint16_t[]){1, 0, 0}, NULL, &faults), OB_OK);
    assert_int_equal(tasks_check(&graph, (uint16_t[]){1, 1, 0}, NULL, &faults), OB_WRONG);
    expect_text(ob_message(), "2 of 3 nodes are wrong; the first, object 0, shares colour 1 with");
    assert_int_equal(tasks_check(&graph, (uint16_t[]){0, 1, 0xFFFF}, NULL, &faults), OB_WRONG);
    expect_text(ob_message(), "object 2, has no colour");
    assert_int_equal(tasks_check(&graph, (uint16_t[]){0, 2, 0}, right, &faults), OB_WRONG);
    expect_text(ob_message(), "object 1, has colour 2 instead of 1");
    assert_true(faults == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_go_from_free_colours_to_lighter_holders_to_one_peer),
        cmocka_unit_test(of_two_neighbours_with_one_proposal_the_heavier_moves_in_either_order),
        cmocka_unit_test(the_palette_grows_only_when_progress_stalls_and_ends_in_the_last_resort),
        cmocka_unit_test(a_task_that_is_refused_returns_at_once_and_holds_nothing),
        cmocka_unit_test(neighbours_under_locks_never_take_one_colour),
        cmocka_unit_test(the_shuffle_is_one_to_one_and_follows_the_seed),
        cmocka_unit_test(the_checker_finds_a_bad_edge_an_unset_node_and_other_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
