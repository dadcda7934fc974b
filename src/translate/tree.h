// A C function and all that it reaches, as the translator holds it. The parser makes this tree, the analysis
// rewrites and annotates it, and the emitter prints it. It has no node for what offbench doesn't understand.
//
// The translator is a program of its own, which frees nothing: all of this lives until it exits.
#ifndef OB_TRANSLATE_TREE_H
#define OB_TRANSLATE_TREE_H

#include "function/interface/description.h"

#include <offbench/status.h>

#include <stb_ds.h>
#include <stddef.h>
#include <stdint.h>

// Past these, a function is refused. The last counts a helper once for each call of it.
enum { OB_MOST_NESTING = 400, OB_MOST_LOOPS = OB_FUNCTION_LOOPS, OB_MOST_NODES = 100000 };

typedef struct ob_node ob_node;
typedef struct ob_type ob_type;
typedef struct ob_variable ob_variable;
typedef struct ob_routine ob_routine;

// A line of the user's.
typedef struct ob_where {
    const char *file;
    int line;
} ob_where;

typedef enum ob_type_kind {
    TY_VOID,
    TY_BOOL,
    TY_SIGNED,
    TY_UNSIGNED,
    TY_FLOATING,
    TY_POINTER,
    TY_ARRAY,
    TY_RECORD,
} ob_type_kind;

typedef struct ob_field {
    const char *name;
    const ob_type *type;
    int64_t offset_bytes;
    const char *spelling; // as for a variable
} ob_field;

// Without qualifiers. Arrays are printed flat: a value of an array's type is a pointer to its first element.
struct ob_type {
    ob_type_kind kind;
    int64_t bytes;               // 0 for an array whose size isn't constant
    const ob_type *element;      // of a pointer or an array
    ob_node *extent;             // of an array, as a 64-bit integer; NULL for []
    ob_field *fields;            // of a record
    int number;                  // of a record, among the program's
    const char *name, *spelling; // of a record; the second as for a variable
};

extern const ob_type ob_void, ob_int, ob_long, ob_unsigned_long, ob_double;

// OpenMP's reduction operators, and the exchange of `atomic write`.
typedef enum ob_operator {
    OP_SUM,
    OP_PRODUCT,
    OP_MIN,
    OP_MAX,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_ALL,
    OP_ANY,
    OP_EXCHANGE,
} ob_operator;

// As a reduction clause spells them; ends with NULL.
extern const char *const ob_operator_names[];
// As <offbench/stage/operators.h> does.
const char *ob_operator_macro(ob_operator operation);

typedef enum ob_library_kind {
    LIB_EXACT,    // the same bits everywhere: sqrt, fabs
    LIB_STEPPED,  // exact too, but jumps: floor, fmod
    LIB_ROUNDED,  // its last bits differ between maths libraries: exp, sin
    LIB_ALLOCATE, // of a count of bytes, and whether to zero them
    LIB_FREE,
    LIB_COPY, // memcpy and memmove
    LIB_SET,
    LIB_STOP, // exit, abort and a failed assert
} ob_library_kind;

// The comments list each kind's children. One in brackets may be NULL.
typedef enum ob_node_kind {
    EX_INTEGER,
    EX_REAL,
    EX_VARIABLE,
    EX_UNARY,       // operand
    EX_BINARY,      // left, right; two pointers are only compared or subtracted
    EX_ASSIGN,      // target, value; `text` is "" or the operator before the =
    EX_INCREMENT,   // target; `integer` is 1 or -1
    EX_CONDITIONAL, // condition, then, else
    EX_CAST,        // operand
    EX_OFFSET,      // pointer, index, [stride in flat elements], [the extent that a subscript stays below]
    EX_DEREF,       // pointer
    EX_ADDRESS,     // target
    EX_MEMBER,      // record; `integer` is the field's index
    EX_CALL,        // arguments
    EX_LIBRARY,     // arguments
    EX_LIST,        // [each flat element or field]; NULL is zero
    EX_STATEMENTS,  // statements, of which the last gives the value
    EX_ATOMIC,      // target, value; it yields the target's old value
    EX_WORD,        // `text`, as it is: an argument of a macro
    ST_BLOCK,       // statements
    ST_DECLARE,     // [initial value], [an array's count of flat elements]
    ST_IF,          // condition, then, [else]
    ST_FOR,         // [start], [condition], [step], body; also `while`. `text` is a hint to the compiler
    ST_DO,          // body, condition
    ST_SWITCH,      // value, body
    ST_CASE,        // [value], statement
    ST_BREAK,
    ST_CONTINUE,
    ST_RETURN, // [value]
    ST_GOTO,
    ST_LABEL,     // statement
    ST_DIRECTIVE, // [statement], operands; the analysis replaces these
    ST_STAGE,     // body, a count for each dimension, each total's variable, each section's start and length
    ST_SERIAL,    // a block that a GPU runs on one thread, since it works on the GPU's memory
} ob_node_kind;

