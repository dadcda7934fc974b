// A port's parallel loops on a GPU, in the shapes of <offbench/stage/gpu.h>.
#ifndef OB_PORT_GPU_H
#define OB_PORT_GPU_H

// The threads of a team; and the most teams for a loop that reduces, or that has a copy of an array for each
// team.
#define OB_TEAM 256
#define OB_REDUCING_TEAMS (24 * OB_MULTIPROCESSORS)

// Few iterations may be long ones, so fewer of a team's threads work, which spreads them over all the
// multiprocessors.
static inline int ob_threads_for(int64_t count) {
    int threads = OB_TEAM;
    while (threads > 32 && count <= (int64_t)threads * OB_MULTIPROCESSORS)
        threads /= 2;
    return threads;
}

// Goes through this thread's iterations, where the first `working` threads of each team take part. Unless it
// has `several`, no loop is left, before which a compiler would fill registers with the body's constants.
#define OB_EACH_ITERATION(item, team, working, iterations, several)                                          \
    OB_EACH_LANE(ob_lane, team, working)                                                                     \
        for (int64_t item = (int64_t)(team).number * (working) + ob_lane;                                    \
             ob_lane < (working) && item < (iterations);                                                     \
             item = (several) ? item + (int64_t)(team).count * (working) : INT64_MAX)

// The most teams whose threads have room for so many bytes each.
static inline int64_t ob_teams_with_room(double bytes_each) {
    return (int64_t)fmax(1, fmin(0x1p28 / OB_TEAM / fmax(bytes_each, 1), OB_REDUCING_TEAMS));
}

#ifdef OB_NVCC
// Runs the next statement on each thread of each team, which is `team` there.
#define OB_EACH_TEAM(team, teams)                                                                            \
    for (ob_team team = {(int)blockIdx.x, (int)gridDim.x, (int)threadIdx.x, (int)blockDim.x, NULL, NULL,     \
                         NULL, NULL};                                                                        \
         team.count; team.count = 0)

// Declares an array that a team's threads share.
#define OB_TEAM_MEMORY(type, name, count) __shared__ type name[count]
#else
// Runs the next statement on each thread of each team, which is `team` there. On an NVIDIA GPU that makes a
// plain kernel, which never calls OpenMP's runtime. Another device may give fewer teams, so each stands for
// several in turn.
#ifdef OB_IN_PTX
#define OB_EACH_TEAM(team, teams)                                                                            \
    for (ob_team team = {__nvvm_read_ptx_sreg_ctaid_x(), teams, __nvvm_read_ptx_sreg_tid_x(),                \
                         __nvvm_read_ptx_sreg_ntid_x(), NULL, NULL, NULL, NULL};                             \
         team.threads; team.threads = ob_leave_kernel())
// A thread that is done leaves at once, instead of holding its registers at the region's closing barrier.
OB_INLINE int ob_leave_kernel(void) {
    __asm__ volatile("exit;");
    return 0;
}
#else
#define OB_EACH_TEAM(team, teams)                                                                            \
    for (ob_team team = {omp_get_team_num(), teams, omp_get_thread_num(), omp_get_num_threads(), NULL, NULL, \
                         NULL, NULL};                                                                        \
         team.number < team.count; team.number += omp_get_num_teams(), ob_team_barrier())
#endif

// Declares an array that a team's threads share.
#ifdef OB_IN_PTX
#define OB_TEAM_MEMORY(type, name, count)                                                                    \
    static __attribute__((address_space(3))) type name##_shared[count]                                       \
        __attribute__((loader_uninitialized));                                                               \
    type *const name = (type *)name##_shared
#else
#define OB_TEAM_MEMORY(type, name, count)                                                                    \
    type name##_own[count], *name;                                                                           \
    OB_PRAGMA(omp single copyprivate(name)) name = name##_own
#endif

// Scalars reach a target region as the kernel's parameters, whereas a struct costs an allocation and a copy.
#define OB_PACK_TILING(tiling)                                                                               \
    uint64_t ob_words[8];                                                                                    \
    memcpy(ob_words, &tiling, sizeof ob_words);                                                              \
    const uint64_t ob_w0 = ob_words[0], ob_w1 = ob_words[1], ob_w2 = ob_words[2], ob_w3 = ob_words[3],       \
                   ob_w4 = ob_words[4], ob_w5 = ob_words[5], ob_w6 = ob_words[6], ob_w7 = ob_words[7]
#define OB_UNPACK_TILING(tiling)                                                                             \
    const uint64_t ob_unpacked[8] = {ob_w0, ob_w1, ob_w2, ob_w3, ob_w4, ob_w5, ob_w6, ob_w7};                \
    ob_tiling tiling;                                                                                        \
    __builtin_memcpy(&tiling, ob_unpacked, sizeof tiling)
#endif

// A number of teams or tiles.
static inline int ob_for_one_launch(int64_t count) {
    if (count > INT32_MAX)
        ob_stop("a loop has too many iterations for one launch");
    return (int)count;
}

// Returns the number of tiles.
static inline int ob_cut_into_tiles(ob_tiling *tiling, int64_t nx, int64_t ny, int64_t nz) {
    return ob_for_one_launch(ob_cut_range(tiling, nx, ny, nz, OB_TEAM));
}

// Goes through this thread's places in the tiles of its team, which may have `several`.
#define OB_EACH_PLACE(at, team, tiling, tiles, several)                                                      \
    for (uint32_t ob_tile = (uint32_t)(team).number; ob_tile < (uint32_t)(tiles);                            \
         ob_tile = (several) ? ob_tile + (uint32_t)(team).count : UINT32_MAX)                                \
        OB_EACH_LANE(ob_lane, team, OB_TEAM)                                                                 \
            for (ob_index3 at = ob_tiling_index(&(tiling), (int)ob_tile, ob_lane);                           \
                 at.x < (tiling).nx && at.y < (tiling).ny && at.z < (tiling).nz; at.x = (tiling).nx)

// Gives all of a team's threads the result over the team.
#define OB_REDUCE_IN_TEAM(operator, type, total, team)                                                       \
    do {                                                                                                     \
        OB_TEAM_MEMORY(type, ob_partials, OB_TEAM_PARTIALS);                                                 \
        OB_TEAM_REDUCE(team, total, ob_partials, OB_##operator##_OF_PARTS);                                  \
    } while (0)

#endif
