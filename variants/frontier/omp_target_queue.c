// Worklists: a sweep appends the voxels that the next must update, and nothing looks at the others.
// The two lists' lengths take turns too, so that a sweep can clear the one that the host has read.
#include "target_solve.h"

#define WORKLIST(run, sweep)                                                                                 \
    const uint16_t *levels = (run)->buffers[FRONTIER_LEVELS];                                                \
    const uint16_t *seeds = (sweep) ? NULL : (run)->buffers[FRONTIER_SEEDS];                                 \
    uint64_t *keys = (run)->buffers[FRONTIER_KEYS];                                                          \
    uint32_t *stamps = frontier_stamps(run), *lengths = (run)->state;                                        \
    uint32_t *list = frontier_list(run, sweep), *next = frontier_list(run, (sweep) + 1)

static void launch_queue(const ob_run *run, uint32_t sweep, int64_t listed) {
    FRONTIER_SPLIT(frontier_of(run));
    WORKLIST(run, sweep);
#pragma omp target teams distribute parallel for device(run->device)                                         \
    is_device_ptr(levels, seeds, keys, stamps, lengths, list, next) num_teams(frontier_teams(run, listed))   \
    thread_limit(FRONTIER_LEAN(FRONTIER_TEAM))
    for (int64_t i = 0; i < listed; i++) {
        const frontier f = FRONTIER_JOINED;
        const uint32_t voxel = list[i];
        if (i == 0)
            lengths[sweep % 2] = 0;
        uint32_t moves = frontier_update_listed(&f, levels, seeds, keys, stamps, sweep + 1, voxel);
        for (; moves; moves &= moves - 1)
            next[ob_atomic_add(&lengths[1 - sweep % 2], 1)] =
                (uint32_t)frontier_first_target(&f, voxel, moves);
    }
}

// Threads reserve places within the team's part of the list, and one of them reserves that part.
static void launch_team_queue(const ob_run *run, uint32_t sweep, int64_t listed) {
    FRONTIER_SPLIT(frontier_of(run));
    WORKLIST(run, sweep);
#pragma omp target teams device(run->device) is_device_ptr(levels, seeds, keys, stamps, lengths, list, next) \
    num_teams(frontier_teams(run, listed)) thread_limit(FRONTIER_LEAN(FRONTIER_TEAM))
    {
        uint32_t wanted, start;
#pragma omp allocate(wanted, start) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
        {
            const frontier f = FRONTIER_JOINED;
            const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
            if (thread == 0)
                wanted = 0;
            if (thread == 0 && omp_get_team_num() == 0)
                lengths[sweep % 2] = 0;
#pragma omp barrier
            for (int64_t first = omp_get_team_num() * threads; first < listed;
                 first += threads * omp_get_num_teams()) {
                uint32_t voxel = 0, moves = 0;
                if (first + thread < listed) {
                    voxel = list[first + thread];
                    moves = frontier_update_listed(&f, levels, seeds, keys, stamps, sweep + 1, voxel);
                }
                uint32_t place = moves ? ob_atomic_add(&wanted, frontier_count_moves(moves)) : 0;
#pragma omp barrier
                if (thread == 0) {
                    start = ob_atomic_add(&lengths[1 - sweep % 2], wanted);
                    wanted = 0;
                }
#pragma omp barrier
                for (place += start; moves; moves &= moves - 1)
                    next[place++] = (uint32_t)frontier_first_target(&f, voxel, moves);
            }
        }
    }
}

static ob_status sweep_listed(ob_run *run, void (*launch)(const ob_run *, uint32_t, int64_t)) {
    const int64_t voxels = frontier_voxels(frontier_of(run));
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    uint32_t *stamps = frontier_stamps(run), *lengths = run->state, *list = frontier_list(run, 0), listed = 0;
    OB_TRY(frontier_zero_tally(run));
#pragma omp target teams distribute parallel for device(run->device)                                         \
    is_device_ptr(seeds, keys, stamps, lengths, list)
    for (int64_t i = 0; i < voxels; i++) {
        keys[i] = FRONTIER_FAR;
        stamps[i] = 0;
        if (seeds[i])
            list[ob_atomic_add(lengths, 1)] = (uint32_t)i;
    }
    OB_TRY(frontier_fetch(run, &listed, lengths, sizeof listed));
    for (uint32_t sweep = 0; listed > 0; sweep++, run->launches++) {
        const int64_t active = listed;
        launch(run, sweep, active);
        OB_TRY(frontier_fetch(run, &listed, &lengths[1 - sweep % 2], sizeof listed));
        frontier_swept_now(run, active, 12 * active);
    }
    return OB_OK;
}

static ob_status sweep_queue(ob_run *run) {
    return sweep_listed(run, launch_queue);
}

static ob_status queue(ob_run *run, int64_t steps) {
    return frontier_target_solve(run, steps, sweep_queue);
}

static ob_status sweep_team_queue(ob_run *run) {
    return sweep_listed(run, launch_team_queue);
}

static ob_status team_queue(ob_run *run, int64_t steps) {
    return frontier_target_solve(run, steps, sweep_team_queue);
}

const ob_variant OB_VARIANTS[] = {
    {"queue", FRONTIER_QUEUE, .step = queue, .prepare = frontier_prepare_queue},
    {"team-queue", FRONTIER_TEAM_QUEUE, .step = team_queue, .prepare = frontier_prepare_queue},
    {0},
};
