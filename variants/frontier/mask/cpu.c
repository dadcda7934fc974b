#include "solve.h"
#include "sweep.h"

#include <stdalign.h>
#include <string.h>

// Active voxels lie in clumps, so threads take the mask a piece at a time.
enum { PIECE_BYTES = 8192 };

typedef struct sweep_count {
    alignas(128) uint64_t active;
    uint64_t taken;
} sweep_count;

// A sweep adds to its own count and clears the next, while slow threads may still be reading the last.
typedef struct sweeps {
    sweep_count counts[3];
    uint8_t masks[]; // two, which take turns
} sweeps;

// Guarded memory is aligned to 16 bytes only.
static sweeps *sweeps_of(const ob_run *run) {
    return (sweeps *)((char *)run->state + (0 - (uintptr_t)run->state) % alignof(sweeps));
}

static size_t mask_bytes(const ob_run *run) {
    return (size_t)ob_pieces(frontier_voxels_of(run), 64) * 64;
}

ob_status frontier_prepare_mask_on_threads(ob_run *run) {
    return ob_scratch(run, alignof(sweeps) + sizeof(sweeps) + 2 * mask_bytes(run), &run->state);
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

void frontier_sweep_mask_on_threads(ob_thread *self) {
    const frontier *f = frontier_of(self->run);
    frontier_data d = frontier_data_of(self->run);
    sweeps *s = sweeps_of(self->run);
    const size_t bytes = mask_bytes(self->run), voxels = (size_t)frontier_voxels(f);
    const ob_range mine = ob_own_share(self, (int64_t)bytes);
    memset(s->masks + mine.begin, 0, mine.end - mine.begin);
    memset(s->masks + bytes + mine.begin, 0, mine.end - mine.begin);
    for (size_t i = mine.begin; i < mine.end && i < voxels; i++) {
        d.keys[i] = FRONTIER_FAR;
        s->masks[i] = d.seeds[i] != 0;
    }
    if (self->number == 0)
        s->counts[0] = (sweep_count){0};
    ob_barrier(self);
    for (uint64_t sweep = 0, all_active = 1; all_active > 0; sweep++, d.seeds = NULL) {
        uint8_t *mask = s->masks + sweep % 2 * bytes, *next = s->masks + (1 - sweep % 2) * bytes;
        sweep_count *count = &s->counts[sweep % 3];
        if (self->number == 0)
            s->counts[(sweep + 1) % 3] = (sweep_count){0};
        uint64_t active = 0;
        for (size_t first; (first = ob_atomic_add64(&count->taken, PIECE_BYTES)) < bytes;)
            active +=
                sweep_piece(*f, d, mask, next,
                            (ob_range){first, first + PIECE_BYTES < bytes ? first + PIECE_BYTES : bytes});
        ob_atomic_add64(&count->active, active);
        ob_barrier(self);
        all_active = count->active;
        if (self->number == 0)
            frontier_swept_now(self->run, (int64_t)all_active, (int64_t)bytes);
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_threads(run, steps, frontier_sweep_mask_on_threads);
}

const ob_variant OB_VARIANTS[] = {{"mask", FRONTIER_MASK, solve, frontier_prepare_mask_on_threads}, {0}};
