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
ob_stage *ob_copy_stage(const ob_stage *stage) __attribute__((returns_nonnull));
// Gives it a new innermost one.
void ob_add_dimension(ob_node *stage, ob_variable *index, ob_node *count);
// The size of a stage that the rewrites can take, or 0.
int ob_rewritable_nodes(ob_node *stage);
// A use of a macro of function/interface/variant.h. Arguments are added as its children.
ob_node *ob_macro(const char *name, const ob_type *type, ob_where where);
// The same with one or two arguments.
ob_node *ob_macro_of(const char *name, const ob_type *type, ob_node *first, ob_node *second);
ob_node *ob_word(const char *text, ob_where where);
// Two conditions as one. Either may be NULL, for none.
ob_node *ob_both(ob_node *first, ob_node *second);
// for (variable = first; variable < end; variable += step) body, after the macro `hint`.
ob_node *ob_counting_loop(ob_variable *variable, ob_node *first, ob_node *end, ob_node *step, ob_node *body,
                          const char *hint);
// Another variable like this one; an array of `count` elements; and one of those.
ob_variable *ob_copy_variable(ob_program *program, const ob_variable *variable);
ob_variable *ob_make_array(ob_program *program, const char *name, const ob_type *element, ob_node *count);
ob_node *ob_element(ob_variable *array, ob_node *index);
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
// Whether one of them may store to the place.
bool ob_is_written(ob_touch *accesses, const ob_node *place);
bool ob_contains(ob_node *root, ob_node_kind kind);
// Whether it is `for (T v = a; v < b; v++)` or the like, with no way out and no effects hidden in helpers or
// atomics.
bool ob_is_counted(ob_node *loop);
// Whether it counts to a small constant, so that a compiler unrolls it.
bool ob_is_short(ob_node *loop);
// Whether it has a loop that a compiler doesn't unroll.
bool ob_has_long_loop(ob_node *root);
// Whether it is a call that the maths library, or roots.c, also has for vectors.
bool ob_has_vector_form(const ob_node *node);
// Whether the host can work it out before the launch.
bool ob_is_known_before(ob_node *value, const ob_node *stage);
bool ob_is_invariant(ob_node *value, ob_node *loop);
// Whether a place's address moves by a fixed amount from one iteration to the next, which may be 0.
bool ob_is_strided(ob_node *place, ob_node *loop);
// Whether neighbouring values of the variable seem to give neighbouring places. Only speed may depend on it.
bool ob_moves_along(ob_node *place, const ob_variable *variable);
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

// Drops the braces round a block that declares nothing, and round a block's last statement.
void ob_flatten_blocks(ob_node *root);
// Declares each variable where its life starts, and writes out those that only name an index.
void ob_tidy_variables(ob_draft draft);
// Keeps a sum in a variable where the user keeps it in an array. Returns whether there was one.
bool ob_promote_sums(ob_draft draft);
// Makes further dimensions of the independent loops that are the whole body. Returns whether there was one.
bool ob_collapse_loops(ob_draft draft);

// forwarding.c: keeps what an iteration stores in a variable, for its later statements.
void ob_forward_stores(ob_draft draft);
// Leaves out the store of a minimum or the like where it changes nothing. Returns whether there was one.
bool ob_store_changes_only(ob_draft draft);

// roots.c: multiplies by a reciprocal square root where the body divides by a square root of floats, and
// makes the tolerance allow for that. Returns whether there was such a place.
bool ob_estimate_roots(ob_draft draft);

// loads.c: declares a variable for each load that an iteration is sure to make and that can come first, after
// the `first` declarations of its body. Returns how many, and whether any came after a store.
int ob_hoist_loads(ob_draft draft, ob_node *body, ptrdiff_t first, bool *passed_store);

// inline.c: writes out, within a block, the calls of those helpers that are `wanted`.
void ob_inline_calls(ob_program *program, ob_node *block, bool (*wanted)(const ob_routine *));
// The first node that is sought, innermost first, among those that a plain statement always evaluates; or
// NULL.
ob_node *ob_find_unconditional(ob_node *statement, bool (*is_sought)(const ob_node *, const void *),
                               const void *context);

// transposition.c: adds stages that work on a transposed copy of a matrix. It comes just before
// ob_fuse_loops.
void ob_transpose_matrices(ob_program *program);

// fusion.c: adds a stage for each run of parallel loops that can be one. It comes just before ob_list_ways.
void ob_fuse_loops(ob_program *program);

// streaming.c: gives the program its streamed_size. It comes after ob_fuse_loops.
void ob_find_streamed_size(ob_program *program);

// blocks.c: a thread takes a block of iterations, and runs each statement for all of them in turn.
typedef struct ob_block_shape {
    int rows;    // along the last dimension but one; along the last, if it is the only one
    int columns; // along the last: vector lanes on a CPU, and a warp apart on a GPU
    bool on_gpu;
    bool packs;    // it copies repeated loads into panels
    int depth;     // on a GPU, the iterations of a loop that a panel holds
    bool in_crews; // on a GPU, 16 × 16 blocks share their panels
    bool streams;  // on a CPU, its stores bypass the cache
} ob_block_shape;
// What came of it.
typedef struct ob_block_gains {
    bool shares_loop,
        masks_loop; // the block goes through an inner loop together: all of it, or the lanes that are left
    bool works_in_vectors; // on what a compiler would leave scalar: the maths library, or contributions'
                           // indices
    bool streams;
    ob_node *condition; // under which it can run, if it has panels
} ob_block_gains;
// False if the body can't take it.
bool ob_make_blocks(ob_draft draft, ob_block_shape shape, ob_block_gains *gains);

// inner_loops.c: each returns false if there is no loop to which it applies.

// A GPU's `threads` take an iteration, and share out its inner loops. So many iterations go `abreast`, with
// their threads interleaved. The product is a crew: 32 or 256.
bool ob_share_among_crew(ob_draft draft, int threads, int abreast);
// Lets a CPU's compiler add up inner sums in vectors.
bool ob_vectorise_sums(ob_draft draft);

#endif
