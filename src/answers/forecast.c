#include "answers/forecast.h"

#include "model/problem.h"
#include "model/registry.h"

#include <math.h>

// One candidate's measurements.
typedef struct series {
    ob_candidate candidate;
    ob_measured_point *points;
    double largest_bytes,
        held_share; // the buffers at its largest point, and how much it held for each byte of them
    bool float64;
} series;

void ob_loads_free(ob_loads *loads) {
    arrfree(loads->all);
    shfree(loads->by_key);
}

// The question is about the run's machine, so it doesn't matter whether the point would fit in this one.
static ob_status find_load(const ob_parameter_point *point, ob_scenario scenario, ob_load *load) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(point->workload, &workload));
    ob_problem p;
    const ob_status status = ob_problem_plan(&p, workload, &point->params, (ob_paths){0}, false);
    const double steps = (double)p.steps;
    *load = (ob_load){steps,
                      scenario == OB_EVERY_STEP ? steps : 1,
                      ob_problem_link_bytes(&p, scenario),
                      p.plan.pass_bytes,
                      p.plan.step_flops,
                      (double)ob_problem_bytes(&p, OB_ANY_ROLE)};
    // A workload whose data decides its passes declares none, and its buffers have to tell its size.
    if (load->step_bytes == 0)
        load->step_bytes = load->held_bytes;
    ob_problem_close(&p);
    return status == OB_TOO_BIG ? OB_OK : status;
}

static ob_status recall_load(const ob_parameter_point *point, ob_scenario scenario, ob_loads *loads,
                             ob_load *load) {
    const ob_text key = ob_contest_key(point, scenario);
    const ptrdiff_t place = ob_look_up(loads->by_key, key.s);
    if (place >= 0) {
        *load = loads->all[place];
        return OB_OK;
    }
    OB_TRY(find_load(point, scenario, load));
    (void)ob_place_in(&loads->by_key, key.s);
    arrput(loads->all, *load);
    return OB_OK;
}

// Of a size with several sides, the longest over the shortest.
static double slenderness(const ob_params *params, const ob_axis *size) {
    const char **sides = size ? size->params : NULL;
    double shortest = INFINITY, longest = 1;
    OB_EACH(side, sides) {
        shortest = fmin(shortest, fmax((double)ob_params_count(params, *side), 1));
        longest = fmax(longest, (double)ob_params_count(params, *side));
    }
    return longest / shortest;
}

// The prediction knows what the axes do to the time. Of other parameters it knows only what they do to the
// load.
static int count_unlike(const ob_params *asked, const ob_params *measured, const ob_axes *axes) {
    const ob_params rest = ob_params_off_axes(asked, axes);
    const ob_axis *size = ob_find_axis(axes, "size");
    int unlike = fabs(log2(slenderness(asked, size) / slenderness(measured, size))) > 2;
    for (const ob_setting *s = rest.settings; s < rest.settings + rest.count; s++)
        unlike += !ob_values_equal(&s->value, ob_params_find(measured, s->name));
    return unlike;
}

static double side_rate(const ob_machine *machine, ob_ceiling_kind kind, const char *owner, int threads) {
    return kind == OB_COPY_BANDWIDTH ? ob_best_bandwidth(machine, owner, threads)
                                     : ob_ceiling_at_largest(machine, kind, owner, threads);
}

// Where it wasn't measured for these threads, they reach at most what all do, and as many times what one
// does. A rate that no case needed sets no limit.
static double rate_for(const ob_context *context, ob_ceiling_kind kind, const ob_candidate *c) {
    const ob_machine *machine = &context->machine;
    const bool on_gpu = c->device == OB_ON_GPU;
    const double own =
        side_rate(machine, kind, on_gpu ? OB_GPU_OWNER : OB_CPU_OWNER, on_gpu ? 0 : c->threads);
    const double all = on_gpu ? 0 : side_rate(machine, kind, OB_CPU_OWNER, context->threads),
                 one = on_gpu ? 0 : side_rate(machine, kind, OB_CPU_OWNER, 1);
    return own > 0 ? own : fmin(all > 0 ? all : INFINITY, one > 0 ? c->threads * one : INFINITY);
}

