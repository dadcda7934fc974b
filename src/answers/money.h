// What a run costs at the user's prices, and where the GPU costs less.
#ifndef OB_ANSWERS_MONEY_H
#define OB_ANSWERS_MONEY_H

#include "answers/payoff.h"

// Of that time on the machine with that device; 0 without a price.
double ob_cost_of(ob_price price, ob_place device, double time_s);

// Round a focus that has a GPU case, in a study that has a price.
ob_payoff ob_find_saving(const ob_study *study, ob_judged focus);

// "1,000 runs cost 0.120 on the CPU and 0.0450 on the GPU, at 0.7 and 4 an hour." From the two sides' times,
// of which the GPU's may be 0. An estimated one is given as its range.
ob_text ob_cost_text(ob_price price, double cpu_s, ob_estimate gpu_s, bool estimated);

// "The GPU is cheaper from about n=90 (80 to 110)."
ob_text ob_saving_text(ob_price price, ob_payoff saving);

#endif
