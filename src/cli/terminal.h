// What the printed tables and messages share.
#ifndef OB_CLI_TERMINAL_H
#define OB_CLI_TERMINAL_H

#include "measure/options.h"
#include "model/answer.h"

// A column for each scenario and kind of host memory.
enum { OB_COLUMNS = 5, OB_HEADLINE_COLUMN = 1, OB_CELL_WIDTH = 13 };
extern const char *const ob_headings[OB_COLUMNS];
int ob_column_of(ob_scenario scenario, ob_host_memory memory);

// Pads to `width` characters: on the left, or on the right if it is negative.
void ob_print_cell(const char *text, int width);

// The margin and then the text, broken at spaces into lines of up to 120 characters that start below the
// first.
void ob_print_wrapped(const char *margin, const char *text);

// Starts or ends bold type, where that is welcome.
void ob_print_bold(bool on);

// An empty line, and one in bold type.
void ob_print_heading(const char *text);

// The workload, its sizes, and whatever else isn't at its default.
ob_text ob_point_title(const ob_parameter_point *point);

// "resident", or "round-trip, pinned". The memory is named only where a GPU copies from it.
ob_text ob_setting_text(ob_scenario scenario, ob_host_memory memory, bool with_gpu);

// A failed case, its reason, and the command that replays it.
void ob_print_failure(const ob_options *options, const ob_parameter_point *point, ob_scenario scenario,
                      const ob_case *c);

// answers.c: each workload's answer; and with `verbose` all of the following.
void ob_print_conclusions(const ob_study *study, const ob_conclusions *conclusions, bool verbose);

// tables.c: for each point that the user asked for, its variants from the fastest down, and its verdicts.
void ob_print_tables(const ob_study *study);

// The variants that the search gave up.
void ob_print_dropped(const ob_study *study);

// thresholds.c: for each workload, a sentence for each line along the size, and a table for each other axis.
void ob_print_break_evens(const ob_study *study, const ob_break_even *break_evens);

#endif
