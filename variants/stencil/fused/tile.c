// Takes a tile through its steps as a wavefront. Level 0 is the tile's input, with the cells that its steps
// reach, and level n is the result of n steps. In each turn a few new rows enter level 0, and every level
// then makes the rows that have become possible, which trail those of the level before by the stencil's
// reach. So a level finds most of its input in the first-level cache.
//
// The even levels share one ring of rows and the odd levels another: a row is overwritten just when the level
// between has no more use for it. A tile that is small enough is done in one turn.
#include "tile.h"

#include "lift.h"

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
    int64_t apart;           // from the even levels' ring to the odd levels'
    int64_t origin, vectors; // the column at a row's start, and its length
} wavefront;

// The places in each row that the boundary decides, with those that their values come from.
typedef struct row_ends {
    int count;
    struct {
        int to, from;
    } cells[4 * BEYOND]; // a lifted row has some cells twice
} row_ends;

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
    const stencil_view view = stencil_view_of(tile->s, tile->layout);
    const bool wraps = tile->s->boundary == STENCIL_WRAP;
    wavefront w = {
        *tile, {tile->rows, view.height, view.reach_down}, {tile->columns, view.width, view.reach_across}};
    w.across.open = wraps && !is_whole(&w.across);
    const stencil_span columns = needed(&w.across, tile->depth);
    const bool lifted = tile->layout == STENCIL_LIFTED;
    w.origin = lifted ? columns.begin : columns.begin & -LANES;
    w.vectors = ob_pieces(columns.end - w.origin, LANES);
    if (lifted)
        w.vectors = ob_max(ob_pieces(w.vectors, STENCIL_ABREAST) * STENCIL_ABREAST, STENCIL_LIFT_VECTORS);
    // Vectors between rows hold what lies beyond their ends. With an odd number, rows don't compete for a
    // cache's sets.
    w.pitch = ((w.vectors + (lifted ? 2 * BEYOND : 1)) | 1) * LANES;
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

// The vectors that a step computes, `steps` before the last, as places in a row.
OB_INLINE stencil_span places(const wavefront *w, int64_t steps) {
    if (w->tile.layout == STENCIL_LIFTED)
        return (stencil_span){0, w->vectors * LANES};
    const stencil_span columns = needed(&w->across, steps);
    return (stencil_span){(columns.begin & -LANES) - w->origin, whole_vectors(columns.end) - w->origin};
}

void stencil_measure_tile(const stencil_tile *tile, double *rows, double *vectors) {
    const wavefront w = lay_out(tile);
    const stencil_span down = needed(&w.down, tile->depth - 1);
    const stencil_span first = places(&w, tile->depth - 1), last = places(&w, 0);
    *rows = (double)(down.end - down.begin + tile->rows.end - tile->rows.begin) / 2;
    *vectors = (double)(first.end - first.begin + last.end - last.begin) / (2 * LANES);
}

static row_ends find_row_ends(const wavefront *w) {
    const stencil_boundary boundary = w->tile.s->boundary;
    const stencil_span columns = needed(&w->across, w->tile.depth);
    const int64_t width = w->across.length, reach = w->across.open ? 0 : w->across.reach;
    const int64_t inset = boundary == STENCIL_FIXED ? reach : 0;
    // A straight row is like a lifted one with a single lane.
    const int lanes = w->tile.layout == STENCIL_LIFTED ? LANES : 1, stretch = (int)w->vectors * LANES / lanes;
    row_ends ends = {0};
    for (int64_t i = 0; i < 2 * reach; i++) {
        const int64_t x = i < reach ? inset - 1 - i : width - inset + i - reach;
        const int64_t source = stencil_nearby(boundary, x, width);
        if (source < columns.begin || source >= columns.end)
            continue;
        for (int lane = 0; lane < lanes; lane++) {
            const int to = (int)(x - w->origin) - lane * stretch, from = (int)(source - w->origin);
            if (to >= -reach && to < stretch + reach) {
                ends.cells[ends.count].to = to * lanes + lane;
                ends.cells[ends.count++].from = from % stretch * lanes + from / stretch;
            }
        }
    }
    return ends;
}

// The scratch starts with a row on its way into or out of the lifted layout, and a row of zeros.
OB_INLINE float *zero_row(const wavefront *w) {
    return w->tile.scratch + w->pitch + BEYOND * LANES;
}

