// A run's results in memory, and as the result file. docs/results.md describes the format.
#ifndef OB_RESULTS_RESULTS_H
#define OB_RESULTS_RESULTS_H

#include "analysis/statistics.h"

#include <offbench/status.h>

#include <jansson.h>
#include <stdbool.h>

enum { OB_SCHEMA_VERSION = 1 };

typedef struct ob_results {
    json_t *context;
    json_t *cases; // records, by their "name"
    json_t *rows;  // arrays of Google Benchmark's rows, by the case's name
    json_t *verdicts, *ratios;
} ob_results;

// Empty results. Takes over `context`.
ob_results ob_results_new(json_t *context);

// Free the results whatever comes back.
ob_status ob_results_read(const char *path, ob_results *results);

// Replaces the file atomically.
ob_status ob_results_write(const ob_results *results, const char *path);

// One line a case.
ob_status ob_results_write_csv(const ob_results *results, const char *path);

void ob_results_free(ob_results *results);

// Adds the worker's samples to the case's rows, and sets its median and interval from all that it has.
void ob_results_add_samples(ob_results *results, json_t *record, const json_t *samples);

// Takes away the case's rows and all that came of timing it.
void ob_results_untime(ob_results *results, json_t *record);

// A timed case's median and interval.
ob_estimate ob_record_time(const json_t *record);

// A new copy of the case's parameters without `threads` and `copy`: those of its point.
json_t *ob_record_point(const json_t *record);

#endif
