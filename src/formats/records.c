// Lines are read here, and those with quotes are split by libcsv, which has no comments or line numbers.
#include "formats/records.h"

#include <string.h>
#include <strings.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool ob_records_at_comment(const ob_records *records) {
    // A row that starts with a spreadsheet's error value is still a row.
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    const char *text = records->text.data;
    text += strspn(text, " \t");
    for (size_t i = 0; *text == '#' && i < sizeof errors / sizeof *errors; i++)
        if (starts_with(text, errors[i]))
            return false;
    return *text == '#' || *text == '%';
}

bool ob_records_are_matrix_market(const ob_records *records) {
    const char *banner = records->banner;
    return *banner == '%' && strncasecmp(banner + strspn(banner, "% "), "MatrixMarket", 12) == 0;
}

void ob_records_join_units(ob_records *records) {
    if (records->delimiter != ' ' || records->width == 0)
        return;
    size_t kept = 1;
    for (size_t i = 1; i < records->width; i++) {
        const char *cell = records->cells[i];
        if (*cell == '[' || *cell == '(')
            ((char *)records->storage.data)[cell - 1 - (const char *)records->storage.data] =
                ' '; // the zero between
        else
            records->cells[kept++] = cell;
    }
    records->count = records->width = kept;
}

ob_status ob_records_keep(const ob_records *records, size_t first, ob_growable *kept) {
    const size_t count = records->width > first ? records->width - first : 0;
    OB_TRY(ob_growable_reserve(kept, count * sizeof(char *) + records->storage.used_bytes, records->path));
    const char **cells = kept->data;
    char *text = (char *)(cells + count);
    for (size_t i = 0; i < count; i++) {
        cells[i] = text;
        text = stpcpy(text, records->cells[first + i]) + 1;
    }
    return OB_OK;
}

#ifdef OB_HAVE_CSV
#include <csv.h>
#include <errno.h>
#include <stdlib.h>

// The second limit stops a stray quote from pulling the rest of the file into memory.
enum { PROBE_BYTES = 1024, MAX_QUOTED_LINES = 1000 };

static ob_status read_error(const ob_records *records) {
    return ob_fail(OB_FAILED, "%s: can't read: %s", records->path, strerror(errno));
}

static bool start_parser(struct csv_parser *parser) {
    return csv_init(parser, CSV_STRICT | CSV_EMPTY_IS_NULL) == 0;
}

ob_status ob_records_open(const char *path, ob_records *records) {
    *records = (ob_records){.path = path};
    size_t bytes;
    OB_TRY(ob_file_open_unpacked(path, &records->file, &bytes));
    char head[PROBE_BYTES + 1] = {0};
    bytes = bytes < PROBE_BYTES ? bytes : PROBE_BYTES;
    OB_TRY(ob_file_read(records->file, path, "the first lines", head, bytes));
    OB_TRY(ob_require_text(path, head, bytes));
    records->start_bytes = starts_with(head, "\xEF\xBB\xBF") ? 3 : 0;
    const char *banner = head + records->start_bytes + strspn(head + records->start_bytes, " \t\r\n");
    const size_t length = strcspn(banner, "\r\n");
    memcpy(records->banner, banner, length < sizeof records->banner ? length : sizeof records->banner - 1);
    records->parser = calloc(1, sizeof *records->parser);
    if (!records->parser || !start_parser(records->parser))
        return ob_fail(OB_FAILED, "%s: libcsv can't start", path);
    return ob_records_rewind(records);
}

void ob_records_close(ob_records *records) {
    if (records->file)
        (void)fclose(records->file); // only read, so nothing can be lost
    if (records->parser)
        csv_free(records->parser);
    free(records->parser);
    free(records->text.data);
    free(records->storage.data);
    free(records->starts.data);
}

ob_status ob_records_rewind(ob_records *records) {
    records->lines_read = 0;
    return fseek(records->file, records->start_bytes, SEEK_SET) == 0 ? OB_OK : read_error(records);
}

