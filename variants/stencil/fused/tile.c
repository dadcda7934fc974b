// Takes a tile through its steps as a wavefront. Level 0 is the tile's input, with the cells that its steps
// reach, and level n is the result of n steps. In each turn a few new rows enter level 0, and every level
// then makes the rows that have become possible, which trail those of the level before by the stencil's
// reach. So a level finds most of its input in the first-level cache.
//
// The even levels share one ring of rows and the odd levels another: a row is overwritten just when the level
// between has no more use for it. A tile that is small enough is done in one turn.
#include "tile.h"

#include "block.h"

#include <offbench/host.h>

#include <string.h>

enum { LANES = STENCIL_LANES, BLOCK = STENCIL_BLOCK, BEYOND = STENCIL_BEYOND };
enum { TURN_FLOATS = 4096, WHOLE_WRAP_FLOATS = 32 << 10 };
enum { STAGGER_FLOATS = 512 }; // keeps a load from aliasing the stores just before it

// On a wrapped grid an axis that is `open` goes on beyond the grid's ends like anywhere else. On any other
// the boundary is put back each step.
typedef struct axis {
    stencil_span own;
    int64_t length, reach;
    bool open;
} axis;

typedef struct wavefront {
    stencil_tile tile;
    axis down, across;
    int64_t turn_rows, lag; // new rows in a turn; how far each level trails the one before
    int64_t ring_rows, pitch;
    int64_t apart;  // from the even levels' ring to the odd levels'
    int64_t origin; // the column at a row's start
} wavefront;

static int64_t whole_vectors(int64_t cells) {
    return (cells + LANES - 1) & -LANES;
}

static bool is_whole(const axis *a) {
    return a->own.end - a->own.begin == a->length;
}

// What the tile's own cells depend on, `steps` earlier.
OB_INLINE stencil_span needed(const axis *a, int64_t steps) {
    const stencil_span all = {a->own.begin - steps * a->reach, a->own.end + steps * a->reach};
    return a->open ? all : (stencil_span){ob_max(all.begin, 0), ob_min(all.end, a->length)};
}

static wavefront lay_out(const stencil_tile *tile) {
    const stencil_view view = stencil_view_of(tile->s, tile->turned);
    const bool wraps = tile->s->boundary == STENCIL_WRAP;
    wavefront w = {
        *tile, {tile->rows, view.height, view.reach_down}, {tile->columns, view.width, view.reach_across}};
    w.across.open = wraps && !is_whole(&w.across);
    const stencil_span columns = needed(&w.across, tile->depth);
    w.origin = columns.begin & -LANES;
    // A vector between rows holds the boundary. With an odd number, rows don't compete for a cache's sets.
    w.pitch = (whole_vectors(columns.end - w.origin) + LANES) | LANES;
    w.turn_rows = ob_max(TURN_FLOATS / w.pitch, 1);
    if (view.reach_down > 0)
        w.turn_rows = ob_pieces(w.turn_rows, BLOCK) * BLOCK;
    // A wrapped grid's first row needs its last, so only a tile that is done in one turn can be closed.
    const bool closes = wraps && is_whole(&w.down) && view.height * w.pitch <= WHOLE_WRAP_FLOATS;
    w.down.open = wraps && !closes;
    const stencil_span rows = needed(&w.down, tile->depth);
    if (closes || rows.end - rows.begin <= 2 * w.turn_rows)
        w.turn_rows = rows.end - rows.begin;
    else
        w.lag = view.reach_down;
    for (w.ring_rows = 1; w.ring_rows < w.turn_rows + (tile->depth + 1) * w.lag;)
        w.ring_rows *= 2;
    w.apart = w.ring_rows * w.pitch + STAGGER_FLOATS;
    return w;
}

void stencil_measure_tile(const stencil_tile *tile, double *rows, double *vectors) {
    const wavefront w = lay_out(tile);
    const stencil_span down = needed(&w.down, tile->depth - 1), across = needed(&w.across, tile->depth - 1);
    *rows = (double)(down.end - down.begin + tile->rows.end - tile->rows.begin) / 2;
    *vectors = (double)(whole_vectors(across.end) - (across.begin & -LANES) +
                        whole_vectors(tile->columns.end - tile->columns.begin)) /
               (2 * LANES);
}

// These two point at column `x` of a row.
OB_INLINE float *zeros_at(const wavefront *w, int64_t x) {
    return w->tile.scratch + LANES + (x - w->origin);
}

OB_INLINE float *ring_at(const wavefront *w, int64_t level, int64_t y, int64_t x) {
    return zeros_at(w, x) + (level & 1) * w->apart + (1 + (y & (w->ring_rows - 1))) * w->pitch;
}

