// What disturbed a case while it was timed.
#ifndef OB_BACKENDS_METERS_H
#define OB_BACKENDS_METERS_H

#include "backends/backends.h"

typedef struct ob_disturbance {
    bool busy;      // other processes or guests took a tenth of the time from the case's threads
    bool throttled; // power or heat held the GPU's clocks down
    bool shared;    // another process uses the GPU
} ob_disturbance;

// The two go round a set of samples, one pair at a time. At both, the backend is awake with the case's
// threads, and its device has no work queued.
void ob_meters_start(const ob_backend_entry *entry);
ob_disturbance ob_meters_stop(const ob_backend_entry *entry);

// OB_UNAVAILABLE if another process uses the GPU that this backend runs on. It takes about a millisecond.
ob_status ob_require_gpu_alone(const ob_backend_entry *entry);

#endif
