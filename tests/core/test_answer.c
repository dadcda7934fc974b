// The answer, on made-up machines whose times are known.
#include "made_up_machine.h"

#include "answers/answer.h"

#define ONE_SIZE "--set height=2048 --set width=2048 "

static const double cells = 2048.0 * 2048;
static ob_conclusions conclusions;

static const ob_workload_answer *answer_of(const char *options) {
    run(options);
    ob_conclusions_free(&conclusions);
    conclusions = ob_conclude(&study);
    assert_int_equal(arrlen(conclusions.answers), 1);
    return conclusions.answers;
}

static int forget_answers(void **state) {
    ob_conclusions_free(&conclusions);
    return forget(state);
}

static void assert_says(const ob_workload_answer *a, const char *topic, const char *words) {
    OB_EACH(line, a->lines) {
        if (ob_same(line->topic, topic) && strstr(line->text, words))
            return;
    }
    OB_EACH(line, a->lines) {
        print_message("%s: %s\n", line->topic, line->text);
    }
    fail_msg("no line on %s has \"%s\"", topic, words);
}

static void assert_near(double value, double truth, double factor) {
    if (!(value < factor * truth && factor * value > truth))
        fail_msg("%g isn't within a factor of %g of %g", value, factor, truth);
}

static double number_after(const char *text, const char *words) {
    const char *at = strstr(text, words);
    assert_non_null(at);
    return at ? strtod(at + strlen(words), NULL) : 0;
}

static double round_trip_s(double steps, ob_host_memory memory) {
    return gpu_time_s(cells, steps, OB_ROUND_TRIP, memory);
}

// From how many steps the CPU takes `factor` times as long as the GPU.
static double true_steps(double factor) {
    double steps = 1;
    while (cpu_time_s(cells, steps) < factor * round_trip_s(steps, OB_PAGEABLE_MEMORY))
        steps++;
    return steps;
}

static void it_is_about_the_point_that_was_asked_for(void **state) {
    (void)state;
    machine.has_first_port = true;
    const ob_workload_answer *a = answer_of(ONE_SIZE);
    const double gpu_s = round_trip_s(1, OB_PAGEABLE_MEMORY);
    assert_string_equal(a->at, "2,048×2,048 and steps=1");
    assert_int_equal(a->winner, OB_CPU_WINS);
    assert_near(a->speedup.value, cpu_time_s(cells, 1) / gpu_s, 1.1);
    assert_near(a->speedup_today.value, 3 * cpu_time_s(cells, 1) / gpu_s, 1.1);
    assert_near(number_after(a->pays, "steps="), true_steps(1), 1.15);
    assert_says(a, "verdict", "Copies included, the GPU pays from");
    assert_says(a, "gain", "slower than today's code (omp/plain");
    assert_says(a, "why", "Copies take 100% of the GPU's time");
    assert_null(a->cheaper);

    const ob_change truths[] = {{OB_KEEP_DATA, gpu_s / gpu_time_s(cells, 1, OB_RESIDENT, OB_PAGEABLE_MEMORY)},
                                {OB_TUNE_CPU, 3},
                                {OB_PIN_MEMORY, gpu_s / round_trip_s(1, OB_PINNED_MEMORY)}};
    assert_int_equal(arrlen(a->changes), 3);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(a->changes[i].kind, truths[i].kind);
        assert_near(a->changes[i].gain, truths[i].gain, 1.1);
    }
}

static void a_change_that_gains_nothing_is_not_offered(void **state) {
    (void)state;
    machine.pinned_cell_s = machine.pageable_cell_s;
    const ob_workload_answer *a = answer_of(ONE_SIZE "--no-search --scenario round-trip");
    assert_int_equal(arrlen(a->changes), 1);
    assert_int_equal(a->changes->kind, OB_KEEP_DATA);
    assert_says(a, "verdict", "doesn't pay at 2,048×2,048.");
}

static void with_the_size_left_open_it_is_about_the_largest(void **state) {
    (void)state;
    const ob_workload_answer *a = answer_of("--scenario resident --set steps=1");
    assert_string_equal(a->at, "2,048×2,048");
    assert_says(a, "verdict", "With the data kept there, the GPU pays from about 3");
    assert_says(a, "start-up", "such runs repay");
    assert_null(a->changes);
    a = answer_of("--scenario round-trip --host-memory pageable --set steps=1");
    assert_says(a, "verdict", "doesn't pay anywhere measured, up to 2,048×2,048.");
    assert_string_equal(a->pays, "at no point measured");
}

static void a_win_that_ends_is_told_with_its_end(void **state) {
    (void)state;
    machine.gpu_cell_s = 2e-11;
    machine.threads_start_s = 40e-6;
    assert_says(answer_of("--scenario resident --set steps=1"), "verdict", ") up to about");
}

