// Recognises updates of one place by one operator, which are what `atomic` and a reduction need.
#include "translate/analysis.h"

static bool operator_named(const char *name, ob_operator *operation) {
    for (*operation = OP_SUM; ob_operator_names[*operation]; (*operation)++)
        if (strcmp(ob_operator_names[*operation], strcmp(name, "-") == 0 ? "+" : name) == 0)
            return true;
    return false;
}

static bool is_copy_of(ob_node *node, ob_node *original) {
    return ob_alike(ob_uncast(node), ob_uncast(original));
}

// Of `if (test) x = e`, where `taken` is true, or `x = test ? x : e`.
static bool match_extreme(ob_node *test, bool taken, ob_update *u) {
    if (!ob_is(test, EX_BINARY, "< <= > >="))
        return false;
    const bool value_first = is_copy_of(test->kids[0], u->value);
    u->operation = ((*test->text == '<') == value_first) == taken ? OP_MIN : OP_MAX;
    u->value = test->kids[!value_first];
    return is_copy_of(test->kids[value_first], u->target) &&
           (value_first || is_copy_of(test->kids[1], u->value));
}

// Of x = x op e, x = e op x, x = fmax(x, e) or x = e > x ? e : x.
static bool match_assignment(ob_node *value, ob_update *u) {
    if (value->kind == EX_CONDITIONAL) {
        const bool keeps = is_copy_of(value->kids[1], u->target);
        ob_node *chosen = u->value = value->kids[keeps ? 2 : 1];
        return is_copy_of(value->kids[keeps ? 1 : 2], u->target) &&
               match_extreme(value->kids[0], !keeps, u) && is_copy_of(chosen, u->value);
    }
    if (ob_is(value, EX_LIBRARY, "fmin fminf fmax fmaxf"))
        u->operation = value->text[2] == 'i' ? OP_MIN : OP_MAX;
    else if (value->kind != EX_BINARY || !operator_named(value->text, &u->operation))
        return false;
    const bool target_first = is_copy_of(value->kids[0], u->target);
    u->value = value->kids[target_first];
    u->negated = strcmp(value->text, "-") == 0;
    return target_first || (!u->negated && is_copy_of(value->kids[1], u->target));
}

static ob_node *sole_statement(ob_node *node) {
    return node->kind == ST_BLOCK && arrlen(node->kids) == 1 ? sole_statement(node->kids[0]) : node;
}

static bool match_form(ob_node *node, ob_update *u) {
    ob_node *change = node->kind == ST_IF ? sole_statement(node->kids[1]) : node;
    if (change->kind != EX_ASSIGN && change->kind != EX_INCREMENT)
        return false;
    *u = (ob_update){node, change->kids[0], .operation = OP_SUM};
    if (change->kind == EX_INCREMENT) {
        u->value = ob_integer(1, &ob_int, node->where);
        u->negated = change->integer < 0;
        return node == change;
    }
    ob_node *value = u->value = change->kids[1];
    if (node != change)
        return !*change->text && !node->kids[2] && match_extreme(node->kids[0], true, u) &&
               is_copy_of(value, u->value);
    u->negated = *change->text == '-';
    return *change->text ? operator_named(change->text, &u->operation)
                         : match_assignment(ob_uncast(value), u);
}

// An integer that is updated by a fraction is rounded at each update, so their order would matter.
static bool match(ob_node *node, ob_update *u) {
    return match_form(node, u) && ob_is_number(u->target->type) &&
           (u->target->type->kind == TY_FLOATING || ob_is_integer(u->value->type));
}

static bool is_statement(const ob_node *node) {
    const ob_node *parent = node->parent;
    switch (parent ? parent->kind : ST_BLOCK) {
    case ST_BLOCK:
    case ST_CASE:
    case ST_LABEL: return true;
    case ST_IF: return parent->kids[0] != node;
    case ST_FOR: return parent->kids[1] != node;
    case ST_DO: return parent->kids[0] == node;
    default: return false;
    }
}

static bool is_within(const ob_node *node, const ob_node *root) {
    return node && (node == root || is_within(node->parent, root));
}

static bool is_place_in(const ob_node *target, const ob_variable *variable) {
    return ob_root_of(target) == variable &&
           target->kind == (ob_is_address(variable->type) ? EX_DEREF : EX_VARIABLE);
}

