// Picks a graph file's reader, and tidies what it has read.
#include "formats/graph_formats.h"

#include <offbench/host.h>

#include <stdlib.h>
#include <string.h>

ob_status ob_graph_join(ob_graph_draft *draft, uint64_t a, uint64_t b) {
    if (a == b)
        return OB_OK;
    const uint64_t key = a < b ? a << 32 | b : b << 32 | a;
    return ob_growable_append(&draft->keys, &key, sizeof key, draft->path);
}

// A radix sort, which passes over the bytes that all values share.
ob_status ob_sort_unique(uint64_t *values, size_t *count, const char *what) {
    if (*count == 0)
        return OB_OK;
    uint64_t *spare = NULL, differing = 0;
    OB_TRY(ob_host_allocate(*count * sizeof *spare, what, (void **)&spare));
    for (size_t i = 0; i < *count; i++)
        differing |= values[i] ^ values[0];
    uint64_t *from = values;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 255))
            continue;
        uint64_t *to = from == values ? spare : values;
        size_t places[257] = {0};
        for (size_t i = 0; i < *count; i++)
            places[(from[i] >> shift & 255) + 1]++;
        for (int byte = 0; byte < 256; byte++)
            places[byte + 1] += places[byte];
        for (size_t i = 0; i < *count; i++)
            to[places[from[i] >> shift & 255]++] = from[i];
        from = to;
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (kept == 0 || from[i] != values[kept - 1])
            values[kept++] = from[i];
    *count = kept;
    free(spare);
    return OB_OK;
}

// What a file says of itself outranks its name, since either format would pass for an edge list.
static ob_status read_draft(ob_records *file, ob_graph_draft *draft) {
    const char *path = draft->path;
    if (ob_has_format(path, ".npy") || ob_has_extension(path, ".npz"))
        return ob_edge_array_read(draft);
    OB_TRY(ob_records_open(path, file));
    if (ob_records_are_matrix_market(file))
        return ob_matrix_market_read(file, draft);
    bool dimacs = false;
    OB_TRY(ob_dimacs_recognise(file, &dimacs));
    if (dimacs || ob_has_format(path, ".gr") || ob_has_format(path, ".col"))
        return ob_dimacs_read(file, draft);
    if (ob_has_format(path, ".mtx"))
        return ob_fail(OB_BAD_INPUT,
                       "%s: line 1: a Matrix Market file starts with %%%%MatrixMarket; if this is a plain "
                       "edge list, give it another extension",
                       path);
    OB_TRY(ob_graph_refuse_lookalikes(file, draft));
    return ob_edge_list_read(draft);
}

ob_status ob_graph_read(const char *path, ob_graph *graph) {
    return ob_graph_read_with(path, NULL, OB_UNSET, graph);
}

ob_status ob_graph_read_with(const char *path, const ob_read_options *options, const char *columns,
                             ob_graph *graph) {
    ob_records file = {0};
    ob_graph_draft draft = {.path = path, .options = options, .columns = columns};
    ob_status status = read_draft(&file, &draft);
    ob_records_close(&file);
    *graph = (ob_graph){draft.node_count, draft.keys.used_bytes / sizeof(uint64_t), draft.keys.data,
                        draft.ids, draft.names};
    if (status == OB_OK)
        status = ob_sort_unique(draft.keys.data, &graph->edge_count, path);
    for (size_t i = 0; status == OB_OK && i < graph->edge_count; i++) {
        uint64_t key = 0;
        memcpy(&key, &graph->edges[i], sizeof key);
        graph->edges[i] = (ob_edge){(uint32_t)(key >> 32), (uint32_t)key};
    }
    if (status != OB_OK)
        ob_graph_free(graph);
    return status;
}

void ob_graph_free(ob_graph *graph) {
    free(graph->edges);
    free(graph->ids);
    free((void *)graph->names);
    *graph = (ob_graph){0};
}
