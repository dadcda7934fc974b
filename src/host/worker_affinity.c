// A file of its own, so that only a worker links it: a shared library can't have a .preinit_array.
#include "host/machine.h"
#include "host/worker_start.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static cpu_set_t first_mask;

// This runs before any library is initialised, a sanitizer's wrappers included. A failure leaves the mask
// empty.
static void save_mask(void) {
    (void)syscall(SYS_sched_getaffinity, 0, sizeof first_mask, &first_mask);
}

__attribute__((section(".preinit_array"), used)) static void (*const before_libraries)(void) = save_mask;

ob_status ob_worker_machine_open(void) {
    if (CPU_COUNT(&first_mask) > 0 && sched_setaffinity(0, sizeof first_mask, &first_mask) != 0)
        return ob_fail(OB_FAILED, "can't restore the CPU affinity mask: %s", strerror(errno));
    OB_TRY(ob_machine_open());
    return ob_machine_unbind(); // asking LLVM's OpenMP for its places binds the caller
}
