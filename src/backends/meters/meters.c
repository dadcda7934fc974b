#include "backends/meters/meters.h"

#include "backends/ceilings/kernels.h"
#include "backends/meters/lost_time.h"
#include "backends/nvidia.h"
#include "host/machine.h"

static const double busy_share = 0.1;

// An empty kernel takes 10 to 60 µs. While another process computes, it waits out that one's time slice of
// about 2 ms.
static const double held_up_s = 0.5e-3;

static bool shared_at_start;

// A stall of the host or a cold start can hold up one launch, but not several in a row.
static bool launches_wait(const ob_backend_entry *entry) {
    enum { IN_A_ROW = 4 };
    for (int i = 0; i < IN_A_ROW; i++) {
        const double start_s = ob_now_s();
        ob_kernels_of(entry)->empty();
        if (entry->backend->offload->synchronise() != OB_OK || ob_now_s() - start_s < held_up_s)
            return false;
    }
    return true;
}

// This process has a context, so it is one of those listed, under whatever number. The list shows idle
// processes too, but may hide those of other containers, which show when they hold up a launch.
static bool is_shared(const ob_backend_entry *entry) {
    return ob_nvidia_processes() > 1 || launches_wait(entry);
}

void ob_meters_start(const ob_backend_entry *entry) {
    shared_at_start = ob_backend_on_gpu(entry) && launches_wait(entry);
    ob_lost_time_start(entry->backend);
}

ob_disturbance ob_meters_stop(const ob_backend_entry *entry) {
    const double lost = ob_lost_time_share(entry->backend);
    const bool on_gpu = ob_backend_on_gpu(entry);
    return (ob_disturbance){
        // The host offload device's own threads compete with the caller.
        .busy = lost > busy_share && entry->device.place != OB_ON_HOST_OFFLOAD,
        .throttled = on_gpu && ob_nvidia_throttled(),
        .shared = on_gpu && (shared_at_start || is_shared(entry)),
    };
}

ob_status ob_require_gpu_alone(const ob_backend_entry *entry) {
    if (ob_backend_on_gpu(entry) && is_shared(entry))
        return ob_fail(OB_UNAVAILABLE, "another process is using the GPU, and would slow every case on it");
    return OB_OK;
}
