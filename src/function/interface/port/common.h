// The headers in this folder are never included. A port gets those of their paragraphs that it uses, and
// likewise of the headers that they build on: see translate/port/support.c. A comment before the guard is
// left out.
#ifndef OB_PORT_COMMON_H
#define OB_PORT_COMMON_H

static __attribute__((noreturn)) void ob_stop(const char *why) {
    (void)fprintf(stderr, "%s: %s\n", __FILE__, why);
    abort();
}

// A failed assertion within a parallel loop.
OB_INLINE void ob_trap(void) {
#ifdef OB_IN_CUDA
    __trap();
#else
    __builtin_trap();
#endif
}

// An array among the function's arguments.
typedef struct ob_array {
    const void *host;
    int64_t count;       // of its elements
    size_t each;         // the bytes of one
    bool written;        // by the function
    int64_t overwritten; // so many of its first elements are written before any is read
    void *device;
} ob_array;

static size_t ob_bytes_of(const ob_array *array) {
    return array->count > 0 ? (size_t)array->count * array->each : 0;
}

// Whether all are there, and none that is written overlaps another.
static bool ob_are_apart(const ob_array *arrays, int count) {
    for (const ob_array *a = arrays; a < arrays + count; a++)
        for (const ob_array *b = arrays; b < arrays + count; b++) {
            const bool starts_in_a = (uintptr_t)b->host - (uintptr_t)a->host < ob_bytes_of(a);
            if (!b->host || (a != b && starts_in_a && (a->written || b->written)))
                return false;
        }
    return true;
}

#endif
