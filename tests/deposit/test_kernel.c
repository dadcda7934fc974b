// The maths that all variants share, against the C library and float64.
#include "source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { DRAWS = 200000 };

// Mostly next to 0 or 1, where rounding could take a weight below zero.
static float fraction(uint32_t bits) {
    const float small = ldexpf(ob_unit_float(bits), -(int)(bits % 24));
    return bits & 128 ? small : 1 - small;
}

static void weights_are_close_and_add_up_exactly(void **state) {
    (void)state;
    for (uint64_t i = 0; i < DRAWS; i++) {
        const ob_random random = ob_random_at(1, 0, i);
        const ob_float2 at = {fraction(random.bits[0]) + (float)(i % 3), fraction(random.bits[1])};
        const deposit_cloud cloud = deposit_cloud_at(at);
        const double x = (double)at.x - cloud.cell.x, y = (double)at.y - cloud.cell.y;
        uint64_t sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            const double truth = (corner % 2 ? x : 1 - x) * (corner / 2 ? y : 1 - y) * DEPOSIT_UNIT;
            assert_true(fabs(cloud.weights[corner] - truth) <= 1.5);
            sum += cloud.weights[corner];
        }
        assert_int_equal(sum, DEPOSIT_UNIT);
    }
}

static void wrapping_is_the_exact_remainder(void **state) {
    (void)state;
    for (uint64_t i = 0; i < DRAWS; i++) {
        const ob_random random = ob_random_at(2, 0, i);
        const float period = (float)(1 + random.bits[0] % 4000);
        const float x = ldexpf((float)deposit_signed(random.bits[1]), (int)(random.bits[2] % 168) - 40);
        const float rest = fmodf(x, period);
        assert_true(deposit_wrap(x, period) == (x == period ? x : rest < 0 ? rest + period : rest));
    }
}

static void the_logarithm_is_accurate(void **state) {
    (void)state;
    for (int i = 0; i < 4000; i++)
        assert_true(fabs(deposit_minus_log(exp(-i / 100.0)) - i / 100.0) < 1e-9);
}

static void a_beam_is_normal_and_a_share_moves(void **state) {
    (void)state;
    const deposit d = {
        .nx = 50, .ny = 300, .speed = 0.25, .moving = 0.3, .seed = 3, .distribution = DEPOSIT_BEAM};
    double sum = 0, squares = 0, fourths = 0, movers = 0, fastest = 0;
    for (int64_t i = 0; i < DRAWS; i++) {
        const deposit_particle p = deposit_generate(&d, i % 2, i / 2);
        const double offset = i % 3 ? p.at.x - 24.5 : p.at.y - 149.5;
        sum += offset;
        squares += pow(offset, 2);
        fourths += pow(offset, 4);
        movers += p.velocity.x != 0;
        fastest = fmax(fastest, fabsf(p.velocity.y));
    }
    assert_true(fabs(sum / DRAWS) < 0.01);
    assert_true(fabs(squares / DRAWS - 1) < 0.015);
    assert_true(fabs(fourths / DRAWS - 3) < 0.1);
    assert_true(fabs(movers / DRAWS - 0.3) < 0.005);
    assert_true(fastest > 0.249 && fastest <= 0.25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_close_and_add_up_exactly),
        cmocka_unit_test(wrapping_is_the_exact_remainder),
        cmocka_unit_test(the_logarithm_is_accurate),
        cmocka_unit_test(a_beam_is_normal_and_a_share_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
