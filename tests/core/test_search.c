// The search against made-up machines whose thresholds are known.
#include "made_up_machine.h"

#define SIZES "--scenario resident --set steps=1"

// Along the size for side 0, and otherwise along the steps.
static const ob_break_even *find(ob_scenario scenario, ob_host_memory memory, int side) {
    OB_EACH(e, break_evens) {
        if (e->scenario == scenario && e->memory == memory &&
            ob_params_count(&e->point.params, "height") == side)
            return e;
    }
    fail_msg("no break-even for %s, %s, %d", ob_scenario_name(scenario), ob_host_memory_names[memory], side);
    return NULL;
}

static const ob_break_even *along_size(void) {
    return find(OB_RESIDENT, OB_PAGEABLE_MEMORY, 0);
}

static double true_speedup(const ob_break_even *e, double at) {
    const double side = (double)ob_params_count(&e->point.params, "height");
    const double cells = side > 0 ? side * side : at, steps = side > 0 ? at : 1;
    return cpu_time_s(cells, steps) / gpu_time_s(cells, steps, e->scenario, e->memory);
}

static bool holds_truth(const ob_break_even *e, const ob_crossing *c) {
    return (true_speedup(e, c->threshold.low) <= 1) == (c->to == OB_GPU_WINS) &&
           (true_speedup(e, c->threshold.high) >= 1) == (c->to == OB_GPU_WINS);
}

static void assert_thresholds(const ob_break_even *e, int count, double widest) {
    assert_int_equal(arrlen(e->crossings), count);
    OB_EACH(c, e->crossings) {
        assert_true(holds_truth(e, c));
        assert_true(c->threshold.high <= widest * c->threshold.low);
    }
}

static void assert_says(const ob_break_even *e, ob_line_outcome outcome, const char *words) {
    assert_int_equal(e->outcome, outcome);
    if (!strstr(e->reason, words))
        fail_msg("\"%s\" lacks \"%s\"", e->reason, words);
}

static void thresholds_hold_the_true_crossings(void **state) {
    (void)state;
    run("");
    assert_thresholds(along_size(), 1, 1.4);
    assert_thresholds(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 1024), 1, 1.4);
    assert_thresholds(find(OB_ROUND_TRIP, OB_PINNED_MEMORY, 2048), 1, 1.4);
    assert_says(along_size(), OB_CROSSES, "The GPU wins from about 3");
    assert_says(find(OB_RESIDENT, OB_PAGEABLE_MEMORY, 2048), OB_ALWAYS, "from steps=1");
    assert_says(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 0), OB_NEVER,
                "doesn't win up to 4,096×4,096. It isn't gaining");
    assert_says(find(OB_EVERY_STEP, OB_PINNED_MEMORY, 1024), OB_NEVER, "bound by the link");

    const ob_crossing *c = along_size()->crossings;
    const double true_cost = fmax(1 / true_speedup(along_size(), c->threshold.low),
                                  true_speedup(along_size(), c->threshold.high)) -
                             1;
    assert_true(c->cost > true_cost / 2 && c->cost < 0.25);
    const ob_repayment r = along_size()->repayment;
    const double runs = 0.3 / (cpu_time_s(r.at, 1) - gpu_time_s(r.at, 1, OB_RESIDENT, OB_PAGEABLE_MEMORY));
    assert_true(fabs((double)r.runs / runs - 1) < 0.1);
}

static void on_a_noisy_machine_nine_intervals_in_ten_hold_the_truth(void **state) {
    (void)state;
    double *widths = NULL;
    int held = 0;
    machine.cpu = noisy;
    machine.twin_factor = 1.03;
    for (machine.seed = 0; machine.seed < 16; machine.seed++) {
        machine.cpu_cell_s *= 1.05;
        run("--scenario resident --scenario round-trip");
        OB_EACH(e, break_evens) {
            assert_true(arrlen(e->crossings) <= 1);
            OB_EACH(c, e->crossings) {
                held += holds_truth(e, c);
                arrput(widths, c->threshold.high / c->threshold.low);
            }
        }
    }
    const double width = ob_quantile(widths, arrlenu(widths), 0.5);
    print_message("%d of %td intervals hold the truth; the median one spans %.2f\n", held, arrlen(widths),
                  width);
    assert_true(arrlen(widths) > 100 && held >= 0.9 * (double)arrlen(widths) && width < 1.5);
    arrfree(widths);
}

