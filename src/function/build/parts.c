// Which shared objects a function becomes, from which text and with which flags.
//
// The user's own builds are made from their files as the preprocessor leaves them, with an entry point added.
// So a part's text and command say all there is to it, whatever headers went in.
#include "function/build/planner.h"
#include "function/manifest.h"

const char *const ob_tuned_flags[] = {"-fno-math-errno",
#ifdef __x86_64__
                                      "-mprefer-vector-width=512",
#endif
                                      NULL};

static bool is_wanted(const ob_planner *p, const char *name) {
    const size_t length = strcspn(name, "/");
    bool wanted =
        !p->order->backends || strcmp(name, "description") == 0 || (p->order->port && !name[length]);
    OB_EACH_OF(backend, p->order->backends)
        wanted |=
            *backend && (!name[length] || (strlen(backend) == length && strncmp(backend, name, length) == 0));
    return wanted;
}

static ob_part *add_part(ob_planner *p, const char *name, const char *compiler) {
    ob_part part = {name, 1, .extension = "c", .also = "", .wanted = is_wanted(p, name)};
    OB_EXTEND_WITH(&part.command, compiler, "-shared", "-w");
    arrput(p->parts, part);
    return &arrlast(p->parts);
}

// Whatever the function doesn't reach is dropped, so main may call what isn't there.
ob_part *ob_add_c_part(ob_planner *p, const char *name, const char *const *flags) {
    ob_part *part = add_part(p, name, p->tools->clang);
    OB_EXTEND_WITH(&part->command, "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
                   "-fbracket-depth=4096", "-ferror-limit=5", "-Wl,--gc-sections,-s");
    ob_extend(&part->command, flags);
    return part;
}

// Translated code has all its loops' ways, so one shared object serves all its variants.
void ob_add_alias(ob_planner *p, const char *name) {
    ob_part alias = arrlast(p->parts);
    alias.name = name;
    alias.wanted = is_wanted(p, name);
    alias.command = NULL;
    OB_EACH_OF(word, arrlast(p->parts).command)
        arrput(alias.command, word);
    arrput(p->parts, alias);
}

static void add_tuned(ob_planner *p, const char *backend) {
    ob_add_alias(p, ob_string("%s/tuned", backend));
    if (p->program->resident_loops)
        ob_add_alias(p, ob_string("%s/resident", backend));
}

static void add_tuned_for_gpu(ob_planner *p, const char *backend) {
    add_tuned(p, backend);
    if (p->program->streamed_size)
        ob_add_alias(p, ob_string("%s/streamed", backend));
}

static void add_translated(ob_part *part, const char *text) {
    OB_EXTEND_WITH(&part->command, "-D_GNU_SOURCE", "-Isrc", "-Isrc/include");
    arrput(part->texts, text);
}

const char *ob_contraction(const ob_planner *p) {
    return p->program->unfusable.file ? "-ffp-contract=off" : "-ffp-contract=on";
}

// The user's files, each preprocessed with the flags that compile it.
static void add_untouched(ob_planner *p, ob_part *part, const char *const *flags, bool with_fill) {
    const char *name = p->program->entry->name;
    part->is_users = true;
    OB_EXTEND_WITH(&part->command, "-Wl,--no-undefined");
    for (ptrdiff_t i = 0; part->wanted && i < arrlen(p->order->sources); i++) {
        const bool fills = with_fill && i == p->program->fill_source;
        const char *text = ob_string(
            "%s%s%s", ob_preprocess(p, p->order->sources[i], flags),
            i == 0 ? ob_emit_entry(p->program, "ob_entry", name, true, false) : "",
            fills ? ob_emit_entry(p->program, "ob_fill", ob_string("%s_fill", name), false, false) : "");
        arrput(part->texts, text);
    }
}

