// Counts and edges on the lines of a file that declares its sizes.
#include "formats/graph_formats.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

bool ob_parse_whole(const char *text, uint64_t *value) {
    text += *text == '+';
    if (!isdigit((unsigned char)*text))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return !*end && errno == 0;
}

ob_status ob_line_reject(const ob_records *file, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments); // a cause cut short is still a cause
    va_end(arguments);
    for (char *at = cause; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    return ob_fail(OB_BAD_INPUT, "%s: line %zu: %s", file->path, file->lines_read, cause);
}

ob_status ob_line_count(const ob_records *file, size_t cell, const char *what, uint64_t *count) {
    if (cell >= file->width)
        return ob_line_reject(file, "%s is missing", what);
    if (!ob_parse_whole(file->cells[cell], count))
        return ob_line_reject(file, "%s, \"%.40s\", isn't a whole number from 0 to 2^64-1", what,
                              file->cells[cell]);
    return OB_OK;
}

ob_status ob_line_nodes(const ob_records *file, size_t cell, ob_graph_draft *draft) {
    uint64_t nodes = 0;
    OB_TRY(ob_line_count(file, cell, "the number of nodes", &nodes));
    if (nodes < 1 || nodes > OB_GRAPH_MAX_NODES)
        return ob_line_reject(file, "declares %" PRIu64 " nodes, and a graph has from 1 to %d", nodes,
                              OB_GRAPH_MAX_NODES);
    draft->node_count = nodes;
    return OB_OK;
}

ob_status ob_line_edge(const ob_records *file, size_t cell, ob_graph_draft *draft) {
    uint64_t ends[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        OB_TRY(ob_line_count(file, cell + i, i ? "the second node" : "the first node", &ends[i]));
        if (ends[i] < 1 || ends[i] > draft->node_count)
            return ob_line_reject(file, "node %" PRIu64 " is outside the declared range, 1 to %zu%s", ends[i],
                                  draft->node_count, ends[i] ? "" : "; this format counts from 1");
    }
    return ob_graph_join(draft, ends[0] - 1, ends[1] - 1);
}

ob_status ob_line_entry(const ob_records *file, ob_entries *entries) {
    if (file->line && ++entries->seen > entries->declared)
        return ob_line_reject(file, "there are more entries than the %" PRIu64 " that line %zu declares",
                              entries->declared, entries->declared_line);
    if (!file->line && entries->seen < entries->declared)
        return ob_line_reject(
            file, "the file ends after %" PRIu64 " of the %" PRIu64 " entries that line %zu declares",
            entries->seen, entries->declared, entries->declared_line);
    return OB_OK;
}