OB_INLINE float *ring_row(const wavefront *w, int64_t level, int64_t y) {
    return zero_row(w) + (level & 1) * w->apart + (1 + (y & (w->ring_rows - 1))) * w->pitch;
}

// The same for a row that may lie beyond the boundary.
OB_INLINE float *input_row(const wavefront *w, int64_t level, int64_t y) {
    if (w->down.open || (y >= 0 && y < w->down.length))
        return ring_row(w, level, y);
    const int64_t source = stencil_source(w->tile.s->boundary, y, w->down.length);
    return source < 0 ? zero_row(w) : ring_row(w, level, source);
}

// Where cell (y, x) of the tile lies in a grid.
OB_INLINE int64_t grid_place(const wavefront *w, int64_t y, int64_t x) {
    return w->tile.layout == STENCIL_TURNED ? x * w->down.length + y : y * w->across.length + x;
}

OB_INLINE void load_rows(const wavefront *w, stencil_span rows) {
    const stencil_span columns = needed(&w->across, w->tile.depth);
    const int64_t width = w->across.length;
    const bool lifted = w->tile.layout == STENCIL_LIFTED;
    for (int64_t y = rows.begin; y < rows.end; y++) {
        const int64_t row = stencil_source(STENCIL_WRAP, y, w->down.length);
        float *straight = lifted ? w->tile.scratch : ring_row(w, 0, y);
        for (int64_t x = columns.begin, count = 0; x < columns.end; x += count) {
            const int64_t column = stencil_source(STENCIL_WRAP, x, width);
            count = ob_min(columns.end - x, width - column);
            stencil_copy_cells(straight + (x - w->origin), 1, w->tile.from + grid_place(w, row, column),
                               grid_place(w, 0, 1), count);
        }
        if (lifted)
            stencil_lift(ring_row(w, 0, y), straight, w->vectors);
    }
}

OB_INLINE void store_rows(const wavefront *w, stencil_span rows) {
    const int64_t x = w->across.own.begin, count = w->across.own.end - x;
    for (int64_t y = rows.begin; y < rows.end; y++) {
        float *to = w->tile.to + grid_place(w, y, x);
        const float *straight = ring_row(w, w->tile.depth, y);
        if (w->tile.layout == STENCIL_LIFTED) {
            stencil_lower(w->tile.scratch, straight, w->vectors);
            straight = w->tile.scratch;
        }
        if (w->tile.streams && w->tile.layout != STENCIL_TURNED && count > 16 * LANES)
            ob_stream_copy(to, straight + (x - w->origin), (size_t)count * sizeof *to);
        else
            stencil_copy_cells(to, grid_place(w, 0, 1), straight + (x - w->origin), 1, count);
    }
}

// Writes what the next step reads beyond these rows' ends. Under a `fixed` boundary, the cells whose stencil
// leaves the grid get their old values back instead.
OB_INLINE void finish_rows(const wavefront *w, const row_ends *ends, int64_t level, stencil_span rows) {
    const stencil_boundary boundary = w->tile.s->boundary;
    const bool keeps = boundary == STENCIL_FIXED && level > 0, lifted = w->tile.layout == STENCIL_LIFTED;
    if (ends->count == 0 && !keeps && !lifted)
        return;
    for (int64_t y = rows.begin; y < rows.end; y++) {
        float *row = ring_row(w, level, y);
        const float *source = keeps                      ? ring_row(w, level - 1, y)
                              : boundary == STENCIL_ZERO ? zero_row(w)
                                                         : row;
        if (keeps && (y < w->down.reach || y >= w->down.length - w->down.reach))
            stencil_copy_cells(row, 1, source, 1, w->vectors * LANES);
        if (lifted)
            stencil_join_lanes(row, w->vectors);
        OB_UNROLL
        for (int i = 0; i < 4 * BEYOND; i++) {
            if (i == ends->count)
                break;
            row[ends->cells[i].to] = source[ends->cells[i].from];
        }
    }
}

