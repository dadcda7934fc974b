// What every reader and writer needs of files and buffers.
#ifndef OFFBENCH_IO_FILE_H
#define OFFBENCH_IO_FILE_H

#include <offbench/file.h>

// OB_FAILED, with the cause that errno holds.
ob_status ob_file_write_error(const char *path);

#include <sys/stat.h>

// Every file that a reader has opened in this process, once each, in that order and ended by NULL. That takes
// in companions: a detached NRRD's data files, a NIfTI pair's other half, and the files read from a folder.
// Valid until a reader opens another.
const char *const *ob_files_read(void);

// Adds to that list a regular file that a library is about to open. `about` is its stat().
ob_status ob_files_add(const char *path, const struct stat *about);

// Writes text as a quoted CSV cell, with an apostrophe first where a spreadsheet would take it for a formula.
bool ob_csv_write_text(FILE *file, const char *text);

// Opens a member of a zip archive for reading, as ob_file_open does a file. `*file` can't seek. `options` may
// be NULL.
ob_status ob_npz_open(const char *path, const ob_read_options *options, FILE **file, size_t *bytes);

#endif
