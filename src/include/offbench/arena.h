// A relocatable arena: one block of memory for a structure full of ordinary pointers. Copy the block to a
// GPU, a file or another address, relocate it there, and the pointers work again. See docs/arena.md.
//
// The block holds a header, the objects, and one bit for each 8 bytes that says whether they are a pointer.
// OB_INLINE functions work on the CPU, in OpenMP target regions and in CUDA kernels; the rest on the CPU.
#ifndef OFFBENCH_ARENA_H
#define OFFBENCH_ARENA_H

#include <offbench/kernel.h>
#include <offbench/status.h>

#include <string.h>

enum {
    OB_ARENA_HEADER_BYTES = 64,
    OB_ARENA_ALIGNMENT = 16,    // of the block, wherever it lies, and so the most that an object can count on
    OB_ARENA_GROUP_BYTES = 512, // what one word of marks covers
};

// The block's first bytes. Only `root` is the user's.
typedef struct ob_arena {
    void *root;        // the way into the structure, relocated with it
    uintptr_t home;    // the block's address, as its pointers have it
    size_t used_bytes; // from the block's start, as is
    size_t room_bytes; // where the marks begin
} ob_arena;

// A pointer of any type, as relocation sees it.
typedef uintptr_t __attribute__((may_alias)) ob_arena_word;

// The size of a block for `object_bytes`, padding between objects included. SIZE_MAX if there is none.
static inline size_t ob_arena_bytes_for(size_t object_bytes) {
    if (object_bytes > SIZE_MAX / 2)
        return SIZE_MAX;
    const size_t groups =
        (OB_ARENA_HEADER_BYTES + object_bytes + OB_ARENA_GROUP_BYTES - 1) / OB_ARENA_GROUP_BYTES;
    return groups * (OB_ARENA_GROUP_BYTES + sizeof(uint64_t));
}

OB_INLINE uint64_t *ob_arena_marks(ob_arena *arena) {
    return (uint64_t *)((char *)arena + arena->room_bytes);
}

// Makes an empty arena of the caller's memory, which stays the caller's to free.
static inline ob_status ob_arena_create(void *memory, size_t bytes, ob_arena **arena) {
    const size_t groups = bytes / (OB_ARENA_GROUP_BYTES + sizeof(uint64_t));
    if (!memory || (uintptr_t)memory % OB_ARENA_ALIGNMENT || groups == 0)
        return ob_fail(OB_BAD_INPUT, "an arena needs %zu bytes or more, aligned to %d", ob_arena_bytes_for(0),
                       OB_ARENA_ALIGNMENT);
    const ob_arena header = {NULL, (uintptr_t)memory, OB_ARENA_HEADER_BYTES, groups * OB_ARENA_GROUP_BYTES};
    *arena = (ob_arena *)memset(memory, 0, OB_ARENA_HEADER_BYTES);
    **arena = header;
    memset(ob_arena_marks(*arena), 0, groups * sizeof(uint64_t));
    ob_arena_marks(*arena)[0] = 1; // the root
    return OB_OK;
}

// Room for `count` objects of `bytes` each, not zeroed, and aligned as any type of that size needs, up to
// OB_ARENA_ALIGNMENT. One thread at a time.
static inline ob_status ob_arena_allocate(ob_arena *arena, size_t count, size_t bytes, void **objects) {
    const size_t sizes = bytes | OB_ARENA_ALIGNMENT, alignment = sizes & (~sizes + 1);
    const size_t start = (arena->used_bytes + alignment - 1) / alignment * alignment;
    if (bytes && count > (arena->room_bytes - start) / bytes)
        return ob_fail(OB_TOO_BIG, "the arena has %zu bytes left, too few for %zu objects of %zu",
                       arena->room_bytes - start, count, bytes);
    arena->used_bytes = start + count * bytes;
    *objects = (char *)arena + start;
    return OB_OK;
}

// Declares that `field` holds a pointer, and so do the `count` - 1 places that follow it `stride_bytes`
// apart. Each must hold NULL or an address in the arena whenever that is relocated. Safe from many threads.
static inline ob_status ob_arena_mark(ob_arena *arena, const void *field, size_t count, size_t stride_bytes) {
    const size_t size = sizeof(void *), start = (uintptr_t)field - (uintptr_t)arena;
    if (count == 0)
        return OB_OK;
    if (start % size || stride_bytes % size)
        return ob_fail(OB_BAD_INPUT, "an arena's pointers must be aligned to %zu bytes", size);
    if (start < OB_ARENA_HEADER_BYTES || start > arena->used_bytes - size ||
        (stride_bytes && count - 1 > (arena->used_bytes - size - start) / stride_bytes))
        return ob_fail(OB_BAD_INPUT, "a pointer to be marked lies outside the arena's objects");
    uint64_t bits = 0;
    for (size_t i = 0, word = start / size; i < count; i++, word += stride_bytes / size) {
        bits |= UINT64_C(1) << word % 64;
        if (i + 1 == count || (word + stride_bytes / size) / 64 != word / 64) {
            __atomic_fetch_or(&ob_arena_marks(arena)[word / 64], bits, __ATOMIC_RELAXED);
            bits = 0;
        }
    }
    return OB_OK;
}

// How many words relocation has to visit.
OB_INLINE size_t ob_arena_words(const ob_arena *arena) {
    return arena->used_bytes / sizeof(ob_arena_word);
}

// Mends words [begin, end) of a copy for the address that it now has. Threads may share the words out in any
// way, so long as each is visited once. ob_arena_settle follows when all have finished.
OB_INLINE void ob_arena_relocate_words(ob_arena *arena, size_t begin, size_t end) {
    const uintptr_t shift = (uintptr_t)arena - arena->home;
    const uint64_t *marks = ob_arena_marks(arena);
    ob_arena_word *words = (ob_arena_word *)arena;
    for (size_t i = begin; i < end; i++)
        if (marks[i / 64] >> i % 64 & 1 && words[i])
            words[i] += shift;
}

OB_INLINE void ob_arena_settle(ob_arena *arena) {
    arena->home = (uintptr_t)arena;
}

// Both steps, on one thread.
OB_INLINE void ob_arena_relocate(ob_arena *arena) {
    ob_arena_relocate_words(arena, 0, ob_arena_words(arena));
    ob_arena_settle(arena);
}

// Fails at the first marked pointer that leads out of the arena, and so would be lost in a move.
static inline ob_status ob_arena_verify(ob_arena *arena) {
    const ob_arena_word *words = (const ob_arena_word *)arena;
    for (size_t i = 0; i < ob_arena_words(arena); i++)
        if (ob_arena_marks(arena)[i / 64] >> i % 64 & 1 && words[i] &&
            words[i] - arena->home > arena->used_bytes)
            return ob_fail(OB_BAD_INPUT, "the pointer at byte %zu of the arena leads outside it",
                           i * sizeof *words);
    return OB_OK;
}

#endif
