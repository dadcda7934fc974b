// The gate's statistics, on made-up runs with seeded, heavy-tailed noise.
#include "analysis/changes.h"

#include <offbench/random.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { VARIANTS = 10, CASES = 6 * VARIANTS, ROUNDS = 7, TRIALS = 100 };

static double draw(void) {
    static uint64_t drawn;
    return ob_unit_float(ob_random_at(7, 0, drawn++).bits[0]);
}

// Most rounds are within 10%, and one in ten takes up to three times as long.
static double measure(double *error) {
    double rounds[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        rounds[i] = (0.9 + 0.2 * draw()) * (draw() < 0.1 ? 1 + 2 * draw() : 1);
    const ob_estimate time = ob_estimate_median(rounds, ROUNDS);
    *error = hypot(*error, ob_time_error(time, rounds, ROUNDS));
    return log(time.value);
}

// How many cases get this kind when the first variant takes `factor` times as long.
static int count_judged(double factor, ob_change_kind kind) {
    ob_change changes[CASES];
    for (size_t i = 0; i < CASES; i++) {
        changes[i] = (ob_change){.groups = {1 + i % VARIANTS, 0}};
        const double before = measure(&changes[i].error);
        changes[i].by = measure(&changes[i].error) - before + (i % VARIANTS ? 0 : log(factor));
    }
    assert_true(ob_judge_changes(changes, CASES, ROUNDS, 0.1));
    int count = 0;
    for (size_t i = 0; i < CASES; i++)
        count += changes[i].kind == kind;
    return count;
}

static void noise_rarely_raises_the_alarm(void **state) {
    (void)state;
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        alarms += count_judged(1, OB_SLOWER) > 0;
    assert_true(alarms <= TRIALS / 20);
}

static void a_doubling_and_a_halving_always_show(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_in_range(count_judged(2, OB_SLOWER), 4, 7);
        assert_in_range(count_judged(0.5, OB_FASTER), 4, 7);
    }
}

static void quiet_cases_show_a_change_just_past_the_threshold(void **state) {
    (void)state;
    ob_change changes[CASES];
    for (size_t i = 0; i < CASES; i++)
        changes[i] = (ob_change){0.002 * (draw() - 0.5), 0.002, {1 + i, 0}};
    changes[0].by = log(1.08);
    changes[1].by = log(1.2);
    changes[2] = (ob_change){log(1.2), 0.1, {3, 0}};
    assert_true(ob_judge_changes(changes, CASES, ROUNDS, 0.1));
    assert_int_equal(changes[0].kind, OB_SAME);
    assert_int_equal(changes[1].kind, OB_SLOWER);
    assert_int_equal(changes[2].kind, OB_UNCLEAR);
}

static void students_quantiles_are_the_tables(void **state) {
    (void)state;
    assert_float_equal(ob_student_quantile(0.025, 1), 12.706, 1e-3);
    assert_float_equal(ob_student_quantile(0.025, 2), 4.303, 1e-3);
    assert_float_equal(ob_student_quantile(0.0005, 5), 6.869, 1e-3);
    assert_float_equal(ob_student_quantile(0.001, 30), 3.385, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_rarely_raises_the_alarm),
        cmocka_unit_test(a_doubling_and_a_halving_always_show),
        cmocka_unit_test(quiet_cases_show_a_change_just_past_the_threshold),
        cmocka_unit_test(students_quantiles_are_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
