// What both GPU backends need from NVIDIA's driver. Its libraries are opened at run time, so that the
// program starts on a machine without them and omp-target needs no CUDA toolkit.
#ifndef OB_BACKENDS_NVIDIA_H
#define OB_BACKENDS_NVIDIA_H

#include "backends/backends.h"

#ifdef __cplusplus
extern "C" {
#endif

// Finds GPU number `gpu` and sets how the context that both backends share waits for it. libomptarget makes
// it block, which costs 10 to 50 µs a launch more than spinning does.
ob_status ob_nvidia_open(int gpu, bool spin);

// NULL unless it was opened.
const ob_gpu *ob_nvidia_gpu(void);

// 0 unless it was opened. Unlike the whole description, these don't start the management library.
int ob_nvidia_capability(void);
int ob_nvidia_multiprocessors(void);

// Whether this device memory lies on the GPU that was opened.
bool ob_nvidia_holds(const void *memory);

// OB_TOO_BIG, with the bytes needed and the bytes there are, unless the GPU has `bytes` free.
ob_status ob_nvidia_require(size_t bytes, const char *what);

// Whether power or heat holds the clocks down right now.
bool ob_nvidia_throttled(void);

// The energy that the GPU has used since its driver was loaded; NaN if it doesn't say, as before Volta.
double ob_nvidia_joules(void);

// How many processes the management library lists on the GPU. In a container it may list none, or only the
// container's, and by the host's process numbers.
unsigned ob_nvidia_processes(void);

#ifdef __cplusplus
}
#endif
#endif
