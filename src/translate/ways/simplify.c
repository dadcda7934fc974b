// Rewrites that bring different spellings of one computation to the same form.
#include "translate/ways/ways.h"

enum { MOST_INDEX_NODES = 40 };

static bool sets(ob_node *statement, const ob_variable *variable) {
    return statement && ob_is(statement, EX_ASSIGN, "") && statement->kids[0]->kind == EX_VARIABLE &&
           statement->kids[0]->variable == variable && !ob_mentions(statement->kids[1], variable);
}

typedef struct life {
    ob_node *scope, *start;
} life;

// Lists the loops and blocks that set the variable before they use it. False if it is used anywhere else.
static bool find_lives(ob_node *node, const ob_variable *variable, life **lives) {
    if (!node || !ob_mentions(node, variable))
        return true;
    const size_t before = arrlenu(*lives);
    ob_node *first = NULL;
    bool covered = node->kind >= ST_BLOCK;
    OB_EACH_OF(kid, node->kids) {
        first = first || !kid || !ob_mentions(kid, variable) ? first : kid;
        covered = covered && find_lives(kid, variable, lives);
    }
    if (covered)
        return true;
    arrsetlen(*lives, before);
    if (!sets(first, variable) ||
        !(node->kind == ST_BLOCK || (node->kind == ST_FOR && first == node->kids[0])))
        return false;
    arrput(*lives, ((life){node, first}));
    return true;
}

static bool needs_braces(const ob_node *block) {
    OB_EACH_OF(statement, block->kids)
        if (statement->kind == ST_DECLARE)
            return true;
    return false;
}

void ob_flatten_blocks(ob_node *root) {
    OB_EACH_OF(kid, root->kids)
        if (kid)
            ob_flatten_blocks(kid);
    if (root->kind != ST_BLOCK)
        return;
    ob_node **statements = root->kids;
    root->kids = NULL;
    OB_EACH_OF(statement, statements) {
        if (statement->kind != ST_BLOCK || (needs_braces(statement) && statement != arrlast(statements)))
            arrput(root->kids, statement);
        else
            OB_EACH_OF(inner, statement->kids)
                arrput(root->kids, inner);
    }
}

static void erase(ob_node *statement) {
    ob_replace(statement, ob_leaf(ST_BLOCK, &ob_void, statement->where));
}

static void split_lives(ob_program *program, ob_node *body, ob_node *declaration) {
    const ob_variable *variable = declaration->variable;
    life *lives = NULL;
    if (declaration->kids[0] || declaration->kids[1] || ob_uses(body, variable) & USE_ADDRESS ||
        !find_lives(body, variable, &lives))
        return;
    OB_EACH_OF(each, lives) {
        ob_variable *own = ob_make_variable(program, variable->name, variable->type, variable->where);
        own->targets = variable->targets;
        ob_substitute(each.scope, variable, ob_reference(own, own->where));
        ob_replace(each.start, ob_declare(own, each.start->kids[1]));
    }
    erase(declaration);
}

// The loop's own variables, which blocks.c works out for itself, stay.
static void write_out(ob_node *stage, ob_node *declaration) {
    const ob_variable *variable = declaration->variable;
    ob_node *value = declaration->kids[0], *scope = declaration->parent;
    int nodes = 0;
    if (!value || scope->kind != ST_BLOCK ||
        !(ob_is_integer(variable->type) || variable->type->kind == TY_POINTER) ||
        ob_uses(scope, variable) & (USE_WRITE | USE_ADDRESS) || ob_has_effects(value))
        return;
    for (int i = 0; i < stage->stage->rank; i++)
        if (ob_mentions(value, stage->stage->indices[i]))
            return;
    OB_EACH_NODE(node, value) {
        const bool loads = node->kind == EX_DEREF && ob_use_of(node) != USE_ADDRESS;
        const bool varies = node->kind == EX_VARIABLE && node->type->kind != TY_ARRAY &&
                            (node->variable->in_memory || ob_uses(scope, node->variable) & USE_WRITE ||
                             ob_uses(stage->kids[0], node->variable) & USE_ADDRESS);
        if (loads || varies || node->kind == EX_CALL || node->type->kind == TY_FLOATING ||
            ++nodes > MOST_INDEX_NODES)
            return;
    }
    erase(declaration);
    ob_substitute(scope, variable, value);
}

void ob_tidy_variables(ob_draft draft) {
    ob_node *body = draft.stage->kids[0];
    OB_EACH_NODE(node, body)
        if (node->kind == ST_DECLARE)
            split_lives(draft.program, body, node);
    OB_EACH_NODE(node, body)
        if (node->kind == ST_DECLARE)
            write_out(draft.stage, node);
    ob_flatten_blocks(body);
}

