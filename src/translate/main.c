// offbench-translate: builds a C function into the shared objects that offbench loads, and gives their
// manifest. It is a program of its own so that offbench starts without loading libclang, and runs where there
// is none.
//
// With --into, the manifest goes in that folder. Otherwise it goes to standard output, as does the message of
// a failure, for offbench to read. The exit codes are offbench's.
#include "function/build/build.h"
#include "function/manifest.h"
#include "function/process.h"
#include "host/digest.h"
#include "host/machine.h"
#include "host/text.h"

#include <offbench/file.h>

#include <argp.h>
#include <stdlib.h>

enum { SOURCE = 256, YOURS, BACKEND, INTO, NAME, DEPFILE, PORTABLE, EXTENT, REQUIRE, SET, TOLERANCE };
enum { PORT = 512, PORT_FILE, CHOICE, STRATEGY, WHEN, MULTIPROCESSORS, PREFACE };

// Of an H100 or H200.
enum { USUAL_MULTIPROCESSORS = 132 };

static const struct argp_option options[] = {
    {NULL, 'I', "DIR", 0, "look for headers there too"},
    {NULL, 'D', "MACRO[=VALUE]", 0, "define a macro"},
    {"source", SOURCE, "FILE.c", 0, "another source that the function needs"},
    {"yours", YOURS, "FILE", 0, "a hand-written version, in a .c or .cu file"},
    {"backend", BACKEND, "NAME", 0, "build only for these backends; '' for the description alone"},
    {"into", INTO, "DIR", 0, "build into this folder instead of the cache"},
    {"name", NAME, "NAME", 0, "the workload's name (default: the function's)"},
    {"depfile", DEPFILE, "FILE", 0, "with --into, list there the files that were read"},
    {"portable", PORTABLE, NULL, 0, "build for any CPU of this architecture"},
    {"extent", EXTENT, "ARRAY=COUNT", 0, "for the manifest, as are the next three"},
    {"require", REQUIRE, "CONDITION", 0, "sizes that the function can take"},
    {"set", SET, "KEY=VALUE", 0, "a parameter's default"},
    {"tolerance", TOLERANCE, "X", 0, "instead of the derived one"},
    {"port", PORT, "BACKEND", 0,
     "print a port after the manifest and an empty line, and build what checks it"},
    {"port-file", PORT_FILE, "FILE", 0, "the name that the port will have"},
    {"choice", CHOICE, "WORDS", 0, "how the port runs its next loop, as a result file has it"},
    {"strategy", STRATEGY, "NAME", 0, "the port's: tuned or resident"},
    {"when", WHEN, "CONDITION", 0, "under which the port runs instead of the original"},
    {"multiprocessors", MULTIPROCESSORS, "N", 0, "of the port's GPU"},
    {"preface", PREFACE, "TEXT", 0, "for the port's first comment"},
    {0},
};

typedef struct task {
    ob_order order;
    ob_port_order port;
    const char *name, *settings;
} task;

static void take_file(ob_order *order, const char *argument) {
    const char *colon = strrchr(argument, ':');
    const bool names_one = colon && !ob_has_extension(argument, ".c");
    arrins(order->sources, 0, names_one ? ob_string("%.*s", (int)(colon - argument), argument) : argument);
    order->function = names_one ? colon + 1 : NULL;
}

static error_t parse_one(int key, char *text, struct argp_state *state) {
    task *t = state->input;
    ob_order *o = &t->order;
    switch (key) {
    case 'I': arrput(o->includes, text); break;
    case 'D': arrput(o->macros, text); break;
    case SOURCE: arrput(o->sources, text); break;
    case YOURS: arrput(o->yours, text); break;
    case BACKEND: arrput(o->backends, text); break;
    case INTO: o->folder = text; break;
    case NAME: t->name = text; break;
    case DEPFILE: o->depfile = text; break;
    case PORTABLE: o->portable = true; break;
    case PORT:
        o->port = &t->port;
        t->port.backend = strcmp(text, "cuda") == 0  ? OB_PORT_CUDA
                          : strcmp(text, "omp") == 0 ? OB_PORT_OMP
                                                     : OB_PORT_OMP_TARGET;
        break;
    case PORT_FILE: o->port_file = text; break;
    case CHOICE: arrput(t->port.choices, text); break;
    case STRATEGY: t->port.resident = strcmp(text, "resident") == 0; break;
    case WHEN: t->port.condition = text; break;
    case MULTIPROCESSORS: t->port.multiprocessors = (int)strtol(text, NULL, 10); break;
    case PREFACE: t->port.preface = text; break;
    case ARGP_KEY_ARG: take_file(o, text); break;
    case ARGP_KEY_END:
        if (state->arg_num != 1 || (o->depfile && !o->folder))
            argp_error(state, "name one file, and give --depfile only with --into");
        break;
    default:
        if (key < EXTENT || key > TOLERANCE)
            return ARGP_ERR_UNKNOWN;
        if (key == EXTENT)
            arrput(t->port.extents, text);
        t->settings = ob_string("%s%s %s\n", t->settings, options[key - SOURCE + 2].name, text);
    }
    return 0;
}

static void build(void *context) {
    const task *t = context;
    const char *function = NULL, *ported = NULL;
    ob_insist(ob_machine_open());
    ob_part *parts = ob_plan_parts(&t->order, &function, &ported);
    ob_build_parts(&t->order, parts, function);
    char *source = NULL;
    size_t bytes = 0;
    ob_insist(ob_read_whole(t->order.sources[0], &source, &bytes));
    const char *manifest = ob_string("function %s\n" OB_SOURCE_LINE "%s\n%s", t->name ? t->name : function,
                                     ob_digest(OB_EMPTY_DIGEST, source, bytes),
                                     t->order.function ? t->order.function : "", t->settings);
    OB_EACH_OF(part, parts) {
        const char *path = !part.path ? "-" : t->order.folder ? ob_base_name(part.path) : part.path;
        if (strchr(path, '\n'))
            ob_refuse((ob_where){0}, "the cache's path has a line break; set XDG_CACHE_HOME to another");
        manifest = ob_string("%spart %s %d %s\n", manifest, part.name, part.level, path);
    }
    if (ported)
        manifest = ob_string("%s\n%s", manifest, ported);
    if (t->order.folder)
        ob_insist(
            ob_file_write(ob_string("%s/" OB_MANIFEST_FILE, t->order.folder), manifest, strlen(manifest)));
    else if (fputs(manifest, stdout) < 0 || fflush(stdout) != 0)
        ob_give_up(OB_FAILED, (ob_where){0}, "can't write the manifest");
}

// LeakSanitizer asks this. The program frees nothing.
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}

int main(int argc, char **argv) {
    task t = {.order.port_file = "port",
              .port = {.multiprocessors = USUAL_MULTIPROCESSORS, .preface = ""},
              .settings = ""};
    const struct argp parser = {options, parse_one, "FILE.c[:FUNCTION]", "Builds a C function for offbench."};
    argp_err_exit_status = 2;
    if (argp_parse(&parser, argc, argv, 0, NULL, &t) != 0)
        return 2;
    const ob_status status = ob_attempt(build, &t);
    if (status == OB_OK)
        return 0;
    if (t.order.folder)
        ob_note("%s", ob_message());
    else
        (void)fputs(ob_message(), stdout); // the exit code says as much
    return status == OB_WRONG || status == OB_FAILED ? 1 : 2;
}
