// The kernels that measure a GPU's ceilings. They may return with the work queued.
#ifndef OB_BACKENDS_CEILINGS_KERNELS_H
#define OB_BACKENDS_CEILINGS_KERNELS_H

#include "backends/backends.h"
#include "host/ceiling.h"

#include <offbench/variant.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    OB_CEILING_TEAM = 256,
    OB_CEILING_LOADS = 4,                                  // that a thread has in flight from each array
    OB_CEILING_PIECE = OB_CEILING_TEAM * OB_CEILING_LOADS, // vectors that a team takes from each array
    OB_CEILING_CHAINS = 16,
    OB_CEILING_ROUNDS = 2048,
    OB_CEILING_BARRIERS = 512,
};

typedef struct ob_ceiling_work {
    ob_ceiling_kind kind;
    unsigned pieces; // in each of a bandwidth's arrays
    void *memory;    // those arrays, one after the other; or a float for each thread
} ob_ceiling_work;

typedef struct ob_ceiling_kernels {
    // The cheapest launch that the backend has, without even arguments.
    void (*empty)(void);
    // Launches the kernel for a bandwidth, an arithmetic rate or the barrier. The first two have teams of
    // OB_CEILING_TEAM threads.
    ob_status (*launch)(ob_run *run, int64_t teams, ob_ceiling_work work);
} ob_ceiling_kernels;

extern const ob_ceiling_kernels OB_KERNELS_OBJECTS;

// NULL for a CPU backend.
const ob_ceiling_kernels *ob_kernels_of(const ob_backend_entry *entry);

#ifdef __cplusplus
}
#endif
#endif
