// Copies from a GPU's memory to a team's that go on while the thread works. From sm_80 on they take no
// register, so any number can be in flight. Elsewhere they are plain assignments.
#ifndef OFFBENCH_LAUNCH_FETCH_H
#define OFFBENCH_LAUNCH_FETCH_H

#include <offbench/compiler.h>

// Starts to copy `*from` to `*place`. Both are aligned to their size, which is 4, 8 or 16 bytes.
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 800
#define OB_START_FETCH(place, from) ob_start_fetch((void *)(place), from, sizeof *(from))
OB_INLINE void ob_start_fetch(void *place, const void *from, size_t bytes) {
#ifdef OB_IN_CUDA
    const uint32_t address = (uint32_t)__cvta_generic_to_shared(place);
#else
    const uint32_t address = (uint32_t)(uintptr_t)(__attribute__((address_space(3))) char *)place;
#endif
    if (bytes == 16)
        __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
    else if (bytes == 8)
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(address), "l"(from) : "memory");
    else
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from) : "memory");
}
#else
#define OB_START_FETCH(place, from) (void)(*(place) = *(from))
#endif

// Closes a batch of this thread's copies.
OB_INLINE void ob_close_fetches(void) {
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 800
    __asm__ volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Closes one too, and waits for all but the last `pending` batches, a constant.
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 800
#define OB_AWAIT_FETCHES(pending)                                                                            \
    __asm__ volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(pending) : "memory")
#else
#define OB_AWAIT_FETCHES(pending) ((void)0)
#endif

#endif