bool ob_only_updates(ob_node *body, const ob_variable *variable, ob_operator *operation,
                     ob_update **updates) {
    ob_update *found = NULL;
    OB_EACH_NODE(node, body) {
        ob_update u = {0};
        if (found && is_within(node, arrlast(found).statement))
            continue;
        if (node->kind == EX_VARIABLE && node->variable == variable)
            return false;
        if (!is_statement(node) || !match(node, &u) || !is_place_in(u.target, variable))
            continue;
        if (ob_mentions(u.value, variable) || (found && u.operation != found->operation))
            return false;
        arrput(found, u);
    }
    if (found)
        *operation = found->operation;
    if (updates)
        *updates = found;
    return found != NULL;
}

static ob_node *atomic(ob_operator operation, ob_node *target, ob_node *value) {
    ob_node *node = ob_make(EX_ATOMIC, target->type, target->where, target, value);
    node->operation = operation;
    return node;
}

ob_node *ob_atomic_for(const ob_update *update) {
    ob_node *value = ob_clone(update->value);
    const bool logical = update->operation == OP_ALL || update->operation == OP_ANY;
    if (logical)
        value = ob_convert(ob_scalar_type(TY_BOOL, 1), value);
    else if (ob_is_integer(value->type))
        value = ob_convert(update->target->type, value);
    if (update->negated) {
        value = ob_make(EX_UNARY, value->type, value->where, value);
        value->text = "-";
    }
    return atomic(update->operation, ob_clone(update->target), value);
}

_Noreturn static void refuse_atomic(const ob_node *directive) {
    ob_refuse(directive->where, "offbench doesn't translate this form of `atomic`; update a number by "
                                "+ - * & | ^, a minimum or a maximum, as in `x += e`");
}

static bool match_with_exchange(ob_node *node, ob_update *u) {
    if (match(node, u))
        return true;
    if (!ob_is(node, EX_ASSIGN, "") || !ob_is_number(node->type))
        return false;
    *u = (ob_update){node, node->kids[0], node->kids[1], OP_EXCHANGE};
    OB_EACH_NODE(part, u->value)
        if (ob_alike(part, u->target))
            return false;
    return true;
}

// Of `v = x++`, `v = x += e`, or a block of an update of x and `v = x` in either order.
static bool match_capture(ob_node *statement, ob_update *u) {
    if (ob_is(statement, EX_ASSIGN, ""))
        return match(ob_uncast(statement->kids[1]), u);
    for (int i = 0; statement->kind == ST_BLOCK && arrlen(statement->kids) == 2 && i < 2; i++)
        if (match_with_exchange(statement->kids[i], u) && ob_is(statement->kids[!i], EX_ASSIGN, "") &&
            is_copy_of(statement->kids[!i]->kids[1], u->target))
            return true;
    return false;
}

ob_node *ob_resolve_atomic(ob_program *program, ob_node *directive) {
    ob_node *statement = sole_statement(directive->kids[0]);
    ob_update u = {0};
    if (directive->directive->reads) {
        ob_node *source = ob_is(statement, EX_ASSIGN, "") ? ob_uncast(statement->kids[1]) : NULL;
        if (!source || !ob_is_number(source->type))
            refuse_atomic(directive);
        ob_replace(source, atomic(OP_PRODUCT, ob_clone(source), ob_integer(1, &ob_int, source->where)));
        return statement;
    }
    if (!(directive->directive->captures ? match_capture(statement, &u) : match_with_exchange(statement, &u)))
        refuse_atomic(directive);
    if (!directive->directive->captures)
        return ob_atomic_for(&u);

    // The statement itself is then run on a copy of the old value, which gives v whichever value it wants.
    if (ob_has_effects(u.value) || ob_has_effects(u.target))
        ob_refuse(directive->where,
                  "this `atomic capture` changes more than its target; work that out before it");
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, directive->where);
    const ob_node *target = ob_clone(u.target), *old = ob_keep(program, block, "old", ob_atomic_for(&u));
    OB_EACH_NODE(node, statement)
        if (ob_alike(node, target))
            ob_replace(node, old);
    arrput(block->kids, statement);
    return block;
}
