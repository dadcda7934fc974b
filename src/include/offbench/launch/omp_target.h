// The OpenMP target side of <offbench/launch_gpu.h>.
#ifndef OFFBENCH_LAUNCH_OMP_TARGET_H
#define OFFBENCH_LAUNCH_OMP_TARGET_H

#include <offbench/launch/team.h>
#include <offbench/variant.h>

#include <omp.h>
#include <string.h>

static inline ob_status ob_launched(ob_run *run) {
    run->launches++;
    return OB_OK; // a target region that fails ends the process
}

static inline ob_status ob_gpu_read(const ob_run *run, void *host, const void *device, size_t bytes) {
    if (omp_target_memcpy(host, device, bytes, 0, 0, omp_get_initial_device(), run->device) != 0)
        return ob_fail(OB_FAILED, "can't read %zu bytes from the device", bytes);
    return OB_OK;
}

static inline ob_status ob_gpu_wait(const ob_run *run) {
    (void)run; // every region is waited for
    return OB_OK;
}

static inline ob_status ob_gpu_zero(const ob_run *run, void *device, size_t bytes) {
    static const char zeros[1024];
    for (size_t done = 0; done < bytes; done += sizeof zeros)
        if (omp_target_memcpy(device, zeros, bytes - done < sizeof zeros ? bytes - done : sizeof zeros, done,
                              0, run->device, omp_get_initial_device()) != 0)
            return ob_fail(OB_FAILED, "can't clear %zu bytes on the device", bytes);
    return OB_OK;
}

// Scalars reach a target region as the kernel's parameters, whereas a struct costs an allocation and a copy
// on every launch. So OB_PACK(value) cuts a struct into scalars before a region, once in a block, and
// OB_UNPACK(type, name) declares that struct again inside it. LLVM passes a parallel region 64 variables at
// most.
enum { OB_PACKED_WORDS = 40 };
#define OB_PACK(value)                                                                                       \
    _Static_assert(sizeof(value) <= OB_PACKED_WORDS * sizeof(uint64_t),                                      \
                   "too large for a kernel's arguments");                                                    \
    uint64_t ob_packed[OB_PACKED_WORDS] = {0};                                                               \
    memcpy(ob_packed, &(value), sizeof(value));                                                              \
    const uint64_t OB_EACH_WORD(OB_WORD_SET)
#define OB_UNPACK(type, name)                                                                                \
    const uint64_t ob_unpacked[] = {OB_EACH_WORD(OB_WORD)};                                                  \
    type name;                                                                                               \
    __builtin_memcpy(&(name), ob_unpacked, sizeof(name))

#define OB_WORD(eights, ones) ob_word##eights##ones
#define OB_WORD_SET(eights, ones) OB_WORD(eights, ones) = ob_packed[8 * (eights) + (ones)]
#define OB_EIGHT_WORDS(f, n) f(n, 0), f(n, 1), f(n, 2), f(n, 3), f(n, 4), f(n, 5), f(n, 6), f(n, 7)
#define OB_EACH_WORD(f)                                                                                      \
    OB_EIGHT_WORDS(f, 0), OB_EIGHT_WORDS(f, 1), OB_EIGHT_WORDS(f, 2), OB_EIGHT_WORDS(f, 3),                  \
        OB_EIGHT_WORDS(f, 4)

// LLVM lets two environment variables override a region's clauses, and kernels count on the shape that they
// ask for. This returns OB_SKIPPED, naming the variable, if one stands in the way.
ob_status ob_require_shape(int64_t teams, int threads);

#define OB_ONE_AT_A_TIME OB_PRAGMA(omp critical(ob_resident))

// NOLINTBEGIN(bugprone-macro-parentheses): types can't be bracketed
// clang-format off
#ifdef OB_IN_PTX
// With nothing between `teams` and `parallel` this is a plain kernel, which never calls OpenMP's runtime.
// Team memory is a static in address space 3, and the numbers come from builtins, so the code is CUDA's.
// A thread that is done leaves at once, instead of holding its registers at the region's closing barrier.
#define OB_RUN_TEAMS(body, arguments, memory, teams, threads)                                                \
    OB_PRAGMA(omp parallel)                                                                                  \
    {                                                                                                        \
        static __attribute__((address_space(3))) memory shared __attribute__((loader_uninitialized));      \
        OB_UNPACK(arguments, own);                                                                           \
        const ob_team team = {__nvvm_read_ptx_sreg_ctaid_x(), teams, __nvvm_read_ptx_sreg_tid_x(), threads}; \
        body(&own, team, (memory *)&shared);                                                                 \
        __asm__ volatile("exit;");                                                                           \
    }
#else
// Other devices may give fewer teams than were asked for, so each stands for several in turn.
#define OB_RUN_TEAMS(body, arguments, memory, teams, threads)                                                \
    {                                                                                                        \
        memory shared;                                                                                       \
        uint32_t vote = 0;                                                                                   \
        OB_UNPACK(arguments, own);                                                                           \
        OB_PRAGMA(omp parallel)                                                                              \
        for (int64_t number = omp_get_team_num(); number < (teams); number += omp_get_num_teams()) {         \
            const ob_team team = {(int)number, teams, omp_get_thread_num(), omp_get_num_threads(), &vote};   \
            body(&own, team, &shared);                                                                       \
            ob_team_barrier();                                                                               \
        }                                                                                                    \
    }
#endif

#define OB_DEFINE_LAUNCH(launch, body, arguments, memory, threads, teams_each)                               \
    static inline ob_status launch(ob_run *run, bool own_queue, int64_t asked, const arguments *a) {         \
        enum { all = ((teams_each) ? (teams_each) : 1) * (threads), room = all < 1024 ? all : 1024 };        \
        (void)own_queue; /* every region is waited for */                                                    \
        if (asked <= 0 || asked > INT32_MAX)                                                                 \
            return ob_refuse_teams(asked);                                                                   \
        OB_TRY(ob_require_shape(asked, threads));                                                            \
        const int teams = (int)asked;                                                                        \
        OB_PACK(*a);                                                                                         \
        OB_PRAGMA(omp target teams device(run->device) num_teams(teams)                                      \
                  thread_limit(OB_TEAMS_OF(threads, room)))                                                  \
        OB_RUN_TEAMS(body, arguments, memory, teams, threads)                                                \
        return ob_launched(run);                                                                             \
    }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
