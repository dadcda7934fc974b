// A loop's --input: a folder with a file for each array that it reads; an .npz archive with a member for
// each; a table with a column for each; or, if it reads only one, that array's file.
#include "loop/loop.h"

#include <offbench/columns.h>
#include <offbench/file.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static ob_status read_raw(ob_loop_problem *p, int array, const char *path) {
    const ob_loop_array *a = &p->loop->arrays[array];
    FILE *file = NULL;
    size_t bytes = 0;
    OB_TRY(ob_file_open_unpacked(path, &file, &bytes));
    p->lengths[array] = (int64_t)(bytes / a->element_bytes);
    ob_status status = bytes % a->element_bytes
                           ? ob_fail(OB_BAD_INPUT, "%s: %zu bytes are no whole number of %zu-byte elements",
                                     path, bytes, a->element_bytes)
                           : ob_host_allocate(bytes, path, &p->loaded[array]);
    if (status == OB_OK)
        status = ob_file_read(file, path, a->name, p->loaded[array], bytes);
    (void)fclose(file); // only read from
    for (size_t i = 0; status == OB_OK && a->kind == OB_BOOLEAN && i < bytes; i++)
        if (((const unsigned char *)p->loaded[array])[i] > 1)
            status =
                ob_fail(OB_BAD_INPUT, "%s: byte %zu is neither 0 nor 1, and %s holds bool", path, i, a->name);
    return status;
}

// `member` is an archive's, or NULL.
static ob_status read_whole(ob_loop_problem *p, int array, const char *path, const char *member,
                            ob_loop_source *source) {
    OB_TRY(ob_ndarray_read(path, member ? &(ob_read_options){.array = member} : NULL,
                           ob_loop_type(&p->loop->arrays[array]), &source->array));
    p->loaded[array] = source->array.values;
    p->lengths[array] = (int64_t)ob_ndarray_count(&source->array);
    return OB_OK;
}

static ob_status append_cell(ob_table *table, size_t column, const ob_loop_array *a, ob_growable *elements) {
    OB_TRY(ob_growable_reserve(elements, a->element_bytes, a->name));
    OB_TRY(ob_table_value(table, column, ob_loop_type(a), (char *)elements->data + elements->used_bytes));
    elements->used_bytes += a->element_bytes;
    return OB_OK;
}

// Reads the inputs among the arrays from `first` up to `end`, each from the column of its name.
static ob_status read_columns(ob_loop_problem *p, int first, int end, const char *path) {
    const ob_loop_array *arrays = p->loop->arrays;
    ob_table *table = NULL;
    OB_TRY(ob_table_open(path, &table));
    const ob_heading heading = ob_table_heading(path, table);
    size_t columns[OB_MAX_LOOP_ARRAYS] = {0};
    ob_growable elements[OB_MAX_LOOP_ARRAYS] = {{0}};
    ob_status status = OB_OK;
    for (int i = first; status == OB_OK && i < end; i++) {
        const size_t found = ob_heading_find(&heading, arrays[i].name, strlen(arrays[i].name), &columns[i]);
        if (ob_loop_reads(&arrays[i]) && (found != 1 || arrays[i].kind == OB_BYTES))
            status =
                ob_fail(OB_BAD_INPUT,
                        "%s has %zu columns of numbers named %s, and needs one; or give an .npz archive or "
                        "a folder, with each array under its name",
                        path, found, arrays[i].name);
    }
    const ob_row *row = NULL;
    while (status == OB_OK && (status = ob_table_next(table, &row)) == OB_OK && row) {
        status = ob_table_require_width(table);
        for (int i = first; status == OB_OK && i < end; i++)
            if (ob_loop_reads(&arrays[i]))
                status = append_cell(table, columns[i], &arrays[i], &elements[i]);
    }
    for (int i = first; i < end; i++) {
        p->loaded[i] = elements[i].data;
        p->lengths[i] = (int64_t)(elements[i].used_bytes / arrays[i].element_bytes);
    }
    ob_table_close(table);
    return status;
}

static bool is_raw(const char *path) {
    return ob_has_format(path, ".bin") || ob_has_format(path, ".raw");
}

