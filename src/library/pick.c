// OB_AUTO. Each backend runs on a copy of a growing sample, and the last two sizes give a line that is
// extended to the whole array. The GPU is tried only if the CPU is slower than the link could be.
#include "library/library.h"

#include "base/machine.h"
#include "base/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRETCHES = 8, GROWTH = 4, FIRST_COUNT = 16, MOST_SAMPLE_BYTES = 128 << 20, REMEMBERED = 32 };

// Long enough to outweigh waking threads, and then launching and filling the GPU.
static const double cpu_sample_s = 1e-3, gpu_sample_s = 8e-3;
// No PCIe link moves an array there and back faster, or starts sooner.
static const double link_bytes_per_s = 64e9, link_start_s = 30e-6;

typedef struct pick {
    ob_procedure *procedure;
    size_t count, size;
    uint64_t arguments;
    ob_backend_id backend;
} pick;

static pick picks[REMEMBERED];
static size_t pick_count;

void ob_forget_picks(void) {
    pick_count = 0;
}

// Stretches from all over the array, since the cost may depend on the data.
static ob_status copy_sample(const ob_call *whole, const ob_call *sample) {
    const ob_status status =
        ob_pool_wake(sample->count * sample->size > (1 << 20) ? whole->settings.threads : 1);
    for (int i = 0; status == OB_OK && i < STRETCHES; i++) {
        const ob_range to = ob_share(sample->count, i, STRETCHES);
        ob_pool_copy(sample->array + to.begin * whole->size,
                     whole->array + ob_share(whole->count, i, STRETCHES).begin * whole->size,
                     (to.end - to.begin) * whole->size);
    }
    OB_TRY(ob_pool_rest());
    return status;
}

static ob_status time_sample(ob_backend_id backend, const ob_call *whole, const ob_call *sample,
                             double *seconds) {
    OB_TRY(copy_sample(whole, sample));
    const double start_s = ob_now_s();
    OB_TRY(ob_is_gpu_backend(backend) ? ob_run_on_gpu(backend, sample) : ob_run_on_cpu(backend, sample));
    *seconds = ob_now_s() - start_s;
    return OB_OK;
}

// `room` has the sample's memory and its largest count. The better of two runs leaves out what a backend does
// once, such as starting threads, loading kernels and pinning.
static ob_status estimate(ob_backend_id backend, const ob_call *whole, const ob_call *room, double *whole_s) {
    const bool on_gpu = ob_is_gpu_backend(backend);
    ob_call sample = *room;
    sample.count = on_gpu ? room->count / (GROWTH * GROWTH * GROWTH) + 1 : FIRST_COUNT;
    double before_s = 0, before = 0;
    for (;; sample.count *= GROWTH) {
        sample.count = sample.count < room->count ? sample.count : room->count;
        double first_s = 0, second_s = 0;
        OB_TRY(time_sample(backend, whole, &sample, &first_s));
        OB_TRY(time_sample(backend, whole, &sample, &second_s));
        const double seconds = fmin(first_s, second_s), count = (double)sample.count;
        // A thread for each record of a tiny sample says little, so there are at least two sizes.
        if (sample.count == room->count || (before > 0 && seconds > (on_gpu ? gpu_sample_s : cpu_sample_s))) {
            const double slope_s =
                fmax((seconds - before_s) / (count - before), seconds / count / GROWTH / GROWTH);
            *whole_s = seconds + fmin(slope_s, seconds / count) * ((double)whole->count - count);
            return OB_OK;
        }
        if (sample.count * 2 <= room->count)
            before_s = seconds, before = count;
    }
}

static ob_status measure(const ob_call *whole, const ob_call *room, ob_backend_id *best) {
    const double link_s = link_start_s + (double)(whole->count * whole->size) / link_bytes_per_s;
    double best_s = INFINITY;
    // OpenMP's threads spin on after their turn, so they go last.
    static const ob_backend_id order[] = {OB_SERIAL, OB_PTHREADS, OB_CUDA, OB_OMP_TARGET, OB_OMP};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        const ob_backend_id backend = order[i];
        const bool on_gpu = ob_is_gpu_backend(backend);
        if ((on_gpu && best_s < link_s) || ob_require_backend(backend, whole) != OB_OK ||
            (on_gpu && !ob_backend_on_gpu(&ob_backends[backend])))
            continue;
        // OpenMP can only match the pool on long calls; on short ones, threads that are still awake win.
        if (backend == OB_OMP && best_s > cpu_sample_s)
            continue;
        double seconds = 0;
        const ob_status status = estimate(backend, whole, room, &seconds);
        if (status == OB_TOO_BIG)
            continue;
        OB_TRY(status);
        if (seconds < best_s)
            best_s = seconds, *best = backend;
    }
    return OB_OK;
}

static uint64_t digest_arguments(const ob_call *call) {
    uint64_t digest = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < call->argument_bytes; i++)
        digest = (digest ^ ((const unsigned char *)call->arguments)[i]) * UINT64_C(0x100000001B3);
    return digest;
}

ob_status ob_pick_backend(const ob_call *call, ob_backend_id *backend) {
    pick fresh = {call->procedure, call->count, call->size, digest_arguments(call), OB_SERIAL};
    for (size_t i = 0; i < pick_count && i < REMEMBERED; i++) {
        const pick *old = &picks[i];
        if (old->procedure == fresh.procedure && old->count == fresh.count && old->size == fresh.size &&
            old->arguments == fresh.arguments) {
            *backend = old->backend;
            return OB_OK;
        }
    }
    ob_status status = OB_OK;
    if (call->count > 1) {
        ob_call room = *call;
        room.count = (size_t)ob_clamp((int64_t)call->count / 32,
                                      ob_min((int64_t)call->count, call->settings.threads), INT64_MAX);
        room.count = (size_t)ob_clamp((int64_t)(MOST_SAMPLE_BYTES / call->size), 1, (int64_t)room.count);
        void *memory = NULL;
        OB_TRY(ob_host_allocate(room.count * room.size, "the sample for OB_AUTO", &memory));
        room.array = memory;
        status = measure(call, &room, &fresh.backend);
        free(memory);
    }
    if (status == OB_OK)
        picks[pick_count++ % REMEMBERED] = fresh;
    *backend = fresh.backend;
    return status;
}
