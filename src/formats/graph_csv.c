// A value for each node of a graph, as CSV.
#include "formats/file.h"

#include <offbench/graph.h>

#include <inttypes.h>
#include <string.h>

typedef struct content {
    const char *path, *column;
    const ob_graph *graph;
    const uint32_t *values;
} content;

bool ob_csv_write_text(FILE *file, const char *text) {
    bool written = fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", file) >= 0;
    for (; written && *text; text++)
        written = (*text == '"' ? fputs("\"\"", file) : fputc(*text, file)) >= 0;
    return written && fputc('"', file) >= 0;
}

ob_status ob_graph_can_write(const char *path) {
    if (!ob_has_extension(path, ".csv"))
        return ob_fail(OB_BAD_INPUT, "%s: the nodes are written as CSV, so the name must end in .csv", path);
    return ob_file_can_replace(path);
}

static bool write_node(FILE *file, const ob_graph *graph, size_t node) {
    return graph->names ? ob_csv_write_text(file, graph->names[node])
                        : fprintf(file, "%" PRIu64, ob_graph_id(graph, node)) > 0;
}

static ob_status write_rows(FILE *file, const void *argument) {
    const content *c = argument;
    bool written = fprintf(file, "node,%s\n", c->column) > 0;
    for (size_t node = 0; written && node < c->graph->node_count; node++)
        written = write_node(file, c->graph, node) && fprintf(file, ",%" PRIu32 "\n", c->values[node]) > 0;
    return written ? OB_OK : ob_file_write_error(c->path);
}

ob_status ob_graph_write(const char *path, const ob_graph *graph, const char *column,
                         const uint32_t *values) {
    OB_TRY(ob_graph_can_write(path));
    return ob_file_replace(path, write_rows, &(content){path, column, graph, values});
}
