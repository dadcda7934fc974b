// offbench report: reads the files, then becomes the generator in scripts/report, with the runs as its input.
#include "cli/cli.h"

#include "core/json.h"
#include "results/break_evens.h"
#include "results/merge.h"
#include "run/session.h"

#include <offbench/io.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_FILES = 16 };

static ob_text stem_of(const char *path) {
    ob_text stem = ob_format("%s", path);
    for (const char *const *end = (const char *const[]){".gz", ".json", NULL}; *end; end++)
        if (ob_has_extension(stem.s, *end))
            stem.s[strlen(stem.s) - strlen(*end)] = '\0';
    return stem;
}

// A run without a label goes by its file's name.
static ob_status read_run(const char *path, const char *page, ob_results *results) {
    OB_TRY(ob_results_read(path, results));
    if (!*ob_text_at(results->context, "label"))
        json_object_set_new(results->context, "label", ob_json_text(stem_of(ob_base_name(path)).s));
    return ob_check_outputs(&(ob_options){.input.main = path, .out = page});
}

static ob_status combine(ob_results *run, const ob_results *gpu, const char *gpu_path) {
    ob_results combined;
    const ob_status status = ob_combine(run, gpu, &combined);
    ob_results_free(run);
    *run = combined;
    json_object_set(run->context, "gpu_from", json_object_get(gpu->context, "label"));
    return status == OB_OK ? OB_OK : ob_fail(status, "%s: %s", gpu_path, ob_message());
}

static ob_status add_run(FILE *list, const char *path, const char *page, const ob_results *gpu,
                         const char *gpu_path) {
    ob_results run;
    ob_status status = read_run(path, page, &run);
    if (status == OB_OK && gpu_path)
        status = combine(&run, gpu, gpu_path);
    if (status == OB_OK) {
        ob_find_break_evens(&run);
        json_object_clear(run.rows);
        status = ob_results_print(list, &run);
    }
    ob_results_free(&run);
    return status;
}

// One JSON array. The stream keeps its error flag, so one look at the end covers every write.
static ob_status write_runs(FILE *list, const ob_options *options, const json_t *files, const char *page) {
    ob_results gpu = {0};
    ob_status status = options->gpu_from ? read_run(options->gpu_from, page, &gpu) : OB_OK;
    for (size_t i = 0; status == OB_OK && i < json_array_size(files); i++) {
        (void)fputc(i ? ',' : '[', list);
        status = add_run(list, ob_text_in(files, i), page, &gpu, options->gpu_from);
    }
    ob_results_free(&gpu);
    OB_TRY(status);
    if (fputc(']', list) == EOF || fseek(list, 0, SEEK_SET) != 0 || ferror(list) ||
        dup2(fileno(list), STDIN_FILENO) < 0)
        return ob_fail(OB_FAILED, "can't write a temporary file: %s", strerror(errno));
    return OB_OK;
}

ob_status ob_report_command(ob_options *options) {
    const json_t *files = json_object_get(options->selection, "workloads");
    if (json_array_size(files) < 1 || json_array_size(files) > MOST_FILES)
        return ob_fail(OB_BAD_INPUT, "`report` takes from 1 to %d result files", MOST_FILES);
    const ob_text page =
        options->out ? ob_format("%s", options->out) : ob_format("%s.html", stem_of(ob_text_in(files, 0)).s);
    ob_text share;
    OB_TRY(ob_share_folder(&share));
    FILE *list = tmpfile();
    if (!list)
        return ob_fail(OB_FAILED, "can't make a temporary file: %s", strerror(errno));
    const ob_status status = write_runs(list, options, files, page.s);
    (void)fclose(list); // standard input keeps it open
    OB_TRY(status);
    const ob_text generator = ob_format("%s/scripts/report", share.s);
    const char *python = getenv("OFFBENCH_PYTHON");
    const char *arguments[] = {python ? python : "python3",          "-B", generator.s, page.s,
                               options->plots ? options->plots : "", NULL};
    execvp(arguments[0], (char *const *)arguments);
    return ob_fail(OB_BAD_INPUT, "the report needs Python, and %s doesn't run: %s", arguments[0],
                   strerror(errno));
}
