// A worker that computes nothing: its times for the stencil come from formulas, with seeded noise. And `run`
// on it.
#include "answers/thresholds.h"
#include "cli/cli.h"
#include "codec/result_file.h"

#include <offbench/random.h>

#include <fcntl.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

// Noise is the standard deviation of a time's logarithm.
typedef struct side_noise {
    double round;        // new in each set-up
    double drift;        // shared by some 30 set-ups in a row
    double upset_chance; // of a set-up that takes 1.3 to 3 times as long
} side_noise;

typedef struct made_up_machine {
    double cpu_cell_s;                // a step
    double cliff_cells, cliff_factor; // beyond so many cells, serial/plain takes so many times as long
    double threads_start_s;           // of pthreads/plain, which is 16 times as fast after that; 0 without it
    double gpu_cell_s, gpu_start_s, gpu_step_s;
    double pageable_cell_s, pinned_cell_s; // there and back
    double
        twin_factor; // serial/twin and cuda/twin take so many times as long as the plain ones; 0 without them
    bool has_first_port;
    side_noise cpu, gpu;
    double first_setup_factor; // the first set-up of serial/plain takes so many times as long; 0 for 1
    unsigned cpu_flags;
    ob_status gpu_status;
    double cpu_watts, host_watts, gpu_watts; // in a CPU case, and in a GPU case; 0 without a counter
    ob_status meter_status;
    uint64_t seed;

    int setups, plain_setups, ceilings; // counted
} made_up_machine;

static const made_up_machine usual = {.cpu_cell_s = 1e-10,
                                      .cliff_cells = INFINITY,
                                      .gpu_cell_s = 3e-12,
                                      .gpu_start_s = 7e-6,
                                      .gpu_step_s = 3e-6,
                                      .pageable_cell_s = 2.5e-9,
                                      .pinned_cell_s = 8e-10,
                                      .cpu = {0.02},
                                      .gpu = {0.02}};

// As noisy as a shared virtual machine.
__attribute__((unused)) static const side_noise noisy = {0.08, 0.08, 0.04};

static made_up_machine machine;
static ob_study study;
static ob_break_even *break_evens;

static double copy_time_s(double cells, double steps, ob_scenario scenario, ob_host_memory memory) {
    const double copies = scenario == OB_RESIDENT ? 0 : scenario == OB_ROUND_TRIP ? 1 : steps;
    return copies *
           (20e-6 + cells * (memory == OB_PINNED_MEMORY ? machine.pinned_cell_s : machine.pageable_cell_s));
}

static double cpu_time_s(double cells, double steps) {
    return steps * cells * machine.cpu_cell_s * (cells > machine.cliff_cells ? machine.cliff_factor : 1);
}

static double gpu_time_s(double cells, double steps, ob_scenario scenario, ob_host_memory memory) {
    return machine.gpu_start_s + steps * (machine.gpu_step_s + cells * machine.gpu_cell_s) +
           copy_time_s(cells, steps, scenario, memory);
}

static double uniform(void) {
    static uint64_t drawn;
    return ob_unit_float(ob_random_at(machine.seed, 0, drawn++).bits[0]);
}

static double normal(void) {
    const double radius = sqrt(-2 * log(1 - uniform()));
    return radius * cos(2 * M_PI * uniform());
}

static double noise_factor(bool on_gpu) {
    static double drifts[2];
    const double kept = exp(-1.0 / 30);
    for (int side = 0; side < 2; side++)
        drifts[side] = kept * drifts[side] + sqrt(1 - kept * kept) * normal();
    const side_noise *n = on_gpu ? &machine.gpu : &machine.cpu;
    const double upset = uniform() < n->upset_chance ? 1.3 + 1.7 * uniform() : 1;
    return upset * exp(n->round * normal() + n->drift * drifts[on_gpu]);
}

static void describe(ob_reply *reply) {
    const struct {
        const char *backend, *name;
        bool present;
    } variants[] = {{"serial", "serial/plain", true},
                    {"serial", "serial/slow", true},
                    {"serial", "serial/twin", machine.twin_factor > 0},
                    {"pthreads", "pthreads/plain", machine.threads_start_s > 0},
                    {"omp", "omp/plain", machine.has_first_port},
                    {"omp-target", "omp-target/plain", machine.has_first_port},
                    {"cuda", "cuda/plain", true},
                    {"cuda", "cuda/twin", machine.twin_factor > 0}};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        if (variants[i].present)
            arrput(reply->variants,
                   ((ob_variant_info){"stencil", variants[i].name, variants[i].backend, ""}));
    reply->machine =
        (ob_machine){"", "", .cpu = {"made up", 16, 16}, .gpu = {"made up", .driver = "", .link = ""}};
    const char *const backends[] = {"serial", "pthreads", "omp", "omp-target", "cuda"};
    for (int i = 0; i < 5; i++)
        arrput(reply->machine.backends,
               ((ob_backend_info){backends[i], true, true, i > 2, i == 1, i > 2 ? "gpu" : "cpu", ""}));
    reply->benchmark_context = "{}";
}

