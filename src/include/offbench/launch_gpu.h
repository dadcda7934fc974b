// Kernels that mean the same on cuda and omp-target. Include this in a .cu file or an omp_target file.
//
// Each macro here heads a kernel's body, as `__global__` does, and defines the function that launches it:
//
//     typedef struct scaling { float *x, factor; } scaling;
//
//     OB_RANGE_KERNEL(scale, scaling, 256, 0)(const scaling *a, int64_t i) {
//         a->x[i] *= a->factor;
//     }
//     ...
//     OB_TRY(scale(run, count, (scaling){x, 2}));
//
// `arguments` is a type of up to 256 bytes, whose pointers are the device's. It is passed as the kernel's
//     parameters, with no allocation or copy. Index an array in it by constants, or Clang copies it to the
//     stack.
// `threads` is the size of a team on a GPU: a constant multiple of 32, up to 1024. The host offload device
//     gives a team fewer, so a body loops over team.threads where it needs more.
// `teams_each` is how many teams a multiprocessor is to hold at once, which bounds a thread's registers; or 0
//     to leave that to the compiler. omp-target can't ask for more than 1024 threads in all.
// `memory` is the type of a team's fast memory, of up to 48 KiB, which starts undefined; `char` for none.
//
// A launch adds one to run->launches, and may return with the kernel queued. Launches run in order. One of no
// items or teams does nothing. Outside the harness, pass a zeroed ob_run with `device` set.
//
// OpenMP names a kernel after its function, file and line. So a header that is included in several files with
// different bodies must give them different names.
#ifndef OFFBENCH_LAUNCH_GPU_H
#define OFFBENCH_LAUNCH_GPU_H

#include <offbench/launch/range.h>
#include <offbench/launch/resident.h>

// Each backend's header also defines:
//
//   ob_launched(run)                       counts and checks a launch that is written out by hand
//   ob_gpu_wait(run)                       waits for queued work, after which run->mailbox may be read
//   ob_gpu_read(run, host, device, bytes)  waits for queued work, and reads a few counters
//   ob_gpu_zero(run, device, bytes)        clears a few counters, in order with the launches
//
// These two copies count as the variant's work. ob_upload and ob_download are for data, and count as the
// link's.
#ifdef OB_NVCC
#include <offbench/launch/cuda.cuh>
#else
#include <offbench/launch/omp_target.h>
#endif

// The last parameter of a body that has no use for team memory.
#define OB_NO_MEMORY char *ob_no_memory __attribute__((unused))

// NOLINTBEGIN(bugprone-macro-parentheses): types can't be bracketed

// Teams that share memory, a barrier and reductions: see <offbench/launch/team.h>.
//     launch:  ob_status name(ob_run *run, int64_t teams, arguments a)
//     body:    (const arguments *a, ob_team team, memory *m), on each thread of each team
#define OB_TEAM_KERNEL(name, arguments, memory, threads, teams_each)                                         \
    OB_INLINE void OB_PART(name, body)(const arguments *, ob_team, memory *);                                \
    OB_DEFINE_LAUNCH(OB_PART(name, launch), OB_PART(name, body), arguments, memory, threads, teams_each)     \
    static inline ob_status name(ob_run *run, int64_t teams, arguments a) {                                  \
        return OB_PART(name, launch)(run, run->own_queue, teams, &a);                                        \
    }                                                                                                        \
    OB_INLINE void OB_PART(name, body)

// A thread for each of `count` items.
//     launch:  ob_status name(ob_run *run, int64_t count, arguments a)
//     body:    (const arguments *a, int64_t i)
#define OB_RANGE_KERNEL(name, arguments, threads, teams_each)                                                \
    typedef struct {                                                                                         \
        arguments own;                                                                                       \
        int64_t count;                                                                                       \
    } OB_PART(name, all);                                                                                    \
    OB_INLINE void OB_PART(name, body)(const arguments *, int64_t);                                          \
    OB_TEAM_KERNEL(OB_PART(name, teams), OB_PART(name, all), char, threads, teams_each)                      \
    (const OB_PART(name, all) * all, ob_team team, OB_NO_MEMORY) {                                           \
        OB_EACH_LANE(lane, team, threads)                                                                    \
            if ((int64_t)team.number * (threads) + lane < all->count)                                        \
                OB_PART(name, body)(&all->own, (int64_t)team.number * (threads) + lane);                     \
    }                                                                                                        \
    static inline ob_status name(ob_run *run, int64_t count, arguments a) {                                  \
        const OB_PART(name, all) all = {a, count};                                                           \
        return OB_PART(name, teams)(run, ob_pieces(count, threads), all);                                    \
    }                                                                                                        \
    OB_INLINE void OB_PART(name, body)

