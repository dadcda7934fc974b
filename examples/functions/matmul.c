// The matrix product C = A B, with the rows of each matrix one after another.
//
//     offbench run matmul.c --extent 'A=m*k' --extent 'B=k*n' --extent 'C=m*n'
void matmul(int m, int n, int k, const float *restrict A, const float *restrict B, float *restrict C) {
#pragma omp parallel for collapse(2)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int l = 0; l < k; l++)
                sum += A[i * k + l] * B[l * n + j];
            C[i * n + j] = sum;
        }
}
