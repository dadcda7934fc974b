// Bodies that all attract each other, advanced by `steps` steps of the symplectic Euler method. The force is
// softened, and the total mass is about one half.
//
//     offbench run nbody.c
#include <math.h>

struct body {
    float position[3], velocity[3], mass;
};

static const float dt = 0.001f, softening = 0.1f;

void nbody(int steps, int n, struct body bodies[n]) {
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            float acceleration[3] = {0};
            for (int j = 0; j < n; j++) {
                float d[3], r2 = softening * softening;
                for (int k = 0; k < 3; k++) {
                    d[k] = bodies[j].position[k] - bodies[i].position[k];
                    r2 += d[k] * d[k];
                }
                const float pull = bodies[j].mass / (r2 * sqrtf(r2));
                for (int k = 0; k < 3; k++)
                    acceleration[k] += pull * d[k];
            }
            for (int k = 0; k < 3; k++)
                bodies[i].velocity[k] += dt * acceleration[k] / n;
        }
#pragma omp parallel for
        for (struct body *b = bodies; b < bodies + n; b++)
            for (int k = 0; k < 3; k++)
                b->position[k] += dt * b->velocity[k];
    }
}
