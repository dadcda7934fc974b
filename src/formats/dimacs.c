// DIMACS: "p KIND NODES EDGES", and then a line for each edge. That is "e A B" for colouring, "a A B WEIGHT"
// for shortest paths, and just "A B" in the PACE challenges.
#include "formats/graph_formats.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

static bool starts_with(const ob_records *file, const char *letter) {
    return strcasecmp(file->cells[0], letter) == 0;
}

// A comment is never split, so a quote in it is just text.
static ob_status next_record(ob_records *file) {
    for (;;) {
        OB_TRY(ob_records_next_line(file));
        if (!file->line)
            return OB_OK;
        const char *text = file->text.data;
        while (isspace((unsigned char)*text))
            text++;
        if (tolower((unsigned char)*text) == 'c')
            continue;
        OB_TRY(ob_records_split_line(file, ' '));
        if (file->width > 0)
            return OB_OK;
    }
}

ob_status ob_dimacs_recognise(ob_records *file, bool *recognised) {
    uint64_t nodes = 0;
    OB_TRY(next_record(file));
    *recognised =
        file->line && file->width >= 3 && starts_with(file, "p") && ob_parse_whole(file->cells[2], &nodes);
    return ob_records_rewind(file);
}

// Many of the standard colouring files declare both directions of each edge and list one, or the reverse.
static ob_status check_total(const ob_records *file, bool undirected, ob_entries *entries,
                             ob_graph_draft *draft) {
    const size_t listed = draft->keys.used_bytes / sizeof(uint64_t);
    if (undirected && entries->seen != entries->declared) {
        size_t distinct = listed;
        OB_TRY(ob_sort_unique(draft->keys.data, &distinct, draft->path));
        draft->keys.used_bytes = distinct * sizeof(uint64_t);
        if ((entries->declared == 2 * entries->seen && distinct == listed) ||
            (entries->seen == 2 * distinct && entries->declared == distinct))
            return OB_OK;
    }
    if (entries->seen > entries->declared)
        return ob_line_reject(
            file, "there are %" PRIu64 " entries, more than the %" PRIu64 " that line %zu declares",
            entries->seen, entries->declared, entries->declared_line);
    return ob_line_entry(file, entries);
}

ob_status ob_dimacs_read(ob_records *file, ob_graph_draft *draft) {
    OB_TRY(next_record(file));
    if (!file->line || !starts_with(file, "p"))
        return ob_line_reject(file,
                              "a DIMACS file needs a line such as \"p edge NODES EDGES\" before its edges");
    ob_entries entries = {.declared_line = file->line};
    OB_TRY(ob_line_nodes(file, 2, draft));
    OB_TRY(ob_line_count(file, 3, "the number of edges", &entries.declared));
    for (bool undirected = true;;) {
        OB_TRY(next_record(file));
        if (file->line && starts_with(file, "n")) // a node's weight
            continue;
        if (!file->line)
            return check_total(file, undirected, &entries, draft);
        const bool lettered = starts_with(file, "e") || starts_with(file, "a");
        if (!lettered && !isdigit((unsigned char)*file->cells[0]))
            return ob_line_reject(file, "starts with \"%.40s\", where e, a, n or c belongs", file->cells[0]);
        undirected = undirected && starts_with(file, "e");
        entries.seen++;
        OB_TRY(ob_line_edge(file, lettered, draft));
    }
}
