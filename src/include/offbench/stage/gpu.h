// A stage's mappings for cuda and omp-target. <offbench/stage.h> includes this once for each stage.
//
// The range is cut into tiles of a team's size. Under OB_SEVERAL_EACH a tile is several times as long, and
// only what is left over at the end goes into plain ones. In one dimension a thread's iterations lie a team
// apart, so that a warp's accesses stay together. In more they follow each other in y.

enum { OB_OWN(fits) = sizeof(OB_OWN(data)) <= OB_STAGE_DATA_BYTES };

typedef struct {
    int64_t nx;
    int64_t groups; // of OB_STAGE_SEVERAL tiles in one dimension, and of as many rows in more
    int tiles;
    int width; // how many of a team's threads work, in one dimension
    ob_stage_scratch *scratch;
    OB_OWN(totals) * totals;
#if OB_STAGE_RANK > 1
    ob_tiling tiling;
#endif
    OB_OWN(data) data[OB_OWN(fits)]; // or else it is in the scratch
} OB_OWN(arguments);

typedef struct {
    OB_OWN(totals) partials[OB_TEAM_PARTIALS];
#ifdef OB_STAGE_TEAM_COPIES
    uint64_t copies[OB_STAGE_TEAM_BYTES / 8];
#endif
} OB_OWN(memory);

OB_INLINE OB_OWN(totals) OB_OWN(iterate)(const OB_OWN(data) * d, ob_index3 first, int64_t k) {
    OB_OWN(totals) t = OB_OWN(identity)();
    if (OB_STAGE_RANK == 1)
        OB_OWN(body)(d, &t, first.x + k * OB_STAGE_TEAM, 0, 0);
    else
        OB_OWN(body)(d, &t, first.x, first.y + k, first.z);
    return t;
}

// One thread's part of a tile. Clang must optimise this before it inlines it, or `restrict` is lost.
#ifdef OB_NVCC
OB_INLINE
#else
static inline
#endif
OB_OWN(totals)
OB_OWN(part)(const OB_OWN(data) * shared, OB_OWN(totals) t, ob_index3 first,
             bool several OB_STAGE_DATA(OB_NOTHING, OB_POINTER_PARAMETER)) {
    OB_OWN(data) d = *shared;
    OB_STAGE_DATA(OB_NOTHING, OB_POINTER_BACK)
    if (several) {
        OB_OWN(totals) parts[OB_STAGE_SEVERAL];
        OB_LOADS_FIRST(OB_STAGE_SEVERAL)
        for (int k = 0; k < OB_STAGE_SEVERAL; k++)
            parts[k] = OB_OWN(iterate)(&d, first, k);
        OB_UNROLL
        for (int k = 0; k < OB_STAGE_SEVERAL; k++)
            t = OB_COMBINED(t, parts[k]);
        return t;
    }
    const OB_OWN(totals) one = OB_OWN(iterate)(&d, first, 0);
    return OB_COMBINED(t, one);
}

