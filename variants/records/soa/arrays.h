// An array for each touched field, one after another, in run->state. The including file converts and steps.
#include "common.h"

// Converting goes by one field of 16 records at a time, so that both layouts are used in whole cache lines.
enum { RECORDS_GROUP = 16 };

OB_INLINE int64_t records_groups(const records *r) {
    return ob_pieces(r->count, RECORDS_GROUP) * r->fields;
}

typedef struct conversion {
    records r;
    uint32_t *structs, *arrays;
    bool back;
} conversion;

OB_INLINE void records_convert(const conversion *c, int64_t group) {
    const int64_t first = group / c->r.fields * RECORDS_GROUP, field = group % c->r.fields;
    for (int64_t record = first; record < ob_min(first + RECORDS_GROUP, c->r.count); record++) {
        if (c->back)
            c->structs[record * c->r.pitch + field] = c->arrays[field * c->r.count + record];
        else
            c->arrays[field * c->r.count + record] = c->structs[record * c->r.pitch + field];
    }
}

static ob_status convert(ob_run *run, conversion c);
static ob_status change_words(ob_run *run, records_steps job);

static ob_status prepare(ob_run *run) {
    const records r = records_of(run);
    return ob_scratch(run, (size_t)records_touched(&r) * sizeof(uint32_t), &run->state);
}

static ob_status convert_all(ob_run *run, bool back) {
    const conversion c = {records_of(run), records_words(run), (uint32_t *)run->state, back};
    run->passes++;
    return convert(run, c);
}

static ob_status to_arrays(ob_run *run) {
    return convert_all(run, false);
}

static ob_status to_structs(ob_run *run) {
    return convert_all(run, true);
}

static ob_status soa(ob_run *run, int64_t steps) {
    const records r = records_of(run), dense = {records_touched(&r), 1, 1, r.work};
    records_stepped_densely(run, steps);
    return change_words(run, (records_steps){dense, (uint32_t *)run->state, steps});
}

const ob_variant OB_VARIANTS[] = {
    {"soa", "a struct of arrays, converted to and from", soa, prepare, NULL, to_arrays, to_structs}, {0}};
