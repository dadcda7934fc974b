// Which cases the search measures at a point of its choosing.
#ifndef OB_RUN_CONTENDERS_H
#define OB_RUN_CONTENDERS_H

#include "run/suite.h"

// Marks `record` as dropped, and returns true, if its like was hopeless at the next smaller size, where it is
// one of `smaller`. The size has grown `growth` times since, and no run may take more than `longest_s`.
bool ob_drop_if_hopeless(const ob_suite *suite, json_t *record, const json_t *smaller, double growth,
                         double longest_s);

// Keeps, of the cases in `field`, those whose variants did best in `guide`: the same point in another
// setting. If that has no GPU case, all stay.
void ob_keep_leaders(json_t *field, const json_t *guide);

// Keeps, of the cases in `field`, those that the measured points say may win at this one: on each side up to
// `most`, within `factor` of the best. `loads` is for ob_forecast.
ob_status ob_keep_contenders(const ob_suite *suite, const json_t *entry, json_t *loads, int most,
                             double factor, json_t *field);

// Adds to `field` those of `open` that are like the finalists of `verdict`, which may be NULL.
void ob_add_finalists(const ob_suite *suite, const json_t *verdict, const json_t *open, json_t *field);

// Adds to `field` those of `open` whose variant should be its side's best when resident. Its conversion may
// hide it at one step, and be repaid at many. On the CPU, that strategy on all threads comes too.
ob_status ob_add_resident_best(const ob_suite *suite, const json_t *entry, json_t *loads, const json_t *open,
                               json_t *field);

#endif
