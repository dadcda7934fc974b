// Adds 19 to every word with CUB, for records.py. Each function returns a cudaError_t.
#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>

#include <cstdint>

static uint32_t *words;
static size_t count;

struct added {
    __device__ uint32_t operator()(uint32_t word) const {
        return word + 19;
    }
};

struct add_in_place {
    __device__ void operator()(uint32_t &word) const {
        word += 19;
    }
};

static int finish(cudaError_t launched) {
    return launched != cudaSuccess ? launched : cudaDeviceSynchronize();
}

extern "C" int upload(const uint32_t *host, size_t length) {
    count = length;
    const cudaError_t status = words ? cudaSuccess : cudaMalloc(&words, count * sizeof *words);
    return status != cudaSuccess ? status : cudaMemcpy(words, host, count * sizeof *words, cudaMemcpyDefault);
}

extern "C" int download(uint32_t *host) {
    return cudaMemcpy(host, words, count * sizeof *words, cudaMemcpyDefault);
}

extern "C" int transform() {
    return finish(cub::DeviceTransform::Transform(words, words, count, added{}));
}

extern "C" int for_each() {
    return finish(cub::DeviceFor::ForEachN(words, count, add_in_place{}));
}
