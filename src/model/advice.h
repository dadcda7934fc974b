// What `advise` answers: a measured verdict, or a predicted one.
#ifndef OB_MODEL_ADVICE_H
#define OB_MODEL_ADVICE_H

#include "model/case.h"
#include "model/params.h"

typedef struct ob_question {
    ob_parameter_point point;
    ob_scenario scenario;
    ob_host_memory memory;
    double link_gbs; // instead of the measured rate, or 0
} ob_question;

typedef struct ob_forecast {
    ob_candidate candidate; // its variant is NULL where a side has no forecast
    ob_estimate time;
    ob_bound bound; // what most of the time goes on, if anything does
    bool outside;   // the range that was measured
    double held_bytes;
    bool fits;   // in the GPU's memory; always for the CPU
    double cost; // of one run, in an advice with a price; else 0
} ob_forecast;

typedef struct ob_advice {
    ob_question question;
    bool measured, outside;
    ob_winner winner;
    ob_estimate speedup; // 0 without a GPU case that fits
    ob_forecast cpu, gpu;
    const char *reason; // the measured verdict's, or why the GPU is out of the question; else NULL
    const char *cheaper,
        *cost_text; // with a price: where the GPU is cheaper, if measured; and all that in words
} ob_advice;

#endif