static void a_cliff_makes_a_second_crossing(void **state) {
    (void)state;
    machine.cliff_cells = 1.7e6;
    machine.cliff_factor = 0.01;
    run(SIZES);
    assert_thresholds(along_size(), 2, 1.5);
    assert_says(along_size(), OB_CROSSES, "The CPU wins from about 1,");
}

static void a_flat_line_has_a_wide_interval_and_a_low_cost(void **state) {
    (void)state;
    machine.gpu_cell_s = 0.75 * machine.cpu_cell_s;
    machine.cpu.round = 0.06;
    run(SIZES " --suite full");
    assert_thresholds(along_size(), 1, 4);
    assert_true(along_size()->crossings->ties > 0 && along_size()->crossings->cost < 0.2);
    machine.gpu_cell_s = machine.cpu_cell_s;
    machine.gpu_start_s = machine.gpu_step_s = 0;
    run(SIZES);
    assert_says(along_size(), OB_ALL_TIES, "no clear winner from 16×16");
}

static void the_search_follows_a_trend_past_its_usual_range(void **state) {
    (void)state;
    machine.gpu_start_s = 0.002;
    run(SIZES);
    assert_thresholds(along_size(), 1, 1.5);
    assert_true(along_size()->crossings->threshold.value > 4096 * 4096);
    machine.gpu_start_s = 7e-6;
    machine.pageable_cell_s = 2e-7;
    machine.gpu_step_s = 0;
    run("--scenario round-trip --host-memory pageable --set height=100 --set width=100");
    assert_thresholds(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 100), 1, 1.5);
    assert_true(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 100)->crossings->threshold.value > 2000);
}

static void a_crossing_far_beyond_the_range_is_only_foreseen(void **state) {
    (void)state;
    machine.cpu = machine.gpu = (side_noise){0};
    machine.gpu_start_s = 0.11;
    run(SIZES);
    assert_says(along_size(), OB_NEVER, "would draw level at about 34,000×34,000");
}

static void without_the_search_there_are_only_the_suites_points(void **state) {
    (void)state;
    run("--no-search");
    OB_EACH(contest, study.contests) {
        assert_false(ob_contest_searched(*contest));
    }
}

static void a_tie_at_few_steps_does_not_stop_the_narrowing(void **state) {
    (void)state;
    const char *options = "--scenario round-trip --set height=700 --set width=700";
    machine.cpu_cell_s = gpu_time_s(700 * 700, 2, OB_ROUND_TRIP, OB_PAGEABLE_MEMORY) / (2 * 700 * 700);
    run(options);
    assert_thresholds(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 700), 1, 1.4);
    machine.cpu_cell_s *= 2;
    run(options);
    assert_says(find(OB_ROUND_TRIP, OB_PAGEABLE_MEMORY, 700), OB_ALWAYS, "from steps=2,");
}

static void only_the_hopeless_are_dropped(void **state) {
    (void)state;
    run(SIZES);
    int dropped = 0;
    OB_EACH(contest, study.contests) {
        OB_EACH(c, (*contest)->cases) {
            if (!c->dropped)
                continue;
            dropped++;
            assert_string_equal(c->candidate.variant, "serial/slow");
            assert_int_equal(c->outcome, OB_CASE_SKIPPED);
            assert_non_null(strstr(c->reason, "times as long as serial/plain"));
        }
    }
    assert_true(dropped > 0);
}

