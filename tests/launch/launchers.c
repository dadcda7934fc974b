// The launchers, without the harness, on every backend that this machine has. With the argument "gpu" it
// fails unless both GPU backends have a GPU.
#include "kernels.h"

#include "backends/backends.h"
#include "host/machine.h"

#include <offbench/launch.h>
#include <offbench/launch/range.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { WORDS = 1 << 18, CPU_THREADS = 3, CPU_STEPS = 20 };

static bool needs_gpu;

// Each thread takes one more than its neighbour had, which is right only if the barrier holds.
static void pass_round(ob_thread *self, const void *argument) {
    int(*values)[CPU_THREADS] = *(int(*const *)[CPU_THREADS])argument;
    for (int step = 0; step < CPU_STEPS; step++) {
        values[(step + 1) % 2][self->number] = values[step % 2][(self->number + 1) % self->count] + 1;
        ob_barrier(self);
    }
}

static void a_job_runs_on_every_thread_and_is_counted(void **state) {
    const ob_backend_entry *entry = ob_backend_named(*state);
    if (!entry->usable)
        skip();
    const int threads = strcmp(*state, "serial") == 0 ? 1 : CPU_THREADS;
    ob_run run = {.backend = entry->backend, .threads = threads};
    int values[2][CPU_THREADS] = {{100, 200, 300}}, (*argument)[CPU_THREADS] = values;
    assert_int_equal(entry->backend->wake(threads), OB_OK);
    ob_parallel(&run, pass_round, (const void *)&argument);
    assert_int_equal(entry->backend->rest(), OB_OK);
    for (int i = 0; i < threads; i++)
        assert_int_equal(values[0][i], 100 * ((i + CPU_STEPS) % threads + 1) + CPU_STEPS);
    assert_int_equal(run.launches, 1);
    assert_int_equal(run.barriers, threads > 1 ? CPU_STEPS : 0);
}

static void division_is_exact_round_every_multiple_tried(void **state) {
    (void)state;
    for (uint64_t value = 1; value <= INT32_MAX; value += value / 7 + 1) {
        const ob_divisor divisor = ob_divisor_of((uint32_t)value);
        for (uint64_t quotient = INT32_MAX / value; quotient > 0; quotient /= 2) {
            assert_int_equal(ob_divide((uint32_t)(quotient * value), divisor), quotient);
            assert_int_equal(ob_divide((uint32_t)(quotient * value - 1), divisor), quotient - 1);
        }
    }
}

static struct {
    const kernels *kernels;
    const ob_offload *offload;
    bool real;
    ob_run run;
    uint32_t *device, host[WORDS];
} gpu;

// Skips the test without such a device.
static void open_gpu(const char *name) {
    const ob_backend_entry *entry = ob_backend_named(name);
    gpu.real = ob_backend_on_gpu(entry);
    assert_true(gpu.real || !needs_gpu);
    if (!entry->usable)
        skip();
    gpu.kernels = strcmp(name, "cuda") == 0 ? &cuda_kernels : &omp_target_kernels;
    gpu.offload = entry->backend->offload;
    gpu.run = (ob_run){.device = entry->device.number};
    assert_int_equal(gpu.offload->allocate(sizeof gpu.host, (void **)&gpu.device), OB_OK);
}

static int close_gpu(void **state) {
    (void)state;
    const ob_status status = gpu.device ? gpu.offload->release(gpu.device) : OB_OK;
    gpu.device = NULL;
    return status != OB_OK;
}

static void clear(void) {
    assert_int_equal(gpu.offload->fill(gpu.device, 0, sizeof gpu.host), OB_OK);
}

static void fetch_after(ob_status launched) {
    assert_int_equal(launched, OB_OK);
    assert_int_equal(gpu.offload->synchronise(), OB_OK);
    assert_int_equal(gpu.offload->copy(gpu.host, gpu.device, sizeof gpu.host, OB_TO_HOST), OB_OK);
}

static void a_range_gets_each_item_once_with_all_its_arguments(void **state) {
    open_gpu(*state);
    trial a = {gpu.device, .weight = 0.5, .small = 3, .flag = true};
    assert_int_equal(sizeof a, 256);
    for (size_t i = 0; i < sizeof a.bytes; i++)
        a.bytes[i] = (uint8_t)(255 - i);
    static const int64_t counts[] = {0, 1, 127, 128, 129, 100003};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        clear();
        fetch_after(gpu.kernels->range(&gpu.run, counts[k], a));
        for (int64_t i = 0; i < counts[k] + 256; i++)
            assert_int_equal(gpu.host[i], i < counts[k] ? i + 255 - i % 211 : 0);
        assert_int_equal(gpu.run.launches, k); // nothing to do is no launch
    }
    assert_int_equal(gpu.kernels->range(&gpu.run, INT64_C(1) << 50, a), OB_TOO_BIG);
}

