// Adds 19 to every word with CUB, for records.py. Each function returns a cudaError_t.
#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>

#include <cstdint>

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

extern "C" int transform(uint32_t *words, size_t count) {
    return cub::DeviceTransform::Transform(words, words, count, added{});
}

extern "C" int for_each(uint32_t *words, size_t count) {
    return cub::DeviceFor::ForEachN(words, count, add_in_place{});
}
