// A run's results in memory, and as the result file. docs/results.md describes the format.
#ifndef OB_RESULTS_RESULTS_H
#define OB_RESULTS_RESULTS_H

#include "analysis/statistics.h"
#include "host/text.h"

#include <offbench/status.h>

#include <jansson.h>
#include <stdbool.h>

enum { OB_SCHEMA_VERSION = 1, OB_MAX_SHARDS = 1024 };

typedef struct ob_results {
    json_t *context;
    json_t *cases; // records, by their "name"
    json_t *rows;  // arrays of Google Benchmark's rows, by the case's name
    json_t *verdicts, *ratios, *break_evens, *peers;
    json_t *pictures; // by workload
} ob_results;

// Empty results. Takes over `context`.
ob_results ob_results_new(json_t *context);

// The file may be gzipped. Free the results whatever comes back.
ob_status ob_results_read(const char *path, ob_results *results);

// Replaces the file atomically.
ob_status ob_results_write(const ob_results *results, const char *path);

// Writes the file's text to a stream. `results` is an ob_results.
ob_status ob_results_print(FILE *file, const void *results);

// One line a case.
ob_status ob_results_write_csv(const ob_results *results, const char *path);

void ob_results_free(ob_results *results);

// Adds the worker's samples to the case's rows, and sets its median and interval from all that it has.
void ob_results_add_samples(ob_results *results, json_t *record, const json_t *samples);

// Takes away the case's rows and all that came of timing it.
void ob_results_untime(ob_results *results, json_t *record);

// The estimate whose value and [low, high] are under these keys.
ob_estimate ob_estimate_at(const json_t *entry, const char *key, const char *interval_key);

// A timed case's median and interval.
ob_estimate ob_record_time(const json_t *record);

// A new copy of the case's parameters without `threads` and `copy`: those of its point.
json_t *ob_record_point(const json_t *record);

// What a case or a verdict shares with the others of its point and scenario.
ob_text ob_contest_key(const json_t *entry);

// A new object with an array of records for each of those keys.
json_t *ob_list_contests(const ob_results *results);

// What tells a case from the others of its point: "omp/plain resident pageable all threads". It is the same
// on machines with different numbers of threads.
ob_text ob_case_kind(const json_t *record, int64_t all_threads);

// A verdict's case, by the key "cpu_case" or "gpu_case"; NULL if it has none.
json_t *ob_finalist(const ob_results *results, const json_t *verdict, const char *key);

// Copies a list such as "medians_s" up to its first entry that isn't a time, and returns how many that was.
size_t ob_record_times(const json_t *record, const char *key, double *times_s, size_t most);

// Wrong, crashed or timed out.
bool ob_record_failed(const json_t *record);

// Whether it ran on a CPU backend that has threads.
bool ob_record_threaded(const json_t *record);

// Puts another run's case, with its rows, into `results`.
void ob_results_take_case(ob_results *results, const ob_results *from, json_t *record);

// What differs between two runs' machines: "CPU", "GPU", "number of threads", or NULL.
const char *ob_unlike_machines(const json_t *context, const json_t *other);

#endif
