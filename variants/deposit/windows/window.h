// A rectangle of the grid in team memory, and what becomes of the particles that miss it.
#ifndef DEPOSIT_WINDOWS_WINDOW_H
#define DEPOSIT_WINDOWS_WINDOW_H

#include "windows.h"

// Beyond the grid's last node a window goes on at the first, and so follows particles that wrap. Where there
// is room, each node has up to 32 words, for neighbouring threads. That spreads a crowd over the banks.
typedef struct deposit_window {
    deposit_window_memory *memory;
    uint64_t *charge;
    deposit_cells cells;
    int nx, ny;
    uint32_t copy_bits, copy;
} deposit_window;

OB_INLINE int deposit_window_nodes(const deposit_window *w) {
    return w->cells.width ? (w->cells.width + 1) * (w->cells.height + 1) : 0;
}

OB_INLINE uint64_t *deposit_charge_of(const deposit_data *data, int64_t step) {
    return data->charge + (step & 1) * deposit_padded_nodes(&data->d);
}

// The cells that a bin's particles may have reached after `step`, as far as team memory has room.
OB_INLINE deposit_cells deposit_round_bin(const deposit_window_memory *m, int left, int bottom, int64_t step,
                                          bool moves) {
    const int nx = (int)m->d.nx, ny = (int)m->d.ny;
    const float drift = (float)(step + 1 - m->order.step) * m->order.speed;
    const int margin = moves ? (int)fminf(drift + 2, (float)m->order.most_margin) : 0;
    const int width = deposit_window_side(m->order.bin.width, margin, nx);
    const int height = deposit_window_side(m->order.bin.height, margin, ny);
    const deposit_cells cells = {width == nx ? 0 : left - margin + (left < margin ? nx : 0),
                                 height == ny ? 0 : bottom - margin + (bottom < margin ? ny : 0), width,
                                 height};
    return cells;
}

// Loose particles get the window of a bin in the grid's middle, where those of a beam or a point are born.
// Scattered ones get none, unless the grid is so small that they would collide on it.
OB_INLINE deposit_cells deposit_round_loose(const deposit_window_memory *m, int64_t step, bool moves) {
    const deposit_cells none = {0, 0, 0, 0};
    if (m->d.distribution == DEPOSIT_UNIFORM && deposit_nodes(&m->d) > DEPOSIT_WINDOW_WORDS)
        return none;
    return deposit_round_bin(m, ((int)m->d.nx - m->order.bin.width) / 2,
                             ((int)m->d.ny - m->order.bin.height) / 2, step, moves);
}

// It takes no more words than it has `particles`, so that closing it stays cheap.
OB_INLINE deposit_window deposit_open_window(const deposit_data *data, deposit_window_memory *m,
                                             deposit_cells cells, uint32_t particles, int64_t step,
                                             ob_team team) {
    deposit_window w = {m, deposit_charge_of(data, step), cells, (int)data->d.nx, (int)data->d.ny};
    const int words = (int)ob_min(particles, DEPOSIT_WINDOW_WORDS);
    while (w.copy_bits < 5 && deposit_window_nodes(&w) << (w.copy_bits + 1) <= words)
        w.copy_bits++;
    w.copy = (uint32_t)team.thread & ((1U << w.copy_bits) - 1);
    return w;
}

// Returns false, and adds nothing, for a stray. An addition that wraps its 32 bits carries into the global
// grid.
OB_INLINE bool deposit_window_add(const deposit_window *w, ob_float2 at) {
    const deposit_cloud cloud = deposit_cloud_at(at);
    float x = cloud.cell.x - (float)w->cells.left, y = cloud.cell.y - (float)w->cells.bottom;
    x += x < 0 ? (float)w->nx : 0;
    y += y < 0 ? (float)w->ny : 0;
    if (__builtin_expect((x >= (float)w->cells.width) | (y >= (float)w->cells.height), 0))
        return false;
    const uint32_t columns = (uint32_t)w->cells.width + 1;
    const uint32_t first = deposit_whole(fmaf(y, (float)columns, x)) << w->copy_bits | w->copy;
    uint32_t before[4], most = 0;
    OB_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        before[i] = ob_atomic_add(&w->memory->words[first + ((i / 2 * columns + i % 2) << w->copy_bits)],
                                  cloud.weights[i]);
        most = before[i] > most ? before[i] : most;
    }
    if (__builtin_expect(most > UINT32_MAX - DEPOSIT_UNIT, 0)) {
        OB_UNROLL
        for (int i = 0; i < 4; i++)
            if (before[i] + cloud.weights[i] < before[i])
                ob_atomic_accumulate64(&w->charge[deposit_node(cloud.cell, i, w->nx)], UINT64_C(1) << 32);
    }
    return true;
}

