// What the stages under test compute. Every value is exact in any order.
#ifndef OUTCOME_H
#define OUTCOME_H

#include <offbench/kernel.h>

#include <math.h>

enum { VISITS, OUTCOME };
enum { BINS = 5, ATOMIC_SPACING = 7, FEW = 6000 };

typedef struct box {
    int64_t nx, ny, nz, mapping;
} box;

#define EACH_TOTAL(TOTAL)                                                                                    \
    TOTAL(int64_t, sum, SUM)                                                                                 \
    TOTAL(double, product, PRODUCT)                                                                          \
    TOTAL(float, least, MIN)                                                                                 \
    TOTAL(double, abyss, MAX)                                                                                \
    TOTAL(int8_t, most, MAX)                                                                                 \
    TOTAL(uint64_t, lowest, MIN)                                                                             \
    TOTAL(uint32_t, common, AND)                                                                             \
    TOTAL(uint16_t, seen, OR)                                                                                \
    TOTAL(int, parity, XOR)                                                                                  \
    TOTAL(bool, all, ALL)                                                                                    \
    TOTAL(int, any, ANY)
#define FIRST_TOTALS 5, 3, INFINITY, -INFINITY, INT8_MIN, UINT64_MAX, UINT32_MAX, 0, 1, true, 0

// The extremes would show an identity that isn't one.
#define UPDATE_TOTALS(t, i)                                                                                  \
    (t)->sum += (i), (t)->product *= (i) % 1000 == 1 ? -2 : 1,                                               \
        (t)->lowest = UINT64_MAX - (uint64_t)(i) < (t)->lowest ? UINT64_MAX - (uint64_t)(i) : (t)->lowest,   \
        (t)->most = (int8_t)ob_max((t)->most, (i) > 100 ? -100 : INT8_MIN), (t)->common &= ~(uint32_t)(i),   \
        (t)->seen |= (uint16_t)(i), (t)->parity ^= (int)(i), (t)->all = (t)->all && (i) != 300,              \
        (t)->any = (t)->any || (i) == 300

#define TOTAL_MEMBER(type, name, operator) type name;
typedef struct reductions {
    EACH_TOTAL(TOTAL_MEMBER)
} reductions;

typedef struct outcome {
    reductions reduced;
    int32_t counts[BINS], tickets;
    float lows[BINS], flag;
    int64_t tickets_sum;
    double halves;
    uint8_t bytes[3];
    int16_t highest;
} outcome;

#endif
