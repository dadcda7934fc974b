// The result file. docs/results.md describes the format.
#ifndef OB_CODEC_RESULT_FILE_H
#define OB_CODEC_RESULT_FILE_H

#include "model/answer.h"
#include "model/study.h"

#include <stdio.h>

enum { OB_SCHEMA_VERSION = 1 };

// Reads a file of any released version, which may be gzipped, and checks all that the study takes from it.
// The study starts zeroed; free it whatever comes back.
ob_status ob_study_read(const char *path, ob_study *study);

// Whether a regular file, which may be gzipped, has the text in its first 4 KiB.
bool ob_start_mentions(const char *path, const char *text);

// Whether the file begins as a result file does, whatever its name.
bool ob_looks_like_results(const char *path);

// Writes the file's text to a stream, whose error flag tells of a failure. `conclusions` may be NULL.
void ob_study_print(FILE *file, const ob_study *study, const ob_conclusions *conclusions, bool with_rows);

// Replaces the file atomically.
ob_status ob_study_write(const char *path, const ob_study *study, const ob_conclusions *conclusions);

// One line a case, for a spreadsheet.
ob_status ob_study_write_csv(const char *path, const ob_study *study);

#endif
