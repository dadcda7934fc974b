// Loops for which a GPU has ways that few random ones get. Whole numbers make every order of a sum agree.
#include <math.h>

long gpu_ways(int n, int m, const unsigned a[n][m], const unsigned b[m][n], unsigned product[n][n],
              unsigned gram[m][m], unsigned c[n][m], unsigned least[m], int nearest[n], unsigned counts[7],
              float root[m]) {
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = n - 1; i >= 0; i--)
        for (int j = 1; j < n; j++) {
            unsigned sum = product[i][j];
            for (int k = 2; k <= m - 1; k++)
                sum += a[i][k] * b[k][j] + a[j][k];
            product[i][j] = sum;
            total += sum % 5;
        }
#pragma omp parallel for
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < n; k++)
                gram[i][j] += a[k][i] * a[k][j];
#pragma omp parallel for reduction(+ : total)
    for (int j = 0; j < m; j++) {
        unsigned low = 1000;
        for (int i = j % 3; i < n; i++)
            low = c[i][j] < low ? c[i][j] : low;
        least[j] = low;
        root[j] = sqrtf(j + 0.37F); // must be rounded correctly
        for (int i = 0; i < n; i++) {
            c[i][j] -= low;
            total += c[i][j];
        }
    }
#pragma omp parallel for reduction(+ : counts[ : 7])
    for (int i = 0; i < n; i++) {
        unsigned best = -1;
        for (int other = 0; other < 9 + m % 2; other++) {
            unsigned distance = 0;
            for (int d = 0; d < m; d++)
                distance += (a[i][d] - other * d) * (a[i][d] - 9 * other);
            if (distance < best)
                best = distance, nearest[i] = other;
        }
        counts[i % 7] += best;
    }
    return total;
}