static void a_range_of_any_shape_gets_each_place_once(void **state) {
    open_gpu(*state);
    static const int64_t shapes[][3] = {{1, 1, 1},    {70001, 1, 1}, {1, 70001, 1}, {1, 1, 70001}, {65, 5, 1},
                                        {3, 5, 7000}, {333, 67, 9},  {64, 4, 2},    {9, 0, 9}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        const int64_t *n = shapes[k], count = n[0] * n[1] * n[2];
        clear();
        fetch_after(gpu.kernels->range3(&gpu.run, n[0], n[1], n[2], (trial){gpu.device, n[0], n[1]}));
        for (int64_t i = 0; i < WORDS; i++)
            assert_int_equal(gpu.host[i], i < count ? i + 1 : 0);
    }
    assert_int_equal(gpu.kernels->range3(&gpu.run, 1 << 30, 1 << 30, 1 << 30, (trial){0}), OB_TOO_BIG);
}

static void each_team_reduces_and_votes_by_itself(void **state) {
    enum { TEAMS = 300, EACH = 250, WANTED = 260 };
    open_gpu(*state);
    fetch_after(gpu.kernels->teams(&gpu.run, TEAMS, (trial){gpu.device, EACH, WANTED}));
    for (int64_t team = 0; team < TEAMS; team++) {
        assert_int_equal(gpu.host[3 * team], EACH * team + EACH * (EACH - 1) / 2);
        assert_int_equal(gpu.host[3 * team + 1], team + EACH - 1);
        assert_int_equal(gpu.host[3 * team + 2], team <= WANTED && WANTED < team + EACH);
    }
}

// No device runs 20,000 teams at once. The launches follow each other, so each must leave the barrier ready.
static void a_resident_kernel_ends_however_many_teams_are_asked_for(void **state) {
    enum { COUNT = 100003, APART = 40009, STEPS = 50 };
    open_gpu(*state);
    gpu.run.device_barriers = (uint64_t *)(gpu.device + WORDS) - 1;
    static const int64_t asked[] = {1, 2, 20000, 7, 20000, 100};
    for (size_t k = 0; k < sizeof asked / sizeof *asked; k++) {
        memset(gpu.host, 0, sizeof gpu.host);
        for (uint32_t i = 0; i < COUNT; i++)
            gpu.host[i] = 1000 * i;
        assert_int_equal(gpu.offload->copy(gpu.device, gpu.host, sizeof gpu.host, OB_TO_DEVICE), OB_OK);
        fetch_after(gpu.kernels->resident(&gpu.run, asked[k], (trial){gpu.device, COUNT, APART, STEPS}));
        for (int64_t i = 0; i < COUNT; i++)
            assert_int_equal(gpu.host[i], 1000 * ((i + (int64_t)STEPS * APART) % COUNT) + STEPS);
        assert_in_range(gpu.host[2 * COUNT], 1, ob_min(asked[k], 19999));
        assert_int_equal(gpu.host[WORDS - 2], STEPS);
    }
}

#define ON(backend, test) {#test " on " backend, test, NULL, close_gpu, backend}
#define ON_GPUS(test) ON("omp-target", test), ON("cuda", test)

int main(int count, char **arguments) {
    needs_gpu = count > 1 && strcmp(arguments[1], "gpu") == 0;
    if (ob_machine_open() != OB_OK)
        return 1;
    ob_backends_open(0, true);
    const struct CMUnitTest tests[] = {
        ON("serial", a_job_runs_on_every_thread_and_is_counted),
        ON("pthreads", a_job_runs_on_every_thread_and_is_counted),
        ON("omp", a_job_runs_on_every_thread_and_is_counted),
        cmocka_unit_test(division_is_exact_round_every_multiple_tried),
        ON_GPUS(a_range_gets_each_item_once_with_all_its_arguments),
        ON_GPUS(a_range_of_any_shape_gets_each_place_once),
        ON_GPUS(each_team_reduces_and_votes_by_itself),
        ON_GPUS(a_resident_kernel_ends_however_many_teams_are_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
