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
// on every launch. So OB_PACK(value, words) cuts a struct into scalars before a region, once in a block, and
// OB_UNPACK(type, name, words) declares that struct again inside it. `words` is 8, 16, 24, 32 or 40: each
// costs libomptarget some 40 ns a launch, and LLVM passes a parallel region 64 variables at most.
#define OB_PACK(value, words)                                                                                \
    _Static_assert(sizeof(value) <= (words) * sizeof(uint64_t), "too large for a kernel's arguments");       \
    OB_PACK_FIRST(value, words)
#define OB_PACK_FIRST(value, words)                                                                          \
    uint64_t ob_packed[words] = {0};                                                                         \
    memcpy(ob_packed, &(value), OB_LESSER_SIZE(value, ob_packed));                                           \
    const uint64_t OB_WORDS_##words(OB_WORD_SET)
#define OB_UNPACK(type, name, words)                                                                         \
    const uint64_t ob_unpacked[] = {OB_WORDS_##words(OB_WORD)};                                              \
    type name;                                                                                               \
    __builtin_memcpy(&(name), ob_unpacked, OB_LESSER_SIZE(name, ob_unpacked))

#define OB_LESSER_SIZE(a, b) (sizeof(a) < sizeof(b) ? sizeof(a) : sizeof(b))
#define OB_WORD(eights, ones) ob_word##eights##ones
#define OB_WORD_SET(eights, ones) OB_WORD(eights, ones) = ob_packed[8 * (eights) + (ones)]
#define OB_EIGHT_WORDS(f, n) f(n, 0), f(n, 1), f(n, 2), f(n, 3), f(n, 4), f(n, 5), f(n, 6), f(n, 7)
#define OB_WORDS_8(f) OB_EIGHT_WORDS(f, 0)
#define OB_WORDS_16(f) OB_WORDS_8(f), OB_EIGHT_WORDS(f, 1)
#define OB_WORDS_24(f) OB_WORDS_16(f), OB_EIGHT_WORDS(f, 2)
#define OB_WORDS_32(f) OB_WORDS_24(f), OB_EIGHT_WORDS(f, 3)
#define OB_WORDS_40(f) OB_WORDS_32(f), OB_EIGHT_WORDS(f, 4)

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
#define OB_RUN_TEAMS(body, arguments, words, memory, teams, threads)                                         \
    OB_PRAGMA(omp parallel)                                                                                  \
    {                                                                                                        \
        static __attribute__((address_space(3))) memory shared __attribute__((loader_uninitialized));      \
        OB_UNPACK(arguments, own, words);                                                                    \
        const ob_team team = {__nvvm_read_ptx_sreg_ctaid_x(), teams, __nvvm_read_ptx_sreg_tid_x(), threads}; \
        body(&own, team, (memory *)&shared);                                                                 \
        __asm__ volatile("exit;");                                                                           \
    }
#else
// Other devices may give fewer teams than were asked for, so each stands for several in turn.
#define OB_RUN_TEAMS(body, arguments, words, memory, teams, threads)                                         \
    {                                                                                                        \
        memory shared;                                                                                       \
        uint32_t vote = 0;                                                                                   \
        OB_UNPACK(arguments, own, words);                                                                    \
        OB_PRAGMA(omp parallel)                                                                              \
        for (int64_t number = omp_get_team_num(); number < (teams); number += omp_get_num_teams()) {         \
            const ob_team team = {(int)number, teams, omp_get_thread_num(), omp_get_num_threads(), &vote};   \
            body(&own, team, &shared);                                                                       \
            ob_team_barrier();                                                                               \
        }                                                                                                    \
    }
#endif

#define OB_DEFINE_REGION(region, body, arguments, words, memory, threads, teams_each)                        \
    __attribute__((unused)) static inline void region(int device, int teams, const arguments *a) {           \
        enum { all = ((teams_each) ? (teams_each) : 1) * (threads), room = all < 1024 ? all : 1024 };        \
        OB_PACK_FIRST(*a, words);                                                                            \
        OB_PRAGMA(omp target teams device(device) num_teams(teams) thread_limit(OB_TEAMS_OF(threads, room))) \
        OB_RUN_TEAMS(body, arguments, words, memory, teams, threads)                                         \
    }

// Only the region with the fewest words that hold the arguments is called, and so compiled. Each needs a
// function of its own, by whose name the host's pass and a device's agree on which that is.
#define OB_DEFINE_LAUNCH(launch, body, arguments, memory, threads, teams_each)                               \
    _Static_assert(sizeof(arguments) <= 40 * sizeof(uint64_t), "too large for a kernel's arguments");        \
    OB_DEFINE_REGION(OB_PART(launch, 8), body, arguments, 8, memory, threads, teams_each)                    \
    OB_DEFINE_REGION(OB_PART(launch, 16), body, arguments, 16, memory, threads, teams_each)                  \
    OB_DEFINE_REGION(OB_PART(launch, 24), body, arguments, 24, memory, threads, teams_each)                  \
    OB_DEFINE_REGION(OB_PART(launch, 32), body, arguments, 32, memory, threads, teams_each)                  \
    OB_DEFINE_REGION(OB_PART(launch, 40), body, arguments, 40, memory, threads, teams_each)                  \
    static inline ob_status launch(ob_run *run, bool own_queue, int64_t teams, const arguments *a) {         \
        enum { words = (sizeof *a + 7) / 8 };                                                                \
        (void)own_queue; /* every region is waited for */                                                    \
        if (teams <= 0 || teams > INT32_MAX)                                                                 \
            return ob_refuse_teams(teams);                                                                   \
        OB_TRY(ob_require_shape(teams, threads));                                                            \
        __builtin_choose_expr(words <= 8, OB_PART(launch, 8),                                                \
        __builtin_choose_expr(words <= 16, OB_PART(launch, 16),                                              \
        __builtin_choose_expr(words <= 24, OB_PART(launch, 24),                                              \
        __builtin_choose_expr(words <= 32, OB_PART(launch, 32), OB_PART(launch, 40)))))                      \
            (run->device, (int)teams, a);                                                                    \
        return ob_launched(run);                                                                             \
    }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
