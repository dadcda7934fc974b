// Reads a manifest, which manifest.h describes.
#include "function/manifest.h"

#include "function/function.h"
#include "host/digest.h"
#include "host/text.h"
#include "model/registry.h"

#include <dlfcn.h>
#include <stdlib.h>

static ob_function **functions;

ob_function **ob_known_functions(void) {
    return functions;
}

ob_function *ob_function_of(const ob_workload *workload) {
    OB_EACH(function, functions) {
        if (&(*function)->workload == workload)
            return *function;
    }
    return NULL;
}

static ob_built_part *find_part(const ob_function *f, const char *name) {
    OB_EACH(part, f->parts) {
        if (ob_same(part->name, name))
            return part;
    }
    return NULL;
}

const char *ob_part_path(const ob_function *f, const char *name) {
    const ob_built_part *part = find_part(f, name);
    return part ? part->path : NULL;
}

ob_status ob_function_symbol(ob_function *f, const char *name, const char *symbol, void **address) {
    ob_built_part *part = find_part(f, name);
    if (part && !part->path)
        return ob_fail(OB_SKIPPED, "%s wasn't built as %s", f->workload.name, name);
    if (!part)
        return ob_fail(OB_FAILED, "%s wasn't built as %s for this CPU; a bundle needs a portable build",
                       f->workload.name, name);
    if (!part->library)
        part->library = dlopen(part->path, RTLD_NOW | RTLD_LOCAL);
    *address = part->library ? dlsym(part->library, symbol) : NULL;
    return *address ? OB_OK
                    : ob_fail(OB_FAILED, "can't load %s as %s: %s", f->workload.name, name, dlerror());
}

// A part's file is named by a digest of its sources.
uint64_t ob_function_digest(const ob_function *f) {
    uint64_t digest = ob_digest(OB_EMPTY_DIGEST, &f->tolerance, sizeof f->tolerance);
    ob_text all = {""};
    OB_EACH(part, f->parts) {
        if (part->path && (ob_same(part->name, "reference") || strstr(part->name, "/yours")))
            ob_append(&all, " ", "%s", ob_base_name(part->path));
    }
    for (int i = 0; i < f->description->argument_count; i++)
        if (f->buffers[i] >= 0 && f->given[i])
            ob_append(&all, " ", "%s", f->given[i]);
    return ob_digest(digest, all.s, strlen(all.s));
}

static void add_part(ob_function *f, char *words, const char *folder) {
    const char *name = strsep(&words, " "), *level = strsep(&words, " ");
    if (!words || strtol(level, NULL, 10) > ob_cpu_level() || find_part(f, name))
        return;
    const char *path = ob_intern(*words == '/' ? words : ob_format("%s/%s", folder, words).s);
    arrput(f->parts, ((ob_built_part){ob_intern(name), ob_same(words, "-") ? NULL : path}));
}

// A command may have several functions, and so an option may be about another.
static void note_given(ob_function *f, char *pair, bool about_array) {
    char *name = strsep(&pair, "=");
    name[strcspn(name, " ")] = '\0';
    f->steps_given |= !about_array && ob_same(name, "steps");
    for (int i = 0; pair && i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        if (about_array ? a->rank && !a->extents[0] && ob_same(a->name, name) : ob_same(f->names[i], name))
            f->given[i] = ob_intern(pair);
    }
}

static ob_status describe(ob_function *f) {
    void *description = NULL;
    OB_TRY(ob_function_symbol(f, "description", "ob_description_of_function", &description));
    f->description = description;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        const bool whole = !a->rank && a->members->kind != 'f';
        const bool taken = ob_same(a->name, "threads") || ob_same(a->name, "copy") ||
                           ob_same(a->name, "input") || (ob_same(a->name, "steps") && !whole);
        f->integers[i] = whole ? a->name : NULL;
        f->names[i] = a->rank ? NULL : ob_intern(ob_format("%s%s", a->name, taken ? "_" : "").s);
    }
    return OB_OK;
}

static ob_status read_setting(ob_function *f, const char *key, char *value) {
    const ob_scope scope = {f->integers, NULL, f->description->argument_count};
    uint64_t names = 0;
    if (ob_same(key, "extent") || ob_same(key, "set"))
        note_given(f, value, *key == 'e');
    else if (ob_same(key, "require") && ob_names_in(value, &scope, &names) == OB_OK)
        arrput(f->requirements, ob_intern(value));
    else if (ob_same(key, "choices"))
        f->keeps_choices = true;
    else if (ob_same(key, "reference"))
        f->trusts_openmp = true;
    else if (ob_same(key, "tolerance") || ob_same(key, "timeout"))
        return ob_parse_real(key, value, key[1] == 'o' ? &f->tolerance : &f->timeout_s);
    return OB_OK;
}

// The parts come first, since the settings are about what one of them describes.
static ob_status read_lines(ob_function *f, const char *manifest, bool parts) {
    const char *folder = ".";
    char *text = strdup(manifest), *rest = text;
    ob_status status = text ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    for (char *value; status == OB_OK && (value = strsep(&rest, "\n"));) {
        const char *key = strsep(&value, " ");
        if (value && !parts)
            status = read_setting(f, key, value);
        else if (value && ob_same(key, "function"))
            f->workload.name = ob_intern(value);
        else if (value && ob_same(key, "folder"))
            folder = ob_intern(value);
        else if (value && ob_same(key, "part"))
            add_part(f, value, folder);
    }
    free(text);
    return status;
}

ob_status ob_add_function(const char *manifest, ob_function **function) {
    ob_function *f = *function = ob_allocate(sizeof *f);
    *f = (ob_function){.manifest = ob_intern(manifest), .workload.name = "the function"};
    arrput(functions, f);
    OB_TRY(read_lines(f, manifest, true));
    OB_TRY(describe(f));
    OB_TRY(read_lines(f, manifest, false));
    OB_TRY(ob_make_workload(f));
    ob_add_workload(&f->workload);
    return OB_OK;
}
