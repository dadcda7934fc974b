// The parts of ob_measure_ceiling.
#ifndef OB_BACKENDS_CEILINGS_MEASURE_H
#define OB_BACKENDS_CEILINGS_MEASURE_H

#include "backends/ceilings/ceilings.h"

typedef struct ob_ceiling_request {
    const ob_backend_entry *entry;
    ob_ceiling_kind kind;
    int threads;
    size_t bytes;
} ob_ceiling_request;

// Each serves some of the kinds, with the backend awake.
ob_status ob_measure_cpu_bandwidth(const ob_ceiling_request *request, double *value);
ob_status ob_measure_cpu_arithmetic(const ob_ceiling_request *request, double *value);
ob_status ob_measure_cpu_latency(const ob_ceiling_request *request, double *value);
ob_status ob_measure_gpu_bandwidth(const ob_ceiling_request *request, double *value);
ob_status ob_measure_gpu_arithmetic(const ob_ceiling_request *request, double *value);
ob_status ob_measure_gpu_latency(const ob_ceiling_request *request, double *value);
ob_status ob_measure_link(const ob_ceiling_request *request, double *value);

void ob_release_cpu_bandwidth(void);

// Memory that is kept between measurements, and grows on demand. Its contents are arbitrary finite floats.
typedef enum ob_kept_kind { OB_KEPT_DEVICE, OB_KEPT_PINNED, OB_KEPT_PAGEABLE, OB_KEPT_KINDS } ob_kept_kind;
ob_status ob_kept_memory(const ob_backend_entry *entry, ob_kept_kind kind, size_t bytes, void **memory);

// The shortest time of a call to `attempt`, which is made at least three times, and for at least 3 ms.
typedef ob_status ob_attempt(void *argument);
ob_status ob_least_time(ob_attempt *attempt, void *argument, double *least_s);

// The arrays that a kind of bandwidth divides its working set into, and how many times it moves each byte.
static inline size_t ob_bandwidth_arrays(ob_ceiling_kind kind) {
    return kind == OB_TRIAD_BANDWIDTH ? 3 : kind == OB_COPY_BANDWIDTH ? 2 : 1;
}
static inline double ob_bandwidth_moves(ob_ceiling_kind kind) {
    return kind == OB_UPDATE_BANDWIDTH ? 2 : 1;
}

#endif
