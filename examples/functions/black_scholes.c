// The prices of European call and put options, by the Black-Scholes formula.
//
//     offbench run black_scholes.c --set rate=0.02 --set volatility=0.3
#include <math.h>
#include <stdlib.h>

// The standard normal distribution's cumulative probability.
static float normal(float x) {
    return 0.5f * erfcf(-x * (float)M_SQRT1_2);
}

void black_scholes(int n, float rate, float volatility, const float spot[restrict n],
                   const float strike[restrict n], const float years[restrict n], float call[restrict n],
                   float put[restrict n]) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        const float spread = volatility * sqrtf(years[i]);
        const float d1 = (logf(spot[i] / strike[i]) + rate * years[i]) / spread + spread / 2;
        const float discounted = strike[i] * expf(-rate * years[i]);
        call[i] = spot[i] * normal(d1) - discounted * normal(d1 - spread);
        put[i] = call[i] - spot[i] + discounted;
    }
}

void black_scholes_fill(int n, float rate, float volatility, float spot[n], float strike[n], float years[n],
                        float call[n], float put[n]) {
    for (int i = 0; i < n; i++) {
        spot[i] = 50 + 100 * drand48();
        strike[i] = 50 + 100 * drand48();
        years[i] = 0.25 + 5 * drand48();
    }
}
