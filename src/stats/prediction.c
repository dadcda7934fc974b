#include "stats/prediction.h"

#include <math.h>

// What time is spent on. The first two make up the copies, and the rest the work.
enum { COPY_START, COPY_BYTES, WAIT, STEP_START, CHAIN, ONCE_BYTES, STEP_BYTES, STEP_FLOPS, TERMS };
enum { AXES = 3, SWEEPS = 200, MOST_SAMPLES = 16 };

// Distances, in logarithms of sizes and steps. Points nearer than the kernel's width weigh about alike, which
// evens out their noise. The first guess weighs as much as a point at its distance.
static const double kernel_width = 0.4, guess_distance = 4;

// Arithmetic is guessed to reach at least this share of its ceiling. Time beyond that is put down to the
// data.
static const double least_arithmetic_share = 0.1;

typedef struct sample {
    double amounts[TERMS];
    double times_s[2]; // copies and work
    double total_s, weight;
} sample;

static int side_of(int term) {
    return term > COPY_BYTES;
}

// CHAIN is one item's arithmetic, which is what takes the time while there are too few items to fill the
// device.
static sample describe(const ob_load *l) {
    return (sample){{[COPY_START] = l->hand_overs,
                     [COPY_BYTES] = l->link_bytes,
                     [WAIT] = l->hand_overs,
                     [STEP_START] = l->steps,
                     [CHAIN] = l->steps * l->step_flops / (l->step_bytes + 1),
                     [ONCE_BYTES] = l->hand_overs * l->step_bytes,
                     [STEP_BYTES] = l->steps * l->step_bytes,
                     [STEP_FLOPS] = l->steps * l->step_flops}};
}

// A variant that copies for itself has its copies among its work.
static sample describe_point(const ob_measured_point *a, const ob_limits *limits) {
    const ob_demand *d = &a->demand;
    const double own_s =
        d->copy_s == 0 && limits->link_both > 0 ? fmin(d->link_bytes / limits->link_both, d->work_s) : 0;
    sample s = describe(&a->load);
    s.times_s[0] = d->copy_s + own_s;
    s.times_s[1] = d->work_s - own_s;
    s.total_s = d->copy_s + d->work_s;
    return s;
}

static bool is_arithmetic(const ob_load *load, const ob_limits *limits) {
    return load->step_flops / limits->flops >= load->step_bytes / limits->memory;
}

// Each term's coefficient, from one measured point and the ceilings.
static void guess_coefficients(const ob_measured_point *a, const ob_limits *limits,
                               double coefficients[TERMS]) {
    const sample s = describe_point(a, limits);
    const double hand_overs = a->load.hand_overs, work_s = s.times_s[1];
    const double waiting_s =
        fmin(work_s / 2, hand_overs * fmax(limits->launch_s - limits->queued_launch_s, 0));
    const double queuing_s = fmin(work_s - waiting_s, a->demand.launches * limits->queued_launch_s);
    // However little of the time is left, the work can't have taken less than its arithmetic does.
    const double rest_s =
        fmax(work_s - waiting_s - queuing_s, fmin(work_s / 2, a->demand.flops / limits->flops));
    const double overlap = work_s > 0 ? work_s / (waiting_s + queuing_s + rest_s) : 0;
    double parts_s[TERMS] = {[COPY_START] = fmin(s.times_s[0] / 2, 2 * hand_overs * limits->launch_s),
                             [WAIT] = overlap * waiting_s,
                             [STEP_START] = overlap * queuing_s};
    parts_s[COPY_BYTES] = s.times_s[0] - parts_s[COPY_START];
    const double arithmetic_s =
        is_arithmetic(&a->load, limits)
            ? fmin(rest_s, s.amounts[STEP_FLOPS] / limits->flops / least_arithmetic_share)
            : 0;
    parts_s[STEP_FLOPS] = overlap * arithmetic_s;
    parts_s[STEP_BYTES] = overlap * (rest_s - arithmetic_s);
    for (int term = 0; term < TERMS; term++)
        coefficients[term] = s.amounts[term] > 0 ? parts_s[term] / s.amounts[term] : 0;
}

static double cost_s(const sample *s, const double coefficients[TERMS], int side) {
    double sum_s = 0;
    for (int term = 0; term < TERMS; term++)
        sum_s += side_of(term) == side ? coefficients[term] * s->amounts[term] : 0;
    return sum_s;
}

static double total_cost_s(const sample *s, const double coefficients[TERMS]) {
    return cost_s(s, coefficients, 0) + cost_s(s, coefficients, 1);
}

static double weight_at(double distance) {
    return pow(distance * distance + kernel_width * kernel_width, -2);
}

// How strongly a coefficient is held to its guess. Points of one step can't tell a cost that comes once from
// one that recurs, and taking it for the first kind would predict that further steps are free.
static double regularisation(const sample *asked, int term) {
    const double *amounts = asked->amounts;
    return term == WAIT         ? 3 * amounts[STEP_START]
           : term == ONCE_BYTES ? 3 * amounts[STEP_BYTES]
                                : amounts[term];
}

