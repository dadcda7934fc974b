// Voxels in buckets by distance, nearest first. With buckets no wider than the cheapest move, as on one
// thread, this is Dijkstra's algorithm and expands each voxel once. Several threads take wider buckets, for
// fewer barriers, and empty each until it stays empty: delta-stepping (Meyer and Sanders).
#include "races.h"
#include "solve.h"

#include <stdalign.h>
#include <stdlib.h>

enum { MOST_BUCKETS = 4096, PIECE = 128, AHEAD = 6 };

typedef struct bucket {
    uint32_t *voxels;
    size_t count, room;
} bucket;

// Each thread files what it improves in a ring of its own, and all help to empty the nearest bucket.
typedef struct member {
    alignas(128) bucket *ring;
    uint64_t current;            // the number of the bucket that is being emptied
    bool failed;                 // to grow a bucket
    alignas(128) bucket emptied; // taken out of the ring
    uint64_t nearest;            // bucket of this ring that has a voxel
    uint64_t taken;
} member;

typedef struct buckets {
    int shift; // from a key to its bucket's number
    size_t ring_size;
    int threads;
    int64_t offsets[FRONTIER_MOVES];
    member members[];
} buckets;

static ob_status prepare(ob_run *run) {
    OB_TRY(frontier_require_listable(run));
    const frontier *f = frontier_of(run);
    const int threads = run->threads;
    const size_t bytes = sizeof(buckets) + (size_t)threads * sizeof(member);
    OB_TRY(ob_host_allocate(bytes, "the buckets", &run->state));
    buckets *b = run->state;
    *b = (buckets){.shift = 63 - __builtin_clzll((uint64_t)f->cost[0]) + (threads > 1 ? 2 : 0),
                   .ring_size = 4};
    // The ring must hold the dearest move. One too dear for that makes the buckets wider.
    while ((frontier_dearest(f) >> b->shift) + 2 > MOST_BUCKETS)
        b->shift++;
    while ((frontier_dearest(f) >> b->shift) + 2 > (int64_t)b->ring_size)
        b->ring_size *= 2;
    b->shift += FRONTIER_LABEL_BITS;
    for (int number = 0; number < FRONTIER_MOVES; number++)
        b->offsets[number] = frontier_offset(f, frontier_move_at(number));
    for (; b->threads < threads; b->threads++) {
        b->members[b->threads] = (member){.ring = calloc(b->ring_size, sizeof(bucket))};
        if (!b->members[b->threads].ring)
            return ob_fail(OB_TOO_BIG, "no host memory is left for the buckets");
    }
    return OB_OK;
}

static void release(ob_run *run) {
    buckets *b = run->state;
    for (int i = 0; b && i < b->threads; i++) {
        for (size_t place = 0; place < b->ring_size; place++)
            free(b->members[i].ring[place].voxels);
        free(b->members[i].ring);
        free(b->members[i].emptied.voxels);
    }
    free(b);
}

__attribute__((noinline)) static bool grow(member *own, bucket *full) {
    const size_t room = 2 * full->room + 64;
    uint32_t *voxels = realloc(full->voxels, room * sizeof *voxels);
    if (voxels)
        *full = (bucket){voxels, full->count, room};
    own->failed |= !voxels;
    return voxels;
}

OB_INLINE void file(const buckets *b, member *own, uint64_t number, int64_t voxel) {
    bucket *to = &own->ring[number & (b->ring_size - 1)];
    if (to->count < to->room || grow(own, to))
        to->voxels[to->count++] = (uint32_t)voxel;
}

