// A stage's mappings for serial, pthreads and omp. <offbench/stage.h> includes this once for each stage.

// Iterations reduce into an array of running totals in turn, which vectorises for any operator. Clang does
// better with sums alone, which it may reorder and keep in registers.
#ifdef __clang__
enum { OB_OWN(has_lanes) = OB_STAGE_REDUCES && !(1 OB_STAGE_TOTALS(OB_AND_IS_SUM)) };
#else
enum { OB_OWN(has_lanes) = OB_STAGE_REDUCES };
#endif

typedef struct {
    OB_STAGE_TOTALS(OB_LANES)
} OB_OWN(lanes);

OB_INLINE OB_OWN(totals) OB_OWN(lane)(const OB_OWN(lanes) * lanes, int64_t lane) {
    const OB_OWN(totals) t = {OB_STAGE_TOTALS(OB_LANE_GET)};
    return t;
}

OB_INLINE void OB_OWN(set_lane)(OB_OWN(lanes) * lanes, int64_t lane, OB_OWN(totals) t) {
    OB_STAGE_TOTALS(OB_LANE_SET);
}

OB_INLINE void OB_OWN(add_in_any_order)(OB_OWN(totals) * sums, OB_OWN(totals) t) {
#ifdef __clang__
#pragma clang fp reassociate(on)
#endif
    OB_STAGE_TOTALS(OB_SUM_INTO);
}

// The iterations from `begin` to `end`, as they are numbered row by row. Returns what didn't go into `lanes`.
OB_INLINE OB_OWN(totals) OB_OWN(rows)(const OB_OWN(data) * d, ob_extent extent, int64_t begin, int64_t end,
                                      OB_OWN(lanes) * lanes) {
    const OB_OWN(totals) zeros = {OB_STAGE_TOTALS(OB_NEGATIVE_ZERO)};
    OB_OWN(totals) sums = OB_OWN(identity)();
    const int64_t row = OB_STAGE_RANK > 1 ? begin / extent.x : 0;
    int64_t x = begin - row * extent.x, z = OB_STAGE_RANK > 2 ? row / extent.y : 0, y = row - z * extent.y;
    for (int64_t left = end - begin; left > 0;) {
        const int64_t count =
            ob_min(ob_min(left, extent.x - x), OB_OWN(has_lanes) ? OB_STAGE_LANES : INT64_MAX);
        // Under `omp simd` Clang lets iterations share the body's local arrays, so it gets only `restrict`.
#if !defined(__clang__) && !defined(OB_STAGE_SECTIONS)
#pragma omp simd
#endif
        for (int64_t i = 0; i < count; i++) {
            OB_OWN(totals) t = OB_OWN(has_lanes) ? OB_OWN(lane)(lanes, i) : zeros;
            OB_OWN(body)(d, &t, x + i, y, z);
            if (OB_OWN(has_lanes))
                OB_OWN(set_lane)(lanes, i, t);
            else if (OB_STAGE_REDUCES)
                OB_OWN(add_in_any_order)(&sums, t);
        }
        left -= count;
        x += count;
        if (OB_STAGE_RANK > 1 && x == extent.x)
            x = 0, y++;
        if (OB_STAGE_RANK > 2 && y == extent.y)
            y = 0, z++;
    }
    return sums;
}

OB_VECTORISED static OB_OWN(totals)
    OB_OWN(part)(const OB_OWN(data) * shared, ob_extent extent, int64_t begin,
                 int64_t end OB_STAGE_DATA(OB_NOTHING, OB_POINTER_PARAMETER)) {
    OB_OWN(data) d = *shared;
    OB_STAGE_DATA(OB_NOTHING, OB_POINTER_BACK)
    OB_OWN(lanes) lanes;
    OB_OWN(totals) sums;
    int64_t used = OB_OWN(has_lanes) ? ob_min(end - begin, OB_STAGE_LANES) : 0;
    for (int64_t lane = 0; lane < used; lane++)
        OB_OWN(set_lane)(&lanes, lane, OB_OWN(identity)());
#ifdef OB_STAGE_CASES
    OB_STAGE_CASES(OB_CASE)
#endif
    sums = OB_OWN(rows)(&d, extent, begin, end, &lanes);
#ifdef OB_STAGE_FINISH
    OB_STAGE_FINISH;
#endif
    for (; used > 1; used -= used / 2)
        for (int64_t lane = 0, far = used - used / 2; lane < used / 2; lane++) {
            const OB_OWN(totals) a = OB_OWN(lane)(&lanes, lane), b = OB_OWN(lane)(&lanes, far + lane);
            OB_OWN(set_lane)(&lanes, lane, OB_COMBINED(a, b));
        }
    return used > 0 ? OB_OWN(lane)(&lanes, 0) : sums;
}