// The same for a row that may lie beyond the boundary.
OB_INLINE float *input_at(const wavefront *w, int64_t level, int64_t y, int64_t x) {
    if (w->down.open || (y >= 0 && y < w->down.length))
        return ring_at(w, level, y, x);
    const int64_t source = stencil_source(w->tile.s->boundary, y, w->down.length);
    return source < 0 ? zeros_at(w, x) : ring_at(w, level, source, x);
}

// Where cell (y, x) of the tile lies in a grid.
OB_INLINE int64_t grid_place(const wavefront *w, int64_t y, int64_t x) {
    return w->tile.turned ? x * w->down.length + y : y * w->across.length + x;
}

OB_INLINE void load_rows(const wavefront *w, stencil_span rows, stencil_span columns) {
    const int64_t width = w->across.length;
    for (int64_t x = columns.begin, count = 0; x < columns.end; x += count) {
        const int64_t column = stencil_source(STENCIL_WRAP, x, width);
        count = ob_min(columns.end - x, width - column);
        for (int64_t y = rows.begin; y < rows.end; y++) {
            const int64_t row = stencil_source(STENCIL_WRAP, y, w->down.length);
            stencil_copy_cells(ring_at(w, 0, y, x), 1, w->tile.from + grid_place(w, row, column),
                               grid_place(w, 0, 1), count);
        }
    }
}

OB_INLINE void store_rows(const wavefront *w, stencil_span rows) {
    const int64_t x = w->across.own.begin, count = w->across.own.end - x;
    for (int64_t y = rows.begin; y < rows.end; y++) {
        float *to = w->tile.to + grid_place(w, y, x);
        const float *from = ring_at(w, w->tile.depth, y, x);
        if (w->tile.streams && !w->tile.turned && count > 16 * LANES)
            ob_stream_copy(to, from, (size_t)count * sizeof *to);
        else
            stencil_copy_cells(to, grid_place(w, 0, 1), from, 1, count);
    }
}

// Writes the boundary's two cells beyond each end of the grid that these columns come near.
OB_INLINE void pad_rows(const wavefront *w, int64_t level, stencil_span rows, stencil_span columns) {
    const stencil_boundary boundary = w->tile.s->boundary;
    const int64_t width = w->across.length;
    if (w->across.open || w->across.reach == 0 || boundary == STENCIL_FIXED)
        return;
    for (int side = 0; side < 2; side++) {
        if (side == 0 ? columns.begin > 0 : columns.end < width)
            continue;
        const int64_t x = side == 0 ? -BEYOND : width;
        const int64_t first = stencil_nearby(boundary, x, width) - x;
        const int64_t second = stencil_nearby(boundary, x + 1, width) - x;
        for (int64_t y = rows.begin; y < rows.end; y++) {
            float *pad = ring_at(w, level, y, x);
            pad[0] = boundary == STENCIL_ZERO ? 0.0F : pad[first];
            pad[1] = boundary == STENCIL_ZERO ? 0.0F : pad[second];
        }
    }
}

// Under a `fixed` boundary, gives the cells whose stencil leaves the grid their old values back.
OB_INLINE void keep_fixed_cells(const wavefront *w, int64_t level, stencil_span rows, stencil_span columns) {
    const int64_t count = columns.end - columns.begin;
    const int64_t left = ob_clamp(w->across.reach - columns.begin, 0, count);
    const int64_t right = ob_clamp(columns.end - (w->across.length - w->across.reach), 0, count);
    for (int64_t y = rows.begin; y < rows.end; y++) {
        float *row = ring_at(w, level, y, columns.begin);
        const float *old = ring_at(w, level - 1, y, columns.begin);
        if (y < w->down.reach || y >= w->down.length - w->down.reach)
            stencil_copy_cells(row, 1, old, 1, count);
        if (left > 0)
            row[0] = old[0], row[left - 1] = old[left - 1];
        if (right > 0)
            row[count - 1] = old[count - 1], row[count - right] = old[count - right];
    }
}

// Makes blocks of `count` rows while they fit, and returns the first row that is left. Each block fetches its
// share of the rows `ahead`.
OB_INLINE int64_t advance_blocks(const wavefront *w, const stencil_weights *weights, stencil_shape shape,
                                 bool turned, int count, int64_t level, stencil_span rows,
                                 stencil_span columns, stencil_ahead *ahead) {
    const int reach = turned ? stencil_reach_x(shape) : stencil_reach_y(shape);
    const int64_t x = columns.begin & -LANES;
    int64_t y = rows.begin;
    for (; y + count <= rows.end; y += count) {
        stencil_block b = {.columns = whole_vectors(columns.end) - x, .ahead = *ahead};
        OB_UNROLL
        for (int row = -reach; row < count + reach; row++)
            b.in[BEYOND + row] = row >= 0 && row < count ? ring_at(w, level - 1, y + row, x)
                                                         : input_at(w, level - 1, y + row, x);
        b.apart = level & 1 ? w->apart : -w->apart;
        b.ahead.rows = ob_min(ahead->rows, (uint32_t)(count - 1) / (uint32_t)w->tile.depth + 1);
        ahead->rows -= b.ahead.rows;
        if (ahead->rows > 0)
            ahead->cells += b.ahead.rows * ahead->pitch;
        stencil_advance_block(weights, shape, turned, count, &b);
    }
    return y;
}