// A thread for each place of a range of two or three dimensions. Neighbouring threads differ in x. `threads`
// is a power of two.
//     launch:  ob_status name(ob_run *run, int64_t nx, int64_t ny, int64_t nz, arguments a)
//     body:    (const arguments *a, int64_t x, int64_t y, int64_t z)
#define OB_RANGE3_KERNEL(name, arguments, threads, teams_each)                                               \
    typedef struct {                                                                                         \
        arguments own;                                                                                       \
        ob_tiling tiling;                                                                                    \
    } OB_PART(name, all);                                                                                    \
    OB_INLINE void OB_PART(name, body)(const arguments *, int64_t, int64_t, int64_t);                        \
    OB_TEAM_KERNEL(OB_PART(name, teams), OB_PART(name, all), char, threads, teams_each)                      \
    (const OB_PART(name, all) * all, ob_team team, OB_NO_MEMORY) {                                           \
        OB_EACH_LANE(lane, team, threads) {                                                                  \
            const ob_index3 at = ob_tiling_index(&all->tiling, team.number, lane);                           \
            if (at.x < all->tiling.nx && at.y < all->tiling.ny && at.z < all->tiling.nz)                     \
                OB_PART(name, body)(&all->own, at.x, at.y, at.z);                                            \
        }                                                                                                    \
    }                                                                                                        \
    static inline ob_status name(ob_run *run, int64_t nx, int64_t ny, int64_t nz, arguments a) {             \
        OB_PART(name, all) all = {a};                                                                        \
        const int64_t teams = ob_tile_range(&all.tiling, nx, ny, nz, threads);                               \
        return OB_PART(name, teams)(run, teams, all);                                                        \
    }                                                                                                        \
    OB_INLINE void OB_PART(name, body)

// Teams that also share ob_teams_barrier, so that one launch can do many dependent steps. Only as many of
// `teams` take part as the device runs at once, at least one: team.count says how many. Asking for more than
// fit, which is run->multiprocessors × teams_each on a whole GPU, costs some tens of microseconds.
//     launch and body: as for OB_TEAM_KERNEL
#define OB_RESIDENT_KERNEL(name, arguments, memory, threads, teams_each)                                     \
    typedef struct {                                                                                         \
        arguments own;                                                                                       \
        uint64_t *barriers;                                                                                  \
    } OB_PART(name, all);                                                                                    \
    typedef struct {                                                                                         \
        memory own;                                                                                          \
        ob_seat seat;                                                                                        \
    } OB_PART(name, shared);                                                                                 \
    OB_INLINE void OB_PART(name, body)(const arguments *, ob_team, memory *);                                \
    OB_INLINE void OB_PART(name, team)(const OB_PART(name, all) * all, ob_team launched,                     \
                                       OB_PART(name, shared) * shared) {                                     \
        static ob_meeting meeting;                                                                           \
        const ob_team team = ob_join_meeting(&meeting, launched, &shared->seat, all->barriers);              \
        if (team.number < team.count)                                                                        \
            OB_PART(name, body)(&all->own, team, &shared->own);                                              \
        ob_leave_meeting(&meeting, launched);                                                                \
    }                                                                                                        \
    OB_DEFINE_LAUNCH(OB_PART(name, launch), OB_PART(name, team), OB_PART(name, all), OB_PART(name, shared),  \
                     threads, teams_each)                                                                    \
    static inline ob_status name(ob_run *run, int64_t teams, arguments a) {                                  \
        const OB_PART(name, all) all = {a, run->device_barriers};                                            \
        ob_status status = OB_OK;                                                                            \
        run->ran_resident = true;                                                                            \
        OB_ONE_AT_A_TIME status = OB_PART(name, launch)(run, false, teams, &all);                            \
        return status;                                                                                       \
    }                                                                                                        \
    OB_INLINE void OB_PART(name, body)

// NOLINTEND(bugprone-macro-parentheses)

// The name of a part of a kernel, where `name` may itself be a macro.
#define OB_PART(name, part) OB_PART_OF(name, part)
#define OB_PART_OF(name, part) name##_##part

#endif
