// Two runs, case by case.
#ifndef OB_RESULTS_COMPARISON_H
#define OB_RESULTS_COMPARISON_H

#include "results/results.h"

// Gives a new array with an object for each case of either run, or with `ratios` for each ratio of omp-target
// to cuda and each failed case. What the search chose is left out unless both runs have it, or it failed.
//   entry      the case or ratio, from the new run if that has it
//   outcome    faster, slower, same, unclear, failed, vanished or new
//   old, new   the times or ratios, and
//   change, limit   the factor by which it got slower, and the least that would have counted; if both have it
//   reason     for one that failed or vanished, or whose threads had moved
// `threshold` is a share: 0.1.
ob_status ob_compare(const ob_results *old, const ob_results *new, double threshold, bool ratios,
                     json_t **rows);

#endif