OB_INLINE float deposit_from_neighbour(float value) {
    const union {
        uint32_t bits;
        float value;
    } both = {ob_warp_exchange(deposit_bits(value), 1)};
    return both.value;
}

// Adds each thread's stray, unless it is gone, to the global grid. The whole warp calls it. Two threads share
// a particle, so that nodes that lie side by side reach the cache in one request.
OB_INLINE void deposit_add_strays(const deposit_window *w, ob_float2 own, ob_team team) {
    if (OB_WARP == 1) {
        deposit_add(w->charge, w->nx, own, DEPOSIT_SHARED);
        return;
    }
    const ob_float2 other = {deposit_from_neighbour(own.x), deposit_from_neighbour(own.y)};
    const int side = team.thread & 1;
    OB_UNROLL
    for (int turn = 0; turn < 2; turn++) {
        const ob_float2 at = {turn == side ? own.x : other.x, turn == side ? own.y : other.y};
        if (at.x == DEPOSIT_GONE)
            continue;
        const deposit_cloud cloud = deposit_cloud_at(at);
        uint64_t *node = w->charge + deposit_node(cloud.cell, side, w->nx);
        ob_atomic_accumulate64(node, side ? cloud.weights[1] : cloud.weights[0]);
        ob_atomic_accumulate64(node + w->nx, side ? cloud.weights[3] : cloud.weights[2]);
    }
}

// Adds those of `count` particles, a constant, that are `mine`. If it `moves`, some may be gone. Returns how
// many strayed, and leaves only those in `at`. The whole warp calls it.
OB_INLINE uint32_t deposit_add_particles(const deposit_window *w, ob_float2 *at, const bool *mine,
                                         uint32_t count, ob_team team, bool moves) {
    uint32_t strays = 0;
    OB_UNROLL
    for (uint32_t i = 0; i < count; i++)
        if (mine[i] && (!moves || at[i].x != DEPOSIT_GONE) && !deposit_window_add(w, at[i]))
            strays++;
        else
            at[i].x = DEPOSIT_GONE;
    if (ob_warp_count(strays > 0)) {
        OB_UNROLL
        for (uint32_t i = 0; i < count; i++)
            deposit_add_strays(w, at[i], team);
    }
    return strays;
}

// Hands the window's sums to the global grid and clears it, and counts this thread's `strays`.
OB_INLINE void deposit_close_window(const deposit_window *w, uint32_t strays, ob_team team) {
    if (strays)
        ob_atomic_add(&w->memory->strays, strays);
    const uint32_t copies = 1U << w->copy_bits, columns = (uint32_t)w->cells.width + 1;
    const float inverse =
        1 / (float)columns; // exact enough for a window's few nodes, and quicker than dividing
    ob_team_barrier();
    for (uint32_t node = (uint32_t)team.thread; node < (uint32_t)deposit_window_nodes(w);
         node += (uint32_t)team.threads) {
        const uint32_t first = node << w->copy_bits;
        uint64_t units = 0;
        for (uint32_t i = 0; i < copies; i++) { // each thread starts in another bank
            uint32_t *word = &w->memory->words[first | ((i + first / 32) & (copies - 1))];
            units += *word;
            *word = 0;
        }
        if (units) {
            const uint32_t row = deposit_whole(floorf(((float)node + 0.5F) * inverse));
            const int x = w->cells.left + (int)(node - row * columns), y = w->cells.bottom + (int)row;
            ob_atomic_accumulate64(
                &w->charge[(y < w->ny ? y : y - w->ny) * w->nx + (x < w->nx ? x : x - w->nx)], units);
        }
    }
    ob_team_barrier();
}

#endif
