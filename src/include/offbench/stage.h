// A stage is a range of one to three dimensions, a body, and its reductions. One text builds for all five
// backends. <offbench/loop.h>, ob_for_each and the translator of C functions are fronts on it.
//
// Describe a stage with the macros below, include this header, and define the body. The header undefines the
// macros again, so a file may have many stages. A file for omp-target first defines OB_STAGES_ON_OMP_TARGET.
//
//     #define OB_STAGE dot
//     #define OB_STAGE_DATA(VALUE, POINTER) POINTER(const float *, a) POINTER(const float *, b)
//     #define OB_STAGE_TOTALS(TOTAL) TOTAL(double, sum, SUM)
//     #include <offbench/stage.h>
//
//     OB_INLINE void dot_body(const dot_data *d, dot_totals *t, int64_t x, int64_t y, int64_t z) {
//         t->sum += d->a[x] * d->b[x];
//     }
//     ...
//     OB_TRY(ob_stage_prepare(run, &scratch));   // in `prepare`, once for all of a variant's stages
//     ...
//     const ob_extent extent = {n, 1, 1};
//     const dot_data d = {a, b};
//     dot_totals t = {0};
//     OB_TRY(dot_run(run, scratch, OB_ONE_EACH, extent, &d, &t));
//
// OB_STAGE
//     The name. It must be unique in the whole program, since OpenMP names a kernel after it.
// OB_STAGE_DATA(VALUE, POINTER)
//     The members of NAME_data, each (type, name). A POINTER leads into the backend's memory, or is NULL.
//
// The others are optional.
//
// OB_STAGE_RANK
//     2 or 3. Indices count from 0, and neighbouring threads and vector lanes differ in x.
// OB_STAGE_STRUCT
//     A struct to use as NAME_data. OB_STAGE_DATA then lists only its pointers.
// OB_STAGE_DISTINCT
//     Promises that what is written through one POINTER is reached through no other, as `restrict` does.
//     Without it a GPU thread can't start one iteration's loads before the last one's stores.
// OB_STAGE_TOTALS(TOTAL)
//     The members of NAME_totals, each (type, name, operator), with the operators of stage/operators.h. As in
//     OpenMP, the body updates a private copy, which starts from the operator's identity.
// OB_STAGE_SECTIONS(SECTION)
//     Arrays to reduce into, each (element type, POINTER's name, operator, length). The length may use `d`.
//     The body touches them only by OB_CONTRIBUTE(operator, type, &d->name[k], value). A CPU thread works on
//     a private copy, and a GPU thread uses atomics.
// OB_STAGE_TEAM_COPIES
//     On a GPU, each team works on copies of the sections in its own memory. Their pointers must then be
//     listed as VALUE, and their OB_TEAM_COPY_BYTES add up to at most OB_STAGE_TEAM_BYTES.
// OB_STAGE_TEAMS_EACH
//     How many teams a GPU's multiprocessor is to hold at once, which bounds a thread's registers.
// OB_STAGE_MAPPINGS
//     The ob_mapping flags to build. OB_ONE_EACH always is, and stands in for any that a backend lacks.
// OB_STAGE_FINISH
//     A statement that a CPU's thread runs after its iterations, such as a fence.
// OB_STAGE_CASES(CASE)
//     Values of members, each (name, constant), for which the CPU gets a loop of its own.
//
// Iterations run at once and in any order, so none may use what another writes, except through OB_ATOMIC.
// On an NVIDIA GPU, a row of a range of rank 2 or 3 that is exactly OB_STAGE_TEAM wide is run by that many
// neighbouring threads of one team at once, under OB_ONE_EACH and in a resident launch.
// An extent of 0 or less gives no iterations. Two functions launch the stage, and count that in `run`:
//
// NAME_run(run, scratch, mapping, extent, &data, totals)
//     `totals` is on the host, and the reductions are combined with what it holds. With totals it waits.
// NAME_queue(run, scratch, mapping, extent, &data, totals)
//     `totals` is in the backend's memory, and is overwritten. It may return with the kernel queued.
//
// Within a launch of <offbench/stage/resident.h>, a stage without sections whose totals fit in a slot has
//
// NAME_share(self, extent, &data, totals)
//     which all threads call, and which ends in a barrier. Each one's `totals` gets the same result.
//
// Without OB_STAGE_TOTALS the first two are the same, and `totals` is NULL. `scratch` may then be NULL too,
// if the data is at most OB_STAGE_DATA_BYTES. Stages that share a scratch must be launched from one thread.
#include <offbench/stage/common.h>

#ifdef OB_STAGE

#ifndef OB_STAGE_RANK
#define OB_STAGE_RANK 1
#endif
#ifndef OB_STAGE_MAPPINGS
#define OB_STAGE_MAPPINGS OB_ONE_EACH
#endif
#ifndef OB_STAGE_TEAMS_EACH
#define OB_STAGE_TEAMS_EACH 0
#endif
#ifdef OB_STAGE_DISTINCT
#define OB_STAGE_RESTRICT __restrict__
#else
#define OB_STAGE_RESTRICT
#endif
#ifdef OB_STAGE_TOTALS
#define OB_STAGE_REDUCES 1
#else
#define OB_STAGE_REDUCES 0
#define OB_STAGE_TOTALS(TOTAL) TOTAL(int, none, OR)
#endif

#ifdef OB_STAGE_STRUCT
typedef OB_STAGE_STRUCT OB_OWN(data);
#else
typedef struct {
    OB_STAGE_DATA(OB_MEMBER, OB_MEMBER)
} OB_OWN(data);
#endif

typedef struct {
    OB_STAGE_TOTALS(OB_TOTAL_MEMBER)
} OB_OWN(totals);

OB_INLINE void OB_OWN(body)(const OB_OWN(data) *, OB_OWN(totals) *, int64_t, int64_t, int64_t);

OB_INLINE OB_OWN(totals) OB_OWN(identity)(void) {
    const OB_OWN(totals) identity = {OB_STAGE_TOTALS(OB_TOTAL_IDENTITY)};
    return identity;
}

OB_INLINE OB_OWN(totals) OB_OWN(combine)(const OB_OWN(totals) * a, const OB_OWN(totals) * b) {
    const OB_OWN(totals) both = {OB_STAGE_TOTALS(OB_TOTAL_OF_BOTH)};
    return both;
}

#ifdef OB_STAGES_ON_GPU
#include <offbench/stage/gpu.h>
#else
#include <offbench/stage/cpu.h>
#endif

#undef OB_STAGE
#undef OB_STAGE_DATA
#undef OB_STAGE_RANK
#undef OB_STAGE_STRUCT
#undef OB_STAGE_DISTINCT
#undef OB_STAGE_TOTALS
#undef OB_STAGE_SECTIONS
#undef OB_STAGE_MAPPINGS
#undef OB_STAGE_TEAM_COPIES
#undef OB_STAGE_TEAMS_EACH
#undef OB_STAGE_CASES
#undef OB_STAGE_FINISH
#undef OB_STAGE_RESTRICT
#undef OB_STAGE_REDUCES
#endif
