// Generated volumes and their seeds.
#include "problem.h"

#include <offbench/host.h>
#include <offbench/random.h>

#include <pthread.h>

enum { NOISE_STREAM, WALL_STREAM, SEED_STREAM, PIECE = 256 };

typedef struct scene_job {
    const frontier_problem *p;
    uint64_t seed;
    uint16_t *levels, *seeds;
    pthread_mutex_t lock; // for these two
    double least, most;
} scene_job;

// One corridor winds through the even rows of the even slices, and turns through a gap at alternate ends.
static bool in_corridor(const frontier *f, int64_t x, int64_t y, int64_t z) {
    if (z % 2 == 0)
        return y % 2 == 0 || x == (y / 2 % 2 ? 0 : f->nx - 1);
    const int64_t last_row = (f->ny - 1) / 2;
    return z / 2 % 2 ? x == 0 && y == 0 : x == (last_row % 2 ? 0 : f->nx - 1) && y == 2 * last_row;
}

// The intensities of `count` voxels of a row from `left` on, which is a multiple of 4.
static void draw(const scene_job *j, int64_t row, int64_t left, int count, const double *waves,
                 double *values) {
    const frontier *f = &j->p->f;
    const int64_t y = row % f->ny, z = row / f->ny;
    const double along_y = sin(0.04 * (double)y), along_z = sin(0.025 * (double)z);
    ob_random noise = {{0}};
    for (int i = 0; i < count; i++) {
        const uint64_t voxel = (uint64_t)(row * f->nx + left + i);
        if (i % 4 == 0)
            noise = ob_random_at(j->seed, NOISE_STREAM, voxel);
        const double grain = 200.0 * ob_unit_float(noise.bits[i % 4]);
        values[i] = j->p->scene == FRONTIER_BLOBS  ? (waves[i] * along_y * along_z > 0.2 ? 3000 : 800) + grain
                    : j->p->scene == FRONTIER_FLAT ? 0
                    : in_corridor(f, left + i, y, z) ? grain
                                                     : NAN;
        if (j->p->walls > 0 && voxel > 0 &&
            ob_unit_float(ob_random_at(j->seed, WALL_STREAM, voxel).bits[0]) < j->p->walls)
            values[i] = NAN;
    }
}

// Half the labels are among the four highest, where a signed or shortened label would show.
static uint16_t random_seed(const scene_job *j, int64_t voxel) {
    const ob_random random = ob_random_at(j->seed, SEED_STREAM, (uint64_t)voxel);
    if (ob_unit_float(random.bits[0]) >= j->p->seeded)
        return 0;
    return (uint16_t)(UINT16_MAX - random.bits[1] % (random.bits[2] % 2 ? 4 : UINT16_MAX));
}

// Intensities are drawn twice rather than kept: first for their range, then for their levels.
static void draw_share(scene_job *j, int thread, int threads, bool ranged) {
    const frontier *f = &j->p->f;
    const ob_range rows = ob_share((size_t)(f->ny * f->nz), thread, threads);
    double waves[PIECE], values[PIECE], least = INFINITY, most = -INFINITY;
    for (int64_t left = 0; left < f->nx; left += PIECE) {
        const int count = (int)ob_min(PIECE, f->nx - left);
        for (int i = 0; i < count; i++)
            waves[i] = sin(0.03 * (double)(left + i));
        for (int64_t row = (int64_t)rows.begin; row < (int64_t)rows.end; row++) {
            draw(j, row, left, count, waves, values);
            for (int i = 0; i < count && !ranged; i++) {
                least = values[i] < least ? values[i] : least;
                most = values[i] > most ? values[i] : most;
            }
            for (int i = 0; i < count && ranged; i++) {
                const int64_t voxel = row * f->nx + left + i;
                j->levels[voxel] = frontier_level(values[i], j->least, j->most);
                j->seeds[voxel] = j->p->seeded > 0 && !isnan(values[i]) ? random_seed(j, voxel) : 0;
            }
        }
    }
    if (ranged)
        return;
    (void)pthread_mutex_lock(&j->lock); // a default mutex has no errors to report
    j->least = fmin(j->least, least);
    j->most = fmax(j->most, most);
    (void)pthread_mutex_unlock(&j->lock);
}

static void generate_share(void *job, int thread, int threads) {
    draw_share(job, thread, threads, false);
    ob_pool_barrier();
    draw_share(job, thread, threads, true);
}

void frontier_place_seeds(const frontier *f, const uint16_t *levels, uint16_t *seeds) {
    const int64_t voxels = frontier_voxels(f);
    // From the highest label down, so that the lowest keeps a voxel that several fall on.
    for (int octant = 7; octant >= 0; octant--) {
        const int64_t x = f->nx * (octant & 1 ? 70 : 20) / 100;
        const int64_t y = f->ny * (octant & 2 ? 73 : 23) / 100;
        const int64_t z = f->nz * (octant & 4 ? 77 : 27) / 100;
        int64_t voxel = (z * f->ny + y) * f->nx + x;
        while (levels[voxel] == FRONTIER_WALL)
            voxel = voxel + 1 < voxels ? voxel + 1 : 0;
        seeds[voxel] = (uint16_t)(octant + 1);
    }
}

void frontier_generate(const frontier_problem *p, uint64_t seed, uint16_t *levels, uint16_t *seeds) {
    scene_job job = {p, seed, levels, seeds, PTHREAD_MUTEX_INITIALIZER, INFINITY, -INFINITY};
    ob_pool_run(generate_share, &job);
    if (p->scene == FRONTIER_MAZE)
        seeds[0] = 1;
    else
        frontier_place_seeds(&p->f, levels, seeds); // the first voxel is never a wall
}
