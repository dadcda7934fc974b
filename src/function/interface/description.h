// What the translator tells offbench about a function. It is compiled into a shared object of its own, as
// `ob_description_of_function`, so that the command can read it without running any of the user's code.
#ifndef OB_FUNCTION_DESCRIPTION_H
#define OB_FUNCTION_DESCRIPTION_H

#include <stdbool.h>
#include <stddef.h>

// The most that a signature may have. The value returned takes one more buffer than the arrays.
enum { OB_FUNCTION_ARRAYS = 31, OB_FUNCTION_PARAMETERS = 40, OB_FUNCTION_RANK = 8 };

// The most parallel loops that a function may have, and the most ways to run one, with the plain way.
enum { OB_FUNCTION_LOOPS = 100, OB_MOST_WAYS = 8 };

// After the words for a way.
#define OB_DYNAMIC_WORDS ", in pieces taken as threads come free"

// Only the first so many can be part of a resident launch.
enum { OB_RESIDENT_LOOPS = 16 };

// Numbers of one type that lie together in an element: all of a plain one, or a member of a struct.
typedef struct ob_member {
    const char *name; // "" or ".position"
    char kind;        // as in ob_dtype
    size_t bytes, offset_bytes, count;
} ob_member;

typedef struct ob_argument {
    const char *name;
    size_t bytes; // of one element; 0 for the result of a void function
    const ob_member *members;
    int member_count;
    bool is_record;
    int rank;                              // 0 for a scalar
    const char *extents[OB_FUNCTION_RANK]; // see expression.h; the first is NULL for a plain pointer
    bool is_const;
    bool written;            // by some statement that the function reaches
    bool indexes;            // its values are used as indices or bounds
    const char *overwritten; // how many of its first elements are written before any is read; or NULL
    const char *writers;     // the parallel loops that write it, as "heat.c:12, heat.c:20"
} ob_argument;

typedef struct ob_loop_summary {
    const char *where; // "heat.c:12"
    const char *words;
    const char *ways[2][OB_MOST_WAYS]; // in words, for a CPU and for a GPU; then NULL
    bool is_added; // for `tuned`: it is made of several of the user's, or has to do with a transposed copy
    const char *absorbed; // in place of a way, if `tuned` runs such a loop instead; or NULL
} ob_loop_summary;

// A routine as its file has it.
typedef struct ob_routine_text {
    const char *file;
    int first_line;
    const char *text; // whole lines
} ob_routine_text;

typedef struct ob_description {
    const char *name, *file, *where;
    const ob_argument *arguments;
    int argument_count;
    ob_argument result;
    const ob_loop_summary *loops; // the parallel ones, by their numbers
    int loop_count;
    const ob_routine_text *routines; // up to one without a file
    const char *serial;              // where the serial statements are that a GPU runs on one thread, or ""
    const char *resident;            // where the serial loops are that `resident` makes one launch of, or ""
    const char *streamed_size;       // the parameter along which it can be called in pieces, or NULL
    const char *unfusable;           // where a fused multiply-add could change a decision, or NULL
    bool has_fill;
    bool needs_stack;
    bool float64;     // it computes in double precision
    bool rounds;      // right builds of it may round differently
    bool sums;        // among the reasons are sums in no fixed order
    bool narrow_sums; // some of them in single precision
} ob_description;

// Each other shared object has `ob_entry`, and the reference may have `ob_fill`. An argument is an array, or
// points to a scalar. `call` is for translated code.
struct ob_call;
typedef void ob_entry_point(void *const *arguments, void *result, struct ob_call *call);

#endif
