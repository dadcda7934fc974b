// The two parts that a GPU's teams do in team memory: pushing a span, and routing migrants.
#ifndef DEPOSIT_TEAM_TILES_H
#define DEPOSIT_TEAM_TILES_H

#include "pairs.h"
#include "tiles.h"

#include <offbench/launch/team.h>

enum { DEPOSIT_PUSH_LOADS = 4 }; // that a thread has in flight
// Neighbouring threads add to different copies of the window. That spreads a beam over the banks of team
// memory, and leaves each copy too few particles to overflow 32 bits.
enum { DEPOSIT_WINDOWS = 8 };
enum { DEPOSIT_WINDOW_SIDE = DEPOSIT_WINDOW_CELLS + 1 };
enum { DEPOSIT_WINDOW_NODES = DEPOSIT_WINDOW_SIDE * DEPOSIT_WINDOW_SIDE };

typedef struct deposit_push_memory {
    uint32_t window[DEPOSIT_WINDOW_NODES * DEPOSIT_WINDOWS];
    uint32_t leaving;
    deposit_exit exit;
    uint16_t leavers[DEPOSIT_LARGEST_SPAN];
} deposit_push_memory;

OB_INLINE void deposit_window_add(deposit_push_memory *m, const deposit_span *span, ob_float2 at,
                                  uint32_t turn) {
    const deposit_cloud cloud = deposit_cloud_at(at);
    const uint32_t node = deposit_whole(
        fmaf(cloud.cell.y - (span->low.y - 1), (float)DEPOSIT_WINDOW_SIDE, cloud.cell.x - (span->low.x - 1)));
    uint32_t *first = &m->window[node * DEPOSIT_WINDOWS + turn % DEPOSIT_WINDOWS];
    OB_UNROLL
    for (int i = 0; i < 4; i++)
        ob_atomic_add(first + (i / 2 * DEPOSIT_WINDOW_SIDE + i % 2) * DEPOSIT_WINDOWS, cloud.weights[i]);
}

// Moves all, deposits those that stay, and notes the others. `moves` should be a constant.
OB_INLINE void deposit_push_stream(deposit_push_memory *m, const deposit_span *span, deposit_pair *positions,
                                   const deposit_pair *velocities, uint32_t chunk_bits, bool moves,
                                   uint32_t thread, uint32_t threads) {
    const uint32_t loads = moves ? DEPOSIT_PUSH_LOADS / 2 : DEPOSIT_PUSH_LOADS, pairs = (span->count + 1) / 2;
    for (uint32_t first = thread; first < pairs; first += loads * threads) {
        deposit_pair at[DEPOSIT_PUSH_LOADS];
        uint32_t slots[DEPOSIT_PUSH_LOADS];
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_PUSH_LOADS; i++)
            if (i < loads) {
                // Loading the first pair again keeps a branch from coming between the loads.
                const uint32_t pair = first + i * threads < pairs ? first + i * threads : first;
                slots[i] = deposit_pool_slot(span->links, chunk_bits - 1, pair);
                at[i] =
                    moves ? deposit_pair_sum(positions[slots[i]], velocities[slots[i]]) : positions[slots[i]];
            }
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_PUSH_LOADS; i++) {
            const uint32_t pair = first + i * threads;
            if (i >= loads || pair >= pairs)
                continue;
            if (moves)
                positions[slots[i]] = at[i];
            OB_UNROLL
            for (uint32_t half = 0; half < 2; half++) {
                if (half && 2 * pair + half >= span->count)
                    continue;
                if (!moves || deposit_stays(span, deposit_half(at[i], (int)half)))
                    deposit_window_add(m, span, deposit_half(at[i], (int)half), pair);
                else
                    m->leavers[ob_atomic_add(&m->leaving, 1)] = (uint16_t)(2 * pair + half);
            }
        }
    }
}

// Only leavers can meet the boundary.
OB_INLINE void deposit_push_leavers(deposit_push_memory *m, const deposit_tiles *t, const deposit_span *span,
                                    uint32_t thread, uint32_t threads) {
    for (uint32_t leaver = thread; leaver < m->leaving; leaver += threads) {
        const uint32_t index = m->leavers[leaver];
        const ob_float2 at =
            deposit_bound(deposit_box_of(&t->data.d),
                          deposit_load(t->positions + deposit_pool_slot(span->links, t->chunk_bits, index)));
        const deposit_exit first = m->exit;
        deposit_evict(t, span, index, at, first, leaver);
        if (deposit_in_window(span, at))
            deposit_window_add(m, span, at, leaver);
        else
            deposit_add(t->data.charge, (int)t->data.d.nx, at, DEPOSIT_SHARED);
    }
}

