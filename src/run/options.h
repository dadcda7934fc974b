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
    //   seed, device                                  numbers
    // What the user didn't give is missing.
    json_t *selection;
    json_t *required_backends;
    ob_paths input, output;
    const char *second_input, *second_output; // the names of the options that gave those
    const char *out, *csv, *label, *example, *plots;
    double budget_s, timeout_s, link_gbs; // 0 where not given
    bool require_gpu, resume, in_process, json, full;

    int argc;
    char **argv;
    ob_handler *handler; // set in the worker program alone
} ob_options;

#endif
