// Two ways to know the right keys. Neither uses the variants' moves, costs or arithmetic.
//
// Dijkstra's algorithm computes them. The certificate tests that each seed has its own label at distance 0
// and every other voxel the best that its neighbours offer; since all moves cost something, only the right
// keys pass.
#include "problem.h"

#include <offbench/host.h>

#include <stdatomic.h>
#include <stdlib.h>

enum { PIECE = 512 };

typedef struct edge {
    int64_t dx, dy, dz;
    uint64_t cost;
} edge;

static int list_edges(const frontier_problem *p, edge edges[26]) {
    const int64_t sides[3] = {p->f.nx, p->f.ny, p->f.nz};
    double finest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        if (sides[axis] > 1 && p->spacing[axis] < finest)
            finest = p->spacing[axis];
    const int64_t most_axes = p->neighbours == 6 ? 1 : p->neighbours == 18 ? 2 : 3;
    int count = 0;
    for (int64_t dz = -(sides[2] > 1); dz <= (sides[2] > 1); dz++)
        for (int64_t dy = -(sides[1] > 1); dy <= (sides[1] > 1); dy++)
            for (int64_t dx = -(sides[0] > 1); dx <= (sides[0] > 1); dx++) {
                const int64_t axes = dx * dx + dy * dy + dz * dz;
                if (axes == 0 || axes > most_axes)
                    continue;
                const double x = (double)dx * p->spacing[0], y = (double)dy * p->spacing[1];
                const double z = (double)dz * p->spacing[2];
                const double cost = floor((double)p->stride * sqrt(x * x + y * y + z * z) / finest + 0.5);
                edges[count++] = (edge){dx, dy, dz, (uint64_t)cost};
            }
    return count;
}

// A binary heap of voxels that knows where each one is.
typedef struct heap {
    struct entry {
        uint64_t key;
        uint32_t voxel;
    } *entries;
    uint32_t *places;
    uint32_t count;
} heap;

static void put(heap *h, uint32_t place, struct entry e) {
    h->entries[place] = e;
    h->places[e.voxel] = place;
}

static void rise(heap *h, uint32_t place, struct entry e) {
    for (; place > 0 && e.key < h->entries[(place - 1) / 2].key; place = (place - 1) / 2)
        put(h, place, h->entries[(place - 1) / 2]);
    put(h, place, e);
}

static uint32_t take_least(heap *h) {
    const uint32_t least = h->entries[0].voxel;
    uint32_t hole = 0;
    h->count--;
    for (uint32_t child = 1; child < h->count; hole = child, child = 2 * child + 1) {
        child += h->entries[child + 1].key < h->entries[child].key && child + 1 < h->count;
        put(h, hole, h->entries[child]);
    }
    rise(h, hole, h->entries[h->count]);
    return least;
}

static void dijkstra(const frontier_problem *p, const uint16_t *levels, uint64_t *keys, heap *h) {
    const int64_t nx = p->f.nx, ny = p->f.ny, nz = p->f.nz;
    edge edges[26];
    const int count = list_edges(p, edges);
    while (h->count > 0) {
        const int64_t from = take_least(h), from_x = from % nx, from_y = from / nx % ny,
                      from_z = from / nx / ny;
        for (const edge *e = edges; e < edges + count; e++) {
            const int64_t x = from_x + e->dx, y = from_y + e->dy, z = from_z + e->dz,
                          to = (z * ny + y) * nx + x;
            if (x < 0 || x >= nx || y < 0 || y >= ny || z < 0 || z >= nz || levels[to] == FRONTIER_WALL)
                continue;
            const uint64_t key = keys[from] + 65536 * (e->cost + (uint64_t)abs(levels[from] - levels[to]));
            if (key >= keys[to])
                continue;
            rise(h, keys[to] == FRONTIER_FAR ? h->count++ : h->places[to], (struct entry){key, (uint32_t)to});
            keys[to] = key;
        }
    }
}

ob_status frontier_reference(const void *problem, void *const *input, int64_t steps, void *reference) {
    (void)steps; // each solves the same problem afresh
    const frontier_problem *p = problem;
    const size_t voxels = (size_t)(p->f.nx * p->f.ny * p->f.nz);
    if (voxels > FRONTIER_REFERENCE_VOXELS)
        return OB_OK;
    void *memory = NULL;
    OB_TRY(ob_host_allocate(voxels * FRONTIER_HEAP_BYTES_EACH, "the reference's heap", &memory));
    heap h = {memory, (uint32_t *)((struct entry *)memory + voxels), 0};
    const uint16_t *seeds = input[FRONTIER_SEEDS];
    uint64_t *keys = reference;
    for (uint32_t voxel = 0; voxel < voxels; voxel++) {
        keys[voxel] = seeds[voxel] ? seeds[voxel] : FRONTIER_FAR;
        if (seeds[voxel])
            rise(&h, h.count++, (struct entry){keys[voxel], voxel});
    }
    dijkstra(p, input[FRONTIER_LEVELS], keys, &h);
    free(memory);
    return OB_OK;
}

