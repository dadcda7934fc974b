// Every test runs on every backend that this machine has. With the argument "large" it also takes an array
// over 4 GiB, and fails unless both GPU backends have a GPU.
#include "procedures.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static ob_backend_id usable[OB_AUTO + 1];
static int usable_count;
static bool large;
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define EACH_BACKEND(backend)                                                                                \
    for (ob_backend_id *at = usable, backend; at < usable + usable_count && (backend = *at, true); at++)
// NOLINTEND(bugprone-macro-parentheses)

static bool is_gpu(ob_backend_id backend) {
    return backend == OB_OMP_TARGET || backend == OB_CUDA;
}

static void configure(int threads, size_t cap) {
    const ob_settings settings = {.threads = threads, .gpu_memory_bytes = cap, .host_offload = !large};
    assert_int_equal(ob_configure(&settings), OB_OK);
}

// Word i holds i, and one more word guards the end.
static uint32_t *numbered(size_t words) {
    uint32_t *array = malloc((words + 1) * sizeof *array);
    assert_non_null(array);
    for (size_t i = 0; i <= words; i++)
        array[i] = (uint32_t)i;
    return array;
}

static bool has_added(const uint32_t *array, size_t words, uint32_t amount) {
    bool right = array[words] == (uint32_t)words;
    for (size_t i = 0; i < words; i++)
        right &= array[i] == (uint32_t)i + amount;
    return right;
}

static ob_status add_to(ob_backend_id backend, uint32_t *array, size_t count, size_t words, uint32_t amount) {
    const addition a = {words, amount};
    return ob_for_each_with(backend, add, array, count, words * sizeof *array, &a, sizeof a);
}

static void expect_addition(ob_backend_id backend, size_t count, size_t words) {
    uint32_t *array = numbered(count * words);
    assert_int_equal(add_to(backend, array, count, words, 19), OB_OK);
    assert_true(has_added(array, count * words, 19));
    assert_true(backend == OB_AUTO ? ob_last_backend() < OB_AUTO : ob_last_backend() == backend);
    free(array);
}

static void any_count_and_size(void **state) {
    (void)state;
    const size_t shapes[][2] = {{0, 1},  {1, 1},   {2, 3},     {1001, 1},
                                {77, 2}, {301, 4}, {70001, 7}, {3, 1 << 20}};
    configure(5, 0);
    EACH_BACKEND(backend)
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
            expect_addition(backend, shapes[i][0], shapes[i][1]);
}

static void a_packed_struct_at_an_odd_address(void **state) {
    (void)state;
    enum { COUNT = 50001 };
    assert_int_equal(sizeof(odd_record), 13);
    configure(0, 0);
    EACH_BACKEND(backend) {
        char *memory = malloc(1 + COUNT * sizeof(odd_record));
        odd_record *records = (odd_record *)(memory + 1);
        for (int i = 0; i < COUNT; i++)
            records[i] = (odd_record){(uint8_t)i, UINT32_MAX, (float)(i % 100)};
        assert_int_equal(ob_for_each(backend, change_odd, records, COUNT, sizeof *records), OB_OK);
        for (int i = 0; i < COUNT; i++)
            assert_true(records[i].tag == (uint8_t)i && records[i].sum == (uint64_t)UINT32_MAX + (uint8_t)i &&
                        fabs(records[i].value - exp(sin(i % 100))) < 1e-5);
        free(memory);
    }
}

static void an_array_larger_than_the_cap_is_streamed(void **state) {
    (void)state;
    configure(0, 10000);
    EACH_BACKEND(backend) {
        expect_addition(backend, 9001, 5);
        uint32_t *array = numbered(6000);
        if (is_gpu(backend)) {
            assert_int_equal(ob_keep(backend, array, 24000), OB_TOO_BIG);
            assert_int_equal(add_to(backend, array, 2, 3000, 1), OB_TOO_BIG);
        }
        assert_true(has_added(array, 6000, 0));
        free(array);
    }
}

static void an_array_over_4_gib(void **state) {
    (void)state;
    if (!large)
        skip();
    const size_t count = ((size_t)1 << 28) + 12345;
    uint32_t *array = numbered(4 * count), added = 0;
    configure(0, 64 << 20);
    EACH_BACKEND(backend) {
        assert_int_equal(add_to(backend, array, count, 4, 1U << added), OB_OK);
        added++;
    }
    configure(0, 0);
    assert_int_equal(ob_keep(OB_CUDA, array, 16 * count), OB_OK);
    assert_int_equal(add_to(OB_CUDA, array, count, 4, 1), OB_OK);
    assert_int_equal(ob_fetch(array), OB_OK);
    assert_int_equal(ob_drop(array), OB_OK);
    assert_true(has_added(array, 4 * count, 1U << added));
    free(array);
}

