#include "formats/dtype.h"

#include <offbench/compiler.h>

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

typedef union item {
    unsigned char bytes[sizeof(long double)];
    int8_t i1;
    int16_t i2;
    int32_t i4;
    int64_t i8;
    uint8_t u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    float f4;
    double f8;
    long double extended;
} item;

static float from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf((float)fraction, -24)
                                       : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits >> 15 ? -size : size;
}

OB_INLINE long double item_value(const unsigned char *bytes, const ob_item_type *type) {
    item it = {{0}};
    const size_t size = type->bytes;
    memcpy(it.bytes, bytes, size);
    if (type->swapped)
        for (size_t i = 0; i < size; i++)
            it.bytes[i] = bytes[size - 1 - i];
    switch (type->kind) {
    case 'b': return it.u1 != 0;
    case 'i': return (long double)(size == 1 ? it.i1 : size == 2 ? it.i2 : size == 4 ? it.i4 : it.i8);
    case 'u': return (long double)(size == 1 ? it.u1 : size == 2 ? it.u2 : size == 4 ? it.u4 : it.u8);
    default: return size == 2 ? from_half(it.u2) : size == 4 ? it.f4 : size == 8 ? it.f8 : it.extended;
    }
}

long double ob_item_value(const unsigned char *bytes, const ob_item_type *type) {
    return item_value(bytes, type);
}

static bool store_integer(ob_dtype type, long double value, void *element) {
    const size_t bits = type.kind == 'b' ? 1 : 8 * type.bytes - (type.kind == 'i');
    const long double most = (long double)(UINT64_MAX >> (64 - bits));
    if (!(value <= most && value >= (type.kind == 'i' ? -most - 1 : 0)))
        return false;
    const uint64_t size = (uint64_t)fabsl(value);
    const uint64_t whole = value < 0 ? 0 - size : size; // two's complement
    item it = {.u8 = whole};
    if (type.bytes == 1)
        it.u1 = (uint8_t)whole;
    else if (type.bytes == 2)
        it.u2 = (uint16_t)whole;
    else if (type.bytes == 4)
        it.u4 = (uint32_t)whole;
    memcpy(element, it.bytes, type.bytes);
    return (long double)size == fabsl(value);
}

OB_INLINE bool store(ob_dtype type, long double value, void *element) {
    if (type.kind != 'f')
        return store_integer(type, value, element);
    if (type.bytes == sizeof(float)) {
        const float rounded = (float)value;
        memcpy(element, &rounded, sizeof rounded);
        return !isinf(rounded) || rounded == value;
    }
    const double rounded = (double)value;
    memcpy(element, &rounded, sizeof rounded);
    return !isinf(rounded) || rounded == value;
}

bool ob_dtype_store(ob_dtype type, long double value, void *element) {
    return store(type, value, element);
}

typedef struct conversion {
    const unsigned char *items;
    char *elements;
    size_t count, stride;
} conversion;

OB_INLINE size_t convert(conversion c, ob_item_type stored, ob_dtype type) {
    for (size_t i = 0; i < c.count; i++)
        if (!store(type, item_value(c.items + i * stored.bytes, &stored),
                   c.elements + i * c.stride * type.bytes))
            return i;
    return c.count;
}

// The usual stored types get a loop of their own, in which the compiler leaves the long double out.
OB_INLINE size_t convert_to_floats(conversion c, ob_item_type stored, ob_dtype type) {
    switch (stored.kind << 8 | (int)stored.bytes) {
    case 'u' << 8 | 1: return convert(c, (ob_item_type){'u', 1, false}, type);
    case 'u' << 8 | 2: return convert(c, (ob_item_type){'u', 2, stored.swapped}, type);
    case 'i' << 8 | 2: return convert(c, (ob_item_type){'i', 2, stored.swapped}, type);
    case 'i' << 8 | 4: return convert(c, (ob_item_type){'i', 4, stored.swapped}, type);
    case 'i' << 8 | 8: return convert(c, (ob_item_type){'i', 8, stored.swapped}, type);
    case 'f' << 8 | 4: return convert(c, (ob_item_type){'f', 4, stored.swapped}, type);
    case 'f' << 8 | 8: return convert(c, (ob_item_type){'f', 8, stored.swapped}, type);
    default: return convert(c, stored, type);
    }
}

size_t ob_items_convert(const void *items, const ob_item_type *stored, size_t count, ob_dtype type,
                        void *elements, size_t stride) {
    const conversion c = {items, elements, count, stride};
    if (type.kind != 'f')
        return convert(c, *stored, type);
    return type.bytes == sizeof(float) ? convert_to_floats(c, *stored, ob_element_type(OB_FLOAT32))
                                       : convert_to_floats(c, *stored, ob_element_type(OB_FLOAT64));
}

ob_text ob_dtype_misfit(ob_dtype type) {
    if (type.kind == 'b')
        return ob_format("doesn't fit bool, which is 0 or 1");
    if (type.kind == 'f')
        return ob_format("is too large for float%zu", 8 * type.bytes);
    return ob_format("doesn't fit %sint%zu", type.kind == 'u' ? "u" : "", 8 * type.bytes);
}

ob_status ob_dtype_require(const char *path, ob_dtype type) {
    const size_t bytes = type.bytes;
    const bool integer = type.kind == 'i' || type.kind == 'u';
    if ((type.kind == 'V' && bytes > 0) || (type.kind == 'b' && bytes == 1) ||
        (integer && (bytes == 1 || bytes == 2)) ||
        ((integer || type.kind == 'f') && (bytes == 4 || bytes == 8)))
        return OB_OK;
    return ob_fail(OB_BAD_INPUT, "%s: arrays can't have elements of type '%c%zu'", path, type.kind, bytes);
}
