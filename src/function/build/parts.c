// Which shared objects a function becomes, from which text and with which flags.
//
// The user's own builds are made from their files as the preprocessor leaves them, with an entry point added.
// So a part's text and command say all there is to it, whatever headers went in.
#include "function/build/build.h"
#include "function/manifest.h"
#include "function/process.h"
#include "host/text.h"
#include "translate/analysis.h"
#include "translate/emit.h"
#include "translate/parse.h"

#include <offbench/file.h>

#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_PREPROCESSED_BYTES = 16 << 20, MOST_READING_S = 15 };

typedef struct planner {
    const ob_order *order;
    const ob_toolchain *tools;
    const ob_program *program;
    ob_part *parts;
} planner;

// A name that starts with a dash would be taken for an option.
static const char *as_argument(const char *path) {
    return *path == '-' ? ob_string("./%s", path) : path;
}

static char *source_at(const char *path) {
    char *text = NULL;
    ob_insist(ob_read_source(path, &text, NULL));
    return text;
}

// Runs a compiler on a file of the user's, with their -I and -D. Its complaints go straight to them.
static char *run_on(const planner *p, const char *path, const char *const *command) {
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

static char *preprocess(const planner *p, const char *path, const char *const *flags) {
    const char **command = NULL;
    OB_EXTEND_WITH(&command, p->tools->clang, "-xc", "-E", "-w");
    ob_extend(&command, flags);
    arrput(command, NULL);
    return run_on(p, path, command);
}

// The compiler checks the directives too, which libclang is never shown.
static const char *accepted_text(const planner *p, const char *path, const char *const *flags) {
    (void)source_at(path); // for its size
    const char *text = preprocess(p, path, flags);
    ob_limit_expressions(text);
    (void)run_on(
        p, path,
        (const char *[]){p->tools->clang, "-xc", "-fsyntax-only", "-w", "-ferror-limit=5", "-fopenmp", NULL});
    return text;
}

// For CMake, which then builds again when a header changes.
static void write_dependencies(const planner *p) {
    const char *target = ob_string("%s/" OB_MANIFEST_FILE, p->order->folder), *rules = "";
    OB_EACH_OF(path, p->order->sources)
        rules = ob_string(
            "%s%s", rules,
            run_on(p, path,
                   (const char *[]){p->tools->clang, "-xc", "-fopenmp", "-w", "-MM", "-MQ", target, NULL}));
    ob_insist(ob_file_write(p->order->depfile, rules, strlen(rules)));
}

static void translate(planner *p) {
    ob_source *sources = NULL;
    OB_EACH_OF(path, p->order->sources) {
        const ob_source source = {path, accepted_text(p, path, (const char *[]){"-fopenmp", NULL})};
        arrput(sources, source);
    }
    if (p->order->depfile)
        write_dependencies(p);
    ob_program *program = ob_parse(sources, p->order->function, (const char *[]){"-w", NULL});
    ob_analyse(program);
    p->program = program;
}

static bool is_wanted(const planner *p, const char *name) {
    const size_t length = strcspn(name, "/");
    bool wanted = !p->order->backends || strcmp(name, "description") == 0;
    OB_EACH_OF(backend, p->order->backends)
        wanted |=
            *backend && (!name[length] || (strlen(backend) == length && strncmp(backend, name, length) == 0));
    return wanted;
}

static ob_part *add_part(planner *p, const char *name, const char *compiler) {
    ob_part part = {name, 1, .extension = "c", .also = "", .wanted = is_wanted(p, name)};
    OB_EXTEND_WITH(&part.command, compiler, "-shared", "-w");
    arrput(p->parts, part);
    return &arrlast(p->parts);
}

// Whatever the function doesn't reach is dropped, so main may call what isn't there.
static ob_part *add_c_part(planner *p, const char *name, const char *const *flags) {
    ob_part *part = add_part(p, name, p->tools->clang);
    OB_EXTEND_WITH(&part->command, "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
                   "-fbracket-depth=4096", "-ferror-limit=5", "-Wl,--gc-sections,-s");
    ob_extend(&part->command, flags);
    return part;
}

// Translated code has all its loops' ways, so one shared object serves all its variants.
static void add_alias(planner *p, const char *name) {
    ob_part alias = arrlast(p->parts);
    alias.name = name;
    alias.wanted = is_wanted(p, name);
    alias.command = NULL;
    OB_EACH_OF(word, arrlast(p->parts).command)
        arrput(alias.command, word);
    arrput(p->parts, alias);
}

static void add_tuned(planner *p, const char *backend) {
    add_alias(p, ob_string("%s/tuned", backend));
    if (p->program->resident_loops)
        add_alias(p, ob_string("%s/resident", backend));
}

static void add_translated(ob_part *part, const char *text) {
    OB_EXTEND_WITH(&part->command, "-D_GNU_SOURCE", "-Isrc", "-Isrc/include");
    arrput(part->texts, text);
}

static const char *contraction(const planner *p) {
    return p->program->unfusable.file ? "-ffp-contract=off" : "-ffp-contract=on";
}

// The user's files, each preprocessed with the flags that compile it.
static void add_untouched(planner *p, ob_part *part, const char *const *flags, bool with_fill) {
    const char *name = p->program->entry->name;
    part->is_users = true;
    OB_EXTEND_WITH(&part->command, "-Wl,--no-undefined");
    for (ptrdiff_t i = 0; part->wanted && i < arrlen(p->order->sources); i++) {
        const bool fills = with_fill && i == p->program->fill_source;
        const char *text = ob_string(
            "%s%s%s", preprocess(p, p->order->sources[i], flags),
            i == 0 ? ob_emit_entry(p->program, "ob_entry", name, true, false) : "",
            fills ? ob_emit_entry(p->program, "ob_fill", ob_string("%s_fill", name), false, false) : "");
        arrput(part->texts, text);
    }
}

static void add_checking_parts(planner *p) {
    add_translated(add_c_part(p, "description", (const char *[]){NULL}), ob_emit_description(p->program));
    const char *const exact[] = {"-O2", "-ffp-contract=off", "-fno-math-errno", NULL};
    add_untouched(p, add_c_part(p, "reference", exact), (const char *[]){NULL}, true);
    ob_part *probe = add_c_part(p, "probe", exact);
    add_translated(probe, ob_emit_code(p->program, OB_AS_PROBE));
    if (!p->order->portable) {
        OB_EXTEND_WITH(&probe->command, OB_NATIVE_FLAG);
        probe->level = ob_cpu_level();
    }
    add_translated(add_c_part(p, "watch", (const char *[]){"-O1", "-ffp-contract=off", NULL}),
                   ob_emit_code(p->program, OB_AS_WATCH));
}

// The harness sets the threads. Since directives are subject to macros, one can take the clause away.
static const char *threads_flag(const planner *p) {
    return p->program->sets_threads ? "-Dnum_threads(...)=" : "-w";
}

static void add_cpu_parts(planner *p, int level, const char *target) {
    const ptrdiff_t first = arrlen(p->parts);
    const char *const serial[] = {"-O3", target, contraction(p), NULL};
    const char *const omp[] = {"-O3", target, contraction(p), "-fopenmp", threads_flag(p), NULL};
    add_untouched(p, add_c_part(p, "serial/plain", serial), serial, false);
    ob_part *threaded = add_c_part(p, "pthreads/plain", serial);
    OB_EXTEND_WITH(&threaded->command, "-fno-math-errno", "-DOB_NO_CLONES");
#ifdef __x86_64__
    OB_EXTEND_WITH(&threaded->command, "-mprefer-vector-width=512");
#endif
    add_translated(threaded, ob_emit_code(p->program, OB_AS_CPU_VARIANT));
    add_tuned(p, "pthreads");
    if (p->tools->has_omp)
        add_tuned(p, "omp");
    if (p->tools->has_omp)
        add_untouched(p, add_c_part(p, "omp/plain", omp), omp, false);
    for (ptrdiff_t i = first; i < arrlen(p->parts); i++)
        p->parts[i].level = level;
}

static ob_part *add_target_part(planner *p, const char *name) {
    ob_part *part = add_c_part(p, name, p->tools->omp_target_flags);
    OB_EXTEND_WITH(&part->command, "-O3", "-fno-math-errno", contraction(p));
    return part;
}

static ob_part *add_cuda_part(planner *p, const char *name) {
    ob_part *part = add_part(p, name, p->tools->nvcc);
    part->extension = "cu";
    ob_extend(&part->command, p->tools->cuda_flags);
    OB_EXTEND_WITH(&part->command, "-O3", "-std=c++17",
                   "-Xcompiler=-fPIC,-fvisibility=hidden,-ffp-contract=off", "-Xlinker=-s",
                   p->program->unfusable.file ? "--fmad=false" : "--fmad=true");
    return part;
}

static void add_gpu_parts(planner *p) {
    const char *text = ob_emit_code(p->program, OB_AS_GPU_VARIANT);
    if (*p->tools->omp_target_flags) {
        ob_part *part = add_target_part(p, "omp-target/plain");
        OB_EXTEND_WITH(&part->command, "-DOB_STAGES_ON_OMP_TARGET");
        add_translated(part, text);
        add_tuned(p, "omp-target");
    }
    if (p->tools->nvcc) {
        add_translated(add_cuda_part(p, "cuda/plain"), text);
        add_tuned(p, "cuda");
    }
}

// The paths in a rule for make, as the compiler's -M writes one.
static const char **paths_in(const char *rule) {
    const char **paths = NULL;
    char *path = NULL;
    for (const char *at = strchr(rule, ':') + 1; *at; at++) {
        const bool escaped = (*at == '\\' && at[1] && strchr(" #", at[1])) || (*at == '$' && at[1] == '$');
        at += escaped;
        if (escaped || !(*at == ' ' || *at == '\n' || (*at == '\\' && at[1] == '\n'))) {
            arrput(path, *at);
        } else if (path) {
            arrput(path, '\0');
            arrput(paths, path);
            path = NULL;
        }
    }
    return paths;
}

// A file for a GPU is preprocessed anew for each device, so it is compiled from its own text. Clang lists its
// headers, passing over those that only nvcc has.
static void add_your_text(planner *p, ob_part *part, const char *path, bool as_cuda) {
    const char *mark = "\xEF\xBB\xBF"; // of UTF-8, which a compiler takes only at the very start
    char *text = source_at(path);
    arrput(part->texts,
           ob_string("#line 1 %s\n%s%s", ob_quoted(path),
                     text + (strstr(text, mark) == text ? strlen(mark) : 0),
                     ob_emit_entry(p->program, "ob_entry", p->program->entry->name, true, as_cuda)));
    arrput(part->folders, dirname(ob_string("%s", path)));
    OB_EACH_OF(folder, p->order->includes)
        arrput(part->folders, folder);
    for (ptrdiff_t i = 0; i < arrlen(part->folders); i++)
        OB_EXTEND_WITH(&part->command, ob_string("-Ifolder%td", i));
    OB_EACH_OF(macro, p->order->macros)
        OB_EXTEND_WITH(&part->command, "-D", macro);
    const char *const list[] = {
        p->tools->clang, as_cuda ? "-xc++" : "-xc", "-MM", "-MG", "-w", "-MT", "part", NULL};
    OB_EACH_OF(header, paths_in(run_on(p, path, list)))
        if (ob_read_whole(header, &text, NULL) == OB_OK)
            part->also = ob_string("%s%s", part->also, text);
}

// A C file's directives say which backend it belongs to.
static void add_yours(planner *p, const char *path) {
    const char *const flags[] = {
        "-O3", p->order->portable ? "-w" : OB_NATIVE_FLAG, contraction(p), "-fopenmp", "-Dnum_threads(...)=",
        NULL};
    const bool as_cuda = ob_has_extension(path, ".cu");
    const char *text = as_cuda ? "" : accepted_text(p, path, flags);
    const bool offloads = strstr(text, "#pragma omp target") != NULL;
    if (as_cuda ? !p->tools->nvcc : offloads ? !*p->tools->omp_target_flags : !p->tools->has_omp)
        ob_refuse((ob_where){path},
                  "this offbench was built without the backend for it; `offbench doctor` says why");
    const char *name = as_cuda                        ? "cuda/yours"
                       : offloads                     ? "omp-target/yours"
                       : strstr(text, "#pragma omp ") ? "omp/yours"
                                                      : "serial/yours";
    OB_EACH_OF(other, p->parts)
        if (strcmp(other.name, name) == 0)
            ob_refuse((ob_where){path}, "another file is %s already; race one at a time on each backend",
                      name);
    ob_part *part = as_cuda    ? add_cuda_part(p, name)
                    : offloads ? add_target_part(p, name)
                               : add_c_part(p, name, flags);
    part->is_users = true;
    OB_EXTEND_WITH(&part->command, "-Xlinker", "--no-undefined");
    if (as_cuda || offloads) {
        add_your_text(p, part, path, as_cuda);
        return;
    }
    part->level = p->order->portable ? 1 : ob_cpu_level();
    arrput(
        part->texts,
        ob_string("%s%s", text, ob_emit_entry(p->program, "ob_entry", p->program->entry->name, true, false)));
}

ob_part *ob_plan_parts(const ob_order *order, const char **function) {
    planner p = {order, ob_find_toolchain()};
    translate(&p);
    *function = p.program->entry->name;
    // The slowest to build come first.
    add_gpu_parts(&p);
    OB_EACH_OF(path, order->yours)
        add_yours(&p, path);
    if (!order->portable)
        add_cpu_parts(&p, ob_cpu_level(), OB_NATIVE_FLAG);
    for (int level = OB_HIGHEST_CPU_LEVEL; order->portable && level >= 1; level -= level == 3 ? 2 : 1)
        add_cpu_parts(&p, level, level > 1 ? ob_string("-march=x86-64-v%d", level) : "-w");
    add_checking_parts(&p);
    return p.parts;
}