typedef struct ob_total {
    ob_variable *inner; // what one iteration contributes
    ob_operator operation;
} ob_total;

// Another way to run a stage. See ways.h.
typedef struct ob_way {
    const char *words;
    ob_node *condition; // under which it can run, or NULL
    ob_node *code;      // a block that ends in a stage
    bool is_default;    // it is taken where nothing has been measured; the last such, if there are several
} ob_way;

static inline const char *ob_plain_way(bool on_gpu) {
    return on_gpu ? "a thread an iteration" : "a share for each thread";
}

// A parallel loop: a range of 1 to 3 dimensions, a body and its reductions.
typedef struct ob_stage {
    int number, rank;
    ob_variable *indices[3]; // each from 0; the outermost first
    ob_total *totals;
    ob_operator *sections;  // one for each array that is reduced
    bool team_copies;       // on a GPU, each team reduces into copies of those
    bool team_panels;       // on a GPU, each team keeps panels in its memory
    const char *teams_each; // that a multiprocessor is to hold at once, or NULL
    const char *fuses;      // where the loops are that this one stands for in `tuned`, or NULL
    bool is_absorbed;       // `tuned` runs it only as a part of such a loop, or as below
    bool is_transposed;     // `tuned` runs a copy of it instead, on a transposed matrix
    const char *purpose;    // of such a copy, and of the loops that transpose; or NULL
    bool streams;           // on a CPU, it has stores that bypass the cache
    ob_way *ways[2];        // for a CPU, and for a GPU
    int way;                // which of another stage's this is, from 1; or 0
} ob_stage;

struct ob_node {
    ob_node_kind kind;
    const ob_type *type; // void for a statement
    ob_where where;
    ob_node **kids;
    ob_node *parent; // as of the last OB_EACH_NODE over it

    const char *text; // an operator, a label or a library function's name
    int64_t integer;
    double real;
    ob_variable *variable; // also the memory that an allocation makes
    ob_routine *routine;
    ob_library_kind library;
    ob_operator operation; // of EX_ATOMIC
    const struct ob_directive *directive;
    ob_stage *stage;
    ob_node *original; // of a node in a way: the one of the user's that it is a copy of, or NULL
    int resident;      // of a serial loop that can be one launch: its number, from 1
    bool postfix;
    bool fuses;       // an ST_IF whose first branch is its second with the parallel loops fused
    bool if_resident; // a statement that only a resident launch runs
    bool contributes; // an EX_ATOMIC on a section of a reduction
    bool reordered;   // an update that OpenMP lets the compiler make in another order
    bool estimated;   // a quotient that a way works out from a reciprocal square root
    bool fusable;     // a product that may go unrounded into the sum above it
};

typedef enum ob_storage {
    IN_AUTOMATIC, // a local variable or a parameter
    IN_CONSTANT,  // at file level or static, and only read
    IN_ARGUMENT,  // the memory behind an array of the signature
    IN_HEAP,      // the memory that one call of malloc in the source makes
} ob_storage;

// Which sources a value may come from. See flow.c.
typedef struct ob_sources {
    uint64_t all, own;
} ob_sources;