// Nodes of the window that lie outside the grid have got nothing.
OB_INLINE void deposit_push_flush(const deposit_push_memory *m, const deposit_tiles *t,
                                  const deposit_span *span, uint32_t thread, uint32_t threads) {
    for (uint32_t node = thread; node < DEPOSIT_WINDOW_NODES; node += threads) {
        uint64_t units = 0;
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_WINDOWS; i++) // each thread starts in another bank
            units += m->window[node * DEPOSIT_WINDOWS + (i + node * DEPOSIT_WINDOWS / 32) % DEPOSIT_WINDOWS];
        const int x = (int)span->low.x - 1 + (int)(node % DEPOSIT_WINDOW_SIDE);
        const int y = (int)span->low.y - 1 + (int)(node / DEPOSIT_WINDOW_SIDE);
        if (units)
            ob_atomic_accumulate64(&t->data.charge[y * t->data.d.nx + x], units);
    }
}

// The team's share of the spans. `moves` should be a constant.
OB_INLINE void deposit_push(deposit_push_memory *m, const deposit_tiles *t, int64_t step, ob_team team,
                            bool moves) {
    const uint32_t thread = (uint32_t)team.thread, threads = (uint32_t)team.threads;
    for (uint32_t number = (uint32_t)team.number; number < t->tallies->spans;
         number += (uint32_t)team.count) {
        const deposit_span span = deposit_span_at(t, step, number);
        for (uint32_t i = thread; i < DEPOSIT_WINDOW_NODES * DEPOSIT_WINDOWS; i += threads)
            m->window[i] = 0;
        if (thread == 0)
            m->leaving = 0;
        ob_team_barrier();
        deposit_push_stream(m, &span, (deposit_pair *)t->positions, (const deposit_pair *)t->velocities,
                            t->chunk_bits, moves, thread, threads);
        ob_team_barrier();
        if (moves) {
            if (thread == 0 && m->leaving)
                m->exit = deposit_reserve_exit(t, &span, m->leaving);
            ob_team_barrier();
            deposit_push_leavers(m, t, &span, thread, threads);
            ob_team_barrier();
        }
        deposit_push_flush(m, t, &span, thread, threads);
        ob_team_barrier();
    }
}

// Millions of migrants may head for one tile. So a team counts a batch in a small hash table, and takes each
// tile's ranks with one global atomic. A migrant whose entry is taken by another tile goes there itself.
enum { DEPOSIT_ROUTE_BATCH = 512, DEPOSIT_ROUTE_ENTRIES = 251 };
#define DEPOSIT_NO_TILE UINT32_MAX

typedef struct deposit_route_memory {
    uint32_t tiles[DEPOSIT_ROUTE_ENTRIES], counts[DEPOSIT_ROUTE_ENTRIES];
    uint32_t ranks[DEPOSIT_ROUTE_BATCH];
    uint8_t entries[DEPOSIT_ROUTE_BATCH]; // DEPOSIT_ROUTE_ENTRIES for none
} deposit_route_memory;

OB_INLINE void deposit_route_count(deposit_route_memory *m, const deposit_tiles *t, ob_float2 at,
                                   uint32_t i) {
    m->entries[i] = DEPOSIT_ROUTE_ENTRIES;
    m->ranks[i] = 0;
    if (at.x == DEPOSIT_GONE)
        return;
    const uint32_t tile = deposit_tile_of(t, at), entry = tile % DEPOSIT_ROUTE_ENTRIES;
    const uint32_t held = ob_atomic_swap_if(&m->tiles[entry], DEPOSIT_NO_TILE, tile);
    if (held == DEPOSIT_NO_TILE || held == tile) {
        m->entries[i] = (uint8_t)entry;
        m->ranks[i] = ob_atomic_add(&m->counts[entry], 1);
    } else {
        m->ranks[i] = ob_atomic_add(&t->tile[tile].arrived, 1);
    }
}

// Ranks the `count` migrants from `first` on.
OB_INLINE void deposit_route(deposit_route_memory *m, const deposit_tiles *t, uint32_t first, uint32_t count,
                             ob_team team) {
    const uint32_t thread = (uint32_t)team.thread, threads = (uint32_t)team.threads;
    for (uint32_t i = thread; i < DEPOSIT_ROUTE_ENTRIES; i += threads) {
        m->tiles[i] = DEPOSIT_NO_TILE;
        m->counts[i] = 0;
    }
    ob_team_barrier();
    for (uint32_t i = thread; i < count; i += threads)
        deposit_route_count(m, t, deposit_load(t->data.positions + first + i), i);
    ob_team_barrier();
    for (uint32_t i = thread; i < DEPOSIT_ROUTE_ENTRIES; i += threads)
        if (m->counts[i])
            m->counts[i] = ob_atomic_add(&t->tile[m->tiles[i]].arrived, m->counts[i]);
    ob_team_barrier();
    for (uint32_t i = thread; i < count; i += threads)
        t->ranks[first + i] =
            m->ranks[i] + (m->entries[i] < DEPOSIT_ROUTE_ENTRIES ? m->counts[m->entries[i]] : 0);
    ob_team_barrier();
}

#endif
