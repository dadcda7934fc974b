// OpenMP's directives. With -fopenmp, libclang hides the statements under them. So the source is parsed
// without it, after each directive has been rewritten as a call that lists the directive's operands:
//
//     #pragma omp parallel for reduction(+ : bins[0 : n])    becomes    switch (__ob_directive(3, bins, (0),
//     (n)))
//
// The parser then finds the statement as that switch's body, and each name in its proper scope.
#ifndef OB_TRANSLATE_PRAGMA_H
#define OB_TRANSLATE_PRAGMA_H

#include "translate/tree.h"

#define OB_MARKER "__ob_directive"

enum {
    OMP_PARALLEL = 1,
    OMP_FOR = 2,
    OMP_SIMD = 4,
    OMP_SINGLE = 8, // also master
    OMP_ATOMIC = 16,
    OMP_ALONE = 32,       // it has no statement: barrier, flush
    OMP_DECLARATIVE = 64, // it changes nothing that runs: declare simd
};

typedef enum ob_clause {
    CL_PRIVATE,
    CL_FIRSTPRIVATE,
    CL_LASTPRIVATE,
    CL_REDUCTION,
    CL_START,  // of the section just before
    CL_LENGTH, // likewise; missing for [start:]
    CL_COLLAPSE,
} ob_clause;

typedef struct ob_operand {
    ob_clause clause;
    ob_operator operation; // of a reduction
    const char *text;
} ob_operand;

typedef struct ob_directive {
    unsigned constructs;
    ob_operand *operands;
    bool reads, captures; // of an atomic
    bool sets_threads;
    const char *refusal; // why it isn't understood, which matters only if the function reaches it
} ob_directive;

// `text` is what follows "#pragma omp", on one line.
ob_directive ob_parse_directive(const char *text);

// Rewrites preprocessed source as above, line for line, and appends to the stb_ds array `directives`. Other
// pragmas are dropped, but for those that change a struct's layout.
char *ob_mark_directives(const char *source, ob_directive **directives);

#endif