typedef struct check_job {
    const frontier_problem *p;
    const ob_answer *answer;
    const uint64_t *reference; // or NULL, for the certificate
    edge edges[26];
    int edge_count;
    _Atomic int64_t wrong, first, most_off;
} check_job;

OB_VECTORISED static void offer_along(int64_t count, uint64_t cost, const uint16_t *own,
                                      const uint16_t *levels, const uint64_t *keys, uint64_t *restrict best) {
    for (int64_t i = 0; i < count; i++) {
        const uint64_t key = keys[i] + 65536 * (cost + (uint64_t)abs(levels[i] - own[i]));
        best[i] = keys[i] < FRONTIER_FAR && key < best[i] ? key : best[i];
    }
}

// The keys that `count` voxels of one row should have.
static void expect(const check_job *j, int64_t first, int64_t count, uint64_t *best) {
    const int64_t nx = j->p->f.nx, ny = j->p->f.ny, nz = j->p->f.nz, left = first % nx;
    const uint16_t *levels = j->answer->input[FRONTIER_LEVELS], *seeds = j->answer->input[FRONTIER_SEEDS];
    const uint64_t *keys = j->answer->result[FRONTIER_KEYS];
    for (int64_t i = 0; i < count; i++)
        best[i] = j->reference ? j->reference[first + i] : seeds[first + i] ? seeds[first + i] : FRONTIER_FAR;
    if (j->reference)
        return;
    for (const edge *e = j->edges; e < j->edges + j->edge_count; e++) {
        const int64_t y = first / nx % ny + e->dy, z = first / nx / ny + e->dz;
        const int64_t begin = left + e->dx < 0, end = count - (left + count + e->dx > nx);
        const int64_t from = (z * ny + y) * nx + left + begin + e->dx;
        if (y >= 0 && y < ny && z >= 0 && z < nz)
            offer_along(end - begin, e->cost, levels + first + begin, levels + from, keys + from,
                        best + begin);
    }
    for (int64_t i = 0; i < count; i++)
        best[i] = levels[first + i] == FRONTIER_WALL ? FRONTIER_FAR : best[i];
}

static void keep_extreme(_Atomic int64_t *kept, int64_t value, bool least) {
    int64_t old = atomic_load(kept);
    while ((least ? value < old : value > old) && !atomic_compare_exchange_weak(kept, &old, value)) {
    }
}

static void check_share(void *argument, int thread, int threads) {
    check_job *j = argument;
    const frontier *f = &j->p->f;
    const uint64_t *keys = j->answer->result[FRONTIER_KEYS];
    const uint16_t *labels = j->answer->result[FRONTIER_LABELS];
    const ob_range mine = ob_share((size_t)(f->nx * f->ny * f->nz), thread, threads);
    int64_t wrong = 0, most_off = 0;
    uint64_t best[PIECE] = {0};
    for (int64_t first = (int64_t)mine.begin, count = 0; first < (int64_t)mine.end; first += count) {
        count = ob_min(ob_min(PIECE, f->nx - first % f->nx), (int64_t)mine.end - first);
        expect(j, first, count, best);
        for (int64_t i = 0; i < count; i++) {
            if (keys[first + i] == best[i] && labels[first + i] == best[i] % 65536)
                continue;
            if (wrong++ == 0)
                keep_extreme(&j->first, first + i, true);
            most_off =
                ob_max(most_off, llabs((int64_t)(keys[first + i] / 65536) - (int64_t)(best[i] / 65536)));
        }
    }
    atomic_fetch_add(&j->wrong, wrong);
    keep_extreme(&j->most_off, most_off, false);
}

static ob_status check_against(const frontier_problem *p, const ob_answer *answer, const uint64_t *reference,
                               double *max_error) {
    check_job j = {.p = p, .answer = answer, .reference = reference, .first = INT64_MAX};
    j.edge_count = list_edges(p, j.edges);
    ob_pool_run(check_share, &j);
    *max_error = (double)j.most_off;
    if (j.wrong == 0)
        return OB_OK;
    const long long nx = p->f.nx, ny = p->f.ny, at = j.first;
    const uint64_t key = ((const uint64_t *)answer->result[FRONTIER_KEYS])[at];
    const uint16_t label = ((const uint16_t *)answer->result[FRONTIER_LABELS])[at];
    uint64_t best = 0;
    expect(&j, at, 1, &best);
    return ob_fail(
        OB_WRONG,
        "%lld of %lld voxels are wrong; the first, [%lld][%lld][%lld], has label %d at distance %.0f "
        "instead of label %d at %.0f",
        (long long)j.wrong, nx * ny * p->f.nz, at / nx / ny, at / nx % ny, at % nx,
        key == best ? label : (uint16_t)key, frontier_distance(key), (uint16_t)best, frontier_distance(best));
}

ob_status frontier_certify(const frontier_problem *p, const ob_answer *answer, double *max_error) {
    return check_against(p, answer, NULL, max_error);
}

ob_status frontier_check(const void *problem, const ob_answer *answer, double *max_error) {
    const frontier_problem *p = problem;
    if (p->f.nx * p->f.ny * p->f.nz > FRONTIER_REFERENCE_VOXELS)
        return frontier_certify(p, answer, max_error);
    return check_against(p, answer, answer->reference, max_error);
}
