// What the user asked for.
#ifndef OB_MEASURE_OPTIONS_H
#define OB_MEASURE_OPTIONS_H

#include "codec/protocol.h"
#include "model/study.h"

typedef struct ob_options {
    ob_selection selection;
    const char **arguments;         // a list of the words that aren't options, as they were typed
    const char **required_backends; // a list
    ob_pair *function_options;      // a list, such as {"-I", "include"} or {"--extent", "a=n"}
    ob_paths input, output;
    const char *second_input, *second_output; // the names of the options that gave those
    const char *out, *csv, *label, *example, *plots, *cases_from, *gpu_from, *backend;
    double budget_s, timeout_s, link_gbs, threshold, cpu_watts; // 0 where not given
    ob_price price;
    ob_shard shard;
    ob_study repeated; // the run of --cases-from, once it is read
    bool require_gpu, resume, in_process, picture, json, full, ratios, markdown, verbose, energy;

    int argc;
    char **argv;
    ob_handler *handler; // set in the worker program alone
} ob_options;

// --price replaces the price that the study has.
static inline void ob_apply_price(const ob_options *options, ob_study *study) {
    if (ob_is_price(options->price))
        study->context.price = options->price;
}

#endif
