// A CPU's bandwidth over a working set. Each thread walks round and round its own part of it. Which way of
// walking is fastest depends on the CPU and on the level of memory, so all are tried.
#include "backends/ceilings/cpu_race.h"
#include "backends/ceilings/measure.h"
#include "host/machine.h"
#include "host/pool.h"

#include <offbench/kernel.h>

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BLOCK = 128, // floats that a kernel takes from a stream at a time
    STREAMS = 4, // prefetchers follow each on its own, so several keep more loads in flight than one
    UNIT_BYTES = STREAMS * BLOCK * sizeof(float),
    LEAST_PART_BYTES = 12 << 10, // fits any first-level cache; less would time the loop, not the cache
    SMALL_PART_BYTES = 512 << 10,
    SLICE_BYTES = 64 << 10, // of each array, between two looks at the clock
    HUGE_PAGE_BYTES = 2 << 20,
    PAGE_BYTES = 4096,
    STAGGER_BYTES = 1280, // keeps a load from aliasing the stores just before it
};

typedef enum store { ORDINARY, LIBRARY, STREAMING } store;

// A thread is always bound to the same CPU, so memory of its own stays on its NUMA node.
typedef struct part {
    alignas(128) void *allocation;
    char *start;
    size_t room_bytes, touched_bytes;
    size_t next; // in floats from the start of a stream
} part;

static part parts[OB_MAX_THREADS];

typedef struct walk {
    ob_ceiling_kind kind;
    size_t count, pitch; // floats in each array, and from one array to the next
    size_t streams;
    store store;
} walk;

// Negating keeps the values finite, and keeps the compiler from calling memcpy.
OB_INLINE void move_block(ob_ceiling_kind kind, float *restrict a, const float *restrict b,
                          const float *restrict c, float *restrict sums) {
#pragma omp simd
    for (size_t k = 0; k < BLOCK; k++) {
        if (kind == OB_READ_BANDWIDTH)
            sums[k] += a[k];
        else
            a[k] = kind == OB_UPDATE_BANDWIDTH ? -a[k] : kind == OB_COPY_BANDWIDTH ? -b[k] : b[k] + c[k];
    }
}

// Moves `count` floats of each stream, `passes` times. `a` is the first stream's part of the first array.
OB_INLINE void move_as(ob_ceiling_kind kind, const walk *w, float *a, size_t count, size_t passes) {
    const size_t whole = w->count, apart = whole / w->streams, pitch = w->pitch,
                 arrays = ob_bandwidth_arrays(kind);
    float sums[BLOCK] = {0}, results[BLOCK];
    for (size_t pass = 0; pass < passes; pass++) {
        for (size_t at = 0; at < count; at += BLOCK)
            for (size_t i = at; i < whole; i += apart)
                move_block(kind, a + i, a + i + (arrays > 1) * pitch, a + i + (arrays - 1) * pitch, sums);
        __asm__ volatile("" : : : "memory"); // every pass loads and stores
    }
    if (kind == OB_READ_BANDWIDTH) {
        for (size_t k = 0; k < BLOCK; k++)
            results[k] = -sums[k];
        __asm__ volatile("" : : "r"(results) : "memory"); // they count as used
    }
}

OB_VECTORISED static void move(const walk *w, float *a, size_t count, size_t passes) {
    if (w->kind == OB_READ_BANDWIDTH)
        move_as(OB_READ_BANDWIDTH, w, a, count, passes);
    else if (w->kind == OB_COPY_BANDWIDTH)
        move_as(OB_COPY_BANDWIDTH, w, a, count, passes);
    else if (w->kind == OB_TRIAD_BANDWIDTH)
        move_as(OB_TRIAD_BANDWIDTH, w, a, count, passes);
    else
        move_as(OB_UPDATE_BANDWIDTH, w, a, count, passes);
}

// A copy or a triad whose stores bypass the cache, and so don't read their lines first.
static void move_streaming(const walk *w, float *a, size_t count) {
#ifdef __SSE2__
    const size_t whole = w->count, apart = whole / w->streams;
    const float *b = a + w->pitch, *c = a + (ob_bandwidth_arrays(w->kind) - 1) * w->pitch;
    for (size_t at = 0; at < count; at += BLOCK)
        for (size_t i = at; i < whole; i += apart)
            for (size_t k = i; k < i + BLOCK; k += 4)
                _mm_stream_ps(a + k, b == c ? _mm_load_ps(b + k)
                                            : _mm_add_ps(_mm_load_ps(b + k), _mm_load_ps(c + k)));
#else
    move(w, a, count, 1);
#endif
}

static size_t part_bytes(const walk *w) {
    return ob_bandwidth_arrays(w->kind) * w->count * sizeof(float);
}

