#include "answers/sentences.h"

#include "answers/causes.h"
#include "answers/money.h"
#include "answers/verdicts.h"

#include <math.h>

static void say(ob_sentence **lines, const char *topic, ob_text text) {
    if (*text.s)
        arrput(*lines, ((ob_sentence){topic, ob_intern(text.s)}));
}

// "8.0× faster than", "1.6× slower than", or "level with"
static ob_text relation(ob_estimate speedup) {
    if (speedup.value < OB_MARGIN && speedup.value > 1 / OB_MARGIN)
        return ob_format("about level with");
    const bool faster = speedup.value > 1;
    return ob_format("%s%s %s than", ob_winner_of(speedup) == OB_TIE ? "perhaps " : "",
                     ob_factor_text(faster ? speedup.value : 1 / speedup.value).s,
                     faster ? "faster" : "slower");
}

// "omp/plain, 1.20 ms"
static ob_text case_text(const ob_study *study, const ob_case *c) {
    const bool fewer = ob_candidate_threaded(&c->candidate) && c->candidate.threads != study->context.threads;
    return ob_format(
        "%s%s, %s%s", c->candidate.variant,
        fewer ? ob_format(" on %d thread%s", c->candidate.threads, c->candidate.threads > 1 ? "s" : "").s
              : "",
        ob_time_text(c, "about ").s, c->outcome == OB_CASE_INEXACT ? ", inexact" : "");
}

static const char *setting_words(const ob_workload_answer *a) {
    const bool pinned = a->memory == OB_PINNED_MEMORY;
    switch (a->scenario) {
    case OB_RESIDENT: return "With the data kept there";
    case OB_ROUND_TRIP: return pinned ? "With copies from pinned memory" : "Copies included";
    default: return pinned ? "With copies from pinned memory at every step" : "With copies at every step";
    }
}

static ob_text tell_verdict(const ob_evidence *e, const ob_workload_answer *a) {
    if (a->estimate.model.gpu)
        return ob_format("No GPU was measured. By estimate, and copies included, the %s %s.",
                         a->estimate.model.gpu, a->estimate.outlook);
    if (!e->gpu)
        return ob_format("No GPU was measured, so this only ranks the CPU variants.");
    const bool level = e->payoff.best.verdict->winner == OB_TIE;
    return ob_format("%s, the GPU %s %s.", setting_words(a),
                     e->payoff.pays ? "pays"
                     : level        ? "doesn't clearly pay"
                                    : "doesn't pay",
                     e->payoff.where);
}

static ob_text tell_cpu_alone(const ob_study *study, const ob_evidence *e, const ob_workload_answer *a) {
    if (e->today && e->today->outcome == OB_CASE_OK && a->today.time.value < OB_MARGIN * a->cpu.time.value)
        return ob_format("At %s, today's code (%s) is as fast as any on the CPU.", a->at,
                         case_text(study, e->today).s);
    if (!e->today)
        return ob_format("At %s, the best on the CPU is %s.", a->at, case_text(study, e->cpu).s);
    return ob_format("At %s, the best on the CPU (%s) is %s today's code (%s).", a->at,
                     case_text(study, e->cpu).s, relation(ob_estimate_ratio(a->today.time, a->cpu.time)).s,
                     case_text(study, e->today).s);
}

static ob_text tell_gain(const ob_study *study, const ob_evidence *e, const ob_workload_answer *a) {
    if (!e->gpu)
        return tell_cpu_alone(study, e, a);
    ob_text text = ob_format("At %s, the GPU (%s) is", a->at, case_text(study, e->gpu).s);
    const bool today_is_best = ob_same(a->today.name, a->cpu.name);
    if (e->today && !today_is_best)
        ob_append(&text, " ", "%s today's code (%s), %s", relation(a->speedup_today).s,
                  case_text(study, e->today).s,
                  a->speedup_today.value > 1 && a->speedup.value < 1 ? "but" : "and");
    ob_append(&text, " ", "%s %s (%s).", relation(a->speedup).s,
              today_is_best ? "today's code, which is the best on the CPU" : "the best on the CPU",
              case_text(study, e->cpu).s);
    if (a->best.speedup.low > a->speedup.high)
        ob_append(&text, " ", "It does best at %s: %s the best CPU.", a->best.at,
                  relation(a->best.speedup).s);
    return text;
}

static ob_text tell_why(const ob_evidence *e) {
    const ob_phase_times p = e->gpu ? e->gpu->findings.phases : (ob_phase_times){0};
    const ob_text gpu = e->gpu ? ob_cause_text(e->gpu) : (ob_text){""}, cpu = ob_cause_text(e->cpu);
    ob_text text = {""};
    if (p.copy_in_s + p.copy_out_s > 0)
        text = ob_format("Copies take %.0f%% of the GPU's time.",
                         100 * (p.copy_in_s + p.copy_out_s) / ob_phases_s(&p));
    const bool alike = ob_same(gpu.s, cpu.s);
    if (*gpu.s)
        ob_append(&text, " ", "%s %s.", alike ? "Both sides are" : "The GPU is", gpu.s);
    if (*cpu.s && !alike)
        ob_append(&text, " ", "The CPU is %s.", cpu.s);
    const ob_text disturbance =
        ob_disturbance_text(e->cpu->summary.flags | (e->gpu ? e->gpu->summary.flags : 0));
    if (*disturbance.s)
        ob_append(&text, " ", "%s", disturbance.s);
    return text;
}

