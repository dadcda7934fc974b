// What the clock includes in each scenario.
#include "worker/case.h"

#include "core/machine.h"

typedef struct clock_state {
    ob_timing *timing;
    double mark_s;
} clock_state;

// Books the time since the last mark to `phase`.
static void lap(clock_state *clock, ob_phase phase) {
    const double now_s = ob_now_s();
    clock->timing->phase_s[phase] += now_s - clock->mark_s;
    clock->mark_s = now_s;
}

static ob_status wait_for_device(const ob_case *c, clock_state *clock, ob_phase phase) {
    if (c->offload) {
        OB_TRY(c->offload->synchronise());
        clock->timing->waits++;
    }
    lap(clock, phase);
    return OB_OK;
}

static ob_status convert(ob_case *c, ob_status (*conversion)(ob_run *), clock_state *clock) {
    if (!conversion)
        return OB_OK;
    OB_TRY(conversion(&c->run));
    return wait_for_device(c, clock, OB_CONVERT);
}

static ob_status compute(ob_case *c, int64_t steps, clock_state *clock) {
    OB_TRY(c->variant->step(&c->run, steps));
    return wait_for_device(c, clock, OB_COMPUTE);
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

static ob_status cross_link(const ob_case *c, unsigned set, ob_direction direction, clock_state *clock) {
    const bool in = direction == OB_TO_DEVICE;
    for (int i = 0; c->offload && i < c->problem->buffers; i++) {
        if (!(set >> i & 1))
            continue;
        const size_t bytes = c->problem->plan.buffers[i].bytes;
        *(in ? &clock->timing->bytes_in : &clock->timing->bytes_out) += bytes;
        if (c->variant->copies_itself)
            continue;
        void *to = (in ? c->run.buffers : c->run.host)[i];
        const void *from = (in ? c->run.host : c->run.buffers)[i];
        OB_TRY(c->staged ? ob_staged_copy(&c->staging, to, from, bytes, direction)
                         : c->offload->copy(to, from, bytes, direction));
        lap(clock, in ? OB_COPY_IN : OB_COPY_OUT);
    }
    return OB_OK;
}

static ob_status round_trip(ob_case *c, int64_t steps, clock_state *clock) {
    OB_TRY(cross_link(c, buffers_with(c, OB_FILLED, 0), OB_TO_DEVICE, clock));
    OB_TRY(convert(c, c->variant->enter, clock));
    OB_TRY(compute(c, steps, clock));
    OB_TRY(convert(c, c->variant->leave, clock));
    return cross_link(c, buffers_with(c, OB_HOSTED, OB_OUT_AT_END), OB_TO_HOST, clock);
}

// What the host hands over each step has to be converted each step, on the CPU too; and so has state that
// it takes back.
static ob_status every_step(ob_case *c, int64_t steps, clock_state *clock) {
    const unsigned in_first = buffers_with(c, OB_FILLED, 0);
    const unsigned in_each = buffers_with(c, OB_FILLED, OB_IN_EACH_STEP);
    const unsigned out_each = buffers_with(c, OB_HOSTED, OB_OUT_EACH_STEP);
    const unsigned out_last = out_each | buffers_with(c, OB_HOSTED, OB_OUT_AT_END);
    const bool state_leaves = buffers_with(c, 1 << OB_STATE, OB_OUT_EACH_STEP);
    for (int64_t step = 1; step <= steps; step++) {
        OB_TRY(cross_link(c, step == 1 ? in_first : in_each, OB_TO_DEVICE, clock));
        if (step == 1 || in_each)
            OB_TRY(convert(c, c->variant->enter, clock));
        OB_TRY(compute(c, 1, clock));
        if (step == steps || state_leaves)
            OB_TRY(convert(c, c->variant->leave, clock));
        OB_TRY(cross_link(c, step == steps ? out_last : out_each, OB_TO_HOST, clock));
    }
    return OB_OK;
}

ob_status ob_case_run(ob_case *c, int64_t steps, ob_timing *timing) {
    clock_state clock = {timing, 0};
    *timing = (ob_timing){0};
    if (c->run.scenario == OB_RESIDENT) {
        OB_TRY(convert(c, c->variant->enter, &clock));
        *timing = (ob_timing){0};
        c->run.passes = c->run.launches = 0;
    }
    const double start_s = clock.mark_s = ob_now_s();
    OB_TRY(c->run.scenario == OB_RESIDENT     ? compute(c, steps, &clock)
           : c->run.scenario == OB_ROUND_TRIP ? round_trip(c, steps, &clock)
                                              : every_step(c, steps, &clock));
    timing->total_s = clock.mark_s - start_s;
    return OB_OK;
}

ob_status ob_case_collect(ob_case *c) {
    ob_timing ignored = {0};
    clock_state clock = {&ignored, 0};
    unsigned left_behind = buffers_with(c, OB_HOSTED, 0);
    if (c->run.scenario == OB_RESIDENT)
        OB_TRY(convert(c, c->variant->leave, &clock));
    else
        left_behind &= ~buffers_with(c, OB_HOSTED, OB_OUT_AT_END);
    return cross_link(c, left_behind, OB_TO_HOST, &clock);
}

void *const *ob_case_result(const ob_case *c) {
    return c->offload ? c->run.host : c->run.buffers;
}
