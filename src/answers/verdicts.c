#include "answers/verdicts.h"

#include "answers/causes.h"

#include <math.h>

// A single round may have been this much too slow, with nothing to show it.
static const double unseen_disturbance = 2.5;

bool ob_plays_for(const ob_case *c, ob_lineup lineup) {
    return ob_case_ranked(c) && c->candidate.device == lineup.device &&
           (lineup.device == OB_ON_CPU || c->candidate.memory == lineup.memory);
}

static bool is_better(const ob_case *c, const ob_case *best) {
    if (!best || (ob_case_rounds(c) > 1) != (ob_case_rounds(best) > 1))
        return !best || ob_case_rounds(c) > 1;
    return c->summary.time.value < best->summary.time.value;
}

const ob_case *ob_leader(const ob_contest *contest, ob_lineup lineup) {
    const ob_case *cases = contest ? contest->cases : NULL, *best = NULL;
    OB_EACH(c, cases) {
        best = ob_plays_for(c, lineup) && is_better(c, best) ? c : best;
    }
    return best;
}

ob_estimate ob_cautious_time(const ob_case *c) {
    ob_estimate time = c->summary.time;
    if (ob_case_rounds(c) == 1)
        time.low = fmin(time.low, time.value / unseen_disturbance);
    return time;
}

ob_estimate ob_speedup(const ob_case *cpu, const ob_case *gpu) {
    return ob_estimate_ratio(ob_cautious_time(cpu), ob_cautious_time(gpu));
}

ob_winner ob_winner_of(ob_estimate speedup) {
    return speedup.low > OB_MARGIN ? OB_GPU_WINS : speedup.high < 1 / OB_MARGIN ? OB_CPU_WINS : OB_TIE;
}

bool ob_is_level(ob_estimate speedup) {
    return speedup.low >= 1 / OB_MARGIN && speedup.high <= OB_MARGIN;
}

bool ob_is_first_port(const ob_case *c) {
    return ob_same(c->candidate.variant, "omp/plain") ||
           (ob_same(c->candidate.variant, "omp-target/plain") && c->candidate.copy != OB_STAGED_COPY);
}

static const ob_case *find_first_port(const ob_contest *contest, ob_lineup lineup) {
    const ob_case *best = NULL;
    OB_EACH(c, contest->cases) {
        best = ob_plays_for(c, lineup) && ob_is_first_port(c) && is_better(c, best) ? c : best;
    }
    return best;
}

static ob_text explain(const ob_verdict *v, const ob_case *cpu, const ob_case *gpu) {
    const bool cpu_wins = v->winner == OB_CPU_WINS;
    const ob_estimate s = v->speedup, lead = cpu_wins ? (ob_estimate){1 / s.value, 1 / s.high, 1 / s.low} : s;
    const char *opening = cpu_wins                   ? "The CPU wins by"
                          : v->winner == OB_GPU_WINS ? "The GPU wins by"
                          : ob_is_level(s)           ? "A tie, with the GPU at"
                                                     : "No clear winner, with the GPU at";
    ob_text text =
        ob_format("%s %s× (%s to %s): %s, and %s.", opening, ob_figure_text(lead.value).s,
                  ob_figure_text(lead.low).s, ob_figure_text(lead.high).s,
                  ob_describe_case(cpu_wins ? cpu : gpu).s, ob_describe_case(cpu_wins ? gpu : cpu).s);
    const ob_text disturbance = ob_disturbance_text(cpu->summary.flags | gpu->summary.flags);
    if (*disturbance.s)
        ob_append(&text, " ", "%s", disturbance.s);
    return text;
}

// A run's first time has the cost of loading kernels and faulting pages in.
static double setup_s(const ob_case *c) {
    const ob_setup_times *s = &c->findings.setup;
    return s->allocate_s + s->pin_s + s->prepare_s + fmax(s->first_run_s - c->summary.time.value, 0);
}

static ob_verdict make_verdict(const ob_contest *contest, const ob_context *context, const ob_case *cpu,
                               const ob_case *gpu) {
    const ob_machine *machine = &context->machine;
    const int cores = machine->allowed_cores ? machine->allowed_cores : machine->cpu.cores;
    ob_verdict v = {.memory = (gpu ? gpu : cpu)->candidate.memory,
                    .winner = OB_NO_GPU_MEASURED,
                    .cpu_case = (int)(cpu - contest->cases),
                    .gpu_case = gpu ? (int)(gpu - contest->cases) : -1,
                    .cores_used = cpu->candidate.threads < cores ? cpu->candidate.threads : cores,
                    .cores_present = machine->cpu.cores,
                    .origin = (gpu ? gpu : cpu)->origin};
    if (!gpu) {
        v.reason = ob_intern(ob_format("No GPU was measured; on the CPU, %s.", ob_describe_case(cpu).s).s);
        return v;
    }
    v.speedup = ob_speedup(cpu, gpu);
    v.winner = ob_winner_of(v.speedup);
    v.reason = ob_intern(explain(&v, cpu, gpu).s);
    if (v.winner == OB_GPU_WINS) {
        v.startup_s = context->startup_s + fmax(setup_s(gpu) - setup_s(cpu), 0);
        const double runs = ceil(v.startup_s / (cpu->summary.time.value - gpu->summary.time.value));
        v.runs_to_repay = (int64_t)fmin(fmax(runs, 1), 1e18);
    }
    const ob_case *start = find_first_port(contest, OB_CPU_LINEUP),
                  *port = find_first_port(contest, (ob_lineup){OB_ON_GPU, v.memory});
    if (start && port)
        v.first_port = ob_speedup(start, port);
    return v;
}

ob_verdict *ob_list_verdicts(const ob_contest *contest, const ob_context *context) {
    const ob_case *cpu = ob_leader(contest, OB_CPU_LINEUP);
    ob_verdict *verdicts = NULL;
    for (ob_host_memory memory = 0; cpu && memory < OB_HOST_MEMORIES; memory++) {
        const ob_case *gpu = ob_leader(contest, (ob_lineup){OB_ON_GPU, memory});
        if (gpu)
            arrput(verdicts, make_verdict(contest, context, cpu, gpu));
    }
    if (cpu && !verdicts)
        arrput(verdicts, make_verdict(contest, context, cpu, NULL));
    return verdicts;
}

ob_ratio *ob_list_ratios(const ob_contest *contest) {
    ob_ratio *ratios = NULL;
    OB_EACH(c, contest->cases) {
        ob_candidate other = c->candidate;
        if (c->outcome != OB_CASE_OK || other.device != OB_ON_GPU ||
            !ob_same(ob_backend_of(&other), "omp-target"))
            continue;
        const char *strategy = ob_strategy_of(&other);
        other.variant = ob_intern(ob_format("cuda/%s", strategy).s);
        const ob_case *twin = ob_find_case(contest, &other);
        if (twin && twin->outcome == OB_CASE_OK)
            arrput(ratios, ((ob_ratio){strategy, other.memory, other.copy, c->origin,
                                       ob_estimate_ratio(twin->summary.time, c->summary.time)}));
    }
    return ratios;
}

void ob_judge_contest(ob_contest *contest, const ob_context *context) {
    arrfree(contest->verdicts);
    arrfree(contest->ratios);
    contest->verdicts = ob_list_verdicts(contest, context);
    contest->ratios = ob_list_ratios(contest);
}