static ob_limits find_limits(const ob_context *context, const series *s) {
    const ob_machine *machine = &context->machine;
    const ob_candidate *c = &s->candidate;
    const bool on_gpu = c->device == OB_ON_GPU;
    const char *backend = ob_backend_of(c);
    const double launch_s = ob_ceiling_at_largest(machine, OB_LAUNCH_TIME, backend, on_gpu ? 0 : c->threads);
    const double queued_s = on_gpu ? ob_ceiling_at_largest(machine, OB_QUEUED_LAUNCH_TIME, backend, 0) : 0;
    return (ob_limits){rate_for(context, OB_COPY_BANDWIDTH, c),
                       rate_for(context, s->float64 ? OB_FLOAT64_RATE : OB_FLOAT32_RATE, c), launch_s,
                       queued_s > 0 ? queued_s : launch_s,
                       on_gpu ? ob_ceiling_at_largest(machine, OB_LINK_BOTH, OB_GPU_OWNER, 0) : 0};
}

// Only pinned memory gains all that a faster link offers. Staged copies soon meet the CPU's memory, which
// they cross three times; direct ones are bound by one thread already.
static double link_factor(const ob_context *context, const ob_question *q, const ob_candidate *c) {
    const ob_machine *machine = &context->machine;
    if (q->link_gbs == 0 || c->device != OB_ON_GPU || q->scenario == OB_RESIDENT)
        return 1;
    const bool pinned = c->memory == OB_PINNED_MEMORY, staged = c->copy == OB_STAGED_COPY;
    const double reached = pinned ? ob_ceiling_at_largest(machine, OB_LINK_IN, OB_GPU_OWNER, 0)
                                  : ob_ceiling_at_largest(machine, staged ? OB_STAGED_IN : OB_DIRECT_IN,
                                                          ob_backend_of(c), staged ? c->threads : 0);
    const double copying = ob_ceiling_at_largest(machine, OB_COPY_BANDWIDTH, OB_CPU_OWNER, context->threads);
    const double host_allows = pinned ? INFINITY : staged ? fmax(reached, copying / 3) : reached;
    return reached > 0 ? reached / fmin(host_allows, 1e9 * q->link_gbs) : 1;
}

// The phases are means. Scaling them to the median keeps an outlier out.
static ob_measured_point measure_of(const ob_case *c) {
    const ob_phase_times *p = &c->findings.phases;
    const ob_counts *n = &c->findings.counts;
    const double copy_s = p->copy_in_s + p->copy_out_s, work_s = p->convert_s + p->compute_s;
    const double time_s = c->summary.time.value, copy_share = copy_s > 0 ? copy_s / (copy_s + work_s) : 0;
    return (ob_measured_point){.time = c->summary.time,
                               .demand = {n->bytes_in + n->bytes_out, n->flops, (double)n->launches,
                                          copy_share * time_s, (1 - copy_share) * time_s}};
}

// A round trip's compute phase is a resident run too, and far more of those are measured with many steps.
// False for a variant that copies for itself.
static bool make_resident(const ob_case *c, ob_measured_point *m, ob_candidate *candidate) {
    const ob_phase_times *p = &c->findings.phases;
    if ((m->demand.copy_s == 0 && m->demand.link_bytes > 0) || p->compute_s <= 0)
        return false;
    const double work_s = m->demand.work_s * p->compute_s / (p->compute_s + p->convert_s);
    const double share = work_s / m->time.value;
    m->time = (ob_estimate){work_s, share * m->time.low, share * m->time.high};
    m->demand = (ob_demand){0, m->demand.flops, m->demand.launches, 0, work_s};
    candidate->copy = OB_NO_COPY;
    candidate->threads = candidate->device == OB_ON_GPU ? 1 : candidate->threads;
    return true;
}

static void add_point(series **all, const ob_candidate *candidate, const ob_case *c, ob_measured_point m) {
    series *own = NULL;
    OB_EACH(s, *all) {
        own = ob_candidates_equal(&s->candidate, candidate) ? s : own;
    }
    if (!own) {
        arrput(*all, ((series){.candidate = *candidate, .float64 = c->findings.counts.float64}));
        own = &arrlast(*all);
    }
    arrput(own->points, m);
    if (m.load.held_bytes > own->largest_bytes) {
        own->largest_bytes = m.load.held_bytes;
        own->held_share = (double)c->findings.counts.bytes_held / m.load.held_bytes;
    }
}

