// The rules here are listed in dialect.h.
#include "formats/dialect.h"

#include "formats/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// Fewer lines do for a table with very long ones.
enum { SAMPLE_LINES = 200, MIN_SAMPLE_LINES = 8, SAMPLE_BYTES = 1 << 20 };

static const char delimiters[] = OB_DELIMITERS;
enum { DELIMITERS = sizeof delimiters - 1 };

typedef struct summary {
    size_t line, count, width;
    size_t values; // cells that are numbers, or were meant to be
    size_t words;
    size_t whole; // numbers without a decimal mark
    double label; // the first cell if it is such a number, else NaN
    bool starts_empty, starts_with_text;
    bool starts_quoted, ends_quoted;
    bool numbered;      // whether it is 0,1,2 and so on
    bool unnamed_index; // whether it starts with the name that pandas gives an index that it has read back
    bool names_index;   // whether it starts with another usual name of an index
} summary;

static bool sample_is_full(size_t lines, size_t bytes) {
    return lines == SAMPLE_LINES || (lines >= MIN_SAMPLE_LINES && bytes >= SAMPLE_BYTES);
}

// How much of the line a split explains as numbers; 0 if it doesn't split the line.
static size_t score_split(const ob_records *records) {
    if (records->count < 2)
        return 0;
    size_t score = 1;
    for (size_t i = 0; i < records->count; i++)
        if (ob_cell_parse(records->cells[i]).kind >= OB_CELL_GROUPED)
            for (const char *at = records->cells[i]; *at; at++)
                score += isalnum((unsigned char)*at) != 0;
    return score;
}

// Whether a split at spaces, which is tried last, beats an earlier one in an edge list that may name its
// nodes. The numbers that it finds in "Room 1,Room 2" are parts of names, and the commas in NetworkX's "a b
// {'x': 1, 'y': 2}" belong to the dictionary.
static bool spaces_split_edges(const ob_records *records, size_t score, size_t best_score) {
    const char *text = records->text.data, *dictionary = strstr(text, " {");
    if (dictionary && text + strcspn(text, "\t;,") > dictionary)
        return true;
    return score > best_score &&
           (best_score == 0 || ob_cell_parse(records->cells[0]).kind >= OB_CELL_GROUPED);
}

// Each line votes, so that a title can't outweigh the rows. Later lines win ties.
static ob_status detect_delimiter(ob_records *records, ob_decimal_mark decimal, bool edges, char *delimiter) {
    size_t votes[DELIMITERS] = {0};
    size_t leader = 0;
    for (size_t lines = 0, bytes = 0; !sample_is_full(lines, bytes); lines++) {
        OB_TRY(ob_records_next_line(records));
        if (!records->line)
            break;
        bytes += records->text.used_bytes;
        if (decimal == OB_DECIMAL_COMMA && ob_cell_parse(records->text.data).kind == OB_CELL_NUMBER)
            continue;
        size_t best = 0;
        size_t best_score = 0;
        for (size_t i = 0; i < DELIMITERS; i++) {
            OB_TRY(ob_records_split_line(records, delimiters[i]));
            const size_t score = score_split(records);
            if (edges && delimiters[i] == ' ' ? spaces_split_edges(records, score, best_score)
                                              : score > best_score) {
                best = i;
                best_score = score;
            }
        }
        // A line with numbers counts for more than all those without.
        votes[best] += best_score > 1 ? SAMPLE_LINES : best_score;
        if (best_score > 0 && votes[best] >= votes[leader])
            leader = best;
    }
    *delimiter = delimiters[leader];
    return ob_records_rewind(records);
}

// Whether the cells from `first` on are 0,1,2, as pandas heads a frame without column names.
static bool is_numbered(const ob_records *records, size_t first) {
    for (size_t i = first; i < records->width; i++) {
        const ob_cell cell = ob_cell_parse(records->cells[i]);
        if (cell.kind != OB_CELL_NUMBER || cell.mark || cell.value != (long double)(i - first))
            return false;
    }
    return records->width > first;
}

