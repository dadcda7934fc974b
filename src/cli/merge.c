// offbench merge
#include "cli/cli.h"

#include "core/json.h"
#include "results/break_evens.h"
#include "results/merge.h"

#include <stdio.h>

static ob_status add_file(ob_results *whole, const char *path, const char *out) {
    OB_TRY(ob_check_outputs(&(ob_options){.input.main = path, .out = out}));
    ob_results part;
    ob_status status = ob_results_read(path, &part);
    if (status == OB_OK)
        status = ob_merge_part(whole, &part, path);
    ob_results_free(&part);
    return status;
}

// What there is gets written even if parts are missing.
static ob_status merge(const ob_options *options, ob_results *whole) {
    const json_t *files = json_object_get(options->selection, "workloads");
    if (!files || !options->out)
        return ob_fail(OB_BAD_INPUT, "`merge` takes result files, and --out FILE.json");
    for (size_t i = 0; i < json_array_size(files); i++)
        OB_TRY(add_file(whole, ob_text_in(files, i), options->out));
    const ob_status status = ob_finish_merge(whole);
    const ob_text missing = ob_format("%s", ob_message());
    OB_TRY(ob_results_write(whole, options->out));
    ob_print_break_evens(whole);
    printf("Results: %s, with %zu cases from %zu files\n", options->out, json_object_size(whole->cases),
           json_array_size(files));
    return status == OB_OK ? OB_OK : ob_fail(status, "%s is incomplete: %s", options->out, missing.s);
}

ob_status ob_merge_command(ob_options *options) {
    ob_results whole = {0};
    const ob_status status = merge(options, &whole);
    ob_results_free(&whole);
    return status;
}