static void a_kept_array_stays_on_the_device(void **state) {
    (void)state;
    configure(0, 0);
    EACH_BACKEND(backend) {
        if (backend == OB_AUTO)
            continue;
        uint32_t *array = numbered(1000);
        assert_int_equal(ob_keep(backend, array, 4000), OB_OK);
        assert_int_equal(add_to(backend, array, 1000, 1, 1), OB_OK);
        assert_int_equal(add_to(OB_AUTO, array, 300, 2, 2), OB_OK);
        assert_int_equal(ob_last_backend(), backend);
        assert_int_equal(add_to(backend, array + 600, 400, 1, 2), OB_OK);
        assert_true(has_added(array, 1000, is_gpu(backend) ? 0 : 3));

        assert_int_equal(add_to(backend == OB_SERIAL ? OB_PTHREADS : OB_SERIAL, array, 10, 1, 9),
                         OB_BAD_INPUT);
        assert_int_equal(add_to(backend, array + 1, 1000, 1, 9), OB_BAD_INPUT);
        assert_int_equal(ob_keep(backend, array + 1, 4), OB_BAD_INPUT);
        assert_int_equal(ob_fetch(array), OB_OK);
        assert_true(has_added(array, 1000, 3));
        assert_int_equal(ob_drop(array), OB_OK);
        assert_int_equal(ob_fetch(array), OB_BAD_INPUT);
        free(array);
    }
}

static void increment(void *record, const void *arguments) {
    (void)arguments;
    ++*(uint32_t *)record;
}

static void an_ordinary_function_runs_on_the_cpu_alone(void **state) {
    (void)state;
    configure(0, 0);
    EACH_BACKEND(backend) {
        uint32_t *array = numbered(999);
        assert_int_equal(ob_for_each(backend, increment, array, 999, 4),
                         is_gpu(backend) ? OB_UNAVAILABLE : OB_OK);
        assert_true(has_added(array, 999, !is_gpu(backend)));
        free(array);
    }
}

static void what_is_refused_leaves_the_array_alone(void **state) {
    (void)state;
    uint32_t *array = numbered(10);
    assert_int_equal(ob_for_each(OB_SERIAL, increment, array, SIZE_MAX / 4 + 2, 4), OB_BAD_INPUT);
    assert_int_equal(ob_for_each(OB_SERIAL, increment, array, 10, 0), OB_BAD_INPUT);
    assert_int_equal(ob_for_each(OB_SERIAL, NULL, array, 10, 4), OB_BAD_INPUT);
    assert_int_equal(ob_for_each(OB_SERIAL, increment, NULL, 10, 4), OB_BAD_INPUT);
    assert_int_equal(ob_for_each((ob_backend_id)7, increment, array, 10, 4), OB_BAD_INPUT);
    // Without leave to use the host offload device, a GPU backend has a GPU or is refused.
    const ob_settings strict = {0};
    assert_int_equal(ob_configure(&strict), OB_OK);
    const bool has_gpu = access("/dev/nvidiactl", F_OK) == 0;
    for (ob_backend_id backend = OB_OMP_TARGET; backend <= OB_CUDA && !has_gpu; backend++) {
        assert_int_equal(add_to(backend, array, 10, 1, 1), OB_UNAVAILABLE);
        assert_non_null(strstr(ob_message(), ob_backend_name(backend)));
    }
    assert_true(has_added(array, 10, 0));
    free(array);
}

static void *call_each_backend(void *array) {
    bool right = true;
    for (int round = 0; round < 3; round++)
        EACH_BACKEND(backend)
            right &= add_to(backend, array, 100000, 2, 1) == OB_OK;
    return right ? array : NULL;
}

static void several_threads_call_at_once(void **state) {
    (void)state;
    enum { CALLERS = 4 };
    configure(2, 0);
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, call_each_backend, numbered(200000)), 0);
    for (int i = 0; i < CALLERS; i++) {
        void *array = NULL;
        assert_int_equal(pthread_join(callers[i], &array), 0);
        assert_true(array && has_added(array, 200000, 3 * (uint32_t)usable_count));
        free(array);
    }
}

int main(int argc, char **argv) {
    large = argc > 1 && strcmp(argv[1], "large") == 0;
    const ob_settings settings = {.host_offload = !large};
    if (ob_configure(&settings) != OB_OK)
        return 1;
    for (ob_backend_id backend = OB_SERIAL; backend <= OB_AUTO; backend++) {
        if (add_to(backend, NULL, 0, 1, 0) == OB_OK)
            usable[usable_count++] = backend;
        else
            printf("left out: %s\n", ob_message());
    }
    if (usable_count < (large ? 6 : 3))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_and_size),
        cmocka_unit_test(a_packed_struct_at_an_odd_address),
        cmocka_unit_test(an_array_larger_than_the_cap_is_streamed),
        cmocka_unit_test(an_array_over_4_gib),
        cmocka_unit_test(a_kept_array_stays_on_the_device),
        cmocka_unit_test(an_ordinary_function_runs_on_the_cpu_alone),
        cmocka_unit_test(what_is_refused_leaves_the_array_alone),
        cmocka_unit_test(several_threads_call_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
