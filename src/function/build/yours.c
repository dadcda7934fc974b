// The parts of --yours.
#include "function/build/planner.h"
#include "function/manifest.h"
#include "function/process.h"
#include "host/text.h"

#include <offbench/file.h>

#include <libgen.h>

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
void ob_add_text_as(ob_planner *p, ob_part *part, const char *path, const char *own) {
    const bool as_cuda = ob_has_extension(path, ".cu");
    char *text = NULL;
    arrput(part->texts, own);
    arrput(part->folders, dirname(ob_string("%s", path)));
    OB_EACH_OF(folder, p->order->includes)
        arrput(part->folders, folder);
    for (ptrdiff_t i = 0; i < arrlen(part->folders); i++)
        OB_EXTEND_WITH(&part->command, ob_string("-Ifolder%td", i));
    OB_EACH_OF(macro, p->order->macros)
        OB_EXTEND_WITH(&part->command, "-D", macro);
    const char *const list[] = {
        p->tools->clang, as_cuda ? "-xc++" : "-xc", "-MM", "-MG", "-w", "-MT", "part", NULL};
    OB_EACH_OF(header, paths_in(ob_run_compiler(p, path, list)))
        if (ob_read_whole(header, &text, NULL) == OB_OK)
            part->also = ob_string("%s%s", part->also, text);
}

// A C file's directives say which backend it belongs to.
void ob_add_yours(ob_planner *p, const char *path) {
    const char *const flags[] = {"-O3",
                                 p->order->portable ? "-w" : OB_NATIVE_FLAG,
                                 ob_contraction(p),
                                 "-fopenmp",
                                 "-Dnum_threads(...)=",
                                 NULL};
    const bool as_cuda = ob_has_extension(path, ".cu");
    const char *text = as_cuda ? "" : ob_accepted_text(p, path, flags);
    const bool offloads = strstr(text, "#pragma omp target") != NULL;
    if (as_cuda ? !p->tools->nvcc : offloads ? !*p->tools->omp_target_flags : !p->tools->has_omp)
        ob_refuse((ob_where){path},
                  "this offbench was built without the backend for it; `offbench doctor` says why");
    // A port that offbench wrote would run the original below its threshold, so its GPU's part is called.
    const char *on_gpu = ob_port_entry_name(p->program->entry->name, OB_PORT_CUDA), *own = ob_source_at(path);
    const bool is_port = (as_cuda || offloads) && ob_has_word(own, "OB_USE_PORT") && ob_has_word(own, on_gpu);
    const char *name = is_port    ? ob_string("%s/ported", as_cuda ? "cuda" : "omp-target")
                       : as_cuda  ? "cuda/yours"
                       : offloads ? "omp-target/yours"
                       : strstr(text, "#pragma omp ") ? "omp/yours"
                                                      : "serial/yours";
    OB_EACH_OF(other, p->parts)
        if (strcmp(other.name, name) == 0)
            ob_refuse((ob_where){path}, "another file is %s already; race one at a time on each backend",
                      name);
    ob_part *part = as_cuda    ? ob_add_cuda_part(p, name)
                    : offloads ? ob_add_target_part(p, name)
                               : ob_add_c_part(p, name, flags);
    part->is_users = true;
    OB_EXTEND_WITH(&part->command, "-Xlinker", "--no-undefined");
    if (as_cuda || offloads) {
        const char *entry =
            ob_emit_entry(p->program, "ob_entry", is_port ? on_gpu : p->program->entry->name, true, as_cuda);
        if (is_port && as_cuda)
            OB_EXTEND_WITH(&part->command, "-Xcompiler=-fopenmp");
        ob_add_text_as(p, part, path, ob_string("#line 1 %s\n%s%s", ob_quoted(path), own, entry));
        return;
    }
    if (ob_has_word(own, "OB_USE_PORT"))
        ob_extend(&part->command, ob_tuned_flags);
    part->level = p->order->portable ? 1 : ob_cpu_level();
    arrput(
        part->texts,
        ob_string("%s%s", text, ob_emit_entry(p->program, "ob_entry", p->program->entry->name, true, false)));
}