OB_INLINE void advance_as(const wavefront *w, const stencil_weights *shared, stencil_shape shape, bool turned,
                          int64_t level, stencil_span rows, stencil_span columns, stencil_ahead *ahead) {
    const stencil_weights weights = *shared;
    if (shape == STENCIL_DIAMOND)
        rows.begin = advance_blocks(w, &weights, shape, turned, BLOCK, level, rows, columns, ahead);
    rows.begin = advance_blocks(w, &weights, shape, turned, 3, level, rows, columns, ahead);
    advance_blocks(w, &weights, shape, turned, 1, level, rows, columns, ahead);
}

OB_VECTORISED static void advance_rows(const wavefront *shared, const stencil_weights *weights, int64_t level,
                                       stencil_span rows, stencil_ahead *ahead) {
    const wavefront w = *shared;
    const stencil_span columns = needed(&w.across, w.tile.depth - level);
    if (w.tile.s->shape == STENCIL_LINE && w.tile.turned)
        advance_as(&w, weights, STENCIL_LINE, true, level, rows, columns, ahead);
    else if (w.tile.s->shape == STENCIL_LINE)
        advance_as(&w, weights, STENCIL_LINE, false, level, rows, columns, ahead);
    else if (w.tile.turned)
        advance_as(&w, weights, STENCIL_DIAMOND, true, level, rows, columns, ahead);
    else
        advance_as(&w, weights, STENCIL_DIAMOND, false, level, rows, columns, ahead);
    if (w.tile.s->boundary == STENCIL_FIXED)
        keep_fixed_cells(&w, level, rows, columns);
    pad_rows(&w, level, rows, columns);
}

// The input of the turn that starts at row `head`. After the last turn, that of the tile to the right, which
// is usually the thread's next.
static stencil_ahead input_of_turn(const wavefront *w, int64_t head) {
    const stencil_span rows = needed(&w->down, w->tile.depth);
    const bool last = head >= rows.end;
    const int64_t y = ob_max(last ? rows.begin : head, 0),
                  x = ob_max(last ? w->across.own.end : w->origin, 0);
    const int64_t first = grid_place(w, y, x), pitch = w->tile.turned ? w->pitch - LANES : w->across.length;
    const int64_t room = (w->down.length * w->across.length - first - w->pitch) / pitch;
    if (x == w->across.length || room <= 0)
        return (stencil_ahead){0};
    return (stencil_ahead){w->tile.from + first, pitch, ob_min(ob_min(w->turn_rows, rows.end - y), room)};
}

OB_INLINE stencil_span rows_of_turn(const wavefront *w, int64_t head, int64_t level) {
    const stencil_span all = needed(&w->down, w->tile.depth - level);
    const int64_t begin = head - level * w->lag;
    return (stencil_span){ob_max(begin, all.begin), ob_min(begin + w->turn_rows, all.end)};
}

OB_VECTORISED static void advance_tile(const wavefront *shared) {
    const wavefront w = *shared;
    const int64_t depth = w.tile.depth;
    _Alignas(64) stencil_weights weights;
    stencil_spread_weights(w.tile.s, &weights);
    const stencil_span columns = needed(&w.across, depth);
    if (w.tile.s->boundary == STENCIL_ZERO)
        memset(w.tile.scratch, 0, (size_t)(LANES + w.pitch) * sizeof(float));
    for (int64_t head = needed(&w.down, depth).begin; head - depth * w.lag < w.down.own.end;
         head += w.turn_rows) {
        load_rows(&w, rows_of_turn(&w, head, 0), columns);
        pad_rows(&w, 0, rows_of_turn(&w, head, 0), columns);
        stencil_ahead ahead = input_of_turn(shared, head + w.turn_rows);
        for (int64_t level = 1; level <= depth; level++)
            advance_rows(shared, &weights, level, rows_of_turn(&w, head, level), &ahead);
        store_rows(&w, rows_of_turn(&w, head, depth));
    }
}

void stencil_advance_tile(const stencil_tile *tile) {
    const wavefront w = lay_out(tile);
    advance_tile(&w);
}
