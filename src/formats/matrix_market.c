// Matrix Market: a square matrix as a graph. Every stored entry of a sparse one is an edge, and every nonzero
// of a dense one.
#include "formats/graph_formats.h"

#include "formats/number.h"

#include <inttypes.h>
#include <strings.h>

typedef enum symmetry { GENERAL, SYMMETRIC, HERMITIAN, SKEW } symmetry;

typedef struct header {
    bool dense;
    size_t values; // in each entry
    symmetry symmetry;
} header;

static ob_status choose(const char *path, const char *word, const char *const *words, const char *expected,
                        int *choice) {
    for (*choice = 0; words[*choice]; ++*choice)
        if (strcasecmp(word, words[*choice]) == 0)
            return OB_OK;
    return ob_fail(OB_BAD_INPUT, "%s: line 1: the banner has \"%s\" where %s belongs", path, word, expected);
}

static ob_status parse_banner(const char *path, const char *banner, header *h) {
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"pattern", "real", "complex", "integer", "double", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "hermitian", "skew-symmetric", NULL};
    char words[4][32] = {{0}};
    if (sscanf(banner, "%*[% ]%*s %31s %31s %31s %31s", words[0], words[1], words[2], words[3]) != 4)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: line 1: the banner needs four words, such as \"matrix coordinate pattern general\"", path);
    int object = 0, format = 0, field = 0, kind = 0;
    OB_TRY(choose(path, words[0], objects, "matrix", &object));
    OB_TRY(choose(path, words[1], formats, "coordinate or array", &format));
    OB_TRY(choose(path, words[2], fields, "pattern, real, integer or complex", &field));
    OB_TRY(choose(path, words[3], symmetries, "general, symmetric, skew-symmetric or hermitian", &kind));
    *h = (header){format == 1, field <= 2 ? (size_t)field : 1, (symmetry)kind};
    if (h->dense && h->values == 0)
        return ob_fail(OB_BAD_INPUT, "%s: line 1: an array has values, so it can't be a pattern", path);
    return OB_OK;
}

static ob_status read_sizes(ob_records *file, const header *h, ob_graph_draft *draft, ob_entries *entries) {
    OB_TRY(ob_records_next(file, ' '));
    if (!file->line)
        return ob_line_reject(file, "the file ends before the matrix's sizes");
    uint64_t columns = 0;
    OB_TRY(ob_line_nodes(file, 0, draft));
    OB_TRY(ob_line_count(file, 1, "the number of columns", &columns));
    if (columns != draft->node_count)
        return ob_line_reject(file,
                              "the matrix has %zu rows and %" PRIu64 " columns, and a graph's is square",
                              draft->node_count, columns);
    entries->declared_line = file->line;
    if (!h->dense)
        return ob_line_count(file, 2, "the number of entries", &entries->declared);
    entries->declared = h->symmetry == GENERAL ? columns * columns
                        : h->symmetry == SKEW  ? columns * (columns - 1) / 2
                                               : columns * (columns + 1) / 2;
    return OB_OK;
}

static ob_status read_values(const ob_records *file, size_t first, size_t count, bool *nonzero) {
    // Some writers call a matrix a pattern and give weights all the same.
    if (file->width != first + count && !(count == 0 && file->width == first + 1))
        return ob_line_reject(file, "has %zu numbers, and the banner asks for %zu", file->width,
                              first + count);
    for (size_t i = first; i < file->width; i++) {
        const ob_cell cell = ob_cell_parse(file->cells[i]);
        if (cell.kind < OB_CELL_HUGE)
            return ob_line_reject(file, "\"%.40s\" is not a number", file->cells[i]);
        *nonzero = *nonzero || cell.value != 0;
    }
    return OB_OK;
}

// A dense matrix goes down each column in turn, from the diagonal if it has a symmetry.
static uint64_t first_row(const header *h, uint64_t column) {
    return h->symmetry == GENERAL ? 0 : column + (h->symmetry == SKEW);
}

ob_status ob_matrix_market_read(ob_records *file, ob_graph_draft *draft) {
    header h = {0};
    ob_entries entries = {0};
    OB_TRY(parse_banner(file->path, file->banner, &h));
    OB_TRY(read_sizes(file, &h, draft, &entries));
    for (uint64_t column = 0, row = first_row(&h, 0);;) {
        OB_TRY(ob_records_next(file, ' '));
        OB_TRY(ob_line_entry(file, &entries));
        if (!file->line)
            return OB_OK;
        if (!h.dense)
            OB_TRY(ob_line_edge(file, 0, draft));
        bool nonzero = false;
        OB_TRY(read_values(file, h.dense ? 0 : 2, h.values, &nonzero));
        if (h.dense && nonzero)
            OB_TRY(ob_graph_join(draft, row, column));
        if (h.dense && ++row == draft->node_count)
            row = first_row(&h, ++column);
    }
}
