// The CPU's sweeps: over every voxel, and over those that a mask marks.
#include "rounds.h"
#include "sweep.h"

#include <offbench/host.h>

#include <stdalign.h>
#include <string.h>

// Active voxels lie in clumps, so threads take the mask a piece at a time.
enum { PIECE_BYTES = 8192 };

typedef struct sweep_count {
    alignas(128) uint64_t active;
    uint64_t taken;
} sweep_count;

// A round reads the count before it, adds to its own and clears the one after.
typedef struct sweeps {
    sweep_count counts[3];
    uint8_t masks[]; // two, which take turns
} sweeps;

// Guarded memory is aligned to 16 bytes only.
static sweeps *sweeps_of(const ob_run *run) {
    return (sweeps *)((char *)run->state + (0 - (uintptr_t)run->state) % alignof(sweeps));
}

static size_t mask_bytes(const ob_run *run) {
    return (size_t)ob_pieces(frontier_voxels(frontier_of(run)), 64) * 64;
}

ob_status frontier_prepare_plain_rounds(ob_run *run) {
    return ob_scratch(run, alignof(sweeps) + sizeof(sweeps), &run->state);
}

ob_status frontier_prepare_mask_rounds(ob_run *run) {
    return ob_scratch(run, alignof(sweeps) + sizeof(sweeps) + 2 * mask_bytes(run), &run->state);
}

OB_VECTORISED static void copy_labels(const uint64_t *keys, uint16_t *labels, ob_range voxels) {
    for (size_t i = voxels.begin; i < voxels.end; i++)
        labels[i] = (uint16_t)keys[i];
}

bool frontier_last_round(frontier_thread thread, int64_t round) {
    const frontier_data d = frontier_data_of(thread.run);
    const size_t voxels = (size_t)frontier_voxels(frontier_of(thread.run));
    copy_labels(d.keys, d.labels, ob_share(voxels, thread.number, thread.count));
    if (thread.number == 0) {
        thread.run->passes++;
        thread.run->launches += round + 1;
    }
    return false;
}

// How many voxels the last sweep counted, or 1 before the first. Thread 0 books it, as `swept` if that is
// set.
static uint64_t open_sweep(frontier_thread thread, int64_t round, int64_t swept, int64_t extra_bytes) {
    sweep_count *counts = sweeps_of(thread.run)->counts;
    const uint64_t active = round > 1 ? counts[(round - 1) % 3].active : 1;
    if (thread.number == 0) {
        counts[(round + 1) % 3] = (sweep_count){0};
        if (round > 1)
            frontier_swept_now(thread.run, swept ? swept : (int64_t)active, extra_bytes);
    }
    return active;
}

// A sweep carries distances far in its own direction, so sweeps take turns to go forwards and backwards.
OB_VECTORISED static uint64_t sweep_voxels(const frontier f, const frontier_data d, ob_range voxels,
                                           bool backwards) {
    uint64_t changed = 0;
    const int64_t step = backwards ? -1 : 1;
    int64_t voxel = (int64_t)(backwards ? voxels.end - 1 : voxels.begin);
    for (size_t left = voxels.end - voxels.begin; left > 0;) {
        const int64_t y = voxel / f.nx % f.ny, z = voxel / f.nx / f.ny;
        for (int64_t x = voxel % f.nx; x >= 0 && x < f.nx && left > 0; x += step, voxel += step, left--) {
            const int faces = frontier_faces(&f, x, y, z);
            changed += 0 != (faces ? frontier_pull(&f, d.levels, d.keys, voxel, faces, FRONTIER_FAR)
                                   : frontier_pull(&f, d.levels, d.keys, voxel, 0, FRONTIER_FAR));
        }
    }
    return changed;
}

bool frontier_plain_round(frontier_thread thread, int64_t round) {
    const frontier *f = frontier_of(thread.run);
    const frontier_data d = frontier_data_of(thread.run);
    const ob_range mine = ob_share((size_t)frontier_voxels(f), thread.number, thread.count);
    if (!open_sweep(thread, round, frontier_voxels(f), 0))
        return frontier_last_round(thread, round);
    if (round > 0)
        ob_atomic_add64(&sweeps_of(thread.run)->counts[round % 3].active,
                        sweep_voxels(*f, d, mine, round % 2 == 0));
    for (size_t i = mine.begin; round == 0 && i < mine.end; i++)
        d.keys[i] = frontier_seed_key(d.seeds[i]);
    return true;
}

// Passes over 8 unmarked voxels at a time. Returns how many were marked.
OB_VECTORISED static uint64_t sweep_piece(const frontier f, const frontier_data d, uint8_t *mask,
                                          uint8_t *next, ob_range piece) {
    uint64_t active = 0;
    for (size_t first = piece.begin; first < piece.end; first += sizeof(uint64_t)) {
        uint64_t marks = 0;
        memcpy(&marks, mask + first, sizeof marks);
        for (; marks; marks &= marks - 1, active++) {
            const int64_t voxel = (int64_t)first + __builtin_ctzll(marks) / 8;
            const int faces = frontier_faces_at(&f, voxel);
            if (faces)
                frontier_update_marked(&f, d.levels, d.seeds, d.keys, mask, next, voxel, faces);
            else
                frontier_update_marked(&f, d.levels, d.seeds, d.keys, mask, next, voxel, 0);
        }
    }
    return active;
}

bool frontier_mask_round(frontier_thread thread, int64_t round) {
    const frontier *f = frontier_of(thread.run);
    frontier_data d = frontier_data_of(thread.run);
    sweeps *s = sweeps_of(thread.run);
    const size_t bytes = mask_bytes(thread.run), voxels = (size_t)frontier_voxels(f);
    uint8_t *mask = s->masks + (size_t)(round % 2) * bytes,
            *next = s->masks + (size_t)(1 - round % 2) * bytes;
    if (!open_sweep(thread, round, 0, (int64_t)bytes))
        return frontier_last_round(thread, round);
    if (round == 0) {
        const ob_range mine = ob_share(bytes, thread.number, thread.count);
        memset(mask + mine.begin, 0, mine.end - mine.begin);
        memset(next + mine.begin, 0, mine.end - mine.begin);
        for (size_t i = mine.begin; i < mine.end && i < voxels; i++) {
            d.keys[i] = FRONTIER_FAR;
            next[i] = d.seeds[i] != 0;
        }
        return true;
    }
    d.seeds = round == 1 ? d.seeds : NULL;
    sweep_count *count = &s->counts[round % 3];
    uint64_t active = 0;
    for (size_t first; (first = ob_atomic_add64(&count->taken, PIECE_BYTES)) < bytes;)
        active += sweep_piece(*f, d, mask, next,
                              (ob_range){first, first + PIECE_BYTES < bytes ? first + PIECE_BYTES : bytes});
    ob_atomic_add64(&count->active, active);
    return true;
}
