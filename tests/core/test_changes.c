// The gate's statistics, on made-up runs with seeded, heavy-tailed noise.
#include "stats/changes.h"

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
static double measure(double *error, double *fastest) {
    double rounds[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        rounds[i] = (0.9 + 0.2 * draw()) * (draw() < 0.1 ? 1 + 2 * draw() : 1);
    const ob_median time = ob_median_of_rounds(rounds, ROUNDS, 0.07);
    *error = hypot(*error, time.error);
    *fastest = log(ob_quantile(rounds, ROUNDS, 0) / time.value);
    return log(time.value);
}

// How many cases count as slower, or as faster, when the first variant takes `factor` times as long.
static int count_judged(double factor, bool slower) {
    ob_change changes[CASES];
    for (size_t i = 0; i < CASES; i++) {
        changes[i] = (ob_change){.drift = 0.07, .groups = {1 + i % VARIANTS, 0}};
        const double before = measure(&changes[i].error, &changes[i].fastest);
        changes[i].by =
            measure(&changes[i].error, &changes[i].fastest) - before + (i % VARIANTS ? 0 : log(factor));
        changes[i].fastest += changes[i].by;
    }
    assert_true(ob_judge_changes(changes, CASES, 0.1));
    int count = 0;
    for (size_t i = 0; i < CASES; i++)
        count += changes[i].counts && !changes[i].erratic && (changes[i].by > 0) == slower;
    return count;
}

static void noise_rarely_raises_the_alarm(void **state) {
    (void)state;
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        alarms += count_judged(1, true) > 0;
    assert_true(alarms <= TRIALS / 20);
}

static void a_doubling_and_a_halving_always_show(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_in_range(count_judged(2, true), 4, 7);
        assert_in_range(count_judged(0.5, false), 4, 7);
    }
}

static void quiet_cases_show_a_change_just_past_the_threshold(void **state) {
    (void)state;
    ob_change changes[CASES];
    for (size_t i = 0; i < CASES; i++)
        changes[i] = (ob_change){0.002 * (draw() - 0.5), 0.002, 0, {1 + i, 0}};
    changes[0].by = log(1.08);
    changes[1].by = log(1.2);
    changes[2] = (ob_change){log(1.2), 0.1, 0, {3, 0}};
    assert_true(ob_judge_changes(changes, CASES, 0.1));
    assert_false(changes[0].counts);
    assert_true(changes[1].counts);
    assert_false(changes[2].counts);
}

static void uneven_slow_downs_and_great_noise_excuse_no_doubling(void **state) {
    (void)state;
    ob_change changes[] = {{log(2), 3, 3, {1, 0}},
                           {log(100), 0, 0, {2, 0}},
                           {log(0.01), 0, 0, {3, 0}},
                           {log(1.3), 0.01, 0.01, {4, 0}}};
    assert_true(ob_judge_changes(changes, 4, 0.1));
    for (int i = 0; i < 4; i++)
        assert_true(changes[i].counts);
}

// On a noisy machine each of a doubled variant's cases can be measured well short of 2.
static void great_noise_excuses_less_of_a_group_than_of_one_case(void **state) {
    (void)state;
    ob_change changes[] = {{log(1.5), 3, 3, {1, 0}}, {log(1.7), 3, 3, {1, 0}}, {log(1.7), 3, 3, {2, 0}},
                           {0, 3, 3, {2, 0}},        {0, 3, 3, {2, 0}},        {0, 3, 3, {3, 0}}};
    assert_true(ob_judge_changes(changes, 6, 0.1));
    for (int i = 0; i < 6; i++)
        assert_int_equal(changes[i].counts, i < 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_rarely_raises_the_alarm),
        cmocka_unit_test(a_doubling_and_a_halving_always_show),
        cmocka_unit_test(quiet_cases_show_a_change_just_past_the_threshold),
        cmocka_unit_test(uneven_slow_downs_and_great_noise_excuse_no_doubling),
        cmocka_unit_test(great_noise_excuses_less_of_a_group_than_of_one_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
