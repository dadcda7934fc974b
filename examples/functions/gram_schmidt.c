// QR decomposition by the modified Gram-Schmidt process. The columns of q are made orthonormal in place,
// which takes at least as many rows as columns.
//
//     offbench run gram_schmidt.c --require 'rows >= columns'
#include <math.h>

void gram_schmidt(int rows, int columns, double q[rows][columns], double r[columns][columns]) {
    double norm;
#pragma omp parallel
    for (int k = 0; k < columns; k++) {
#pragma omp single
        norm = 0;
#pragma omp for reduction(+ : norm)
        for (int i = 0; i < rows; i++)
            norm += q[i][k] * q[i][k];
#pragma omp single
        r[k][k] = sqrt(norm);
#pragma omp for
        for (int i = 0; i < rows; i++)
            q[i][k] /= r[k][k];
#pragma omp for schedule(dynamic, 4)
        for (int j = k + 1; j < columns; j++) {
            r[j][k] = r[k][j] = 0;
            for (int i = 0; i < rows; i++)
                r[k][j] += q[i][k] * q[i][j];
            for (int i = 0; i < rows; i++)
                q[i][j] -= r[k][j] * q[i][k];
        }
    }
}