static bool is_table(const char *path) {
    return !is_raw(path) && !ob_has_format(path, ".npy") && !ob_has_format(path, ".npz") &&
           !ob_has_format(path, ".png");
}

// A table is the array as a whole, unless a column has the array's name and the rows aren't the array's.
static ob_status read_file(ob_loop_problem *p, int array, const char *path, ob_loop_source *source) {
    const ob_loop_array *a = &p->loop->arrays[array];
    if (is_raw(path))
        return read_raw(p, array, path);
    if (!is_table(path))
        return read_whole(p, array, path, NULL, source);
    if (a->kind == OB_BYTES)
        return ob_fail(OB_BAD_INPUT, "%s: %s holds structs, which come from a .bin file or NumPy's records",
                       path, a->name);
    ob_table *table = NULL;
    size_t column = 0;
    OB_TRY(ob_table_open(path, &table));
    const ob_heading heading = ob_table_heading(path, table);
    const bool picks = ob_heading_find(&heading, a->name, strlen(a->name), &column) &&
                       ob_loop_row_length(p, array) != (int64_t)heading.count;
    source->named = !picks && ob_heading_is_named(&heading);
    ob_table_close(table);
    return picks ? read_columns(p, array, array + 1, path) : read_whole(p, array, path, NULL, source);
}

// The file is NAME.EXTENSION, or that with .gz after it.
static ob_status read_from_folder(ob_loop_problem *p, int array, const char *folder, ob_loop_source *source) {
    const char *name = p->loop->arrays[array].name;
    const size_t size = strlen(name);
    DIR *listing = opendir(folder);
    if (!listing)
        return ob_fail(OB_BAD_INPUT, "%s: %s", folder, strerror(errno));
    char path[PATH_MAX];
    int found = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, name, size) != 0 || entry->d_name[size] != '.')
            continue;
        const char *second = strchr(entry->d_name + size + 1, '.');
        if (!second || strcasecmp(second, ".gz") == 0)
            found += snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) > 0;
    }
    (void)closedir(listing);
    if (found != 1)
        return ob_fail(OB_BAD_INPUT, "%s has %d files for %s; it needs one, such as %s.npy", folder, found,
                       name, name);
    return read_file(p, array, path, source);
}

// An archive of one array serves a loop of one input, under any name.
static ob_status read_from_archive(ob_loop_problem *p, int array, const char *path, bool alone,
                                   ob_loop_source *source) {
    char **names = NULL;
    OB_TRY(ob_npz_list(path, &names));
    const bool any_name = alone && names[0] && !names[1];
    free((void *)names);
    return read_whole(p, array, path, any_name ? NULL : p->loop->arrays[array].name, source);
}

ob_status ob_loop_load(ob_loop_problem *p, const char *path) {
    const ob_loop *loop = p->loop;
    struct stat found;
    if (stat(path, &found) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    p->from_files = true;
    p->source[0] = found.st_dev;
    p->source[1] = found.st_ino;
    int inputs = 0;
    for (int i = 0; i < loop->array_count; i++)
        inputs += ob_loop_reads(&loop->arrays[i]);
    const bool is_folder = S_ISDIR(found.st_mode), is_archive = ob_has_format(path, ".npz");
    const bool has_columns = !is_folder && !is_archive && inputs > 1;
    if (has_columns && !is_table(path))
        return ob_fail(OB_BAD_INPUT,
                       "%s holds one array, and the loop reads %d: give an .npz archive, a folder or a table",
                       path, inputs);
    if (has_columns)
        OB_TRY(read_columns(p, 0, loop->array_count, path));
    ob_loop_source sources[OB_MAX_LOOP_ARRAYS] = {0};
    for (int i = 0; !has_columns && i < loop->array_count; i++)
        if (ob_loop_reads(&loop->arrays[i]))
            OB_TRY(is_folder    ? read_from_folder(p, i, path, &sources[i])
                   : is_archive ? read_from_archive(p, i, path, inputs == 1, &sources[i])
                                : read_file(p, i, path, &sources[i]));
    OB_TRY(ob_loop_find_n(p));
    for (int i = 0; i < loop->array_count; i++)
        OB_TRY(ob_loop_check_shape(p, i, sources));
    return OB_OK;
}
