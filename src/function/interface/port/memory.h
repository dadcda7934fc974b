// A port's memory on a GPU.
#ifndef OB_PORT_MEMORY_H
#define OB_PORT_MEMORY_H

#ifdef OB_NVCC
static void ob_insist(cudaError_t error) {
    if (error != cudaSuccess)
        ob_stop(cudaGetErrorString(error));
}

static bool ob_has_gpu(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

static void *ob_device_allocate(size_t bytes) {
    void *data = NULL;
    ob_insist(cudaMalloc(&data, bytes));
    return data;
}
static void ob_device_free(void *data) {
    ob_insist(cudaFree(data));
}

static void ob_transfer(void *to, const void *from, size_t bytes, bool to_gpu, bool from_gpu) {
    const cudaMemcpyKind kind = !to_gpu    ? cudaMemcpyDeviceToHost
                                : from_gpu ? cudaMemcpyDeviceToDevice
                                           : cudaMemcpyHostToDevice;
    ob_insist(cudaMemcpy(to, from, bytes, kind));
}

// memset on the GPU.
static void *ob_set(void *to, int byte, size_t bytes) {
    ob_insist(cudaMemsetAsync(to, byte, bytes));
    return to;
}
#else
static bool ob_has_gpu(void) {
    return omp_get_num_devices() > 0;
}

// Without an offload target Clang links none of OpenMP's calls for device memory, and target regions run on
// the host.
#pragma weak omp_target_alloc
#pragma weak omp_target_free
#pragma weak omp_target_memcpy
static void *ob_device_allocate(size_t bytes) {
    void *data = ob_has_gpu() ? omp_target_alloc(bytes, omp_get_default_device())
                              : aligned_alloc(64, bytes / 64 * 64 + 64);
    if (!data)
        ob_stop("the GPU is out of memory");
    return data;
}
static void ob_device_free(void *data) {
    ob_has_gpu() ? omp_target_free(data, omp_get_default_device()) : free(data);
}

static void ob_transfer(void *to, const void *from, size_t bytes, bool to_gpu, bool from_gpu) {
    const int gpu = omp_get_default_device(), host = omp_get_initial_device();
    if (!ob_has_gpu())
        memcpy(to, from, bytes);
    else if (bytes &&
             omp_target_memcpy(to, from, bytes, 0, 0, to_gpu ? gpu : host, from_gpu ? gpu : host) != 0)
        ob_stop("a copy to or from the GPU failed");
}

// memset on the GPU.
static void *ob_set(void *to, int byte, size_t bytes) {
    const size_t words = (uintptr_t)to % 8 ? 0 : bytes / 8;
#pragma omp target teams distribute parallel for is_device_ptr(to)
    for (size_t i = 0; i < bytes - 7 * words; i++) {
        if (i < words)
            ((uint64_t *)to)[i] = (uint8_t)byte * UINT64_C(0x0101010101010101);
        else
            ((uint8_t *)to)[7 * words + i] = (uint8_t)byte;
    }
    return to;
}
#endif

static void ob_load(void *host, const void *device, size_t bytes) {
    ob_transfer(host, device, bytes, false, true);
}

static void ob_store(void *device, const void *host, size_t bytes) {
    ob_transfer(device, host, bytes, true, false);
}

// Allocating on a GPU takes longer than many a kernel, so a block that is released is kept for the next
// request. All such blocks are freed when none of them is large enough.
typedef struct ob_block {
    struct ob_block *next;
    void *data;
    size_t bytes;
    bool in_use;
    const void *table; // of the host's, if this is its copy
} ob_block;
static ob_block *ob_blocks;

static void *ob_allocate(size_t bytes) {
    ob_block *best = NULL;
    for (ob_block *block = ob_blocks; block; block = block->next)
        if (!block->in_use && block->bytes >= bytes && (!best || block->bytes < best->bytes))
            best = block;
    for (ob_block **link = &ob_blocks, *block; !best && (block = *link);) {
        if (block->in_use) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        ob_device_free(block->data);
        free(block);
    }
    if (!best) {
        if (!(best = (ob_block *)calloc(1, sizeof *best)))
            ob_stop("the host is out of memory");
        best->data = ob_device_allocate(bytes + 1);
        best->bytes = bytes;
        best->next = ob_blocks;
        ob_blocks = best;
    }
    best->in_use = true;
    return best->data;
}

static void ob_release(const void *data) {
    for (ob_block *block = ob_blocks; block; block = block->next)
        block->in_use &= block->data != data;
}

// Where a kernel leaves its few results: in memory of the host's that it can write, which saves a copy, if
// the compiler has such memory. ob_collect waits for them.
#ifdef OB_NVCC
static void *ob_allocate_mailbox(void *old, size_t bytes) {
    ob_insist(cudaFreeHost(old));
    ob_insist(cudaMallocHost(&old, bytes));
    return old;
}
static void ob_collect(void *host, const void *mailbox, size_t bytes) {
    ob_insist(cudaStreamSynchronize(0));
    memcpy(host, mailbox, bytes);
}
#else
extern void *llvm_omp_target_alloc_host(size_t bytes, int device) __attribute__((weak));
extern void llvm_omp_target_free_host(void *data, int device) __attribute__((weak));
static void *ob_allocate_mailbox(void *old, size_t bytes) {
    if (!llvm_omp_target_free_host || !ob_has_gpu())
        return ob_release(old), ob_allocate(bytes);
    if (old)
        llvm_omp_target_free_host(old, omp_get_default_device());
    if (!(old = llvm_omp_target_alloc_host(bytes, omp_get_default_device())))
        ob_stop("the host is out of pinned memory");
    return old;
}
static void ob_collect(void *host, const void *mailbox, size_t bytes) {
    llvm_omp_target_free_host &&ob_has_gpu() ? (void)memcpy(host, mailbox, bytes)
                                             : ob_load(host, mailbox, bytes);
}
#endif
static void *ob_mailbox(size_t bytes) {
    static void *mailbox;
    static size_t room;
    if (bytes > room)
        mailbox = ob_allocate_mailbox(mailbox, room = bytes);
    return mailbox;
}

static void *ob_allocate_zeroed(size_t bytes) {
    return ob_set(ob_allocate(bytes), 0, bytes);
}

// Declares an array in the GPU's memory, which lasts until the end of the enclosing block.
#ifdef OB_NVCC
#define OB_LOCAL(type, name, count)                                                                          \
    __typeof__(type) *name = (__typeof__(type) *)ob_allocate(sizeof(type) * (size_t)(count));                \
    const ob_holder ob_holder_of_##name = {name}
struct ob_holder {
    const void *data;
    ~ob_holder() {
        ob_release(data);
    }
};
#else
#define OB_LOCAL(type, name, count)                                                                          \
    __typeof__(type) *name __attribute__((cleanup(ob_release_local))) =                                      \
        (__typeof__(type) *)ob_allocate(sizeof(type) * (size_t)(count))
static void ob_release_local(void *pointer) {
    const void *data;
    memcpy(&data, pointer, sizeof data);
    ob_release(data);
}
#endif

// memmove on the GPU.
static void *ob_move(void *to, const void *from, size_t bytes) {
    const bool overlaps = (uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes;
    void *between = overlaps ? ob_move(ob_allocate(bytes), from, bytes) : NULL;
    ob_transfer(to, between ? between : from, bytes, true, true);
    ob_release(between);
    return to;
}

static void *ob_copy_of_table(const void *table, size_t bytes) {
    for (ob_block *block = ob_blocks; block; block = block->next)
        if (block->table == table)
            return block->data;
    void *data = ob_allocate(bytes);
    ob_store(data, table, bytes);
    for (ob_block *block = ob_blocks; block; block = block->next)
        block->table = block->data == data ? table : block->table;
    return data;
}

static void ob_copy_in(ob_array *arrays, int count) {
    for (ob_array *a = arrays; a < arrays + count; a++) {
        a->device = ob_allocate(ob_bytes_of(a));
        if (a->overwritten < a->count)
            ob_store(a->device, a->host, ob_bytes_of(a));
    }
}
static void ob_copy_out(const ob_array *arrays, int count) {
    for (const ob_array *a = arrays; a < arrays + count; a++) {
        if (a->written)
            ob_load((void *)a->host, a->device, ob_bytes_of(a));
        ob_release(a->device);
    }
}

#endif