// A small part is walked whole several times, and a large one a slice further.
static double lap(void *argument, int thread) {
    const walk *w = argument;
    part *own = &parts[thread];
    const size_t length = w->count / w->streams, passes = SMALL_PART_BYTES / part_bytes(w) + 1;
    const size_t slice = passes > 1 ? length : SLICE_BYTES / sizeof(float) / w->streams;
    if (own->next >= length || passes > 1)
        own->next = 0;
    const size_t count = (size_t)ob_min((int64_t)slice, (int64_t)(length - own->next));
    float *a = (float *)own->start + own->next;
    own->next += count;
    if (w->store == ORDINARY)
        move(w, a, count, passes);
    for (size_t pass = 0; w->store != ORDINARY && pass < passes; pass++) {
        if (w->store == LIBRARY)
            memcpy(a, a + w->pitch, count * sizeof(float));
        else
            move_streaming(w, a, count);
        __asm__ volatile("" : : : "memory"); // every pass loads and stores
    }
    return ob_bandwidth_moves(w->kind) *
           (double)(passes * count * w->streams * ob_bandwidth_arrays(w->kind) * sizeof(float));
}

static size_t span_bytes(const walk *w) {
    return ob_bandwidth_arrays(w->kind) * w->pitch * sizeof(float);
}

static void touch(void *argument, int thread, int threads) {
    (void)threads;
    part *own = &parts[thread];
    const size_t bytes = span_bytes(argument);
    if (own->touched_bytes < bytes) {
        memset(own->start + own->touched_bytes, 0x3D, bytes - own->touched_bytes);
        own->touched_bytes = bytes;
    }
}

// One whole pass, which leaves in the caches what repeated passes would.
static void warm(void *argument, int thread, int threads) {
    (void)threads;
    const walk *w = argument;
    move(w, (float *)parts[thread].start, w->count / w->streams, 1);
    parts[thread].next = 0;
}

// Whole huge pages, as a large buffer has them: small pages fill a cache's sets unevenly.
static ob_status make_room(int threads, size_t bytes) {
    size_t more_bytes = 0;
    for (int i = 0; i < threads; i++)
        more_bytes += parts[i].touched_bytes < bytes ? bytes - parts[i].touched_bytes : 0;
    OB_TRY(ob_host_require(more_bytes, "measuring bandwidth"));
    for (part *p = parts; p < parts + threads; p++) {
        if (p->room_bytes >= bytes)
            continue;
        free(p->allocation);
        *p = (part){0};
        const size_t room_bytes = (bytes / HUGE_PAGE_BYTES + 2) * HUGE_PAGE_BYTES;
        OB_TRY(ob_host_allocate(room_bytes + HUGE_PAGE_BYTES, "measuring bandwidth", &p->allocation));
        p->start = (char *)p->allocation + -(uintptr_t)p->allocation % HUGE_PAGE_BYTES;
        p->room_bytes = room_bytes;
    }
    return OB_OK;
}

void ob_release_cpu_bandwidth(void) {
    for (part *p = parts; p < parts + OB_MAX_THREADS; p++) {
        free(p->allocation);
        *p = (part){0};
    }
}

static walk plan(const ob_ceiling_request *request) {
    const size_t most_bytes = (size_t)ob_max(256 << 20, 4 * (int64_t)ob_host_cache_bytes());
    const size_t bytes = request->bytes < most_bytes ? request->bytes : most_bytes;
    const size_t each_bytes = (size_t)ob_max((int64_t)bytes / request->threads, LEAST_PART_BYTES);
    const size_t array_bytes = each_bytes / ob_bandwidth_arrays(request->kind) / UNIT_BYTES * UNIT_BYTES;
    const size_t pitch_bytes =
        (size_t)ob_pieces((int64_t)array_bytes, PAGE_BYTES) * PAGE_BYTES + STAGGER_BYTES;
    return (walk){request->kind, array_bytes / sizeof(float), pitch_bytes / sizeof(float), 1, ORDINARY};
}

ob_status ob_measure_cpu_bandwidth(const ob_ceiling_request *request, double *value) {
    // Streaming stores empty the caches, so they come last.
    static const struct {
        store store;
        size_t streams;
    } ways[] = {{ORDINARY, 1}, {LIBRARY, 1}, {ORDINARY, STREAMS}, {STREAMING, STREAMS}, {STREAMING, 1}};
    const ob_backend *backend = request->entry->backend;
    walk w = plan(request);
    OB_TRY(make_room(request->threads, span_bytes(&w)));
    backend->parallel(touch, &w);
    const double start_s = ob_now_s();
    backend->parallel(warm, &w);
    // A race is about as long as a pass, since a cache may keep one part of the set and not another.
    const double race_s = fmin(fmax(ob_now_s() - start_s, 0.4e-3), 6e-3);
    *value = 0;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        w.store = ways[i].store;
        w.streams = ways[i].streams;
        if ((w.store == LIBRARY && w.kind != OB_COPY_BANDWIDTH) ||
            (w.store == STREAMING &&
             (ob_bandwidth_arrays(w.kind) == 1 || part_bytes(&w) <= SMALL_PART_BYTES)))
            continue;
        *value = fmax(*value, ob_best_rate(backend, lap, &w, race_s < 2e-3 ? 4 : 2, race_s));
    }
    return OB_OK;
}
