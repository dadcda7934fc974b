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

// The CPU takes 1 s, after a race that was `change` times as slow.
static json_t *add_contest(ob_results *results, const char *workload, double change, double speedup) {
    json_auto_t *records = json_array();
    json_t *cpu = add(records, "omp/plain", "cpu", "pageable", NULL, 1);
    add(records, "cuda/plain", "gpu", "pageable", "direct", 1 / speedup);
    json_object_set_new(cpu, "medians_s", json_pack("[ff]", change, 1.0));
    for (size_t i = 0; i < 2; i++) {
        json_t *record = json_array_get(records, i);
        const int number = (int)json_object_size(results->cases);
        json_object_update_new(record,
                               json_pack("{ss ss sb s{si}}", "name", ob_format("%d", number).s, "workload",
                                         workload, "finalist", true, "params", "steps", number / 2));
        json_object_set(results->cases, ob_text_at(record, "name"), record);
    }
    ob_add_verdicts(results, records);
    return json_array_get(results->verdicts, json_array_size(results->verdicts) - 1);
}

static void the_gpu_must_win_by_more_than_the_cpu_drifts(void **state) {
    (void)state;
    ob_results results = ob_results_new(json_object());
    const json_t *narrow = add_contest(&results, "w", 1, 1.2), *wide = add_contest(&results, "w", 1, 1.6),
                 *lost = add_contest(&results, "w", 1, 0.9);
    for (int i = 0; i < 6; i++)
        add_contest(&results, "w", 1.02, 3);
    add_contest(&results, "w", 1.3, 3);
    ob_allow_for_drift(&results, "w");
    assert_true(ob_real_at(narrow, "cpu_drift") == 1.02); // one in ten may be chance
    assert_string_equal(ob_text_at(narrow, "winner"), "gpu");

    add_contest(&results, "w", 1 / 1.4, 3);
    ob_allow_for_drift(&results, "w");
    assert_true(ob_real_at(narrow, "cpu_drift") == 1.3);
    assert_string_equal(ob_text_at(narrow, "winner"), "tie");
    assert_true(ob_real_at(narrow, "speedup") == 1.2);
    assert_null(json_object_get(narrow, "runs_to_repay"));
    assert_string_equal(ob_text_at(lost, "winner"), "cpu");
    assert_non_null(strstr(ob_text_at(lost, "reason"), "The CPU wins by 1.11× (1.10 to 1.44)"));

    for (int i = 0; i < 5; i++)
        add_contest(&results, "w", 8, 3);
    ob_allow_for_drift(&results, "w");
    assert_true(ob_real_at(wide, "cpu_drift") == 1.5);
    assert_string_equal(ob_text_at(wide, "winner"), "gpu");
    ob_results_free(&results);
}

static void a_workload_has_its_own_drift_or_that_of_the_run(void **state) {
    (void)state;
    ob_results results = ob_results_new(json_object());
    const json_t *calm = add_contest(&results, "calm", 1, 2), *wild = add_contest(&results, "wild", 1.4, 2);
    for (int i = 0; i < 10; i++)
        add_contest(&results, "w", 1.1, 2);
    ob_allow_for_drift(&results, "wild");
    assert_true(ob_real_at(wild, "cpu_drift") == 1.4 && ob_real_at(calm, "cpu_drift") == 1);
    ob_allow_for_drift(&results, "calm");
    assert_true(ob_real_at(calm, "cpu_drift") == 1.1);
    ob_results_free(&results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_correct_ranked_cases_meet),
        cmocka_unit_test(the_host_offload_device_is_no_gpu),
        cmocka_unit_test(the_gpu_must_win_by_more_than_the_cpu_drifts),
        cmocka_unit_test(a_workload_has_its_own_drift_or_that_of_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
