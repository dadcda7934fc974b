// What all the stages of a file share. <offbench/stage.h> is the manual.
#ifndef OFFBENCH_STAGE_COMMON_H
#define OFFBENCH_STAGE_COMMON_H

#include <offbench/kernel.h>
#include <offbench/stage/operators.h>
#include <offbench/status.h>

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// How iterations are given to threads.
typedef enum ob_mapping {
    OB_ONE_EACH = 1, // on a GPU, a thread an iteration; on a CPU, one share a thread
    OB_SEVERAL_EACH =
        2,          // on a GPU, given enough iterations, several a thread with their loads in flight at once
    OB_DYNAMIC = 4, // on a CPU, threads take pieces as they come free
} ob_mapping;

typedef struct ob_extent {
    int64_t x, y, z;
} ob_extent;

// Data up to this size travels as a kernel's arguments. More costs a copy at each launch.
enum { OB_STAGE_DATA_BYTES = 224 };

// Drops the axes beyond `rank`, and counts the iterations. The result of none has an x of 0.
static inline ob_status ob_stage_count(int rank, ob_extent *extent, int64_t *count) {
    const ob_extent none = {0, 1, 1}, e = {extent->x, rank > 1 ? extent->y : 1, rank > 2 ? extent->z : 1};
    *extent = e.x > 0 && e.y > 0 && e.z > 0 ? e : none;
    if (rank > 1 && extent->x > INT64_MAX / 2 / extent->y / extent->z)
        return ob_fail(OB_TOO_BIG, "a loop can't have 2^62 iterations or more");
    *count = extent->x * extent->y * extent->z;
    return OB_OK;
}

// The name of a part of the stage that is being defined.
#define OB_OWN(part) OB_OWN_OF(OB_STAGE, _##part)
#define OB_OWN_OF(stage, part) OB_OWN_PASTED(stage, part)
#define OB_OWN_PASTED(stage, part) stage##part

// NOLINTBEGIN(bugprone-macro-parentheses): types and names can't be bracketed
#define OB_NOTHING(...)
#define OB_MEMBER(type, name) type name;
#define OB_TOTAL_MEMBER(type, name, operator) type name;
#define OB_TOTAL_IDENTITY(type, name, operator) OB_##operator##_IDENTITY(type),
#define OB_TOTAL_OF_BOTH(type, name, operator) OB_##operator##_OF(type, a->name, b->name),
// Through pointers, since Clang forgets the alignment of a struct that a GPU passes by value.
#define OB_COMBINED(a, b) OB_OWN(combine)(&(a), &(b))

// Compilers heed `restrict` on parameters but not on members. So the function with the loop takes the
// pointers apart from the struct, and puts them back into its copy `d`.
#define OB_POINTER_PARAMETER(type, name) , type OB_STAGE_RESTRICT ob_##name##_pointer
#define OB_POINTER_ARGUMENT(type, name) , OB_GLOBAL(type, d->name)
#define OB_POINTER_GLOBAL(type, name) own.name = OB_GLOBAL(type, own.name);
#define OB_POINTER_BACK(type, name) d.name = ob_##name##_pointer;

// Clang can't tell that a pointer in a kernel's arguments leads to global memory, for which loads are
// cheaper.
#if defined(OB_IN_PTX) && !defined(OB_NVCC)
#define OB_GLOBAL(type, pointer) (type)(char *)(__attribute__((address_space(1))) char *)(uintptr_t)(pointer)
#else
#define OB_GLOBAL(type, pointer) pointer
#endif

#if defined(OB_NVCC) || defined(OB_STAGES_ON_OMP_TARGET)
#define OB_STAGES_ON_GPU
#include <offbench/launch_gpu.h>

#define OB_CONTRIBUTE(operator, type, place, value) (void)OB_ATOMIC(operator, type, place, value)

// The threads of a team; the iterations of a thread under OB_SEVERAL_EACH; and, for each multiprocessor, the
// iterations from which that pays and the teams of a reduction. 24 teams are whole waves at most occupancies.
#define OB_STAGE_TEAM 256
#define OB_STAGE_SEVERAL 4
#define OB_STAGE_MANY 16384
#define OB_STAGE_REDUCING_TEAMS 24

