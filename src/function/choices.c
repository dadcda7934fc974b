#include "function/choices.h"

#include "function/manifest.h"
#include "host/digest.h"

#include <offbench/file.h>

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

const char *ob_choice_text(const ob_description *d, int loop, bool for_gpu, ob_mapping_choice choice) {
    if (d->loops[loop].absorbed)
        return ob_intern(ob_format("%s: %s", d->loops[loop].where, d->loops[loop].absorbed).s);
    return ob_intern(ob_format("%s: %s%s", d->loops[loop].where, d->loops[loop].ways[for_gpu][choice.way],
                               choice.dynamic ? OB_DYNAMIC_WORDS : "")
                         .s);
}

// The folder of the function's builds, and how the names of its choices start there.
static bool find_home(const ob_function *f, ob_text *folder, ob_text *start) {
    const char *path = ob_part_path(f, "description");
    *folder = ob_format("%.*s", (int)(ob_base_name(path) - path), path);
    *start = ob_format(OB_CHOICES_FILE "%016" PRIx64 "-", ob_digest(OB_EMPTY_DIGEST, path, strlen(path)));
    return f->keeps_choices;
}

static bool find_file(const ob_function *f, const char *key, ob_text *path) {
    ob_text start;
    if (!key || !find_home(f, path, &start))
        return false;
    ob_append(path, "", "%s%016" PRIx64, start.s, ob_digest(OB_EMPTY_DIGEST, key, strlen(key)));
    return true;
}

// A file that is damaged counts as none.
static bool read_file(const ob_function *f, const char *path, ob_choices *choices) {
    FILE *file = fopen(path, "rbe");
    bool whole = file && fread(choices, sizeof *choices, 1, file) == 1 &&
                 memchr(choices->occasion, '\0', sizeof choices->occasion) &&
                 *(unsigned char *)&choices->for_gpu <= 1;
    for (int loop = 0; whole && loop < f->description->loop_count; loop++) {
        const ob_mapping_choice *choice = &choices->of[loop];
        whole = choice->way >= 0 && choice->way < OB_MOST_WAYS && choice->share >= 0 && choice->share <= 1 &&
                f->description->loops[loop].ways[choices->for_gpu][choice->way];
    }
    if (file)
        (void)fclose(file); // it was only read
    return whole;
}

bool ob_recall_choices(const ob_function *f, const char *key, ob_choices *choices) {
    ob_text path;
    return find_file(f, key, &path) && read_file(f, path.s, choices);
}

void ob_keep_choices(const ob_function *f, const char *key, const ob_choices *choices) {
    ob_text path;
    if (find_file(f, key, &path))
        (void)ob_file_write(path.s, choices, sizeof *choices); // a cache that is read-only serves as well
}

bool ob_recall_longest(const ob_function *f, bool for_gpu, ob_choices *choices) {
    ob_text folder, start;
    ob_choices each;
    DIR *listing = find_home(f, &folder, &start) ? opendir(folder.s) : NULL;
    choices->time_s = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strncmp(entry->d_name, start.s, strlen(start.s)) == 0 &&
            read_file(f, ob_format("%s%s", folder.s, entry->d_name).s, &each) && each.for_gpu == for_gpu &&
            each.time_s > choices->time_s)
            *choices = each;
    if (listing)
        (void)closedir(listing); // it was only read
    return choices->time_s > 0;
}
