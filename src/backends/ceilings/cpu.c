// A CPU backend's arithmetic rates and latencies.
#include "backends/ceilings/cpu_race.h"
#include "backends/ceilings/measure.h"
#include "host/machine.h"

#include <offbench/kernel.h>
#include <offbench/launch.h>

#include <math.h>
#include <stdatomic.h>

typedef struct race {
    ob_lap *lap;
    void *argument;
    double deadline_s;
    atomic_uint_least64_t amount;
} race;

static void run_laps(void *argument, int thread, int threads) {
    (void)threads;
    race *r = argument;
    double amount = 0;
    do
        amount += r->lap(r->argument, thread);
    while (ob_now_s() < r->deadline_s);
    ob_stream_fence();
    atomic_fetch_add(&r->amount, (uint64_t)amount);
}

double ob_best_rate(const ob_backend *backend, ob_lap *lap, void *argument, int tries, double race_s) {
    double best = 0;
    for (int i = 0; i < tries; i++) {
        const double start_s = ob_now_s();
        race r = {lap, argument, start_s + race_s, 0};
        backend->parallel(run_laps, &r);
        best = fmax(best, (double)atomic_load(&r.amount) / (ob_now_s() - start_s));
    }
    return best;
}

// Twelve registers of independent chains hide the latency, and fit in AVX2's sixteen. Whether a register has
// 32 or 64 bytes is only known at run time, so both are tried.
enum { NARROW_BYTES = 12 * 32, WIDE_BYTES = 12 * 64, ROUNDS = 4096 };

#define DEFINE_CHAINS(name, type, multiply_add, bytes)                                                       \
    OB_VECTORISED static double name(void *argument, int thread) {                                           \
        (void)argument;                                                                                      \
        enum { COUNT = (bytes) / sizeof(type) };                                                             \
        type chains[COUNT];                                                                                  \
        for (int i = 0; i < COUNT; i++)                                                                      \
            chains[i] = (type)(thread + i);                                                                  \
        for (int round = 0; round < ROUNDS; round++) {                                                       \
            OB_UNROLL                                                                                        \
            for (int i = 0; i < COUNT; i++)                                                                  \
                chains[i] = multiply_add(chains[i], (type)0.75, (type)1);                                    \
        }                                                                                                    \
        type results[COUNT];                                                                                 \
        for (int i = 0; i < COUNT; i++)                                                                      \
            results[i] = chains[i];                                                                          \
        __asm__ volatile("" : : "r"(results) : "memory"); /* they count as used */                           \
        return 2.0 * COUNT * ROUNDS;                                                                         \
    }

DEFINE_CHAINS(narrow_float32, float, fmaf, NARROW_BYTES)
DEFINE_CHAINS(wide_float32, float, fmaf, WIDE_BYTES)
DEFINE_CHAINS(narrow_float64, double, fma, NARROW_BYTES)
DEFINE_CHAINS(wide_float64, double, fma, WIDE_BYTES)

ob_status ob_measure_cpu_arithmetic(const ob_ceiling_request *request, double *value) {
    const ob_backend *backend = request->entry->backend;
    const bool single = request->kind == OB_FLOAT32_RATE;
    *value = fmax(ob_best_rate(backend, single ? narrow_float32 : narrow_float64, NULL, 4, 0.5e-3),
                  ob_best_rate(backend, single ? wide_float32 : wide_float64, NULL, 6, 0.5e-3));
    return OB_OK;
}

enum { REGIONS = 16, BARRIERS = 128 };

static void idle(void *argument, int thread, int threads) {
    (void)argument, (void)thread, (void)threads;
}

static ob_status run_regions(void *run) {
    for (int i = 0; i < REGIONS; i++)
        ((ob_run *)run)->backend->parallel(idle, NULL);
    return OB_OK;
}

static void pass_barriers(ob_thread *self, const void *argument) {
    (void)argument;
    for (int i = 0; i < BARRIERS; i++)
        ob_barrier(self);
}

static ob_status run_barriers(void *run) {
    ob_parallel(run, pass_barriers, NULL);
    return OB_OK;
}

// A CPU has no queue, so its two kinds of launch are one.
ob_status ob_measure_cpu_latency(const ob_ceiling_request *request, double *value) {
    const bool barrier = request->kind == OB_BARRIER_TIME;
    ob_run run = {.backend = request->entry->backend, .threads = request->threads};
    OB_TRY(ob_least_time(barrier ? run_barriers : run_regions, &run, value));
    *value /= barrier ? BARRIERS + 1 : REGIONS; // the region's end is a barrier too
    return OB_OK;
}
