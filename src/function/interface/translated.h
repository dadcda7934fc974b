// What every build of translated code starts with.
#ifndef OB_FUNCTION_TRANSLATED_H
#define OB_FUNCTION_TRANSLATED_H

#include "function/interface/call.h"

#include <offbench/kernel.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __CUDACC__
#define OB_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OB_EXPORT __attribute__((visibility("default")))
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): types can't be bracketed
// A struct as a value.
#ifdef __CUDACC__
#define OB_MAKE(type, ...) (type __VA_ARGS__)
#else
#define OB_MAKE(type, ...) ((type)__VA_ARGS__)
#endif

// A value from the GPU's memory, on the host.
#define OB_FETCH(type, address)                                                                              \
    __extension__({                                                                                          \
        type ob_fetched;                                                                                     \
        ob_load(&ob_fetched, address, sizeof ob_fetched);                                                    \
        ob_fetched;                                                                                          \
    })

// A table of constants that the host and the GPU can both read, through OB_TABLE.
#ifdef __CUDACC__
#define OB_DEFINE_TABLE(type, name, shape, ...)                                                              \
    static const type name##_on_host shape = __VA_ARGS__;                                                    \
    static __device__ const type name##_on_device shape = __VA_ARGS__;
#elif defined(OB_STAGES_ON_OMP_TARGET)
#define OB_DEFINE_TABLE(type, name, shape, ...)                                                              \
    OB_PRAGMA(omp declare target)                                                                            \
    static const type name##_on_host shape = __VA_ARGS__;                                                    \
    OB_PRAGMA(omp end declare target)
#else
#define OB_DEFINE_TABLE(type, name, shape, ...) static const type name##_on_host shape = __VA_ARGS__;
#endif
// NOLINTEND(bugprone-macro-parentheses)

#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
#define OB_TABLE(name) name##_on_device
#else
#define OB_TABLE(name) name##_on_host
#endif

static ob_call *ob_this_call;

OB_INLINE int ob_isnan(double x) {
    return x != x; // NOLINT(misc-redundant-expression)
}
OB_INLINE int ob_isinf(double x) {
    return fabs(x) == INFINITY;
}
OB_INLINE int ob_isinf_sign(double x) {
    return (x == INFINITY) - (x == -INFINITY);
}
OB_INLINE int ob_isfinite(double x) {
    return fabs(x) < INFINITY;
}
OB_INLINE int ob_signbit(double x) {
    return copysign(1.0, x) < 0;
}

#endif
