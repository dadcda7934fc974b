// Distance and label in two words, written one after the other. A voxel's neighbours play threads that reach
// it together, in a fixed interleaving that real threads hit only now and then.
#include "kernel.h"

#include <offbench/variant.h>

// Each lowers the distance if its offer wins. With `delayed`, their labels land afterwards, last one first.
static bool update(const ob_run *run, int64_t voxel, bool delayed) {
    const frontier *f = run->problem;
    const uint16_t *levels = run->buffers[FRONTIER_LEVELS];
    uint64_t *distances = run->buffers[FRONTIER_KEYS];
    uint16_t *labels = run->buffers[FRONTIER_LABELS], pending[FRONTIER_MOVES];
    int winners = 0;
    for (int number = 0; number < FRONTIER_MOVES && levels[voxel] != FRONTIER_WALL; number++) {
        const frontier_move move = frontier_move_at(number);
        const int64_t from = frontier_neighbour(f, voxel, frontier_faces_at(f, voxel), move);
        const uint64_t offer = distances[from] + frontier_weight(f, move, levels[from], levels[voxel]);
        if (move.reach > f->reach || offer + labels[from] >= distances[voxel] + labels[voxel])
            continue;
        distances[voxel] = offer;
        pending[winners++] = labels[from];
        if (!delayed)
            labels[voxel] = labels[from];
    }
    for (int i = winners - 1; delayed && i >= 0; i--)
        labels[voxel] = pending[i];
    return winners > 0;
}

static ob_status solve(ob_run *run, bool delayed) {
    const int64_t voxels = frontier_voxels(run->problem);
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    uint64_t *distances = run->buffers[FRONTIER_KEYS];
    uint16_t *labels = run->buffers[FRONTIER_LABELS];
    for (int64_t i = 0; i < voxels; i++) {
        distances[i] = seeds[i] ? 0 : FRONTIER_FAR;
        labels[i] = seeds[i];
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int64_t i = 0; i < voxels; i++)
            changed |= update(run, i, delayed);
    }
    for (int64_t i = 0; i < voxels; i++)
        distances[i] += labels[i];
    return OB_OK;
}

static ob_status two_words(ob_run *run, int64_t steps) {
    (void)steps;
    return solve(run, true);
}

// The same code is right when nothing comes between the two writes.
static ob_status uninterrupted(ob_run *run, int64_t steps) {
    (void)steps;
    return solve(run, false);
}

const ob_variant OB_VARIANTS[] = {
    {"two-words", .step = two_words},
    {"plain", .step = uninterrupted},
    {0},
};
