// All steps are one resident kernel. A step's grid is handed over while the next is summed in another, so a
// step has one barrier.
#include "push.h"
#include "sort.h"

// deposit_yield for all nodes, with several loads in flight. It also clears the step's charge.
OB_INLINE void yield_grid(const deposit_data *data, int64_t step, ob_team team) {
    enum { LOADS = 4 };
    const int nodes = (int)deposit_nodes(&data->d), stride = (int)ob_team_stride(team);
    uint64_t *charge = deposit_charge_of(data, step);
    for (int first = (int)ob_team_first(team); first < nodes; first += LOADS * stride) {
        uint64_t units[LOADS];
        double history[LOADS];
        OB_UNROLL
        for (int i = 0; i < LOADS; i++) {
            units[i] = first + i * stride < nodes ? charge[first + i * stride] : 0;
            history[i] = first + i * stride < nodes && step ? data->history[first + i * stride] : 0;
        }
        OB_UNROLL
        for (int i = 0; i < LOADS; i++) {
            const int node = first + i * stride;
            if (node >= nodes)
                break;
            data->grid[node] = deposit_charge(units[i]);
            data->history[node] = history[i] + deposit_charge(units[i]);
            if (units[i])
                charge[node] = 0;
        }
    }
}

// For a team's first thread, after `step`. It goes by the strays up to the step before, whose count is
// complete, and returns them. Those that the last sort left loose would stray after another too. A sort has
// three barriers, and takes a particle in half a stray's time.
OB_INLINE int64_t weigh_sorting(const deposit_windows *all, deposit_window_memory *m, int64_t step) {
    const int64_t strays =
        ob_max((int64_t)all->books->strays[(step + 3) & 3] - (m->order.end - m->order.binned), 0);
    m->sorts = strays > m->order.end / 2 + INT64_C(1500) * all->shares;
    return strays;
}

// For the same thread. The first team's carries the earlier strays forward.
OB_INLINE void book_strays(const deposit_windows *all, deposit_window_memory *m, int64_t step, ob_team team) {
    const int64_t earlier = weigh_sorting(all, m, step);
    const uint64_t strays = ob_atomic_exchange(&m->strays, 0) + (uint64_t)(team.number == 0 ? earlier : 0);
    if (team.number == 0)
        all->books->strays[(step + 1) & 3] = 0;
    if (strays)
        ob_atomic_accumulate64(&all->books->strays[step & 3], strays);
}

// A launch of no steps makes the first sort. `moves` should be a constant.
OB_INLINE void run_steps(const deposit_windows *all, ob_team team, deposit_window_memory *m, bool moves) {
    const deposit *d = &all->data.d;
    const bool entering = all->step == all->end;
    if (team.thread == 0) {
        m->d = *d;
        m->order = all->books->order;
        m->share.number = -1;
        m->strays = 0;
        m->sorts = entering;
        if (moves && !entering)
            weigh_sorting(all, m, all->step - 1);
    }
    deposit_clear_words(m->words, DEPOSIT_WINDOW_WORDS, team);
    for (int64_t step = all->step; entering || step < all->end; step++) {
        if (m->sorts) {
            const uint32_t slots =
                entering ? (uint32_t)d->particles : deposit_slots_before(all, &m->order, step);
            deposit_sort(all, m, entering ? 0 : m->order.side, slots, step, ob_team_afresh(team), moves);
            if (entering)
                return;
        }
        for (int share = team.number; share < all->shares; share += team.count)
            deposit_push_share(all, m, share, step, ob_team_afresh(team), moves);
        if (moves && d->births)
            deposit_bear_share(all, m, step, ob_team_afresh(team));
        ob_team_barrier(); // a team without particles has had none since it read `sorts`
        if (moves && team.thread == 0)
            book_strays(all, m, step, ob_team_afresh(team));
        ob_teams_barrier(ob_team_afresh(team));
        yield_grid(&all->data, step, ob_team_afresh(team));
    }
}

OB_RESIDENT_KERNEL(windows_still, deposit_windows, deposit_window_memory, DEPOSIT_WINDOW_TEAM,
                   DEPOSIT_WINDOW_TEAMS_EACH)(const deposit_windows *all, ob_team team,
                                              deposit_window_memory *m) {
    run_steps(all, team, m, false);
}
OB_RESIDENT_KERNEL(windows_moving, deposit_windows, deposit_window_memory, DEPOSIT_WINDOW_TEAM,
                   DEPOSIT_WINDOW_TEAMS_EACH)(const deposit_windows *all, ob_team team,
                                              deposit_window_memory *m) {
    run_steps(all, team, m, true);
}

static ob_status launch(ob_run *run, int64_t step, int64_t steps) {
    deposit_windows all = *(const deposit_windows *)run->state;
    all.step = step;
    all.end = step + steps;
    return (all.data.d.move == DEPOSIT_MOVING ? windows_moving : windows_still)(run, all.shares, all);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_fits_32_bits((const deposit *)run->problem));
    OB_TRY(deposit_open(run, sizeof(deposit_windows), 2));
    deposit_windows *w = (deposit_windows *)run->state;
    const deposit *d = &w->data.d;
    w->shares = (int)ob_clamp(ob_max(d->capacity, deposit_nodes(d) / 2) / DEPOSIT_WINDOW_TEAM, 1,
                              DEPOSIT_WINDOW_TEAMS_EACH * run->multiprocessors);
    OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(ob_float2), (void *)&w->spare_positions));
    if (d->move == DEPOSIT_MOVING)
        OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(ob_float2), (void *)&w->spare_velocities));
    OB_TRY(deposit_allocate(run, (size_t)w->shares + 1, sizeof(deposit_cut), (void *)&w->cuts));
    OB_TRY(deposit_allocate(run, 1, sizeof(deposit_books), (void *)&w->books));
    OB_TRY(ob_gpu_zero(run, w->books, offsetof(deposit_books, starts)));
    return deposit_clear_on_gpu(run);
}

static ob_status enter(ob_run *run) {
    run->passes++;
    return launch(run, run->steps_done, 0);
}

static ob_status advance(ob_run *run, int64_t steps) {
    run->passes += steps;
    return steps ? launch(run, run->steps_done, steps) : OB_OK;
}

// Into the plan's arrays, whose other slots are then empty.
OB_RANGE_KERNEL(return_particles, deposit_windows, DEPOSIT_TEAM, 0)(const deposit_windows *w, int64_t slot) {
    const deposit_order order = w->books->order;
    if (slot >= deposit_slots_before(w, &order, w->step)) {
        w->data.positions[slot].x = DEPOSIT_GONE;
    } else if (order.side) {
        const deposit_particle particle = {w->spare_positions[slot], w->spare_velocities[slot]};
        w->data.positions[slot] = particle.at;
        w->data.velocities[slot] = particle.velocity;
    }
}

static ob_status leave(ob_run *run) {
    deposit_windows w = *(const deposit_windows *)run->state;
    if (w.data.d.move == DEPOSIT_STILL)
        return OB_OK;
    w.step = run->steps_done;
    run->passes++;
    return return_particles(run, w.data.d.capacity, w);
}

const ob_variant OB_VARIANTS[] = {
    {"windows", "particles sorted now and then, and summed in windows that grow as they drift", advance,
     prepare, deposit_release, enter, leave},
    {0}};
