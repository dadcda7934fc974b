// A NumPy array with an edge in each row.
#include "formats/edge_ends.h"
#include "formats/formats.h"

#include <stdlib.h>

static long double value_at(const ob_ndarray *array, size_t index) {
    return ob_item_value(ob_ndarray_at(array, index),
                         &(ob_item_type){array->type.kind, array->type.bytes, false});
}

static ob_status choose_columns(const ob_graph_draft *draft, const ob_ndarray *array, size_t columns[2]) {
    const size_t rows = array->shape[0], width = array->shape[1];
    if (array->rank != 2 || width < 2 || array->type.kind == 'V')
        return ob_fail(OB_BAD_INPUT, "%s: edges are an N×2 array of node ids, and this array isn't",
                       draft->path);
    if (ob_edge_columns_chosen(draft))
        return ob_edge_columns_parse(draft, &(ob_heading){draft->path, NULL, width, 0}, columns);
    if (width > OB_MAX_UNNAMED_COLUMNS || (rows == 2 && width > 2))
        return ob_fail(
            OB_BAD_INPUT,
            "%s: the array is %zu×%zu, and edges are N×2. Transpose it if each column is an edge; save "
            "an adjacency matrix as Matrix Market, with scipy.io.mmwrite; %s",
            draft->path, rows, width, ob_edge_list_advice(draft));
    if (rows != width)
        return OB_OK;
    double values[OB_MAX_UNNAMED_COLUMNS * OB_MAX_UNNAMED_COLUMNS] = {0};
    for (size_t i = 0; i < rows * width; i++)
        values[i] = (double)value_at(array, i);
    return ob_refuse_adjacency(draft, values, width);
}

static ob_status read_ends(const ob_graph_draft *draft, const ob_ndarray *array, ob_edge_ends *ends) {
    size_t columns[2] = {0, 1};
    OB_TRY(choose_columns(draft, array, columns));
    const long double exact = array->type.kind != 'f'              ? INFINITY
                              : array->type.bytes == sizeof(float) ? 0x1p24L
                                                                   : 0x1p53L;
    for (size_t i = 0; i < 2 * array->shape[0]; i++) {
        const long double value = value_at(array, i / 2 * array->shape[1] + columns[i % 2]);
        uint64_t id = 0;
        const bool whole = ob_dtype_store((ob_dtype){'u', sizeof id}, value, &id);
        if (!whole || value >= exact)
            return ob_fail(OB_BAD_INPUT, "%s: element [%zu][%zu], %.17Lg, %s", draft->path, i / 2,
                           columns[i % 2], value,
                           whole ? "may have been rounded; save node ids as integers"
                                 : "is not a node id, which is a whole number, 0 or more");
        OB_TRY(ob_edge_ends_add(ends, id, draft->path));
    }
    return OB_OK;
}

ob_status ob_edge_array_read(ob_graph_draft *draft) {
    ob_ndarray array;
    OB_TRY(ob_ndarray_read(draft->path, draft->options, (ob_dtype){0}, &array));
    ob_edge_ends ends = {0};
    ob_status status = read_ends(draft, &array, &ends);
    free(array.values);
    if (status == OB_OK)
        status = ob_edge_ends_number(&ends, draft);
    ob_edge_ends_free(&ends);
    return status;
}
