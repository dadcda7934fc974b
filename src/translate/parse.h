// From preprocessed C to the tree, with libclang. Only what the function reaches is looked at.
#ifndef OB_TRANSLATE_PARSE_H
#define OB_TRANSLATE_PARSE_H

#include "translate/tree.h"

typedef struct ob_source {
    const char *path;
    const char *text; // preprocessed with -fopenmp, and accepted by the compiler
} ob_source;

// Refuses preprocessed text with an expression so long that a compiler would take minutes over it.
void ob_limit_expressions(const char *text);

// `sources` is a stb_ds array whose first has the function. Without a `name`, it is the one outermost
// function besides main that reaches a parallel loop. `flags` are the compiler's, and end with NULL.
ob_program *ob_parse(const ob_source *sources, const char *name, const char *const *flags);

#endif
