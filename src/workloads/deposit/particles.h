// Particles from a user's file, in grid units.
#ifndef DEPOSIT_PARTICLES_H
#define DEPOSIT_PARTICLES_H

#include "kernel.h"

#include <offbench/io.h>

typedef struct deposit_loaded {
    float *values; // `width` for each particle; for free(), also after a failure
    size_t count;
    size_t width; // 2 for x and y, 4 with vx and vy
} deposit_loaded;

// The parameters that say how to read the file.
typedef struct deposit_reading {
    const char *columns, *domain;
    ob_read_options options;
} deposit_reading;

// Says which columns it chose and what it left out.
ob_status deposit_read(const char *path, const deposit_reading *reading, const deposit *d,
                       deposit_loaded *loaded);

#endif
