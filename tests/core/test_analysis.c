#include "analysis/verdict.h"

#include <offbench/random.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void intervals_lie_between_the_tabulated_ranks(void **state) {
    (void)state;
    const size_t ranks[][3] = {{6, 1, 6}, {9, 2, 8}, {15, 4, 12}, {30, 10, 21}, {100, 40, 61}};
    for (size_t row = 0; row < 5; row++) {
        double samples[100];
        const size_t count = ranks[row][0];
        for (size_t i = 0; i < count; i++)
            samples[i] = (double)(count - i);
        const ob_estimate e = ob_estimate_median(samples, count);
        assert_true(e.value == (double)(count + 1) / 2);
        assert_int_equal(e.low, ranks[row][1]);
        assert_int_equal(e.high, ranks[row][2]);
    }
}

// Log-normal times whose true median is `median`.
static ob_estimate measure(uint64_t stream, size_t count, double median) {
    double samples[16];
    for (size_t i = 0; i < count; i++) {
        const ob_random r = ob_random_at(5, stream, i);
        const double normal =
            sqrt(-2 * log(1.0 - ob_unit_float(r.bits[0]))) * cos(2 * M_PI * ob_unit_float(r.bits[1]));
        samples[i] = median * exp(0.1 * normal);
    }
    return ob_estimate_median(samples, count);
}

static void intervals_hold_the_truth_19_times_in_20(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    const size_t counts[] = {2, 3, 6, 9, 15};
    for (size_t c = 0; c < 5; c++) {
        int medians = 0, ratios = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            const ob_estimate a = measure(2 * trial, counts[c], 6), b = measure(2 * trial + 1, counts[c], 2);
            const ob_estimate ratio = ob_estimate_ratio(a, b);
            medians += a.low <= 6 && 6 <= a.high;
            ratios += ratio.low <= 3 && 3 <= ratio.high;
        }
        assert_in_range(medians, TRIALS * 94 / 100, TRIALS * 98 / 100);
        assert_in_range(ratios, TRIALS * 94 / 100, TRIALS - 1);
    }
}

static void a_win_needs_5_percent_and_a_clear_interval(void **state) {
    (void)state;
    assert_string_equal(ob_winner((ob_estimate){1.06, 1.01, 1.1}), "gpu");
    assert_string_equal(ob_winner((ob_estimate){0.94, 0.9, 0.99}), "cpu");
    assert_string_equal(ob_winner((ob_estimate){1.04, 1.03, 1.05}), "tie");
    assert_string_equal(ob_winner((ob_estimate){0.96, 0.955, 0.97}), "tie");
    assert_string_equal(ob_winner((ob_estimate){1.5, 0.99, 2}), "tie");
    assert_string_equal(ob_winner((ob_estimate){0.5, 0.2, 1.01}), "tie");
}

static void expect_bound(ob_demand demand, const char *by, double share) {
    const ob_limits limits = {50e9, 25e9, 2e12, 5e13, 10e-6, 4e-6, 64e9};
    const ob_bound bound = ob_find_bound(&demand, &limits);
    assert_string_equal(bound.by, by);
    assert_true(fabs(bound.share - share) < 1e-9);
}

static void the_tightest_ceiling_binds(void **state) {
    (void)state;
    expect_bound((ob_demand){1e9, 1e9, 2e9, 1e9, 1, 1, .copy_s = 0.1, .work_s = 0.002}, "link", 0.6);
    expect_bound((ob_demand){1e9, 1e9, 2e9, 1e9, 1, 1, .work_s = 0.0625}, "link", 0.5);
    expect_bound((ob_demand){0, 0, 2e9, 1e9, 1, 1, .work_s = 0.002}, "memory", 0.5);
    expect_bound((ob_demand){0, 0, 2e9, 1e11, 1, 1, .work_s = 0.008}, "arithmetic", 0.25);
    expect_bound((ob_demand){0, 0, 0, 1e6, 11, 1, .work_s = 100e-6}, "launches", 0.5);
    expect_bound((ob_demand){0, 0, 2e9, 1e10, 1, 1, .work_s = 0.0005, .in_cache = true}, "arithmetic", 0.4);
    expect_bound((ob_demand){0, 0, 2e9, 1e6, 1, 1, .work_s = 0.0005, .in_cache = true}, "memory", 2);
    expect_bound((ob_demand){0, 0, 2e9, 1e9, 1, 1, .work_s = 0.002, .in_cache = true}, "memory", 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_lie_between_the_tabulated_ranks),
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(a_win_needs_5_percent_and_a_clear_interval),
        cmocka_unit_test(the_tightest_ceiling_binds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
