// The persistent pool of bound POSIX threads.
#include "backends/backends.h"
#include "host/pool.h"

const ob_backend ob_pthreads_backend = {
    .wake = ob_pool_wake,
    .rest = ob_pool_rest,
    .parallel = ob_pool_run,
    .threaded = true,
};
