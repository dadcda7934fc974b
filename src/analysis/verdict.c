#include "analysis/verdict.h"

#include <math.h>
#include <stdbool.h>

const char *ob_winner(ob_estimate speedup) {
    const bool close = speedup.value <= 1.05 && speedup.value >= 1 / 1.05;
    if (close || (speedup.low <= 1 && speedup.high >= 1))
        return "tie";
    return speedup.value > 1 ? "gpu" : "cpu";
}

static double least_time_s(double amount, double rate) {
    return rate > 0 ? amount / rate : 0;
}

ob_bound ob_find_bound(const ob_demand *d, const ob_limits *limits) {
    const double link_s =
        least_time_s(d->bytes_in, limits->link_in) + least_time_s(d->bytes_out, limits->link_out);
    if (d->copy_s > d->work_s)
        return (ob_bound){"link", link_s / d->copy_s};
    const double waited = fmin(d->waits, d->launches);
    const ob_bound floors[] = {
        {"arithmetic", least_time_s(d->flops, limits->flops)},
        {"launches", waited * limits->launch_s + (d->launches - waited) * limits->queued_launch_s},
        {"link", d->copy_s == 0 ? least_time_s(d->bytes_in + d->bytes_out, limits->link_both) : 0},
    };
    ob_bound highest = floors[0];
    for (size_t i = 1; i < sizeof floors / sizeof *floors; i++)
        if (floors[i].share > highest.share)
            highest = floors[i];
    const double memory_s = least_time_s(d->memory_bytes, limits->memory);
    const bool explained = d->in_cache && highest.share >= OB_TELLING_SHARE * d->work_s;
    if (memory_s > highest.share && !explained)
        highest = (ob_bound){"memory", memory_s};
    return (ob_bound){highest.by, highest.share / d->work_s};
}
