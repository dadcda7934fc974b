// Goes before a user's header on a GPU backend, and makes its constant tables and helper functions the
// device's too. Headers that hold C++ must have been read already. device_end.h follows the user's header.
#include <offbench/stage.h>

#ifdef OB_NVCC
#include <offbench/template/c_in_cuda.cuh>

// Never used; __host__ on a variable; a device's variable in a function that the host could call; and long
// double, which is refused beforehand wherever a kernel would reach it.
#pragma nv_diag_suppress 177, 1835, 20091, 20208
// In the pass for the GPU alone, since the host's functions can't have static variables of the device's.
// Only where needed, since it also holds `fill` to what a GPU can compile, which has no variable-length
// arrays.
#if defined(OB_IN_CUDA) && defined(OB_STATICS_ON_DEVICE)
#define static static __host__ __device__
#endif
#else
#pragma omp begin declare target
#endif
