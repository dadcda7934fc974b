// offbench new
#include "cli/cli.h"

#include "host/text.h"
#include "measure/programs.h"
#include <offbench/file.h>

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

// In the templates, which are projects that build as they are, this stands for the name.
static const char placeholder[] = "myname";

typedef struct project {
    const char *folder, *name;
    ob_text share;
} project;

typedef struct content {
    const char *text, *name;
} content;

static ob_status write_renamed(FILE *file, const void *argument) {
    const content *c = argument;
    const char *rest = c->text;
    for (const char *at; (at = strstr(rest, placeholder)); rest = at + strlen(placeholder))
        (void)fprintf(file, "%.*s%s", (int)(at - rest), rest, c->name);
    (void)fputs(rest, file);
    return ferror(file) ? ob_fail(OB_FAILED, "can't write the project") : OB_OK;
}

static ob_status copy_file(const project *p, const char *from, const char *to) {
    const ob_text source = ob_format("%s/%s", p->share.s, from);
    FILE *file = NULL;
    size_t bytes = 0;
    OB_TRY(ob_file_open(source.s, &file, &bytes));
    char *text = calloc(bytes + 1, 1);
    ob_status status = text ? ob_file_read(file, source.s, "the template", text, bytes)
                            : ob_fail(OB_FAILED, "out of memory");
    const content c = {text, p->name};
    if (status == OB_OK)
        status = ob_file_replace(ob_format("%s/%s", p->folder, to).s, write_renamed, &c);
    free(text);
    (void)fclose(file); // only read from
    return status;
}

static ob_status make_folder(const char *path) {
    if (mkdir(path, 0777) != 0)
        return ob_fail(OB_BAD_INPUT, "can't make the folder %s: %s", path, strerror(errno));
    return OB_OK;
}

static ob_status copy_full(const project *p) {
    static const char *const files[] = {"workload/kernel.h",       "workload/workload.c",
                                        "variants/plain/serial.c", "variants/plain/pthreads.c",
                                        "variants/plain/omp.c",    "variants/plain/omp_target.c",
                                        "variants/plain/cuda.cu"};
    OB_TRY(make_folder(ob_format("%s/workload", p->folder).s));
    OB_TRY(make_folder(ob_format("%s/variants", p->folder).s));
    OB_TRY(make_folder(ob_format("%s/variants/plain", p->folder).s));
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        OB_TRY(copy_file(p, ob_format("templates/full/%s", files[i]).s, files[i]));
    return OB_OK;
}

// The name goes into C identifiers, file names and CMake targets.
static ob_status check_name(const char *name) {
    static const char *const taken[] = {"all",     "clean", "help", "install", "test",
                                        "package", "m",     "dl",   "rt"};
    bool good = isalpha((unsigned char)*name) && strlen(name) <= 40 && strncmp(name, "offbench", 8) != 0;
    for (const char *c = name; *c; c++)
        good &= isalnum((unsigned char)*c) || *c == '_' || *c == '-';
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (strcmp(name, taken[i]) == 0)
            return ob_fail(OB_BAD_INPUT, "CMake keeps the name '%s' for itself; choose another", name);
    return good ? OB_OK
                : ob_fail(OB_BAD_INPUT,
                          "'%s' won't do: a name is a letter and then up to 39 letters, digits, - or _, and "
                          "doesn't start with offbench",
                          name);
}

ob_status ob_new_command(ob_options *options) {
    static const char *const examples[] = {"pricing", "nbody", "spmv", NULL};
    if (arrlen(options->arguments) != 1 || (options->full && options->example))
        return ob_fail(OB_BAD_INPUT, "`new` takes one name, and --full or --from but not both");
    project p = {.folder = options->arguments[0]};
    ob_text name = ob_format("%s", ob_base_name(p.folder));
    int index = 0;
    OB_TRY(check_name(name.s));
    for (char *dash = name.s; (dash = strchr(dash, '-'));)
        *dash = '_';
    p.name = name.s;
    if (options->example)
        OB_TRY(ob_choose("example", options->example, examples, &index));
    OB_TRY(ob_share_folder(&p.share));
    OB_TRY(make_folder(p.folder));
    OB_TRY(copy_file(&p, "templates/CMakeLists.txt", "CMakeLists.txt"));
    OB_TRY(copy_file(&p, "scripts/cmake/ChooseCompiler.cmake", "ChooseCompiler.cmake"));
    if (options->full)
        OB_TRY(copy_full(&p));
    else
        OB_TRY(copy_file(&p,
                         options->example ? ob_format("examples/loops/%s.h", options->example).s
                                          : "templates/loop/kernel.h",
                         "kernel.h"));
    ob_print_line("Wrote %s, which runs as it stands. Your work goes in %s. To build and run it:", p.folder,
                  options->full ? "workload/ and variants/" : "kernel.h");
    ob_end_line();
    ob_print_line("  cd %s", ob_shell_word(p.folder).s);
    ob_print_line("  cmake -B build %s",
                  ob_shell_word(ob_format("-Doffbench_DIR=%s/scripts/cmake", p.share.s).s).s);
    printf("  cmake --build build -j\n  build/%s check\n  build/%s run\n", p.name, p.name);
    return OB_OK;
}