typedef struct {
    const OB_OWN(data) * data;
    ob_extent extent;
    int64_t count;
    int64_t *next;              // the first iteration that no thread has taken, under OB_DYNAMIC; or NULL
    OB_OWN(totals) * by_thread; // each starts as the identity
#ifdef OB_STAGE_SECTIONS
    OB_STAGE_SECTIONS(OB_SECTION_MEMBERS)
#endif
} OB_OWN(job);

static void OB_OWN(thread)(ob_thread *self, const void *argument) {
    const OB_OWN(job) *j = (const OB_OWN(job) *)argument;
    OB_OWN(data) own = *j->data;
    const OB_OWN(data) *d = &own;
#ifdef OB_STAGE_SECTIONS
    OB_STAGE_SECTIONS(OB_SECTION_START)
#endif
    const ob_range mine = ob_own_share(self, j->count);
    const int64_t piece = j->count / (OB_STAGE_PIECES_EACH * self->count) + 1;
    OB_OWN(totals) t = OB_OWN(identity)();
    do {
        const int64_t begin =
            j->next ? __atomic_fetch_add(j->next, piece, __ATOMIC_RELAXED) : (int64_t)mine.begin;
        const int64_t end = j->next ? ob_min(begin + piece, j->count) : (int64_t)mine.end;
        if (begin >= end)
            break;
        const OB_OWN(totals) found =
            OB_OWN(part)(d, j->extent, begin, end OB_STAGE_DATA(OB_NOTHING, OB_POINTER_ARGUMENT));
        t = OB_COMBINED(t, found);
    } while (j->next);
    if (OB_STAGE_REDUCES)
        j->by_thread[self->number] = t;
#ifdef OB_STAGE_SECTIONS
    ob_barrier(self);
    OB_STAGE_SECTIONS(OB_SECTION_GATHER)
#endif
}

static inline ob_status OB_OWN(run)(ob_run *run, void *scratch, ob_mapping mapping, ob_extent extent,
                                    const OB_OWN(data) * d, OB_OWN(totals) * totals) {
    (void)scratch;
    int64_t count = 0;
    ob_status status = ob_stage_count(OB_STAGE_RANK, &extent, &count);
    if (status != OB_OK || count == 0)
        return status;
    const size_t threads = (size_t)ob_max(run->threads, 1);
    OB_OWN(totals) by_thread[threads];
    for (size_t thread = 0; OB_STAGE_REDUCES && thread < threads; thread++)
        by_thread[thread] = OB_OWN(identity)();
    int64_t next __attribute__((aligned(64))) = 0;
    const unsigned built = OB_STAGE_MAPPINGS;
    const bool dynamic = mapping & built & OB_DYNAMIC && threads > 1;
    OB_OWN(job) j = {d, extent, count, dynamic ? &next : NULL, by_thread};
#ifdef OB_STAGE_SECTIONS
    OB_STAGE_SECTIONS(OB_SECTION_ALLOCATE)
#endif
    if (status == OB_OK)
        ob_parallel(run, OB_OWN(thread), &j);
#ifdef OB_STAGE_SECTIONS
    OB_STAGE_SECTIONS(OB_SECTION_FREE)
#endif
    for (size_t thread = 0; OB_STAGE_REDUCES && thread < threads; thread++)
        *totals = OB_COMBINED(*totals, by_thread[thread]);
    return status;
}

__attribute__((unused)) static inline ob_status OB_OWN(queue)(ob_run *run, void *scratch, ob_mapping mapping,
                                                              ob_extent extent, const OB_OWN(data) * d,
                                                              OB_OWN(totals) * totals) {
    if (OB_STAGE_REDUCES)
        *totals = OB_OWN(identity)();
    return OB_OWN(run)(run, scratch, mapping, extent, d, totals);
}

#ifndef OB_STAGE_SECTIONS
__attribute__((unused)) static inline void OB_OWN(share)(ob_resident *self, ob_extent extent,
                                                         const OB_OWN(data) * d, OB_OWN(totals) * totals) {
    int64_t count = 0;
    (void)ob_stage_count(OB_STAGE_RANK, &extent, &count); // no such loop would ever end
    const ob_range mine = ob_own_share(self->thread, count);
    OB_OWN(totals) t = OB_OWN(identity)();
    ob_before_writing(self);
    if (mine.begin < mine.end)
        t = OB_OWN(part)(d, extent, (int64_t)mine.begin,
                         (int64_t)mine.end OB_STAGE_DATA(OB_NOTHING, OB_POINTER_ARGUMENT));
    ob_slot *slots = OB_STAGE_REDUCES ? ob_next_slots(self) : NULL;
    const size_t bytes = sizeof t < sizeof *slots ? sizeof t : sizeof *slots;
    if (slots)
        memcpy(&slots[self->thread->number], &t, bytes);
    ob_resident_barrier(self);
    for (int thread = 0; slots && thread < self->thread->count; thread++) {
        memcpy(&t, &slots[thread], bytes);
        *totals = OB_COMBINED(*totals, t);
    }
}
#endif
