// A workload's parameters for the ob_read_options in its problem:
//
//     static const ob_param params[] = {..., OB_READ_PARAMS(offsetof(problem, reading)), {0}};
//
// They are no part of a parameter point unless the user sets them.
#ifndef OFFBENCH_READ_PARAMS_H
#define OFFBENCH_READ_PARAMS_H

#include <offbench/io.h>
#include <offbench/workload.h>

// The words for ob_whether, ob_decimal_mark and ob_empty_cells.
extern const char *const ob_whether_words[], *const ob_decimal_words[], *const ob_empty_words[];

#define OB_READ_PARAM(at, field, kind, words, text)                                                          \
    {#field, kind, (at) + offsetof(ob_read_options, field), OB_UNSET, .help = (text), .choices = (words)}

#define OB_READ_PARAMS(at)                                                                                   \
    OB_READ_PARAM(at, array, OB_TEXT, NULL, "which array of an .npz input to read"),                         \
        OB_READ_PARAM(at, header, OB_CHOICE, ob_whether_words,                                               \
                      "whether an input table's first row names its columns"),                               \
        OB_READ_PARAM(at, index, OB_CHOICE, ob_whether_words,                                                \
                      "whether an input table's first column labels its rows"),                              \
        OB_READ_PARAM(at, comments, OB_CHOICE, ob_whether_words,                                             \
                      "whether an input table's lines that start with # or % are comments"),                 \
        OB_READ_PARAM(at, decimal, OB_CHOICE, ob_decimal_words, "an input table's decimal mark"),            \
        OB_READ_PARAM(at, empty, OB_CHOICE, ob_empty_words,                                                  \
                      "what an input table's empty rows and empty last column are")

#endif
