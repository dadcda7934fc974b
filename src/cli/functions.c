#include "cli/functions.h"

#include "codec/texts.h"
#include "function/function.h"
#include "function/manifest.h"
#include "function/process.h"
#include "function_info.h"
#include "host/backend_names.h"
#include "host/digest.h"
#include "measure/programs.h"
#include "model/registry.h"

#include <offbench/file.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_MANIFEST_BYTES = 64 << 20 };
static const rlim_t stack_bytes = (rlim_t)1 << 30;

static bool is_c_file(const char *word) {
    const char *colon = strrchr(word, ':');
    return ob_has_extension(word, ".c") ||
           (colon && ob_has_extension(ob_format("%.*s", (int)(colon - word), word).s, ".c"));
}

static bool is_for_compiler(const ob_pair *option) {
    return !ob_same(option->name, "--extent") && !ob_same(option->name, "--require") &&
           !ob_same(option->name, "--tolerance") && !ob_same(option->name, "--reference");
}

static ob_status find_translator(const char *word, ob_text *path) {
    OB_TRY(ob_own_program(path));
    *path = ob_format("%.*soffbench-translate", (int)(ob_base_name(path->s) - path->s), path->s);
    if (access(path->s, X_OK) == 0)
        return OB_OK;
    return ob_fail(OB_BAD_INPUT,
                   "%s: this program can't translate C: %s. Functions that were built beforehand, by "
                   "scripts/bundle or offbench_add_function, go by their names, which `list` shows",
                   word,
                   *OB_FUNCTION_NOTE ? OB_FUNCTION_NOTE
                                     : "offbench-translate, which needs libclang-19-dev, isn't beside it");
}

// Reading it also marks it as an input, which no output may replace.
static ob_status digest_source(const char *path, uint64_t *digest) {
    char *text = NULL;
    size_t bytes = 0;
    const ob_status status = ob_read_source(path, &text, &bytes);
    *digest = status == OB_OK ? ob_digest(OB_EMPTY_DIGEST, text, bytes) : 0;
    free(text);
    return status;
}

static ob_status digest_named(const char *word, const char **function, uint64_t *digest) {
    const char *colon = ob_has_extension(word, ".c") ? NULL : strrchr(word, ':');
    *function = colon ? colon + 1 : NULL;
    return digest_source(colon ? ob_format("%.*s", (int)(colon - word), word).s : word, digest);
}

ob_status ob_identify_file(const char *word, const char **function, const char **digest) {
    uint64_t number = 0;
    if (!is_c_file(word))
        return ob_fail(OB_BAD_INPUT, "%s is no C file; give FILE.c or FILE.c:FUNCTION", word);
    OB_TRY(digest_named(word, function, &number));
    *digest = ob_intern(ob_format("%016" PRIx64, number).s);
    return OB_OK;
}

// `*manifest` is for free(), whatever comes back.
static ob_status translate(const ob_options *o, const char *program, const char *word, bool runs,
                           char **manifest) {
    const char **arguments = NULL;
    ob_status status = OB_OK;
    uint64_t digest = 0;
    arrput(arguments, program);
    OB_EACH(option, o->function_options) {
        if (status == OB_OK && (ob_same(option->name, "--source") || ob_same(option->name, "--yours")))
            status = digest_source(option->text, &digest);
        if (is_for_compiler(option) || ob_same(option->name, "--extent")) {
            arrput(arguments, option->name);
            arrput(arguments, option->text);
        }
        if (ob_same(option->name, "--reference"))
            arrput(arguments, "--backend=omp");
    }
    arrput(arguments, "--backend=");
    for (const char *const *backend = ob_backend_names; runs && *backend; backend++)
        if (ob_selects_backend(&o->selection, *backend))
            arrput(arguments, ob_intern(ob_format("--backend=%s", *backend).s));
    arrput(arguments, "--");
    arrput(arguments, word);
    arrput(arguments, NULL);
    int code = 0;
    if (status == OB_OK)
        status = ob_process_run(arguments, MOST_MANIFEST_BYTES, &code, manifest);
    arrfree(arguments);
    if (status != OB_OK || code == 0)
        return status;
    if (code == 127) // the loader's
        return ob_fail(OB_BAD_INPUT, "%s: offbench-translate can't start; install libclang-19-dev", word);
    if (!**manifest)
        return ob_fail(OB_FAILED, "%s: offbench-translate ended with status %d", word, code);
    return ob_fail(code == 2 ? OB_BAD_INPUT : OB_WRONG, "%s", *manifest);
}

