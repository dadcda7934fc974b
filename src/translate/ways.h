// Other ways to run a parallel loop, among which `tuned` chooses by measurement. Each rewrites a copy of the
// stage. A directive promises only that its own iterations are independent; whatever else a way needs is
// proven here, or tested by the code before the loop runs.
#ifndef OB_TRANSLATE_WAYS_H
#define OB_TRANSLATE_WAYS_H

#include "translate/analysis.h"

// A copy of a stage, and the block that the host runs before it.
typedef struct ob_draft {
    ob_program *program;
    ob_node *before, *stage;
} ob_draft;

// ways.c: gives each stage its ways. It comes after the other passes.
void ob_list_ways(ob_program *program);
ob_draft ob_copy_draft(ob_draft draft);
bool ob_is_total(const ob_node *stage, const ob_variable *variable);
// A use of a macro of function/interface/variant.h. Arguments are added as its children.
ob_node *ob_macro(const char *name, const ob_type *type, ob_where where);
ob_node *ob_word(const char *text, ob_where where);
// for (variable = first; variable < end; variable += step) body, after the macro `hint`.
ob_node *ob_counting_loop(ob_variable *variable, ob_node *first, ob_node *end, ob_node *step, ob_node *body,
                          const char *hint);
// Replaces each mention of the variable under `root` by a copy of `value`.
void ob_substitute(ob_node *root, const ob_variable *variable, const ob_node *value);

// dependence.c: what a loop within a stage's body does.

// A load or a store, of memory that outlives an iteration of the loop.
typedef struct ob_touch {
    ob_node *place; // NULL if it is within a helper
    ob_variable **homes;
    bool writes;
} ob_touch;
ob_touch *ob_accesses_in(ob_node *loop);
bool ob_may_overlap(const ob_touch *a, const ob_touch *b);
bool ob_contains(ob_node *root, ob_node_kind kind);
// Whether it is `for (T v = a; v < b; v++)` or the like, with no way out and no effects hidden in helpers or
// atomics.
bool ob_is_counted(ob_node *loop);
// Whether it counts to a small constant, so that a compiler unrolls it.
bool ob_is_short(ob_node *loop);
bool ob_is_invariant(ob_node *value, ob_node *loop);
// Whether a place's address moves by a fixed amount from one iteration to the next, which may be 0.
bool ob_is_strided(ob_node *place, ob_node *loop);
// Whether the two are one place within an iteration, and never the same in two.
bool ob_stay_within_iteration(const ob_touch *a, const ob_touch *b, ob_node *loop);
// The variables of the stage's body that the loop changes but doesn't declare, apart from totals.
ob_variable **ob_carried_by(ob_node *loop, ob_node *stage);
// Whether the loop only updates the variable, by an operator whose order the check allows for.
bool ob_is_reorderable(const ob_program *program, ob_node *loop, const ob_variable *variable,
                       ob_operator *operation);
// Makes the tolerance allow for that.
void ob_allow_reordering(ob_node *loop, const ob_variable *variable);

// simplify.c: brings different spellings of a loop to one form.

// Declares each variable where its life starts, and writes out those that only name an index.
void ob_tidy_variables(ob_draft draft);
// Keeps a sum in a variable where the user keeps it in an array. Returns whether there was one.
bool ob_promote_sums(ob_draft draft);
// Makes further dimensions of the independent loops that are the whole body. Returns whether there was one.
bool ob_collapse_loops(ob_draft draft);

// blocks.c: a thread takes a block of iterations, and runs each statement for all of them in turn.
typedef struct ob_block_shape {
    int rows;    // along the last dimension but one; along the last, if it is the only one
    int columns; // along the last: vector lanes on a CPU, and far apart on a GPU
    bool on_gpu;
} ob_block_shape;
// False if the body can't take it. `shares_loop` says that the block goes through an inner loop together.
bool ob_make_blocks(ob_draft draft, ob_block_shape shape, bool *shares_loop);

// inner_loops.c: each returns false if there is no loop to which it applies.

// A GPU's warp takes an iteration, and its threads share out the inner loops.
bool ob_share_among_warp(ob_draft draft);
// Lets a CPU's compiler add up inner sums in vectors.
bool ob_vectorise_sums(ob_draft draft);

#endif
