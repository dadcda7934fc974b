// What the clock includes in each scenario.
#include "worker/case.h"

#include "host/machine.h"

#include <string.h>

// Books the time since the last mark to `phase`.
static void lap(ob_case *c, ob_phase phase) {
    const double now_s = ob_now_s();
    c->clock.phase_s[phase] += now_s - c->clock.mark_s;
    c->clock.mark_s = now_s;
}

static ob_status wait_for_device(ob_case *c) {
    if (c->offload) {
        OB_TRY(c->offload->synchronise());
        c->clock.waits++;
    }
    lap(c, c->working);
    return OB_OK;
}

static ob_status convert(ob_case *c, ob_status (*conversion)(ob_run *)) {
    if (!conversion)
        return OB_OK;
    c->working = OB_CONVERT;
    OB_TRY(conversion(&c->run));
    return wait_for_device(c);
}

static ob_status compute(ob_case *c, int64_t steps) {
    c->working = OB_COMPUTE;
    OB_TRY(c->variant->step(&c->run, steps));
    c->run.steps_done += steps;
    return wait_for_device(c);
}

static ob_status copy(ob_case *c, void *to, const void *from, size_t bytes, ob_direction direction) {
    const bool in = direction == OB_TO_DEVICE;
    OB_TRY(c->staged ? ob_staged_copy(&c->staging, to, from, bytes, direction)
                     : c->offload->copy(to, from, bytes, direction));
    *(in ? &c->clock.bytes_in : &c->clock.bytes_out) += bytes;
    lap(c, in ? OB_COPY_IN : OB_COPY_OUT);
    return OB_OK;
}

ob_status ob_upload(ob_run *run, void *device, const void *host, size_t bytes) {
    OB_TRY(wait_for_device((ob_case *)run));
    return copy((ob_case *)run, device, host, bytes, OB_TO_DEVICE);
}

ob_status ob_download(ob_run *run, void *host, const void *device, size_t bytes) {
    OB_TRY(wait_for_device((ob_case *)run));
    return copy((ob_case *)run, host, device, bytes, OB_TO_HOST);
}

void ob_metric(ob_run *run, const char *name, double value) {
    ob_series *all = ((ob_case *)run)->metrics;
    for (ob_series *series = all; series < all + OB_MAX_METRICS; series++) {
        if (series->name && strcmp(series->name, name) != 0)
            continue;
        series->name = name;
        if (series->count < OB_MAX_METRIC_VALUES)
            series->values[series->count++] = value;
        return;
    }
}

void ob_metric_time(ob_run *run, const char *name) {
    ob_metric(run, name, ob_now_s() - ((ob_case *)run)->clock.start_s);
}

// Sets of buffers are masks of their indices.
static unsigned buffers_with(const ob_case *c, unsigned roles, unsigned transfers) {
    unsigned set = 0;
    for (int i = 0; i < c->problem->buffers; i++) {
        const ob_buffer *b = &c->problem->plan.buffers[i];
        if (ob_has_role(b, roles) && (!transfers || b->transfers & transfers))
            set |= 1U << i;
    }
    return set;
}

static ob_status cross_link(ob_case *c, unsigned set, ob_direction direction) {
    const bool in = direction == OB_TO_DEVICE;
    for (int i = 0; c->offload && i < c->problem->buffers; i++) {
        const ob_buffer *b = &c->problem->plan.buffers[i];
        const size_t bytes = b->bytes - (in && c->run.steps_done == 0 ? b->room_bytes : 0);
        if (set >> i & 1 && !c->variant->copies_itself)
            OB_TRY(copy(c, (in ? c->run.buffers : c->run.host)[i], (in ? c->run.host : c->run.buffers)[i],
                        bytes, direction));
    }
    return OB_OK;
}

static ob_status round_trip(ob_case *c, int64_t steps) {
    OB_TRY(cross_link(c, buffers_with(c, OB_FILLED, 0), OB_TO_DEVICE));
    OB_TRY(convert(c, c->variant->enter));
    OB_TRY(compute(c, steps));
    OB_TRY(convert(c, c->variant->leave));
    return cross_link(c, buffers_with(c, OB_HOSTED, OB_OUT_AT_END), OB_TO_HOST);
}

