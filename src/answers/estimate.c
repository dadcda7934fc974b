#include "answers/estimate.h"

#include "answers/verdicts.h"
#include "stats/positive_fit.h"

#include <math.h>

// Fewer round trips than this can't tell the coefficients apart.
enum { LEAST_SAMPLES = 20 };

// By what factor each part of the time may be less, and more, than its estimate. A variant may pack its
// copies, launches may merge or be waited for, and a kernel may have too few threads or scatter its reads.
static const ob_estimate copies_range = {1, 1.0 / 3, 1.5}, launches_range = {1, 1.0 / 4, 4},
                         kernels_range = {1, 1.0 / 3, 10};

// The terms of the two fits.
enum { TRIP, ROOT_BYTES, BYTES };
enum { CALL, LAUNCHES, BARRIERS, CORE_TIME };

static ob_fit_sample describe_copies(double bytes) {
    return (ob_fit_sample){{[TRIP] = 1, [ROOT_BYTES] = sqrt(bytes), [BYTES] = bytes}};
}

// A GPU's variants are nearest to the fastest on threads, which has their launches. NULL if there is none.
static const ob_case *find_counted(const ob_contest *contest) {
    const ob_case *best = NULL;
    OB_EACH(c, contest->cases) {
        if (ob_plays_for(c, OB_CPU_LINEUP) && ob_candidate_threaded(&c->candidate) &&
            (!best || c->summary.time.value < best->summary.time.value))
            best = c;
    }
    return best;
}

// The least core time of any case has the least of the threads' own overhead in it.
static ob_fit_sample describe_work(const ob_gpu_model *m, const ob_contest *contest, const ob_counts *n) {
    double core_s = INFINITY;
    OB_EACH(c, contest->cases) {
        if (ob_plays_for(c, OB_CPU_LINEUP))
            core_s = fmin(core_s, c->candidate.threads * c->summary.time.value);
    }
    return (ob_fit_sample){
        {[CALL] = 1,
         [LAUNCHES] = (double)n->launches,
         [BARRIERS] = (double)n->barriers,
         [CORE_TIME] = core_s},
        fmax(n->bytes_moved / m->bandwidth, n->flops / (n->float64 ? m->float64_rate : m->float32_rate))};
}

// A variant that copies for itself doesn't show the two times apart.
static void add_samples(const ob_gpu_model *m, const ob_contest *contest, ob_fit_sample **copies,
                        ob_fit_sample **work) {
    const ob_verdict *v = ob_find_verdict(contest, OB_PAGEABLE_MEMORY);
    const ob_case *gpu = v ? ob_case_at(contest, v->gpu_case) : NULL, *counted = find_counted(contest);
    if (contest->scenario != OB_ROUND_TRIP || !gpu || !counted)
        return;
    const ob_phase_times *p = &gpu->findings.phases;
    const double share = (p->copy_in_s + p->copy_out_s) / ob_phases_s(p);
    if (!(share > 0 && share < 1))
        return;
    arrput(*copies, describe_copies(gpu->findings.counts.bytes_in + gpu->findings.counts.bytes_out));
    arrput(*work, describe_work(m, contest, &counted->findings.counts));
    arrlast(*copies).time_s = share * gpu->summary.time.value;
    arrlast(*work).time_s = (1 - share) * gpu->summary.time.value;
}

// Each workload weighs the same, however many points it has.
static void list_samples(const ob_study *record, const ob_gpu_model *m, ob_fit_sample **copies,
                         ob_fit_sample **work) {
    const char **workloads = ob_list_judged_workloads(record);
    OB_EACH(workload, workloads) {
        const size_t first = arrlenu(*work);
        OB_EACH(contest, record->contests) {
            if (ob_same((*contest)->point.workload, *workload))
                add_samples(m, *contest, copies, work);
        }
        for (size_t i = first; i < arrlenu(*work); i++)
            (*copies)[i].weight = (*work)[i].weight = 1 / (double)(arrlenu(*work) - first);
    }
    arrfree(workloads);
}

// Where the record has no barriers, they cost what launches do.
static void fit_coefficients(const ob_fit_sample *copies, const ob_fit_sample *work, ob_gpu_model *m) {
    double copying[OB_FIT_TERMS] = {1e-5, 1e-7, 1e-10}, working[OB_FIT_TERMS] = {1e-5, 1e-5, 1e-5, 1e-3};
    ob_fit_positive(copies, arrlenu(copies), copying);
    ob_fit_positive(work, arrlenu(work), working);
    bool has_barriers = false;
    OB_EACH(sample, work) {
        has_barriers |= sample->amounts[BARRIERS] > 0;
    }
    m->trip_s = copying[TRIP];
    m->root_byte_s = copying[ROOT_BYTES];
    m->byte_s = copying[BYTES];
    m->call_s = working[CALL];
    m->launch_s = working[LAUNCHES];
    m->barrier_s = working[has_barriers ? BARRIERS : LAUNCHES];
    m->core_share = working[CORE_TIME];
}

// Where the record has no ceiling for float64, that is as fast as float32.
bool ob_fit_gpu_model(const ob_study *record, ob_gpu_model *model) {
    const ob_machine *machine = &record->context.machine;
    const double float32_rate = ob_ceiling_at_largest(machine, OB_FLOAT32_RATE, OB_GPU_OWNER, 0),
                 float64_rate = ob_ceiling_at_largest(machine, OB_FLOAT64_RATE, OB_GPU_OWNER, 0);
    ob_gpu_model m = {machine->gpu.name, machine->cpu.name,
                      machine->commit,   ob_best_bandwidth(machine, OB_GPU_OWNER, 0),
                      float32_rate,      float64_rate > 0 ? float64_rate : float32_rate};
    ob_fit_sample *copies = NULL, *work = NULL;
    if (m.gpu && m.bandwidth > 0 && m.float32_rate > 0)
        list_samples(record, &m, &copies, &work);
    const bool enough = arrlen(work) >= LEAST_SAMPLES;
    if (enough) {
        fit_coefficients(copies, work, &m);
        *model = m;
    }
    arrfree(copies);
    arrfree(work);
    return enough;
}

