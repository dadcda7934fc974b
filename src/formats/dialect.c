// The rules here are listed in docs/files.md.
#include "formats/dialect.h"

#include "formats/number.h"

#include <ctype.h>
#include <string.h>

// Fewer lines do for a table with very long ones.
enum { SAMPLE_LINES = 200, MIN_SAMPLE_LINES = 8, SAMPLE_BYTES = 1 << 20 };

// In order of precedence: a semicolon outranks the decimal commas beside it.
static const char delimiters[] = "\t;, ";
enum { DELIMITERS = sizeof delimiters - 1 };

typedef struct summary {
    size_t line, count, width;
    size_t values; // cells that are numbers, or were meant to be
    size_t words;
    bool starts_empty;
    bool starts_quoted, ends_quoted;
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

// Each line votes, so that a title can't outweigh the rows. Later lines win ties.
static ob_status detect_delimiter(ob_records *records, char *delimiter) {
    size_t votes[DELIMITERS] = {0};
    size_t leader = 0;
    for (size_t lines = 0, bytes = 0; !sample_is_full(lines, bytes); lines++) {
        OB_TRY(ob_records_next_line(records));
        if (!records->line)
            break;
        bytes += records->text.used_bytes;
        size_t best = 0;
        size_t best_score = 0;
        for (size_t i = 0; i < DELIMITERS; i++) {
            OB_TRY(ob_records_split_line(records, delimiters[i]));
            const size_t score = score_split(records);
            if (score > best_score) {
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

// pandas heads a frame without column names ",0,1,2".
static bool is_numbered_header(const ob_records *records) {
    if (records->width < 2 || *records->cells[0])
        return false;
    for (size_t i = 1; i < records->width; i++) {
        const ob_cell cell = ob_cell_parse(records->cells[i]);
        if (cell.kind != OB_CELL_NUMBER || cell.mark || cell.value != (double)(i - 1))
            return false;
    }
    return true;
}

static summary summarise(const ob_records *records) {
    const char *text = records->text.data;
    summary row = {.line = records->line,
                   .count = records->count,
                   .width = records->width,
                   .starts_empty = !*records->cells[0],
                   .starts_quoted = *text == '"',
                   .ends_quoted = text[records->text.used_bytes - 1] == '"'};
    for (size_t i = 0; i < records->width; i++) {
        const ob_cell_kind kind = ob_cell_parse(records->cells[i]).kind;
        row.words += kind == OB_CELL_WORD;
        row.values += kind > OB_CELL_WORD;
    }
    return row;
}

static ob_status take_sample(ob_records *records, char delimiter, summary *rows, size_t *count) {
    bool seen_values = false;
    for (size_t bytes = 0; !sample_is_full(*count, bytes);) {
        OB_TRY(ob_records_next(records, delimiter));
        if (!records->line)
            break;
        if (records->width == 0)
            continue;
        bytes += records->text.used_bytes;
        summary row = summarise(records);
        if (!seen_values && is_numbered_header(records)) {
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

// R's write.table quotes names and row labels, and puts no cell above the labels.
static bool is_short_header(const summary *row, const summary *typical) {
    return row->width + 1 == typical->width && row->starts_quoted && typical->starts_quoted &&
           !typical->ends_quoted;
}

static bool is_header(const summary *row, const summary *typical) {
    const bool fits = row->width >= typical->width && row->width <= typical->count;
    return row->values == 0 && (fits || is_short_header(row, typical));
}

static bool is_title(const summary *row, const summary *typical) {
    return row->values == 0 ||
           (row->count != typical->count && row->values < typical->values && row->words >= row->values);
}

ob_status ob_dialect_detect(ob_records *records, ob_dialect *dialect) {
    *dialect = (ob_dialect){.first_line = 1};
    OB_TRY(detect_delimiter(records, &dialect->delimiter));
    summary rows[SAMPLE_LINES];
    size_t count = 0;
    OB_TRY(take_sample(records, dialect->delimiter, rows, &count));
    const summary *typical = typical_row(rows, count);
    if (!typical)
        return OB_OK;

    // The header is the last fitting line of words above the first full row.
    const summary *header = NULL;
    for (const summary *row = rows; row->values < typical->values || row->words > typical->words; row++)
        if (is_header(row, typical))
            header = row;
    const summary *first = header ? header + 1 : rows;
    while (!header && is_title(first, typical))
        first++;
    dialect->first_line = first->line;
    dialect->has_titles = (header ? header : first) > rows;
    if (header) {
        dialect->header_line = header->line;
        dialect->header_indexed = header->starts_empty && !is_short_header(header, typical);
        dialect->indexed = header->starts_empty || is_short_header(header, typical);
    }
    return OB_OK;
}
