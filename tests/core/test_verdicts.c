// Verdicts from made-up records, since a machine without a GPU can't produce one with a GPU in it.
#include "core/json.h"
#include "results/verdicts.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static json_t *add(json_t *records, const char *variant, const char *device, const char *memory,
                   const char *copy, double seconds) {
    json_t *record =
        json_pack("{ss ss ss s{si si ss*} ss ss ss ss sf s[ff] ss}", "name", variant, "workload", "w",
                  "variant", variant, "params", "steps", 1, "threads", 1, "copy", copy, "scenario",
                  "round-trip", "host_memory", memory, "device", device, "status", "ok", "median_s", seconds,
                  "ci95_s", 0.99 * seconds, 1.01 * seconds, "bound_by", copy ? "link" : "memory");
    json_object_set_new(record, "ceiling_share", json_real(0.5));
    json_array_append_new(records, record);
    return record;
}

static void the_best_correct_ranked_cases_meet(void **state) {
    (void)state;
    json_auto_t *records = json_array();
    add(records, "omp/plain", "cpu", "pageable", NULL, 8);
    json_object_set_new(add(records, "omp/fused", "cpu", "pageable", NULL, 4), "finalist", json_true());
    add(records, "pthreads/lucky", "cpu", "pageable", NULL, 3.9);
    add(records, "omp-target/plain", "gpu", "pageable", "direct", 16);
    add(records, "omp-target/plain", "gpu", "pageable", "staged", 10);
    add(records, "cuda/plain", "gpu", "pageable", "staged", 5);
    add(records, "cuda/plain", "gpu", "pinned", "direct", 2);
    add(records, "omp-target/fake", "host-offload", "pageable", "direct", 0.1);
    json_object_set_new(add(records, "cuda/lossy", "gpu", "pinned", "direct", 0.1), "status",
                        json_string("inexact"));
    json_object_set_new(add(records, "cuda/locked", "gpu", "pinned", "direct", 0.1), "unranked", json_true());
    ob_results results = ob_results_new(json_object());
    ob_add_verdicts(&results, records);
    ob_add_verdicts(&results, records); // replaces the first

    assert_int_equal(json_array_size(results.verdicts), 2);
    const json_t *pageable = json_array_get(results.verdicts, 0),
                 *pinned = json_array_get(results.verdicts, 1);
    assert_string_equal(ob_text_at(pageable, "winner"), "cpu");
    assert_true(ob_real_at(pageable, "speedup") == 0.8);
    assert_true(ob_real_at(pageable, "first_port_speedup") == 0.5);
    assert_string_equal(ob_text_at(pageable, "reason"),
                        "The CPU wins by 1.25× (1.23 to 1.27): omp/fused takes 4.00 s, bound by memory, and "
                        "cuda/plain takes 5.00 s, bound by the link.");
    assert_string_equal(ob_text_at(pinned, "winner"), "gpu");
    assert_string_equal(ob_text_at(pinned, "gpu_variant"), "cuda/plain");
    assert_true(ob_real_at(pinned, "speedup") == 2);

    assert_int_equal(json_array_size(results.ratios), 1);
    assert_string_equal(ob_text_at(json_array_get(results.ratios, 0), "copy"), "staged");
    assert_true(ob_real_at(json_array_get(results.ratios, 0), "ratio") == 0.5);
    ob_results_free(&results);
}

static void the_host_offload_device_is_no_gpu(void **state) {
    (void)state;
    json_auto_t *records = json_array();
    add(records, "omp-target/plain", "host-offload", "pageable", "direct", 1);
    ob_results results = ob_results_new(json_object());
    ob_add_verdicts(&results, records);
    assert_int_equal(json_array_size(results.verdicts), 0);
    add(records, "serial/plain", "cpu", "pageable", NULL, 8);
    ob_add_verdicts(&results, records);
    assert_string_equal(ob_text_at(json_array_get(results.verdicts, 0), "winner"), "no-gpu");
    assert_true(json_is_null(json_object_get(json_array_get(results.verdicts, 0), "speedup")));
    ob_results_free(&results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_correct_ranked_cases_meet),
        cmocka_unit_test(the_host_offload_device_is_no_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
