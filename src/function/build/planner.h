// What the files that plan a function's parts share.
#ifndef OB_FUNCTION_PLANNER_H
#define OB_FUNCTION_PLANNER_H

#include "function/build/build.h"

typedef struct ob_planner {
    const ob_order *order;
    const ob_toolchain *tools;
    ob_program *program;
    ob_part *parts;
} ob_planner;

// reading.c
char *ob_source_at(const char *path);
// Runs a compiler on a file of the user's, with their -I and -D, and gives its output. Its complaints go
// straight to them.
char *ob_run_compiler(const ob_planner *p, const char *path, const char *const *command);
char *ob_preprocess(const ob_planner *p, const char *path, const char *const *flags);
// The same, once the compiler has checked the directives too, which libclang is never shown.
const char *ob_accepted_text(const ob_planner *p, const char *path, const char *const *flags);
// Gives the planner its program.
void ob_translate(ob_planner *p);

// parts.c
ob_part *ob_add_c_part(ob_planner *p, const char *name, const char *const *flags);
ob_part *ob_add_target_part(ob_planner *p, const char *name);
ob_part *ob_add_cuda_part(ob_planner *p, const char *name);
// Another name for the last part.
void ob_add_alias(ob_planner *p, const char *name);
const char *ob_contraction(const ob_planner *p);
// Those with which translated code is built for a CPU, after the one for its instructions. They end with
// NULL.
extern const char *const ob_tuned_flags[];

// yours.c
void ob_add_yours(ob_planner *p, const char *path);
// Adds a text that is compiled as the file at `path` would be, with the user's -I and -D.
void ob_add_text_as(ob_planner *p, ob_part *part, const char *path, const char *text);

// port.c: adds the parts that check a port, and returns its text.
const char *ob_add_port(ob_planner *p);

#endif
