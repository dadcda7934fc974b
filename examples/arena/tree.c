// Builds a binary search tree of ordinary pointers, moves it to a device, searches and changes it there, and
// brings it back. Exits with 0 if the tree that came back is right, and with 3 if there is no device.
#include <offbench/arena.h>

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 10007, LOOKUPS_EACH = 3 };

typedef struct node {
    struct node *left, *right;
    int key, visits;
} node;

// Where the key's node hangs, or would.
OB_INLINE node **find(node **link, int key) {
    while (*link && (*link)->key != key)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    return link;
}

typedef struct tree {
    node *top;
} tree;

static ob_status build(ob_arena *arena) {
    OB_TRY(ob_arena_allocate(arena, 1, sizeof(tree), &arena->root));
    tree *t = arena->root;
    t->top = NULL;
    OB_TRY(ob_arena_mark(arena, &t->top, 1, 0));
    for (int i = 0; i < KEYS; i++) {
        void *memory = NULL;
        OB_TRY(ob_arena_allocate(arena, 1, sizeof(node), &memory));
        node *fresh = memory;
        OB_TRY(ob_arena_mark(arena, &fresh->left, 1, 0));
        OB_TRY(ob_arena_mark(arena, &fresh->right, 1, 0));
        *fresh = (node){.key = i * 6181 % KEYS}; // each key once, since KEYS is prime
        *find(&t->top, fresh->key) = fresh;
    }
    return ob_arena_verify(arena);
}

static ob_status visit_on_device(ob_arena *arena, ob_arena *copy, size_t bytes, int device) {
    const int host = omp_get_initial_device();
    const size_t words = ob_arena_words(arena);
    if (omp_target_memcpy(copy, arena, bytes, 0, 0, device, host) != 0)
        return ob_fail(OB_FAILED, "can't copy the tree to the device");

#pragma omp target teams distribute parallel for device(device) is_device_ptr(copy)
    for (size_t i = 0; i < words; i++)
        ob_arena_relocate_words(copy, i, i + 1);
#pragma omp target device(device) is_device_ptr(copy)
    ob_arena_settle(copy);

#pragma omp target teams distribute parallel for device(device) is_device_ptr(copy)
    for (int i = 0; i < KEYS * LOOKUPS_EACH; i++) {
        node *found = *find(&((tree *)copy->root)->top, i % KEYS);
#pragma omp atomic
        found->visits++;
    }

    if (omp_target_memcpy(arena, copy, bytes, 0, 0, host, device) != 0)
        return ob_fail(OB_FAILED, "can't copy the tree back");
    ob_arena_relocate(arena);
    return OB_OK;
}

static ob_status run(void *memory, void *copy, size_t bytes, int device) {
    ob_arena *arena = NULL;
    if (!memory || !copy)
        return ob_fail(OB_TOO_BIG, "can't allocate %zu bytes on the host and on the device", bytes);
    OB_TRY(ob_arena_create(memory, bytes, &arena));
    OB_TRY(build(arena));
    OB_TRY(visit_on_device(arena, copy, bytes, device));
    for (int key = 0; key < KEYS; key++) {
        const node *found = *find(&((tree *)arena->root)->top, key);
        if (!found || found->visits != LOOKUPS_EACH)
            return ob_fail(OB_WRONG, "key %d wasn't visited %d times", key, LOOKUPS_EACH);
    }
    return OB_OK;
}

int main(void) {
    if (omp_get_num_devices() == 0) {
        puts("There is no offload device.");
        return 3;
    }
    const int device = omp_get_default_device();
    const size_t bytes = ob_arena_bytes_for(sizeof(tree) + KEYS * sizeof(node));
    void *memory = malloc(bytes), *copy = omp_target_alloc(bytes, device);
    const ob_status status = run(memory, copy, bytes, device);
    omp_target_free(copy, device);
    free(memory);
    if (status != OB_OK) {
        (void)fprintf(stderr, "%s\n", ob_message());
        return 1;
    }
    printf("A tree of %d nodes went to device %d and came back, with every node visited.\n", KEYS, device);
    return 0;
}
