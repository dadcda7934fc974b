// The `shared` strategy: a team copies a tile and its halo into team memory, and computes from there.
#ifndef STENCIL_TILE_H
#define STENCIL_TILE_H

#include "frame.h"

enum { STENCIL_TILE_ROWS = 32, STENCIL_TILE_COLUMNS = 64, STENCIL_TILE_TEAM = 256 };
enum {
    STENCIL_TILE_PITCH = STENCIL_TILE_COLUMNS + 4,
    STENCIL_TILE_FLOATS = (STENCIL_TILE_ROWS + 4) * STENCIL_TILE_PITCH,
};

OB_INLINE int64_t stencil_tiles(const stencil *s) {
    return ob_pieces(s->height, STENCIL_TILE_ROWS) * ob_pieces(s->width, STENCIL_TILE_COLUMNS);
}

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

#endif
