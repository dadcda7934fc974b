// What both GPU backends need from NVIDIA's driver. Its libraries are opened at run time, so that the
// program starts on a machine without them and omp-target needs no CUDA toolkit.
#ifndef OB_BACKENDS_NVIDIA_H
#define OB_BACKENDS_NVIDIA_H

#include <offbench/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_gpu {
    char name[128];
    char driver[96]; // empty, and the link's figures 0, without the management library
    int capability;  // 90 for sm_90
    int multiprocessors;
    size_t memory_bytes, cache_bytes;
    unsigned link_generation, link_lanes;
} ob_gpu;

// Finds GPU number `gpu` and sets how the context that both backends share waits for it. libomptarget makes
// it block, which costs 10 to 50 µs a launch more than spinning does.
ob_status ob_nvidia_open(int gpu, bool spin);

// NULL unless it was opened.
const ob_gpu *ob_nvidia_gpu(void);

// OB_TOO_BIG, with the bytes needed and the bytes there are, unless the GPU has `bytes` free.
ob_status ob_nvidia_require(size_t bytes, const char *what);

// Whether power or heat holds the clocks down right now.
bool ob_nvidia_throttled(void);

#endif
