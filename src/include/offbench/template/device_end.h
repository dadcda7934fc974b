// Ends what device_begin.h began.
#ifdef OB_NVCC
#undef static
#else
#pragma omp end declare target
#endif