static void add_line(char **text, const char *key, const char *first, const char *second) {
    const char *const parts[] = {key, " ", first, *second ? "=" : "", second};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const char *c = parts[i]; *c; c++)
            arrput(*text, *c == '\n' ? ' ' : *c);
    arrput(*text, '\n');
}

// A later line of a manifest overrides an earlier one.
static ob_status add_function(const ob_options *o, const char *folder, const char *manifest, const char *name,
                              bool keeps_choices, ob_function **function) {
    char *text = NULL;
    add_line(&text, "folder", folder, "");
    memcpy(arraddnptr(text, strlen(manifest)), manifest, strlen(manifest));
    add_line(&text, "function", name, "");
    if (keeps_choices)
        add_line(&text, "choices", "kept", "");
    OB_EACH(option, o->function_options) {
        if (!is_for_compiler(option))
            add_line(&text, option->name + strlen("--"), option->text, "");
    }
    OB_EACH(pair, o->selection.set) {
        add_line(&text, "set", pair->name, pair->text);
    }
    OB_EACH(pair, o->selection.sweep) { // its first value stands for it
        const ob_text first = ob_format("%.*s", (int)strcspn(pair->text, ","), pair->text);
        const char *dots = strstr(first.s, "..");
        add_line(&text, "set", pair->name,
                 dots ? ob_format("%.*s", (int)(dots - first.s), first.s).s : first.s);
    }
    if (o->timeout_s > 0)
        add_line(&text, "timeout", ob_exact_text(o->timeout_s).s, "");
    arrput(text, '\0');
    const ob_status status = ob_add_function(text, function);
    arrfree(text);
    return status;
}

// Where nothing can be built, a file that hasn't changed stands for the function that was built from it.
static bool use_built_function(ob_options *o, size_t place, uint64_t digest, const char *name) {
    OB_EACH(f, ob_known_functions()) {
        const char *line = strstr((*f)->manifest, ob_format("\n" OB_SOURCE_LINE, digest).s);
        if (line && (name ? ob_same(name, (*f)->description->name) : *(strchr(line + 1, '\n') - 1) == ' ')) {
            o->selection.workloads[place] = (*f)->workload.name;
            (*f)->typed = o->arguments[place];
            return true;
        }
    }
    return false;
}

// A function is known by its own name, unless that is taken.
static ob_status add_file(ob_options *o, size_t place, ob_command_bit command) {
    const char *word = o->arguments[place], *named = NULL;
    char *manifest = NULL;
    ob_text program;
    uint64_t digest = 0;
    OB_TRY(digest_named(word, &named, &digest));
    ob_status status = find_translator(word, &program);
    if (status == OB_BAD_INPUT && command != OB_PORT && use_built_function(o, place, digest, named))
        return OB_OK;
    if (status == OB_OK)
        status = translate(o, program.s, word, command & (OB_CHECK | OB_RUN | OB_SOLVE), &manifest);
    if (status == OB_OK) {
        char *gap = strstr(manifest, "\n\n"); // before a port
        if (gap)
            gap[1] = '\0';
        const bool keeps_choices = command != OB_CHECK; // which is to try every way
        const char *own = manifest + strlen("function "), *file = ob_base_name(word);
        ob_text name = ob_format("%.*s", (int)strcspn(own, "\n"), own);
        if (ob_find_workload(name.s))
            name = ob_has_extension(file, ".c") ? ob_format("%s:%s", file, name.s) : ob_format("%s", file);
        o->selection.workloads[place] = ob_as_recorded(name.s);
        ob_function *function = NULL;
        status =
            ob_find_workload(o->selection.workloads[place])
                ? ob_fail(OB_BAD_INPUT, "%s is there twice; rename one, or run them one at a time", name.s)
                : add_function(o, ".", manifest, o->selection.workloads[place], keeps_choices, &function);
        if (function) {
            function->typed = word;
            function->ported = gap ? ob_intern(gap + 2) : NULL;
        }
    }
    free(manifest);
    return status;
}

