// A text file as records of cells. It knows lines, comments and quotes, and nothing of headers or numbers.
#ifndef OFFBENCH_IO_RECORDS_H
#define OFFBENCH_IO_RECORDS_H

#include "formats/file.h"

// In order of precedence: a semicolon outranks the decimal commas beside it.
#define OB_DELIMITERS "\t;, "

typedef struct ob_records {
    const char *path;
    FILE *file;
    struct csv_parser *parser;
    long start_bytes;    // past the byte-order mark
    size_t lines_read;   // from the file's start
    ob_growable text;    // the latest line, without its end
    ob_growable storage; // the cells' text
    ob_growable starts;  // pointers into `storage`
    char delimiter;      // ' ' stands for any run of spaces and tabs
    bool complete;       // whether the parser has seen the record's end
    ob_status failure;   // from within the parser's callbacks
    char banner[128];    // the start of the first line that isn't blank, even if it is a comment
    bool keeps_comments; // whether lines that start with # or % are records
    bool keeps_tabs;     // whether a line of nothing but tabs is a record

    // The current record, valid until the next call.
    size_t line; // where it starts, from 1; 0 at the end of the file
    const char **cells;
    size_t count;
    size_t width; // `count` without the empty cells at the end
} ob_records;

// Refuses a file that isn't text. Call ob_records_close whether or not this succeeds.
ob_status ob_records_open(const char *path, ob_records *records);
void ob_records_close(ob_records *records);
ob_status ob_records_rewind(ob_records *records);

// Moves to the next line that is neither blank nor a comment, without splitting it.
ob_status ob_records_next_line(ob_records *records);

// Splits the current line alone, so that several delimiters can be tried on it.
ob_status ob_records_split_line(ob_records *records, char delimiter);

// Moves to the next record and splits it. Quoted cells may span lines.
ob_status ob_records_next(ob_records *records, char delimiter);

// Whether the current line starts as a comment does.
bool ob_records_at_comment(const ob_records *records);

// Where spaces set the cells apart, joins a unit in brackets to the name before it: "x [m]".
void ob_records_join_units(ob_records *records);

// Copies the record's cells from `first` on into `kept`, which then starts with a pointer to each.
ob_status ob_records_keep(const ob_records *records, size_t first, ob_growable *kept);

// Whether the banner is Matrix Market's.
bool ob_records_are_matrix_market(const ob_records *records);

// Fails if a file's first bytes, which a zero follows, are another format's or aren't text.
ob_status ob_require_text(const char *path, const char *head, size_t bytes);

#endif