// Anything that a pointer can point to.
struct ob_variable {
    const char *name;
    int number; // among the program's
    const ob_type *type;
    ob_where where;
    ob_storage storage;
    ob_node *value;       // of a constant
    const char *spelling; // its name in a port; elsewhere a name has the number in it

    ob_variable **targets; // what the pointers that it holds may point to
    ob_sources sources;
    bool is_const;
    bool is_extent;    // the translator's own record of an array's extent
    bool is_temporary; // from ob_keep
    bool is_aligned;   // an array that starts a cache line
    bool is_shared;    // an array that lies in a GPU's team's memory
    bool per_thread;   // OpenMP gives each thread of a region its own
    bool written;
    bool in_memory; // parallel loops reach it by its address, so it lies in the backend's memory
};

struct ob_routine {
    const char *name;
    int number;
    ob_where where;            // of its name
    int first_line, last_line; // of its definition
    ob_variable **parameters;
    ob_variable *result;         // holds what it returns
    const char *result_spelling; // its type, as the user wrote it
    ob_node *body;
    bool on_host, in_loops; // where it is called from
    bool host_only;         // it launches loops or allocates
};

// A parameter of the function that is measured.
typedef struct ob_parameter {
    ob_variable *variable;
    ob_variable *memory;  // NULL for a scalar
    const char **extents; // expressions of the other parameters; the first is NULL for a plain pointer
    bool indexes;         // its values are used as indices or bounds
    const char
        *overwritten; // likewise: how many of its first elements are written before any is read; or NULL
} ob_parameter;

typedef struct ob_program {
    ob_routine *entry;
    ob_routine **routines; // each after those that it calls
    ob_parameter *signature;
    ob_variable **variables;
    const ob_type **records; // each after those that it holds
    ob_node **stages;
    ob_node **resident_loops;
    const ob_variable *streamed_size; // the parameter along which it can be called in pieces, or NULL
    int serial_count;
    int fill_source;    // which source has NAME_fill, or -1
    bool sets_threads;  // a num_threads clause
    bool needs_stack;   // the user's own build may have large arrays on the stack
    bool decides;       // the last bits of a float could change a comparison or an integer
    ob_where unfusable; // a decision that a fused multiply-add could change, if `file` is set
} ob_program;

// Runs `work`, which ends early if it calls ob_refuse or ob_blame.
ob_status ob_attempt(void (*work)(void *context), void *context);

