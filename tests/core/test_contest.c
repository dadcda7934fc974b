// Contests on made-up machines whose true speed-ups are known.
#include "made_up_machine.h"

#include "answers/verdicts.h"

#define ONE_POINT "--scenario resident --set steps=1 --set height=700 --set width=700 --no-search"
#define SIDES "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25"
#define MANY_POINTS "--scenario resident --sweep height=" SIDES " --sweep width=" SIDES

static void set_speedup(double speedup) {
    machine.gpu_cell_s = machine.cpu_cell_s / speedup;
    machine.gpu_start_s = machine.gpu_step_s = 0;
}

static const ob_case *case_of(const char *variant) {
    OB_EACH(c, study.contests[0]->cases) {
        if (ob_same(c->candidate.variant, variant))
            return c;
    }
    fail_msg("no case of %s", variant);
    return NULL;
}

// Shares of the verdicts.
typedef struct score {
    double wins[OB_NO_GPU_MEASURED], held;
} score;

static score score_many(double speedup, side_noise cpu, side_noise gpu) {
    set_speedup(speedup);
    machine.twin_factor = 1.03;
    machine.cpu = cpu;
    machine.gpu = gpu;
    run(MANY_POINTS);
    score s = {{0}, 0};
    const double each = 1 / (double)arrlen(study.contests);
    OB_EACH(contest, study.contests) {
        const ob_verdict *v = (*contest)->verdicts;
        s.wins[v->winner] += each;
        s.held += each * (v->speedup.low <= speedup && speedup <= v->speedup.high);
    }
    print_message("speed-up %g: the CPU wins %.1f%% and the GPU %.1f%%; %.1f%% of the intervals hold it\n",
                  speedup, 100 * s.wins[OB_CPU_WINS], 100 * s.wins[OB_GPU_WINS], 100 * s.held);
    return s;
}

// Each side takes its turn as the noisy one.
static void level_sides_rarely_get_a_winner(void **state) {
    (void)state;
    const side_noise quiet = {0.02}, wild = {0.2, 0.1, 0.1};
    const side_noise machines[][2] = {
        {noisy, quiet}, {quiet, noisy}, {noisy, noisy}, {wild, quiet}, {quiet, wild}};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        const score s = score_many(1, machines[i][0], machines[i][1]);
        assert_true(s.wins[OB_CPU_WINS] + s.wins[OB_GPU_WINS] <= 0.01);
        assert_true(s.held >= 0.9);
    }
}

static void both_sides_win_alike_by_the_same_lead(void **state) {
    (void)state;
    const side_noise quiet = {0.02};
    const score gpu = score_many(1.25, noisy, quiet), cpu = score_many(1 / 1.25, noisy, quiet);
    assert_true(gpu.wins[OB_GPU_WINS] > 0.75 && cpu.wins[OB_CPU_WINS] > 0.75);
    assert_true(fabs(gpu.wins[OB_GPU_WINS] - cpu.wins[OB_CPU_WINS]) < 0.15);
    assert_true(gpu.wins[OB_CPU_WINS] == 0 && cpu.wins[OB_GPU_WINS] == 0);
    assert_true(gpu.held >= 0.9 && cpu.held >= 0.9 && score_many(4, noisy, noisy).held >= 0.9);
}

static void rounds_go_where_they_can_change_the_answer(void **state) {
    (void)state;
    set_speedup(4);
    run(ONE_POINT);
    assert_int_equal(ob_case_rounds(case_of("serial/slow")), 1);
    assert_int_equal(ob_case_rounds(case_of("serial/plain")), 3);
    set_speedup(1.05);
    run(ONE_POINT);
    assert_int_equal(ob_case_rounds(case_of("serial/slow")), 1);
    assert_int_equal(ob_case_rounds(case_of("cuda/plain")), 12);
    assert_non_null(strstr(study.contests[0]->verdicts->reason, "No clear winner"));
    set_speedup(4);
    run(ONE_POINT " --rounds 5");
    OB_EACH(c, study.contests[0]->cases) {
        assert_int_equal(ob_case_rounds(c), 5);
    }
}

static void a_disturbed_first_round_does_not_cost_a_side_its_win(void **state) {
    (void)state;
    set_speedup(1 / 1.3);
    machine.twin_factor = 1.7;
    machine.first_setup_factor = 2.8;
    run(ONE_POINT);
    const ob_verdict *v = study.contests[0]->verdicts;
    assert_ptr_equal(ob_case_at(study.contests[0], v->cpu_case), case_of("serial/plain"));
    assert_int_equal(v->winner, OB_CPU_WINS);
}

static void a_busy_host_widens_the_interval_and_does_not_shift_it(void **state) {
    (void)state;
    set_speedup(2);
    machine.cpu = machine.gpu = (side_noise){0};
    run(ONE_POINT);
    const ob_estimate calm = study.contests[0]->verdicts->speedup;
    machine.cpu_flags = OB_BUSY;
    run(ONE_POINT);
    const ob_estimate busy = study.contests[0]->verdicts->speedup;
    assert_true(busy.value == calm.value && busy.low < 0.9 * calm.low);
    assert_float_equal(busy.low * busy.high, 4, 1e-3);
    assert_true(case_of("serial/plain")->summary.flags & OB_BUSY);
}

