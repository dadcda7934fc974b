// One bound thread.
#include "backends/backends.h"
#include "host/machine.h"

static ob_status wake(int threads) {
    (void)threads;
    return ob_machine_bind(0);
}

static void parallel(ob_task *task, void *argument) {
    task(argument, 0, 1);
}

const ob_backend ob_serial_backend = {.wake = wake, .rest = ob_machine_unbind, .parallel = parallel};
