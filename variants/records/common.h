// The layouts and the bookkeeping that the records variants share.
#ifndef RECORDS_COMMON_H
#define RECORDS_COMMON_H

#include "kernel.h"

#include <offbench/variant.h>

// The touched words alone, as one array.
static inline records records_dense(const records *r) {
    const records dense = {records_touched(r), 1, 1, r->work};
    return dense;
}

static inline ob_status records_passed(ob_run *run, int64_t passes) {
    run->passes += passes;
    run->launches += passes;
    return OB_OK;
}

// `soa` keeps an array for each touched field, one after another, in run->state.
static inline ob_status records_prepare_soa(ob_run *run) {
    return ob_scratch(run, (size_t)records_touched((const records *)run->problem) * sizeof(uint32_t),
                      &run->state);
}

static inline ob_status records_passed_soa(ob_run *run, int64_t passes) {
    run->bytes +=
        2.0 * sizeof(uint32_t) * (double)records_touched((const records *)run->problem) * (double)passes;
    run->launches += passes;
    return OB_OK;
}

// Converting goes by one field of 16 records at a time, so that both layouts are used in whole cache lines.
enum { RECORDS_GROUP = 16 };

OB_INLINE int64_t records_groups(const records *r) {
    return ob_pieces(r->count, RECORDS_GROUP) * r->fields;
}

OB_INLINE void records_convert(const records *r, uint32_t *structs, uint32_t *arrays, int64_t group,
                               bool back) {
    const int64_t first = group / r->fields * RECORDS_GROUP, field = group % r->fields;
    for (int64_t record = first; record < ob_min(first + RECORDS_GROUP, r->count); record++) {
        if (back)
            structs[record * r->pitch + field] = arrays[field * r->count + record];
        else
            arrays[field * r->count + record] = structs[record * r->pitch + field];
    }
}

// `callback` calls this once a record; or, for long ones, once for each piece of it.
typedef void records_procedure(uint32_t *words, int count, int64_t work);
enum { RECORDS_PIECE = 64 };

OB_INLINE int64_t records_calls(const records *r) {
    return r->count * ob_pieces(r->fields, RECORDS_PIECE);
}

OB_INLINE void records_call(const records *r, uint32_t *words, records_procedure *procedure, int64_t call) {
    const int64_t pieces = ob_pieces(r->fields, RECORDS_PIECE);
    const int64_t record = pieces == 1 ? call : call / pieces,
                  first = (call - record * pieces) * RECORDS_PIECE;
    procedure(words + record * r->pitch + first, (int)ob_min(RECORDS_PIECE, r->fields - first), r->work);
}

#define RECORDS_PLAIN "an array of structs, with the procedure inlined"
#define RECORDS_CALLBACK "the procedure is called through a pointer"
#define RECORDS_SOA "a struct of arrays, converted to and from"
#define RECORDS_STREAMED "chunks, with upload, kernel and download overlapped"
#define RECORDS_PACKED "the host gathers the touched words, and only those cross the link"

#endif
