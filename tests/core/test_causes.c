// Which ceiling a case is set against, and when that is named as its cause.
#include "answers/causes.h"
#include "model/containers.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static double ceiling_of(ob_ceiling c) {
    switch (c.kind) {
    case OB_READ_BANDWIDTH:
    case OB_COPY_BANDWIDTH:
    case OB_TRIAD_BANDWIDTH: return c.bytes == 0 || c.bytes > (32 << 20) ? 2e12 : 8e12;
    case OB_UPDATE_BANDWIDTH: return 4e12;
    case OB_FLOAT32_RATE: return 5e13;
    case OB_FLOAT64_RATE: return 1e12;
    case OB_LAUNCH_TIME: return 10e-6;
    case OB_QUEUED_LAUNCH_TIME: return 4e-6;
    case OB_BARRIER_TIME: return 1e-6;
    case OB_DIRECT_IN: return 10e9;
    case OB_LINK_BOTH: return 64e9;
    default: return 50e9;
    }
}

static void expect(ob_counts counts, ob_host_memory memory, double copy_s, double time_s, double share,
                   const char *words) {
    ob_machine machine = {.gpu.cache_bytes = 50 << 20};
    ob_case c = {.candidate = {"cuda/x", OB_ON_GPU, memory},
                 .samples = 5,
                 .findings = {.phases = {copy_s}, .counts = counts}};
    ob_ceiling needed[OB_MAX_NEEDED];
    for (size_t i = ob_needed_ceilings(&c, &machine, OB_NO_BOUND, needed); i-- > 0;) {
        needed[i].value = ceiling_of(needed[i]);
        ob_record_ceiling(&machine, needed[i]);
    }
    c.summary = (ob_summary){
        {time_s}, ob_fits_in_cache(&c, &machine) ? OB_IN_CACHE : 0, ob_find_cause(&c, time_s, &machine)};
    assert_float_equal(c.summary.cause.share, share, 1e-6);
    assert_int_equal(c.summary.cause.bound != OB_NO_BOUND, share >= 0.5);
    const ob_text text = ob_describe_case(&c);
    assert_string_equal(strstr(text.s, ", ") + 2, words);
    ob_machine_free(&machine);
}

static void expect_resident(ob_counts counts, double time_s, double share, const char *words) {
    expect(counts, OB_PAGEABLE_MEMORY, 0, time_s, share, words);
}

static void data_is_set_against_the_memory_that_holds_it(void **state) {
    (void)state;
    expect_resident((ob_counts){.bytes_moved = 2e9, .bytes_touched = 2e9}, 0.00125, 0.8, "bound by memory");
    expect_resident((ob_counts){.bytes_moved = 2e9, .bytes_touched = 2e7}, 0.0003125, 0.8,
                    "bound by the cache's bandwidth");
    expect_resident((ob_counts){.bytes_moved = 2e9, .bytes_touched = 1e9, .access = OB_UPDATING}, 0.000625,
                    0.8, "bound by memory");
}

static void arithmetic_is_set_against_its_own_precision(void **state) {
    (void)state;
    expect_resident((ob_counts){.flops = 1e9}, 0.00125, 0.016, "at under half of every hardware limit");
    expect_resident((ob_counts){.flops = 1e9, .float64 = true}, 0.00125, 0.8, "bound by float64 arithmetic");
}

static void launches_and_barriers_add_up(void **state) {
    (void)state;
    expect_resident((ob_counts){.launches = 11, .waits = 1}, 80e-6, 0.625, "bound by launches");
    expect_resident((ob_counts){.launches = 11, .waits = 1, .flops = 1}, 125e-6, 0.4,
                    "at under half of every hardware limit");
    expect_resident((ob_counts){.launches = 1, .waits = 1, .barriers = 90}, 125e-6, 0.8, "bound by barriers");
}

static void copies_are_set_against_their_own_way_over_the_link(void **state) {
    (void)state;
    const ob_counts counts = {.bytes_in = 1e9, .largest_copy_bytes = 1e9};
    expect(counts, OB_PINNED_MEMORY, 0.02, 0.025, 0.8, "bound by the link");
    expect(counts, OB_PAGEABLE_MEMORY, 0.1, 0.125, 0.8, "bound by copies of pageable memory");
    expect(counts, OB_PINNED_MEMORY, 0, 0.025, 0.625, "bound by the link");
}

static void a_long_staged_copy_is_set_against_the_link_itself(void **state) {
    (void)state;
    ob_case c = {.candidate = {"cuda/x", OB_ON_GPU, .copy = OB_STAGED_COPY},
                 .findings = {.phases = {1}, .counts = {.bytes_in = 1e9}}};
    ob_ceiling needed[OB_MAX_NEEDED];
    for (int is_long = 0; is_long < 2; is_long++) {
        c.findings.counts.largest_copy_bytes = is_long ? 1e9 : 1e7;
        assert_int_equal(ob_needed_ceilings(&c, &(ob_machine){0}, OB_LINK_BOUND, needed), 1);
        assert_int_equal(needed->kind, is_long ? OB_LINK_IN : OB_STAGED_IN);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_is_set_against_the_memory_that_holds_it),
        cmocka_unit_test(arithmetic_is_set_against_its_own_precision),
        cmocka_unit_test(launches_and_barriers_add_up),
        cmocka_unit_test(copies_are_set_against_their_own_way_over_the_link),
        cmocka_unit_test(a_long_staged_copy_is_set_against_the_link_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