// The cases that show the scaling with threads are all of one size, and so say nothing of another.
static ob_status add_contest(const ob_study *study, const ob_question *q, const ob_contest *contest,
                             ob_loads *loads, series **all) {
    const bool stands_in = q->scenario == OB_RESIDENT && contest->scenario == OB_ROUND_TRIP;
    if (!ob_same(contest->point.workload, q->point.workload) ||
        (contest->scenario != q->scenario && !stands_in))
        return OB_OK;
    ob_load load = {0};
    const int unlike =
        count_unlike(&q->point.params, &contest->point.params, ob_axes_of(study, q->point.workload));
    OB_EACH(c, contest->cases) {
        if (!ob_case_ranked(c) || c->origin == OB_SCALING)
            continue;
        ob_candidate candidate = c->candidate;
        ob_measured_point m = measure_of(c);
        if (candidate.device == OB_ON_GPU && q->scenario == OB_RESIDENT)
            candidate.memory = q->memory;
        if ((candidate.device == OB_ON_GPU && candidate.memory != q->memory) ||
            (stands_in && !make_resident(c, &m, &candidate)))
            continue;
        if (load.steps == 0)
            OB_TRY(recall_load(&contest->point, q->scenario, loads, &load));
        m.load = load;
        m.unlike = unlike;
        add_point(all, &candidate, c, m);
    }
    return OB_OK;
}

static ob_bound largest_part(const ob_prediction *p) {
    const double parts_s[OB_BOUNDS] = {[OB_LINK_BOUND] = p->link_s,
                                       [OB_MEMORY_BOUND] = p->memory_s,
                                       [OB_ARITHMETIC_BOUND] = p->arithmetic_s,
                                       [OB_LAUNCH_BOUND] = p->launches_s};
    for (ob_bound bound = OB_LINK_BOUND; bound < OB_BOUNDS; bound++)
        if (parts_s[bound] >= p->time.value / 2)
            return bound;
    return OB_NO_BOUND;
}

// A variant that holds less than the buffers streams them, at any size. One that holds nothing has its
// runtime allocate them.
static ob_forecast forecast_of(const ob_context *context, const ob_question *q, const ob_load *load,
                               const series *s) {
    const ob_limits limits = find_limits(context, s);
    const ob_prediction p =
        ob_predict(s->points, arrlenu(s->points), load, &limits, link_factor(context, q, &s->candidate));
    const double held_bytes = s->held_share == 0  ? load->held_bytes
                              : s->held_share < 1 ? s->held_share * s->largest_bytes
                                                  : s->held_share * load->held_bytes;
    const double room_bytes = (double)context->machine.gpu.memory_bytes;
    return (ob_forecast){
        s->candidate,     p.time,
        largest_part(&p), p.outside,
        held_bytes,       s->candidate.device == OB_ON_CPU || room_bytes == 0 || held_bytes <= room_bytes};
}

ob_status ob_list_forecasts(const ob_study *study, const ob_question *q, ob_loads *loads,
                            ob_forecast **forecasts) {
    series *all = NULL;
    ob_load load;
    *forecasts = NULL;
    ob_status status = recall_load(&q->point, q->scenario, loads, &load);
    OB_EACH(contest, study->contests) {
        if (status == OB_OK)
            status = add_contest(study, q, *contest, loads, &all);
    }
    OB_EACH(s, all) {
        if (status == OB_OK)
            arrput(*forecasts, forecast_of(&study->context, q, &load, s));
        arrfree(s->points);
    }
    arrfree(all);
    return status;
}

// By the top of the range, so that a variant doesn't win on the strength of a far extrapolation.
ob_forecast *ob_best_forecast(ob_forecast *forecasts, ob_place device) {
    ob_forecast *best = NULL;
    OB_EACH(each, forecasts) {
        if (each->candidate.device == device && each->fits && (!best || each->time.high < best->time.high))
            best = each;
    }
    return best;
}