// A team has as many copies of the sections as fit, up to 16, so that its threads seldom meet. Within one,
// the sections lie one after the other.
enum { OB_STAGE_TEAM_BYTES = 24576 };
#define OB_TEAM_COPY_BYTES(each, length) ((ob_max((int64_t)(length), 0) * (int64_t)(each) + 7) / 8 * 8)

typedef struct ob_copies {
    char *first;
    int apart, count;
} ob_copies;

// The copies lie an odd number of words apart, which spreads one element over the memory's banks.
OB_INLINE ob_copies ob_lay_out_copies(void *memory, int64_t bytes) {
    ob_copies copies = {(char *)memory, (int)bytes | 8, 16};
    while (copies.count > 1 && copies.count * copies.apart > OB_STAGE_TEAM_BYTES)
        copies.count /= 2;
    return copies;
}

// Before a loop that runs once in a kernel, and whose unrolling would cost the whole kernel registers.
#define OB_AS_LOOP OB_UNROLL_ON_GPU_BY(1)

#define OB_COPY_OF(type, copies, number, offset)                                                             \
    ((type *)((copies).first + (number) * (copies).apart + (int)(offset)))

// Sets `own` to this thread's copy of the section that starts at `offset`, and moves that on to the next.
#define OB_START_COPIES(operator, type, own, length, copies, offset, team)                                   \
    own = OB_COPY_OF(type, copies, (team).thread & ((copies).count - 1), offset);                            \
    OB_AS_LOOP                                                                                               \
    for (int ob_i = (team).thread; ob_i < (length); ob_i += (team).threads)                                  \
        OB_AS_LOOP                                                                                           \
    for (int ob_copy = 0; ob_copy < (copies).count; ob_copy++)                                               \
        OB_COPY_OF(type, copies, ob_copy, offset)[ob_i] = OB_##operator##_IDENTITY(type);                    \
    offset += OB_TEAM_COPY_BYTES(sizeof(type), length)

