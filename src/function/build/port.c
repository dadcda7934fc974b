// A port, and the parts that check it. "port" takes the ported path at every size, and "port-original" the
// other.
#include "function/build/planner.h"
#include "function/manifest.h"
#include "host/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

static const char *with_words(const char *command, const char *const *words) {
    for (; *words; words++)
        command = ob_string("%s %s", command, ob_shell_word(*words).s);
    return command;
}

// offbench's own flags, without the host offload device, which is for checking.
static const char *offload_flags(const ob_planner *p) {
    const char *flags = "";
    for (const char *const *flag = p->tools->omp_target_flags; *flag; flag++)
        if (strstr(*flag, "--offload-arch=") == *flag || strcmp(*flag, "-foffload-lto") == 0)
            flags = with_words(flags, (const char *[]){*flag, NULL});
    if (*p->tools->cuda12)
        flags = with_words(flags, (const char *[]){ob_string("--cuda-path=%s", ob_cuda12_folder()),
                                                   "-Wno-unknown-cuda-version", NULL});
    // libomptarget lies beside its compiler, where the loader may not look.
    char *clang = realpath(p->tools->clang, NULL);
    const char *libraries = clang ? ob_string("%s/lib", dirname(dirname(clang))) : NULL;
    if (libraries && access(ob_string("%s/libomptarget.so", libraries), F_OK) == 0)
        flags = with_words(
            flags, (const char *[]){"-Qunused-arguments", ob_string("-Wl,-rpath,%s", libraries), NULL});
    return strstr(flags, "--offload-arch") ? flags : " --offload-arch=native";
}

static const char *cuda_command(const ob_planner *p) {
    const char *command = ob_string("nvcc -O3 -Xcompiler=-fopenmp%s",
                                    p->program->unfusable.file ? ",-ffp-contract=off --fmad=false" : "");
    for (const char *const *flag = p->tools->cuda_flags; *flag; flag++)
        if (strstr(*flag, "--generate-code") == *flag || strstr(*flag, "-ccbin") == *flag)
            command = with_words(command, (const char *[]){*flag, NULL});
    return command;
}

// A port in C includes what the user's file does, from wherever it is written.
static const char *c_command(const ob_planner *p, const ob_port_order *port) {
    const char *command =
        ob_string("%s -O3 -fopenmp %s", ob_shell_word(ob_base_name(p->tools->clang)).s, OB_NATIVE_FLAG);
    command = port->backend == OB_PORT_OMP ? with_words(command, ob_tuned_flags)
                                           : ob_string("%s -fno-math-errno%s", command, offload_flags(p));
    if (p->program->unfusable.file)
        command = ob_string("%s %s", command, ob_contraction(p));
    if (strstr(port->text, "include \"") || strstr(port->text, "include\""))
        command =
            with_words(command, (const char *[]){"-iquote", dirname(ob_string("%s", port->path)), NULL});
    OB_EACH_OF(folder, p->order->includes)
        command = with_words(command, (const char *[]){"-I", folder, NULL});
    OB_EACH_OF(macro, p->order->macros)
        command = with_words(command, (const char *[]){"-D", macro, NULL});
    return command;
}

static const char *build_command(const ob_planner *p, const ob_port_order *port) {
    const char *name = ob_base_name(p->order->port_file);
    char *command =
        ob_string("%s -c %s", port->backend == OB_PORT_CUDA ? cuda_command(p) : c_command(p, port),
                  ob_shell_word(*name == '-' ? ob_string("./%s", name) : name).s);
    ob_replace_controls(command, "");
    return command;
}

static const char *replaced(const char *text, const char *old, const char *with) {
    const char *at = strstr(text, old);
    return at ? ob_string("%.*s%s%s", (int)(at - text), text, with, replaced(at + strlen(old), old, with))
              : text;
}

static void add_check(ob_planner *p, ob_part *part, const char *text, bool as_cuda) {
    const char *entries = "";
    for (int forced = 0; forced < 2; forced++)
        entries = ob_string("%s%s __attribute__((visibility(\"default\"))) void %s(void *const *ob_a, void "
                            "*ob_b, void *ob_c) "
                            "{ ob_forced = %d; ob_either_entry(ob_a, ob_b, ob_c); }\n",
                            entries, as_cuda ? "extern \"C\"" : "", forced ? "ob_entry" : "ob_original_entry",
                            forced);
    text = ob_string("static int ob_forced;\n#define OB_USE_PORT ob_forced\n#line 1 %s\n%s%s%s",
                     ob_quoted(p->order->port_file), text,
                     ob_emit_entry(p->program, "ob_either_entry", p->program->entry->name, true, as_cuda),
                     entries);
    part->wanted = true;
    if (as_cuda)
        arrput(part->texts, text);
    else
        ob_add_text_as(p, part, p->order->sources[0], text);
    for (ptrdiff_t i = 1; !as_cuda && i < arrlen(p->order->sources); i++)
        arrput(part->texts, ob_preprocess(p, p->order->sources[i], (const char *[]){"-fopenmp", NULL}));
    ob_add_alias(p, ob_string("%s-original", part->name));
    arrlast(p->parts).wanted = true;
}

static ob_part *add_cpu_part(ob_planner *p) {
    if (!p->tools->has_omp)
        ob_refuse((ob_where){0}, "a port is checked with OpenMP, and this offbench was built without it; "
                                 "`offbench doctor` says why");
    ob_part *part = ob_add_c_part(p, "omp/port", ob_tuned_flags);
    OB_EXTEND_WITH(&part->command, "-O3", "-fopenmp", OB_NATIVE_FLAG, ob_contraction(p));
    return part;
}

static void add_cuda_checks(ob_planner *p, const char *text) {
    if (p->tools->nvcc) {
        ob_part *part = ob_add_cuda_part(p, "cuda/port");
        OB_EXTEND_WITH(&part->command, "-Xcompiler=-fopenmp");
        add_check(p, part, text, true);
    }
    ob_part *part = add_cpu_part(p);
    part->extension = "cpp";
    OB_EXTEND_WITH(&part->command, "-O1", "-std=c++17", "-fno-exceptions", "-fno-threadsafe-statics",
                   "-include", "src/function/interface/cuda_on_host.h");
    add_check(p, part, replaced(replaced(text, "<<<", " % ob_launch_shape("), ">>>", ")"), true);
}

const char *ob_add_port(ob_planner *p) {
    ob_port_order port = *p->order->port;
    port.sources = p->tools->sources;
    port.path = p->order->sources[0];
    port.text = ob_source_at(port.path);
    port.preprocessed = ob_preprocess(p, port.path, (const char *[]){"-fopenmp", NULL});
    port.macros = ob_preprocess(p, port.path, (const char *[]){"-fopenmp", "-dM", NULL});
    port.command = build_command(p, &port);
    const char *text = ob_emit_port(p->program, &port);
    if (port.backend == OB_PORT_CUDA)
        add_cuda_checks(p, text);
    else if (port.backend == OB_PORT_OMP_TARGET && *p->tools->omp_target_flags)
        add_check(p, ob_add_target_part(p, "omp-target/port"), text, false);
    else
        add_check(p, add_cpu_part(p), text, false);
    return text;
}
