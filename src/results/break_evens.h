// From which size, and from how many steps, the GPU wins. They follow from the verdicts alone, whoever chose
// the points.
#ifndef OB_RESULTS_BREAK_EVENS_H
#define OB_RESULTS_BREAK_EVENS_H

#include "results/results.h"

// Replaces the results' break-evens.
void ob_find_break_evens(ob_results *results);

// For each workload, a sentence for each line along the size, and a table for each other axis.
void ob_print_break_evens(const ob_results *results);

#endif
