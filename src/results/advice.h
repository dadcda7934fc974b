// Times at any parameters, predicted from a run.
#ifndef OB_RESULTS_ADVICE_H
#define OB_RESULTS_ADVICE_H

#include "results/results.h"

#include <offbench/workload.h>

typedef struct ob_question {
    const ob_workload *workload;
    const json_t *params;
    const char *scenario, *host_memory;
    double link_gbs; // instead of the measured rate, or 0
} ob_question;

// Adds to `forecasts`, by ob_case_kind, each kind of case that could win and has been right somewhere:
//   kind, device, variant, params   the last with its `threads` and `copy` alone
//   time_s, range_s, bound_by, outside
// `loads` is an object that keeps what the workload said of each point, from call to call.
ob_status ob_forecast(const ob_results *results, const ob_question *question, json_t *loads,
                      json_t *forecasts);

// The most promising one on "cpu" or "gpu"; NULL if there is none.
json_t *ob_best_forecast(json_t *forecasts, const char *device);

ob_estimate ob_forecast_time(const json_t *forecast);

#endif
