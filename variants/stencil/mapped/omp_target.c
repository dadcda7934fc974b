#include "common.h"

#include <stdlib.h>

// The host's second array, which gives the device's an address to be mapped by.
static ob_status prepare(ob_run *run) {
    const stencil *s = run->problem;
    const size_t bytes = (size_t)(s->height * s->width) * sizeof(float);
    OB_TRY(ob_require_room(run, 2 * bytes)); // a mapping that doesn't fit would end the process
    return ob_host_allocate(bytes, "the second grid", &run->state);
}

static void release(ob_run *run) {
    free(run->state);
}

static ob_status mapped(ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
    const int64_t cells = s->height * s->width;
    float *grid = run->host[STENCIL_GRID], *spare = run->state;
    ob_status status = OB_OK;
#pragma omp target data device(run->device) map(tofrom : grid[0 : cells]) map(alloc : spare[0 : cells])      \
    use_device_ptr(grid, spare)
    {
        for (int64_t step = 0; step < steps && status == OB_OK; step++)
            status = stencil_launch_plain(
                run, (stencil_grids){*s, step % 2 ? spare : grid, step % 2 ? grid : spare});
        if (steps % 2) {
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(grid, spare)
            for (int64_t i = 0; i < cells; i++)
                grid[i] = spare[i];
        }
    }
    run->bytes_in = run->bytes_out += (double)cells * sizeof *grid;
    run->passes += steps + steps % 2;
    run->launches += steps % 2;
    return status;
}

const ob_variant OB_VARIANTS[] = {{"mapped", "plain, with target data and map clauses inside the clock",
                                   mapped, prepare, release, .copies_itself = true},
                                  {0}};