OB_INLINE OB_OWN(totals)
    OB_OWN(tile)(const OB_OWN(arguments) * a, const OB_OWN(data) * d, OB_OWN(totals) t, int tile, int lane) {
    const int64_t groups = (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH ? a->groups : 0;
#if OB_STAGE_RANK == 1
    const bool several = (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH && tile < groups;
    const ob_index3 first = {OB_GROUP_START((int64_t)(uint32_t)tile, groups) * a->width + lane, 0, 0};
    const bool inside = lane < a->width && first.x < a->nx;
#else
    ob_index3 first = ob_tiling_index(&a->tiling, tile, lane);
    const bool several = (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH && first.y < groups;
    const bool inside = first.x < a->nx && first.y < a->tiling.ny && first.z < a->tiling.nz;
    first.y = OB_GROUP_START(first.y, groups);
#endif
    return inside ? OB_OWN(part)(d, t, first, several OB_STAGE_DATA(OB_NOTHING, OB_POINTER_ARGUMENT)) : t;
}

OB_INLINE OB_OWN(totals)
    OB_OWN(tiles)(const OB_OWN(arguments) * a, const OB_OWN(data) * d, ob_team team, OB_OWN(memory) * m) {
    OB_OWN(totals) t = OB_OWN(identity)();
    OB_OWN(data) own = *d;
#ifdef OB_STAGE_TEAM_COPIES
    const ob_copies copies = ob_lay_out_copies(m->copies, 0 OB_STAGE_SECTIONS(OB_PLUS_COPY_BYTES));
    int64_t started = 0, finished = 0;
    OB_STAGE_SECTIONS(OB_TEAM_COPY_START)
    ob_team_barrier();
#endif
    for (uint32_t tile = (uint32_t)team.number; tile < (uint32_t)a->tiles; tile += (uint32_t)team.count)
        OB_EACH_LANE(lane, team, OB_STAGE_TEAM)
            t = OB_OWN(tile)(a, &own, t, (int)tile, lane);
#ifdef OB_STAGE_TEAM_COPIES
    ob_team_barrier();
    OB_STAGE_SECTIONS(OB_TEAM_COPY_GATHER)
#endif
    (void)m;
    return t;
}

// With reductions a team takes many tiles and leaves its totals in the scratch, and the team that finishes
// last adds those up, always in one order. That costs far less than a second launch or OpenMP's own clause.
OB_INLINE void OB_OWN(team)(const OB_OWN(arguments) * a, const OB_OWN(data) * d, ob_team team,
                            OB_OWN(memory) * m) {
#if !OB_STAGE_REDUCES && defined(OB_STAGE_TEAM_COPIES)
    (void)OB_OWN(tiles)(a, d, team, m);
#elif !OB_STAGE_REDUCES
    (void)m;
    OB_EACH_LANE(lane, team, OB_STAGE_TEAM)
        (void)OB_OWN(tile)(a, d, OB_OWN(identity)(), team.number, lane);
#else
    OB_OWN(totals) t = OB_OWN(tiles)(a, d, team, m);
    OB_TEAM_REDUCE(team, t, m->partials, OB_COMBINED);
    OB_OWN(totals) *by_team = (OB_OWN(totals) *)a->scratch->partials;
    bool last = false;
    if (team.thread == 0) {
        by_team[team.number] = t;
        last = ob_atomic_add_release(&a->scratch->finished, 1) + 1 == (uint32_t)team.count;
    }
    if (!ob_team_any(team, last))
        return;
    ob_atomic_fence();
    t = OB_OWN(identity)();
    for (int number = team.thread; number < team.count; number += team.threads)
        t = OB_COMBINED(t, by_team[number]);
    OB_TEAM_REDUCE(team, t, m->partials, OB_COMBINED);
    if (team.thread == 0) {
        *a->totals = t;
        ob_atomic_store(&a->scratch->finished, 0);
    }
#endif
}

OB_INLINE const OB_OWN(data) * OB_OWN(data_in)(const OB_OWN(arguments) * a) {
    return OB_OWN(fits) ? a->data : (const OB_OWN(data) *)a->scratch->data;
}

#ifdef OB_NVCC
// nvcc keeps `restrict` only on a kernel's own parameters, for which OB_TEAM_KERNEL has no place.
static __global__ void __launch_bounds__(OB_STAGE_TEAM, OB_STAGE_TEAMS_EACH)
    OB_OWN(kernel)(const OB_OWN(arguments) a OB_STAGE_DATA(OB_NOTHING, OB_POINTER_PARAMETER)) {
    __shared__ OB_OWN(memory) memory;
    OB_OWN(data) d = *OB_OWN(data_in)(&a);
    OB_STAGE_DATA(OB_NOTHING, OB_POINTER_BACK)
    OB_OWN(team)(&a, &d, {(int)blockIdx.x, (int)gridDim.x, (int)threadIdx.x, OB_STAGE_TEAM}, &memory);
}
#else
OB_TEAM_KERNEL(OB_OWN(kernel), OB_OWN(arguments), OB_OWN(memory), OB_STAGE_TEAM, OB_STAGE_TEAMS_EACH)
(const OB_OWN(arguments) * a, ob_team team, OB_OWN(memory) * memory) {
    OB_OWN(team)(a, OB_OWN(data_in)(a), team, memory);
}
#endif

static inline ob_status OB_OWN(queue)(ob_run *run, void *scratch, ob_mapping mapping, ob_extent extent,
                                      const OB_OWN(data) * d, OB_OWN(totals) * totals) {
    int64_t count = 0;
    OB_TRY(ob_stage_count(OB_STAGE_RANK, &extent, &count));
    const int64_t multiprocessors = ob_max(run->multiprocessors, 1);
    const bool several =
        mapping & (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH && count >= multiprocessors * OB_STAGE_MANY;
    OB_OWN(arguments) a;
    memset(&a, 0, sizeof a);
    a.nx = extent.x;
    a.groups = several ? (OB_STAGE_RANK == 1 ? count / OB_STAGE_TEAM : extent.y) / OB_STAGE_SEVERAL : 0;
    const int64_t saved = a.groups * (OB_STAGE_SEVERAL - 1);
    a.scratch = (ob_stage_scratch *)scratch;
    a.totals = totals;
#if OB_STAGE_RANK == 1
    // Few iterations may be long ones, so narrower tiles spread them over all the multiprocessors.
    a.width = OB_STAGE_TEAM;
    while (a.width > 32 && count <= a.width * multiprocessors)
        a.width /= 2;
    const int64_t tiles = ob_pieces(count, a.width) - saved;
#else
    const int64_t tiles = ob_cut_range(&a.tiling, extent.x, extent.y - saved, extent.z, OB_STAGE_TEAM);
#endif
    if (tiles > INT32_MAX)
        return ob_refuse_teams(tiles);
    a.tiles = (int)tiles;
    static_assert(sizeof *d <= sizeof a.scratch->data && sizeof *totals <= sizeof a.scratch->totals,
                  "a stage has at most 4096 bytes of data and 512 of totals");
    memcpy(a.data, d, sizeof a.data);
    if (!OB_OWN(fits))
        OB_TRY(ob_upload(run, a.scratch->data, d, sizeof *d));
    const int64_t room = (int64_t)sizeof a.scratch->partials / (int64_t)sizeof *totals;
    const int64_t most = ob_min(multiprocessors * OB_STAGE_REDUCING_TEAMS, room);
#ifdef OB_STAGE_TEAM_COPIES
    const int64_t teams = ob_clamp(tiles, 1, most);
#else
    const int64_t teams = OB_STAGE_REDUCES ? ob_clamp(tiles, 1, most) : tiles;
#endif
    if (teams == 0)
        return OB_OK;
#ifdef OB_NVCC
    OB_OWN(kernel)<<<(unsigned)teams, OB_STAGE_TEAM, 0, ob_cuda_stream(run->own_queue)>>>(
        a OB_STAGE_DATA(OB_NOTHING, OB_POINTER_ARGUMENT));
    return ob_launched(run);
#else
    return OB_OWN(kernel)(run, teams, a);
#endif
}

__attribute__((unused)) static inline ob_status OB_OWN(run)(ob_run *run, void *scratch, ob_mapping mapping,
                                                            ob_extent extent, const OB_OWN(data) * d,
                                                            OB_OWN(totals) * totals) {
#if OB_STAGE_REDUCES
    OB_OWN(totals) found, *on_device = (OB_OWN(totals) *)((ob_stage_scratch *)scratch)->totals;
    OB_TRY(OB_OWN(queue)(run, scratch, mapping, extent, d,
                         run->mailbox ? (OB_OWN(totals) *)run->mailbox : on_device));
    OB_TRY(run->mailbox ? ob_gpu_wait(run) : ob_gpu_read(run, &found, on_device, sizeof found));
    if (run->mailbox)
        memcpy(&found, run->mailbox, sizeof found);
    *totals = OB_COMBINED(*totals, found);
    return OB_OK;
#else
    return OB_OWN(queue)(run, scratch, mapping, extent, d, totals);
#endif
}

#ifndef OB_STAGE_SECTIONS
OB_INLINE void OB_OWN(share)(ob_resident *self, ob_extent e, const OB_OWN(data) * d,
                             OB_OWN(totals) * totals) {
    OB_OWN(totals) t = OB_OWN(identity)();
    OB_OWN(data) own = *d;
    OB_STAGE_DATA(OB_NOTHING, OB_POINTER_GLOBAL)
    ob_before_writing(self);
#if OB_STAGE_RANK == 1
    OB_EACH_OWN(x, self, e.x)
    OB_OWN(body)(&own, &t, x, 0, 0);
#else
    OB_EACH_OWN_PLACE(at, self, OB_STAGE_RANK, e.x, e.y, OB_STAGE_RANK > 2 ? e.z : 1)
    OB_OWN(body)(&own, &t, at.x, at.y, at.z);
#endif
#if OB_STAGE_REDUCES
    ob_slot *slots = ob_next_slots(self);
    OB_OFFER_TOTAL(self, slots, 0, t, OB_OWN(identity)(), OB_COMBINED);
    ob_exchange_offers(self);
    OB_TAKE_TOTAL(self, slots, 0, t, OB_OWN(identity)(), OB_COMBINED);
    *totals = OB_COMBINED(*totals, t);
#else
    (void)totals;
    ob_resident_barrier(self);
#endif
}
#endif
