// Integer expressions in C's syntax, for extents and --require: names, decimal numbers, brackets, ?: and the
// operators ! - * / % + << >> < <= > >= == != && ||. They are worked out in 64 bits.
#ifndef OB_FUNCTION_EXPRESSION_H
#define OB_FUNCTION_EXPRESSION_H

#include <offbench/status.h>

#include <stdint.h>

// A name's number is its place in both arrays. One that can't be used is NULL.
typedef struct ob_scope {
    const char *const *names;
    const int64_t *values;
    int count;
} ob_scope;

// OB_BAD_INPUT for a division by zero, and OB_TOO_BIG for an overflow.
ob_status ob_evaluate(const char *text, const ob_scope *scope, int64_t *value);

// Checks the syntax and the names, and gives a bit for each name that is used. It needs no values.
ob_status ob_names_in(const char *text, const ob_scope *scope, uint64_t *names);

#endif
