// Which ceiling holds a case back. docs/method.md has the rules.
#ifndef OB_ANSWERS_CAUSES_H
#define OB_ANSWERS_CAUSES_H

#include "model/case.h"
#include "model/machine.h"

// A ceiling is named as the cause only from this share on.
#define OB_TELLING_SHARE 0.5

enum { OB_MAX_NEEDED = 12 };

// The ceilings, without their values, that a timed case is set against: under `bound`, or under all for
// OB_NO_BOUND. Returns how many.
size_t ob_needed_ceilings(const ob_case *c, const ob_machine *machine, ob_bound bound,
                          ob_ceiling needed[OB_MAX_NEEDED]);

// From those of them that the machine has.
ob_cause ob_find_cause(const ob_case *c, double time_s, const ob_machine *machine);

// Whether its operations or bytes were counted. Those of a function with `--reference omp` aren't.
bool ob_has_counts(const ob_case *c);

// Whether what a pass touches fits in the last-level cache.
bool ob_fits_in_cache(const ob_case *c, const ob_machine *machine);

// "bound by the link"; or else what was ruled out. Empty for a case that has no ceilings.
ob_text ob_cause_text(const ob_case *c);

// "Other work was using the GPU.", for these ob_flags; or empty.
ob_text ob_disturbance_text(unsigned flags);

// "cuda/fused takes 1.20 ms, bound by the link"
ob_text ob_describe_case(const ob_case *c);

// "1.20 ms", after `hedge` if the case has too few samples for its time to be stated as a fact.
ob_text ob_time_text(const ob_case *c, const char *hedge);
bool ob_time_is_rough(const ob_case *c);

#endif