// OB_BAD_INPUT for what offbench doesn't understand, and OB_WRONG for a fault in the user's OpenMP.
_Noreturn void ob_give_up(ob_status status, ob_where where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define ob_refuse(...) ob_give_up(OB_BAD_INPUT, __VA_ARGS__)
#define ob_blame(...) ob_give_up(OB_WRONG, __VA_ARGS__)

// Zeroed memory and formatted text.
void *ob_new(size_t bytes) __attribute__((returns_nonnull));
char *ob_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// "heat.c:12"
const char *ob_site(ob_where where);

// Where a line starts, counted from 1; or the text's end.
const char *ob_line_in(const char *text, int line);

// Whether a character can be part of a name, and whether the text has this name.
bool ob_is_in_name(char c);
bool ob_has_word(const char *text, const char *word);

// Whether `word` is among `words`, which have spaces between them.
bool ob_among(const char *word, const char *words);

// `item` takes each value of a stb_ds array in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name can't be bracketed
#define OB_EACH_OF(item, array)                                                                              \
    for (__typeof__(*(array)) *item##_all = (array), *item##_at = item##_all, item;                          \
         item##_all && item##_at < item##_all + arrlen(item##_all) && (item = *item##_at, true);             \
         item##_at++)

// `node` takes `root` and each node below it, parents first. The body may change the tree.
#define OB_EACH_NODE(node, root)                                                                             \
    for (ob_node * *node##_all __attribute__((cleanup(ob_free_nodes))) = ob_list_nodes(root),                \
                               **node##_at = node##_all, *node;                                              \
         (node = *node##_at); node##_at++)
// NOLINTEND(bugprone-macro-parentheses)
ob_node **ob_list_nodes(ob_node *root);
void ob_free_nodes(ob_node ***nodes);

// Sets of variables are stb_ds arrays. Adding says whether the set grew.
bool ob_has(ob_variable *const *set, const ob_variable *variable);
bool ob_add(ob_variable ***set, ob_variable *variable);

const ob_type *ob_scalar_type(ob_type_kind kind, int64_t bytes);
const ob_type *ob_pointer_to(const ob_type *element);
// What is left of a type without its array dimensions.
const ob_type *ob_flat(const ob_type *type);
// How many such elements it has; NULL if it is no array.
ob_node *ob_flat_count(const ob_type *type, ob_where where);

static inline bool ob_is_integer(const ob_type *type) {
    return type->kind == TY_BOOL || type->kind == TY_SIGNED || type->kind == TY_UNSIGNED;
}
static inline bool ob_is_number(const ob_type *type) {
    return ob_is_integer(type) || type->kind == TY_FLOATING;
}
static inline bool ob_is_address(const ob_type *type) {
    return type->kind == TY_POINTER || type->kind == TY_ARRAY;
}

ob_node *ob_make_node(ob_node_kind kind, const ob_type *type, ob_where where, size_t count,
                      ob_node *const *kids);
#define ob_make(kind, type, where, ...)                                                                      \
    ob_make_node(kind, type, where, sizeof((ob_node *[]){__VA_ARGS__}) / sizeof(ob_node *),                  \
                 (ob_node *[]){__VA_ARGS__})
#define ob_leaf(kind, type, where) ob_make_node(kind, type, where, 0, NULL)

ob_variable *ob_make_variable(ob_program *program, const char *name, const ob_type *type, ob_where where);
ob_node *ob_integer(int64_t value, const ob_type *type, ob_where where);
ob_node *ob_reference(ob_variable *variable, ob_where where);
ob_node *ob_declare(ob_variable *variable, ob_node *value);
ob_node *ob_assign(ob_node *target, ob_node *value);
ob_node *ob_binary(const char *operation, const ob_type *type, ob_node *left, ob_node *right);
ob_node *ob_convert(const ob_type *type, ob_node *value);
// pointer + index, in the pointer's own elements.
ob_node *ob_offset(ob_node *pointer, ob_node *index);
// Of 64-bit integers, of which either may be NULL for 1.
ob_node *ob_times(ob_node *left, ob_node *right);
ob_node *ob_clone(const ob_node *node);

// Declares a variable at the end of `block` to keep a value, and returns a reference to it. A constant is
// returned as it is.
ob_node *ob_keep(ob_program *program, ob_node *block, const char *name, ob_node *value);

// Puts `with` where `node` is.
void ob_replace(ob_node *node, const ob_node *with);

// Whether its child number `i` is a statement of its own.
bool ob_holds_statement(const ob_node *node, ptrdiff_t i);
bool ob_is(const ob_node *node, ob_node_kind kind, const char *operations);
bool ob_alike(const ob_node *a, const ob_node *b);
ob_node *ob_uncast(ob_node *node);
bool ob_is_variable(ob_node *node, const ob_variable *variable); // casts aside
bool ob_has_effects(ob_node *root);
bool ob_mentions(ob_node *root, const ob_variable *variable);
bool ob_declares(ob_node *root, const ob_variable *variable);

// The variable that an address or a place in memory is reckoned from, or NULL.
ob_variable *ob_root_of(const ob_node *node);

// What its parent does with a variable or a place in memory. An array, and whatever has its address taken,
// is USE_ADDRESS.
enum { USE_READ = 1, USE_WRITE = 2, USE_ADDRESS = 4 };
unsigned ob_use_of(const ob_node *node);

// The union of a variable's uses under `root`.
unsigned ob_uses(ob_node *root, const ob_variable *variable);

// The variables that `root` mentions and doesn't declare, but for constants.
ob_variable **ob_free_variables(ob_node *root);

#endif
