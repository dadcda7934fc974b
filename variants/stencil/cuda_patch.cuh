// The patch kernel, which `fused` also uses for a single step.
#ifndef STENCIL_CUDA_PATCH_CUH
#define STENCIL_CUDA_PATCH_CUH

#include "common.h"
#include "patch.h"

// Unless it is told that eight teams will do, nvcc saves registers by waiting for one load after another.
template <bool Aligned>
static __global__ void __launch_bounds__(STENCIL_PATCH_TEAM, 8)
    patch_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to) {
    stencil_patch(&s, from, to, int64_t{blockIdx.x} * STENCIL_PATCH_TEAM + threadIdx.x, Aligned);
}

static inline void launch_patches(const stencil &s, const float *from, float *to) {
    const auto blocks = static_cast<unsigned>(ob_pieces(stencil_patch_threads(&s), STENCIL_PATCH_TEAM));
    const auto kernel = s.width % 4 == 0 ? patch_kernel<true> : patch_kernel<false>;
    kernel<<<blocks, STENCIL_PATCH_TEAM>>>(s, from, to);
}

#endif
