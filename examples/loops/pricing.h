// Black-Scholes prices of European calls and puts, and the value of the whole book.
// Real positions: --input book.csv, with columns spot, strike, years and volatility.
#define LOOP_SUMMARY "Black-Scholes prices of a book of options"
#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(float, spot, n)                                                                                       \
    IN(float, strike, n)                                                                                     \
    IN(float, years, n)                                                                                      \
    IN(float, volatility, n)                                                                                 \
    OUT(float, call, n)                                                                                      \
    OUT(float, put, n)
#define LOOP_PARAMS(COUNT, REAL) REAL(rate, 0.05, "the risk-free rate, a year")
#define LOOP_REDUCE OB_SUM
#define LOOP_TOLERANCE 1e-4
#define LOOP_FLOPS 100

#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++) {
        d->spot[i] = ob_uniform(seed, 0, i, 50, 150);
        d->strike[i] = ob_uniform(seed, 1, i, 50, 150);
        d->years[i] = ob_uniform(seed, 2, i, 0.1F, 5);
        d->volatility[i] = ob_uniform(seed, 3, i, 0.1F, 0.6F);
    }
}

// The normal distribution function, to 7.5e-8 (Abramowitz and Stegun, 26.2.17). Unlike erfcf, it vectorises.
OB_INLINE float normal(float x) {
    const float t = 1 / (1 + 0.2316419F * fabsf(x));
    const float series =
        t * (0.31938153F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
    const float tail = 0.39894228F * expf(-0.5F * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

OB_INLINE double body(const loop_data *d, int64_t i) {
    const float spot = d->spot[i], deviation = d->volatility[i] * sqrtf(d->years[i]);
    const float discounted = d->strike[i] * expf(-(float)d->rate * d->years[i]);
    const float d1 = logf(spot / discounted) / deviation + 0.5F * deviation;
    const float call = spot * normal(d1) - discounted * normal(d1 - deviation),
                put = call - spot + discounted;
    d->call[i] = call;
    d->put[i] = put;
    return call + put;
}
