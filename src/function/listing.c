// A function as a study records it.
#include "function/function.h"
#include "function/manifest.h"
#include "host/text.h"

static ob_excerpt excerpt_of(const ob_routine_text *routine) {
    ob_excerpt excerpt = {routine->file, routine->first_line};
    for (const char *at = routine->text; *at; at = strchr(at, '\n') + 1)
        arrput(excerpt.lines, ob_intern(ob_format("%.*s", (int)strcspn(at, "\r\n"), at).s));
    return excerpt;
}

static const char *source_digest(const ob_function *f) {
    const char *line = strstr(f->manifest, "\nsource ");
    return ob_intern(ob_format("%.16s", line ? line + strlen("\nsource ") : "").s);
}

ob_listing ob_list_function(const ob_function *f) {
    const ob_description *d = f->description;
    ob_listing listing = {f->workload.name, d->name, d->file, source_digest(f), f->steps >= 0};
    for (int i = 0; i < d->argument_count; i++)
        if (f->buffers[i] >= 0 && f->given[i])
            arrput(listing.options,
                   ob_intern(ob_format("--extent %s=%s", d->arguments[i].name, f->given[i]).s));
    OB_EACH(requirement, f->requirements) {
        arrput(listing.options, ob_intern(ob_format("--require %s", *requirement).s));
    }
    if (f->tolerance > 0)
        arrput(listing.options, ob_intern(ob_format("--tolerance %s", ob_exact_text(f->tolerance).s).s));
    if (f->trusts_openmp)
        arrput(listing.options, "--reference omp");
    for (int loop = 0; loop < d->loop_count; loop++)
        arrput(listing.loops, d->loops[loop].where);
    for (const ob_routine_text *routine = d->routines; routine->file; routine++)
        arrput(listing.source, excerpt_of(routine));
    return listing;
}
