// From the tree as parsed to the tree as emitted. Nothing here knows libclang or any backend's syntax.
#ifndef OB_TRANSLATE_ANALYSIS_H
#define OB_TRANSLATE_ANALYSIS_H

#include "translate/pragma.h"

// All the passes below, in order. Afterwards no ST_DIRECTIVE is left.
void ob_analyse(ob_program *program);

// regions.c: replaces a routine's directives. What a parallel region's threads would each do alike is done
// once, and its worksharing loops become stages.
void ob_resolve_directives(ob_program *program, ob_routine *routine);

// pointers.c: what each pointer may point to, whatever the order of the statements, and what is written.
void ob_trace_pointers(ob_program *program);
// A new stb_ds array of what an address, or a value with pointers in it, may point to.
ob_variable **ob_targets_of(const ob_node *value);
// Likewise, the variables in which a place may lie.
ob_variable **ob_homes_of(const ob_node *place);

// placement.c: which code and which variables go to a backend with memory of its own.
void ob_place(ob_program *program);
// The variables from outside it that the code of a stage, a serial stage or a resident loop uses; and those
// of them that it must hand back.
ob_variable **ob_captured_by(const ob_node *node);
ob_variable **ob_returned_by(const ob_routine *routine, const ob_node *node);
// Whether an array that a loop's body declares is too large for a GPU thread's stack.
bool ob_needs_scratch(const ob_node *declaration);

// resident.c: which serial loops can be one launch.
void ob_find_resident_loops(ob_program *program);

// barriers.c: lets the stages of such a loop start without a barrier, where that is safe.
void ob_spare_barriers(ob_node *loop);

// flow.c: which arrays hold indices, and where a fused multiply-add makes a difference.
void ob_trace_values(ob_program *program);

// coverage.c: which arrays needn't be copied in.
void ob_find_overwritten(ob_program *program);

// The rest serves regions.c.

// A variable in a data-sharing clause.
typedef struct ob_listed {
    ob_variable *variable;
    ob_clause clause;
    ob_operator operation;
    ob_node *start, *length; // of a section, where they are given
} ob_listed;

// Where a worksharing loop stands.
typedef struct ob_region {
    ob_node *body;         // what it declares is each thread's own; NULL for `parallel for`
    bool orphaned;         // `body` is a whole routine, whose parameters are each thread's own too
    ob_listed *reductions; // of the region
} ob_region;

// range.c: a loop in OpenMP's canonical form, counted from 0.
typedef struct ob_axis {
    ob_variable *variable;
    ob_node *first, *step, *count; // constants, or variables that are declared before the loop
    ob_node *body;
} ob_axis;
// The loop that a statement is, within any braces; or NULL.
ob_node *ob_loop_in(ob_node *statement);
// The variable that a loop's first clause sets, or NULL.
ob_variable *ob_loop_variable(const ob_node *loop);
// Appends to `before` what works out the axis.
ob_axis ob_count_loop(ob_program *program, ob_node *loop, ob_node *before);
// The loop variable's value after `index` iterations.
ob_node *ob_value_at(const ob_axis *axis, ob_node *index);

// updates.c: statements such as `x += e` and `if (e > x) x = e`.
typedef struct ob_update {
    ob_node *statement, *target, *value;
    ob_operator operation;
    bool negated; // x -= e
} ob_update;
// Whether all that `body` does with the variable, or with the array behind it, is to update it by one
// operator. If `updates` isn't NULL it gets a stb_ds array of them.
bool ob_only_updates(ob_node *body, const ob_variable *variable, ob_operator *operation, ob_update **updates);
// The EX_ATOMIC that does the same.
ob_node *ob_atomic_for(const ob_update *update);
// What does the work of an `atomic` directive.
ob_node *ob_resolve_atomic(ob_program *program, ob_node *directive);

// sharing.c: data-sharing clauses.
ob_listed *ob_listed_in(const ob_node *directive);
const ob_listed *ob_find_listed(const ob_listed *list, const ob_variable *variable);
// A read that only some paths make, which may well come after a write.
enum { USE_PERHAPS = 8 };
// What is first done under `root` with a variable or its elements, not counting `after` and what precedes it.
unsigned ob_first_use(ob_node *root, const ob_variable *variable, const ob_node *after);
// Gives `body` a variable of its own for this one, declared at the end of `block`.
ob_variable *ob_privatise(ob_program *program, ob_node *block, ob_node *body, ob_variable *variable,
                          bool copied);
// Adds to `listed` what the clauses leave unsaid of the variables that a loop's body changes, or refuses.
void ob_complete_clauses(const ob_region *region, const ob_node *directive, ob_node *body,
                         ob_listed **listed);
// Makes the body of a stage honour the clauses. `last` is true in the last iteration.
void ob_apply_clauses(ob_program *program, ob_node *stage, const ob_listed *listed, ob_node *before,
                      const ob_node *last);

#endif
