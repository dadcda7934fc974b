// Parallelism from the loops within a stage's body.
//
// When a warp takes an iteration, all its threads run the body alike, each on variables of its own, and only
// the first changes memory. They share out each inner loop whose iterations are independent but for
// reductions, and then combine their parts of those.
#include "translate/ways/ways.h"

enum { WARP_THREADS = 32, MOST_REDUCED = 16 };

typedef struct sharer {
    ob_program *program;
    ob_node *stage;
    ob_variable *lane;
    ob_node **shared; // the loops, as they were
    bool refused;
} sharer;

static bool only_reduces(const ob_program *program, ob_node *loop, ob_node *stage) {
    ob_operator operation = OP_SUM;
    OB_EACH_OF(variable, ob_carried_by(loop, stage))
        if (!ob_is_reorderable(program, loop, variable, &operation) ||
            variable->type->bytes > MOST_REDUCED * ob_flat(variable->type)->bytes)
            return false;
    return true;
}

static bool is_own(const sharer *s, ob_variable *const *homes) {
    for (ptrdiff_t i = 0; i < arrlen(homes); i++)
        if (!ob_declares(s->stage->kids[0], homes[i]))
            return false;
    return true;
}

// The place's address in the loop's iteration `number`.
static ob_node *address_at(const ob_node *place, const ob_axis *axis, int number) {
    ob_node *address = ob_make(EX_ADDRESS, ob_pointer_to(place->type), place->where, ob_clone(place));
    ob_substitute(address, axis->variable, ob_value_at(axis, ob_integer(number, &ob_long, place->where)));
    return address;
}

// False if the iterations may depend on each other through memory. Otherwise `tests` gets what must hold
// when the loop starts.
static bool list_tests(const sharer *s, ob_node *loop, const ob_axis *axis, ob_node ***tests) {
    const ob_touch *accesses = ob_accesses_in(loop), *end = accesses ? accesses + arrlen(accesses) : NULL;
    for (const ob_touch *a = accesses; a != end; a++)
        for (const ob_touch *b = accesses; a->writes && !is_own(s, a->homes) && b != end; b++) {
            if (!ob_may_overlap(a, b) || ob_stay_within_iteration(a, b, loop))
                continue;
            if (!ob_is_strided(a->place, loop) || !ob_is_strided(b->place, loop) ||
                !ob_mentions(a->place, axis->variable))
                return false;
            ob_node *test = ob_macro("OB_NEVER_MEET", &ob_int, loop->where);
            for (int i = 0; i < 4; i++)
                arrput(test->kids, address_at((i < 2 ? a : b)->place, axis, i % 2));
            arrput(test->kids, ob_clone(axis->count));
            // Working out an address must itself load nothing, since the loop might never have done so.
            OB_EACH_NODE(node, test)
                if (node->kind == EX_DEREF && ob_use_of(node) != USE_ADDRESS)
                    return false;
            arrput(*tests, test);
        }
    return true;
}

// Appends a use of the macro for each number that the loop reduces.
static void for_each_part(const sharer *s, ob_node *loop, const char *macro, ob_node *block) {
    const ob_where where = loop->where;
    OB_EACH_OF(variable, ob_carried_by(loop, s->stage)) {
        const ob_type *type = ob_flat(variable->type);
        ob_operator operation = OP_SUM;
        (void)ob_only_updates(loop, variable, &operation, NULL);
        for (int64_t i = 0; i < variable->type->bytes / type->bytes; i++) {
            ob_node *place = ob_reference(variable, where), *use = ob_macro(macro, &ob_void, where);
            if (variable->type->kind == TY_ARRAY)
                place = ob_make(EX_DEREF, type, where,
                                ob_make(EX_OFFSET, ob_pointer_to(type), where, place,
                                        ob_integer(i, &ob_int, where), NULL, NULL));
            arrput(use->kids, ob_word(ob_operator_macro(operation), where));
            arrput(use->kids, place);
            arrput(use->kids, ob_reference(s->lane, where));
            arrput(block->kids, use);
        }
    }
}

static ob_node *meet(ob_where where) {
    return ob_macro("ob_warp_barrier", &ob_void, where);
}

