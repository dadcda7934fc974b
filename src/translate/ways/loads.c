// A GPU's thread waits for each load when it first needs the value, and a compiler moves no load above a
// store that might reach the same place, or out of a branch. So the loads that an iteration is sure to make
// are put at its start, where they are in flight together.
#include "translate/ways/ways.h"

enum { MOST_LOADS = 12 };

typedef struct hoister {
    ob_draft draft;
    ob_node *body, *loads; // the second is a block of declarations
    ptrdiff_t first;
    ob_touch *writes; // of the statements so far
    bool passed_store;
} hoister;

static ob_touch *accesses_of(const ob_node *statement) {
    return ob_accesses_in(ob_make(ST_BLOCK, &ob_void, statement->where, ob_clone(statement)));
}

static bool is_settled(const hoister *h, const ob_variable *variable) {
    bool at_start = !ob_declares(h->body, variable);
    for (ptrdiff_t i = 0; i < h->first; i++)
        at_start |= h->body->kids[i]->variable == variable;
    return at_start && (variable->type->kind == TY_ARRAY ||
                        (!variable->in_memory && !(ob_uses(h->body, variable) & USE_WRITE) &&
                         !(ob_uses(h->draft.stage->kids[0], variable) & USE_ADDRESS)));
}

static bool can_move(const hoister *h, const ob_node *place) {
    if (place->kind != EX_DEREF || !ob_is_number(place->type) || arrlen(h->loads->kids) == MOST_LOADS ||
        ob_is_written(h->writes, place))
        return false;
    OB_EACH_OF(home, ob_homes_of(place))
        if (ob_declares(h->draft.stage->kids[0], home) || ob_declares(h->body, home))
            return false;
    ob_node *address = ob_make(ST_BLOCK, &ob_void, place->where, ob_clone(place->kids[0]));
    OB_EACH_NODE(node, address)
        if (node->kind == EX_CALL || (node->kind == EX_DEREF && ob_use_of(node) != USE_ADDRESS) ||
            (node->kind == EX_VARIABLE && !is_settled(h, node->variable)))
            return false;
    return !ob_has_effects(address);
}

static bool is_movable_load(const ob_node *node, const void *h) {
    return ob_use_of(node) == USE_READ && can_move(h, node);
}

static ob_node *load_early(hoister *h, const ob_node *place) {
    h->passed_store |= h->writes != NULL;
    return ob_keep(h->draft.program, h->loads,
                   ob_string("%s_loaded", ob_root_of(place) ? ob_root_of(place)->name : "value"),
                   ob_clone(place));
}

// A place that the body never changes is loaded once for all of it.
static void take_loads(hoister *h, ob_node *expression) {
    for (;;) {
        (void)ob_list_nodes(h->body); // gives each node its parent
        const ob_node *load = ob_clone(ob_find_unconditional(expression, is_movable_load, h));
        if (!load)
            return;
        const bool everywhere = !ob_is_written(accesses_of(h->body), load);
        const ob_node *loaded = load_early(h, load),
                      *own = ob_find_unconditional(expression, is_movable_load, h);
        OB_EACH_NODE(node, h->body)
            if (node == own || (everywhere && ob_alike(node, load) && ob_use_of(node) == USE_READ))
                ob_replace(node, ob_clone(loaded));
    }
}

// `a[i] += b` becomes `{ T updated = loaded; updated += b; a[i] = updated; }`.
static void take_update(hoister *h, ob_node *update) {
    if (update->kind != EX_ASSIGN || !*update->text ||
        ob_has_effects(ob_make(ST_BLOCK, &ob_void, update->where, ob_clone(update->kids[1]))) ||
        !can_move(h, update->kids[0]))
        return;
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, update->where), *change = ob_clone(update),
            *place = update->kids[0];
    ob_variable *updated = ob_make_variable(h->draft.program, "updated", place->type, place->where);
    change->kids[0] = ob_reference(updated, place->where);
    arrput(block->kids, ob_declare(updated, load_early(h, place)));
    arrput(block->kids, change);
    arrput(block->kids, ob_assign(place, ob_reference(updated, place->where)));
    ob_replace(update, block);
}

// Returns whether the statement after it is sure to be reached.
static bool hoist_from(hoister *h, ob_node *statement) {
    if (statement->kind == ST_BLOCK) {
        OB_EACH_OF(inner, statement->kids)
            if (!hoist_from(h, inner))
                return false;
        return true;
    }
    if (statement->kind == ST_DO)
        (void)hoist_from(h, statement->kids[0]);
    take_loads(h, statement->kind == ST_IF ? statement->kids[0] : statement);
    take_update(h, statement);
    OB_EACH_OF(access, accesses_of(statement))
        if (access.writes)
            arrput(h->writes, access);
    OB_EACH_NODE(node, statement)
        if (node->kind == ST_DO || node->kind == ST_BREAK || node->kind == ST_CONTINUE)
            return false;
    return !ob_has_long_loop(statement);
}

int ob_hoist_loads(ob_draft draft, ob_node *body, ptrdiff_t first, bool *passed_store) {
    hoister h = {draft, body, ob_leaf(ST_BLOCK, &ob_void, body->where), first};
    for (ptrdiff_t i = first; i < arrlen(body->kids) && hoist_from(&h, body->kids[i]); i++)
        continue;
    for (ptrdiff_t i = 0; i < arrlen(h.loads->kids); i++)
        arrins(body->kids, (size_t)(first + i), h.loads->kids[i]);
    *passed_store = h.passed_store;
    return (int)arrlen(h.loads->kids);
}
