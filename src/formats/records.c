// Lines are read here and split by libcsv, which has no comments or line numbers of its own.
#include "formats/records.h"

#ifdef OB_HAVE_CSV
#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The second limit stops a stray quote from pulling the rest of the file into memory.
enum { PROBE_BYTES = 1024, MAX_QUOTED_LINES = 1000 };

static ob_status read_error(const ob_records *records) {
    return ob_fail(OB_FAILED, "%s: can't read: %s", records->path, strerror(errno));
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static ob_status require_text(const char *path, const char *head, size_t bytes) {
    static const struct {
        const char *start, *problem;
    } known[] = {
        {"\xFF\xFE", "is UTF-16 text; save as UTF-8"},
        {"\xFE\xFF", "is UTF-16 text; save as UTF-8"},
        {"\x93NUMPY", "is a NumPy array, not a table; give it the extension .npy"},
        {"\x89PNG", "is a PNG image, not a table; give it the extension .png"},
        {"\x1F\x8B", "is compressed with gzip; add .gz to its name"},
        {"PK\3\4", "is a zip archive (such as .xlsx or .npz), not a table; save as CSV or .npy"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (starts_with(head, known[i].start))
            return ob_fail(OB_BAD_INPUT, "%s: %s", path, known[i].problem);
    for (size_t i = 0; i < bytes; i++)
        if ((unsigned char)head[i] < '\t')
            return ob_fail(OB_BAD_INPUT,
                           "%s: is binary (byte %zu is 0x%02x), but its name makes it a text table; "
                           "if it is UTF-16 text, save as UTF-8",
                           path, i, (unsigned)head[i]);
    return OB_OK;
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
    OB_TRY(require_text(path, head, bytes));
    records->start_bytes = starts_with(head, "\xEF\xBB\xBF") ? 3 : 0;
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
    for (text->used_bytes = 0;; text->used_bytes++) {
        if (text->used_bytes == text->capacity_bytes)
            OB_TRY(ob_growable_reserve(text, 1, records->path));
        byte = getc_unlocked(records->file);
        if (byte == EOF || byte == '\n' || byte == '\r')
            break;
        if (byte == '\0')
            return ob_fail(OB_BAD_INPUT, "%s: line %zu has a zero byte, so the file is damaged or binary",
                           records->path, records->lines_read + 1);
        ((char *)text->data)[text->used_bytes] = (char)byte;
    }
    ((char *)text->data)[text->used_bytes] = '\0';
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

static bool is_blank_or_comment(const char *text) {
    // A row that starts with a spreadsheet's error value is still a row.
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    text += strspn(text, " \t");
    if (*text != '#')
        return *text == '\0' || *text == '%';
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (starts_with(text, errors[i]))
            return false;
    return true;
}

ob_status ob_records_next_line(ob_records *records) {
    bool found;
    do
        OB_TRY(read_line(records, &found));
    while (found && is_blank_or_comment(records->text.data));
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
