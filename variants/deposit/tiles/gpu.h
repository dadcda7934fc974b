#include "grid_gpu.h"
#include "teams.h"

typedef struct tiles_step {
    deposit_tiles t;
    int64_t step;
} tiles_step;

static tiles_step step_of(const ob_run *run, int64_t step) {
    const tiles_step s = {*(const deposit_tiles *)run->state, step};
    return s;
}

OB_TEAM_KERNEL(route_migrants, tiles_step, deposit_route_memory, DEPOSIT_TEAM,
               0)(const tiles_step *s, ob_team team, deposit_route_memory *memory) {
    if (ob_team_first(team) == 0)
        deposit_tiles_turn(&s->t);
    const uint32_t migrants = deposit_newborn(&s->t, s->step) + s->t.tallies->leaving;
    for (uint32_t first = (uint32_t)team.number * DEPOSIT_ROUTE_BATCH; first < migrants;
         first += (uint32_t)team.count * DEPOSIT_ROUTE_BATCH)
        deposit_route(memory, &s->t, first, (uint32_t)ob_min(migrants - first, DEPOSIT_ROUTE_BATCH), team);
}

OB_RANGE_KERNEL(resize_tiles, tiles_step, DEPOSIT_TEAM, 0)(const tiles_step *s, int64_t tile) {
    deposit_tiles_resize(&s->t, (uint32_t)tile);
}

OB_TEAM_KERNEL(link_chains, tiles_step, char, DEPOSIT_TEAM, 0)(const tiles_step *s, ob_team team,
                                                               OB_NO_MEMORY) {
    OB_EACH_ITEM(link, team, (int64_t)s->t.tallies->spans * DEPOSIT_SPAN_LINKS)
        deposit_tiles_link(&s->t, s->step, link);
}

OB_TEAM_KERNEL(append_migrants, tiles_step, char, DEPOSIT_TEAM, 0)(const tiles_step *s, ob_team team,
                                                                   OB_NO_MEMORY) {
    const int64_t migrants = deposit_newborn(&s->t, s->step) + s->t.tallies->leavers;
    OB_EACH_ITEM(migrant, team, migrants)
        deposit_tiles_append(&s->t, s->step, migrant);
}

OB_TEAM_KERNEL(fill_holes, tiles_step, char, DEPOSIT_TEAM, 0)(const tiles_step *s, ob_team team,
                                                              OB_NO_MEMORY) {
    OB_EACH_ITEM(leaver, team, s->t.tallies->leavers)
        deposit_tiles_fill(&s->t, s->step, leaver);
}

// Only the device knows how long the lists are, so as many threads as it holds share each.
static ob_status settle(ob_run *run, tiles_step s) {
    const int64_t teams =
        ob_pieces(ob_clamp(s.t.data.d.capacity, 1, 2048 * run->multiprocessors), DEPOSIT_TEAM);
    OB_TRY(route_migrants(run, teams, s));
    OB_TRY(resize_tiles(run, s.t.tiles, s));
    OB_TRY(link_chains(run, teams, s));
    OB_TRY(append_migrants(run, teams, s));
    return fill_holes(run, teams, s);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_tiles_open(run, sizeof(deposit_tiles)));
    return deposit_clear_on_gpu(run);
}

OB_RANGE_KERNEL(clear_tiles, tiles_step, DEPOSIT_TEAM, 0)(const tiles_step *s, int64_t index) {
    deposit_tiles_clear(&s->t, (uint32_t)index);
}

static ob_status enter(ob_run *run) {
    const tiles_step s = step_of(run, -1);
    run->passes++;
    OB_TRY(clear_tiles(run, ob_max(s.t.tiles, s.t.pool_chunks), s));
    return settle(run, s);
}

// Enough for one span each, unless the particles crowd.
static int64_t span_teams(const deposit_tiles *t) {
    const int64_t capacity = t->data.d.capacity;
    return ob_max(ob_min(t->tiles, capacity) + (capacity >> t->chunk_bits) / DEPOSIT_SPAN_LINKS, 1);
}

OB_TEAM_KERNEL(push_still, tiles_step, deposit_push_memory, DEPOSIT_TEAM,
               0)(const tiles_step *s, ob_team team, deposit_push_memory *memory) {
    deposit_push(memory, &s->t, s->step, team, false);
}
OB_TEAM_KERNEL(push_moving, tiles_step, deposit_push_memory, DEPOSIT_TEAM,
               OB_UNDER_CLANG(4))(const tiles_step *s, ob_team team, deposit_push_memory *memory) {
    deposit_push(memory, &s->t, s->step, team, true);
}

OB_RANGE_KERNEL(add_newborn, tiles_step, DEPOSIT_TEAM, 0)(const tiles_step *s, int64_t index) {
    const deposit_data *data = &s->t.data;
    deposit_give_birth(data, data->positions, index, s->step, index);
    deposit_add(data->charge, (int)data->d.nx, deposit_load(data->positions + index), DEPOSIT_SHARED);
}

static ob_status advance(ob_run *run, int64_t steps) {
    for (tiles_step s = step_of(run, run->steps_done); s.step < run->steps_done + steps; s.step++) {
        const bool moves = s.t.data.d.move == DEPOSIT_MOVING;
        OB_TRY((moves ? push_moving : push_still)(run, span_teams(&s.t), s));
        OB_TRY(add_newborn(run, s.t.data.d.births, s));
        OB_TRY(deposit_yield_on_gpu(run, s.step, false));
        if (moves)
            OB_TRY(settle(run, s));
    }
    run->passes += steps;
    return OB_OK;
}

OB_RANGE_KERNEL(allot_tiles, tiles_step, DEPOSIT_TEAM, 0)(const tiles_step *s, int64_t tile) {
    deposit_tiles_allot(&s->t, (uint32_t)tile);
}

OB_TEAM_KERNEL(unpack_tiles, tiles_step, char, DEPOSIT_TEAM, 0)(const tiles_step *s, ob_team team,
                                                                OB_NO_MEMORY) {
    deposit_tiles_unpack(&s->t, s->step, (uint32_t)team.number, (uint32_t)team.count, (uint32_t)team.thread,
                         (uint32_t)team.threads);
}

static ob_status leave(ob_run *run) {
    const tiles_step s = step_of(run, run->steps_done);
    if (s.t.data.d.move == DEPOSIT_STILL)
        return OB_OK;
    run->passes++;
    OB_TRY(allot_tiles(run, s.t.tiles, s));
    return unpack_tiles(run, span_teams(&s.t), s);
}

const ob_variant OB_VARIANTS[] = {{"tiles", DEPOSIT_TILES, advance, prepare, deposit_release, enter, leave},
                                  {0}};
