// A thread pushes a span in blocks, and counts arrivals in a table of its own.
#include "blocks.h"
#include "locked_charge.h"
#include "phases.h"
#include "tiles.h"

typedef struct thread_tiles {
    deposit_tiles tiles;
    deposit_locked_charge charge;
    uint32_t *arrivals; // for each thread and tile
} thread_tiles;

static void clear_phase(const void *state, int64_t step, int thread, int threads) {
    (void)step;
    const deposit_tiles *t = state;
    const ob_range mine = ob_share((size_t)ob_max(t->tiles, t->pool_chunks), thread, threads);
    for (size_t index = mine.begin; index < mine.end; index++)
        deposit_tiles_clear(t, (uint32_t)index);
}

// Lists the leavers of the block that starts at the span's particle `first`, and returns their number.
OB_VECTORISED static uint32_t find_leavers(deposit_span span, const ob_float2 *positions, uint32_t first,
                                           int count, uint16_t *leavers) {
    uint8_t leaves[DEPOSIT_BLOCK];
    for (int i = 0; i < count; i++)
        leaves[i] = !deposit_stays(&span, (ob_float2){positions[i].x, positions[i].y});
    uint32_t found = 0;
    for (int i = deposit_next_flag(leaves, 0, count); i < count; i = deposit_next_flag(leaves, i + 1, count))
        leavers[found++] = (uint16_t)(first + (uint32_t)i);
    return found;
}

static void evict_leavers(const thread_tiles *own, const deposit_span *span, const uint16_t *leavers,
                          uint32_t count) {
    const deposit_tiles *t = &own->tiles;
    const deposit_exit first = deposit_reserve_exit(t, span, count);
    for (uint32_t leaver = 0; leaver < count; leaver++) {
        const ob_float2 at = t->positions[deposit_pool_slot(span->links, t->chunk_bits, leavers[leaver])];
        deposit_evict(t, span, leavers[leaver], at, first, leaver);
        if (!deposit_in_window(span, at))
            deposit_add_particle(&own->charge, at);
    }
}

// `after` is where the thread's next span starts in the pool.
static void push_span(const thread_tiles *own, const deposit_span *span, uint32_t after) {
    // The cells are laid out like the nodes, so an empty row and column stand between them and the edges.
    enum { CELLS = DEPOSIT_WINDOW_CELLS, SIDE = CELLS + 1, NODES = SIDE * SIDE };
    const deposit_tiles *t = &own->tiles;
    _Alignas(64) deposit_corners cells[SIDE + 1 + NODES] = {0};
    _Alignas(64) uint64_t nodes[NODES] = {0};
    const int left = (int)span->low.x - 1, bottom = (int)span->low.y - 1;
    const deposit_patch window = {cells + SIDE + 1, nodes, left, bottom, CELLS, CELLS, SIDE};
    uint16_t leavers[DEPOSIT_LARGEST_SPAN];
    uint32_t leaving = 0;
    const uint32_t block = (uint32_t)ob_min(1 << t->chunk_bits, DEPOSIT_BLOCK);
    for (uint32_t first = 0; first < span->count; first += block) {
        const int count = (int)ob_min(span->count - first, block);
        const uint32_t slot = deposit_pool_slot(span->links, t->chunk_bits, first);
        const uint32_t next = first + block < span->count
                                  ? deposit_pool_slot(span->links, t->chunk_bits, first + block)
                                  : after;
        if (t->velocities) {
            deposit_move_block(deposit_box_of(&t->data.d), t->positions + slot, t->velocities + slot, count);
            leaving += find_leavers(*span, t->positions + slot, first, count, leavers + leaving);
        }
        deposit_add_block(&window, t->positions + slot, count, t->positions + next,
                          (t->velocities ? t->velocities : t->positions) + next);
    }
    if (leaving)
        evict_leavers(own, span, leavers, leaving);
    deposit_add_corners(nodes, window.cells, SIDE, NODES);
    deposit_add_square(&own->charge, left, bottom, SIDE, nodes);
}

// Threads take turns with runs of spans: long enough to keep off each other's nodes, and short enough to
// share out a crowded tile.
static void push_phase(const void *state, int64_t step, int thread, int threads) {
    const thread_tiles *own = state;
    const deposit_tiles *t = &own->tiles;
    const int64_t spans = t->tallies->spans, run = ob_clamp(spans / threads / 8, 1, 64);
    for (int64_t first = thread * run; first < spans; first += threads * run)
        for (int64_t number = first; number < ob_min(first + run, spans); number++) {
            const deposit_span span = deposit_span_at(t, step, (uint32_t)number);
            push_span(own, &span,
                      number + 1 < spans
                          ? deposit_pool_slot(span.links + DEPOSIT_SPAN_LINKS, t->chunk_bits, 0)
                          : 0);
        }
    const ob_range born = ob_share((size_t)t->data.d.births, thread, threads);
    for (size_t index = born.begin; index < born.end; index++) {
        deposit_give_birth(&t->data, t->data.positions, (int64_t)index, step, (int64_t)index);
        deposit_add_particle(&own->charge, t->data.positions[index]);
    }
}