static const char *cpu_variant(const ob_contest *contest) {
    return ob_case_at(contest, contest->verdicts->cpu_case)->candidate.variant;
}

// Just beyond its cliff, serial/plain is still predicted to be far ahead.
static void a_poor_prediction_does_not_cost_the_cpu_its_best(void **state) {
    (void)state;
    machine.cliff_cells = 3e5;
    machine.cliff_factor = 1000;
    machine.gpu_cell_s = 5 * machine.cpu_cell_s;
    run(SIZES);
    assert_thresholds(along_size(), 1, 1.5);
    OB_EACH(contest, study.contests) {
        const ob_params *p = &(*contest)->point.params;
        const bool beyond =
            (double)(ob_params_count(p, "height") * ob_params_count(p, "width")) > machine.cliff_cells;
        assert_string_equal(cpu_variant(*contest), beyond ? "serial/slow" : "serial/plain");
    }
}

// One step doesn't show that a cost comes only once, so the threads are predicted to stay far behind.
static void threads_that_start_slowly_still_race_at_many_steps(void **state) {
    (void)state;
    machine.threads_start_s = 0.001;
    run("--scenario round-trip --host-memory pageable --suite full --threads 2");
    int late = 0;
    OB_EACH(contest, study.contests) {
        const ob_params *p = &(*contest)->point.params;
        if (ob_params_count(p, "height") != 1024 || ob_params_count(p, "steps") < 32)
            continue;
        late++;
        assert_string_equal(cpu_variant(*contest), "pthreads/plain");
    }
    assert_true(late > 0);
}

static void the_full_suite_fills_gaps_off_the_lines(void **state) {
    (void)state;
    run("--scenario round-trip --host-memory pinned --suite full");
    int filled = 0;
    OB_EACH(contest, study.contests) {
        if (!(*contest)->verdicts || (*contest)->verdicts->origin != OB_FILLING)
            continue;
        const int64_t side = ob_params_count(&(*contest)->point.params, "height");
        filled += side > 64 && side < 256;
        assert_true(ob_params_count(&(*contest)->point.params, "steps") >= 8);
        OB_EACH(e, break_evens) {
            assert_int_not_equal(ob_params_count(&e->point.params, "height"), side);
            assert_true(ob_params_count(&e->point.params, "steps") <= 1);
        }
    }
    assert_int_equal(filled, 2);
}

static void a_resumed_search_has_little_left_to_do(void **state) {
    (void)state;
    run("");
    const int setups = machine.setups;
    run("--resume");
    assert_true(machine.setups < 1.1 * setups);
    assert_thresholds(along_size(), 1, 1.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(thresholds_hold_the_true_crossings, forget),
        cmocka_unit_test_teardown(on_a_noisy_machine_nine_intervals_in_ten_hold_the_truth, forget),
        cmocka_unit_test_teardown(a_cliff_makes_a_second_crossing, forget),
        cmocka_unit_test_teardown(a_flat_line_has_a_wide_interval_and_a_low_cost, forget),
        cmocka_unit_test_teardown(the_search_follows_a_trend_past_its_usual_range, forget),
        cmocka_unit_test_teardown(a_crossing_far_beyond_the_range_is_only_foreseen, forget),
        cmocka_unit_test_teardown(without_the_search_there_are_only_the_suites_points, forget),
        cmocka_unit_test_teardown(a_tie_at_few_steps_does_not_stop_the_narrowing, forget),
        cmocka_unit_test_teardown(threads_that_start_slowly_still_race_at_many_steps, forget),
        cmocka_unit_test_teardown(a_poor_prediction_does_not_cost_the_cpu_its_best, forget),
        cmocka_unit_test_teardown(only_the_hopeless_are_dropped, forget),
        cmocka_unit_test_teardown(the_full_suite_fills_gaps_off_the_lines, forget),
        cmocka_unit_test_teardown(a_resumed_search_has_little_left_to_do, forget),
    };
    machine = usual;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
