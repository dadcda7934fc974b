// One team's part of a step: it moves its share of the particles, and sums their charge window by window.
#ifndef DEPOSIT_WINDOWS_PUSH_H
#define DEPOSIT_WINDOWS_PUSH_H

#include "window.h"

enum { DEPOSIT_WINDOW_LOADS = 6 }; // that a thread has in flight

OB_INLINE uint32_t deposit_batch_loads(bool moves) {
    return moves ? DEPOSIT_WINDOW_LOADS / 2 : +DEPOSIT_WINDOW_LOADS;
}

// Takes this thread's slots of a batch through a step: those of `first` and of each team's size further that
// lie from `begin` to `end`. Returns how many strayed.
OB_INLINE uint32_t deposit_push_batch(const deposit_window *w, deposit_box box, deposit_arrays arrays,
                                      uint32_t first, uint32_t begin, uint32_t end, ob_team team,
                                      bool moves) {
    const uint32_t threads = (uint32_t)team.threads, loads = deposit_batch_loads(moves);
    ob_vector2 *positions = (ob_vector2 *)arrays.positions + first;
    const ob_vector2 *velocities = (const ob_vector2 *)arrays.velocities + (moves ? first : 0);
    ob_vector2 from[DEPOSIT_WINDOW_LOADS], by[DEPOSIT_WINDOW_LOADS];
    bool mine[DEPOSIT_WINDOW_LOADS], inside = true;
    OB_UNROLL
    for (uint32_t i = 0; i < loads; i++) {
        const ob_vector2 origin = {0, 0};
        mine[i] = first + i * threads - begin < end - begin;
        from[i] = mine[i] ? positions[i * threads] : origin;
        by[i] = moves && mine[i] ? velocities[i * threads] : origin;
    }
    ob_float2 at[DEPOSIT_WINDOW_LOADS];
    OB_UNROLL
    for (uint32_t i = 0; i < loads; i++) {
        at[i].x = moves ? from[i].x + by[i].x : from[i].x;
        at[i].y = moves ? from[i].y + by[i].y : from[i].y;
        inside &= deposit_inside(box, at[i]);
    }
    // One test for all keeps the boundary's rare branch from coming between the loads.
    OB_UNROLL
    for (uint32_t i = 0; moves && i < loads; i++) {
        if (!inside)
            at[i] = deposit_bound(box, at[i]);
        const ob_vector2 moved = {at[i].x, at[i].y};
        if (mine[i])
            positions[i * threads] = moved;
    }
    return deposit_add_particles(w, at, mine, loads, team, moves);
}

// Takes the slots from `begin` to `end` through a step, in a window of `cells`. Warps start on whole cache
// lines.
OB_INLINE void deposit_push_slots(const deposit_windows *all, deposit_window_memory *m, deposit_cells cells,
                                  uint32_t begin, uint32_t end, int64_t step, bool backwards, ob_team team,
                                  bool moves) {
    const deposit_window w = deposit_open_window(&all->data, m, cells, end - begin, step, team);
    const deposit_box box = deposit_box_of(&m->d);
    const deposit_arrays arrays = deposit_side(all, m->order.side);
    const uint32_t size = deposit_batch_loads(moves) * (uint32_t)team.threads, line = begin / 32 * 32;
    uint32_t strays = 0;
    for (uint32_t batch = backwards ? (end - 1 - line) / size * size : 0; batch < end - line;
         batch += backwards ? 0 - size : size) {
        const uint32_t first = line + batch + (uint32_t)team.thread;
        if (first / OB_WARP * OB_WARP < end)
            strays += deposit_push_batch(&w, box, arrays, first, begin, end, team, moves);
    }
    deposit_close_window(&w, strays, ob_team_afresh(team));
}

