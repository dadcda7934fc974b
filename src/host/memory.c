// Host memory: whether there is enough, getting it, and streaming into it.
#include "host/cgroup.h"

#include <offbench/host.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { PAGE_BYTES = 4096, LINE_BYTES = 64, HUGE_BYTES = 4 << 20 };

static double free_bytes(void) {
    double bytes = fmin(1024 * ob_keyed_number("/proc/meminfo", "MemAvailable:"), ob_cgroup_free_bytes(""));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur - 1024 * ob_keyed_number("/proc/self/status", "VmSize:"));
    return fmax(bytes, 0);
}

ob_status ob_host_require(size_t bytes, const char *what) {
    // Asking the system costs more than a small allocation does.
    if (bytes < HUGE_BYTES)
        return OB_OK;
    const double there = free_bytes();
    if ((double)bytes <= there)
        return OB_OK;
    return ob_fail(OB_TOO_BIG, "%s needs %s%zu bytes (%.3g GiB) of host memory, and %.0f (%.3g GiB) are free",
                   what, bytes == SIZE_MAX ? "over " : "", bytes, (double)bytes / 0x1p30, there,
                   there / 0x1p30);
}

ob_status ob_host_allocate(size_t bytes, const char *what, void **memory) {
    OB_TRY(ob_host_require(bytes, what));
    if (posix_memalign(memory, PAGE_BYTES, bytes ? bytes : 1) != 0)
        return ob_fail(OB_TOO_BIG, "%s: can't allocate %zu bytes of host memory", what, bytes);
    // Only advice, which a kernel without transparent huge pages declines.
    if (bytes >= HUGE_BYTES)
        (void)madvise(*memory, bytes, MADV_HUGEPAGE);
    return OB_OK;
}

void ob_stream_copy(void *to, const void *from, size_t bytes) {
    char *out = to;
    const char *in = from;
    size_t done = 0;
#ifdef __SSE2__
    const size_t head = -(uintptr_t)out % LINE_BYTES;
    done = head < bytes ? head : bytes;
    memcpy(out, in, done);
    for (; done + LINE_BYTES <= bytes; done += LINE_BYTES)
        for (size_t i = done; i < done + LINE_BYTES; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(out + i), _mm_loadu_si128((const __m128i *)(in + i)));
#endif
    memcpy(out + done, in + done, bytes - done);
}

void ob_stream_fence(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}
