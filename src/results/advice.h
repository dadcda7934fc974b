// The best CPU and GPU variants at any parameters, predicted from a run.
#ifndef OB_RESULTS_ADVICE_H
#define OB_RESULTS_ADVICE_H

#include "analysis/model.h"
#include "core/text.h"
#include "results/results.h"

#include <offbench/workload.h>

typedef struct ob_question {
    const ob_workload *workload;
    const json_t *params;
    const char *scenario, *host_memory;
    double link_gbs; // instead of the measured rate, or 0
} ob_question;

typedef struct ob_advice {
    ob_text variant; // empty if the run has no correct case on this device
    ob_prediction prediction;
} ob_advice;

// `device` is "cpu" or "gpu".
ob_status ob_advise(const ob_results *results, const ob_question *question, const char *device,
                    ob_advice *best);

#endif