// What the host hands over each step has to be converted each step, on the CPU too; and so has state that
// it takes back.
static ob_status every_step(ob_case *c, int64_t steps) {
    const unsigned in_first = buffers_with(c, OB_FILLED, 0);
    const unsigned in_each = buffers_with(c, OB_FILLED, OB_IN_EACH_STEP);
    const unsigned out_each = buffers_with(c, OB_HOSTED, OB_OUT_EACH_STEP);
    const unsigned out_last = out_each | buffers_with(c, OB_HOSTED, OB_OUT_AT_END);
    const bool state_leaves = buffers_with(c, 1 << OB_STATE, OB_OUT_EACH_STEP);
    for (int64_t step = 1; step <= steps; step++) {
        OB_TRY(cross_link(c, step == 1 ? in_first : in_each, OB_TO_DEVICE));
        if (step == 1 || in_each)
            OB_TRY(convert(c, c->variant->enter));
        OB_TRY(compute(c, 1));
        if (step == steps || state_leaves)
            OB_TRY(convert(c, c->variant->leave));
        OB_TRY(cross_link(c, step == steps ? out_last : out_each, OB_TO_HOST));
    }
    return OB_OK;
}

static void start_clock(ob_case *c) {
    c->run.passes = c->run.launches = c->run.barriers = c->run.steps_done = 0;
    c->run.items = c->run.bytes = c->run.flops = c->run.bytes_in = c->run.bytes_out = 0;
    const double now_s = ob_now_s();
    c->clock = (ob_timing){.start_s = now_s, .mark_s = now_s};
}

// Only the device knows how many barriers its resident kernels pass, so it counts them. The count is cleared
// and read outside the clock.
static ob_status clear_device_barriers(ob_case *c) {
    const uint64_t zero = 0;
    if (!c->offload || (c->run.device_barriers && !c->run.ran_resident))
        return OB_OK;
    if (!c->run.device_barriers) {
        const double allocate_s = c->allocate_s; // this word is no part of the variant's set-up
        OB_TRY(ob_scratch(&c->run, sizeof zero, (void **)&c->run.device_barriers));
        c->allocate_s = allocate_s;
        c->device_bytes -= sizeof zero;
        OB_TRY(c->offload->synchronise());
    }
    c->run.ran_resident = false;
    return c->offload->copy(c->run.device_barriers, &zero, sizeof zero, OB_TO_DEVICE);
}

static ob_status add_device_barriers(ob_case *c) {
    uint64_t count = 0;
    if (c->run.ran_resident)
        OB_TRY(c->offload->copy(&count, c->run.device_barriers, sizeof count, OB_TO_HOST));
    c->run.barriers += (int64_t)count;
    return OB_OK;
}

ob_status ob_case_run(ob_case *c, int64_t steps, ob_timing *timing) {
    if (c->run.scenario == OB_RESIDENT) {
        start_clock(c);
        OB_TRY(convert(c, c->variant->enter));
    }
    OB_TRY(clear_device_barriers(c));
    start_clock(c);
    OB_TRY(c->run.scenario == OB_RESIDENT     ? compute(c, steps)
           : c->run.scenario == OB_ROUND_TRIP ? round_trip(c, steps)
                                              : every_step(c, steps));
    *timing = c->clock;
    timing->total_s = c->clock.mark_s - c->clock.start_s;
    return add_device_barriers(c);
}

ob_status ob_case_collect(ob_case *c) {
    unsigned left_behind = buffers_with(c, OB_HOSTED, 0);
    if (c->run.scenario == OB_RESIDENT)
        OB_TRY(convert(c, c->variant->leave));
    else
        left_behind &= ~buffers_with(c, OB_HOSTED, OB_OUT_AT_END);
    for (int i = 0; ob_case_mirrors(c) && i < c->problem->buffers; i++)
        if (left_behind >> i & 1)
            OB_TRY(ob_case_copy_untimed(c, c->run.host[i], c->run.buffers[i],
                                        c->problem->plan.buffers[i].bytes, OB_TO_HOST));
    return OB_OK;
}

void *const *ob_case_result(const ob_case *c) {
    return c->offload ? c->run.host : c->run.buffers;
}
