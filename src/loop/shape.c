// What the sizes of a loop's input files say: n, and whether a file's rows are the loop's.
#include "loop/loop.h"

#include <string.h>

// Lengths grow with n, so the first array whose length depends on n tells it, by bisection.
ob_status ob_loop_find_n(ob_loop_problem *p) {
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

// The array's length with `more` added to one of the problem's counts.
static int64_t length_with(ob_loop_problem *p, int array, int64_t *count, int64_t more) {
    int64_t declared[OB_MAX_LOOP_ARRAYS];
    *count += more;
    (void)p->loop->measure(p, declared);
    *count -= more;
    return ob_loop_usual_length(declared[array]);
}

static int64_t growth(ob_loop_problem *p, int array, int64_t *count, int64_t from) {
    return length_with(p, array, count, from + 1) - length_with(p, array, count, from);
}

int64_t ob_loop_row_length(ob_loop_problem *p, int array) {
    return growth(p, array, &p->n, 0);
}

// The count that an array's length names first, as k in `k * dim`; or NULL.
static int64_t *first_count(ob_loop_problem *p, int array) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    for (const char *word = p->loop->arrays[array].length; *word;) {
        const size_t size = strspn(word, letters);
        for (const ob_param *param = p->loop->params; param->name; param++)
            if (param->kind == OB_COUNT && strlen(param->name) == size &&
                memcmp(param->name, word, size) == 0)
                return (int64_t *)((char *)p + param->offset);
        word += size ? size : 1;
    }
    return NULL;
}

// Whether one more of `count` is one more row; or, in a square such as (n + 2) * (n + 2), a row and a column.
static bool counts_rows(ob_loop_problem *p, int array, int64_t *count, int64_t rows, int64_t columns) {
    const int64_t first = growth(p, array, count, 0);
    return first == growth(p, array, count, 1) ? first == columns : rows == *count || rows == columns;
}

// Without the axes of length 1.
static ob_text shape_text(const ob_ndarray *file) {
    ob_text shape = {""};
    for (int axis = 0; axis < file->rank; axis++)
        if (file->shape[axis] != 1)
            shape = ob_format("%s%s%zu", shape.s, *shape.s ? " x " : "", file->shape[axis]);
    return shape;
}

// A length is a flat count, so the loop would take a matrix of any shape with that many elements, and index
// it by its own idea of a row. Rows are therefore n, or whichever count the length names first. An array with
// one element an iteration takes any shape, as of an image; but named columns are different quantities.
static ob_status check_rows(ob_loop_problem *p, int array, const ob_loop_source *source) {
    const ob_loop_array *a = &p->loop->arrays[array];
    const ob_ndarray *file = &source->array;
    const int64_t count = p->lengths[array];
    int64_t *const leading = first_count(p, array), rows = 1;
    const bool free_length = !leading || count != length_with(p, array, &p->n, 0);
    for (int axis = 0; axis < file->rank; axis++) {
        const bool is_flat = (int64_t)file->shape[axis] == count && (axis == 0 || !source->named);
        rows *= (int64_t)file->shape[axis];
        if (is_flat || count == 0 || (free_length && !source->named))
            return OB_OK;
        if ((axis == 0 || !source->named) &&
            (counts_rows(p, array, &p->n, rows, count / rows) ||
             (leading && counts_rows(p, array, leading, rows, count / rows))))
            return OB_OK;
    }
    if (source->named)
        return ob_fail(
            OB_BAD_INPUT,
            "the input has %zu named columns for %s, whose length of %s has no such rows. Name the "
            "column to use %s, or give that column alone",
            file->shape[1], a->name, a->length, a->name);
    if (file->rank == 0)
        return OB_OK;
    return ob_fail(
        OB_BAD_INPUT,
        "the input's %s is %s, but its length of %s has other rows with these parameters. Use --set to "
        "match them, transpose the array, or save it in one dimension if its order is right",
        a->name, shape_text(file).s, a->length);
}

ob_status ob_loop_check_shape(ob_loop_problem *p, int array, const ob_loop_source *sources) {
    OB_TRY(check_rows(p, array, &sources[array]));
    const ob_loop_array *arrays = p->loop->arrays;
    const ob_text shape = shape_text(&sources[array].array);
    for (int i = 0; i < array && strchr(shape.s, 'x'); i++) {
        const ob_text other = shape_text(&sources[i].array);
        if (strcmp(arrays[i].length, arrays[array].length) == 0 && p->lengths[i] == p->lengths[array] &&
            strchr(other.s, 'x') && strcmp(other.s, shape.s) != 0)
            return ob_fail(OB_BAD_INPUT,
                           "the input's %s is %s and its %s is %s, though both have the length %s. Save "
                           "them in one shape, or in one dimension",
                           arrays[i].name, other.s, arrays[array].name, shape.s, arrays[i].length);
    }
    return OB_OK;
}
