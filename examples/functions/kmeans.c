// Lloyd's algorithm: `steps` rounds of giving each point to its nearest centre, and moving each centre to the
// mean of its points. Returns the sum of the squared distances in the last round.
//
//     offbench run kmeans.c --set dimensions=8 --set clusters=16
#include <float.h>
#include <string.h>

static double squared_distance(int dimensions, const double *a, const double *b) {
    double sum = 0;
    for (int d = 0; d < dimensions; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

double kmeans(int steps, int n, int dimensions, int clusters, const double point[n][dimensions],
              double centre[clusters][dimensions], int label[n]) {
    double sum[clusters * dimensions], inertia = 0;
    int members[clusters];
    for (int round = 0; round < steps; round++) {
        memset(sum, 0, sizeof sum);
        memset(members, 0, sizeof members);
        inertia = 0;
#pragma omp parallel for reduction(+ : inertia, sum[ : clusters * dimensions], members[ : clusters])
        for (int i = 0; i < n; i++) {
            double least = DBL_MAX;
            int nearest = 0;
            for (int c = 0; c < clusters; c++) {
                double distance = squared_distance(dimensions, point[i], centre[c]);
                if (distance < least) {
                    least = distance;
                    nearest = c;
                }
            }
            label[i] = nearest;
            inertia += least;
            members[nearest]++;
            for (int d = 0; d < dimensions; d++)
                sum[nearest * dimensions + d] += point[i][d];
        }
        for (int c = 0; c < clusters; c++)
            for (int d = 0; members[c] > 0 && d < dimensions; d++)
                centre[c][d] = sum[c * dimensions + d] / members[c];
    }
    return inertia;
}
