// Textbook loop nests in the manner of the PolyBench suite: static functions, macros for types and extents,
// all counters declared at the top, and directives added afterwards.
#include "kernels.h"

#include <math.h>

static void correlation(int m, int n, DATA_TYPE ARRAY_2D(data, n, m), DATA_TYPE ARRAY_2D(corr, m, m),
                        DATA_TYPE ARRAY_1D(mean, m), DATA_TYPE ARRAY_1D(deviation, m)) {
    int i, j, k;
    DATA_TYPE eps = SCALAR_VAL(0.1), count = n;
#pragma scop
#pragma omp parallel
    {
#pragma omp for private(i)
        for (j = 0; j < BOUND(m); j++) {
            mean[j] = deviation[j] = SCALAR_VAL(0.0);
            for (i = 0; i < BOUND(n); i++)
                mean[j] += data[i][j];
            mean[j] /= count;
            for (i = 0; i < BOUND(n); i++)
                deviation[j] += (data[i][j] - mean[j]) * (data[i][j] - mean[j]);
            deviation[j] = SQRT_FUN(deviation[j] / count);
            deviation[j] = deviation[j] <= eps ? SCALAR_VAL(1.0) : deviation[j];
        }
#pragma omp for private(j)
        for (i = 0; i < n; i++)
            for (j = 0; j < m; j++)
                data[i][j] = (data[i][j] - mean[j]) / (SQRT_FUN(count) * deviation[j]);
#pragma omp for private(j, k)
        for (i = 0; i < m - 1; i++) {
            corr[i][i] = SCALAR_VAL(1.0);
            for (j = i + 1; j < m; j++) {
                corr[i][j] = SCALAR_VAL(0.0);
                for (k = 0; k < n; k++)
                    corr[i][j] += data[k][i] * data[k][j];
                corr[j][i] = corr[i][j];
            }
        }
    }
    corr[m - 1][m - 1] = SCALAR_VAL(1.0);
#pragma endscop
}

static void symm(int m, int n, DATA_TYPE alpha, DATA_TYPE ARRAY_2D(C, m, n), DATA_TYPE ARRAY_2D(A, m, m),
                 DATA_TYPE ARRAY_2D(B, m, n)) {
    int i, j, k;
    DATA_TYPE below;
    for (i = 0; i < m; i++)
#pragma omp parallel for private(k, below)
        for (j = 0; j < n; j++) {
            below = 0;
            for (k = 0; k < i; k++) {
                C[k][j] += alpha * B[i][j] * A[i][k];
                below += B[k][j] * A[i][k];
            }
            C[i][j] = C[i][j] / alpha + alpha * (B[i][j] * A[i][i] + below);
        }
}

static void doitgen(int nr, int nq, int np, DATA_TYPE ARRAY_3D(A, nr, nq, np),
                    DATA_TYPE ARRAY_2D(C, np, np)) {
    int r, q, p, s;
    DATA_TYPE sum[np];
#pragma omp parallel for private(q, p, s, sum)
    for (r = 0; r < nr; r++)
        for (q = 0; q < nq; q++) {
            for (p = 0; p < np; p++) {
                sum[p] = SCALAR_VAL(0.0);
                for (s = 0; s < np; s++)
                    sum[p] += A[r][q][s] * C[s][p];
            }
            for (p = 0; p < np; p++)
                A[r][q][p] = sum[p];
        }
}

static void bicg(int m, int n, DATA_TYPE ARRAY_2D(A, n, m), DATA_TYPE ARRAY_1D(s, m),
                 DATA_TYPE ARRAY_1D(q, n), DATA_TYPE ARRAY_1D(p, m), DATA_TYPE ARRAY_1D(r, n)) {
    int i, j;
    for (i = 0; i < m; i++)
        s[i] = 0;
#pragma omp parallel for private(j) reduction(+ : s[0 : m])
    for (i = 0; i < n; i++) {
        q[i] = SCALAR_VAL(0.0);
        for (j = 0; j < m; j++) {
            s[j] = s[j] + r[i] * A[i][j];
            q[i] = q[i] + A[i][j] * p[j];
        }
    }
}

static void cholesky(int n, DATA_TYPE ARRAY_2D(A, n, n)) {
    int i, j, k;
    for (j = 0; j < n; j++) {
        for (k = 0; k < j; k++)
            A[j][j] -= A[j][k] * A[j][k];
        A[j][j] = SQRT_FUN(A[j][j]);
#pragma omp parallel for private(k)
        for (i = j + 1; i < n; i++) {
            for (k = 0; k < j; k++)
                A[i][j] -= A[i][k] * A[j][k];
            A[i][j] /= A[j][j];
        }
    }
}

static void cholesky_fill(int n, DATA_TYPE ARRAY_2D(A, n, n)) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            A[i][j] = SCALAR_VAL(1.0) / (1 + i + j) + (i == j);
}