static void the_first_port_has_an_interval_and_the_first_run_is_the_first(void **state) {
    (void)state;
    machine.has_first_port = true;
    run("--scenario round-trip --host-memory pageable --set steps=1 --set height=700 --set width=700 "
        "--no-search");
    const ob_estimate port = study.contests[0]->verdicts->first_port;
    const double truth = cpu_time_s(490000, 1) / gpu_time_s(490000, 1, OB_ROUND_TRIP, OB_PAGEABLE_MEMORY) / 2;
    assert_true(port.low < truth && truth < port.high && port.high < 1.6 * port.low);
    assert_true(ob_case_rounds(case_of("serial/plain")) > 1);
    assert_true(case_of("serial/plain")->findings.setup.first_run_s == 1e-9);
    assert_float_equal(study.contests[0]->ratios->ratio.value, 1.0 / 6, 0.02);
}

static void only_the_ceilings_that_a_run_needs_are_measured(void **state) {
    (void)state;
    run(ONE_POINT " --variant serial/plain");
    assert_int_equal(machine.ceilings, 2);
    OB_EACH(ceiling, study.context.machine.ceilings) {
        assert_true(ceiling->kind <= OB_UPDATE_BANDWIDTH && ob_same(ceiling->owner, OB_CPU_OWNER));
    }
}

static void a_resumed_run_retries_a_time_out_and_takes_the_rounds_that_are_owed(void **state) {
    (void)state;
    machine.gpu_status = OB_TIMEOUT;
    assert_int_equal(try_run(ONE_POINT), 1);
    assert_int_equal(study.contests[0]->verdicts->winner, OB_NO_GPU_MEASURED);
    const double first_s = case_of("serial/plain")->rounds->time_s;
    machine.gpu_status = OB_OK;
    run(ONE_POINT " --resume");
    assert_int_equal(study.contests[0]->verdicts->winner, OB_GPU_WINS);
    assert_int_equal(ob_case_rounds(case_of("cuda/plain")), 3);
    assert_true(case_of("serial/plain")->rounds->time_s == first_s);
    machine.setups = 0;
    run(ONE_POINT " --resume");
    assert_int_equal(machine.setups, 0);
}

static ob_case timed(const char *variant, ob_place device, ob_host_memory memory, int rounds, double time_s) {
    ob_case c = {.candidate = {variant, device, memory, .threads = 1},
                 .samples = 2,
                 .summary.time = {time_s, 0.99 * time_s, 1.01 * time_s}};
    for (int i = 0; i < rounds; i++)
        arrput(c.rounds, (ob_round){time_s});
    return c;
}

static void only_correct_ranked_cases_on_real_devices_meet(void **state) {
    (void)state;
    ob_contest *contest = ob_open_contest(&study, &(ob_parameter_point){"w"}, OB_ROUND_TRIP);
    (void)ob_add_case(contest, timed("omp-target/host", OB_ON_HOST_OFFLOAD, OB_PAGEABLE_MEMORY, 2, 0.1));
    assert_null(ob_list_verdicts(contest, &study.context));
    (void)ob_add_case(contest, timed("omp/fused", OB_ON_CPU, OB_PAGEABLE_MEMORY, 2, 4));
    (void)ob_add_case(contest, timed("pthreads/lucky", OB_ON_CPU, OB_PAGEABLE_MEMORY, 1, 3.9));
    ob_judge_contest(contest, &study.context);
    assert_int_equal(contest->verdicts->winner, OB_NO_GPU_MEASURED);
    (void)ob_add_case(contest, timed("cuda/plain", OB_ON_GPU, OB_PAGEABLE_MEMORY, 2, 5));
    (void)ob_add_case(contest, timed("cuda/plain", OB_ON_GPU, OB_PINNED_MEMORY, 2, 2));
    ob_add_case(contest, timed("cuda/lossy", OB_ON_GPU, OB_PINNED_MEMORY, 2, 0.1))->outcome = OB_CASE_INEXACT;
    ob_add_case(contest, timed("cuda/locked", OB_ON_GPU, OB_PINNED_MEMORY, 2, 0.1))->candidate.unranked =
        true;
    ob_judge_contest(contest, &study.context);
    assert_int_equal(arrlen(contest->verdicts), 2);
    assert_string_equal(contest->verdicts[0].reason, "The CPU wins by 1.25× (1.23 to 1.27): omp/fused takes "
                                                     "about 4.00 s, and cuda/plain takes about 5.00 s.");
    assert_true(contest->verdicts[1].winner == OB_GPU_WINS && contest->verdicts[1].speedup.value == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(level_sides_rarely_get_a_winner, forget),
        cmocka_unit_test_teardown(both_sides_win_alike_by_the_same_lead, forget),
        cmocka_unit_test_teardown(rounds_go_where_they_can_change_the_answer, forget),
        cmocka_unit_test_teardown(a_disturbed_first_round_does_not_cost_a_side_its_win, forget),
        cmocka_unit_test_teardown(a_busy_host_widens_the_interval_and_does_not_shift_it, forget),
        cmocka_unit_test_teardown(the_first_port_has_an_interval_and_the_first_run_is_the_first, forget),
        cmocka_unit_test_teardown(only_the_ceilings_that_a_run_needs_are_measured, forget),
        cmocka_unit_test_teardown(a_resumed_run_retries_a_time_out_and_takes_the_rounds_that_are_owed,
                                  forget),
        cmocka_unit_test_teardown(only_correct_ranked_cases_on_real_devices_meet, forget),
    };
    machine = usual;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
