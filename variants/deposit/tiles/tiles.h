// Super-cells of 16×16 that own their particles, and how particles pass between them. For the CPU and the
// GPU.
//
// A tile's particles are numbered from 0 without gaps, and lie in a chain of chunks from one pool. A span is
// 8 links of a chain, and one team's work, so a crowded tile is shared among many. After the particles are
// pushed, which lists the leavers as migrants and leaves holes, five passes settle the tiles, with no lock:
//
//   route    each migrant takes a rank among the arrivals at its tile
//   resize   each tile takes enough spans for its particles and arrivals
//   link     each link of the new chains keeps its chunk, or takes a free one
//   append   each migrant goes to its place after the tile's end
//   fill     each hole takes a particle from the end, and chunks that empty are freed
//
// The first particles and the newborn are migrants that leave no hole. The first arrive in step -1.
#ifndef DEPOSIT_TILES_H
#define DEPOSIT_TILES_H

#include "common.h"

enum {
    DEPOSIT_TILE_SIDE = 16,
    DEPOSIT_SPAN_LINKS = 8,
    DEPOSIT_LARGEST_CHUNK = 1024,
    DEPOSIT_LARGEST_SPAN = DEPOSIT_SPAN_LINKS * DEPOSIT_LARGEST_CHUNK,
    // A span's charge is summed in a window with one more cell all round, which catches most leavers too.
    DEPOSIT_WINDOW_CELLS = DEPOSIT_TILE_SIDE + 2,
};

typedef struct __attribute__((aligned(16))) deposit_tile {
    uint32_t count, first_span;
    uint32_t left, arrived;             // so far in this step
    uint32_t old_count, old_first_span; // before the last resize
    uint32_t end;                       // old_count and the arrivals
    uint32_t unpacked_at;
} deposit_tile;

typedef struct __attribute__((aligned(8))) deposit_hole {
    uint32_t tile, index;
} deposit_hole;

typedef struct deposit_tallies {
    uint32_t leaving; // so far in this step
    uint32_t leavers; // of the last step
    uint32_t spans;
    uint32_t chunks; // in use; `free_chunks` lists the others from here on
} deposit_tallies;

// Between `enter` and `leave` the plan's positions and velocities hold the migrants, newborn first.
typedef struct deposit_tiles {
    deposit_data data;
    uint32_t across, tiles;
    uint32_t chunk_bits, pool_chunks, most_spans;
    ob_float2 *positions, *velocities; // the pool
    deposit_tile *tile;
    uint32_t *owners;    // each span's tile
    uint32_t *chains[2]; // each link's chunk; a step reads one and writes the other
    uint32_t *free_chunks;
    uint32_t *ranks;     // each migrant's
    deposit_hole *holes; // each leaver's
    deposit_tallies *tallies;
} deposit_tiles;

#ifdef __cplusplus
extern "C" {
#endif

// Makes run->state, of `state_bytes`, with room for any motion: all may leave, or rush into one tile.
ob_status deposit_tiles_open(ob_run *run, size_t state_bytes);

#ifdef __cplusplus
}
#endif

OB_INLINE uint32_t deposit_tile_of(const deposit_tiles *t, ob_float2 at) {
    return (uint32_t)at.y / DEPOSIT_TILE_SIDE * t->across + (uint32_t)at.x / DEPOSIT_TILE_SIDE;
}

// The chains as step number `step` finds them.
OB_INLINE uint32_t *deposit_chains(const deposit_tiles *t, int64_t step) {
    return t->data.d.move == DEPOSIT_MOVING && step % 2 ? t->chains[1] : t->chains[0];
}

OB_INLINE uint32_t deposit_newborn(const deposit_tiles *t, int64_t step) {
    return (uint32_t)(step < 0 ? t->data.d.particles : t->data.d.births);
}

// Where in the pool particle `index` of a chain lies.
OB_INLINE uint32_t deposit_pool_slot(const uint32_t *links, uint32_t chunk_bits, uint32_t index) {
    return links[index >> chunk_bits] << chunk_bits | (index & ((1U << chunk_bits) - 1));
}

OB_INLINE uint32_t deposit_tile_slot(const deposit_tiles *t, int64_t step, uint32_t tile, uint32_t index) {
    const uint32_t *links = deposit_chains(t, step) + (size_t)t->tile[tile].first_span * DEPOSIT_SPAN_LINKS;
    return deposit_pool_slot(links, t->chunk_bits, index);
}

