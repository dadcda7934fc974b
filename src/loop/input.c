// A loop's --input: a folder with a file for each array that it reads; a table with a column for each; or,
// if it reads only one, that array's file.
#include "loop/loop.h"

#include <offbench/file.h>
#include <offbench/table.h>

#include <dirent.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// Whether the array's type holds `value`. Whole numbers came through a double, so they stop at 2^53.
static bool store(const ob_loop_array *a, void *elements, size_t i, double value) {
    if (a->kind == OB_FLOATING && a->element_bytes == sizeof(double)) {
        ((double *)elements)[i] = value;
        return true;
    }
    if (a->kind == OB_FLOATING) {
        const bool fits = !isfinite(value) || fabs(value) <= FLT_MAX;
        ((float *)elements)[i] = fits ? (float)value : 0;
        return fits;
    }
    if (!(fabs(value) < 0x1p53))
        return false;
    const int64_t whole = (int64_t)value;
    memcpy((char *)elements + i * a->element_bytes, &whole, a->element_bytes); // little-endian
    return ob_loop_number(elements, a->kind, a->element_bytes, i) == value;
}

static ob_status read_raw(ob_loop_problem *p, int array, const char *path) {
    const ob_loop_array *a = &p->loop->arrays[array];
    FILE *file = NULL;
    size_t bytes = 0;
    OB_TRY(ob_file_open(path, &file, &bytes));
    p->lengths[array] = (int64_t)(bytes / a->element_bytes);
    ob_status status = bytes % a->element_bytes
                           ? ob_fail(OB_BAD_INPUT, "%s: %zu bytes are no whole number of %zu-byte elements",
                                     path, bytes, a->element_bytes)
                           : ob_host_allocate(bytes, path, &p->loaded[array]);
    if (status == OB_OK)
        status = ob_file_read(file, path, a->name, p->loaded[array], bytes);
    (void)fclose(file); // only read from
    return status;
}

static ob_status read_file(ob_loop_problem *p, int array, const char *path) {
    const ob_loop_array *a = &p->loop->arrays[array];
    if (ob_has_extension(path, ".bin") || ob_has_extension(path, ".raw"))
        return read_raw(p, array, path);
    if (a->kind == OB_BYTES)
        return ob_fail(OB_BAD_INPUT, "%s: %s holds structs, which come from a .bin file", path, a->name);
    ob_array read;
    OB_TRY(ob_array_read(path, OB_FLOAT64, &read));
    size_t count = 1;
    for (int axis = 0; axis < read.rank; axis++)
        count *= read.shape[axis];
    p->lengths[array] = (int64_t)count;
    const double *values = read.values;
    ob_status status = ob_host_allocate(ob_loop_bytes(p, array), path, &p->loaded[array]);
    for (size_t i = 0; status == OB_OK && i < count; i++)
        if (!store(a, p->loaded[array], i, values[i]))
            status = ob_fail(OB_BAD_INPUT, "%s: element %zu, %.17g, doesn't fit the type of %s", path, i,
                             values[i], a->name);
    free(read.values);
    return status;
}

static ob_status read_from_folder(ob_loop_problem *p, int array, const char *folder) {
    const char *name = p->loop->arrays[array].name;
    DIR *listing = opendir(folder);
    if (!listing)
        return ob_fail(OB_BAD_INPUT, "%s: %s", folder, strerror(errno));
    char path[PATH_MAX];
    int found = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, name, strlen(name)) == 0 &&
            strrchr(entry->d_name, '.') == entry->d_name + strlen(name))
            found += snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) > 0;
    (void)closedir(listing);
    if (found != 1)
        return ob_fail(OB_BAD_INPUT, "%s has %d files for %s; it needs one, such as %s.npy", folder, found,
                       name, name);
    return read_file(p, array, path);
}