static int is_visible(const struct dirent *entry) {
    return *entry->d_name != '.';
}

// All of them, unless the command names only other workloads, and files that it can build.
static ob_status add_built_functions(const ob_options *o) {
    ob_text program;
    bool wanted = !o->arguments;
    OB_EACH(word, o->arguments) {
        wanted |= is_c_file(*word) ? find_translator(*word, &program) != OB_OK : !ob_find_workload(*word);
    }
    OB_TRY(ob_own_program(&program));
    const ob_text all = ob_format("%s-functions", program.s);
    struct dirent **entries = NULL;
    const int count = wanted ? scandir(all.s, &entries, is_visible, alphasort) : 0;
    ob_status status =
        count >= 0 || errno == ENOENT ? OB_OK : ob_fail(OB_FAILED, "%s: %s", all.s, strerror(errno));
    for (int i = 0; i < count; i++) {
        const ob_text folder = ob_format("%s/%s", all.s, entries[i]->d_name);
        char *manifest = NULL;
        ob_function *function = NULL;
        if (status == OB_OK && ob_find_workload(entries[i]->d_name))
            status = ob_fail(OB_BAD_INPUT, "the function in %s has a workload's name; rename that folder",
                             folder.s);
        if (status == OB_OK)
            status = ob_read_whole(ob_format("%s/" OB_MANIFEST_FILE, folder.s).s, &manifest, NULL);
        if (status == OB_OK)
            status = add_function(o, folder.s, manifest, entries[i]->d_name, false, &function);
        free(manifest);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

// One whose own name was taken is called FILE.c:FUNCTION.
static bool is_built_name(const char *word) {
    const ob_function *f = ob_function_of(ob_find_workload(word));
    return f && !f->typed;
}

static bool is_selected(const ob_options *o, const ob_function *f) {
    return !o->selection.workloads || ob_list_has(o->selection.workloads, f->workload.name);
}

// Whether the function took the option up. If not, the message says why.
static bool applies(const ob_pair *option, const ob_function *f) {
    const ob_scope scope = {f->integers, NULL, f->description->argument_count};
    uint64_t names = 0;
    if (ob_same(option->name, "--require"))
        return ob_names_in(option->text, &scope, &names) == OB_OK;
    const ob_text name = ob_format("%.*s", (int)strcspn(option->text, " ="), option->text);
    for (int i = 0; ob_same(option->name, "--extent") && i < scope.count; i++)
        if (ob_same(f->description->arguments[i].name, name.s) && f->buffers[i] >= 0 && f->given[i])
            return true;
    ob_set_message("it takes ARRAY=COUNT, for a parameter of %s that is a pointer without an extent",
                   f->description->name);
    return !ob_same(option->name, "--extent") && (f->typed || !is_for_compiler(option));
}

static ob_status check_options_apply(const ob_options *o) {
    OB_EACH(option, o->function_options) {
        bool used = false;
        OB_EACH(f, ob_known_functions()) {
            used = used || (is_selected(o, *f) && applies(option, *f));
        }
        if (!used && (is_for_compiler(option) || !ob_known_functions()))
            return ob_fail(OB_BAD_INPUT, "%s is for a C file, and the command names none", option->name);
        if (!used)
            return ob_fail(OB_BAD_INPUT, "%s '%s': %s", option->name, option->text, ob_message());
    }
    return OB_OK;
}

static ob_status check_complete(const ob_options *o, const ob_function *f) {
    const ob_description *d = f->description;
    ob_text extents = {""}, values = {""}, guessed = {""};
    for (int i = 0; i < d->argument_count; i++) {
        const ob_argument *a = &d->arguments[i];
        if (a->rank && !ob_extent_of(f, i, 0))
            ob_append(&extents, " ", "--extent '%s=%s'", a->name, a->rank > 1 ? "ROWS" : "COUNT");
        if (a->rank && a->indexes && !a->written)
            ob_append(&guessed, ", ", "%s", a->name);
        if (ob_must_be_set(f, i))
            ob_append(&values, " ", "--set %s=VALUE", f->names[i]);
    }
    if (*extents.s)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: the signature of %s doesn't say how long its arrays are. Add %s, each with a number "
            "or an expression such as n*m%s%s%s",
            d->where, d->name, extents.s, *values.s ? "; and of " : "", values.s,
            *values.s ? " those that no extent names" : "");
    if (*values.s)
        return ob_fail(OB_BAD_INPUT, "%s: offbench doesn't guess the parameters of %s. Add %s", d->where,
                       d->name, values.s);
    if (f->trusts_openmp && !(f->tolerance > 0))
        return ob_fail(OB_BAD_INPUT,
                       "--reference omp needs --tolerance, since only runs on one thread can derive one");
    if (*guessed.s && !d->has_fill && !o->input.main)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: %s takes indices or bounds from %s, so random numbers won't do. Write %s_fill, with "
            "the same parameters but no const, to make the input; or give --input",
            d->where, d->name, guessed.s, d->name);
    return OB_OK;
}

