#include "answers/advice.h"

#include "answers/forecast.h"
#include "answers/money.h"
#include "answers/verdicts.h"

#include <math.h>

const ob_parameter_point *ob_usual_point(const ob_study *study, const char *workload) {
    const ob_contest *first = NULL;
    OB_EACH(each, study->contests) {
        if (ob_same((*each)->point.workload, workload) && (*each)->cases &&
            (!first || (ob_contest_searched(*each) && !ob_contest_searched(first))))
            first = *each;
    }
    return first ? &first->point : NULL;
}

static const ob_verdict *find_verdict(const ob_contest *contest, const ob_question *q) {
    const ob_verdict *verdicts = contest && q->link_gbs == 0 ? contest->verdicts : NULL;
    OB_EACH(v, verdicts) {
        if (q->scenario == OB_RESIDENT || v->winner == OB_NO_GPU_MEASURED || v->memory == q->memory)
            return v;
    }
    return NULL;
}

static ob_forecast as_forecast(const ob_case *c) {
    return c ? (ob_forecast){c->candidate, c->summary.time, c->summary.cause.bound, .fits = true}
             : (ob_forecast){0};
}

// The least GPU memory that a variant needs which doesn't fit; INFINITY if all do.
static double least_refused_bytes(const ob_forecast *forecasts) {
    double bytes = INFINITY;
    OB_EACH(each, forecasts) {
        bytes = each->fits ? bytes : fmin(bytes, each->held_bytes);
    }
    return bytes;
}

static ob_status predict(const ob_study *study, ob_forecast *forecasts, ob_advice *a) {
    const ob_forecast *cpu = ob_best_forecast(forecasts, OB_ON_CPU),
                      *gpu = ob_best_forecast(forecasts, OB_ON_GPU);
    if (!cpu)
        return ob_fail(OB_BAD_INPUT, "this run has no correct CPU case of %s in %s",
                       a->question.point.workload, ob_scenario_name(a->question.scenario));
    a->cpu = *cpu;
    a->outside = cpu->outside || (gpu && gpu->outside);
    a->winner = OB_NO_GPU_MEASURED;
    if (gpu) {
        a->gpu = *gpu;
        a->speedup = ob_estimate_ratio(cpu->time, gpu->time);
        a->winner = ob_winner_of((ob_estimate){a->speedup.value, a->speedup.value, a->speedup.value});
    } else if (isfinite(least_refused_bytes(forecasts))) {
        a->winner = OB_CPU_WINS;
        a->reason =
            ob_intern(ob_format("the problem needs %s GiB of GPU memory, and this GPU has %s GiB",
                                ob_figure_text(least_refused_bytes(forecasts) / 0x1p30).s,
                                ob_figure_text((double)study->context.machine.gpu.memory_bytes / 0x1p30).s)
                          .s);
    }
    return OB_OK;
}

static ob_status find_times(const ob_study *study, const ob_question *q, ob_advice *advice) {
    const ob_contest *contest = ob_find_contest(study, &q->point, q->scenario);
    const ob_verdict *v = find_verdict(contest, q);
    *advice = (ob_advice){.question = *q};
    if (v) {
        *advice = (ob_advice){*q,
                              .measured = true,
                              .winner = v->winner,
                              v->speedup,
                              as_forecast(ob_case_at(contest, v->cpu_case)),
                              as_forecast(ob_case_at(contest, v->gpu_case)),
                              v->reason};
        return OB_OK;
    }
    ob_loads loads = {0};
    ob_forecast *forecasts = NULL;
    ob_status status = ob_list_forecasts(study, q, &loads, &forecasts);
    if (status == OB_OK)
        status = predict(study, forecasts, advice);
    arrfree(forecasts);
    ob_loads_free(&loads);
    return status;
}

// The threshold is that of the measured points which differ from the question only along the axes.
static void add_costs(const ob_study *study, ob_advice *a) {
    const ob_price price = study->context.price;
    const ob_contest asked = {a->question.point, a->question.scenario};
    const ob_verdict setting = {a->question.memory};
    ob_judged *around = ob_list_around(study, (ob_judged){&asked, &setting});
    const ob_judged *with_gpu = NULL;
    OB_EACH(each, around) {
        with_gpu = each->verdict->gpu_case >= 0 && a->question.link_gbs == 0 ? each : with_gpu;
    }
    a->cpu.cost = ob_cost_of(price, OB_ON_CPU, a->cpu.time.value);
    a->gpu.cost = ob_cost_of(price, OB_ON_GPU, a->gpu.time.value);
    ob_text text = ob_cost_text(price, a->cpu.time.value, a->gpu.time, false);
    if (with_gpu) {
        const ob_payoff saving = ob_find_saving(study, *with_gpu);
        a->cheaper = ob_short_text(saving);
        ob_append(&text, " ", "%s", ob_saving_text(price, saving).s);
    }
    a->cost_text = ob_intern(text.s);
    arrfree(around);
}

ob_status ob_advise(const ob_study *study, const ob_question *q, ob_advice *advice) {
    OB_TRY(find_times(study, q, advice));
    if (ob_is_price(study->context.price))
        add_costs(study, advice);
    return OB_OK;
}
