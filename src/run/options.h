// What the user asked for.
#ifndef OB_RUN_OPTIONS_H
#define OB_RUN_OPTIONS_H

#include <offbench/workload.h>

#include <jansson.h>

// Carries out a worker's request in this process. See ob_worker_handle.
typedef json_t *ob_handler(const json_t *request);

typedef struct ob_options {
    // All that decides which cases there are, and so must be the same when a run is resumed:
    //   workloads, variants, scenarios, host_memory   arrays of names or patterns
    //   set, sweep                                    objects of parameter names and texts
    //   suite, wait                                   names
    //   no_search, cases_from                         true, and the file's name
    //   seed, device, rounds                              numbers
    // What the user didn't give is missing.
    json_t *selection;
    json_t *required_backends;
    ob_paths input, output;
    const char *second_input, *second_output; // the names of the options that gave those
    const char *out, *csv, *label, *example, *plots, *cases_from, *gpu_from;
    double budget_s, timeout_s, link_gbs, threshold; // 0 where not given
    int64_t shard, shards;                           // the first counts from 1
    bool require_gpu, resume, in_process, json, full, ratios, markdown;

    int argc;
    char **argv;
    ob_handler *handler; // set in the worker program alone
} ob_options;

#endif