// Not getline(): a line may also end in a lone CR, and its length is checked against memory.
static ob_status read_line(ob_records *records, bool *found) {
    ob_growable *text = &records->text;
    int byte;
    size_t bytes = 0;
    for (;; bytes++) {
        if (bytes == text->capacity_bytes) {
            text->used_bytes = bytes;
            OB_TRY(ob_growable_reserve(text, 1, records->path));
        }
        byte = getc_unlocked(records->file);
        if (byte == EOF || byte == '\n' || byte == '\r')
            break;
        if (byte == '\0')
            return ob_fail(OB_BAD_INPUT, "%s: line %zu has a zero byte, so the file is damaged or binary",
                           records->path, records->lines_read + 1);
        ((char *)text->data)[bytes] = (char)byte;
    }
    ((char *)text->data)[bytes] = '\0';
    text->used_bytes = bytes;
    if (byte == '\r') {
        const int next = getc_unlocked(records->file);
        if (next != '\n' && next != EOF && ungetc(next, records->file) == EOF)
            return read_error(records);
    }
    if (ferror_unlocked(records->file))
        return read_error(records);
    *found = byte != EOF || text->used_bytes > 0;
    records->lines_read += *found;
    return OB_OK;
}

static bool is_skipped(const ob_records *records) {
    const char *text = records->text.data;
    if (!text[strspn(text, " \t")])
        return !records->keeps_tabs || !strchr(text, '\t');
    return !records->keeps_comments && ob_records_at_comment(records);
}

ob_status ob_records_next_line(ob_records *records) {
    bool found;
    do
        OB_TRY(read_line(records, &found));
    while (found && is_skipped(records));
    records->line = found ? records->lines_read : 0;
    records->count = records->width = 0;
    return OB_OK;
}