static bool is_alone(ob_node *place, ob_node *loop) {
    const ob_touch own = {place, ob_homes_of(place)};
    OB_EACH_OF(access, ob_accesses_in(loop))
        if (ob_may_overlap(&own, &access) && !ob_alike(access.place, place))
            return false;
    OB_EACH_OF(home, own.homes)
        if (ob_declares(loop, home) || (home->type->kind != TY_ARRAY && ob_mentions(loop, home)))
            return false;
    return true;
}

// The place is touched only if the loop runs at all, and then its first iteration would have written it.
static ob_node *promote(ob_program *program, ob_node *loop, const ob_node *place) {
    const ob_where where = loop->where;
    ob_variable *held = ob_make_variable(program, "held", place->type, where);
    ob_node *runs = ob_make(ST_BLOCK, &ob_void, where, ob_clone(loop->kids[1])), *moved = ob_clone(loop);
    ob_substitute(runs, ob_loop_variable(loop), loop->kids[0]->kids[0]);
    OB_EACH_NODE(node, moved)
        if (ob_alike(node, place))
            ob_replace(node, ob_reference(held, where));
    ob_node *block = ob_make(ST_BLOCK, &ob_void, where, ob_declare(held, ob_clone(place)), moved,
                             ob_assign(ob_clone(place), ob_reference(held, where)));
    ob_replace(loop, ob_make(ST_IF, &ob_void, where, runs->kids[0], block, NULL));
    return moved;
}

static ob_node *find_sum(ob_node *loop) {
    if (!ob_is_counted(loop) || ob_contains(loop, ST_CONTINUE))
        return NULL;
    ob_node *body = loop->kids[3], **statements = NULL;
    if (body->kind != ST_BLOCK)
        arrput(statements, body);
    OB_EACH_OF(statement, statements ? statements : body->kids) {
        ob_node *place = statement->kind == EX_ASSIGN ? statement->kids[0] : NULL;
        if (place && place->kind == EX_DEREF && ob_is_number(place->type) &&
            ob_is_invariant(place->kids[0], loop) && is_alone(place, loop))
            return ob_clone(place);
    }
    return NULL;
}

static bool promote_below(ob_program *program, ob_node *node) {
    bool promoted = false;
    for (const ob_node *place; (place = find_sum(node)); promoted = true)
        node = promote(program, node, place);
    OB_EACH_OF(kid, node->kids)
        promoted |= kid && promote_below(program, kid);
    return promoted;
}

bool ob_promote_sums(ob_draft draft) {
    return promote_below(draft.program, draft.stage->kids[0]);
}

bool ob_is_known_before(ob_node *value, const ob_node *stage) {
    OB_EACH_NODE(node, value)
        if (node->kind == EX_DEREF || node->kind == EX_CALL ||
            (ob_is(node, EX_BINARY, "/ %") && ob_uncast(node->kids[1])->kind != EX_INTEGER) ||
            (node->kind == EX_VARIABLE && (node->variable->in_memory || ob_is_total(stage, node->variable) ||
                                           ob_declares(stage->kids[0], node->variable))))
            return false;
    return true;
}

static bool can_collapse(ob_node *stage, ob_node *loop) {
    if (!ob_is_counted(loop) || ob_is_short(loop) || ob_contains(loop, ST_CONTINUE) ||
        ob_carried_by(loop, stage) || !ob_is_known_before(loop->kids[0]->kids[0], stage) ||
        !ob_is_known_before(loop->kids[1]->kids[1], stage))
        return false;
    const ob_touch *accesses = ob_accesses_in(loop);
    for (const ob_touch *a = accesses; a && a < accesses + arrlen(accesses); a++)
        for (const ob_touch *b = accesses; a->writes && b < accesses + arrlen(accesses); b++)
            if (ob_may_overlap(a, b) && !ob_stay_within_iteration(a, b, loop))
                return false;
    return true;
}

// The body starts with a declaration for each dimension.
bool ob_collapse_loops(ob_draft draft) {
    ob_node *stage = draft.stage, *body = stage->kids[0];
    const int rank = stage->stage->rank;
    if (rank == 3 || arrlen(body->kids) != rank + 1 || !can_collapse(stage, body->kids[rank]))
        return false;
    const ob_axis axis = ob_count_loop(draft.program, body->kids[rank], draft.before);
    ob_variable *index = ob_make_variable(draft.program, "index", &ob_long, stage->where);
    body->kids[rank] = ob_declare(axis.variable, ob_value_at(&axis, ob_reference(index, stage->where)));
    arrput(body->kids, axis.body);
    ob_flatten_blocks(body);
    ob_add_dimension(stage, index, axis.count);
    (void)ob_collapse_loops(draft);
    return true;
}