// Arrays on the stack are as large as the search makes them. The worker inherits the limit.
static ob_status enlarge_stacks(void) {
    struct rlimit limit;
    bool done = getrlimit(RLIMIT_STACK, &limit) == 0;
    limit.rlim_cur = limit.rlim_max < stack_bytes ? limit.rlim_max : stack_bytes;
    done = done && setrlimit(RLIMIT_STACK, &limit) == 0 && setenv("OMP_STACKSIZE", "256M", 0) == 0;
    return done ? OB_OK : ob_fail(OB_FAILED, "can't enlarge the stack: %s", strerror(errno));
}

static ob_status hand_to_worker(void) {
    char *all = NULL;
    OB_EACH(f, ob_known_functions()) {
        memcpy(arraddnptr(all, strlen((*f)->manifest)), (*f)->manifest, strlen((*f)->manifest));
        arrput(all, '\n');
    }
    arrput(all, '\0');
    const bool done = setenv(OB_MANIFESTS_VARIABLE, all, 1) == 0;
    arrfree(all);
    return done ? OB_OK : ob_fail(OB_FAILED, "can't set the environment: %s", strerror(errno));
}

ob_status ob_take_functions(ob_options *o, ob_command_bit command) {
    const bool runs = command & (OB_CHECK | OB_RUN | OB_SOLVE | OB_PORT),
               tells = !o->in_process || o->handler;
    if (runs || command & (OB_LIST | OB_ADVISE))
        OB_TRY(add_built_functions(o));
    for (size_t i = command == OB_ADVISE;
         (runs || command & (OB_LIST | OB_ADVISE)) && i < arrlenu(o->arguments); i++)
        if (is_c_file(o->arguments[i]) && !is_built_name(o->arguments[i]))
            OB_TRY(add_file(o, i, command));
    OB_TRY(check_options_apply(o));
    OB_EACH(each, ob_known_functions()) {
        const ob_description *d = (*each)->description;
        if (!runs || !is_selected(o, *each))
            continue;
        OB_TRY(check_complete(o, *each));
        if (d->needs_stack)
            OB_TRY(enlarge_stacks());
        if (!o->input.main && tells)
            ob_fit_sizes(*each);
        if (d->unfusable && tells)
            ob_note("%s: a fused multiply-add could change what this line decides, so %s is built without "
                    "them on all backends",
                    d->unfusable, d->name);
    }
    return hand_to_worker();
}
