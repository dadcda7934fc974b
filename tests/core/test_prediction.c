// The prediction against a made-up GPU whose times are known.
#include "stats/prediction.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const ob_limits limits = {2e12, 5e13, 10e-6, 4e-6, 100e9};

// A round trip at 80% of the link, with a kernel at half of the memory's bandwidth.
static ob_measured_point made_up(double bytes, double steps, double link_factor) {
    const double copy_s = 20e-6 + link_factor * bytes / 40e9, work_s = 6e-6 + steps * (4e-6 + bytes / 1e12);
    const double total_s = copy_s + work_s;
    return (ob_measured_point){{steps, 1, bytes, bytes, bytes},
                               {total_s, total_s, total_s},
                               {bytes, steps * bytes, steps, copy_s, work_s},
                               0};
}

static void it_predicts_between_and_beyond_the_points(void **state) {
    (void)state;
    const ob_measured_point points[] = {made_up(1e6, 1, 1), made_up(1e6, 1000, 1), made_up(1e9, 1, 1),
                                        made_up(1e9, 100, 1)};
    const struct {
        double bytes, steps, link_factor;
        const char *bound_by;
        bool outside;
    } questions[] = {{3e7, 2, 1, "link", false},     {3e7, 2, 0.5, "link", false},
                     {2e8, 900, 1, "memory", false}, {1e6, 300, 1, "launches", false},
                     {1e11, 1, 1, "link", true},     {1e9, 1e5, 1, "memory", true}};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        const ob_measured_point truth =
            made_up(questions[i].bytes, questions[i].steps, questions[i].link_factor);
        const ob_prediction p = ob_predict(points, 4, &truth.load, &limits, questions[i].link_factor);
        assert_true(fabs(p.time.value / truth.time.value - 1) < 0.03);
        assert_true(p.time.low <= truth.time.value && truth.time.value <= p.time.high);
        const char *largest = p.link_s > p.time.value / 2 ? "link"
                              : p.launches_s > p.memory_s ? "launches"
                                                          : "memory";
        assert_string_equal(largest, questions[i].bound_by);
        assert_int_equal(p.outside, questions[i].outside);
    }
}

// No ceiling explains this variant's 80 µs a step, so only the points can tell it from the cost of the
// bytes.
static void it_finds_a_fixed_cost_between_two_points(void **state) {
    (void)state;
    ob_measured_point points[] = {made_up(1e6, 1, 1), made_up(1e8, 1, 1), made_up(1e7, 1, 1)};
    for (ob_measured_point *a = points; a < points + 3; a++) {
        const double total_s = a->time.value + 80e-6;
        a->demand.work_s += 80e-6;
        a->time = (ob_estimate){total_s, total_s, total_s};
    }
    const ob_prediction p = ob_predict(points, 2, &points[2].load, &limits, 1);
    assert_true(fabs(p.time.value / points[2].time.value - 1) < 0.1);
}

static void points_of_one_step_promise_neither_steps_nor_arithmetic_for_nothing(void **state) {
    (void)state;
    const ob_measured_point points[] = {made_up(1e3, 1, 1), made_up(1e5, 1, 1), made_up(1e8, 1, 1)};
    ob_measured_point truth = made_up(1e4, 1000, 1);
    assert_true(fabs(ob_predict(points, 3, &truth.load, &limits, 1).time.value / truth.time.value - 1) < 0.2);
    truth = points[2];
    truth.load.step_flops = limits.flops;
    assert_true(ob_predict(points, 3, &truth.load, &limits, 1).time.value >= 1);
}

// A variant that gathers its data on the host, at 1 GB/s, and whose kernel is next to free.
static ob_measured_point gathering(double bytes, double flops_per_byte) {
    const double flops = bytes * flops_per_byte, total_s = 40e-6 + bytes / 1e9 + flops / limits.flops;
    return (ob_measured_point){
        {1, 1, bytes, bytes, flops}, {total_s, total_s, total_s}, {bytes, flops, 1, 0, total_s}, 0};
}

static void time_that_arithmetic_cannot_explain_stays_when_there_is_less_of_it(void **state) {
    (void)state;
    const ob_measured_point points[] = {gathering(1e3, 0.25), gathering(1e6, 0.25), gathering(8e6, 0.25),
                                        gathering(8e6, 500), gathering(8e6, 800)};
    const ob_measured_point truth = gathering(5e6, 30);
    assert_true(fabs(ob_predict(points, 5, &truth.load, &limits, 1).time.value / truth.time.value - 1) < 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_predicts_between_and_beyond_the_points),
        cmocka_unit_test(it_finds_a_fixed_cost_between_two_points),
        cmocka_unit_test(points_of_one_step_promise_neither_steps_nor_arithmetic_for_nothing),
        cmocka_unit_test(time_that_arithmetic_cannot_explain_stays_when_there_is_less_of_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
