// FNV-1a, which tells whether some bytes are the same as before.
#ifndef OB_HOST_DIGEST_H
#define OB_HOST_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define OB_EMPTY_DIGEST UINT64_C(0xCBF29CE484222325)

static inline uint64_t ob_digest(uint64_t so_far, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        so_far = (so_far ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return so_far;
}

#endif
