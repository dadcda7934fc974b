#include "formats/edge_ends.h"

#include <offbench/host.h>

#include <stdlib.h>

ob_status ob_edge_ends_add(ob_edge_ends *ends, uint64_t id, const char *path) {
    return ob_growable_append(&ends->ids, &id, sizeof id, path);
}

ob_status ob_edge_ends_add_name(ob_edge_ends *ends, const char *name, const char *path) {
    OB_TRY(ob_edge_ends_add(ends, ends->names.used_bytes, path));
    return ob_growable_append(&ends->names, name, strlen(name) + 1, path);
}

void ob_edge_ends_free(ob_edge_ends *ends) {
    free(ends->ids.data);
    free(ends->names.data);
}

static const char *name_at(const ob_edge_ends *ends, const uint64_t *id) {
    return (const char *)ends->names.data + *id;
}

static int compare_names(const void *left, const void *right, void *ends) {
    return strcmp(name_at(ends, *(uint64_t *const *)left), name_at(ends, *(uint64_t *const *)right));
}

// Keeps each name once, and numbers the ends. `sorted` points to them in the order of their names.
static ob_status keep_names(const ob_edge_ends *ends, uint64_t *const *sorted, size_t count,
                            ob_graph_draft *draft) {
    size_t nodes = 0, text_bytes = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(name_at(ends, sorted[i - 1]), name_at(ends, sorted[i])) != 0) {
            nodes++;
            text_bytes += strlen(name_at(ends, sorted[i])) + 1;
        }
    void *memory = NULL;
    OB_TRY(ob_host_allocate(nodes * sizeof(char *) + text_bytes, draft->path, &memory));
    char **names = draft->names = (char **)memory;
    char *text = (char *)(names + nodes);
    for (size_t i = 0, node = 0; i < count; i++) {
        if (i == 0 || strcmp(names[node - 1], name_at(ends, sorted[i])) != 0) {
            names[node++] = text;
            text = stpcpy(text, name_at(ends, sorted[i])) + 1;
        }
        *sorted[i] = node;
    }
    return OB_OK;
}

static ob_status number_names(ob_edge_ends *ends, size_t count, ob_graph_draft *draft) {
    void *memory = NULL;
    OB_TRY(ob_host_allocate(count * sizeof(uint64_t *), draft->path, &memory));
    uint64_t **sorted = (uint64_t **)memory;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (uint64_t *)ends->ids.data + i;
    qsort_r(memory, count, sizeof *sorted, compare_names, ends);
    const ob_status status = keep_names(ends, sorted, count, draft);
    free(memory);
    return status;
}

static uint64_t node_of(const ob_graph_draft *draft, uint64_t id) {
    size_t low = 0, count = draft->node_count;
    if (draft->ids[count - 1] - draft->ids[0] == count - 1)
        return id - draft->ids[0];
    for (; count > 1; count -= count / 2)
        low += draft->ids[low + count / 2] <= id ? count / 2 : 0;
    return low;
}

ob_status ob_edge_ends_number(ob_edge_ends *ends, ob_graph_draft *draft) {
    const char *path = draft->path;
    const uint64_t *ids = ends->ids.data;
    const size_t count = ends->ids.used_bytes / sizeof *ids;
    if (count == 0)
        return ob_fail(OB_BAD_INPUT, "%s: has no edges, and so no nodes", path);
    if (ends->names.used_bytes)
        OB_TRY(number_names(ends, count, draft));
    OB_TRY(ob_host_allocate(count * sizeof *ids, path, (void **)&draft->ids));
    memcpy(draft->ids, ids, count * sizeof *ids);
    draft->node_count = count;
    OB_TRY(ob_sort_unique(draft->ids, &draft->node_count, path));
    if (draft->node_count > OB_GRAPH_MAX_NODES)
        return ob_fail(OB_BAD_INPUT, "%s: has %zu nodes, and the limit is %d", path, draft->node_count,
                       OB_GRAPH_MAX_NODES);
    uint64_t *trimmed = realloc(draft->ids, draft->node_count * sizeof *trimmed);
    if (trimmed)
        draft->ids = trimmed;
    for (size_t i = 0; i < count; i += 2)
        OB_TRY(ob_graph_join(draft, node_of(draft, ids[i]), node_of(draft, ids[i + 1])));
    return OB_OK;
}

const char *ob_edge_list_advice(const ob_graph_draft *draft) {
    return draft->options
               ? "if each row is an edge, say which columns hold its nodes, as in --set columns=1,2"
               : "if each row is an edge, save it as a table with columns named source and target";
}

ob_status ob_edge_columns_parse(const ob_graph_draft *draft, const ob_heading *heading, size_t columns[2]) {
    if (ob_columns_listed(draft->columns) != 2)
        return ob_fail(OB_BAD_INPUT, "columns: '%s' must name two, one for each end of an edge",
                       draft->columns);
    return ob_heading_choose(heading, draft->columns, columns);
}

ob_status ob_refuse_adjacency(const ob_graph_draft *draft, const double *values, size_t side) {
    bool binary = true, symmetric = true, loopless = true;
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++) {
            const double value = values[row * side + column];
            binary = binary && (value == 0 || value == 1);
            symmetric = symmetric && value == values[column * side + row];
            loopless = loopless && (row != column || value == 0);
        }
    // Two rows of two give the same edge either way, or are too few to tell.
    if (side < 3 || !(binary || symmetric || loopless))
        return OB_OK;
    return ob_fail(
        OB_BAD_INPUT,
        "%s: may be an adjacency matrix, which is read only as Matrix Market, as scipy.io.mmwrite saves "
        "it; %s",
        draft->path, ob_edge_list_advice(draft));
}