static void route_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_tiles *t = state;
    if (thread == 0)
        deposit_tiles_turn(t);
    uint32_t *arrivals = ((const thread_tiles *)state)->arrivals + (size_t)thread * t->tiles;
    const ob_float2 *at = t->data.positions;
    const ob_range mine = ob_share(deposit_newborn(t, step) + t->tallies->leaving, thread, threads);
    memset(arrivals, 0, t->tiles * sizeof *arrivals);
    for (size_t i = mine.begin; i < mine.end; i++)
        if (at[i].x != DEPOSIT_GONE)
            arrivals[deposit_tile_of(t, at[i])]++;
    for (uint32_t tile = 0; tile < t->tiles; tile++)
        if (arrivals[tile])
            arrivals[tile] = ob_atomic_add(&t->tile[tile].arrived, arrivals[tile]);
    for (size_t i = mine.begin; i < mine.end; i++)
        if (at[i].x != DEPOSIT_GONE)
            t->ranks[i] = arrivals[deposit_tile_of(t, at[i])]++;
}

static void resize_phase(const void *state, int64_t step, int thread, int threads) {
    (void)step;
    const deposit_tiles *t = state;
    const ob_range tiles = ob_share(t->tiles, thread, threads);
    for (size_t tile = tiles.begin; tile < tiles.end; tile++)
        deposit_tiles_resize(t, (uint32_t)tile);
}

static void link_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_tiles *t = state;
    const ob_range links = ob_share((size_t)t->tallies->spans * DEPOSIT_SPAN_LINKS, thread, threads);
    for (size_t link = links.begin; link < links.end; link++)
        deposit_tiles_link(t, step, (int64_t)link);
}

static void append_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_tiles t = *(const deposit_tiles *)state;
    const ob_range migrants = ob_share(deposit_newborn(&t, step) + t.tallies->leavers, thread, threads);
    for (size_t migrant = migrants.begin; migrant < migrants.end; migrant++)
        deposit_tiles_append(&t, step, (int64_t)migrant);
}

static void fill_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_tiles t = *(const deposit_tiles *)state;
    const ob_range leavers = ob_share(t.tallies->leavers, thread, threads);
    for (size_t leaver = leavers.begin; leaver < leavers.end; leaver++)
        deposit_tiles_fill(&t, step, (int64_t)leaver);
}

static void allot_phase(const void *state, int64_t step, int thread, int threads) {
    (void)step;
    const deposit_tiles *t = state;
    const ob_range tiles = ob_share(t->tiles, thread, threads);
    for (size_t tile = tiles.begin; tile < tiles.end; tile++)
        deposit_tiles_allot(t, (uint32_t)tile);
}

static void unpack_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_tiles t = *(const deposit_tiles *)state;
    deposit_tiles_unpack(&t, step, (uint32_t)thread, (uint32_t)threads, 0, 1);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_tiles_open(run, sizeof(thread_tiles)));
    thread_tiles *own = run->state;
    deposit_zero_charge(run);
    OB_TRY(deposit_lock_charge(run, &own->charge));
    return deposit_allocate(run, (size_t)run->threads * own->tiles.tiles, sizeof *own->arrivals,
                            (void *)&own->arrivals);
}

static ob_status enter(ob_run *run) {
    static deposit_phase *const phases[] = {clear_phase, route_phase,  resize_phase,
                                            link_phase,  append_phase, NULL};
    deposit_run_phases(run, phases, -1, 1);
    run->passes++;
    return OB_OK;
}

static ob_status advance(ob_run *run, int64_t steps) {
    static deposit_phase *const still[] = {push_phase, deposit_yield_phase, NULL};
    static deposit_phase *const moving[] = {push_phase, deposit_yield_phase, route_phase, resize_phase,
                                            link_phase, append_phase,        fill_phase,  NULL};
    return deposit_run_steps(run, ((const deposit *)run->problem)->move == DEPOSIT_STILL ? still : moving,
                             steps);
}

static ob_status leave(ob_run *run) {
    static deposit_phase *const phases[] = {allot_phase, unpack_phase, NULL};
    return ((const deposit *)run->problem)->move == DEPOSIT_STILL ? OB_OK : deposit_run_steps(run, phases, 1);
}

const ob_variant OB_VARIANTS[] = {{"tiles", DEPOSIT_TILES, advance, prepare, deposit_release, enter, leave},
                                  {0}};