static ob_text tell_change(const ob_evidence *e, const ob_change *c) {
    if (c->kind == OB_TUNE_CPU)
        return ob_format("Tune the CPU's code%s: %s gains %s on today's.", e->gpu ? " instead" : "",
                         e->cpu->candidate.variant, ob_factor_text(c->gain).s);
    return ob_format("%s: that gains %s, and at %s it is then %s the best CPU.",
                     c->kind == OB_KEEP_DATA ? "Keep the data on the GPU" : "Pin the host's memory",
                     ob_factor_text(c->gain).s, ob_seconds_text(c->time_s).s, relation(c->speedup).s);
}

static ob_text tell_startup(const ob_verdict *v) {
    if (v->runs_to_repay == 0)
        return (ob_text){""};
    return ob_format("Starting the GPU takes %s more, which %s such run%s.", ob_seconds_text(v->startup_s).s,
                     ob_grouped_text(v->runs_to_repay).s, v->runs_to_repay > 1 ? "s repay" : " repays");
}

static ob_text tell_cost(ob_price price, const ob_evidence *e, const ob_workload_answer *a) {
    if (!ob_is_price(price))
        return (ob_text){""};
    const ob_estimate gpu_s = e->gpu ? a->gpu.time : a->estimate.own.gpu;
    ob_text text = ob_format("At %s, %s", a->at, ob_cost_text(price, a->cpu.time.value, gpu_s, !e->gpu).s);
    if (e->gpu)
        ob_append(&text, " ", "%s", ob_saving_text(price, e->saving).s);
    return text;
}

static ob_text joules_text(double joules, bool assumed) {
    return joules > 0 ? ob_format("%s%s", ob_quantity_text(joules, "J").s, assumed ? " (assumed)" : "")
                      : ob_format("unknown");
}

static ob_text tell_energy(const ob_evidence *e) {
    const ob_energy cpu = e->cpu->energy, gpu = e->gpu ? e->gpu->energy : (ob_energy){0};
    if (!cpu.metered && !gpu.metered)
        return (ob_text){""};
    ob_text text = ob_format("One run on the CPU: %s.", joules_text(cpu.cpu_joules, cpu.cpu_assumed).s);
    if (e->gpu)
        ob_append(&text, " ", "On the GPU: %s, as the GPU's part is %s and its host's %s.",
                  joules_text(ob_case_joules(e->gpu), false).s, joules_text(gpu.gpu_joules, false).s,
                  joules_text(gpu.cpu_joules, gpu.cpu_assumed).s);
    if (cpu.cpu_joules == 0)
        ob_append(&text, " ", "Give --cpu-watts where the CPU's power can't be read.");
    return text;
}

static ob_text tell_estimate(const ob_gpu_estimate *estimate) {
    const ob_estimated_point *p = &estimate->own;
    const double most_s = fmax(p->copies_s, fmax(p->launches_s, p->kernels_s));
    ob_text text = ob_format("At %s, that GPU would take about %s (%s to %s), mostly for %s. That is %s the "
                             "speed of the best CPU here (%s to %s).",
                             p->at, ob_seconds_text(p->gpu.value).s, ob_seconds_text(p->gpu.low).s,
                             ob_seconds_text(p->gpu.high).s,
                             most_s == p->copies_s     ? "copies"
                             : most_s == p->launches_s ? "launches"
                                                       : "its kernels",
                             ob_factor_text(p->speedup.value).s, ob_factor_text(p->speedup.low).s,
                             ob_factor_text(p->speedup.high).s);
    if (most_s == p->copies_s)
        ob_append(&text, " ", "With the data kept there it would be about %s.",
                  ob_factor_text(p->cpu_s / (p->launches_s + p->kernels_s)).s);
    return text;
}

static ob_text tell_how_to_measure(void) {
    return ob_format("Run the same command on a machine with a GPU. If that has no compiler, "
                     "`offbench-bundle offbench.tar.xz [FILE.c]` packs all that it needs; in the source "
                     "tree, use scripts/bundle.");
}

ob_sentence *ob_list_sentences(const ob_study *study, const ob_evidence *e, const ob_workload_answer *a) {
    ob_sentence *lines = NULL;
    say(&lines, "verdict", tell_verdict(e, a));
    say(&lines, "gain", tell_gain(study, e, a));
    say(&lines, "why", tell_why(e));
    OB_EACH(change, a->changes) {
        say(&lines, "change", tell_change(e, change));
    }
    say(&lines, "start-up", tell_startup(e->focus.verdict));
    say(&lines, "cost", tell_cost(study->context.price, e, a));
    say(&lines, "energy", tell_energy(e));
    if (a->estimate.model.gpu) {
        say(&lines, "estimate", tell_estimate(&a->estimate));
        say(&lines, "measure", tell_how_to_measure());
    }
    return lines;
}
