// A stage's mappings for cuda and omp-target. <offbench/stage.h> includes this once for each stage.
//
// The range is cut into tiles of a team's size, times `each` iterations a thread. In one dimension a thread's
// iterations lie a team apart, so that a warp's accesses stay together. In more they follow each other in y.

enum { OB_OWN(fits) = sizeof(OB_OWN(data)) <= OB_STAGE_DATA_BYTES };

typedef struct {
    int64_t length; // of the axis along which a thread's iterations lie
    int each, tiles;
    ob_stage_scratch *scratch;
    OB_OWN(totals) * totals;
#if OB_STAGE_RANK > 1
    ob_tiling tiling;
#endif
    OB_OWN(data) data[OB_OWN(fits)]; // or else it is in the scratch
} OB_OWN(arguments);

typedef struct {
    OB_OWN(totals) partials[OB_TEAM_PARTIALS];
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
             int count OB_STAGE_DATA(OB_NOTHING, OB_POINTER_PARAMETER)) {
    OB_OWN(data) d = *shared;
    OB_STAGE_DATA(OB_NOTHING, OB_POINTER_BACK)
    if ((OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH && count == OB_STAGE_SEVERAL) {
        OB_OWN(totals) parts[OB_STAGE_SEVERAL];
        OB_LOADS_FIRST(OB_STAGE_SEVERAL)
        for (int k = 0; k < OB_STAGE_SEVERAL; k++)
            parts[k] = OB_OWN(iterate)(&d, first, k);
        OB_UNROLL
        for (int k = 0; k < OB_STAGE_SEVERAL; k++)
            t = OB_COMBINED(t, parts[k]);
        return t;
    }
    OB_ROLLED
    for (int k = 0; k < count && ((OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH || k == 0); k++) {
        const OB_OWN(totals) one = OB_OWN(iterate)(&d, first, k);
        t = OB_COMBINED(t, one);
    }
    return t;
}

OB_INLINE OB_OWN(totals) OB_OWN(tile)(const OB_OWN(arguments) * a, OB_OWN(totals) t, int tile, int lane) {
    const OB_OWN(data) *d = OB_OWN(fits) ? a->data : (const OB_OWN(data) *)a->scratch->data;
    const int each = (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH ? a->each : 1;
#if OB_STAGE_RANK == 1
    const ob_index3 first = {(int64_t)tile * (each * OB_STAGE_TEAM) + lane, 0, 0};
    const int left = (int)ob_clamp(a->length - first.x, 0, each * OB_STAGE_TEAM);
    const int count = (left + OB_STAGE_TEAM - 1) / OB_STAGE_TEAM;
#else
    ob_index3 first = ob_tiling_index(&a->tiling, tile, lane);
    first.y *= each;
    const bool inside = first.x < a->tiling.nx && first.z < a->tiling.nz;
    const int count = inside ? (int)ob_clamp(a->length - first.y, 0, each) : 0;
#endif
    return OB_OWN(part)(d, t, first, count OB_STAGE_DATA(OB_NOTHING, OB_POINTER_ARGUMENT));
}

// With reductions a team takes many tiles and leaves its totals in the scratch, and the team that finishes
// last adds those up, always in one order. That costs far less than a second launch or OpenMP's own clause.
OB_TEAM_KERNEL(OB_OWN(teams), OB_OWN(arguments), OB_OWN(memory), OB_STAGE_TEAM, 0)
(const OB_OWN(arguments) * a, ob_team team, OB_OWN(memory) * m) {
    OB_OWN(totals) t = OB_OWN(identity)();
#if !OB_STAGE_REDUCES
    (void)m;
    OB_EACH_LANE(lane, team, OB_STAGE_TEAM)
        (void)OB_OWN(tile)(a, t, team.number, lane);
#else
    for (uint32_t tile = (uint32_t)team.number; tile < (uint32_t)a->tiles; tile += (uint32_t)team.count)
        OB_EACH_LANE(lane, team, OB_STAGE_TEAM)
            t = OB_OWN(tile)(a, t, (int)tile, lane);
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

static inline ob_status OB_OWN(queue)(ob_run *run, void *scratch, ob_mapping mapping, ob_extent extent,
                                      const OB_OWN(data) * d, OB_OWN(totals) * totals) {
    int64_t count = 0;
    OB_TRY(ob_stage_count(OB_STAGE_RANK, &extent, &count));
    const int64_t multiprocessors = ob_max(run->multiprocessors, 1);
    const bool several =
        mapping & (OB_STAGE_MAPPINGS)&OB_SEVERAL_EACH && count >= multiprocessors * OB_STAGE_MANY;
    OB_OWN(arguments) a;
    memset(&a, 0, sizeof a);
    a.length = OB_STAGE_RANK == 1 ? extent.x : extent.y;
    a.each = several ? OB_STAGE_SEVERAL : 1;
    a.scratch = (ob_stage_scratch *)scratch;
    a.totals = totals;
#if OB_STAGE_RANK == 1
    const int64_t tiles = ob_pieces(count, a.each * OB_STAGE_TEAM);
#else
    const int64_t tiles =
        ob_tile_range(&a.tiling, extent.x, ob_pieces(extent.y, a.each), extent.z, OB_STAGE_TEAM);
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
    return OB_OWN(teams)(run, OB_STAGE_REDUCES ? ob_clamp(tiles, 1, most) : tiles, a);
}

__attribute__((unused)) static inline ob_status OB_OWN(run)(ob_run *run, void *scratch, ob_mapping mapping,
                                                            ob_extent extent, const OB_OWN(data) * d,
                                                            OB_OWN(totals) * totals) {
#if OB_STAGE_REDUCES
    OB_OWN(totals) found, *on_device = (OB_OWN(totals) *)((ob_stage_scratch *)scratch)->totals;
    OB_TRY(OB_OWN(queue)(run, scratch, mapping, extent, d, on_device));
    OB_TRY(ob_gpu_read(run, &found, on_device, sizeof found));
    *totals = OB_COMBINED(*totals, found);
    return OB_OK;
#else
    return OB_OWN(queue)(run, scratch, mapping, extent, d, totals);
#endif
}
