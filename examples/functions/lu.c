// LU decomposition in place, without pivoting. L, whose diagonal is all ones, ends up below the diagonal.
//
//     offbench run lu.c
#include <stdlib.h>

void lu(int n, double a[n][n]) {
    for (int k = 0; k < n - 1; k++) {
        const double pivot = a[k][k];
#pragma omp parallel for if (n - k > 64)
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= pivot;
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
    }
}

// A matrix with a dominant diagonal needs no pivoting.
void lu_fill(int n, double a[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = drand48() + (i == j ? n : 0);
}
