// offbench report: vets the files, then becomes the generator in scripts/report.
#include "cli/cli.h"

#include "core/json.h"
#include "results/results.h"
#include "run/session.h"

#include <offbench/io.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_FILES = 16 };

ob_status ob_report_command(ob_options *options) {
    const json_t *files = json_object_get(options->selection, "workloads");
    if (json_array_size(files) < 1 || json_array_size(files) > MOST_FILES)
        return ob_fail(OB_BAD_INPUT, "`report` takes from 1 to %d result files", MOST_FILES);
    const char *first = json_string_value(json_array_get(files, 0));
    const size_t stem = strlen(first) - (ob_has_extension(first, ".json") ? strlen(".json") : 0);
    const ob_text page =
        options->out ? ob_format("%s", options->out) : ob_format("%.*s.html", (int)stem, first);
    ob_text share;
    OB_TRY(ob_share_folder(&share));
    const ob_text generator = ob_format("%s/scripts/report", share.s);
    const char *python = getenv("OFFBENCH_PYTHON");
    const char *arguments[MOST_FILES + 6] = {python ? python : "python3", "-B", generator.s, page.s,
                                             options->plots ? options->plots : ""};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const ob_options pair = {.input.main = json_string_value(json_array_get(files, i)), .out = page.s};
        ob_results results;
        const ob_status status = ob_results_read(pair.input.main, &results);
        ob_results_free(&results);
        OB_TRY(status);
        OB_TRY(ob_check_outputs(&pair));
        arguments[5 + i] = pair.input.main;
    }
    execvp(arguments[0], (char *const *)arguments);
    return ob_fail(OB_BAD_INPUT, "the report needs Python, and %s doesn't run: %s", arguments[0],
                   strerror(errno));
}
