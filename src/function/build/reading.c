// Has the compiler read the user's files, and translates them.
#include "function/build/planner.h"
#include "function/manifest.h"
#include "function/process.h"
#include "translate/parse.h"

#include <offbench/file.h>

#include <signal.h>
#include <sys/resource.h>

enum { MOST_PREPROCESSED_BYTES = 16 << 20, MOST_READING_S = 15 };

// A name that starts with a dash would be taken for an option.
static const char *as_argument(const char *path) {
    return *path == '-' ? ob_string("./%s", path) : path;
}

char *ob_source_at(const char *path) {
    char *text = NULL;
    const char *mark = "\xEF\xBB\xBF"; // of UTF-8, which a compiler takes only at the very start
    ob_insist(ob_read_source(path, &text, NULL));
    return text + (strstr(text, mark) == text ? strlen(mark) : 0);
}

char *ob_run_compiler(const ob_planner *p, const char *path, const char *const *command) {
    const char **arguments = NULL;
    ob_extend(&arguments, command);
    OB_EACH_OF(folder, p->order->includes)
        OB_EXTEND_WITH(&arguments, "-I", folder);
    OB_EACH_OF(macro, p->order->macros)
        OB_EXTEND_WITH(&arguments, "-D", macro);
    OB_EXTEND_WITH(&arguments, as_argument(path));
    arrput(arguments, NULL);
    int code = 0;
    char *text = NULL;
    ob_process process;
    ob_status status = ob_process_start(arguments, NULL, false, &process);
    if (status == OB_OK) {
        // It may have ended already.
        (void)prlimit(process.id, RLIMIT_CPU, &(struct rlimit){MOST_READING_S, MOST_READING_S}, NULL);
        status = ob_process_finish(&process, MOST_PREPROCESSED_BYTES, &code, &text);
    }
    if (status == OB_UNAVAILABLE)
        ob_refuse((ob_where){0},
                  "%s. A C file needs the compilers that offbench was built with: install clang-19 and "
                  "libomp-19-dev, or name them in OFFBENCH_CLANG and OFFBENCH_NVCC. For a host without "
                  "them, scripts/bundle carries built functions",
                  ob_string("%s", ob_message()));
    if (status == OB_TOO_BIG)
        ob_refuse((ob_where){path},
                  "with its headers and macros it is larger than 16 MiB; move the function and its "
                  "helpers to a file of their own");
    ob_insist(status);
    if (code == 128 + SIGKILL)
        ob_refuse(
            (ob_where){path},
            "the compiler can't read it in %d s; move the function and its helpers to a file of their own",
            MOST_READING_S);
    if (code)
        ob_refuse((ob_where){path}, "it doesn't compile");
    return text;
}

char *ob_preprocess(const ob_planner *p, const char *path, const char *const *flags) {
    const char **command = NULL;
    OB_EXTEND_WITH(&command, p->tools->clang, "-xc", "-E", "-w");
    ob_extend(&command, flags);
    arrput(command, NULL);
    return ob_run_compiler(p, path, command);
}

const char *ob_accepted_text(const ob_planner *p, const char *path, const char *const *flags) {
    (void)ob_source_at(path); // for its size
    const char *text = ob_preprocess(p, path, flags);
    ob_limit_expressions(text);
    (void)ob_run_compiler(
        p, path,
        (const char *[]){p->tools->clang, "-xc", "-fsyntax-only", "-w", "-ferror-limit=5", "-fopenmp", NULL});
    return text;
}

// For CMake, which then builds again when a header changes.
static void write_dependencies(const ob_planner *p) {
    const char *target = ob_string("%s/" OB_MANIFEST_FILE, p->order->folder), *rules = "";
    OB_EACH_OF(path, p->order->sources)
        rules = ob_string("%s%s", rules,
                          ob_run_compiler(p, path,
                                          (const char *[]){p->tools->clang, "-xc", "-fopenmp", "-w", "-MM",
                                                           "-MQ", target, NULL}));
    ob_insist(ob_file_write(p->order->depfile, rules, strlen(rules)));
}

void ob_translate(ob_planner *p) {
    ob_source *sources = NULL;
    OB_EACH_OF(path, p->order->sources) {
        const ob_source source = {path, ob_accepted_text(p, path, (const char *[]){"-fopenmp", NULL})};
        arrput(sources, source);
    }
    if (p->order->depfile)
        write_dependencies(p);
    ob_program *program = ob_parse(sources, p->order->function, (const char *[]){"-w", NULL});
    ob_analyse(program);
    p->program = program;
}
