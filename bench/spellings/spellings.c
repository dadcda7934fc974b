// Three computations, each as different people would write it. A name is the computation, and then the
// spelling.

void product_collapsed(int n, const float a[n][n], const float b[n][n], float c[n][n]) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

void product_flat_by_rows_in_output(int n, const float a[n * n], const float b[n * n], float c[n * n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
        }
}

void matvec_local(int n, const double a[n][n], const double x[n], double y[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i][j] * x[j];
        y[i] = sum;
    }
}

void matvec_flat_in_output(int n, const double a[n * n], const double x[n], double y[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int j = 0; j < n; j++)
            y[i] += a[i * n + j] * x[j];
    }
}

void jacobi_collapsed(int steps, int n, float u[n][n], float spare[n][n]) {
    float(*old)[n] = u, (*new)[n] = spare;
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for collapse(2)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                new[y][x] = 0.25f * (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]);
        float(*swap)[n] = old;
        old = new;
        new = swap;
    }
}

void jacobi_flat_by_rows(int steps, int n, float u[n * n], float spare[n * n]) {
    float *old = u, *new = spare;
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                new[y * n + x] = 0.25f * (old[(y - 1) * n + x] + old[(y + 1) * n + x] + old[y * n + x - 1] +
                                          old[y * n + x + 1]);
        float *swap = old;
        old = new;
        new = swap;
    }
}
