// The shortest paths between all pairs of a graph's vertices, in place of the lengths of its edges.
//
//     offbench run floyd_warshall.c
#define MIN(a, b) ((a) < (b) ? (a) : (b))

void floyd_warshall(int n, int distance[n][n]) {
    for (int k = 0; k < n; k++) {
        // No length is negative, so row k and column k stay as they are.
#pragma omp parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                distance[i][j] = MIN(distance[i][j], distance[i][k] + distance[k][j]);
    }
}
