// Within one iteration, a value that has just been stored needn't be loaded again, and one that is
// overwritten before anything could load it needn't be stored. Nor need one that the place holds already. A
// compiler can't tell that much of plain pointers.
#include "translate/ways/ways.h"

static bool is_store(ob_node *statement) {
    return ob_is(statement, EX_ASSIGN, "") && statement->kids[0]->kind == EX_DEREF &&
           ob_is_number(statement->type) && !ob_contains(statement->kids[0]->kids[0], EX_DEREF) &&
           !ob_contains(statement->kids[0], EX_CALL) && !ob_has_effects(statement->kids[0]);
}

static bool may_touch(ob_node *root, const ob_node *place, bool writing) {
    const ob_touch own = {NULL, ob_homes_of(place)};
    OB_EACH_OF(access, ob_accesses_in(ob_make(ST_BLOCK, &ob_void, root->where, root)))
        if ((access.writes || !writing) && ob_may_overlap(&access, &own))
            return true;
    return false;
}

// Follows the store that is statement `at`, for as long as the place surely holds its value.
static void forward(ob_program *program, ob_node *body, ptrdiff_t at) {
    ob_node *store = body->kids[at], *place = store->kids[0];
    ob_variable *held = ob_make_variable(program, "stored", place->type, place->where);
    bool used = false, seen = false, dead = false;
    OB_EACH_OF(home, ob_homes_of(place))
        if (ob_declares(body, home))
            return;
    OB_EACH_OF(variable, ob_free_variables(place))
        if (variable->type->kind != TY_ARRAY && ob_uses(body, variable) & (USE_WRITE | USE_ADDRESS))
            return;
    for (ptrdiff_t i = at + 1; i < arrlen(body->kids); i++) {
        ob_node *statement = body->kids[i],
                *first = statement->kind == EX_ASSIGN ? statement->kids[1] : statement;
        if (may_touch(first, place, true) || (first != statement && ob_has_effects(statement->kids[0])))
            break;
        OB_EACH_NODE(node, statement)
            if (ob_alike(node, place) && ob_use_of(node) == USE_READ)
                ob_replace(node, ob_reference(held, node->where)), used = true;
        seen |= may_touch(first, place, false);
        dead = !seen && is_store(statement) && ob_alike(statement->kids[0], place);
        if (may_touch(statement, place, true))
            break;
        seen |= may_touch(statement, place, false);
    }
    if (!used && !dead)
        return;
    arrins(body->kids, (size_t)at, ob_declare(held, store->kids[1]));
    store->kids[1] = ob_reference(held, place->where);
    if (dead)
        arrdel(body->kids, (size_t)at + 1);
}

void ob_forward_stores(ob_draft draft) {
    ob_node *body = draft.stage->kids[0];
    for (ptrdiff_t i = 0; i < arrlen(body->kids); i++)
        if (is_store(body->kids[i]))
            forward(draft.program, body, i);
}

// As in `x = y < x ? y : x` and `x = fmin(x, y)`.
static bool may_keep_value(ob_node *store) {
    ob_node *value = ob_uncast(store->kids[1]);
    bool keeps = false;
    if (value->kind == EX_CONDITIONAL || ob_is(value, EX_LIBRARY, "fmin fminf fmax fmaxf"))
        for (ptrdiff_t i = value->kind == EX_CONDITIONAL; i < arrlen(value->kids); i++)
            keeps |= ob_alike(ob_uncast(value->kids[i]), store->kids[0]);
    return keeps && !ob_has_effects(value);
}

// Zeros that are equal may differ in their signs.
static ob_node *may_differ(const ob_node *value, const ob_node *old) {
    ob_node *differs = ob_binary("!=", &ob_int, ob_clone(value), ob_clone(old));
    ob_node *zero = ob_convert(value->type, ob_integer(0, &ob_int, value->where));
    return ob_is_integer(value->type)
               ? differs
               : ob_binary("||", &ob_int, differs, ob_binary("==", &ob_int, ob_clone(value), zero));
}

bool ob_store_changes_only(ob_draft draft) {
    ob_node *body = draft.stage->kids[0];
    bool found = false;
    OB_EACH_NODE(store, body) {
        if (!is_store(store) || store->parent != body || !may_keep_value(store) ||
            ob_declares(body, ob_root_of(store->kids[0])))
            continue;
        ob_node *block = ob_leaf(ST_BLOCK, &ob_void, store->where), *place = store->kids[0];
        const ob_node *old = ob_keep(draft.program, block, "old", ob_clone(place));
        OB_EACH_NODE(node, store->kids[1])
            if (ob_alike(node, place))
                ob_replace(node, ob_clone(old));
        ob_node *value = ob_keep(draft.program, block, "value", ob_convert(place->type, store->kids[1]));
        arrput(block->kids,
               ob_make(ST_IF, &ob_void, store->where, may_differ(value, old), ob_assign(place, value), NULL));
        ob_replace(store, block);
        found = true;
    }
    return found;
}