// Offers a voxel's key to its neighbours. One that stays in a later bucket is filed there already.
OB_INLINE void expand(const frontier *f, const frontier_data *d, const buckets *b, member *own, int64_t voxel,
                      uint64_t key, int faces, bool alone) {
    const int level = d->levels[voxel];
    uint64_t offers[FRONTIER_MOVES];
    uint32_t gains = 0;
    FRONTIER_EACH_MOVE(number, f) {
        const frontier_move move = frontier_move_at(number);
        const int64_t to = frontier_neighbour(f, voxel, faces, move);
        offers[number] = key + frontier_weight(f, move, level, d->levels[to]);
        gains |= (uint32_t)(offers[number] < FRONTIER_PEEK(&d->keys[to])) << number;
    }
    for (; gains; gains &= gains - 1) {
        const int number = __builtin_ctz(gains);
        const int64_t to = voxel + b->offsets[number];
        if (d->levels[to] == FRONTIER_WALL)
            continue;
        const uint64_t offer = offers[number], bucket_number = offer >> b->shift;
        uint64_t old = FRONTIER_PEEK(&d->keys[to]);
        if (alone)
            FRONTIER_POKE(&d->keys[to], offer);
        while (!alone && offer < old &&
               !__atomic_compare_exchange_n(&d->keys[to], &old, offer, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
        if (offer < old && (bucket_number != old >> b->shift || bucket_number == own->current))
            file(b, own, bucket_number, to);
    }
}

// A bucket's voxels are scattered, so each costs nine rows of cache misses unless they are fetched ahead.
OB_INLINE void fetch_round(const frontier *f, const frontier_data *d, int64_t voxel) {
    const int64_t last = frontier_voxels(f) - 1;
    OB_UNROLL
    for (int row = 0; row < 9; row++) {
        const int64_t at = ob_clamp(voxel + frontier_offset(f, frontier_move_at(3 * row + 1)), 0, last);
        __builtin_prefetch(&d->keys[at]);
        __builtin_prefetch(&d->levels[at]);
    }
}

// Voxels that have since moved to a nearer bucket are dropped first.
OB_VECTORISED static void expand_piece(const frontier f, const frontier_data d, const buckets *b, member *own,
                                       const uint32_t *voxels, size_t count, bool alone) {
    uint32_t live[PIECE] = {0};
    int kept = 0;
    for (size_t i = 0; i < count; i++) {
        live[kept] = voxels[i];
        kept += FRONTIER_PEEK(&d.keys[voxels[i]]) >> b->shift == own->current;
    }
    for (int i = -AHEAD; i < kept; i++) {
        if (i + AHEAD < kept)
            fetch_round(&f, &d, live[i + AHEAD]);
        if (i < 0)
            continue;
        const uint64_t key = FRONTIER_PEEK(&d.keys[live[i]]);
        const int faces = frontier_faces_at(&f, live[i]);
        if (faces)
            expand(&f, &d, b, own, live[i], key, faces, alone);
        else
            expand(&f, &d, b, own, live[i], key, 0, alone);
    }
}

// Empties this thread's part of the bucket, and then helps with the others'.
static void empty_bucket(const ob_thread *self, buckets *b, member *own) {
    int64_t filed = 0;
    for (int turn = 0; turn < self->count; turn++) {
        member *other = &b->members[(self->number + turn) % self->count];
        const bucket from = other->emptied;
        filed += (int64_t)from.count;
        while (FRONTIER_PEEK(&other->taken) < from.count) {
            const size_t first = ob_atomic_add64(&other->taken, PIECE);
            if (first < from.count)
                expand_piece(*frontier_of(self->run), frontier_data_of(self->run), b, own,
                             from.voxels + first, from.count - first < PIECE ? from.count - first : PIECE,
                             self->count == 1);
        }
    }
    if (self->number == 0)
        frontier_swept(self->run, filed, 8 * filed);
}

static void file_seeds(const ob_thread *self, const buckets *b, member *own) {
    const frontier_data d = frontier_data_of(self->run);
    const ob_range mine = ob_own_share(self, frontier_voxels_of(self->run));
    own->current = 0;
    for (size_t i = mine.begin; i < mine.end; i++) {
        d.keys[i] = frontier_seed_key(d.seeds[i]);
        if (d.seeds[i])
            file(b, own, 0, (int64_t)i);
    }
}

// The threads agree on the nearest bucket, take it out of their rings, and empty it.
static void empty_buckets(ob_thread *self) {
    buckets *b = self->run->state;
    member *own = &b->members[self->number];
    for (file_seeds(self, b, own);; empty_bucket(self, b, own)) {
        own->nearest = UINT64_MAX;
        for (uint64_t number = own->current; number < own->current + b->ring_size && number < own->nearest;
             number++)
            if (own->ring[number & (b->ring_size - 1)].count > 0)
                own->nearest = number;
        ob_barrier(self);
        own->current = UINT64_MAX;
        for (int i = 0; i < self->count; i++)
            own->current = b->members[i].nearest < own->current ? b->members[i].nearest : own->current;
        if (own->current == UINT64_MAX)
            return;
        bucket *nearest = &own->ring[own->current & (b->ring_size - 1)];
        const bucket spare = {own->emptied.voxels, 0, own->emptied.room};
        own->emptied = *nearest;
        *nearest = spare;
        own->taken = 0;
        ob_barrier(self);
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    const buckets *b = run->state;
    OB_TRY(frontier_solve_on_threads(run, steps, empty_buckets));
    for (int i = 0; i < b->threads; i++)
        if (b->members[i].failed)
            return ob_fail(OB_TOO_BIG, "no host memory is left for the buckets");
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"buckets", "voxels in buckets by distance, nearest first", solve, prepare, release}, {0}};
