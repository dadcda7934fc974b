// For translated code as a probe, which runs on one thread. It counts operations and bytes, and shows how far
// the result moves with the order of the iterations and with rounding. See call.h.
#ifndef OB_FUNCTION_PROBE_H
#define OB_FUNCTION_PROBE_H

#include "function/interface/translated.h"

#include <offbench/stage/operators.h>

#include <float.h>

#define OB_PROBE ((ob_probe *)ob_this_call)

// Copies that nothing else can reach, so that loops keep them in registers.
static uint64_t ob_noise_key;
static int64_t ob_flops, ob_iterations;

static inline void ob_tally(int64_t *counter, int64_t amount) {
    *counter += amount;
}

// Memory that one loop goes over many times has to move only once.
static inline void ob_settle(int64_t *touched_bytes, size_t array_bytes) {
    OB_PROBE->bytes += fmin((double)*touched_bytes, (double)array_bytes);
    *touched_bytes = 0;
}

static inline bool ob_runs_backwards(int loop) {
    return OB_PROBE->reversed == loop || OB_PROBE->reversed == OB_EVERY_LOOP;
}

// Between 1/2 and 1 in size, and of either sign. It depends on the value alone, so that values that are equal
// by symmetry stay equal.
static inline float ob_jitter(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const float uniform = (float)(int32_t)((bits ^ bits >> 29) * ob_noise_key >> 32) * 0x1p-32F;
    return uniform + copysignf(0.5F, uniform);
}

// Moves a value by up to so many units of its type's epsilon.
static inline double ob_noisy_double(double value, int units) {
    return ob_noise_key ? value * (1 + units * DBL_EPSILON * ob_jitter(value)) : value;
}
static inline float ob_noisy_float(float value, int units) {
    return ob_noise_key ? value * (1 + (float)units * FLT_EPSILON * ob_jitter(value)) : value;
}

// A sum or a product in long double, with what says how far another order in a narrower type would stray.
typedef struct ob_wide {
    long double total;
    double sizes, squares; // of the terms, and of the running totals
} ob_wide;

static inline void ob_wide_add(ob_wide *w, double term) {
    w->total += term;
    w->sizes += fabs(term);
    w->squares += (double)w->total * (double)w->total;
}

static inline void ob_wide_multiply(ob_wide *w, double factor) {
    w->total *= factor;
    w->squares += factor != 1;
}

// Rounding errors add up like a random walk. In single precision that would soon excuse anything, so it is
// cut off; a variant that strays further is inexact.
static inline double ob_wide_sum(const ob_wide *w, double epsilon) {
    const double total = (double)w->total,
                 walk = fmin(sqrt(w->squares) / 2, epsilon > DBL_EPSILON ? 64 * w->sizes : 1e6 * w->sizes);
    const double noise = epsilon * (2 * w->sizes + walk) * ob_jitter(total);
    return ob_noise_key && isfinite(noise) ? total + noise : total;
}

static inline double ob_wide_product(const ob_wide *w, double epsilon) {
    const double total = (double)w->total;
    return ob_noise_key ? total * (1 + epsilon * (2 + sqrt(w->squares)) * ob_jitter(total)) : total;
}

static inline bool ob_decide(bool outcome, double gap) {
    OB_PROBE->gaps[++OB_PROBE->decisions % OB_KEPT_GAPS] = gap;
    return outcome != (OB_PROBE->decisions == OB_PROBE->inverted);
}

// The rest is for the watching build.

static inline void ob_load(void *value, const void *address, size_t bytes, const void *base, bool certain,
                           bool atomic, const char *where) {
    OB_PROBE->access(OB_PROBE, address, bytes, NULL, base, certain, atomic, where);
    memmove(value, address, bytes);
}

static inline void ob_store(void *address, const void *value, size_t bytes, const void *base, bool certain,
                            bool atomic, const char *where) {
    OB_PROBE->access(OB_PROBE, address, bytes, value, base, certain, atomic, where);
    memmove(address, value, bytes);
}

// Checks that a range is there, for memcpy and memset.
static inline void *ob_range_at(void *address, size_t bytes, bool certain, const char *where) {
    if (bytes)
        OB_PROBE->access(OB_PROBE, address, bytes, NULL, address, certain, true, where);
    return address;
}

static inline int64_t ob_within(int64_t index, int64_t extent, const char *name, const char *where) {
    if (index < 0 || index >= extent)
        OB_PROBE->bad_index(OB_PROBE, index, extent, name, where);
    return index;
}

#endif
