#include "answers/money.h"

#include "answers/thresholds.h"

double ob_cost_of(ob_price price, ob_place device, double time_s) {
    return (device == OB_ON_GPU ? price.gpu : price.cpu) * time_s / 3600;
}

// The GPU is cheaper where it is faster by more than its machine is dearer.
ob_payoff ob_find_saving(const ob_study *study, ob_judged focus) {
    const double handicap = study->context.price.gpu / study->context.price.cpu;
    ob_break_even *lines = ob_find_handicapped_break_evens(study, focus.contest->point.workload, handicap);
    const ob_payoff saving = ob_find_payoff(study, focus, lines, handicap);
    ob_break_evens_free(&lines);
    return saving;
}

// One run seldom costs a hundredth of any currency, so it takes as many as do.
ob_text ob_cost_text(ob_price price, double cpu_s, ob_estimate gpu_s, bool estimated) {
    int64_t runs = 1;
    while (ob_cost_of(price, OB_ON_CPU, cpu_s * (double)runs) < 0.01 && runs < INT64_C(1000000000000))
        runs *= 1000;
    const ob_estimate gpu = ob_scaled(gpu_s, ob_cost_of(price, OB_ON_GPU, (double)runs));
    const ob_text cpu =
        ob_format("%s run%s %s on the CPU", ob_grouped_text(runs).s, runs > 1 ? "s cost" : " costs",
                  ob_figure_text(ob_cost_of(price, OB_ON_CPU, cpu_s * (double)runs)).s);
    if (gpu.value == 0)
        return ob_format("%s, at %g an hour.", cpu.s, price.cpu);
    const ob_text amount =
        estimated ? ob_format("an estimated %s to %s", ob_figure_text(gpu.low).s, ob_figure_text(gpu.high).s)
                  : ob_figure_text(gpu.value);
    return ob_format("%s and %s on the GPU, at %g and %g an hour.", cpu.s, amount.s, price.cpu, price.gpu);
}

ob_text ob_saving_text(ob_price price, ob_payoff saving) {
    return saving.pays ? ob_format("The GPU is cheaper %s.", saving.where)
                       : ob_format("The GPU isn't clearly cheaper %s: that takes %s the CPU's speed.",
                                   saving.where, ob_factor_text(price.gpu / price.cpu).s);
}
