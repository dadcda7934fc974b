#include "stats/crossing.h"

#include <offbench/random.h>

#include <math.h>

enum { DRAWS = 200 };

// How far a true speed-up lies off the straight line, in logarithms: a little anywhere, since sizes suit
// tiles and threads unequally, and more the further it is from 1, since the curve bends.
static const double roughness = 0.03, bending = 0.2;

// The share of a round's noise that is taken to be drift, which neighbouring points have in common since they
// were measured at about the same time. It doesn't average out.
static const double common_share = 0.4;

// All in natural logarithms.
typedef struct regression {
    size_t count;
    double x[OB_MAX_FITTED], y[OB_MAX_FITTED], variance[OB_MAX_FITTED];
    double low, high; // the bracket
    double direction; // 1 if the speed-up rises through it, or -1
} regression;

// Weighted least squares. A line that slopes the wrong way puts the crossing at the bracket's end: the far
// one if the first side leads on the whole.
static double find_root(const regression *r, const double *y, double *slope) {
    double weights = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < r->count; i++) {
        weights += 1 / r->variance[i];
        mean_x += r->x[i] / r->variance[i];
        mean_y += y[i] / r->variance[i];
    }
    mean_x /= weights;
    mean_y /= weights;
    for (size_t i = 0; i < r->count; i++) {
        xx += (r->x[i] - mean_x) * (r->x[i] - mean_x) / r->variance[i];
        xy += (r->x[i] - mean_x) * (y[i] - mean_y) / r->variance[i];
    }
    *slope = fmax(r->direction * xy / xx, 1e-9);
    return fmin(fmax(mean_x - r->direction * mean_y / *slope, r->low), r->high);
}

static double resampled_median(const double *times, size_t count, uint64_t stream, uint64_t draw) {
    double drawn[OB_MAX_ROUNDS];
    ob_random random = {{0}};
    for (size_t i = 0; i < count; i++) {
        if (i % 4 == 0)
            random = ob_random_at(i, stream, draw);
        drawn[i] = times[random.bits[i % 4] % count];
    }
    return ob_quantile(drawn, count, 0.5);
}

static double normal(uint64_t stream, uint64_t draw) {
    const ob_random r = ob_random_at(1, stream, draw);
    return sqrt(-2 * log(1.0 - ob_unit_float(r.bits[0]))) * cos(2 * M_PI * ob_unit_float(r.bits[1]));
}

// A smoothed bootstrap. Resampling a few rounds shows too little of their noise and none of the misfit, so
// normal noise makes up the rest of the point's variance.
static void draw_point(const regression *r, const ob_speedup_point *p, size_t i,
                       double y[DRAWS][OB_MAX_FITTED]) {
    double mean = 0, squares = 0;
    for (size_t draw = 0; draw < DRAWS; draw++) {
        y[draw][i] = log(resampled_median(p->cpu_s, p->cpu_rounds, 2 * i, draw) /
                         resampled_median(p->gpu_s, p->gpu_rounds, 2 * i + 1, draw));
        mean += y[draw][i] / DRAWS;
    }
    for (size_t draw = 0; draw < DRAWS; draw++)
        squares += pow(y[draw][i] - mean, 2) / DRAWS;
    const double rest = sqrt(fmax(r->variance[i] - squares, 0));
    for (size_t draw = 0; draw < DRAWS; draw++)
        y[draw][i] += r->y[i] - mean + rest * normal(i, draw);
}

// Of a speed-up from one round. The least that any point shows, since a point's interval may also allow for a
// disturbance.
static double round_noise(const ob_speedup_point *points, size_t count) {
    double least = INFINITY;
    for (const ob_speedup_point *p = points; p < points + count; p++)
        least =
            fmin(least, ob_error_of(p->speedup) * sqrt(fmax((double)p->cpu_rounds, (double)p->gpu_rounds)));
    return least;
}

ob_fitted_crossing ob_fit_crossing(const ob_speedup_point *points, size_t count, ob_bracket bracket) {
    regression r = {.count = count};
    for (size_t i = 0; i < count; i++) {
        r.x[i] = log(ob_positive_place(points[i].at));
        r.y[i] = log(points[i].speedup.value);
    }
    r.low = r.x[bracket.below];
    r.high = r.x[bracket.above];
    const double rise = r.y[bracket.above] - r.y[bracket.below];
    r.direction = rise > 0 ? 1 : -1;
    // A speed-up that changes faster than the place does has jumped, as at a cache's edge, and the jump may
    // be anywhere in the bracket.
    const double steepness = fmax(fabs(rise) / (r.high - r.low), 1);
    for (size_t i = 0; i < count; i++)
        r.variance[i] = pow(ob_error_of(points[i].speedup), 2) + roughness * roughness +
                        pow(bending * steepness * r.y[i], 2);

    double y[DRAWS][OB_MAX_FITTED], roots[DRAWS], slope = 0;
    for (size_t i = 0; i < count; i++)
        draw_point(&r, &points[i], i, y);
    const double drift = common_share * round_noise(points, count);
    for (size_t draw = 0; draw < DRAWS; draw++) {
        const double shift = drift * normal(OB_MAX_FITTED, draw);
        for (size_t i = 0; i < count; i++)
            y[draw][i] += shift;
        roots[draw] = find_root(&r, y[draw], &slope);
    }
    const double root = find_root(&r, r.y, &slope);
    const double low = fmin(ob_quantile(roots, DRAWS, 0.025), root),
                 high = fmax(ob_quantile(roots, DRAWS, 0.975), root);
    const double steepest = fmax(slope, fabs(rise) / (r.high - r.low));
    const double at_ends = fmax(fabs(r.y[bracket.below]), fabs(r.y[bracket.above]));
    return (ob_fitted_crossing){{exp(root), exp(low), exp(high)},
                                expm1(fmin(steepest * fmax(root - low, high - root), at_ends))};
}
