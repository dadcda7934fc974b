// Heat flows in a square plate whose edges are held at fixed temperatures, by explicit steps, until it is
// steady. Returns the number of sweeps until no point changes by more than `tol`.
//
//     offbench run heat.c --set tol=1e-4
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RATE 0.125 // diffusivity times the time step, over the spacing squared; stable up to 0.25

int heat(int n, double tol, double u[n][n]) {
    double(*spare)[n] = malloc(sizeof(double[n][n]));
    double(*old)[n] = u, (*new)[n] = spare;
    memcpy(spare, u, sizeof(double[n][n]));

    int sweeps = 0;
    double change;
    do {
        change = 0;
#pragma omp parallel for collapse(2) reduction(max : change)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                double around = old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1];
                new[y][x] = old[y][x] + RATE *(around - 4 * old[y][x]);
                double difference = fabs(new[y][x] - old[y][x]);
                if (difference > change)
                    change = difference;
            }
        double(*swap)[n] = old;
        old = new;
        new = swap;
        sweeps++;
    } while (change > tol);

    if (old != u)
        memcpy(u, old, sizeof(double[n][n]));
    free(spare);
    return sweeps;
}
