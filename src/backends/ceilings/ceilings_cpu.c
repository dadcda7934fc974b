#include "backends/ceilings/gauges_json.h"

#include <offbench/kernel.h>

#include <math.h>
#include <stdlib.h>

// Twelve 256-bit registers of chains: enough to hide the latency, and few enough for AVX2 to hold.
// AVX-512 needs twice as many floats for the same.
enum { NARROW_CHAINS = 96, WIDE_CHAINS = 192, ROUNDS = 200000, PIECE = 1024, LAUNCHES = 50 };

typedef struct job {
    const ob_backend *backend;
    ob_task *task;
    float *a, *b, *c;
    size_t count;
} job;

static void touch(void *argument, int thread, int threads) {
    const job *j = argument;
    const ob_range mine = ob_share(j->count, thread, threads);
    for (size_t i = mine.begin; i < mine.end; i++)
        j->a[i] = j->b[i] = j->c[i] = (float)(i % 1021);
}

static void copy(void *argument, int thread, int threads) {
    const job *j = argument;
    const ob_range mine = ob_share(j->count, thread, threads);
    ob_stream_copy(j->a + mine.begin, j->b + mine.begin, (mine.end - mine.begin) * sizeof(float));
    ob_stream_fence();
}

OB_VECTORISED static void triad_piece(float *restrict a, const float *b, const float *c) {
    for (int i = 0; i < PIECE; i++)
        a[i] = fmaf(3, c[i], b[i]);
}

static void triad(void *argument, int thread, int threads) {
    const job *j = argument;
    const ob_range mine = ob_share(j->count / PIECE, thread, threads);
    for (size_t i = mine.begin * PIECE; i < mine.end * PIECE; i += PIECE)
        triad_piece(j->a + i, j->b + i, j->c + i);
}

OB_INLINE void run_chains(float *values, int count) {
    float chains[WIDE_CHAINS];
    for (int i = 0; i < count; i++)
        chains[i] = values[i];
    for (int round = 0; round < ROUNDS; round++) {
        OB_UNROLL
        for (int i = 0; i < count; i++)
            chains[i] = fmaf(chains[i], 0.75F, 1.0F);
    }
    for (int i = 0; i < count; i++)
        values[i] = chains[i];
}

OB_VECTORISED static void narrow_chains(float *values) {
    run_chains(values, NARROW_CHAINS);
}

OB_VECTORISED static void wide_chains(float *values) {
    run_chains(values, WIDE_CHAINS);
}

static void multiply_add_narrow(void *argument, int thread, int threads) {
    (void)threads;
    narrow_chains(((job *)argument)->a + (size_t)thread * PIECE);
}

static void multiply_add_wide(void *argument, int thread, int threads) {
    (void)threads;
    wide_chains(((job *)argument)->a + (size_t)thread * PIECE);
}

static void idle(void *argument, int thread, int threads) {
    (void)argument, (void)thread, (void)threads;
}

static ob_status run_task(void *argument) {
    job *j = argument;
    j->backend->parallel(j->task, j);
    return OB_OK;
}

static ob_status launch_many(void *argument) {
    for (int i = 0; i < LAUNCHES; i++)
        ((job *)argument)->backend->parallel(idle, NULL);
    return OB_OK;
}

static ob_status measure_rates(job *j, int threads, int runs, json_t *section) {
    const struct {
        ob_task *task;
        double amount;
        const char *key;
    } gauges[] = {
        {copy, 2.0 * sizeof(float) * (double)j->count, "copy_gbs"},
        {triad, 3.0 * sizeof(float) * (double)j->count, "triad_gbs"},
        {multiply_add_narrow, 2.0 * NARROW_CHAINS * ROUNDS * threads, "gflops"},
        {multiply_add_wide, 2.0 * WIDE_CHAINS * ROUNDS * threads, "gflops"},
    };
    OB_TRY(j->backend->wake(threads));
    json_object_set_new(section, "threads", json_integer(threads));
    for (size_t i = 0; i < sizeof gauges / sizeof *gauges; i++) {
        j->task = gauges[i].task;
        OB_TRY(ob_probe_rate(run_task, j, runs, gauges[i].amount, section, gauges[i].key));
    }
    return OB_OK;
}

static ob_status measure_launch(const ob_backend_entry *entry, int threads, json_t *ceilings) {
    job j = {.backend = entry->backend};
    double seconds = 0;
    if (j.backend->wake(threads) != OB_OK)
        return j.backend->rest(); // that backend's own cases will say why
    OB_TRY(ob_probe_time(launch_many, &j, 9, &seconds));
    json_object_set_new(ob_json_section(ob_json_section(ceilings, "backends"), entry->name), "launch_s",
                        ob_json_figure(seconds / LAUNCHES));
    return j.backend->rest();
}

static ob_status measure(job *j, int threads, json_t *ceilings) {
    OB_TRY(j->backend->wake(threads));
    j->backend->parallel(touch, j);
    OB_TRY(measure_rates(j, threads, 8, ob_json_section(ceilings, "cpu")));
    OB_TRY(measure_rates(j, 1, 1, ob_json_section(ceilings, "one_thread")));
    OB_TRY(j->backend->rest());
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        if (ob_backends[i].usable && ob_backends[i].backend->threaded)
            OB_TRY(measure_launch(&ob_backends[i], threads, ceilings));
    return OB_OK;
}

ob_status ob_measure_cpu(int threads, json_t *ceilings) {
    // Each array is twice the last-level caches, as far as memory allows.
    size_t bytes = (size_t)ob_clamp(2 * (int64_t)ob_host_cache_bytes(), 64 << 20, 1 << 30);
    while (bytes > (16 << 20) && ob_host_require(6 * bytes, "measuring bandwidth") != OB_OK)
        bytes /= 2;
    const size_t count = bytes / sizeof(float) / PIECE * PIECE;
    void *memory = NULL;
    OB_TRY(ob_host_allocate(3 * bytes, "measuring bandwidth", &memory));
    float *a = memory;
    job j = {.backend = &ob_pthreads_backend, .a = a, .b = a + count, .c = a + 2 * count, .count = count};
    const ob_status status = measure(&j, threads, ceilings);
    free(memory);
    return status;
}
