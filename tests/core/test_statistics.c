#include "answers/verdicts.h"

#include <offbench/random.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Log-normal times whose true median is `median`.
static ob_estimate measure(uint64_t stream, size_t count, double median, double noise) {
    double samples[16];
    for (size_t i = 0; i < count; i++) {
        const ob_random r = ob_random_at(5, stream, i);
        const double normal =
            sqrt(-2 * log(1.0 - ob_unit_float(r.bits[0]))) * cos(2 * M_PI * ob_unit_float(r.bits[1]));
        samples[i] = median * exp(noise * normal);
    }
    return ob_interval_of(ob_median_of_rounds(samples, count, 0.1));
}

static void intervals_hold_the_truth_19_times_in_20(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    const size_t counts[] = {1, 2, 3, 9, 15};
    for (size_t c = 0; c < 5; c++) {
        int medians = 0, ratios = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            const ob_estimate a = measure(2 * trial, counts[c], 6, 0.1),
                              b = measure(2 * trial + 1, counts[c], 2, 0.1);
            const ob_estimate ratio = ob_estimate_ratio(a, b);
            medians += a.low <= 6 && 6 <= a.high;
            ratios += ratio.low <= 3 && 3 <= ratio.high;
        }
        assert_in_range(medians, TRIALS * 94 / 100, TRIALS - 1);
        assert_in_range(ratios, TRIALS * 94 / 100, TRIALS - 1);
    }
}

static void a_case_that_is_noisier_than_usual_gets_a_wider_interval(void **state) {
    (void)state;
    int held = 0;
    for (uint64_t trial = 0; trial < 1000; trial++) {
        const ob_estimate e = measure(trial, 12, 1, 0.3);
        held += e.low <= 1 && 1 <= e.high;
    }
    assert_true(held > 880);
}

static void a_few_disturbances_do_not_inflate_the_usual_noise(void **state) {
    (void)state;
    double changes[200];
    for (int i = 0; i < 200; i++)
        changes[i] = i % 10 ? 0.0002 * i : 2;
    assert_true(ob_usual_noise(changes, 200) < 0.03);
    assert_true(ob_usual_noise(NULL, 0) == 0.1);
}

static void a_win_needs_its_whole_interval_beyond_5_percent(void **state) {
    (void)state;
    assert_int_equal(ob_winner_of((ob_estimate){1.08, 1.06, 1.1}), OB_GPU_WINS);
    assert_int_equal(ob_winner_of((ob_estimate){1 / 1.08, 1 / 1.1, 1 / 1.06}), OB_CPU_WINS);
    assert_int_equal(ob_winner_of((ob_estimate){1.5, 1.04, 2}), OB_TIE);
    assert_int_equal(ob_winner_of((ob_estimate){0.5, 0.2, 1 / 1.04}), OB_TIE);
    assert_false(ob_is_level((ob_estimate){0.5, 0.2, 1.01}));
    assert_true(ob_is_level((ob_estimate){1.01, 0.97, 1.04}));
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
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(a_case_that_is_noisier_than_usual_gets_a_wider_interval),
        cmocka_unit_test(a_few_disturbances_do_not_inflate_the_usual_noise),
        cmocka_unit_test(a_win_needs_its_whole_interval_beyond_5_percent),
        cmocka_unit_test(students_quantiles_are_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