typedef struct deposit_span {
    uint32_t tile, first, count; // `first` is its first particle's number in the tile
    const uint32_t *links;
    ob_float2 low, high; // a particle stays if low <= at < high
} deposit_span;

OB_INLINE deposit_span deposit_span_at(const deposit_tiles *t, int64_t step, uint32_t number) {
    const uint32_t tile = t->owners[number], size = (uint32_t)DEPOSIT_SPAN_LINKS << t->chunk_bits;
    const uint32_t first = (number - t->tile[tile].first_span) * size, count = t->tile[tile].count;
    const uint32_t column = tile % t->across, row = tile / t->across;
    const ob_float2 low = {(float)(column * DEPOSIT_TILE_SIDE), (float)(row * DEPOSIT_TILE_SIDE)};
    const deposit_box box = deposit_box_of(&t->data.d);
    const deposit_span span = {
        tile,
        first,
        (uint32_t)ob_clamp((int64_t)count - first, 0, size),
        deposit_chains(t, step) + (size_t)number * DEPOSIT_SPAN_LINKS,
        low,
        {fminf(low.x + DEPOSIT_TILE_SIDE, box.right), fminf(low.y + DEPOSIT_TILE_SIDE, box.top)}};
    return span;
}

OB_INLINE bool deposit_stays(const deposit_span *span, ob_float2 at) {
    return (at.x >= span->low.x) & (at.x < span->high.x) & (at.y >= span->low.y) & (at.y < span->high.y);
}

OB_INLINE bool deposit_in_window(const deposit_span *span, ob_float2 at) {
    return at.x >= span->low.x - 1 && at.x < span->low.x + (DEPOSIT_TILE_SIDE + 1) &&
           at.y >= span->low.y - 1 && at.y < span->low.y + (DEPOSIT_TILE_SIDE + 1);
}

// Where a span's leavers go in the step's list, and among their tile's.
typedef struct deposit_exit {
    uint32_t number, rank;
} deposit_exit;

OB_INLINE deposit_exit deposit_reserve_exit(const deposit_tiles *t, const deposit_span *span,
                                            uint32_t leavers) {
    const deposit_exit first = {ob_atomic_add(&t->tallies->leaving, leavers),
                                ob_atomic_add(&t->tile[span->tile].left, leavers)};
    return first;
}

// A hole is gone in x, and keeps its rank where y was.
typedef union deposit_slot {
    ob_float2 at;
    struct {
        float x;
        uint32_t rank;
    } hole;
} deposit_slot;

// Makes the span's particle `index`, now at `at`, its leaver number `leaver`.
OB_INLINE void deposit_evict(const deposit_tiles *t, const deposit_span *span, uint32_t index, ob_float2 at,
                             deposit_exit first, uint32_t leaver) {
    const uint32_t slot = deposit_pool_slot(span->links, t->chunk_bits, index);
    const int64_t migrant = t->data.d.births + first.number + leaver;
    t->data.positions[migrant] = at;
    t->data.velocities[migrant] = t->velocities[slot];
    const deposit_hole hole = {span->tile, span->first + index};
    t->holes[first.number + leaver] = hole;
    deposit_slot marked;
    marked.hole.x = DEPOSIT_GONE;
    marked.hole.rank = first.rank + leaver;
    t->positions[slot] = marked.at;
}

// For each index below the larger of the tiles and the pool's chunks.
OB_INLINE void deposit_tiles_clear(const deposit_tiles *t, uint32_t index) {
    const deposit_tile empty = {0};
    const deposit_tallies none = {0};
    if (index == 0)
        *t->tallies = none;
    if (index < t->tiles)
        t->tile[index] = empty;
    if (index < t->pool_chunks)
        t->free_chunks[index] = index;
}

// For one thread, while the migrants are routed.
OB_INLINE void deposit_tiles_turn(const deposit_tiles *t) {
    t->tallies->leavers = t->tallies->leaving;
    t->tallies->spans = 0;
}

OB_INLINE void deposit_tiles_resize(const deposit_tiles *t, uint32_t tile) {
    if (tile == 0)
        t->tallies->leaving = 0;
    const deposit_tile old = t->tile[tile];
    const uint32_t end = old.count + old.arrived;
    const uint32_t spans =
        (end + ((uint32_t)DEPOSIT_SPAN_LINKS << t->chunk_bits) - 1) / DEPOSIT_SPAN_LINKS >> t->chunk_bits;
    const uint32_t first = spans ? ob_atomic_add(&t->tallies->spans, spans) : 0;
    const deposit_tile resized = {end - old.left, first, 0, 0, old.count, old.first_span, end, 0};
    t->tile[tile] = resized;
    uint32_t *owners = t->owners + first;
    for (uint32_t i = 0; i < spans; i++)
        owners[i] = tile;
}

