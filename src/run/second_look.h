// A close verdict's finalists race again, later and set up afresh. One race takes a moment, and on a shared
// host the CPU's speed changes from one moment to the next by more than its samples show.
#ifndef OB_RUN_SECOND_LOOK_H
#define OB_RUN_SECOND_LOOK_H

#include "run/suite.h"

// Call this after each race of `records` from `host_memory`. The point must last until the look is taken.
void ob_note_race(ob_suite *suite, const json_t *point, const json_t *records, const char *host_memory,
                  double sample_s);

// The same for a race that the results held already: an interruption may have come before its second look.
void ob_note_earlier_race(ob_suite *suite, const json_t *point, const json_t *records,
                          const char *host_memory, double sample_s);

// Takes the looks that have waited for `races` other races, and after `until_s` or the budget only drops
// them. False if none had. The workload's verdicts then allow for the drift that the races show.
bool ob_take_second_looks(ob_suite *suite, const char *workload, size_t races, double until_s);

#endif
