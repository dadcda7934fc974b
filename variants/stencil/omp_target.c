// The OpenMP target variants that make one pass a step.
#include "target_patch.h"
#include "tile.h"

#include <offbench/host.h>

#include <omp.h>
#include <stdlib.h>

// The edges get a loop of their own. In one loop their code would take 110 registers a thread, and leave
// too few threads in flight for the rest.
static void launch_plain(const ob_run *run, const float *from, float *to) {
    STENCIL_SPLIT((const stencil *)run->problem);
    const int64_t top = stencil_reach_y(shape), left = stencil_reach_x(shape);
#pragma omp target teams distribute parallel for collapse(2) device(run->device) is_device_ptr(from, to)
    for (int64_t y = top; y < height - top; y++)
        for (int64_t x = left; x < width - left; x++) {
            const stencil s = STENCIL_JOINED;
            to[y * width + x] = stencil_at(shape, s.weights, &from[y * width + x], width);
        }
    const int64_t edge_cells =
        stencil_frame_count(stencil_framed(height, width, top, left, height - top, width - left));
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(from, to)
    for (int64_t i = 0; i < edge_cells; i++) {
        const stencil s = STENCIL_JOINED;
        const stencil_place cell =
            stencil_frame_place(stencil_framed(height, width, top, left, height - top, width - left), i);
        to[cell.y * width + cell.x] = stencil_cell(&s, from, cell.y, cell.x);
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        launch_plain(run, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    run->launches += steps;
    return OB_OK;
}

// The host's second array, which gives the device's an address to be mapped by.
static ob_status prepare_mapped(ob_run *run) {
    const stencil *s = run->problem;
    const size_t bytes = (size_t)(s->height * s->width) * sizeof(float);
    OB_TRY(ob_require_room(run, 2 * bytes)); // a mapping that doesn't fit would end the process
    return ob_host_allocate(bytes, "the second grid", &run->state);
}

static void release_mapped(ob_run *run) {
    free(run->state);
}

static ob_status mapped(ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
    const int64_t cells = s->height * s->width;
    float *grid = run->host[STENCIL_GRID], *spare = run->state;
#pragma omp target data device(run->device) map(tofrom : grid[0 : cells]) map(alloc : spare[0 : cells])      \
    use_device_ptr(grid, spare)
    {
        for (int64_t step = 0; step < steps; step++)
            launch_plain(run, step % 2 ? spare : grid, step % 2 ? grid : spare);
        if (steps % 2) {
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(grid, spare)
            for (int64_t i = 0; i < cells; i++)
                grid[i] = spare[i];
        }
    }
    run->bytes_in = run->bytes_out += (double)cells * sizeof *grid;
    run->passes += steps + steps % 2;
    run->launches += 2 * steps + steps % 2;
    return OB_OK;
}

static void launch_tiles(const ob_run *run, const float *from, float *to) {
    const stencil *problem = run->problem;
    STENCIL_SPLIT(problem);
    const int tiles = (int)stencil_tiles(problem);
#pragma omp target teams device(run->device) is_device_ptr(from, to) num_teams(tiles)                        \
    thread_limit(STENCIL_TILE_TEAM)
    {
        float tile[STENCIL_TILE_FLOATS];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
        for (int64_t number = omp_get_team_num(); number < tiles; number += omp_get_num_teams()) {
            const stencil s = STENCIL_JOINED;
            const stencil_place corner = stencil_tile_corner(&s, number);
            stencil_tile_load(&s, from, tile, corner, omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
            stencil_tile_store(&s, tile, to, corner, omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
        }
    }
}

static ob_status shared(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        launch_tiles(run, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    return OB_OK;
}

static ob_status patch(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        launch_patches(run, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", STENCIL_PLAIN, .step = plain},
    {"mapped", "plain, with target data and map clauses inside the clock", .step = mapped,
     .prepare = prepare_mapped, .release = release_mapped, .copies_itself = true},
    {"shared", STENCIL_SHARED, .step = shared},
    {"patch", STENCIL_PATCH, .step = patch},
    {0},
};
