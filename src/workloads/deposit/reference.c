// Particles don't affect each other, so each is followed through all its steps before the next: the other way
// round from every variant, and its few nodes stay in cache.
#include "reference.h"

#include "source.h"

#include <offbench/host.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_COPIES = 32, PREFETCH_AHEAD = 8 };

// SplitMix64's finaliser.
static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

void deposit_census_add(deposit_census *census, deposit_particle particle) {
    uint64_t words[2];
    memcpy(words, &particle, sizeof words);
    const uint64_t first = mix(mix(words[0] + UINT64_C(0x9E3779B97F4A7C15)) + words[1]);
    census->count++;
    census->hash[0] += first;
    census->hash[1] += mix(first + words[0]);
}

void deposit_census_merge(deposit_census *whole, const deposit_census *part) {
    __atomic_fetch_add(&whole->count, part->count, __ATOMIC_RELAXED);
    for (int i = 0; i < 2; i++)
        __atomic_fetch_add(&whole->hash[i], part->hash[i], __ATOMIC_RELAXED);
}

static size_t nodes_bytes(const deposit *d) {
    return (size_t)deposit_nodes(d) * sizeof(deposit_expected);
}

size_t deposit_reference_bytes(const deposit *d) {
    return sizeof(deposit_reference) + nodes_bytes(d);
}

// A thread takes part if there are enough particles to pay for a grid of its own.
static int copies(const deposit *d) {
    return (int)ob_clamp(d->capacity / deposit_nodes(d), 1, MOST_COPIES);
}

size_t deposit_reference_work_bytes(const deposit *d) {
    return (size_t)(copies(d) - 1) * nodes_bytes(d);
}

typedef struct job {
    const deposit *d;
    const ob_float2 *positions, *velocities;
    int64_t steps;
    deposit_reference *reference;
    deposit_expected *more; // the grids of all threads but the first
} job;

// False if the particle is absorbed.
static inline bool advance(float *x, float velocity, float edge, deposit_boundary boundary) {
    *x += velocity;
    if (*x >= 0 && *x <= edge)
        return true;
    const float rest = fmodf(*x, edge);
    *x = rest < 0 ? rest + edge : fabsf(rest);
    return boundary == DEPOSIT_WRAP;
}

// The weights of a particle's successive places within one cell.
typedef struct stay {
    int64_t column, row;
    double weights[2][2], times;
} stay;

static inline stay stay_at(const deposit *d, ob_float2 at) {
    return (stay){ob_min((int64_t)at.x, d->nx - 2), ob_min((int64_t)at.y, d->ny - 2)};
}

static inline void weigh(stay *s, ob_float2 at) {
    const double x = (double)at.x - (double)s->column, y = (double)at.y - (double)s->row;
    s->weights[0][0] += (1 - x) * (1 - y);
    s->weights[0][1] += x * (1 - y);
    s->weights[1][0] += (1 - x) * y;
    s->weights[1][1] += x * y;
    s->times++;
}

static inline void add_stay(const deposit *d, deposit_expected *nodes, const stay *s, int which,
                            double times) {
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++) {
            deposit_expected *node = &nodes[(s->row + y) * d->nx + s->column + x];
            node->charge[which] += times * s->weights[y][x];
            node->near[which] += times * s->times;
        }
}

static inline void add(const deposit *d, deposit_expected *nodes, ob_float2 at, int which, double times) {
    stay s = stay_at(d, at);
    weigh(&s, at);
    add_stay(d, nodes, &s, which, times);
}

// From the end of step `born` on. False if the particle doesn't survive.
static bool follow(const job *j, deposit_expected *nodes, deposit_particle *p, int64_t born) {
    const deposit d = *j->d;
    ob_float2 at = p->at;
    stay s = stay_at(&d, at);
    if (born > 0)
        weigh(&s, at);
    int64_t step = born;
    for (; step < j->steps; step++) {
        if (!advance(&at.x, p->velocity.x, (float)(d.nx - 1), d.boundary) ||
            !advance(&at.y, p->velocity.y, (float)(d.ny - 1), d.boundary))
            break;
        const stay now = stay_at(&d, at);
        if (now.column != s.column || now.row != s.row) {
            add_stay(&d, nodes, &s, DEPOSIT_HISTORY, 1);
            s = now;
        }
        weigh(&s, at);
    }
    add_stay(&d, nodes, &s, DEPOSIT_HISTORY, 1);
    p->at = at;
    return step == j->steps;
}

static void add_particles(const job *j, deposit_expected *nodes, ob_range slots) {
    const deposit *d = j->d;
    deposit_census survivors = {0};
    for (int64_t slot = (int64_t)slots.begin; slot < (int64_t)slots.end; slot++) {
        if (slot + PREFETCH_AHEAD < d->particles) {
            const ob_float2 soon = j->positions[slot + PREFETCH_AHEAD];
            const deposit_expected *lower = &nodes[(int64_t)soon.y * d->nx + (int64_t)soon.x];
            const deposit_expected *upper = soon.y < (float)(d->ny - 1) ? lower + d->nx : lower;
            for (int x = 0; x < 2; x++) {
                __builtin_prefetch(&lower[x]);
                __builtin_prefetch(&upper[x]);
            }
        }
        if (d->move == DEPOSIT_STILL) {
            add(d, nodes, j->positions[slot], DEPOSIT_GRID, 1);
            add(d, nodes, j->positions[slot], DEPOSIT_HISTORY, (double)j->steps);
            continue;
        }
        const int64_t later = slot - d->particles, born = later < 0 ? 0 : 1 + later / d->births;
        deposit_particle p = born ? deposit_generate(d, born, later % d->births)
                                  : (deposit_particle){j->positions[slot], j->velocities[slot]};
        if (follow(j, nodes, &p, born)) {
            add(d, nodes, p.at, DEPOSIT_GRID, 1);
            deposit_census_add(&survivors, p);
        }
    }
    deposit_census_merge(&j->reference->survivors, &survivors);
}

static void reference_share(void *argument, int thread, int threads) {
    const job *j = argument;
    const size_t nodes = (size_t)deposit_nodes(j->d);
    const int workers = (int)ob_min(threads, copies(j->d));
    if (thread < workers) {
        deposit_expected *own = thread ? j->more + (size_t)(thread - 1) * nodes : j->reference->nodes;
        memset(own, 0, nodes_bytes(j->d));
        add_particles(j, own, ob_share((size_t)deposit_slots(j->d, j->steps), thread, workers));
    }
    ob_pool_barrier();
    const ob_range mine = ob_share(nodes, thread, threads);
    for (size_t copy = 0; copy + 1 < (size_t)workers; copy++)
        for (size_t node = mine.begin; node < mine.end; node++)
            for (int which = 0; which < 2; which++) {
                j->reference->nodes[node].charge[which] += j->more[copy * nodes + node].charge[which];
                j->reference->nodes[node].near[which] += j->more[copy * nodes + node].near[which];
            }
}

ob_status deposit_compute_reference(const deposit *d, void *const *input, int64_t steps,
                                    deposit_reference *reference) {
    void *more = NULL;
    if (copies(d) > 1)
        OB_TRY(ob_host_allocate(deposit_reference_work_bytes(d), "the reference's grids", &more));
    job j = {d, input[DEPOSIT_POSITIONS], input[DEPOSIT_VELOCITIES], steps, reference, more};
    reference->survivors = (deposit_census){0};
    ob_pool_run(reference_share, &j);
    free(more);
    return OB_OK;
}
