// What the emitter's own files share. They print the subset of C that means the same as C++: arrays are flat,
// and a conversion that the two languages might make differently is a cast.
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

// What outlasts the routine that is being printed. The first two are stb_ds arrays.
typedef struct ob_output {
    char *definitions;     // the routines and stages so far
    ob_variable **tallied; // the pointers whose accesses a probe counts
    bool *indirect;        // by a variable's number: its name is a pointer to it
    const char *(
        *names)[IN_RESIDENT + 1]; // by a routine's number: its name, once it is printed for a context
} ob_output;

typedef struct ob_emitter {
    const ob_program *program;
    ob_form form;
    ob_output *output;
    struct ob_porting *port; // NULL but for a port: see port/port.h
    const ob_routine *routine;
    ob_context context;
    bool in_stage; // and in no helper
    bool jumps;    // the routine has a label, and C++ lets no jump pass an initialiser
    char *text;    // a stb_ds array: the routine so far
    int indent;
} ob_emitter;

static inline bool ob_is_probe(const ob_emitter *e) {
    return e->form >= OB_AS_PROBE;
}

static inline bool ob_on_gpu_host(const ob_emitter *e) {
    return e->form == OB_AS_GPU_VARIANT && e->context == ON_HOST;
}

static inline bool ob_is_indirect(const ob_emitter *e, const ob_variable *variable) {
    return e->output->indirect[variable->number];
}

// emit_text.c
void ob_append_text(char **text, const char *more);
// Appends `more` to a list with commas, which starts as NULL.
void ob_append_item(char **list, const char *more);
// Adds a line to the routine. One that ends in { or starts with } moves the indent.
void ob_line(ob_emitter *e, const char *format, ...) __attribute__((format(printf, 2, 3)));
// A name of the user's, made safe and unique.
const char *ob_identifier(const char *name, char kind, int number);
const char *ob_variable_name(const ob_variable *variable);
const char *ob_field_name(const ob_type *record, int64_t field);
const char *ob_type_name(const ob_type *type);
// "double x" or "double *x"
const char *ob_typed(const char *type, const char *name);
const char *ob_literal(const ob_node *node);

// An expression with how tightly it binds, from the comma operator up.
typedef enum ob_precedence {
    AS_COMMA,
    AS_ASSIGNMENT,
    AS_CONDITIONAL,
    AS_OR,
    AS_AND,
    AS_BITS,
    AS_COMPARISON,
    AS_SUM,
    AS_PRODUCT,
    AS_PREFIX,
    AS_POSTFIX,
} ob_precedence;
typedef struct ob_phrase {
    const char *text;
    ob_precedence binds;
} ob_phrase;

// emit_expression.c
ob_phrase ob_phrase_of(ob_emitter *e, const ob_node *node);
// In brackets unless it binds that tightly.
const char *ob_bracketed(ob_phrase phrase, ob_precedence needed);
// Fit to be an operand of anything; and fit to be an argument.
const char *ob_value(ob_emitter *e, const ob_node *node);
const char *ob_argument_text(ob_emitter *e, const ob_node *node);
// The same, where an assignment, a call or a return converts it anyway.
const char *ob_assigned(ob_emitter *e, const ob_node *node);
const char *ob_braces(ob_emitter *e, const ob_node *list);

// emit_place.c
// `accessed` says that the address will be loaded from or stored to, so that its subscripts must be in
// bounds.
ob_phrase ob_address(ob_emitter *e, const ob_node *node, bool accessed);
ob_phrase ob_lvalue(ob_emitter *e, const ob_node *node, bool accessed);
ob_phrase ob_loaded(ob_emitter *e, const ob_node *place);
// An assignment of `value`, which is text, to a place wherever that lies.
ob_phrase ob_stored(ob_emitter *e, const ob_node *place, const char *value);
// A compound assignment, an increment or an atomic update.
ob_phrase ob_updated(ob_emitter *e, const ob_node *node);
// Whether an address can only lead to memory that offbench has handed out.
bool ob_is_certain(const ob_node *pointer);

// emit_call.c
ob_phrase ob_call_of(ob_emitter *e, const ob_node *node);
// A call that has the backend do `what` to its memory: "move" or "set".
const char *ob_service(const ob_emitter *e, const char *what, const char *arguments);

// emit_statement.c
void ob_statement(ob_emitter *e, const ob_node *node);
// A block's statements, without its braces.
void ob_statements(ob_emitter *e, const ob_node *node);
// Declares a variable without a value. `count` is an array's, or NULL.
void ob_make_room(ob_emitter *e, const ob_variable *variable, const char *count);

// emit_file.c
ob_emitter ob_new_emitter(const ob_program *program, ob_form form);
// Prints the routine for that context before the one under way, unless that has been done. Returns its name.
const char *ob_require_routine(const ob_emitter *e, const ob_routine *routine, ob_context context);
void ob_emit_types_and_tables(ob_emitter *e);

// emit_stage.c
void ob_emit_launch(ob_emitter *e, const ob_node *node);
// Of a variable as a launch's data has it.
const char *ob_captured_type(const ob_emitter *e, const ob_variable *variable);
// In which a launch reduces.
const char *ob_total_type(const ob_total *total);
// `part` is 0 for a section's start, and 1 for its length.
ob_variable *ob_section_operand(const ob_node *stage, ptrdiff_t section, int part);

// emit_resident.c
void ob_emit_resident(ob_emitter *e, const ob_node *node);
// An ST_SERIAL within that.
void ob_emit_serial_for_all(ob_emitter *e, const ob_node *node);
void ob_declare_members(ob_emitter *e, ob_variable **variables);
// Assigns each, with these before its name on the left and on the right.
void ob_assign_each(ob_emitter *e, ob_variable **variables, const char *before, const char *after);

// emit_probe.c
// A stage as a loop on one thread.
void ob_emit_in_order(ob_emitter *e, const ob_node *node);
// The value of an operation, with what a probe adds to it.
ob_phrase ob_probed(const ob_emitter *e, const ob_node *node, ob_phrase value);
// The same for an access to memory.
ob_phrase ob_tallied(ob_emitter *e, const ob_node *place, bool writes, ob_phrase value);
// A value that a probe moves by so many units of its type's epsilon: a few times what rounding can.
enum { OB_ROUNDING_UNITS = 2, OB_LIBRARY_UNITS = 4 };
ob_phrase ob_noisy(const ob_emitter *e, const ob_node *node, int units, ob_phrase value);
// How far right builds may round this operation differently, in those units.
int ob_noise_units(const ob_program *program, const ob_node *node);
// At the start of a loop's body.
void ob_count_iteration(ob_emitter *e);
const char *ob_probe_counters(const ob_emitter *e);

#endif
