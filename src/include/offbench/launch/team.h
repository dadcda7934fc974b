// What the threads of one team do together. All of the team must call each of these.
#ifndef OFFBENCH_LAUNCH_TEAM_H
#define OFFBENCH_LAUNCH_TEAM_H

#include <offbench/atomic.h>
#include <offbench/status.h>

// A thread's place in a launch. Each number counts from 0.
typedef struct ob_team {
    int number, count;   // of teams
    int thread, threads; // in this team

    // The launcher's own.
    uint32_t *vote;             // off NVIDIA GPUs, a word that the team shares
    struct ob_meeting *meeting; // in a resident kernel
    uint64_t *barriers;
    uint32_t *phase;
} ob_team;

// For a number of teams that no GPU can launch. None is nothing to do.
static inline ob_status ob_refuse_teams(int64_t teams) {
    return teams <= 0 ? OB_OK : ob_fail(OB_TOO_BIG, "a launch can't have 2^31 teams or more");
}

// For a loop over items that all threads of all teams share: this thread's first item, and the step.
OB_INLINE int64_t ob_team_first(ob_team team) {
    return (int64_t)team.number * team.threads + team.thread;
}
OB_INLINE int64_t ob_team_stride(ob_team team) {
    return (int64_t)team.count * team.threads;
}

// The same place, as ob_afresh gives a value.
OB_INLINE ob_team ob_team_afresh(ob_team team) {
    team.thread = ob_afresh(team.thread);
    team.number = ob_afresh(team.number);
    team.count = ob_afresh(team.count);
    return team;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `item` and `lane` are declared here
#define OB_EACH_ITEM(item, team, count)                                                                      \
    for (int64_t item = ob_team_first(team); item < (count); item += ob_team_stride(team))

// A loop over this thread's share of `lanes`, which is the size of team that the kernel asked for. On a GPU
// that is one lane, and no loop is left.
#ifdef OB_IN_PTX
#define OB_EACH_LANE(lane, team, lanes) for (int lane = (team).thread, ob_once = 1; ob_once; ob_once = 0)
#else
#define OB_EACH_LANE(lane, team, lanes) for (int lane = (team).thread; lane < (lanes); lane += (team).threads)
#endif
// NOLINTEND(bugprone-macro-parentheses)

// Waits for the team. Each thread then sees what the others wrote before.
OB_INLINE void ob_team_barrier(void) {
#if defined(OB_IN_PTX)
    __syncthreads();
#elif defined(_OPENMP)
#pragma omp barrier
#endif
}

// A barrier that also tells whether any thread's `flag` is set.
OB_INLINE bool ob_team_any(ob_team team, bool flag) {
#if defined(OB_IN_CUDA)
    (void)team;
    return __syncthreads_or(flag);
#elif defined(OB_IN_PTX)
    (void)team;
    // LLVM 19 deletes its own builtin for this where it follows another barrier, result and all.
    uint32_t any;
    __asm__ volatile("{ .reg .pred own, any; setp.ne.u32 own, %1, 0; bar.red.or.pred any, 0, own; "
                     "selp.u32 %0, 1, 0, any; }"
                     : "=r"(any)
                     : "r"((uint32_t)flag)
                     : "memory");
    return any;
#else
    if (flag)
        ob_atomic_store(team.vote, 1);
    ob_team_barrier();
    const bool any = ob_atomic_load(team.vote);
    ob_team_barrier();
    ob_atomic_store(team.vote, 0);
    ob_team_barrier();
    return any;
#endif
}

// Replaces the variable `value`, of any type, with the result of `combine(a, b)` over those threads of this
// warp whose lanes lie a multiple of `spacing` apart, a power of two. `combine` is a function or macro,
// associative and commutative.
#define OB_SPACED_REDUCE(value, combine, spacing)                                                            \
    do {                                                                                                     \
        OB_UNROLL                                                                                            \
        for (int ob_apart = OB_WARP / 2; ob_apart >= (spacing); ob_apart /= 2) {                             \
            union {                                                                                          \
                __typeof__(value) whole;                                                                     \
                uint32_t words[(sizeof(value) + 3) / 4];                                                     \
            } ob_other = {value};                                                                            \
            OB_UNROLL                                                                                        \
            for (size_t ob_word = 0; ob_word < (sizeof(value) + 3) / 4; ob_word++)                           \
                ob_other.words[ob_word] = ob_warp_exchange(ob_other.words[ob_word], ob_apart);               \
            (value) = combine(value, ob_other.whole);                                                        \
        }                                                                                                    \
    } while (0)

// The same over all the OB_WARP threads of this warp.
#define OB_WARP_REDUCE(value, combine) OB_SPACED_REDUCE(value, combine, 1)

// Leaves each warp's result in `partials`, an array of OB_TEAM_PARTIALS such values in the team's memory, and
// waits for the team. Where there are more warps than that, several share a place.
enum { OB_TEAM_PARTIALS = 32 };
#define OB_REDUCE_TO_PARTIALS(team, value, partials, combine)                                                \
    do {                                                                                                     \
        const int ob_warp = (team).thread / OB_WARP, ob_warps = OB_WARP > 1 ? 1 : (team).threads;            \
        OB_WARP_REDUCE(value, combine);                                                                      \
        for (int ob_first = 0; ob_first < ob_warps; ob_first += OB_TEAM_PARTIALS) { /* once on a GPU */      \
            const int ob_turn = ob_warp - ob_first;                                                          \
            if ((team).thread % OB_WARP == 0 && ob_turn >= 0 && ob_turn < OB_TEAM_PARTIALS)                  \
                (partials)[ob_turn] = ob_first ? combine((partials)[ob_turn], value) : (value);              \
            ob_team_barrier();                                                                               \
        }                                                                                                    \
    } while (0)

// OB_WARP_REDUCE over the team, in an order that depends only on its size. All threads get the same result,
// and `partials` is free again afterwards.
#define OB_TEAM_REDUCE(team, value, partials, combine)                                                       \
    do {                                                                                                     \
        OB_REDUCE_TO_PARTIALS(team, value, partials, combine);                                               \
        (value) = (partials)[0];                                                                             \
        for (int ob_turn = 1; ob_turn < (team).threads / OB_WARP && ob_turn < OB_TEAM_PARTIALS; ob_turn++)   \
            (value) = combine(value, (partials)[ob_turn]);                                                   \
        ob_team_barrier();                                                                                   \
    } while (0)

#endif
