// Which cases the search measures at a point of its choosing.
#ifndef OB_RUN_CONTENDERS_H
#define OB_RUN_CONTENDERS_H

#include "run/suite.h"

// Marks `record` as dropped, and returns true, if its like was hopeless at the next smaller size, where it is
// one of `smaller`. The size has grown `growth` times since, and no run may take more than `longest_s`.
bool ob_drop_if_hopeless(const ob_suite *suite, json_t *record, const json_t *smaller, double growth,
                         double longest_s);

// Adds to the object `kinds`, by ob_case_kind, those that the measured points say may win at this one: on
// each side up to `most`, within `factor` of the best. `loads` is for ob_forecast.
ob_status ob_pick_contenders(const ob_suite *suite, const json_t *entry, json_t *loads, int most,
                             double factor, json_t *kinds);

#endif