// Likewise, adds all its copies to the whole.
#define OB_FINISH_COPIES(operator, type, whole, length, copies, offset, team)                                \
    OB_AS_LOOP                                                                                               \
    for (int ob_i = (team).thread; ob_i < (length); ob_i += (team).threads) {                                \
        type ob_part = OB_COPY_OF(type, copies, 0, offset)[ob_i];                                            \
        OB_AS_LOOP                                                                                           \
        for (int ob_copy = 1; ob_copy < (copies).count; ob_copy++)                                           \
            ob_part = OB_##operator##_OF(type, ob_part, OB_COPY_OF(type, copies, ob_copy, offset)[ob_i]);    \
        if (ob_part != OB_##operator##_IDENTITY(type))                                                       \
            OB_CONTRIBUTE(operator, type, &(whole)[ob_i], ob_part);                                          \
    }                                                                                                        \
    offset += OB_TEAM_COPY_BYTES(sizeof(type), length)

#define OB_PLUS_COPY_BYTES(type, name, operator, length) +OB_TEAM_COPY_BYTES(sizeof(type), length)
#define OB_TEAM_COPY_START(type, name, operator, length)                                                     \
    OB_START_COPIES(operator, type, own.name, length, copies, started, team);
#define OB_TEAM_COPY_GATHER(type, name, operator, length)                                                    \
    OB_FINISH_COPIES(operator, type, d->name, length, copies, finished, team);

// Where number `i` starts, in a sequence of `groups` groups of several and then single ones.
#define OB_GROUP_START(i, groups) ((i) + ob_min(i, groups) * (OB_STAGE_SEVERAL - 1))

// Before a loop of `count` iterations, a constant: issues all their loads first. nvcc's assembler does that
// to an unrolled loop. Clang's code doesn't tell it enough, but Clang's vectoriser can interleave iterations.
#if defined(OB_IN_PTX) && !defined(OB_NVCC)
#define OB_LOADS_FIRST(count) OB_PRAGMA(clang loop interleave_count(count) unroll(disable))
#elif defined(OB_IN_CUDA)
#define OB_LOADS_FIRST(count) OB_UNROLL
#else
#define OB_LOADS_FIRST(count)
#endif

typedef struct ob_stage_scratch {
    uint32_t finished; // teams of this launch; the last one puts it back to 0
    uint64_t totals[OB_MAILBOX_BYTES / 8], data[512], partials[1 << 15] __attribute__((aligned(64)));
} ob_stage_scratch;

static inline ob_status ob_stage_prepare(ob_run *run, void **scratch) {
    OB_TRY(ob_scratch(run, sizeof(ob_stage_scratch), scratch));
    OB_TRY(ob_open_mailbox(run));
    return ob_gpu_zero(run, *scratch, sizeof(uint32_t));
}

#else
#include <offbench/launch.h>

#define OB_CONTRIBUTE(operator, type, place, value)                                                          \
    __extension__({                                                                                          \
        type *const ob_place = (place);                                                                      \
        const type ob_value = (type)(value);                                                                 \
        (void)(*ob_place = OB_##operator##_OF(type, *ob_place, ob_value));                                   \
    })

enum { OB_STAGE_LANES = 256, OB_STAGE_PIECES_EACH = 16 };
#define OB_LANES(type, name, operator) type name[OB_STAGE_LANES] __attribute__((aligned(64)));
#define OB_AND_IS_SUM(type, name, operator) &&OB_IS_SUM(operator)
#define OB_NEGATIVE_ZERO(type, name, operator)                                                               \
    (type) - 0.0, // adding to it is no operation, unlike adding to 0
#define OB_SUM_INTO(type, name, operator) sums->name = OB_SUM_OF(type, sums->name, t.name);
#define OB_LANE_GET(type, name, operator) lanes->name[lane],
#define OB_LANE_SET(type, name, operator) lanes->name[lane] = t.name;

// A thread's copy of a section is `bytes` after the previous thread's. They share no page, within which a
// processor would prefetch its neighbour's lines.
#define OB_SECTION_MEMBERS(type, name, operator, length)                                                     \
    char *name##_copies;                                                                                     \
    size_t name##_count, name##_bytes;
#define OB_SECTION_ALLOCATE(type, name, operator, length)                                                    \
    j.name##_count = (size_t)ob_max((int64_t)(length), 0);                                                   \
    j.name##_bytes = ob_size_add(ob_size_mul(j.name##_count, sizeof(type)), 4096) & ~(size_t)4095;           \
    j.name##_copies = (char *)aligned_alloc(4096, ob_size_mul(j.name##_bytes, threads));                     \
    if (!j.name##_copies)                                                                                    \
        status = ob_fail(OB_TOO_BIG, "no memory for each thread's copy of " #name);
#define OB_SECTION_COPY(type, name, thread) ((type *)(j->name##_copies + (size_t)(thread) * j->name##_bytes))
#define OB_SECTION_START(type, name, operator, length)                                                       \
    own.name = OB_SECTION_COPY(type, name, self->number);                                                    \
    for (size_t i = 0; i < j->name##_count; i++)                                                             \
        own.name[i] = OB_##operator##_IDENTITY(type);
#define OB_SECTION_GATHER(type, name, operator, length)                                                      \
    for (int thread = 0; thread < self->count; thread++) {                                                   \
        const ob_range part = ob_share(j->name##_count, self->number, self->count);                          \
        const type *copy = OB_SECTION_COPY(type, name, thread);                                              \
        for (size_t i = part.begin; i < part.end; i++)                                                       \
            j->data->name[i] = OB_##operator##_OF(type, j->data->name[i], copy[i]);                          \
    }
#define OB_SECTION_FREE(type, name, operator, length) free(j.name##_copies);

#define OB_CASE(name, constant)                                                                              \
    if (d.name == (constant))                                                                                \
        d.name = (constant), sums = OB_OWN(rows)(&d, extent, begin, end, &lanes);                            \
    else

static inline ob_status ob_stage_prepare(ob_run *run, void **scratch) {
    (void)run;
    *scratch = NULL;
    return OB_OK;
}
#endif
// NOLINTEND(bugprone-macro-parentheses)

#include <offbench/stage/resident.h>

#endif
