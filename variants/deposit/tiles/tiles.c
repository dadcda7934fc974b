#include "tiles.h"

enum { SMALLEST_CHUNK_BITS = 5 };

ob_status deposit_tiles_open(ob_run *run, size_t state_bytes) {
    OB_TRY(deposit_fits_32_bits(run->problem));
    OB_TRY(deposit_open(run, state_bytes, 1));
    deposit_tiles *t = run->state;
    const deposit *d = &t->data.d;
    t->across = (uint32_t)ob_pieces(d->nx, DEPOSIT_TILE_SIDE);
    t->tiles = t->across * (uint32_t)ob_pieces(d->ny, DEPOSIT_TILE_SIDE);

    // An average tile fits in one span with a little room, and its last chunk wastes little.
    t->chunk_bits = SMALLEST_CHUNK_BITS;
    while (1 << t->chunk_bits < DEPOSIT_LARGEST_CHUNK &&
           (DEPOSIT_SPAN_LINKS - 1) << t->chunk_bits < d->capacity / t->tiles)
        t->chunk_bits++;

    // Until the holes are filled, a migrant takes two places. Each tile in use may end in a part of a chunk.
    const bool moves = d->move == DEPOSIT_MOVING;
    const int64_t places = (moves ? 2 : 1) * d->capacity, ends = ob_min(t->tiles, places);
    t->pool_chunks = (uint32_t)((places >> t->chunk_bits) + ends);
    t->most_spans = (uint32_t)((places >> t->chunk_bits) / DEPOSIT_SPAN_LINKS + ends);
    const size_t pool = (size_t)t->pool_chunks << t->chunk_bits;
    const size_t links = (size_t)t->most_spans * DEPOSIT_SPAN_LINKS;

    OB_TRY(deposit_allocate(run, pool, sizeof(ob_float2), (void *)&t->positions));
    OB_TRY(deposit_allocate(run, t->tiles, sizeof(deposit_tile), (void *)&t->tile));
    OB_TRY(deposit_allocate(run, t->most_spans, sizeof(uint32_t), (void *)&t->owners));
    OB_TRY(deposit_allocate(run, links, sizeof(uint32_t), (void *)&t->chains[0]));
    OB_TRY(deposit_allocate(run, t->pool_chunks, sizeof(uint32_t), (void *)&t->free_chunks));
    OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(uint32_t), (void *)&t->ranks));
    OB_TRY(deposit_allocate(run, 1, sizeof(deposit_tallies), (void *)&t->tallies));
    if (!moves)
        return OB_OK;
    OB_TRY(deposit_allocate(run, pool, sizeof(ob_float2), (void *)&t->velocities));
    OB_TRY(deposit_allocate(run, links, sizeof(uint32_t), (void *)&t->chains[1]));
    return deposit_allocate(run, (size_t)d->capacity, sizeof(deposit_hole), (void *)&t->holes);
}