static void the_gpu_is_cheaper_where_it_is_faster_by_more_than_it_is_dearer(void **state) {
    (void)state;
    const ob_workload_answer *a =
        answer_of(ONE_SIZE "--scenario round-trip --host-memory pageable --price cpu=0.5,gpu=0.75");
    assert_near(number_after(a->cheaper, "steps="), true_steps(1.5), 1.1);
    assert_near(a->cpu.cost, cpu_time_s(cells, 1) * 0.5 / 3600, 1.1);
    assert_near(a->gpu.cost, round_trip_s(1, OB_PAGEABLE_MEMORY) * 0.75 / 3600, 1.1);
    assert_says(a, "cost", "1,000,000 runs cost 0.05");

    study.context.price.gpu = 50;
    ob_conclusions_free(&conclusions);
    conclusions = ob_conclude(&study);
    assert_says(conclusions.answers, "cost", "isn't clearly cheaper anywhere measured");
    assert_says(conclusions.answers, "cost", "takes 100× the CPU's speed");
}

#define ONE_CONTEST ONE_SIZE "--set steps=1 --scenario round-trip --host-memory pageable "

static void the_gpus_energy_includes_its_hosts(void **state) {
    (void)state;
    machine.cpu_watts = 200;
    machine.host_watts = 100;
    machine.gpu_watts = 300;
    assert_true(answer_of(ONE_CONTEST)->gpu.joules == 0);
    const char *const ways[] = {"--energy", "--suite full", "--cpu-watts 999"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const ob_workload_answer *a = answer_of(ob_format(ONE_CONTEST "%s", ways[i]).s);
        assert_near(a->cpu.joules, 200 * a->cpu.time.value, 1.001);
        assert_near(a->gpu.joules, 400 * a->gpu.time.value, 1.001);
        assert_says(a, "energy", "mJ. On the GPU: 4.");
    }
}

static void without_the_hosts_counter_energy_is_unknown_or_assumed(void **state) {
    (void)state;
    machine.gpu_watts = 300;
    const ob_workload_answer *a = answer_of(ONE_CONTEST "--energy");
    assert_true(a->cpu.joules == 0 && a->gpu.joules == 0);
    assert_says(a, "energy", "CPU: unknown. On the GPU: unknown, as the GPU's part is 3.");
    a = answer_of(ONE_CONTEST "--cpu-watts 150");
    assert_near(a->gpu.joules, 450 * a->gpu.time.value, 1.001);
    assert_says(a, "energy", "mJ (assumed). On the GPU");
    assert_says(a, "energy", " J (assumed).");
}

static void a_case_that_goes_wrong_while_metered_loses_its_time(void **state) {
    (void)state;
    machine.meter_status = OB_TIMEOUT;
    assert_int_equal(answer_of(ONE_CONTEST "--energy")->winner, OB_CPU_WINS);
    machine.meter_status = OB_WRONG;
    assert_int_equal(try_run(ONE_CONTEST "--energy"), 1);
    assert_int_equal(study.contests[0]->verdicts->winner, OB_NO_GPU_MEASURED);
}

// Its CPU takes 2.5 ns a cell and step, and the recorded GPU some hundred microseconds for 64 small steps.
static void an_estimate_says_how_sure_it_is(void **state) {
    (void)state;
    machine.has_first_port = true;
    machine.cpu_cell_s = 2.5e-9 / 3;
    const char *const cpu_alone =
        "--variant omp --scenario round-trip --set steps=64 --set width=64 --sweep height=";
    const ob_workload_answer *a = answer_of(ob_format("%s1..4096", cpu_alone).s);
    assert_says(
        a, "verdict",
        "would probably pay from 32×64 and steps=64 (not at 4×64 and steps=64; at the latest from 128×64");
    assert_says(a, "measure", "bundle");
    assert_int_equal(arrlen(a->estimate.points), 13);
    assert_true(a->winner == OB_NO_GPU_MEASURED && a->estimate.own.winner == OB_GPU_WINS);
    assert_says(answer_of(ob_format("%s1..32", cpu_alone).s), "verdict", "at worst not at all");
    assert_says(answer_of(ob_format("%s16", cpu_alone).s), "verdict", "would probably not pay at 16×64");
    assert_says(answer_of(ob_format("%s1,2", cpu_alone).s), "verdict", "would not pay at the largest size");
    assert_null(answer_of(ONE_CONTEST)->estimate.model.gpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_is_about_the_point_that_was_asked_for, forget_answers),
        cmocka_unit_test_teardown(a_change_that_gains_nothing_is_not_offered, forget_answers),
        cmocka_unit_test_teardown(with_the_size_left_open_it_is_about_the_largest, forget_answers),
        cmocka_unit_test_teardown(a_win_that_ends_is_told_with_its_end, forget_answers),
        cmocka_unit_test_teardown(the_gpu_is_cheaper_where_it_is_faster_by_more_than_it_is_dearer,
                                  forget_answers),
        cmocka_unit_test_teardown(the_gpus_energy_includes_its_hosts, forget_answers),
        cmocka_unit_test_teardown(without_the_hosts_counter_energy_is_unknown_or_assumed, forget_answers),
        cmocka_unit_test_teardown(a_case_that_goes_wrong_while_metered_loses_its_time, forget_answers),
        cmocka_unit_test_teardown(an_estimate_says_how_sure_it_is, forget_answers),
    };
    machine = usual;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
