// The numbers are kept in float64 until the domain is known, then narrowed in place: twice the particles' own
// memory at the most.
#include "particles.h"

#include "columns.h"

#include <offbench/file.h>

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct interval {
    double low, high;
} interval;

static ob_status parse_domain(const char *text, interval *domain) {
    double numbers[4];
    const char *next = text;
    for (int i = 0; i < 4; i++) {
        char *end = NULL;
        numbers[i] = strtod(next, &end);
        const char *after = end + strspn(end, " ");
        if (end == next || !isfinite(numbers[i]) || *after != (i < 3 ? ',' : '\0'))
            return ob_fail(OB_BAD_INPUT, "domain: '%s' isn't four finite numbers, x0,x1,y0,y1", text);
        next = after + 1;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        domain[axis] = (interval){numbers[2 * axis], numbers[2 * axis + 1]};
        const double width = domain[axis].high - domain[axis].low;
        if (!(width > 0 && width <= DBL_MAX))
            return ob_fail(OB_BAD_INPUT,
                           "domain: in '%s', %c1 must be above %c0 by a finite width; the order "
                           "is x0,x1,y0,y1",
                           text, "xy"[axis], "xy"[axis]);
    }
    return OB_OK;
}

static ob_status append_row(ob_table *table, const deposit_columns *columns, ob_growable *numbers,
                            const char *path) {
    OB_TRY(ob_table_require_width(table));
    OB_TRY(ob_growable_reserve(numbers, columns->count * sizeof(double), path));
    double *row = (double *)numbers->data + numbers->used_bytes / sizeof(double);
    for (size_t i = 0; i < columns->count; i++) {
        OB_TRY(ob_table_number(table, columns->index[i], &row[i]));
        if (!isfinite(row[i]))
            return ob_table_reject(table, columns->index[i], "is not a finite number");
    }
    numbers->used_bytes += columns->count * sizeof(double);
    return OB_OK;
}

// A column that was passed over for the text in its first row may be x with a spoilt first value.
static ob_status confirm_guess(const ob_table *table, const ob_row *row, const deposit_columns *columns,
                               size_t rows_before) {
    for (size_t i = 0; rows_before == 1 && i < columns->index[1] && i < row->count; i++)
        if (i != columns->index[0] && ob_table_is_numeric(table, i)) {
            char problem[160];
            (void)snprintf(
                problem, sizeof problem,
                "is a number, but line %zu has text there; mend that, or choose with --set columns=A,B",
                ob_table_describe(table)->first_line);
            return ob_table_reject(table, i, problem);
        }
    return OB_OK;
}

// A spreadsheet's summary row would pass for a particle.
static bool is_summary(const ob_row *row) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    for (size_t i = 0;
         row->count && isalpha((unsigned char)row->cells[0][0]) && i < sizeof labels / sizeof *labels; i++)
        if (strcasecmp(row->cells[0], labels[i]) == 0)
            return true;
    return false;
}

static ob_status read_rows(ob_table *table, const char *path, const char *names, ob_ndarray *array) {
    const ob_row *row = NULL;
    OB_TRY(ob_table_next(table, &row));
    if (!row)
        return ob_fail(OB_BAD_INPUT, "%s: has no rows of numbers", path);
    deposit_columns columns;
    OB_TRY(deposit_choose_columns(path, table, row, names, &columns));
    array->shape[1] = columns.count;
    ob_growable numbers = {0}; // owned through array->values
    size_t gap_line = 0, summary_line = 0;
    while (row) {
        if (row->empty_rows_before && array->shape[0] && !gap_line)
            gap_line = row->line;
        if (columns.guessed)
            OB_TRY(confirm_guess(table, row, &columns, array->shape[0]));
        const ob_status status = append_row(table, &columns, &numbers, path);
        array->values = numbers.data;
        OB_TRY(status);
        array->shape[0]++;
        summary_line = is_summary(row) ? row->line : 0;
        OB_TRY(ob_table_next(table, &row));
    }
    if (summary_line)
        return ob_fail(OB_BAD_INPUT,
                       "%s: line %zu, the last, is labelled as a summary of the others; "
                       "remove it, or relabel it if it is a particle",
                       path, summary_line);
    if (gap_line)
        ob_note("%s: rows of empty cells are skipped, the first above line %zu", path, gap_line);
    return OB_OK;
}

static ob_status read_table(const char *path, const deposit_reading *reading, ob_ndarray *array) {
    ob_table *table = NULL;
    OB_TRY(ob_table_open_with(path, &reading->options, &table));
    const ob_status status = read_rows(table, path, reading->columns, array);
    ob_table_close(table);
    return status;
}