static ob_estimate add_part(ob_estimate sum, ob_estimate range, double part_s) {
    const ob_estimate part = ob_scaled(range, part_s);
    return (ob_estimate){sum.value + part.value, sum.low + part.low, sum.high + part.high};
}

// The range is no confidence interval, so its ends go with those of the CPU's time, not in quadrature.
static ob_estimate speedup_over(const ob_case *c, ob_estimate gpu) {
    const ob_estimate cpu = c->summary.time;
    return (ob_estimate){cpu.value / gpu.value, cpu.low / gpu.high, cpu.high / gpu.low};
}

// Files from before the estimate lack the bytes to copy.
static bool estimate_at(const ob_study *study, const ob_gpu_model *m, ob_judged judged,
                        ob_estimated_point *p) {
    const ob_contest *contest = judged.contest;
    const ob_case *counted = find_counted(contest), *cpu = ob_case_at(contest, judged.verdict->cpu_case),
                  *today = ob_todays_case(contest);
    if (contest->scenario != OB_ROUND_TRIP || !counted || counted->findings.counts.bytes_to_copy == 0)
        return false;
    const ob_counts *n = &counted->findings.counts;
    const ob_fit_sample copies = describe_copies(n->bytes_to_copy), work = describe_work(m, contest, n);
    const ob_axes *axes = ob_axes_of(study, contest->point.workload);
    *p = (ob_estimated_point){
        contest->point.params, ob_intern(ob_point_name(axes, &contest->point.params, NULL).s),
        ob_place_on(ob_find_axis(axes, "size"), &contest->point.params), cpu->summary.time.value};
    p->copies_s = ob_fitted_time_s(&copies, (double[OB_FIT_TERMS]){m->trip_s, m->root_byte_s, m->byte_s});
    p->launches_s = m->call_s + m->launch_s * work.amounts[LAUNCHES] + m->barrier_s * work.amounts[BARRIERS];
    p->kernels_s = work.known_s + m->core_share * work.amounts[CORE_TIME];
    p->gpu = add_part(p->gpu, copies_range, p->copies_s);
    p->gpu = add_part(p->gpu, launches_range, p->launches_s);
    p->gpu = add_part(p->gpu, kernels_range, p->kernels_s);
    p->speedup = speedup_over(cpu, p->gpu);
    p->speedup_today = today ? speedup_over(today, p->gpu) : (ob_estimate){0};
    p->winner = ob_winner_of(p->speedup);
    return true;
}

// The first point from which that end of the speed-ups, or their middle, stays above 1; NULL if the last's
// isn't.
static const ob_estimated_point *first_lasting(const ob_estimated_point *points, int end) {
    const ob_estimated_point *first = NULL;
    OB_EACH(p, points) {
        const double speedup = end < 0 ? p->speedup.low : end > 0 ? p->speedup.high : p->speedup.value;
        first = speedup <= 1 ? NULL : first ? first : p;
    }
    return first;
}

// Nothing is said of the sizes between those that the CPU was measured at.
static void add_payoff(ob_gpu_estimate *e) {
    const ob_estimated_point *latest = first_lasting(e->points, -1), *likely = first_lasting(e->points, 0),
                             *earliest = first_lasting(e->points, 1), *last = &arrlast(e->points);
    const bool alone = arrlen(e->points) == 1;
    ob_text where = likely ? ob_format("%s %s", alone ? "at" : "from", likely->at)
                           : ob_format("%s %s", alone ? "at" : "at the largest size measured,", last->at),
            range = {""};
    if (!alone && likely) {
        range = earliest && earliest > e->points ? ob_format("not at %s", earliest[-1].at)
                : likely > e->points             ? ob_format("perhaps at every size")
                                                 : ob_format("the least measured");
        if (latest != likely)
            ob_append(&range, "; ", "%s%s", latest ? "at the latest from " : "at worst not at all",
                      latest ? latest->at : "");
        ob_append(&where, " ", "(%s)", range.s);
    }
    e->pays = ob_intern(likely ? where.s : ob_format("not %s", where.s).s);
    e->outlook =
        ob_intern(ob_format("would %s%spay %s", (likely ? latest == likely : !earliest) ? "" : "probably ",
                            likely ? "" : "not ", where.s)
                      .s);
}

ob_gpu_estimate ob_estimate_gpu(const ob_study *study, ob_judged focus) {
    const ob_parameter_point *point = &focus.contest->point;
    ob_gpu_estimate e = {study->context.gpu_model.gpu ? study->context.gpu_model : ob_recorded_gpu};
    if (!estimate_at(study, &e.model, focus, &e.own))
        return (ob_gpu_estimate){0};
    const ob_axis *size = ob_find_axis(ob_axes_of(study, point->workload), "size");
    ob_lines lines = ob_list_lines(study, point->workload, true, 1);
    const ob_line line =
        size ? ob_find_line(&lines, point, OB_ROUND_TRIP, focus.verdict->memory, size) : (ob_line){0};
    OB_EACH(each, line.verdicts) {
        ob_estimated_point p;
        if (estimate_at(study, &e.model, *each, &p))
            arrput(e.points, p);
    }
    ob_lines_free(&lines);
    if (!e.points)
        arrput(e.points, e.own);
    add_payoff(&e);
    return e;
}
