// A team copies a tile and its halo into team memory, and computes from there.
#include "common.h"

#include <offbench/launch_gpu.h>

enum { STENCIL_TILE_ROWS = 32, STENCIL_TILE_COLUMNS = 64, STENCIL_TILE_TEAM = 256 };
enum {
    STENCIL_TILE_PITCH = STENCIL_TILE_COLUMNS + 4,
    STENCIL_TILE_FLOATS = (STENCIL_TILE_ROWS + 4) * STENCIL_TILE_PITCH,
};

typedef struct stencil_place {
    int64_t y, x;
} stencil_place;

OB_INLINE stencil_place stencil_tile_corner(const stencil *s, int64_t tile) {
    const int64_t across = ob_pieces(s->width, STENCIL_TILE_COLUMNS);
    const stencil_place corner = {tile / across * STENCIL_TILE_ROWS, tile % across * STENCIL_TILE_COLUMNS};
    return corner;
}

OB_INLINE bool stencil_tile_inside(const stencil *s, stencil_place corner) {
    return corner.y > 0 && corner.x > 0 && corner.y + STENCIL_TILE_ROWS + 2 <= s->height &&
           corner.x + STENCIL_TILE_COLUMNS + 2 <= s->width;
}

// The halo is the part that is easily forgotten: the tile has more cells than the team writes.
OB_INLINE void stencil_tile_load(const stencil *s, const float *__restrict from, float *__restrict tile,
                                 stencil_place corner, int thread, int threads) {
    if (stencil_tile_inside(s, corner)) {
        const float *first = from + (corner.y - 2) * s->width + corner.x - 2;
        // A full team has all its loads in flight before the first store.
        enum { BATCH = (STENCIL_TILE_FLOATS + STENCIL_TILE_TEAM - 1) / STENCIL_TILE_TEAM };
        for (int start = thread; start < STENCIL_TILE_FLOATS; start += BATCH * threads) {
            float values[BATCH];
            OB_UNROLL
            for (int j = 0; j < BATCH; j++) {
                const unsigned i = (unsigned)ob_min(start + j * threads, STENCIL_TILE_FLOATS - 1);
                values[j] = first[i / STENCIL_TILE_PITCH * s->width + i % STENCIL_TILE_PITCH];
            }
            OB_UNROLL
            for (int j = 0; j < BATCH; j++)
                if (start + j * threads < STENCIL_TILE_FLOATS)
                    tile[start + j * threads] = values[j];
        }
        return;
    }
    for (int i = thread; i < STENCIL_TILE_FLOATS; i += threads) {
        const int64_t y = corner.y + i / STENCIL_TILE_PITCH - 2, x = corner.x + i % STENCIL_TILE_PITCH - 2;
        if (y < s->height + 2 && x < s->width + 2)
            tile[i] = stencil_read(s, from, y, x);
    }
}

OB_INLINE void stencil_tile_store(const stencil *s, const float *__restrict tile, float *__restrict to,
                                  stencil_place corner, int thread, int threads) {
    const bool inside = stencil_tile_inside(s, corner);
    for (int i = thread; i < STENCIL_TILE_ROWS * STENCIL_TILE_COLUMNS; i += threads) {
        const int row = i / STENCIL_TILE_COLUMNS, column = i % STENCIL_TILE_COLUMNS;
        const int64_t y = corner.y + row, x = corner.x + column;
        const float *cell = &tile[(row + 2) * STENCIL_TILE_PITCH + column + 2];
        if (!inside && (y >= s->height || x >= s->width))
            continue;
        const bool kept = !inside && s->boundary == STENCIL_FIXED && !stencil_inside(s, y, x);
        to[y * s->width + x] = kept ? *cell : stencil_at(s->shape, s->weights, cell, STENCIL_TILE_PITCH);
    }
}

typedef float tile_memory[STENCIL_TILE_FLOATS];

OB_TEAM_KERNEL(step_tiles, stencil_grids, tile_memory, STENCIL_TILE_TEAM,
               0)(const stencil_grids *g, ob_team team, tile_memory *tile) {
    const stencil_place corner = stencil_tile_corner(&g->s, team.number);
    stencil_tile_load(&g->s, g->from, *tile, corner, team.thread, team.threads);
    ob_team_barrier();
    stencil_tile_store(&g->s, *tile, g->to, corner, team.thread, team.threads);
}

static ob_status launch(ob_run *run, stencil_grids g) {
    return step_tiles(
        run, ob_pieces(g.s.height, STENCIL_TILE_ROWS) * ob_pieces(g.s.width, STENCIL_TILE_COLUMNS), g);
}

static ob_status step(ob_run *run, int64_t steps) {
    return stencil_launch_steps(run, steps, launch);
}

const ob_variant OB_VARIANTS[] = {{"shared", "tiles with halos in team memory", step}, {0}};