// Non-negative least squares on relative errors, by coordinate descent on the normal equations. The
// coefficients come in as the guess, which has the weight `guess_weight`.
static void fit_coefficients(const sample *samples, size_t count, const sample *asked, double guess_weight,
                             double coefficients[TERMS]) {
    const double guessed_s = total_cost_s(asked, coefficients);
    double matrix[TERMS][TERMS] = {{0}}, right[TERMS];
    for (int term = 0; term < TERMS; term++) {
        matrix[term][term] = guess_weight * pow(regularisation(asked, term) / guessed_s, 2);
        right[term] = matrix[term][term] * coefficients[term];
        for (const sample *s = samples; s < samples + count; s++) {
            const double weighted = s->weight * s->amounts[term] / (s->total_s * s->total_s);
            right[term] += weighted * s->times_s[side_of(term)];
            for (int other = 0; other < TERMS; other++)
                matrix[term][other] += side_of(other) == side_of(term) ? weighted * s->amounts[other] : 0;
        }
    }
    for (int turn = 0; turn < SWEEPS * TERMS; turn++) {
        const int term = turn % TERMS;
        double residual = right[term];
        for (int other = 0; other < TERMS; other++)
            residual -= matrix[term][other] * coefficients[other];
        if (matrix[term][term] > 0)
            coefficients[term] = fmax(coefficients[term] + residual / matrix[term][term], 0);
    }
}

static void place(const ob_load *load, double axes[AXES]) {
    axes[0] = log(load->step_bytes + 1);
    axes[1] = log(load->steps);
    axes[2] = log((load->step_flops + 1) / (load->step_bytes + 1));
}

static double distance_to(const ob_measured_point *a, const ob_load *load) {
    double here[AXES], there[AXES], distance = 2.0 * a->unlike;
    place(load, here);
    place(&a->load, there);
    for (int axis = 0; axis < AXES; axis++)
        distance = hypot(distance, here[axis] - there[axis]);
    return distance;
}

static bool lies_outside(const ob_measured_point *points, size_t count, const ob_load *load) {
    double here[AXES], there[AXES];
    bool below[AXES] = {false}, above[AXES] = {false}, inside = false;
    place(load, here);
    for (const ob_measured_point *a = points; a < points + count; a++) {
        place(&a->load, there);
        for (int axis = 0; axis < AXES; axis++) {
            below[axis] |= there[axis] <= here[axis] + 0.01;
            above[axis] |= there[axis] >= here[axis] - 0.01;
        }
        inside |= !a->unlike;
    }
    for (int axis = 0; axis < AXES; axis++)
        inside &= below[axis] && above[axis];
    return !inside;
}

// Keeps the samples with the greatest weights, in descending order.
static void insert_by_weight(sample *samples, size_t count, sample s) {
    for (size_t i = 0; i < count; i++)
        if (s.weight > samples[i].weight) {
            const sample lighter = samples[i];
            samples[i] = s;
            s = lighter;
        }
}

ob_prediction ob_predict(const ob_measured_point *points, size_t count, const ob_load *load,
                         const ob_limits *limits, double link_factor) {
    sample samples[MOST_SAMPLES] = {0};
    const size_t used = count < MOST_SAMPLES ? count : MOST_SAMPLES;
    const ob_measured_point *nearest = points;
    for (const ob_measured_point *a = points; a < points + count; a++) {
        sample s = describe_point(a, limits);
        s.weight = weight_at(distance_to(a, load));
        nearest = s.weight > samples[0].weight ? a : nearest;
        insert_by_weight(samples, used, s);
    }
    const sample asked = describe(load);
    const double gap = distance_to(nearest, load);
    double coefficients[TERMS], weights = 0, misfit = 0;
    guess_coefficients(nearest, limits, coefficients);
    fit_coefficients(samples, used, &asked, weight_at(hypot(gap, guess_distance)), coefficients);
    for (const sample *s = samples; s < samples + used; s++) {
        weights += s->weight;
        misfit += s->weight * pow(log(total_cost_s(s, coefficients) / s->total_s), 2);
    }
    coefficients[COPY_BYTES] *= link_factor;
    // Points with little arithmetic say nothing of its coefficient, but the ceiling does.
    const double least_s = cost_s(&asked, coefficients, 0) + asked.amounts[STEP_FLOPS] / limits->flops;
    const double time_s = fmax(total_cost_s(&asked, coefficients), least_s);
    // The range grows with the nearest point's noise and distance, and with what the fit doesn't explain.
    const bool outside = lies_outside(points, count, load);
    const double spread = exp(0.05 + log(nearest->time.high / nearest->time.low) / 2 +
                              sqrt(misfit / weights) + (outside ? 0.25 : 0.1) * gap);
    const double link_s = cost_s(&asked, coefficients, 0);
    const double launches_s =
        coefficients[WAIT] * asked.amounts[WAIT] + coefficients[STEP_START] * asked.amounts[STEP_START];
    const double rest_s = time_s - link_s - launches_s;
    const bool arithmetic = is_arithmetic(load, limits);
    return (ob_prediction){{time_s, time_s / spread, time_s * spread},
                           link_s,
                           launches_s,
                           arithmetic ? rest_s : 0,
                           arithmetic ? 0 : rest_s,
                           outside};
}