// Keeps the chosen columns alone, in their order.
static ob_status read_npy(const char *path, const deposit_reading *reading, ob_ndarray *array) {
    OB_TRY(ob_ndarray_read(path, &reading->options, (ob_dtype){'f', sizeof(double)}, array));
    const size_t rows = array->shape[0], width = array->shape[1];
    if (array->rank != 2)
        return ob_fail(OB_BAD_INPUT, "%s: the array has %d %s; particles are N×2, or N×4 with velocities",
                       path, array->rank, array->rank == 1 ? "axis" : "axes");
    deposit_columns columns;
    OB_TRY(deposit_number_columns(path, rows, width, reading->columns, &columns));
    if (columns.count > width)
        return ob_fail(OB_BAD_INPUT, "%s: the array has %zu columns, and `columns` lists %zu", path, width,
                       columns.count);
    double *numbers = array->values;
    for (size_t row = 0; row < rows; row++) {
        double chosen[4];
        for (size_t i = 0; i < columns.count; i++) {
            chosen[i] = numbers[row * width + columns.index[i]];
            if (!isfinite(chosen[i]))
                return ob_fail(OB_BAD_INPUT, "%s: element [%zu][%zu] is %s, not a finite number", path, row,
                               columns.index[i], isnan(chosen[i]) ? "NaN" : "infinite");
        }
        memcpy(&numbers[row * columns.count], chosen, columns.count * sizeof(double));
    }
    array->shape[1] = columns.count;
    return OB_OK;
}

static ob_status find_bounds(const char *path, const ob_ndarray *array, interval *domain) {
    const double *numbers = array->values;
    for (size_t axis = 0; axis < 2; axis++) {
        interval bounds = {INFINITY, -INFINITY};
        for (size_t row = 0; row < array->shape[0]; row++) {
            const double value = numbers[row * array->shape[1] + axis];
            bounds.low = value < bounds.low ? value : bounds.low;
            bounds.high = value > bounds.high ? value : bounds.high;
        }
        if (bounds.low == bounds.high)
            return ob_fail(OB_BAD_INPUT,
                           "%s: every %c is %g, so the bounds have no width; give --set domain=x0,x1,y0,y1",
                           path, "xy"[axis], bounds.low);
        if (isinf(bounds.high - bounds.low))
            return ob_fail(OB_BAD_INPUT,
                           "%s: %c spans more than float64 holds; give --set domain=x0,x1,y0,y1", path,
                           "xy"[axis]);
        domain[axis] = bounds;
    }
    ob_note("%s: the domain is the data's bounds, %.9g,%.9g,%.9g,%.9g", path, domain[0].low, domain[0].high,
            domain[1].low, domain[1].high);
    return OB_OK;
}

static ob_status narrow(const char *path, const ob_ndarray *array, const interval *domain, const deposit *d,
                        size_t *kept) {
    const size_t width = array->shape[1];
    const double cells[2] = {(double)(d->nx - 1), (double)(d->ny - 1)};
    char *bytes = array->values;
    for (size_t row = 0; row < array->shape[0]; row++) {
        double wide[4];
        memcpy(wide, bytes + row * width * sizeof(double), width * sizeof(double));
        if (wide[0] < domain[0].low || wide[0] > domain[0].high || wide[1] < domain[1].low ||
            wide[1] > domain[1].high)
            continue;
        float particle[4];
        for (size_t i = 0; i < width; i++) {
            const interval along = domain[i % 2];
            const double scaled =
                (wide[i] - (i < 2 ? along.low : 0)) / (along.high - along.low) * cells[i % 2];
            if (fabs(scaled) > FLT_MAX)
                return ob_fail(OB_BAD_INPUT,
                               "%s: particle %zu has the velocity %g, too many cells for float32", path,
                               row + 1, wide[i]);
            particle[i] = (float)scaled + 0; // no -0, which adding a velocity of 0 would change
        }
        memcpy(bytes + (*kept)++ * width * sizeof(float), particle, width * sizeof(float));
    }
    if (*kept == 0)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: every particle lies outside the domain, whose order is x0,x1,y0,y1; without --set "
            "domain it is the data's bounds",
            path);
    if (*kept < array->shape[0])
        ob_note("%s: %zu of %zu particles lie outside the domain and are left out", path,
                array->shape[0] - *kept, array->shape[0]);
    return OB_OK;
}

ob_status deposit_read(const char *path, const deposit_reading *reading, const deposit *d,
                       deposit_loaded *loaded) {
    *loaded = (deposit_loaded){0};
    const bool bounded = strcmp(reading->domain, DEPOSIT_AUTO) != 0;
    interval domain[2];
    if (bounded)
        OB_TRY(parse_domain(reading->domain, domain));
    if (ob_has_format(path, ".png"))
        return ob_fail(OB_BAD_INPUT, "%s: particles come as .npy or as a table, not as an image", path);
    ob_ndarray array = {0};
    const bool numpy = ob_has_format(path, ".npy") || ob_has_extension(path, ".npz");
    const ob_status status = (numpy ? read_npy : read_table)(path, reading, &array);
    loaded->values = array.values;
    loaded->width = array.shape[1];
    OB_TRY(status);
    if (!bounded)
        OB_TRY(find_bounds(path, &array, domain));
    OB_TRY(narrow(path, &array, domain, d, &loaded->count));
    float *trimmed = realloc(loaded->values, loaded->count * loaded->width * sizeof(float));
    if (trimmed)
        loaded->values = trimmed;
    return OB_OK;
}
