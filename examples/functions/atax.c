// A matrix times a vector, and its transpose times the result: y = A' (A x), as in the normal equations.
//
//     offbench run atax.c
void atax(int m, int n, const double A[m][n], const double x[n], double y[n]) {
    double Ax[m];
    int i, j;
#pragma omp parallel private(i, j)
    {
#pragma omp for
        for (i = 0; i < m; i++) {
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (j = 0; j < n; j++)
                sum += A[i][j] * x[j];
            Ax[i] = sum;
        }
#pragma omp for nowait
        for (j = 0; j < n; j++) {
            y[j] = 0;
            for (i = 0; i < m; i++)
                y[j] += A[i][j] * Ax[i];
        }
    }
}
