// The wave equation in a box with fixed walls, by leapfrog steps. `before` and `now` are the field at the
// last two times, and `speed` is the local wave speed as a share of the fastest.
//
//     offbench run wave.c
#define COURANT 0.5f

static inline float laplacian(int nz, int ny, int nx, const float u[nz][ny][nx], int z, int y, int x) {
    return u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z][y][x - 1] +
           u[z][y][x + 1] - 6 * u[z][y][x];
}

// Overwrites `before` with the field one step after `now`.
static void leap(int nz, int ny, int nx, const float speed[nz][ny][nx], const float now[nz][ny][nx],
                 float before[nz][ny][nx]) {
#pragma omp parallel for collapse(3) schedule(static)
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                float c = COURANT * speed[z][y][x];
                before[z][y][x] =
                    2 * now[z][y][x] - before[z][y][x] + c * c * laplacian(nz, ny, nx, now, z, y, x);
            }
}

// After an odd number of steps the two arrays have changed roles.
void wave(int steps, int nz, int ny, int nx, const float speed[nz][ny][nx], float before[nz][ny][nx],
          float now[nz][ny][nx]) {
    for (int t = 0; t < steps; t++) {
        if (t % 2 == 0)
            leap(nz, ny, nx, speed, now, before);
        else
            leap(nz, ny, nx, speed, before, now);
    }
}