OB_INLINE void deposit_tiles_link(const deposit_tiles *t, int64_t step, int64_t link) {
    const deposit_tile *tile = &t->tile[t->owners[link / DEPOSIT_SPAN_LINKS]];
    const int64_t place = link - (int64_t)tile->first_span * DEPOSIT_SPAN_LINKS;
    uint32_t *chunk = &deposit_chains(t, step + 1)[link];
    if (place << t->chunk_bits < tile->old_count)
        *chunk = deposit_chains(t, step)[(int64_t)tile->old_first_span * DEPOSIT_SPAN_LINKS + place];
    else if (place << t->chunk_bits < tile->end)
        *chunk = t->free_chunks[ob_atomic_add(&t->tallies->chunks, 1)];
}

OB_INLINE void deposit_tiles_append(const deposit_tiles *t, int64_t step, int64_t migrant) {
    const ob_float2 at = t->data.positions[migrant];
    if (at.x == DEPOSIT_GONE)
        return;
    const uint32_t tile = deposit_tile_of(t, at);
    const uint32_t slot = deposit_tile_slot(t, step + 1, tile, t->tile[tile].old_count + t->ranks[migrant]);
    if (t->velocities)
        t->velocities[slot] = t->data.velocities[migrant];
    t->positions[slot] = at;
}

// A tile ends as many places earlier as it has holes, and the hole of rank r takes the r-th place from the
// end. If that is a hole too, it takes what that one would have. No two arrive at the same particle.
OB_INLINE void deposit_tiles_fill(const deposit_tiles *t, int64_t step, int64_t leaver) {
    const deposit_hole hole = t->holes[leaver];
    const uint32_t last = t->tile[hole.tile].end - 1;
    const uint32_t to = deposit_tile_slot(t, step + 1, hole.tile, hole.index);
    deposit_slot found = {t->positions[to]};
    uint32_t from = deposit_tile_slot(t, step + 1, hole.tile, last - found.hole.rank);
    if (from % (1U << t->chunk_bits) == 0)
        t->free_chunks[ob_atomic_add(&t->tallies->chunks, UINT32_MAX) - 1] = from >> t->chunk_bits;
    if (hole.index >= t->tile[hole.tile].count)
        return;
    for (found.at = t->positions[from]; found.at.x == DEPOSIT_GONE; found.at = t->positions[from])
        from = deposit_tile_slot(t, step + 1, hole.tile, last - found.hole.rank);
    t->velocities[to] = t->velocities[from];
    t->positions[to] = found.at;
}

// Leaving the tiles takes two passes. First each tile takes a range of the plan's slots, counted in
// `leaving`.
OB_INLINE void deposit_tiles_allot(const deposit_tiles *t, uint32_t tile) {
    t->tile[tile].unpacked_at = ob_atomic_add(&t->tallies->leaving, t->tile[tile].count);
}

// Then each team copies its spans there, and marks its share of the other slots as empty.
OB_INLINE void deposit_tiles_unpack(const deposit_tiles *t, int64_t step, uint32_t team, uint32_t teams,
                                    uint32_t thread, uint32_t threads) {
    for (uint32_t number = team; number < t->tallies->spans; number += teams) {
        const deposit_span span = deposit_span_at(t, step, number);
        const uint32_t to = t->tile[span.tile].unpacked_at + span.first;
        for (uint32_t index = thread; index < span.count; index += threads) {
            const uint32_t from = deposit_pool_slot(span.links, t->chunk_bits, index);
            const deposit_particle particle = {t->positions[from], t->velocities[from]};
            t->data.positions[to + index] = particle.at;
            t->data.velocities[to + index] = particle.velocity;
        }
    }
    const int64_t used = t->tallies->leaving, each = ob_pieces(t->data.d.capacity - used, teams);
    const int64_t end = ob_min(used + (team + 1) * each, t->data.d.capacity);
    for (int64_t slot = used + team * each + thread; slot < end; slot += threads)
        t->data.positions[slot].x = DEPOSIT_GONE;
}

#endif
