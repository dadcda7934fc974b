// Verdicts and ratios from the records of one point in one scenario.
#ifndef OB_RESULTS_VERDICTS_H
#define OB_RESULTS_VERDICTS_H

#include "results/results.h"

// The fastest correct case on `device`, from `host_memory` unless that is NULL; NULL if there is none.
// Finalists go before all others, whose brief screening may have been lucky.
json_t *ob_best_case(const json_t *records, const char *device, const char *host_memory);

// "cuda/fused takes 1.2 ms, bound by the link"
ob_text ob_describe_case(const json_t *record);

// Whether the results have a verdict on the point and scenario of `record`.
bool ob_has_verdict(const ob_results *results, const json_t *record);

// Adds a verdict for each kind of host memory that the GPU ran from, or one that says that it didn't run.
// Without a correct CPU case there is none. Adds the ratios of omp-target to cuda too.
void ob_add_verdicts(ob_results *results, const json_t *records);

// Judges the workload's verdicts again, so that the GPU wins only by more than the CPU has drifted so far.
void ob_allow_for_drift(ob_results *results, const char *workload);

#endif
