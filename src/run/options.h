// What the user asked for.
#ifndef OB_RUN_OPTIONS_H
#define OB_RUN_OPTIONS_H

#include <jansson.h>
#include <stdbool.h>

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
    const char *input, *output, *out, *csv, *label;
    double budget_s, timeout_s; // 0 where not given
    bool require_gpu, resume, in_process, json;

    int argc;
    char **argv;
    ob_handler *handler; // set in the worker program alone
} ob_options;

#endif