static void add_checking_parts(ob_planner *p) {
    add_translated(ob_add_c_part(p, "description", (const char *[]){NULL}), ob_emit_description(p->program));
    const char *const exact[] = {"-O2", "-ffp-contract=off", "-fno-math-errno", NULL};
    add_untouched(p, ob_add_c_part(p, "reference", exact), (const char *[]){NULL}, true);
    ob_part *probe = ob_add_c_part(p, "probe", exact);
    add_translated(probe, ob_emit_code(p->program, OB_AS_PROBE));
    if (!p->order->portable) {
        OB_EXTEND_WITH(&probe->command, OB_NATIVE_FLAG);
        probe->level = ob_cpu_level();
    }
    add_translated(ob_add_c_part(p, "watch", (const char *[]){"-O1", "-ffp-contract=off", NULL}),
                   ob_emit_code(p->program, OB_AS_WATCH));
}

// The harness sets the threads. Since directives are subject to macros, one can take the clause away.
static const char *threads_flag(const ob_planner *p) {
    return p->program->sets_threads ? "-Dnum_threads(...)=" : "-w";
}

static void add_cpu_parts(ob_planner *p, int level, const char *target) {
    const ptrdiff_t first = arrlen(p->parts);
    const char *const serial[] = {"-O3", target, ob_contraction(p), NULL};
    const char *const omp[] = {"-O3", target, ob_contraction(p), "-fopenmp", threads_flag(p), NULL};
    add_untouched(p, ob_add_c_part(p, "serial/plain", serial), serial, false);
    ob_part *threaded = ob_add_c_part(p, "pthreads/plain", serial);
    OB_EXTEND_WITH(&threaded->command, "-DOB_NO_CLONES");
    ob_extend(&threaded->command, ob_tuned_flags);
    add_translated(threaded, ob_emit_code(p->program, OB_AS_CPU_VARIANT));
    add_tuned(p, "pthreads");
    if (p->tools->has_omp)
        add_tuned(p, "omp");
    if (p->tools->has_omp)
        add_untouched(p, ob_add_c_part(p, "omp/plain", omp), omp, false);
    for (ptrdiff_t i = first; i < arrlen(p->parts); i++)
        p->parts[i].level = level;
}

ob_part *ob_add_target_part(ob_planner *p, const char *name) {
    ob_part *part = ob_add_c_part(p, name, p->tools->omp_target_flags);
    OB_EXTEND_WITH(&part->command, "-O3", "-fno-math-errno", ob_contraction(p));
    return part;
}

ob_part *ob_add_cuda_part(ob_planner *p, const char *name) {
    ob_part *part = add_part(p, name, p->tools->nvcc);
    part->extension = "cu";
    ob_extend(&part->command, p->tools->cuda_flags);
    OB_EXTEND_WITH(&part->command, "-O3", "-std=c++17",
                   "-Xcompiler=-fPIC,-fvisibility=hidden,-ffp-contract=off", "-Xlinker=-s",
                   p->program->unfusable.file ? "--fmad=false" : "--fmad=true");
    return part;
}

static void add_gpu_parts(ob_planner *p) {
    const char *text = ob_emit_code(p->program, OB_AS_GPU_VARIANT);
    if (*p->tools->omp_target_flags) {
        ob_part *part = ob_add_target_part(p, "omp-target/plain");
        OB_EXTEND_WITH(&part->command, "-DOB_STAGES_ON_OMP_TARGET");
        add_translated(part, text);
        add_tuned_for_gpu(p, "omp-target");
    }
    if (p->tools->nvcc) {
        add_translated(ob_add_cuda_part(p, "cuda/plain"), text);
        add_tuned_for_gpu(p, "cuda");
    }
}

ob_part *ob_plan_parts(const ob_order *order, const char **function, const char **ported) {
    ob_planner p = {order, ob_find_toolchain()};
    ob_translate(&p);
    *function = p.program->entry->name;
    // The slowest to build come first.
    add_gpu_parts(&p);
    OB_EACH_OF(path, order->yours)
        ob_add_yours(&p, path);
    if (!order->portable)
        add_cpu_parts(&p, ob_cpu_level(), OB_NATIVE_FLAG);
    for (int level = OB_HIGHEST_CPU_LEVEL; order->portable && level >= 1; level -= level == 3 ? 2 : 1)
        add_cpu_parts(&p, level, level > 1 ? ob_string("-march=x86-64-v%d", level) : "-w");
    add_checking_parts(&p);
    if (order->port) // last, since it renames the variables
        *ported = ob_add_port(&p);
    return p.parts;
}