// Where a test fails, the first thread runs the loop alone.
static bool share(sharer *s, ob_node *loop) {
    const ob_where where = loop->where;
    if (!ob_is_counted(loop) || ob_is_short(loop) || !only_reduces(s->program, loop, s->stage))
        return false;
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, where), *copy = ob_clone(loop), **tests = NULL;
    const ob_axis axis = ob_count_loop(s->program, ob_clone(loop), block);
    if (!list_tests(s, loop, &axis, &tests))
        return false;
    ob_node *threads = ob_word("OB_WARP", where);
    OB_EACH_OF(test, tests)
        threads = ob_make(EX_CONDITIONAL, &ob_int, where, test, threads, ob_integer(1, &ob_int, where));
    threads = ob_keep(s->program, block, "threads", threads);
    for_each_part(s, loop, "OB_START_PART", block);
    ob_variable *number = ob_make_variable(s->program, "number", &ob_long, where);
    ob_node *body =
        ob_make(ST_BLOCK, &ob_void, where,
                ob_declare(axis.variable, ob_value_at(&axis, ob_reference(number, where))), axis.body);
    ob_node *takes_part = ob_binary("<", &ob_int, ob_reference(s->lane, where), ob_clone(threads));
    ob_node *own =
        ob_counting_loop(number, ob_reference(s->lane, where), axis.count, threads, body, "OB_IN_FOURS");
    arrput(block->kids, meet(where));
    arrput(block->kids, ob_make(ST_IF, &ob_void, where, takes_part, own, NULL));
    arrput(block->kids, meet(where));
    for_each_part(s, loop, "OB_COMBINE_PARTS", block);
    arrput(s->shared, copy);
    ob_replace(loop, block);
    return true;
}

enum { CHANGES_OWN = 1, CHANGES_SHARED = 2 };

// A total counts as shared, since the stage adds up those of all the threads.
static unsigned changes_of(const sharer *s, ob_node *root) {
    unsigned changes = root->kind == ST_DECLARE ? CHANGES_OWN : 0;
    OB_EACH_NODE(node, root) {
        if (node->kind == EX_VARIABLE && ob_is_total(s->stage, node->variable))
            changes |= CHANGES_SHARED;
        else if (node->kind == EX_CALL && ob_has_effects(node))
            changes |= CHANGES_OWN | CHANGES_SHARED;
        else if ((node->kind == EX_VARIABLE || node->kind == EX_DEREF) && ob_use_of(node) & USE_WRITE)
            OB_EACH_OF(home, ob_homes_of(node))
                changes |= ob_declares(s->stage->kids[0], home) ? CHANGES_OWN : CHANGES_SHARED;
    }
    return changes;
}

static void give_to_first(const sharer *s, ob_node *statement) {
    const ob_where where = statement->where;
    ob_node *is_first = ob_binary("==", &ob_int, ob_reference(s->lane, where), ob_integer(0, &ob_int, where));
    ob_replace(statement,
               ob_make(ST_BLOCK, &ob_void, where, meet(where),
                       ob_make(ST_IF, &ob_void, where, is_first, ob_clone(statement), NULL), meet(where)));
}

static void rewrite(sharer *s, ob_node *node) {
    const bool jumps = ob_contains(node, ST_BREAK) || ob_contains(node, ST_CONTINUE);
    if (share(s, node))
        return;
    if (changes_of(s, node) == CHANGES_SHARED && !jumps && !ob_contains(node, ST_FOR) &&
        !ob_contains(node, ST_DECLARE)) {
        give_to_first(s, node);
        return;
    }
    if (node->kind < ST_BLOCK || node->kind == ST_DECLARE) {
        s->refused |= (changes_of(s, node) & CHANGES_SHARED) != 0;
        return;
    }
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        if (node->kids[i] && ob_holds_statement(node, i))
            rewrite(s, node->kids[i]);
        else if (node->kids[i])
            s->refused |= (changes_of(s, node->kids[i]) & CHANGES_SHARED) != 0;
    }
}

static void allow_reordering(ob_node *loop, ob_node *stage) {
    OB_EACH_OF(variable, ob_carried_by(loop, stage))
        ob_allow_reordering(loop, variable);
}

// The warp's threads are one more dimension. A device that isn't a GPU has warps of one thread.
bool ob_share_among_warp(ob_draft draft) {
    ob_node *stage = draft.stage;
    const ob_where where = stage->where;
    sharer s = {draft.program, stage, ob_make_variable(draft.program, "lane", &ob_long, where)};
    if (stage->stage->rank == 3)
        return false;
    rewrite(&s, stage->kids[0]);
    if (s.refused || !s.shared)
        return false;
    OB_EACH_OF(loop, s.shared)
        allow_reordering(loop, stage);
    ob_node *exists = ob_binary("<", &ob_int, ob_reference(s.lane, where), ob_word("OB_WARP", where));
    stage->kids[0] = ob_make(ST_IF, &ob_void, where, exists, stage->kids[0], NULL);
    arrins(stage->kids, 1 + (size_t)stage->stage->rank, ob_integer(WARP_THREADS, &ob_long, where));
    stage->stage->indices[stage->stage->rank++] = s.lane;
    return true;
}

// The hint lets the compiler reorder reductions. It still proves or tests for itself that memory allows
// vectors.
bool ob_vectorise_sums(ob_draft draft) {
    bool any = false;
    OB_EACH_NODE(loop, draft.stage->kids[0]) {
        if (!ob_is_counted(loop) || ob_is_short(loop) || ob_has_long_loop(loop->kids[3]) ||
            !ob_carried_by(loop, draft.stage) || !only_reduces(draft.program, loop, draft.stage))
            continue;
        allow_reordering(loop, draft.stage);
        loop->text = "OB_SUMS_IN_VECTORS";
        any = true;
    }
    return any;
}