static void durbin(int n, DATA_TYPE ARRAY_1D(r, n), DATA_TYPE ARRAY_1D(y, n)) {
    DATA_TYPE z[n], alpha, beta, sum;
    int i, k;
    y[0] = alpha = -r[0];
    beta = SCALAR_VAL(1.0);
    for (k = 1; k < n; k++) {
        beta = (1 - alpha * alpha) * beta;
        sum = SCALAR_VAL(0.0);
#pragma omp parallel for reduction(+ : sum)
        for (i = 0; i < k; i++)
            sum += r[k - i - 1] * y[i];
        alpha = -(r[k] + sum) / beta;
#pragma omp parallel for
        for (i = 0; i < k; i++)
            z[i] = y[i] + alpha * y[k - i - 1];
        for (i = 0; i < k; i++)
            y[i] = z[i];
        y[k] = alpha;
    }
}

static void durbin_fill(int n, DATA_TYPE ARRAY_1D(r, n), DATA_TYPE ARRAY_1D(y, n)) {
    for (int i = 0; i < n; i++)
        r[i] = SCALAR_VAL(1.0) / (i + 2);
}

static void trisolv(int n, DATA_TYPE ARRAY_2D(L, n, n), DATA_TYPE ARRAY_1D(x, n), DATA_TYPE ARRAY_1D(b, n)) {
    int i, j;
    DATA_TYPE w;
    for (i = 0; i < n; i++) {
        w = b[i];
#pragma omp parallel for reduction(- : w)
        for (j = 0; j < i; j++)
            w -= L[i][j] * x[j];
        x[i] = w / L[i][i];
    }
}

static void deriche(int w, int h, DATA_TYPE alpha, float ARRAY_2D(in, w, h), float ARRAY_2D(out, w, h)) {
    int i, j;
    float before, last, earlier, a, b, c;
    a = (1 - expf(-alpha)) * (1 - expf(-alpha)) / (1 + 2 * alpha * expf(-alpha) - expf(2 * alpha));
    b = powf(2.0f, -alpha);
    c = -expf(-2.0f * alpha);
#pragma omp parallel for private(j, before, last, earlier)
    for (i = 0; i < w; i++) {
        before = last = earlier = 0;
        for (j = h - 1; j >= 0; j--) {
            out[i][j] = a * (in[i][j] + before) + b * last + c * earlier;
            before = in[i][j];
            earlier = last;
            last = out[i][j];
        }
    }
}

typedef char base;
#define match(a, b) (((a) + (b)) % 4 == 3 ? 1 : 0)
#define higher(a, b) ((a >= b) ? a : b)

static void nussinov(int n, base ARRAY_1D(sequence, n), int ARRAY_2D(table, n, n)) {
    int i, j, k, span;
    for (span = 1; span < n; span++) {
#pragma omp parallel for private(j, k)
        for (i = 0; i < n - span; i++) {
            j = i + span;
            table[i][j] = higher(table[i][j], table[i][j - 1]);
            if (i < j - 1)
                table[i][j] = higher(table[i][j], table[i + 1][j - 1] + match(sequence[i], sequence[j]));
            for (k = i + 1; k < j; k++)
                table[i][j] = higher(table[i][j], table[i][k] + table[k + 1][j]);
        }
    }
}

static void fdtd(int tmax, int nx, int ny, DATA_TYPE ARRAY_2D(ex, nx, ny), DATA_TYPE ARRAY_2D(ey, nx, ny),
                 DATA_TYPE ARRAY_2D(hz, nx, ny), DATA_TYPE ARRAY_1D(_source_, tmax)) {
    int t, i, j;
#pragma omp parallel private(t, i, j)
    for (t = 0; t < tmax; t++) {
#pragma omp for
        for (j = 0; j < ny; j++)
            ey[0][j] = _source_[t];
#pragma omp for collapse(2) nowait
        for (i = 1; i < nx; i++)
            for (j = 0; j < ny; j++)
                ey[i][j] -= SCALAR_VAL(0.5) * (hz[i][j] - hz[i - 1][j]);
#pragma omp for
        for (i = 0; i < nx; i++)
            for (j = 1; j < ny; j++)
                ex[i][j] -= SCALAR_VAL(0.5) * (hz[i][j] - hz[i][j - 1]);
#pragma omp for
        for (i = 0; i < nx - 1; i++)
#pragma omp simd
            for (j = 0; j < ny - 1; j++)
                hz[i][j] -= SCALAR_VAL(0.7) * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
    }
}

// By wavefronts, whose points are independent.
static void seidel(int sweeps, int n, DATA_TYPE ARRAY_2D(A, n, n)) {
    int t, i, front;
    for (t = 0; t <= sweeps - 1; t++)
        for (front = 3; front <= 3 * (n - 2); front++)
#pragma omp parallel for
            for (i = 1; i <= n - 2; i++) {
                const int j = front - 2 * i;
                if (j >= 1 && j <= n - 2)
                    A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] +
                               A[i][j + 1] + A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) /
                              SCALAR_VAL(9.0);
            }
}

// With extents that are constants, and bounds that are parameters.
#define ROWS 40
#define COLUMNS 50
static void trmm(int rows, int columns, DATA_TYPE alpha, DATA_TYPE ARRAY_2D(A, ROWS, ROWS),
                 DATA_TYPE ARRAY_2D(B, ROWS, COLUMNS)) {
    int i, j, k;
#pragma omp parallel for private(i, k)
    for (j = 0; j < columns; j++)
        for (i = 0; i < rows; i++) {
            for (k = i + 1; k < rows; k++)
                B[i][j] += A[k][i] * B[k][j];
            B[i][j] = alpha * B[i][j];
        }
}
