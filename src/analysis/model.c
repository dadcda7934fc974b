#include "analysis/model.h"

#include <math.h>

enum { LAUNCHES, LINK, WORK, PARTS, AXES = 3 };

static double ratio(double to, double from) {
    return from > 0 ? to / from : 1;
}

static double least_step_s(const ob_load *load, const ob_limits *limits) {
    return fmax(load->step_bytes / limits->memory, load->step_flops / limits->flops);
}

static void scale_anchor(const ob_anchor *a, const ob_load *to, const ob_limits *limits, double link_factor,
                         double parts[PARTS]) {
    const ob_demand *d = &a->demand;
    const double hand_overs = ratio(to->hand_overs, a->load.hand_overs),
                 steps = ratio(to->steps, a->load.steps);
    // A variant that copies for itself has its copies among its work.
    const double own_copy_s =
        d->copy_s == 0 && limits->link_both > 0 ? (d->bytes_in + d->bytes_out) / limits->link_both : 0;
    const double copy_s = d->copy_s + fmin(own_copy_s, d->work_s),
                 work_s = d->work_s - fmin(own_copy_s, d->work_s);
    const double latency_s = fmin(copy_s / 2, 2 * a->load.hand_overs * limits->launch_s);
    const double waiting_s = fmin(work_s, a->load.hand_overs * limits->launch_s);
    const double queuing_s =
        fmin(work_s - waiting_s, fmax(d->launches - a->load.hand_overs, 0) * limits->queued_launch_s);
    const double step_s = least_step_s(&a->load, limits);
    // However little of the time is left, the work can't have taken less than its arithmetic does.
    const double rest_s = fmax(work_s - waiting_s - queuing_s, fmin(work_s / 2, d->flops / limits->flops));
    const double overlap = work_s > 0 ? work_s / (waiting_s + queuing_s + rest_s) : 0;
    parts[LAUNCHES] = overlap * (waiting_s * hand_overs + queuing_s * steps);
    parts[LINK] = latency_s * hand_overs +
                  (copy_s - latency_s) * ratio(to->link_bytes, a->load.link_bytes) * link_factor;
    parts[WORK] = overlap * rest_s * steps * ratio(least_step_s(to, limits), step_s);
}

static void place(const ob_load *load, double axes[AXES]) {
    axes[0] = log(load->step_bytes + 1);
    axes[1] = log(load->steps);
    axes[2] = log((load->step_flops + 1) / (load->step_bytes + 1));
}

ob_prediction ob_predict(const ob_anchor *anchors, size_t count, const ob_load *load, const ob_limits *limits,
                         double link_factor) {
    double here[AXES], sums[PARTS] = {0}, weights = 0, mean = 0, square = 0, noise = 0, nearest = INFINITY;
    bool below[AXES] = {false}, above[AXES] = {false}, any_alike = false;
    place(load, here);
    for (const ob_anchor *a = anchors; a < anchors + count; a++) {
        double there[AXES], parts[PARTS], distance = 2.0 * a->unlike;
        place(&a->load, there);
        for (int axis = 0; axis < AXES; axis++) {
            distance = hypot(distance, here[axis] - there[axis]);
            below[axis] |= there[axis] <= here[axis] + 0.01;
            above[axis] |= there[axis] >= here[axis] - 0.01;
        }
        any_alike |= !a->unlike;
        nearest = fmin(nearest, distance);
        scale_anchor(a, load, limits, link_factor, parts);
        const double total_s = parts[LAUNCHES] + parts[LINK] + parts[WORK], weight = pow(distance + 0.01, -4);
        weights += weight;
        mean += weight * log(total_s);
        square += weight * log(total_s) * log(total_s);
        noise += weight * log(a->time.high / a->time.low) / 2;
        for (int part = 0; part < PARTS; part++)
            sums[part] += weight * parts[part] / total_s;
    }
    mean /= weights;
    // The range grows with the anchors' own noise, with their disagreement, and with the distance to them.
    const double spread =
        exp(noise / weights + sqrt(fmax(square / weights - mean * mean, 0)) + 0.1 * nearest);
    ob_prediction p = {{exp(mean), exp(mean) / spread, exp(mean) * spread}, .outside = !any_alike};
    for (int axis = 0; axis < AXES; axis++)
        p.outside |= !below[axis] || !above[axis];
    if (sums[WORK] >= fmax(sums[LINK], sums[LAUNCHES]))
        p.bound_by =
            load->step_bytes / limits->memory > load->step_flops / limits->flops ? "memory" : "arithmetic";
    else
        p.bound_by = sums[LINK] > sums[LAUNCHES] ? "link" : "launches";
    return p;
}
