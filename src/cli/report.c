// offbench report: reads the files, has the generator in scripts/report turn them into a page, and writes
// that.
#include "cli/cli.h"

#include "answers/answer.h"
#include "answers/merge.h"
#include "build_info.h"
#include "cli/output.h"
#include "codec/result_file.h"
#include "measure/programs.h"

#include <offbench/file.h>

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// The last is the generator's exit code for a Python without its modules.
enum { MOST_FILES = 16, LACKS_MODULES = 3 };

static ob_text stem_of(const char *path) {
    ob_text stem = ob_format("%s", path);
    for (const char *const *end = (const char *const[]){".gz", ".json", NULL}; *end; end++)
        if (ob_has_extension(stem.s, *end))
            stem.s[strlen(stem.s) - strlen(*end)] = '\0';
    return stem;
}

// A run without a label goes by its file's name.
static ob_status read_run(const char *path, const char *page, ob_study *study) {
    OB_TRY(ob_study_read(path, study));
    if (!*study->context.label)
        study->context.label = ob_intern(stem_of(ob_base_name(path)).s);
    return ob_check_outputs(&(ob_options){.input.main = path, .out = page});
}

static ob_status add_run(FILE *list, const char *path, const char *page, const ob_study *gpu,
                         const ob_options *options) {
    const char *gpu_path = options->gpu_from;
    ob_study run = {0};
    ob_status status = read_run(path, page, &run);
    if (status == OB_OK && gpu_path && ob_take_gpu_from(&run, gpu) != OB_OK)
        status = ob_fail(OB_BAD_INPUT, "%s: %s", gpu_path, ob_message());
    ob_apply_price(options, &run);
    ob_conclusions conclusions = status == OB_OK ? ob_conclude(&run) : (ob_conclusions){0};
    if (status == OB_OK)
        ob_study_print(list, &run, &conclusions, false);
    ob_conclusions_free(&conclusions);
    ob_study_free(&run);
    return status;
}

// One JSON array. The stream keeps its error flag, so one look at the end covers every write.
static ob_status write_runs(FILE *list, const ob_options *options, const char *page) {
    ob_study gpu = {0};
    ob_status status = options->gpu_from ? read_run(options->gpu_from, page, &gpu) : OB_OK;
    OB_EACH(path, options->arguments) {
        (void)fputc(path == options->arguments ? '[' : ',', list);
        status = status == OB_OK ? add_run(list, *path, page, &gpu, options) : status;
    }
    ob_study_free(&gpu);
    OB_TRY(status);
    return fputc(']', list) == EOF || fflush(list) != 0 || ferror(list) ? ob_fail(OB_FAILED, "out of memory")
                                                                        : OB_OK;
}

// OB_UNAVAILABLE if this Python isn't there, or lacks a module.
static ob_status run_generator(const char *python, const char *plots, int runs_fd, int page_fd) {
    ob_text share;
    OB_TRY(ob_share_folder(&share));
    const ob_text generator = ob_format("%s/scripts/report", share.s);
    const char *arguments[] = {python, "-B", generator.s, plots ? plots : "", NULL};
    posix_spawn_file_actions_t actions;
    if (lseek(runs_fd, 0, SEEK_SET) != 0 || posix_spawn_file_actions_init(&actions) != 0)
        return ob_fail(OB_FAILED, "can't start %s: %s", python, strerror(errno));
    pid_t child = 0;
    int ending = 0;
    const bool ran = posix_spawn_file_actions_adddup2(&actions, runs_fd, STDIN_FILENO) == 0 &&
                     posix_spawn_file_actions_adddup2(&actions, page_fd, STDOUT_FILENO) == 0 &&
                     posix_spawnp(&child, python, &actions, NULL, (char *const *)arguments, environ) == 0 &&
                     waitpid(child, &ending, 0) == child;
    (void)posix_spawn_file_actions_destroy(&actions);
    if (!ran || (WIFEXITED(ending) && WEXITSTATUS(ending) == LACKS_MODULES))
        return OB_UNAVAILABLE;
    return ending == 0 ? OB_OK : ob_fail(OB_BAD_INPUT, "no report was written");
}

// The Python that had the modules when this program was built may be missing where it runs.
static ob_status generate(const char *plots, int runs_fd, int page_fd) {
    const char *named = getenv("OFFBENCH_PYTHON");
    const char *const pythons[] = {named ? named : OB_REPORT_PYTHON, named ? "" : "python3"};
    ob_status status = OB_UNAVAILABLE;
    for (int i = 0; i < 2 && status == OB_UNAVAILABLE; i++)
        status = *pythons[i] ? run_generator(pythons[i], plots, runs_fd, page_fd) : status;
    if (status != OB_UNAVAILABLE)
        return status;
    return ob_fail(OB_BAD_INPUT,
                   "the report needs matplotlib and Jinja2, and %s doesn't run or lacks them; install "
                   "python3-matplotlib and "
                   "python3-jinja2, or name a Python that has them in OFFBENCH_PYTHON",
                   named ? named : "python3");
}

// An earlier report can be made again from its results, and is the only thing that the page replaces.
static ob_status write_page(const char *path, int page_fd) {
    const off_t bytes = lseek(page_fd, 0, SEEK_END);
    void *page = bytes <= 0 ? MAP_FAILED : mmap(NULL, (size_t)bytes, PROT_READ, MAP_PRIVATE, page_fd, 0);
    if (page == MAP_FAILED)
        return ob_fail(OB_FAILED, "the report's generator gave no page");
    ob_status status = ob_start_mentions(path, "<title>offbench:") ? OB_OK : ob_set_aside(path);
    if (status == OB_OK)
        status = ob_file_write(path, page, (size_t)bytes);
    (void)munmap(page, (size_t)bytes);
    return status;
}

// Both go through memory, so a full /tmp doesn't matter.
ob_status ob_report_command(ob_options *options) {
    if (!options->arguments || arrlen(options->arguments) > MOST_FILES)
        return ob_fail(OB_BAD_INPUT, "`report` takes from 1 to %d result files", MOST_FILES);
    const ob_text page =
        options->out ? ob_format("%s", options->out) : ob_format("%s.html", stem_of(options->arguments[0]).s);
    if (!ob_same(stem_of(page.s).s, page.s) || ob_looks_like_results(page.s))
        return ob_fail(OB_BAD_INPUT,
                       "%s is a result file's name, and --out is for the page; choose another name", page.s);
    const int runs_fd = memfd_create("runs", MFD_CLOEXEC), page_fd = memfd_create("page", MFD_CLOEXEC);
    FILE *list = runs_fd >= 0 && page_fd >= 0 ? fdopen(runs_fd, "w") : NULL;
    ob_status status = list ? write_runs(list, options, page.s)
                            : ob_fail(OB_FAILED, "can't make a file in memory: %s", strerror(errno));
    if (status == OB_OK)
        status = generate(options->plots, runs_fd, page_fd);
    if (status == OB_OK)
        status = write_page(page.s, page_fd);
    if (status == OB_OK)
        ob_print_line("Report: %s", page.s);
    (void)(list ? fclose(list) : close(runs_fd));
    (void)close(page_fd);
    return status;
}
