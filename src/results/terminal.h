// What the printed tables share: a column for each scenario and kind of host memory.
#ifndef OB_RESULTS_TERMINAL_H
#define OB_RESULTS_TERMINAL_H

#include "host/text.h"

#include <jansson.h>

enum { OB_COLUMNS = 5, OB_CELL_WIDTH = 13 };
extern const char *const ob_headings[OB_COLUMNS];

// An entry is a case, a verdict or a break-even. A row is an object that holds one for each column.
int ob_column_of(const json_t *entry);
json_t *ob_cell_at(const json_t *row, int column);
void ob_set_cell(json_t *row, json_t *entry);

// Pads to `width` characters: on the left, or on the right if it is negative.
void ob_print_cell(const char *text, int width);

// The code that starts or ends bold type, where that is welcome.
const char *ob_bold(bool on);

// The workload, its sizes, and whatever else isn't at its default.
ob_text ob_point_title(const json_t *entry);

// "resident", or "round-trip, pinned"
ob_text ob_setting_text(const json_t *entry);

#endif
