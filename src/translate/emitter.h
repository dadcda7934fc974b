// What the emitter's own files share. They print the subset of C that means the same as C++: arrays are flat,
// conversions are casts, a declaration has no initialiser, and each name has a number.
#ifndef OB_TRANSLATE_EMITTER_H
#define OB_TRANSLATE_EMITTER_H

#include "translate/analysis.h"
#include "translate/emit.h"

typedef enum ob_context {
    ON_HOST,
    IN_LOOP,     // a stage's body, or a helper that a kernel calls
    IN_SERIAL,   // an ST_SERIAL, which on a GPU is a kernel of one thread
    IN_RESIDENT, // serial code that all the threads of one launch run alike
} ob_context;

typedef struct ob_emitter {
    const ob_program *program;
    ob_form form;
    const ob_routine *routine;
    ob_context context;
    bool in_stage;            // and in no helper
    char *text, *definitions; // stb_ds arrays: the routine so far, and the stages that must precede it
    int indent;
    bool *indirect;        // by a variable's number: its name is a pointer to it
    ob_variable **tallied; // the pointers whose accesses a probe counts
} ob_emitter;

static inline bool ob_is_probe(const ob_emitter *e) {
    return e->form >= OB_AS_PROBE;
}

// emit_text.c
void ob_append_text(char **text, const char *more);
// Adds a line to the routine. One that ends in { or starts with } moves the indent.
void ob_line(ob_emitter *e, const char *format, ...) __attribute__((format(printf, 2, 3)));
// A name of the user's, made safe and unique.
const char *ob_identifier(const char *name, char kind, int number);
const char *ob_variable_name(const ob_variable *variable);
const char *ob_type_name(const ob_type *type);
const char *ob_literal(const ob_node *node);
// A routine is printed once for each context that calls it.
const char *ob_routine_name(const ob_routine *routine, ob_context context);
// "heat.c:12"
const char *ob_site(ob_where where);

// emit_expression.c
const char *ob_value(ob_emitter *e, const ob_node *node);
const char *ob_braces(ob_emitter *e, const ob_node *list);
// An assignment of `value`, which is text, to a place wherever that lies.
const char *ob_stored(ob_emitter *e, const ob_node *place, const char *value);

// emit_statement.c
void ob_statement(ob_emitter *e, const ob_node *node);

// emit_stage.c
void ob_emit_launch(ob_emitter *e, const ob_node *node);
// Of a variable as a launch's data has it.
const char *ob_captured_type(const ob_emitter *e, const ob_variable *variable);

// emit_resident.c
void ob_emit_resident(ob_emitter *e, const ob_node *node);
// An ST_SERIAL within that.
void ob_emit_serial_for_all(ob_emitter *e, const ob_node *node);

// emit_probe.c
// A stage as a loop on one thread.
void ob_emit_in_order(ob_emitter *e, const ob_node *node);
// The value of an operation, with what a probe adds to it.
const char *ob_probed(const ob_emitter *e, const ob_node *node, const char *value);
// The same for an access to memory.
const char *ob_tallied(ob_emitter *e, const ob_node *place, bool writes, const char *value);
// A value that a probe moves by so many units of its type's epsilon: a few times what rounding can.
enum { OB_ROUNDING_UNITS = 2, OB_LIBRARY_UNITS = 4 };
const char *ob_noisy(const ob_emitter *e, const ob_node *node, int units, const char *value);
// How far right builds may round this operation differently, in those units.
int ob_noise_units(const ob_program *program, const ob_node *node);
// At the start of a loop's body.
void ob_count_iteration(ob_emitter *e);
const char *ob_probe_counters(const ob_emitter *e);

#endif
