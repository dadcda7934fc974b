// Times at any parameters, predicted from a study.
#ifndef OB_ANSWERS_FORECAST_H
#define OB_ANSWERS_FORECAST_H

#include "model/advice.h"
#include "model/study.h"
#include "stats/prediction.h"

// What the workload said of each point, kept from call to call. It starts zeroed.
typedef struct ob_loads {
    ob_load *all;
    ob_index *by_key;
} ob_loads;
void ob_loads_free(ob_loads *loads);

// Gives a new list, with each candidate that could win and has been right somewhere. Free it whatever comes
// back.
ob_status ob_list_forecasts(const ob_study *study, const ob_question *question, ob_loads *loads,
                            ob_forecast **forecasts);

// The most promising one on that device, of those that fit; NULL if there is none.
ob_forecast *ob_best_forecast(ob_forecast *forecasts, ob_place device);

#endif
