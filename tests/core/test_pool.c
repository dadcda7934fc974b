#include "host/machine.h"
#include "host/pool.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROUNDS = 101, MOST_THREADS = 5 };

// Each round, every thread takes its neighbour's number and adds one.
static void pass_round(void *argument, int thread, int threads) {
    int(*numbers)[MOST_THREADS] = argument;
    for (int round = 0; round < ROUNDS; round++) {
        numbers[1 - round % 2][thread] = numbers[round % 2][(thread + 1) % threads] + 1;
        ob_pool_barrier();
    }
}

static void the_pool_keeps_step_through_rests_and_new_sizes(void **state) {
    (void)state;
    assert_int_equal(ob_machine_open(), OB_OK);
    const int sizes[] = {2, 2, 5, 1, 3, 2};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        int numbers[2][MOST_THREADS] = {{0, 1000, 2000, 3000, 4000}};
        assert_int_equal(ob_pool_wake(sizes[i]), OB_OK);
        ob_pool_run(pass_round, numbers);
        assert_int_equal(ob_pool_rest(), OB_OK);
        for (int thread = 0; thread < sizes[i]; thread++)
            assert_int_equal(numbers[1][thread], (thread + ROUNDS) % sizes[i] * 1000 + ROUNDS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_pool_keeps_step_through_rests_and_new_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
