#include "sweep_cpu.h"

#include "sweep.h"

// A sweep carries distances far in its own direction, so sweeps take turns to go forwards and backwards.
OB_VECTORISED static bool sweep_voxels(const frontier f, const frontier_data d, ob_range voxels,
                                       bool backwards) {
    uint64_t changed = 0;
    const int64_t step = backwards ? -1 : 1;
    int64_t voxel = (int64_t)(backwards ? voxels.end - 1 : voxels.begin);
    for (size_t left = voxels.end - voxels.begin; left > 0;) {
        const int64_t y = voxel / f.nx % f.ny, z = voxel / f.nx / f.ny;
        for (int64_t x = voxel % f.nx; x >= 0 && x < f.nx && left > 0; x += step, voxel += step, left--) {
            const int faces = frontier_faces(&f, x, y, z);
            changed += 0 != (faces ? frontier_pull(&f, d.levels, d.keys, voxel, faces, FRONTIER_FAR)
                                   : frontier_pull(&f, d.levels, d.keys, voxel, 0, FRONTIER_FAR));
        }
    }
    return changed;
}

bool frontier_sweep(const ob_run *run, ob_range voxels, uint32_t sweep) {
    return sweep_voxels(*frontier_of(run), frontier_data_of(run), voxels, sweep % 2 == 0);
}
