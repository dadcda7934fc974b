// A run's results for the terminal.
#ifndef OB_RESULTS_SUMMARY_H
#define OB_RESULTS_SUMMARY_H

#include "results/results.h"

// For each point, a table of its variants from the fastest down, and its verdicts. To standard output.
void ob_print_summary(const ob_results *results);

#endif
