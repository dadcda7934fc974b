// OpenMP's reduction operators, for any arithmetic type of up to 8 bytes, by these names:
//     SUM  PRODUCT  MIN  MAX  AND (&)  OR (|)  XOR (^)  ALL (&&)  ANY (||)
// MIN and MAX pass over NaN, and start from an infinity where the type has one.
#ifndef OFFBENCH_STAGE_OPERATORS_H
#define OFFBENCH_STAGE_OPERATORS_H

#include <offbench/compiler.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types can't be bracketed
#define OB_SUM_OF(type, a, b) (type)((a) + (b))
#define OB_PRODUCT_OF(type, a, b) (type)((a) * (b))
#define OB_MIN_OF(type, a, b) (type)((b) < (a) ? (b) : (a))
#define OB_MAX_OF(type, a, b) (type)((b) > (a) ? (b) : (a))
#define OB_AND_OF(type, a, b) (type)((a) & (b))
#define OB_OR_OF(type, a, b) (type)((a) | (b))
#define OB_XOR_OF(type, a, b) (type)((a) ^ (b))
#define OB_ALL_OF(type, a, b) (type)((a) != 0 && (b) != 0)
#define OB_ANY_OF(type, a, b) (type)((a) != 0 || (b) != 0)
#define OB_EXCHANGE_OF(type, a, b) (b) // for OB_ATOMIC alone
#define OB_IS_SUM(operator) (OB_##operator##_OF(int, 2, 3) == 5)

// A type's extremes, as expressions that C and C++ share: a floating type's infinity swamps the integer.
#define OB_INFINITY_OR_0(type) ((type)1.5 > (type)1 ? __builtin_huge_val() : 0)
#define OB_IS_SIGNED(type) ((type)(0 - 1) < (type)1)
#define OB_HIGHEST(type) (UINT64_MAX >> (64 - 8 * sizeof(type) + OB_IS_SIGNED(type)))

#define OB_SUM_IDENTITY(type) (type)0
#define OB_PRODUCT_IDENTITY(type) (type)1
#define OB_MIN_IDENTITY(type) (type)((type)OB_INFINITY_OR_0(type) + (type)OB_HIGHEST(type))
#define OB_MAX_IDENTITY(type) (type)(OB_IS_SIGNED(type) ? (type)(0 - 1) - OB_MIN_IDENTITY(type) : 0)
#define OB_AND_IDENTITY(type) (type) UINT64_MAX
#define OB_OR_IDENTITY(type) (type)0
#define OB_XOR_IDENTITY(type) (type)0
#define OB_ALL_IDENTITY(type) (type)1
#define OB_ANY_IDENTITY(type) (type)0

// Applies an operator, or EXCHANGE, to `*place` as one relaxed atomic update, and gives the old value.
// `place` isn't a local variable's address. An equal value isn't stored, unless it is 0, which has two signs.
//
// Only a SUM of 4 or 8 bytes is one instruction. The rest retry until no other thread has come between, so if
// a GPU's threads all change one place, the time grows with the square of their number. MIN, MAX, AND, OR,
// ALL and ANY soon stop changing it.
#define OB_ATOMIC(operator, type, place, value)                                                              \
    __extension__({                                                                                          \
        type *const ob_place = (place);                                                                      \
        const type ob_value = (type)(value);                                                                 \
        type ob_old;                                                                                         \
        const bool ob_added = OB_IS_SUM(operator) && OB_TRY_ADDING(ob_place, ob_value, ob_old);              \
        if (!ob_added) {                                                                                     \
            type ob_new;                                                                                     \
            OB_LOAD_INTO(ob_place, ob_old);                                                                  \
            do                                                                                               \
                ob_new = OB_##operator##_OF(type, ob_old, ob_value);                                         \
            while ((ob_new == 0 || ob_new != ob_old) && !OB_SWAP_IF(ob_place, ob_old, ob_new));              \
        }                                                                                                    \
        ob_old;                                                                                              \
    })
// NOLINTEND(bugprone-macro-parentheses)

// OB_TRY_ADDING is false where the compiler has no atomic addition for the type. OB_SWAP_IF compares bits,
// and on failure leaves the present value in `old`.
#ifdef OB_IN_CUDA
#include <type_traits>

#define OB_TRY_ADDING(place, value, old) ob_cuda_try_adding(place, value, &(old))
#define OB_LOAD_INTO(place, old) ((old) = *(volatile __typeof__(old) *)(place))
#define OB_SWAP_IF(place, old, wanted) ob_cuda_swap_if(place, &(old), wanted)

template <typename T> static __device__ bool ob_cuda_try_adding(T *place, T value, T *old) {
    if constexpr (sizeof(T) < sizeof(unsigned))
        return false;
    else if constexpr (T(0.5) > 0)
        return *old = atomicAdd(place, value), true;
    else if constexpr (sizeof(T) == sizeof(unsigned))
        return *old = T(atomicAdd((unsigned *)place, (unsigned)value)), true;
    else
        return *old = T(atomicAdd((unsigned long long *)place, (unsigned long long)value)), true;
}

// CUDA swaps whole words, so a smaller value is swapped within the word that holds it.
template <typename T> static __device__ bool ob_cuda_swap_if(T *place, T *old, T wanted) {
    using word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
    const uintptr_t offset = sizeof(T) < sizeof(word) ? (uintptr_t)place % sizeof(word) : 0;
    word *const whole = (word *)((char *)place - offset);
    word expected = sizeof(T) < sizeof(word) ? *(volatile word *)whole : 0, replacement = expected;
    memcpy((char *)&expected + offset, old, sizeof(T));
    memcpy((char *)&replacement + offset, &wanted, sizeof(T));
    const word found = atomicCAS(whole, expected, replacement);
    memcpy(old, (const char *)&found + offset, sizeof(T));
    return found == expected;
}
#else
#ifdef __clang__
#define OB_TRY_ADDING(place, value, old) ((old) = __atomic_fetch_add(place, value, __ATOMIC_RELAXED), true)
#else
#define OB_TRY_ADDING(place, value, old) false
#endif
#define OB_LOAD_INTO(place, old) __atomic_load(place, &(old), __ATOMIC_RELAXED)
#define OB_SWAP_IF(place, old, wanted)                                                                       \
    __atomic_compare_exchange(place, &(old), &(wanted), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#endif

#endif
