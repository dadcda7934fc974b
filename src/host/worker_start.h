// Starting a worker. The OpenMP runtimes act before its main does: libomptarget opens every GPU that it can
// see, and under OMP_PROC_BIND or OMP_PLACES libgomp binds the process to one CPU.
#ifndef OB_HOST_WORKER_START_H
#define OB_HOST_WORKER_START_H

#include <offbench/status.h>

enum { OB_NO_GPU = -1 };

// Replaces this process with `program`, which sees GPU number `gpu` alone, or none for OB_NO_GPU. `gpu`
// counts as CUDA does, so within CUDA_VISIBLE_DEVICES where that is set. Returns only on failure.
ob_status ob_exec_worker(const char *program, char *const arguments[], int gpu);

// The number under which this process sees the user's GPU number `gpu`.
int ob_visible_gpu(int gpu);

// What a worker calls in place of ob_machine_open: it first takes back the affinity mask that the process was
// started with. Only a program can link this, not a shared library.
ob_status ob_worker_machine_open(void);

#endif
