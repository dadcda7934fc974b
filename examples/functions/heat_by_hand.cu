// heat.c, ported by hand: each block finds its own largest change, and the host reads one number a sweep.
//
//     offbench run heat.c --set tol=1e-4 --yours heat_by_hand.cu
//
// The function has heat's name and parameters, and its arrays are flat pointers to the GPU's memory.
#include <cuda_runtime.h>

enum { WIDTH = 32, HEIGHT = 8 };

// Doubles that aren't negative are ordered as their bits are.
static __global__ void sweep(int n, const double *from, double *to, unsigned long long *change) {
    __shared__ unsigned long long largest;
    const bool leads = threadIdx.x == 0 && threadIdx.y == 0;
    const long x = 1 + blockIdx.x * WIDTH + threadIdx.x, y = 1 + blockIdx.y * HEIGHT + threadIdx.y;
    if (leads)
        largest = 0;
    __syncthreads();
    if (x < n - 1 && y < n - 1) {
        const long i = y * n + x;
        to[i] = from[i] + 0.125 * (from[i - n] + from[i + n] + from[i - 1] + from[i + 1] - 4 * from[i]);
        atomicMax(&largest, __double_as_longlong(fabs(to[i] - from[i])));
    }
    __syncthreads();
    if (leads)
        atomicMax(change, largest);
}

// offbench reports any CUDA call that failed, as a result that is wrong.
int heat(int n, double tol, double *u) {
    const size_t bytes = sizeof *u * n * n;
    const dim3 blocks(n / WIDTH + 1, n / HEIGHT + 1);
    double *spare = nullptr, *from = u, change = 0;
    cudaMallocAsync(&spare, bytes + sizeof change, 0);
    double *to = spare, *found = spare + (size_t)n * n;
    cudaMemcpyAsync(spare, u, bytes, cudaMemcpyDeviceToDevice);
    int sweeps = 0;
    do {
        cudaMemsetAsync(found, 0, sizeof change);
        sweep<<<blocks, dim3(WIDTH, HEIGHT)>>>(n, from, to, (unsigned long long *)found);
        if (cudaMemcpy(&change, found, sizeof change, cudaMemcpyDeviceToHost) != cudaSuccess)
            return -1;
        double *held = from;
        from = to;
        to = held;
        sweeps++;
    } while (change > tol);
    if (from != u)
        cudaMemcpyAsync(u, from, bytes, cudaMemcpyDeviceToDevice);
    cudaFreeAsync(spare, 0);
    return sweeps;
}
