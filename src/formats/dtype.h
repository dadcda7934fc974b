// Single values of the types that arrays hold. A long double carries them between types: it holds every one
// exactly, 64-bit integers included, so a value is rounded at most once.
#ifndef OFFBENCH_IO_DTYPE_H
#define OFFBENCH_IO_DTYPE_H

#include "host/text.h"

#include <offbench/ndarray.h>

// How a file stores a value. Unlike an array in memory, it may have float16 or long double.
typedef struct ob_item_type {
    char kind; // as in ob_dtype
    size_t bytes;
    bool swapped; // not in the host's byte order
} ob_item_type;

// The value of a stored number.
long double ob_item_value(const unsigned char *bytes, const ob_item_type *type);

// Stores `value` in `element`. False if a float overflows, or an integer or bool can't hold it exactly.
bool ob_dtype_store(ob_dtype type, long double value, void *element);

// Both of those for `count` stored numbers, into every `stride`th element from `elements` on. Returns how
// many were converted before the first that doesn't fit.
size_t ob_items_convert(const void *items, const ob_item_type *stored, size_t count, ob_dtype type,
                        void *elements, size_t stride);

// What to say of a value that ob_dtype_store refused: "is too large for float32".
ob_text ob_dtype_misfit(ob_dtype type);

// Fails unless `type` is one that ob_dtype allows.
ob_status ob_dtype_require(const char *path, ob_dtype type);

static inline ob_dtype ob_element_type(ob_element element) {
    return (ob_dtype){'f', element == OB_FLOAT32 ? sizeof(float) : sizeof(double)};
}

#endif
