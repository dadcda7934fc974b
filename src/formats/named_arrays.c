#include "formats/named_arrays.h"

#include <offbench/columns.h>
#include <offbench/file.h>
#include <offbench/host.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static ob_status read_raw(ob_named_array *a, const char *path) {
    FILE *file = NULL;
    size_t bytes = 0;
    OB_TRY(ob_file_open_unpacked(path, &file, &bytes));
    a->array = (ob_ndarray){a->type, 1, {bytes / a->type.bytes}};
    ob_status status = bytes % a->type.bytes
                           ? ob_fail(OB_BAD_INPUT, "%s: %zu bytes are no whole number of %zu-byte elements",
                                     path, bytes, a->type.bytes)
                           : ob_host_allocate(bytes, path, &a->array.values);
    if (status == OB_OK)
        status = ob_file_read(file, path, a->name, a->array.values, bytes);
    (void)fclose(file); // only read from
    for (size_t i = 0; status == OB_OK && a->type.kind == 'b' && i < bytes; i++)
        if (((const unsigned char *)a->array.values)[i] > 1)
            status =
                ob_fail(OB_BAD_INPUT, "%s: byte %zu is neither 0 nor 1, and %s holds bool", path, i, a->name);
    return status;
}

static ob_status read_whole(ob_named_array *a, const char *path, const ob_read_options *options) {
    ob_ndarray array;
    OB_TRY(ob_ndarray_read(path, options, a->type, &array));
    a->array = array;
    a->has_shape = true;
    return OB_OK;
}

typedef struct column {
    size_t number;
    ob_growable elements;
} column;

static ob_status append_cell(ob_table *table, column *c, const ob_named_array *a) {
    OB_TRY(ob_growable_reserve(&c->elements, a->type.bytes, a->name));
    OB_TRY(ob_table_value(table, c->number, a->type, (char *)c->elements.data + c->elements.used_bytes));
    c->elements.used_bytes += a->type.bytes;
    return OB_OK;
}

static ob_status read_columns(ob_named_array *arrays, size_t count, const char *path) {
    ob_table *table = NULL;
    OB_TRY(ob_table_open(path, &table));
    const ob_heading heading = ob_table_heading(path, table);
    column *columns = calloc(count, sizeof *columns);
    ob_status status = columns ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    for (size_t i = 0; status == OB_OK && i < count; i++) {
        ob_named_array *a = &arrays[i];
        const size_t found = ob_heading_find(&heading, a->name, strlen(a->name), &columns[i].number);
        a->found = found > 0;
        if ((a->required || a->found) && (found != 1 || a->type.kind == 'V'))
            status =
                ob_fail(OB_BAD_INPUT,
                        "%s has %zu columns of numbers named %s, and needs one; or give an .npz archive or "
                        "a folder, with each array under its name",
                        path, found, a->name);
    }
    const ob_row *row = NULL;
    while (status == OB_OK && (status = ob_table_next(table, &row)) == OB_OK && row) {
        status = ob_table_require_width(table);
        for (size_t i = 0; status == OB_OK && i < count; i++)
            if (arrays[i].found)
                status = append_cell(table, &columns[i], &arrays[i]);
    }
    for (size_t i = 0; columns && i < count; i++)
        arrays[i].array = (ob_ndarray){arrays[i].type,
                                       1,
                                       {columns[i].elements.used_bytes / arrays[i].type.bytes},
                                       columns[i].elements.data};
    free(columns);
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
static ob_status read_file(ob_named_array *a, const char *path) {
    a->found = true;
    if (is_raw(path))
        return read_raw(a, path);
    if (!is_table(path))
        return read_whole(a, path, NULL);
    if (a->type.kind == 'V')
        return ob_fail(OB_BAD_INPUT, "%s: %s holds structs, which come from a .bin file or NumPy's records",
                       path, a->name);
    ob_table *table = NULL;
    size_t number = 0;
    OB_TRY(ob_table_open(path, &table));
    const ob_heading heading = ob_table_heading(path, table);
    const bool picks = ob_heading_find(&heading, a->name, strlen(a->name), &number) && a->row_length >= 0 &&
                       a->row_length != (int64_t)heading.count;
    a->has_header = !picks && ob_heading_is_named(&heading);
    ob_table_close(table);
    return picks ? read_columns(a, 1, path) : read_whole(a, path, NULL);
}

// The file is NAME.EXTENSION, or that with .gz after it.
static ob_status read_from_folder(ob_named_array *a, const char *folder) {
    const size_t size = strlen(a->name);
    DIR *listing = opendir(folder);
    if (!listing)
        return ob_fail(OB_BAD_INPUT, "%s: %s", folder, strerror(errno));
    char path[PATH_MAX];
    int found = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, a->name, size) != 0 || entry->d_name[size] != '.')
            continue;
        const char *second = strchr(entry->d_name + size + 1, '.');
        if (!second || strcasecmp(second, ".gz") == 0)
            found += snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) > 0;
    }
    (void)closedir(listing);
    if (found > 1 || (!found && a->required))
        return ob_fail(OB_BAD_INPUT, "%s has %d files for %s; it needs one, such as %s.npy", folder, found,
                       a->name, a->name);
    return found ? read_file(a, path) : OB_OK;
}

// An archive of one array serves for `sole` under any name but another array's.
static ob_status read_archive(ob_named_array *arrays, size_t count, ob_named_array *sole, const char *path) {
    char **names = NULL;
    OB_TRY(ob_npz_list(path, &names));
    for (ob_named_array *a = arrays; a < arrays + count; a++)
        for (char **name = names; *name; name++) {
            a->found |= strcmp(*name, a->name) == 0;
            sole = a->found || names[1] ? NULL : sole;
        }
    sole = names[0] ? sole : NULL;
    free((void *)names);
    if (sole)
        return read_file(sole, path);
    for (ob_named_array *a = arrays; a < arrays + count; a++)
        if (a->found || a->required)
            OB_TRY(read_whole(a, path, &(ob_read_options){.array = a->name}));
    return OB_OK;
}

ob_status ob_read_named_arrays(const char *path, ob_named_array *arrays, size_t count) {
    struct stat about;
    if (stat(path, &about) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    size_t required = 0;
    ob_named_array *sole = count == 1 ? arrays : NULL;
    for (ob_named_array *a = arrays; a < arrays + count; a++)
        if (a->required)
            sole = required++ ? NULL : a;
    if (S_ISDIR(about.st_mode)) {
        for (size_t i = 0; i < count; i++)
            OB_TRY(read_from_folder(&arrays[i], path));
        return OB_OK;
    }
    if (ob_has_format(path, ".npz"))
        return read_archive(arrays, count, sole, path);
    if (!sole && !is_table(path))
        return ob_fail(OB_BAD_INPUT,
                       "%s holds one array, and %zu are wanted: give an .npz archive, a folder or a table",
                       path, required ? required : count);
    if (!sole)
        return read_columns(arrays, count, path);
    bool names_another = false;
    if (count > 1 && is_table(path)) {
        ob_table *table = NULL;
        size_t number = 0;
        OB_TRY(ob_table_open(path, &table));
        const ob_heading heading = ob_table_heading(path, table);
        for (const ob_named_array *a = arrays; a < arrays + count; a++)
            names_another |= a != sole && ob_heading_find(&heading, a->name, strlen(a->name), &number);
        ob_table_close(table);
    }
    return names_another ? read_columns(arrays, count, path) : read_file(sole, path);
}
