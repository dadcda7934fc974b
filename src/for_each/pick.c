// OB_AUTO. A backend runs on copies of two samples, and the line through the two times is extended to the
// whole array. Measuring has to stay brief beside the call itself, so a backend is tried only if it could
// win.
#include "for_each/library.h"

#include "host/digest.h"
#include "host/machine.h"
#include "host/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRETCHES = 8,
    GROWTH = 4,
    FIRST_COUNT = 16,
    SAMPLE_SHARE = 64,
    MOST_SAMPLE_BYTES = 64 << 20,
    REMEMBERED = 32
};

// A sample for one thread stays in its cache, and so shows the arithmetic alone. Work that memory binds is
// never worth the link.
enum { SERIAL_SAMPLE_BYTES = 256 << 10 };
static const double serial_sample_s = 100e-6, threaded_sample_s = 500e-6;

// Waking threads takes less than this; and pageable memory gets to a GPU and back no faster than that.
static const double threads_pay_s = 1e-3, link_bytes_per_s = 35e9, link_start_s = 30e-6;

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

static double extend(const ob_call *whole, size_t small, double small_s, size_t large, double large_s) {
    const double mean_s = large_s / (double)large;
    const double slope_s = large > small ? (large_s - small_s) / (double)(large - small) : mean_s;
    return large_s + fmin(fmax(slope_s, mean_s / 16), mean_s) * (double)(whole->count - large);
}

// `room` has the samples' memory and their largest count. They grow from `first` until one takes `enough_s`.
static ob_status estimate_cpu(ob_backend_id backend, const ob_call *whole, const ob_call *room, size_t first,
                              double enough_s, double *whole_s) {
    ob_call sample = *room;
    sample.count = first < room->count ? first : room->count;
    double seconds = 0;
    OB_TRY(time_sample(backend, whole, &sample, &seconds)); // starts threads, and loads code
    OB_TRY(time_sample(backend, whole, &sample, &seconds));
    *whole_s = extend(whole, 0, 0, sample.count, seconds);
    for (bool grown = false; sample.count * 2 <= room->count && (!grown || seconds < enough_s);
         grown = true) {
        const size_t before = sample.count;
        const double before_s = seconds;
        sample.count = before * GROWTH < room->count ? before * GROWTH : room->count;
        OB_TRY(time_sample(backend, whole, &sample, &seconds));
        *whole_s = extend(whole, before, before_s, sample.count, seconds);
    }
    return OB_OK;
}

// The large sample goes first, so that buffers are pinned once. It goes again if that shows in its time.
static ob_status estimate_gpu(ob_backend_id backend, const ob_call *whole, const ob_call *room,
                              double *whole_s) {
    ob_call small = *room;
    small.count = room->count / GROWTH + 1;
    double small_s = 0, large_s = 0;
    OB_TRY(time_sample(backend, whole, room, &large_s));
    OB_TRY(time_sample(backend, whole, &small, &small_s));
    if (large_s > GROWTH * small_s)
        OB_TRY(time_sample(backend, whole, room, &large_s));
    *whole_s = extend(whole, small.count, small_s, room->count, large_s);
    return OB_OK;
}

// The two GPU backends stream the same way, so the first that has a GPU stands for both.
static ob_backend_id find_gpu(const ob_call *whole) {
    for (ob_backend_id backend = OB_CUDA; backend >= OB_OMP_TARGET; backend--)
        if (ob_require_backend(backend, whole) == OB_OK && ob_backend_on_gpu(&ob_backends[backend]))
            return backend;
    return OB_AUTO;
}

static ob_status measure(const ob_call *whole, const ob_call *room, ob_backend_id *best) {
    const double link_s = link_start_s + (double)(whole->count * whole->size) / link_bytes_per_s;
    const int threads = whole->settings.threads;
    ob_call cached = *room;
    cached.count = (size_t)ob_clamp((int64_t)(SERIAL_SAMPLE_BYTES / whole->size), 1, (int64_t)room->count);
    double serial_s = 0, seconds = 0;
    OB_TRY(estimate_cpu(OB_SERIAL, whole, &cached, FIRST_COUNT, serial_sample_s, &serial_s));
    // Reading the array from memory takes one thread at least as long as the link would.
    *best = threads > 1 && fmax(serial_s, link_s) > threads_pay_s ? OB_PTHREADS : OB_SERIAL;
    if (*best == OB_PTHREADS && 2 * serial_s / threads < link_s)
        return OB_OK;

    // OpenMP's threads spin between calls, which on a short call beats waking the pool's.
    double best_s = *best == OB_SERIAL ? serial_s : INFINITY;
    const ob_backend_id threaded = *best == OB_SERIAL && ob_backends[OB_OMP].backend ? OB_OMP : OB_PTHREADS;
    const size_t enough = (size_t)fmin(threaded_sample_s / GROWTH * threads / serial_s * (double)whole->count,
                                       (double)room->count / GROWTH);
    if (threads > 1)
        OB_TRY(estimate_cpu(threaded, whole, room, enough + (size_t)threads, threaded_sample_s, &seconds));
    if (threads > 1 && seconds < best_s)
        best_s = seconds, *best = threaded;

    // Trying the GPU costs about a fifth of what it would take at best.
    const ob_backend_id gpu = best_s > 1.2 * link_s ? find_gpu(whole) : OB_AUTO;
    const ob_status status = gpu == OB_AUTO ? OB_TOO_BIG : estimate_gpu(gpu, whole, room, &seconds);
    if (status == OB_OK && seconds < best_s)
        *best = gpu;
    return status == OB_TOO_BIG ? OB_OK : status;
}

ob_status ob_pick_backend(const ob_call *call, ob_backend_id *backend) {
    pick fresh = {call->procedure, call->count, call->size,
                  ob_digest(OB_EMPTY_DIGEST, call->arguments, call->argument_bytes), OB_SERIAL};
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
        room.count = (size_t)ob_clamp((int64_t)call->count / SAMPLE_SHARE,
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