static bool is_index_name(const char *name) {
    static const char *const names[] = {"index", "level_0", "...1", "id", "idx", "row", "no", "#"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return strcmp(name, "X") == 0; // R's name for row labels that it has read back
}

static summary summarise(ob_records *records) {
    const char *text = records->text.data, *first = records->cells[0];
    summary row = {.line = records->line,
                   .label = NAN,
                   .starts_empty = !*first,
                   .starts_quoted = *text == '"',
                   .ends_quoted = text[records->text.used_bytes - 1] == '"',
                   .numbered = is_numbered(records, 0),
                   .unnamed_index = strncmp(first, "Unnamed: ", 9) == 0,
                   .names_index = is_index_name(first)};
    for (size_t i = 0; i < records->width; i++) {
        const ob_cell cell = ob_cell_parse(records->cells[i]);
        const bool whole = cell.kind == OB_CELL_NUMBER && !cell.mark && isfinite(cell.value);
        row.words += cell.kind == OB_CELL_WORD;
        row.values += cell.kind > OB_CELL_WORD;
        row.whole += whole;
        if (i == 0) {
            row.label = whole ? (double)cell.value : NAN;
            row.starts_with_text = cell.kind == OB_CELL_WORD || cell.kind == OB_CELL_SPOILT;
        }
    }
    if (row.values == 0)
        ob_records_join_units(records);
    row.count = records->count;
    row.width = records->width;
    return row;
}

static ob_status take_sample(ob_records *records, char delimiter, ob_whether header, summary *rows,
                             size_t *count) {
    bool seen_values = header == OB_NO;
    for (size_t bytes = 0; !sample_is_full(*count, bytes);) {
        OB_TRY(ob_records_next(records, delimiter));
        if (!records->line)
            break;
        if (records->width == 0)
            continue;
        bytes += records->text.used_bytes;
        summary row = summarise(records);
        if (!seen_values && row.starts_empty && is_numbered(records, 1)) {
            row.words = row.values;
            row.values = 0;
            seen_values = true;
        }
        seen_values = seen_values || (row.values > 0 && row.words == 0);
        rows[(*count)++] = row;
    }
    return ob_records_rewind(records);
}

// The last row of the pattern that accounts for most values, or NULL if there are none.
static const summary *typical_row(const summary *rows, size_t count) {
    const summary *typical = NULL;
    size_t most = 1;
    for (size_t i = 0; i < count; i++) {
        size_t values = 0;
        for (size_t j = 0; j < count; j++)
            if (rows[j].values == rows[i].values && rows[j].width == rows[i].width)
                values += rows[j].values;
        if (values >= most) {
            most = values;
            typical = &rows[i];
        }
    }
    return typical;
}

// The sampled lines, and the parts that they play.
typedef struct sample {
    const ob_read_options *said;
    const summary *start, *end;
    const summary *typical; // NULL if there are no numbers
    const summary *header;  // or NULL
    const summary *first;   // row; `end` if there is none
} sample;

// R's write.table quotes names and row labels, and puts no cell above the labels.
static bool is_short_header(const sample *s, const summary *row) {
    const summary *typical = s->typical;
    if (!typical || row->width + 1 != typical->width || s->said->index == OB_NO)
        return false;
    return s->said->index == OB_YES ||
           (row->starts_quoted && typical->starts_quoted && !typical->ends_quoted);
}

static bool is_header(const sample *s, const summary *row) {
    const bool fits = row->width >= s->typical->width && row->width <= s->typical->count;
    return row->values == 0 && (fits || is_short_header(s, row));
}

static bool is_title(const summary *row, const summary *typical) {
    return row->values == 0 ||
           (row->count != typical->count && row->values < typical->values && row->words >= row->values);
}

// The header is the last fitting line of words above the first full row.
static void find_rows(sample *s, ob_doubts *doubts) {
    const summary *typical = s->typical;
    if (typical && s->said->header != OB_NO) {
        for (const summary *row = s->start; row->values < typical->values || row->words > typical->words;
             row++)
            if (is_header(s, row)) {
                doubts->several_headers = s->header && s->said->header == OB_UNSAID;
                s->header = row;
            }
        while (!s->header && is_title(s->first, typical))
            s->first++;
    }
    if (!s->header && s->said->header == OB_YES)
        s->header = s->first;
    if (s->header)
        s->first = s->header + 1;
}

// The title directly above the rows, or NULL.
static const summary *last_title(const sample *s) {
    return s->typical && !s->header && s->first > s->start ? s->first - 1 : NULL;
}

// Whole numbers under a line of half as many words may be numbers that were split at their decimal commas.
static size_t count_split_columns(const sample *s) {
    const summary *title = last_title(s);
    if (!title || s->said->decimal == OB_DECIMAL_POINT || 2 * title->width != s->typical->width)
        return 0;
    for (const summary *row = s->first; row < s->end; row++)
        if (row->whole != row->width)
            return 0;
    return title->width;
}

// Whether the rows from `first` on have no whole numbers but `whole` each, and some other value.
static bool have_decimals(const sample *s, const summary *first, size_t whole) {
    for (const summary *row = first; row < s->end; row++)
        if (row->whole != whole)
            return false;
    return s->typical && s->typical->values > whole;
}

static bool may_be_index(const sample *s) {
    if (s->header && s->header->unnamed_index)
        return true;
    const summary *first = s->first, *title = last_title(s);
    if (s->end - first < 2 || !(first->label == 0 || first->label == 1))
        return false;
    for (const summary *row = first; row < s->end; row++)
        if (row->label != first->label + (double)(row - first))
            return false;
    return (s->header && s->header->names_index) || (title && title->width + 1 == s->typical->width) ||
           (have_decimals(s, first, 1) && (first->label == 0 || s->end - first > 2));
}

// Without a header, empty cells at the end of the first row are columns as far as any row fills them.
static size_t count_cells(const sample *s, ob_doubts *doubts) {
    const summary *first = s->first;
    size_t widest = first->width;
    bool level = true;
    for (const summary *row = first; row < s->end; row++) {
        level = level && row->count == first->count;
        if (row->count == first->count && row->width > widest)
            widest = row->width;
    }
    doubts->padding = level && widest < first->count && s->said->empty == OB_EMPTY_UNSAID;
    return level && s->said->empty == OB_EMPTY_NAN ? first->count : widest;
}

static void describe_rows(sample *s, ob_dialect *dialect) {
    ob_doubts *doubts = &dialect->doubts;
    if (dialect->delimiter == ',')
        doubts->split_columns = count_split_columns(s);
    if (s->first->width == 1 && s->first->label > 0 && s->first + 1 < s->end && s->first[1].width > 1)
        dialect->count_line = s->first++->line;
    const summary *first = s->first;
    dialect->starts_with_text = first->starts_with_text;
    if (!s->header) {
        dialect->first_line = first->line;
        dialect->cells = count_cells(s, doubts);
    }
    doubts->index = dialect->cells > 1 && !dialect->indexed && s->said->index == OB_UNSAID && may_be_index(s);
    if (s->header || s->said->header != OB_UNSAID || first + 1 == s->end)
        return;
    doubts->numbered_header = first->numbered && (first->width > 1 || have_decimals(s, first + 1, 0));
    doubts->empty_corner = first->starts_empty;
}

ob_status ob_dialect_detect(ob_records *records, const ob_read_options *said, bool edges,
                            ob_dialect *dialect) {
    *dialect = (ob_dialect){.first_line = 1, .indexed = said->index == OB_YES};
    records->keeps_comments = said->comments == OB_NO;
    OB_TRY(detect_delimiter(records, said->decimal, edges, &dialect->delimiter));
    records->keeps_tabs = dialect->delimiter == '\t';
    summary rows[SAMPLE_LINES];
    size_t count = 0;
    OB_TRY(take_sample(records, dialect->delimiter, said->header, rows, &count));
    if (count == 0)
        return OB_OK;
    sample s = {said, rows, rows + count, typical_row(rows, count), NULL, rows};
    find_rows(&s, &dialect->doubts);
    dialect->has_numbers = s.typical != NULL;
    dialect->has_titles = (s.header ? s.header : s.first) > rows;
    if (s.header) {
        const bool is_short = is_short_header(&s, s.header);
        dialect->header_line = s.header->line;
        dialect->first_line = s.header->line + 1;
        dialect->cells = s.header->width + is_short;
        dialect->indexed |= said->index == OB_UNSAID && (is_short || s.header->starts_empty);
        dialect->header_indexed = dialect->indexed && !is_short;
    }
    if (s.first < s.end)
        describe_rows(&s, dialect);
    return OB_OK;
}