OB_INLINE void deposit_take_share(const deposit_windows *all, deposit_window_memory *m, int number,
                                  ob_team team) {
    if (m->share.number == number)
        return;
    ob_team_barrier();
    if (team.thread == 0) {
        const deposit_cut begin = all->cuts[number], end = all->cuts[number + 1];
        const deposit_segment *segments = all->books->segments;
        const bool within = end.slot < m->order.binned && segments[end.segment].begin < end.slot;
        m->share.number = number;
        m->share.begin = begin.slot;
        m->share.end = end.slot;
        m->share.segment = begin.segment;
        m->share.segments = end.segment + within - begin.segment;
        m->share.first = segments[begin.segment];
    }
    ob_team_barrier();
}

// One share of the binned slots, segment by segment, and one of the loose. Steps go forwards and backwards in
// turn, so each starts with what is still in the cache.
OB_INLINE void deposit_push_share(const deposit_windows *all, deposit_window_memory *m, int share,
                                  int64_t step, ob_team team, bool moves) {
    const bool backwards = (step + share) & 1;
    deposit_take_share(all, m, share, team);
    for (uint32_t turn = 0; turn <= m->share.segments; turn++) {
        const uint32_t piece = backwards ? m->share.segments - turn : turn;
        uint32_t begin = 0, end = 0;
        deposit_cells cells;
        if (piece == m->share.segments) {
            const uint32_t loose = deposit_slots_before(all, &m->order, step) - m->order.binned;
            if (loose == 0)
                continue;
            begin = m->order.binned + deposit_part_begin(loose, share, all->shares);
            end = m->order.binned + deposit_part_begin(loose, share + 1, all->shares);
            cells = deposit_round_loose(m, step, moves);
        } else {
            deposit_segment segment = m->share.first;
            if (piece > 0) {
                segment = all->books->segments[m->share.segment + piece];
                ob_warp_barrier(); // or Clang merges the two loads into slow ones that can reach either
                                   // memory
            }
            begin = (uint32_t)ob_max(segment.begin, m->share.begin);
            end = (uint32_t)ob_min(segment.end, m->share.end);
            cells = deposit_round_bin(m, segment.left, segment.bottom, step, moves);
        }
        if (begin < end)
            deposit_push_slots(all, m, cells, begin, end, step, backwards, ob_team_afresh(team), moves);
    }
}

// Where Clang inlines the generator, it spills registers throughout the kernel.
#ifdef OB_NVCC
OB_INLINE
#else
static __attribute__((noinline))
#endif
void deposit_bear_one(const deposit *d, int64_t step, uint32_t index, ob_float2 *position,
                      ob_float2 *velocity) {
    const deposit_particle born = deposit_generate(d, step + 1, index);
    *position = born.at;
    *velocity = born.velocity;
}

// The last teams take the newborn, since they have the fewest slots. Adding them is a loop of its own, as the
// generator needs all the registers.
OB_INLINE void deposit_bear_share(const deposit_windows *all, deposit_window_memory *m, int64_t step,
                                  ob_team team) {
    const uint32_t begin =
        deposit_part_begin((uint32_t)m->d.births, team.count - 1 - team.number, team.count);
    const uint32_t end = deposit_part_begin((uint32_t)m->d.births, team.count - team.number, team.count);
    if (begin == end)
        return;
    const deposit_arrays arrays = deposit_side(all, m->order.side);
    const uint32_t first = deposit_slots_before(all, &m->order, step), threads = (uint32_t)team.threads;
    for (uint32_t index = begin + (uint32_t)team.thread; index < end; index += threads)
        deposit_bear_one(&m->d, step, index, arrays.positions + first + index,
                         arrays.velocities + first + index);
    const deposit_window w =
        deposit_open_window(&all->data, m, deposit_round_loose(m, step, true), end - begin, step, team);
    uint32_t strays = 0;
    for (uint32_t index = begin + (uint32_t)team.thread; index - (uint32_t)team.thread < end;
         index += threads) {
        const bool mine = index < end;
        ob_float2 at = {0, 0};
        if (mine)
            at = arrays.positions[first + index];
        strays += deposit_add_particles(&w, &at, &mine, 1, team, false);
    }
    deposit_close_window(&w, strays, team);
}

#endif
