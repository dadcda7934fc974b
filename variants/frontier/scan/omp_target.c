// OpenMP has no scan across teams, so the prefix sum goes up and down a tree: a leaf counts 64 bytes of the
// mask, and every other node 64 nodes.
#include "gpu.h"

enum { FAN = 64, WORDS = FAN / sizeof(uint64_t), MOST_TIERS = 7 };

typedef struct tree {
    int tiers;
    int64_t nodes[MOST_TIERS], first[MOST_TIERS + 1];
} tree;

static tree tree_of(const ob_run *run) {
    tree t = {0};
    for (int64_t below = frontier_padded(run); below > 1; below = t.nodes[t.tiers++]) {
        t.nodes[t.tiers] = ob_pieces(below, FAN);
        t.first[t.tiers + 1] = t.first[t.tiers] + t.nodes[t.tiers];
    }
    return t;
}

static uint32_t *tier_of(const ob_run *run, const tree *t, int tier) {
    return (uint32_t *)frontier_array(run, SCAN_BYTES) + t->first[tier];
}

static ob_status count_work_bytes(const ob_run *run, size_t *bytes) {
    const tree t = tree_of(run);
    *bytes = (size_t)t.first[t.tiers] * sizeof(uint32_t);
    return OB_OK;
}

// Leaves the root with the number of marks, and every other node with the marks of its elder siblings.
static void count_marks(const ob_run *run, const tree *t, const uint64_t *words) {
    uint32_t *leaves = tier_of(run, t, 0);
    const int64_t count = t->nodes[0];
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(words, leaves)
    for (int64_t leaf = 0; leaf < count; leaf++) {
        uint64_t sums = 0;
        for (int i = 0; i < WORDS; i++)
            sums += words[leaf * WORDS + i];
        leaves[leaf] = (uint32_t)(sums * UINT64_C(0x0101010101010101) >> 56);
    }
    for (int tier = 1; tier < t->tiers; tier++) {
        uint32_t *children = tier_of(run, t, tier - 1), *parents = tier_of(run, t, tier);
        const int64_t below = t->nodes[tier - 1], above = t->nodes[tier];
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(children, parents)
        for (int64_t parent = 0; parent < above; parent++) {
            uint32_t sum = 0;
            for (int64_t child = parent * FAN; child < ob_min(below, (parent + 1) * FAN); child++) {
                const uint32_t marks = children[child];
                children[child] = sum;
                sum += marks;
            }
            parents[parent] = sum;
        }
    }
}

static void list_marks(const ob_run *run, const tree *t, const uint64_t *words, uint32_t *list) {
    const uint32_t *leaves = tier_of(run, t, 0);
    const int64_t count = t->nodes[0];
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(words, leaves, list)
    for (int64_t leaf = 0; leaf < count; leaf++) {
        uint64_t marks = 0;
        for (int i = 0; i < WORDS; i++) // the product gathers the low bits of 8 bytes
            marks |= words[leaf * WORDS + i] * UINT64_C(0x0102040810204080) >> 56 << 8 * i;
        uint32_t place = 0;
        const uint32_t *tier = leaves;
        for (int64_t node = leaf, nodes = count; marks && nodes > 1;
             node /= FAN, nodes = ob_pieces(nodes, FAN)) {
            place += tier[node];
            tier += nodes;
        }
        for (; marks; marks &= marks - 1)
            list[place++] = (uint32_t)(leaf * FAN + __builtin_ctzll(marks));
    }
}

static ob_status compact(ob_run *run, const uint8_t *mask, uint32_t *list, uint32_t *listed) {
    const tree t = tree_of(run);
    count_marks(run, &t, (const uint64_t *)mask);
    OB_TRY(ob_gpu_read(run, listed, tier_of(run, &t, t.tiers - 1), sizeof *listed));
    if (*listed > 0)
        list_marks(run, &t, (const uint64_t *)mask, list);
    run->launches += t.tiers + (*listed > 0);
    run->bytes += (double)(frontier_padded(run) * (1 + (*listed > 0)));
    return OB_OK;
}