static double ceiling_of(const ob_ceiling *c) {
    const bool cpu = ob_same(c->owner, OB_CPU_OWNER);
    return ob_ceiling_is_time(c->kind) ? 3e-6
           : c->kind >= OB_LINK_IN     ? 1e10
                                       : (cpu ? 1e11 : 3e12) * (c->kind > OB_UPDATE_BANDWIDTH ? 10 : 1);
}

static double true_time_s(const ob_candidate *c, double cells, double steps, ob_scenario scenario) {
    const double plain_s =
        c->device == OB_ON_GPU ? gpu_time_s(cells, steps, scenario, c->memory) : cpu_time_s(cells, steps);
    return ob_same(c->variant, "serial/slow")        ? 20 * steps * cells * machine.cpu_cell_s
           : ob_same(c->variant, "pthreads/plain")   ? machine.threads_start_s + plain_s / 16
           : ob_same(c->variant, "omp/plain")        ? 3 * plain_s
           : ob_same(c->variant, "omp-target/plain") ? 6 * plain_s
           : ob_same(ob_strategy_of(c), "twin")      ? machine.twin_factor * plain_s
                                                     : plain_s;
}

static void made_up_worker(const ob_request *request, ob_reply *reply) {
    static double cells, steps;
    static ob_round_report report;
    static bool began_on_gpu;
    const ob_candidate *c = &request->candidate;
    const bool on_gpu = c->device == OB_ON_GPU;
    reply->message = "made up";
    if (request->operation == OB_DESCRIBE) {
        describe(reply);
    } else if (request->operation == OB_CEILING) {
        machine.ceilings++;
        reply->ceiling_value = ceiling_of(&request->ceiling);
    } else if (request->operation == OB_OPEN) {
        const ob_params *p = &request->point.params;
        cells = (double)(ob_params_count(p, "height") * ob_params_count(p, "width"));
        steps = (double)ob_params_count(p, "steps");
    } else if (request->operation == OB_BEGIN) {
        reply->status = on_gpu                                                 ? machine.gpu_status
                        : ob_same(c->variant, "pthreads/plain") && cells < 1e6 ? OB_SKIPPED
                                                                               : OB_OK;
        began_on_gpu = on_gpu;
        double factor = noise_factor(on_gpu);
        if (ob_same(c->variant, "serial/plain") && machine.plain_setups++ == 0 &&
            machine.first_setup_factor > 0)
            factor *= machine.first_setup_factor;
        const double time_s = factor * true_time_s(c, cells, steps, request->scenario);
        const double copy_s = on_gpu ? factor * copy_time_s(cells, steps, request->scenario, c->memory) : 0;
        report = (ob_round_report){
            {ob_six_digits(time_s), time_s, 1, 0, on_gpu ? 0 : machine.cpu_flags},
            5,
            0,
            {.phases = {copy_s, 0, time_s - copy_s},
             .setup = {on_gpu ? 0.3 : 0, .first_run_s = 1e-9 * ++machine.setups},
             .counts = {.launches = (int64_t)steps,
                        .bytes_moved = 8 * cells * steps,
                        .bytes_to_copy = on_gpu ? 0 : 8 * cells,
                        .bytes_in =
                            copy_s > 0 ? 8 * cells * (request->scenario == OB_EVERY_STEP ? steps : 1) : 0}}};
    } else if (request->operation == OB_METER) {
        reply->status = began_on_gpu ? machine.meter_status : OB_OK;
        reply->cpu_watts = began_on_gpu ? machine.host_watts : machine.cpu_watts;
        reply->gpu_watts = began_on_gpu ? machine.gpu_watts : 0;
    } else if (request->operation == OB_FINISH) {
        reply->report = report;
    }
}

static int forget(void **state) {
    (void)state;
    ob_break_evens_free(&break_evens);
    ob_study_free(&study);
    machine = usual;
    return 0;
}

// The budget is never reached. It only keeps a slow test machine from cutting the search short.
static int try_run(const char *options) {
    char path[] = "made-up-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    if (strstr(options, "--resume"))
        assert_int_equal(ob_study_write(path, &study, NULL), OB_OK);
    ob_text words =
        ob_format("offbench run stencil --budget 1e5 --set copy=direct --out %s %s", path, options);
    char *argv[32] = {NULL}, *rest = NULL;
    int argc = 0;
    for (char *word = strtok_r(words.s, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        argv[argc++] = word;
    assert_int_equal(fflush(stdout), 0);
    const int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    assert_true(output >= 0 && nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0);
    const int code = ob_cli_main(argc, argv, made_up_worker);
    assert_true(dup2(output, STDOUT_FILENO) >= 0 && close(output) == 0 && close(nowhere) == 0);
    ob_break_evens_free(&break_evens);
    ob_study_free(&study);
    assert_int_equal(ob_study_read(path, &study), OB_OK);
    break_evens = ob_find_break_evens(&study);
    assert_int_equal(unlink(path), 0);
    return code;
}

#define run(options) assert_int_equal(try_run(options), 0)