// Makes blocks of `count` rows while they fit, and returns the first row that is left. Each block fetches its
// share of the rows `ahead`.
OB_INLINE int64_t advance_blocks(const wavefront *w, const stencil_weights *weights, stencil_shape shape,
                                 stencil_layout layout, int count, int64_t level, stencil_span rows,
                                 stencil_ahead *ahead) {
    const int reach = layout == STENCIL_TURNED ? stencil_reach_x(shape) : stencil_reach_y(shape);
    const stencil_span x = places(w, w->tile.depth - level);
    int64_t y = rows.begin;
    for (; y + count <= rows.end; y += count) {
        stencil_block b = {.columns = x.end - x.begin, .ahead = *ahead};
        OB_UNROLL
        for (int row = -reach; row < count + reach; row++)
            b.in[BEYOND + row] = x.begin + (row >= 0 && row < count ? ring_row(w, level - 1, y + row)
                                                                    : input_row(w, level - 1, y + row));
        b.apart = level & 1 ? w->apart : -w->apart;
        if (ahead->rows > 0) {
            b.ahead.rows = ob_min(ahead->rows, (uint32_t)(count - 1) / (uint32_t)w->tile.depth + 1);
            ahead->rows -= b.ahead.rows;
        }
        if (ahead->rows > 0)
            ahead->cells += b.ahead.rows * ahead->pitch;
        stencil_advance_block(weights, shape, layout, count, &b);
    }
    return y;
}

OB_INLINE void advance_as(const wavefront *w, const stencil_weights *shared, stencil_shape shape,
                          stencil_layout layout, int64_t level, stencil_span rows, stencil_ahead *ahead) {
    const stencil_weights weights = *shared;
    if (shape == STENCIL_DIAMOND)
        rows.begin = advance_blocks(w, &weights, shape, layout, BLOCK, level, rows, ahead);
    if (layout != STENCIL_LIFTED) // whose rows are many
        rows.begin = advance_blocks(w, &weights, shape, layout, 3, level, rows, ahead);
    advance_blocks(w, &weights, shape, layout, 1, level, rows, ahead);
}

OB_VECTORISED static void advance_rows(const wavefront *shared, const stencil_weights *weights, int64_t level,
                                       stencil_span rows, stencil_ahead *ahead) {
    const wavefront w = *shared;
    const bool turned = w.tile.layout == STENCIL_TURNED;
    if (w.tile.layout == STENCIL_LIFTED)
        advance_as(&w, weights, STENCIL_DIAMOND, STENCIL_LIFTED, level, rows, ahead);
    else if (w.tile.s->shape == STENCIL_LINE && turned)
        advance_as(&w, weights, STENCIL_LINE, STENCIL_TURNED, level, rows, ahead);
    else if (w.tile.s->shape == STENCIL_LINE)
        advance_as(&w, weights, STENCIL_LINE, STENCIL_STRAIGHT, level, rows, ahead);
    else if (turned)
        advance_as(&w, weights, STENCIL_DIAMOND, STENCIL_TURNED, level, rows, ahead);
    else
        advance_as(&w, weights, STENCIL_DIAMOND, STENCIL_STRAIGHT, level, rows, ahead);
}

// The input of the turn that starts at row `head`. After the last turn, that of the tile to the right, which
// is usually the thread's next.
static stencil_ahead input_of_turn(const wavefront *w, int64_t head) {
    const stencil_span rows = needed(&w->down, w->tile.depth);
    const bool last = head >= rows.end;
    const int64_t y = ob_max(last ? rows.begin : head, 0),
                  x = ob_max(last ? w->across.own.end : w->origin, 0);
    const int64_t first = grid_place(w, y, x),
                  pitch = w->tile.layout == STENCIL_TURNED ? w->pitch - LANES : w->across.length;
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
    const row_ends ends = find_row_ends(shared);
    if (w.tile.s->boundary == STENCIL_ZERO)
        memset(w.tile.scratch, 0, (size_t)(2 * w.pitch + BEYOND * LANES) * sizeof(float));
    for (int64_t head = needed(&w.down, depth).begin; head - depth * w.lag < w.down.own.end;
         head += w.turn_rows) {
        load_rows(&w, rows_of_turn(&w, head, 0));
        finish_rows(&w, &ends, 0, rows_of_turn(&w, head, 0));
        stencil_ahead ahead = input_of_turn(shared, head + w.turn_rows);
        for (int64_t level = 1; level <= depth; level++) {
            advance_rows(shared, &weights, level, rows_of_turn(&w, head, level), &ahead);
            finish_rows(&w, &ends, level, rows_of_turn(&w, head, level));
        }
        store_rows(&w, rows_of_turn(&w, head, depth));
    }
}

void stencil_advance_tile(const stencil_tile *tile) {
    const wavefront w = lay_out(tile);
    advance_tile(&w);
}
