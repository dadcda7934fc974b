#ifndef RECORDS_QUADS_H
#define RECORDS_QUADS_H

#include "common.h"

// Where all words change, a thread takes four with one 16-byte access, and the last takes the rest.
OB_INLINE void records_change_quad(uint32_t *words, int64_t count, int64_t work, int64_t i) {
    if (4 * i + 4 > count) {
        for (int64_t at = 4 * i; at < count; at++)
            records_change(words + at, 1, work);
        return;
    }
    ob_words4 quad = ((const ob_words4 *)words)[i];
    uint32_t own[4] = {quad.x, quad.y, quad.z, quad.w};
    records_change(own, 4, work);
    quad.x = own[0], quad.y = own[1], quad.z = own[2], quad.w = own[3];
    ((ob_words4 *)words)[i] = quad;
}

#endif
