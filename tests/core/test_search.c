// `run` against made-up machines whose break-evens are known.
#include "made_up_machine.h"

#include "cli/cli.h"
#include "results/results.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static const made_up_machine usual = {.cpu_cell_s = 1e-10,
                                      .cliff_cells = INFINITY,
                                      .gpu_cell_s = 3e-12,
                                      .gpu_start_s = 7e-6,
                                      .gpu_step_s = 3e-6,
                                      .pageable_cell_s = 2.5e-9,
                                      .pinned_cell_s = 8e-10,
                                      .noise = 0.03};
static ob_results results;

static int forget(void **state) {
    (void)state;
    ob_results_free(&results);
    machine = usual;
    return 0;
}

// The budget is never reached. It only keeps a slow test machine from cutting the search short.
static void run(const char *options) {
    char path[] = "search-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    if (strstr(options, "--resume"))
        assert_int_equal(ob_results_write(&results, path), OB_OK);
    ob_text words =
        ob_format("offbench run stencil --budget 1e5 --set copy=direct --out %s %s", path, options);
    char *argv[32] = {NULL}, *rest = NULL;
    int argc = 0;
    for (char *word = strtok_r(words.s, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        argv[argc++] = word;
    assert_int_equal(ob_cli_main(argc, argv, made_up_worker), 0);
    ob_results_free(&results);
    assert_int_equal(ob_results_read(path, &results), OB_OK);
    assert_int_equal(unlink(path), 0);
}

// Along the size for side 0, and otherwise along the steps.
static const json_t *find(const char *scenario, const char *memory, int side) {
    for (size_t i = 0; i < json_array_size(results.break_evens); i++) {
        const json_t *entry = json_array_get(results.break_evens, i),
                     *params = json_object_get(entry, "params");
        if (ob_is(entry, "scenario", scenario) && ob_is(entry, "host_memory", memory) &&
            ob_count_at(params, "height") == side)
            return entry;
    }
    fail_msg("no break-even for %s, %s, %d", scenario, memory, side);
    return NULL;
}

static double true_speedup(const json_t *entry, double at) {
    const double side = ob_real_at(json_object_get(entry, "params"), "height");
    const double cells = side > 0 ? side * side : at, steps = side > 0 ? at : 1;
    return cpu_time_s(cells, steps) /
           gpu_time_s(cells, steps, ob_text_at(entry, "scenario"), ob_text_at(entry, "host_memory"));
}

static double end_at(const json_t *crossing, const char *end) {
    return ob_real_at(json_object_get(crossing, end), "at");
}

static void assert_brackets(const json_t *entry, size_t count, double widest) {
    const json_t *crossings = json_object_get(entry, "crossings");
    assert_int_equal(json_array_size(crossings), count);
    for (size_t i = 0; i < count; i++) {
        const json_t *c = json_array_get(crossings, i);
        const double below = end_at(c, "below"), above = end_at(c, "above");
        assert_int_equal(true_speedup(entry, below) < 1, ob_is(c, "to", "gpu"));
        assert_int_equal(true_speedup(entry, above) > 1, ob_is(c, "to", "gpu"));
        assert_true(above <= widest * below || above == below + 1);
    }
}

static void assert_says(const json_t *entry, const char *outcome, const char *words) {
    assert_string_equal(ob_text_at(entry, "outcome"), outcome);
    assert_non_null(strstr(ob_text_at(entry, "reason"), words));
}

static void brackets_hold_the_true_crossings(void **state) {
    (void)state;
    for (machine.seed = 0; machine.seed < 3; machine.seed++) {
        machine.cpu_cell_s *= 1.37;
        run("");
        assert_brackets(find("resident", "pageable", 0), 1, 1.5);
        assert_brackets(find("round-trip", "pageable", 1024), 1, 1.5);
        assert_brackets(find("round-trip", "pinned", 2048), 1, 1.5);
        assert_says(find("resident", "pageable", 2048), "always", "from steps=1");
        assert_says(find("round-trip", "pageable", 0), "never", "It isn't gaining");
        assert_says(find("every-step", "pinned", 1024), "never", "bound by the link");
    }
    const json_t *repayment = json_object_get(find("resident", "pageable", 0), "repayment");
    const double cells = ob_real_at(repayment, "at");
    const double runs = 0.3 / (cpu_time_s(cells, 1) - gpu_time_s(cells, 1, "resident", "pageable"));
    assert_true(fabs(ob_real_at(repayment, "runs") / runs - 1) < 0.1);
}

static void a_cliff_makes_a_second_crossing(void **state) {
    (void)state;
    machine.cliff_cells = 1.7e6;
    machine.cliff_factor = 0.01;
    run("--scenario resident --set steps=1");
    assert_brackets(find("resident", "pageable", 0), 2, 1.5);
    assert_says(find("resident", "pageable", 0), "bracket", "The CPU takes the lead between");
}

static void ties_widen_a_bracket_and_never_end_it(void **state) {
    (void)state;
    machine.gpu_cell_s = 0.85 * machine.cpu_cell_s;
    machine.noise = 0.06;
    run("--scenario resident --set steps=1 --suite full");
    assert_brackets(find("resident", "pageable", 0), 1, 8);
    assert_says(find("resident", "pageable", 0), "bracket", "with ties between");
    machine.gpu_cell_s = machine.cpu_cell_s;
    machine.gpu_start_s = machine.gpu_step_s = 0;
    machine.noise = 0.01;
    run("--scenario resident --set steps=1");
    assert_says(find("resident", "pageable", 0), "tie", "level from 16×16");
}

static void a_crossing_beyond_the_range_is_only_foreseen(void **state) {
    (void)state;
    machine.gpu_start_s = 0.002;
    run("--scenario resident --set steps=1");
    assert_says(find("resident", "pageable", 0), "never", "It is gaining");
}

static void a_fixed_size_is_searched_along_its_steps(void **state) {
    (void)state;
    run("--scenario round-trip --set height=700 --set width=700");
    assert_brackets(find("round-trip", "pageable", 700), 1, 1.5);
    run("--no-search");
    for (size_t i = 0; i < json_array_size(results.verdicts); i++)
        assert_null(json_object_get(json_array_get(results.verdicts, i), "searched"));
}

static void a_tie_at_few_steps_does_not_stop_the_narrowing(void **state) {
    (void)state;
    const char *options = "--scenario round-trip --set height=700 --set width=700";
    machine.cpu_cell_s = gpu_time_s(700 * 700, 2, "round-trip", "pageable") / (2 * 700 * 700);
    run(options);
    assert_says(find("round-trip", "pageable", 700), "bracket", "between steps=1 and steps=3");
    machine.cpu_cell_s *= 2;
    run(options);
    assert_says(find("round-trip", "pageable", 700), "always", "from steps=2,");
    assert_true(end_at(find("round-trip", "pageable", 700), "first_win") == 2);
}

static void only_the_hopeless_are_dropped(void **state) {
    (void)state;
    run("--scenario resident --set steps=1");
    int dropped = 0;
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach(results.cases, name, record) {
        if (!ob_true_at(record, "dropped"))
            continue;
        dropped++;
        assert_string_equal(ob_text_at(record, "variant"), "serial/slow");
        assert_string_equal(ob_text_at(record, "status"), "skipped");
        assert_non_null(strstr(ob_text_at(record, "reason"), "times as long as serial/plain"));
    }
    assert_true(dropped > 0);
}

// Just beyond its cliff, the model still expects serial/plain to be far ahead.
static void a_poor_prediction_does_not_cost_the_cpu_its_best(void **state) {
    (void)state;
    machine.cliff_cells = 3e5;
    machine.cliff_factor = 1000;
    machine.gpu_cell_s = 5 * machine.cpu_cell_s;
    run("--scenario resident --set steps=1");
    assert_brackets(find("resident", "pageable", 0), 1, 1.5);
    for (size_t i = 0; i < json_array_size(results.verdicts); i++) {
        const json_t *verdict = json_array_get(results.verdicts, i),
                     *params = json_object_get(verdict, "params");
        const bool beyond = ob_real_at(params, "height") * ob_real_at(params, "width") > machine.cliff_cells;
        assert_string_equal(ob_text_at(verdict, "cpu_variant"), beyond ? "serial/slow" : "serial/plain");
    }
}

// One step doesn't show that a cost comes only once, so the model expects the threads to stay far behind.
static void threads_that_start_slowly_still_race_at_many_steps(void **state) {
    (void)state;
    machine.threads_start_s = 0.001;
    run("--scenario round-trip --host-memory pageable --suite full");
    int late = 0;
    for (size_t i = 0; i < json_array_size(results.verdicts); i++) {
        const json_t *verdict = json_array_get(results.verdicts, i),
                     *params = json_object_get(verdict, "params");
        if (ob_count_at(params, "height") != 1024 || ob_count_at(params, "steps") < 32)
            continue;
        late++;
        assert_string_equal(ob_text_at(verdict, "cpu_variant"), "pthreads/plain");
    }
    assert_true(late > 0);
}

static void the_full_suite_fills_gaps_off_the_lines(void **state) {
    (void)state;
    run("--scenario round-trip --host-memory pinned --suite full");
    int filled = 0;
    for (size_t i = 0; i < json_array_size(results.verdicts); i++) {
        const json_t *verdict = json_array_get(results.verdicts, i),
                     *params = json_object_get(verdict, "params");
        if (!ob_is(verdict, "searched", "filling"))
            continue;
        const int64_t side = ob_count_at(params, "height");
        filled += side > 64 && side < 256;
        assert_true(ob_count_at(params, "steps") >= 8);
        for (size_t k = 0; k < json_array_size(results.break_evens); k++) {
            const json_t *rest = json_object_get(json_array_get(results.break_evens, k), "params");
            assert_int_not_equal(ob_count_at(rest, "height"), side);
            assert_true(ob_count_at(rest, "steps") <= 1);
        }
    }
    assert_int_equal(filled, 2);
}

// The two sides are level everywhere, so every win is false.
static void a_second_look_sees_through_a_drifting_cpu(void **state) {
    (void)state;
    machine.gpu_cell_s = machine.cpu_cell_s;
    machine.gpu_start_s = machine.gpu_step_s = 0;
    machine.drift = 0.3;
    run("--scenario resident");
    size_t ties = 0, i = 0;
    const json_t *verdict = NULL;
    json_array_foreach(results.verdicts, i, verdict) {
        const json_t *medians = json_object_get(ob_finalist(&results, verdict, "cpu_case"), "medians_s");
        const double gpu_s = ob_real_at(ob_finalist(&results, verdict, "gpu_case"), "median_s");
        assert_int_equal(json_array_size(medians), 2);
        const double first = json_number_value(json_array_get(medians, 0)) / gpu_s,
                     second = json_number_value(json_array_get(medians, 1)) / gpu_s;
        assert_string_not_equal(ob_text_at(verdict, "winner"), "gpu");
        assert_true(!ob_is(verdict, "winner", "cpu") || fmax(first, second) < 1);
        ties += ob_is(verdict, "winner", "tie");
    }
    assert_true(ties > json_array_size(results.verdicts) / 3);
}

static void a_resumed_run_takes_the_second_looks_that_are_owed(void **state) {
    (void)state;
    machine.gpu_cell_s = machine.cpu_cell_s / 2;
    machine.gpu_start_s = machine.gpu_step_s = 0;
    run("--scenario resident");
    size_t i = 0;
    const json_t *verdict = NULL;
    json_array_foreach(results.verdicts, i, verdict) {
        if (i % 3)
            json_array_remove(json_object_get(ob_finalist(&results, verdict, "gpu_case"), "medians_s"), 1);
    }
    run("--scenario resident --resume");
    bool seen[2] = {false, false};
    json_array_foreach(results.verdicts, i, verdict) {
        const json_t *gpu = ob_finalist(&results, verdict, "gpu_case");
        assert_int_equal(json_array_size(json_object_get(gpu, "medians_s")), 2);
        seen[json_object_get(gpu, "searched") != NULL] = true;
    }
    assert_true(seen[0] && seen[1]);
}

static const json_t *verdict_with_gpu_at(double times_the_cpu) {
    machine.gpu_cell_s = times_the_cpu * machine.cpu_cell_s;
    machine.gpu_start_s = machine.gpu_step_s = 0;
    run("--scenario resident --set steps=1 --set height=700 --set width=700 --no-search");
    return json_array_get(results.verdicts, 0);
}

static void a_lead_of_the_gpu_is_doubted_further_than_one_of_the_cpu(void **state) {
    (void)state;
    const struct {
        double speedup;
        size_t races;
    } leads[] = {{0.5, 1}, {0.8, 2}, {2.5, 2}, {4, 1}};
    for (size_t i = 0; i < sizeof leads / sizeof *leads; i++) {
        const json_t *verdict = verdict_with_gpu_at(1 / leads[i].speedup);
        const json_t *cpu = ob_finalist(&results, verdict, "cpu_case");
        assert_int_equal(json_array_size(json_object_get(cpu, "medians_s")), leads[i].races);
    }
}

static void a_disturbed_finalist_does_not_speak_for_its_side(void **state) {
    (void)state;
    machine.twin_factor = 1.1;
    const struct {
        double upset_factor, gpu_factor;
        const char *cpu_variant, *winner;
    } stories[] = {{1, 3, "serial/plain", "cpu"},
                   {7, 3, "serial/twin", "cpu"},
                   {7, 0.1, "serial/twin", "gpu"},
                   {1.5, 1.3, "serial/twin", "cpu"}};
    for (size_t i = 0; i < sizeof stories / sizeof *stories; i++) {
        machine.upset_factor = stories[i].upset_factor;
        const json_t *verdict = verdict_with_gpu_at(stories[i].gpu_factor);
        assert_string_equal(ob_text_at(verdict, "cpu_variant"), stories[i].cpu_variant);
        assert_string_equal(ob_text_at(verdict, "winner"), stories[i].winner);
        assert_true(ob_true_at(ob_finalist(&results, verdict, "cpu_case"), "finalist"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(brackets_hold_the_true_crossings, forget),
        cmocka_unit_test_teardown(a_cliff_makes_a_second_crossing, forget),
        cmocka_unit_test_teardown(ties_widen_a_bracket_and_never_end_it, forget),
        cmocka_unit_test_teardown(a_crossing_beyond_the_range_is_only_foreseen, forget),
        cmocka_unit_test_teardown(a_fixed_size_is_searched_along_its_steps, forget),
        cmocka_unit_test_teardown(a_tie_at_few_steps_does_not_stop_the_narrowing, forget),
        cmocka_unit_test_teardown(threads_that_start_slowly_still_race_at_many_steps, forget),
        cmocka_unit_test_teardown(a_poor_prediction_does_not_cost_the_cpu_its_best, forget),
        cmocka_unit_test_teardown(only_the_hopeless_are_dropped, forget),
        cmocka_unit_test_teardown(the_full_suite_fills_gaps_off_the_lines, forget),
        cmocka_unit_test_teardown(a_second_look_sees_through_a_drifting_cpu, forget),
        cmocka_unit_test_teardown(a_resumed_run_takes_the_second_looks_that_are_owed, forget),
        cmocka_unit_test_teardown(a_lead_of_the_gpu_is_doubted_further_than_one_of_the_cpu, forget),
        cmocka_unit_test_teardown(a_disturbed_finalist_does_not_speak_for_its_side, forget),
    };
    machine = usual;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
