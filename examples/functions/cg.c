// Conjugate gradients for A x = b, where A is symmetric, positive definite, and stored by compressed rows
// with room for PER_ROW entries a row. Returns the iterations until the residual has shrunk by the factor
// `tol`.
//
//     offbench run cg.c --set tol=1e-4
#include <math.h>
#include <stdlib.h>

#define PER_ROW 5
#define MOST_ITERATIONS 1000

static double dot(int n, const double *a, const double *b) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void multiply(int n, const int *start, const int *column, const double *value, const double *x,
                     double *y) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}

int cg(int n, double tol, const int start[n + 1], const int column[PER_ROW * n],
       const double value[PER_ROW * n], const double b[n], double x[n]) {
    double *r = malloc(n * sizeof *r), *p = malloc(n * sizeof *p), *q = malloc(n * sizeof *q);
    multiply(n, start, column, value, x, q);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        p[i] = r[i] = b[i] - q[i];

    double rho = dot(n, r, r);
    const double goal = tol * sqrt(rho);
    int iteration = 0;
    for (; iteration < MOST_ITERATIONS && sqrt(rho) > goal; iteration++) {
        multiply(n, start, column, value, p, q);
        const double alpha = rho / dot(n, p, q), previous = rho;
        rho = 0;
#pragma omp parallel for reduction(+ : rho)
        for (int i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            rho += r[i] * r[i];
        }
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            p[i] = r[i] + rho / previous * p[i];
    }
    free(r);
    free(p);
    free(q);
    return iteration;
}

// Random numbers would be no sparse matrix. This is one implicit step of diffusion on a square grid.
void cg_fill(int n, double tol, int start[n + 1], int column[PER_ROW * n], double value[PER_ROW * n],
             double b[n], double x[n]) {
    const int width = (int)sqrt(n) + 2, offsets[PER_ROW] = {-width, -1, 0, 1, width};
    int count = 0;
    for (int i = 0; i < n; i++) {
        start[i] = count;
        for (int k = 0; k < PER_ROW; k++)
            if (i + offsets[k] >= 0 && i + offsets[k] < n) {
                column[count] = i + offsets[k];
                value[count++] = offsets[k] ? -1 : 4.05;
            }
        b[i] = rand() / (double)RAND_MAX;
        x[i] = 0;
    }
    start[n] = count;
}
