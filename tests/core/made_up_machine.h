// A worker that computes nothing: its times for the stencil come from formulas, with seeded noise.
#include "core/json.h"

#include <offbench/random.h>
#include <offbench/status.h>

#include <math.h>

typedef struct made_up_machine {
    double cpu_cell_s;                // a step
    double cliff_cells, cliff_factor; // beyond so many cells, serial/plain takes so many times as long
    double threads_start_s;           // of pthreads/plain, which is 16 times as fast after that; 0 without it
    double gpu_cell_s, gpu_start_s, gpu_step_s;
    double pageable_cell_s, pinned_cell_s; // there and back
    double noise;                          // the most that a sample is off by, as a share
    double drift;        // the same for all of a CPU case's samples, from one set-up to the next
    double twin_factor;  // serial/twin takes so many times as long as serial/plain; 0 without it
    double upset_factor; // and serial/plain, once its screening is over
    uint64_t seed;
} made_up_machine;

static made_up_machine machine;

static double copy_time_s(double cells, double steps, const char *scenario, const char *memory) {
    const double copies = strcmp(scenario, "resident") == 0     ? 0
                          : strcmp(scenario, "round-trip") == 0 ? 1
                                                                : steps;
    return copies * (20e-6 + cells * (strcmp(memory, "pinned") == 0 ? machine.pinned_cell_s
                                                                    : machine.pageable_cell_s));
}

static double cpu_time_s(double cells, double steps) {
    return steps * cells * machine.cpu_cell_s * (cells > machine.cliff_cells ? machine.cliff_factor : 1);
}

static double gpu_time_s(double cells, double steps, const char *scenario, const char *memory) {
    return machine.gpu_start_s + steps * (machine.gpu_step_s + cells * machine.gpu_cell_s) +
           copy_time_s(cells, steps, scenario, memory);
}

static const char *const description =
    "{\"context\": {\"cpu\": {\"name\": \"made up\"}, \"gpu\": {\"name\": \"made up\"}, \"backends\": {"
    "\"serial\": {\"built\": true, \"usable\": true, \"device\": \"cpu\"},"
    "\"pthreads\": {\"built\": true, \"usable\": true, \"threaded\": true, \"device\": \"cpu\"},"
    "\"cuda\": {\"built\": true, \"usable\": true, \"for_gpu\": true, \"device\": \"gpu\"}}},"
    "\"variants\": [{\"workload\": \"stencil\", \"name\": \"serial/plain\", \"backend\": \"serial\"},"
    "{\"workload\": \"stencil\", \"name\": \"serial/slow\", \"backend\": \"serial\"},"
    "{\"workload\": \"stencil\", \"name\": \"cuda/plain\", \"backend\": \"cuda\"}],"
    "\"ceilings\": {\"cpu\": {\"copy_gbs\": 100, \"gflops\": 1000}, \"gpu\": {\"copy_gbs\": 3000, "
    "\"gflops\": 60000},"
    "\"link\": {\"in_gbs\": 50, \"out_gbs\": 50, \"both_gbs\": 100},"
    "\"backends\": {\"cuda\": {\"launch_s\": 1e-5, \"queued_launch_s\": 3e-6}}}}";

static double off_by_at_most(double share) {
    static uint64_t drawn;
    return 1 + share * (2 * ob_unit_float(ob_random_at(machine.seed, 0, drawn++).bits[0]) - 1);
}

static json_t *made_up_samples(double time_s, int64_t count) {
    json_t *samples = json_array();
    for (int64_t i = 0; i < count; i++) {
        const double sample_s = time_s * off_by_at_most(machine.noise);
        json_array_append_new(
            samples, json_pack("{si sf sf}", "iterations", 1, "real_s", sample_s, "cpu_s", sample_s));
    }
    return json_pack("{so}", "samples", samples);
}

static json_t *describe(void) {
    json_t *reply = json_loads(description, 0, NULL);
    if (machine.threads_start_s > 0)
        json_array_append_new(
            json_object_get(reply, "variants"),
            json_pack("{ss ss ss}", "workload", "stencil", "name", "pthreads/plain", "backend", "pthreads"));
    if (machine.twin_factor > 0)
        json_array_append_new(
            json_object_get(reply, "variants"),
            json_pack("{ss ss ss}", "workload", "stencil", "name", "serial/twin", "backend", "serial"));
    return reply;
}

static json_t *made_up_worker(const json_t *request) {
    static double cells, steps, times_s[2], copies_s[2];
    static bool upset[2];
    const int slot = ob_count_at(request, "slot") == 1;
    const json_t *params = json_object_get(request, "params");
    const char *scenario = ob_text_at(request, "scenario"), *memory = ob_text_at(request, "host_memory");
    if (ob_is(request, "op", "describe") || ob_is(request, "op", "ceilings"))
        return describe();
    if (ob_is(request, "op", "begin"))
        upset[slot] = machine.upset_factor > 0 && ob_is(request, "variant", "serial/plain");
    if (ob_is(request, "op", "open")) {
        cells = ob_real_at(params, "height") * ob_real_at(params, "width");
        steps = ob_real_at(params, "steps");
    } else if (ob_is(request, "op", "begin") && ob_is(request, "device", "gpu")) {
        times_s[slot] = gpu_time_s(cells, steps, scenario, memory);
        copies_s[slot] = copy_time_s(cells, steps, scenario, memory);
    } else if (ob_is(request, "variant", "pthreads/plain") && cells < 1e6) {
        return json_pack("{si ss}", "status", OB_SKIPPED, "message", "too small to share out");
    } else if (ob_is(request, "op", "begin")) {
        times_s[slot] = ob_is(request, "variant", "serial/slow") ? 20 * steps * cells * machine.cpu_cell_s
                                                                 : cpu_time_s(cells, steps);
        if (ob_is(request, "variant", "pthreads/plain"))
            times_s[slot] = machine.threads_start_s + times_s[slot] / 16;
        if (ob_is(request, "variant", "serial/twin"))
            times_s[slot] *= machine.twin_factor;
        times_s[slot] *= off_by_at_most(machine.drift);
        copies_s[slot] = 0;
    } else if (ob_is(request, "op", "sample")) {
        const int64_t count = ob_count_at(request, "count"); // 1 only in a race
        return made_up_samples(times_s[slot] * (upset[slot] && count == 1 ? machine.upset_factor : 1), count);
    } else if (ob_is(request, "op", "finish")) {
        return json_pack("{s{sf sf} s{sf sf} s{sf}}", "phases_s", "copy_in", copies_s[slot], "compute",
                         times_s[slot] - copies_s[slot], "counts", "launches", steps, "bytes_moved",
                         8 * cells * steps, "setup_s", "allocate", slot ? 0.3 : 0.0);
    }
    return json_object();
}