static ob_status find_columns(const ob_loop *loop, const char *path, const ob_table_layout *layout,
                              size_t *columns) {
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        size_t found = 0;
        for (size_t column = 0; layout->names && column < layout->columns; column++)
            if (strcasecmp(layout->names[column], a->name) == 0)
                columns[i] = column, found++;
        if (ob_loop_reads(a) && (found != 1 || a->kind == OB_BYTES))
            return ob_fail(OB_BAD_INPUT,
                           "%s has %zu columns of numbers named %s, and needs one; or give a folder with a "
                           "file for each array",
                           path, found, a->name);
    }
    return OB_OK;
}

static ob_status append_cell(ob_table *table, size_t column, const ob_loop_array *a, ob_growable *elements) {
    double value = 0;
    OB_TRY(ob_table_number(table, column, &value));
    OB_TRY(ob_growable_reserve(elements, a->element_bytes, a->name));
    if (!store(a, elements->data, elements->used_bytes / a->element_bytes, value))
        return ob_table_reject(table, column, "doesn't fit the array's type");
    elements->used_bytes += a->element_bytes;
    return OB_OK;
}

static ob_status read_columns(ob_loop_problem *p, const char *path) {
    ob_table *table = NULL;
    OB_TRY(ob_table_open(path, &table));
    size_t columns[OB_MAX_LOOP_ARRAYS] = {0};
    ob_growable arrays[OB_MAX_LOOP_ARRAYS] = {{0}};
    const ob_row *row = NULL;
    ob_status status = find_columns(p->loop, path, ob_table_describe(table), columns);
    while (status == OB_OK && (status = ob_table_next(table, &row)) == OB_OK && row) {
        status = ob_table_require_width(table);
        for (int i = 0; status == OB_OK && i < p->loop->array_count; i++)
            if (ob_loop_reads(&p->loop->arrays[i]))
                status = append_cell(table, columns[i], &p->loop->arrays[i], &arrays[i]);
    }
    for (int i = 0; i < p->loop->array_count; i++) {
        p->loaded[i] = arrays[i].data;
        p->lengths[i] = (int64_t)(arrays[i].used_bytes / p->loop->arrays[i].element_bytes);
    }
    ob_table_close(table);
    return status;
}

// Lengths grow with n, so the first array whose length depends on n tells it, by bisection.
static ob_status find_n(ob_loop_problem *p) {
    const int64_t most = (int64_t)1 << 31;
    int64_t declared[OB_MAX_LOOP_ARRAYS], at_zero[OB_MAX_LOOP_ARRAYS];
    p->n = 0;
    (void)p->loop->measure(p, at_zero);
    p->n = most;
    (void)p->loop->measure(p, declared);
    int array = 0;
    while (array < p->loop->array_count &&
           !(ob_loop_reads(&p->loop->arrays[array]) && declared[array] > at_zero[array]))
        array++;
    if (array == p->loop->array_count)
        return ob_fail(OB_BAD_INPUT, "no input array's length depends on n, so the files can't tell it");
    int64_t low = 0;
    for (int64_t high = most; low < high;) {
        p->n = (low + high) / 2;
        (void)p->loop->measure(p, declared);
        if (declared[array] < p->lengths[array])
            low = p->n + 1;
        else
            high = p->n;
    }
    p->n = low;
    return OB_OK;
}

ob_status ob_loop_load(ob_loop_problem *p, const char *path) {
    struct stat source;
    if (stat(path, &source) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    p->from_files = true;
    p->source[0] = source.st_dev;
    p->source[1] = source.st_ino;
    int inputs = 0;
    for (int i = 0; i < p->loop->array_count; i++)
        inputs += ob_loop_reads(&p->loop->arrays[i]);
    if (!S_ISDIR(source.st_mode) && inputs > 1)
        OB_TRY(read_columns(p, path));
    else
        for (int i = 0; i < p->loop->array_count; i++)
            if (ob_loop_reads(&p->loop->arrays[i]))
                OB_TRY((S_ISDIR(source.st_mode) ? read_from_folder : read_file)(p, i, path));
    return find_n(p);
}