// The length of the space or no-break space that starts `text`, or 0.
static size_t space_bytes(const char *text, size_t bytes) {
    if (bytes >= 1 && (*text == ' ' || *text == '\t'))
        return 1;
    return bytes >= 2 && text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

static void on_cell(void *cell, size_t bytes, void *context) {
    ob_records *records = context;
    // An unquoted empty cell comes as NULL, and between two spaces it is no cell.
    if (records->failure != OB_OK || (!cell && records->delimiter == ' '))
        return;
    const char *text = cell ? cell : "";
    for (size_t space; (space = space_bytes(text, bytes)) > 0; bytes -= space)
        text += space;
    while (bytes > 0) {
        if (space_bytes(text + bytes - 1, 1))
            bytes -= 1;
        else if (bytes >= 2 && space_bytes(text + bytes - 2, 2) == 2)
            bytes -= 2;
        else
            break;
    }
    records->failure = ob_growable_reserve(&records->storage, bytes + 1, records->path);
    if (records->failure != OB_OK)
        return;
    char *to = (char *)records->storage.data + records->storage.used_bytes;
    memcpy(to, text, bytes);
    to[bytes] = '\0';
    records->storage.used_bytes += bytes + 1;
    records->count++;
    if (bytes > 0)
        records->width = records->count;
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((ob_records *)context)->complete = true;
}

static ob_status begin_record(ob_records *records, char delimiter, char quote) {
    // A parser left inside a quote can only be started afresh.
    if (!records->complete) {
        csv_free(records->parser);
        if (!start_parser(records->parser))
            return ob_fail(OB_FAILED, "%s: libcsv can't start", records->path);
    }
    csv_set_delim(records->parser, (unsigned char)delimiter);
    csv_set_quote(records->parser, (unsigned char)quote);
    records->delimiter = delimiter;
    records->complete = false;
    records->storage.used_bytes = records->count = records->width = 0;
    return OB_OK;
}

static bool parse(ob_records *records, const char *text, size_t bytes) {
    return csv_parse(records->parser, text, bytes, on_cell, on_record, records) == bytes;
}

// Most lines have no quote, and so need none of the parser's states.
static bool split_unquoted(ob_records *records) {
    char *text = records->text.data;
    if (memchr(text, '"', records->text.used_bytes) || !text[strspn(text, " \t")])
        return false;
    const char delimiter = records->delimiter, other = (char)(delimiter == ' ' ? '\t' : delimiter);
    for (char *end = text; !records->complete; text = ++end) {
        while (*end && *end != delimiter && *end != other)
            end++;
        on_cell(end > text ? text : NULL, (size_t)(end - text), records);
        records->complete = !*end;
    }
    return true;
}

// Gives the current line to the parser. `*valid` is false if it has a quote where CSV allows none.
static ob_status parse_line(ob_records *records, bool *valid) {
    const char *text = records->text.data;
    const char *tab;
    *valid = true;
    for (; *valid && records->delimiter == ' ' && (tab = strchr(text, '\t')); text = tab + 1)
        *valid = parse(records, text, (size_t)(tab - text)) && parse(records, " ", 1);
    *valid = *valid && parse(records, text, strlen(text)) && parse(records, "\n", 1);
    if (!*valid && csv_error(records->parser) != CSV_EPARSE)
        return ob_fail(OB_TOO_BIG, "%s: line %zu: %s", records->path, records->lines_read,
                       csv_strerror(csv_error(records->parser)));
    return records->failure;
}

static ob_status index_cells(ob_records *records) {
    OB_TRY(ob_growable_reserve(&records->starts, records->count * sizeof *records->cells, records->path));
    records->cells = records->starts.data;
    const char *text = records->storage.data;
    for (size_t i = 0; i < records->count; i++, text += strlen(text) + 1)
        records->cells[i] = text;
    return OB_OK;
}

static ob_status finish_quoted_cell(ob_records *records) {
    while (!records->complete) {
        bool going;
        OB_TRY(read_line(records, &going));
        if (going)
            OB_TRY(parse_line(records, &going));
        if (!going || records->lines_read - records->line > MAX_QUOTED_LINES)
            return ob_fail(OB_BAD_INPUT, "%s: line %zu: a quote is opened and not closed", records->path,
                           records->line);
    }
    return OB_OK;
}

static ob_status split(ob_records *records, char delimiter, bool across_lines) {
    bool valid;
    OB_TRY(begin_record(records, delimiter, '"'));
    if (split_unquoted(records))
        return records->failure == OB_OK ? index_cells(records) : records->failure;
    OB_TRY(parse_line(records, &valid));
    if (valid && across_lines)
        OB_TRY(finish_quoted_cell(records));
    if (!records->complete) {
        // The quotes are just text, as in `5" disk`. libcsv's lenient mode would join lines instead.
        OB_TRY(begin_record(records, delimiter, '\0'));
        OB_TRY(parse_line(records, &valid));
    }
    return index_cells(records);
}

ob_status ob_records_split_line(ob_records *records, char delimiter) {
    return split(records, delimiter, false);
}

ob_status ob_records_next(ob_records *records, char delimiter) {
    OB_TRY(ob_records_next_line(records));
    return records->line ? split(records, delimiter, true) : OB_OK;
}

#else

static ob_status missing(const ob_records *records) {
    return ob_fail(OB_BAD_INPUT, "%s: this build can't read tables; install libcsv-dev and build again",
                   records->path);
}

ob_status ob_records_open(const char *path, ob_records *records) {
    *records = (ob_records){.path = path};
    // A mistyped name is the likelier cause, so it is reported first.
    size_t bytes;
    OB_TRY(ob_file_open(path, &records->file, &bytes));
    return missing(records);
}

void ob_records_close(ob_records *records) {
    if (records->file)
        (void)fclose(records->file); // only read, so nothing can be lost
}

ob_status ob_records_rewind(ob_records *records) {
    return missing(records);
}

ob_status ob_records_next_line(ob_records *records) {
    return missing(records);
}

ob_status ob_records_split_line(ob_records *records, char delimiter) {
    (void)delimiter;
    return missing(records);
}

ob_status ob_records_next(ob_records *records, char delimiter) {
    (void)delimiter;
    return missing(records);
}

#endif
