// Comments in a table that may be something more: its columns' names, or a row.
#include "formats/dialect.h"
#include "formats/number.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

// Names are compared in pairs. A wider table is a grid, which has no use for them.
enum { MAX_NAMED_COLUMNS = 256 };

// Moves to the next comment above line `end`. Leaves the record's line 0 if there is none.
static ob_status next_comment(ob_records *records, size_t end) {
    records->keeps_comments = true;
    ob_status status;
    do
        status = ob_records_next_line(records);
    while (status == OB_OK && records->line && records->line < end && !ob_records_at_comment(records));
    records->keeps_comments = false;
    if (records->line >= end)
        records->line = 0;
    return status;
}

static ob_status could_be_row(ob_records *records, const ob_dialect *dialect, bool *could) {
    OB_TRY(ob_records_split_line(records, dialect->delimiter));
    *could = records->width <= dialect->cells && records->count >= dialect->cells;
    const char *text = records->cells[0] + strspn(records->cells[0], "#%");
    bool numbers = false;
    for (size_t i = 1; i < records->width; i++)
        numbers = numbers || ob_cell_parse(records->cells[i]).kind == OB_CELL_NUMBER;
    *could = *could && *text && !isspace((unsigned char)*text) && (numbers || !dialect->has_numbers);
    return OB_OK;
}

ob_status ob_comments_refuse_rows(ob_records *records, const ob_dialect *dialect,
                                  const ob_read_options *options) {
    // In a column of numbers, a cell that starts so can only be a row that someone took out.
    if (!dialect->starts_with_text || (options && options->comments != OB_UNSAID))
        return OB_OK;
    for (;;) {
        OB_TRY(next_comment(records, SIZE_MAX));
        if (!records->line)
            return ob_records_rewind(records);
        bool could = false;
        if (records->line > dialect->header_line)
            OB_TRY(could_be_row(records, dialect, &could));
        if (could)
            return ob_fail(OB_BAD_INPUT, "%s: line %zu starts with %c, and may be a comment or a row; %s",
                           records->path, records->line, *records->cells[0],
                           options ? "--set comments=no reads such lines as rows, and comments=yes skips them"
                                   : "put its first cell in quotes if it is a row, or else remove it");
    }
}

// Leaves just what follows the comment's marks, and a label such as "columns:".
static void uncomment(ob_records *records) {
    char *text = records->text.data;
    const char *start = text + strspn(text, " \t#%");
    const char *after = start;
    while (isalpha((unsigned char)*after))
        after++;
    start = *after == ':' ? after + 1 : start;
    records->text.used_bytes = strlen(start);
    memmove(text, start, records->text.used_bytes + 1);
}

// A line of units, "m m m/s m/s", has repeats.
static bool are_names(const ob_records *records, size_t columns) {
    for (size_t i = 0; i < records->width && records->width == columns; i++) {
        if (!isalpha((unsigned char)*records->cells[i]))
            return false;
        for (size_t j = 0; j < i; j++)
            if (strcmp(records->cells[i], records->cells[j]) == 0)
                return false;
    }
    return records->width == columns;
}

ob_status ob_comments_find_names(ob_records *records, const ob_dialect *dialect, ob_growable *names) {
    while (dialect->cells > 0 && dialect->cells <= MAX_NAMED_COLUMNS) {
        OB_TRY(next_comment(records, dialect->first_line));
        if (!records->line)
            break;
        uncomment(records);
        // numpy.savetxt writes its header as it was typed, whatever the rows' delimiter.
        for (const char *delimiter = OB_DELIMITERS; *delimiter; delimiter++) {
            OB_TRY(ob_records_split_line(records, *delimiter));
            ob_records_join_units(records);
            if (are_names(records, dialect->cells)) {
                OB_TRY(ob_records_keep(records, dialect->indexed, names));
                break;
            }
        }
    }
    return ob_records_rewind(records);
}
