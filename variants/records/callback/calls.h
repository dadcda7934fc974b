// The procedure is called once a record; or, for long ones, once for each piece of it.
#include "common.h"

#define RECORDS_CALLBACK "the procedure is called through a pointer"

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
