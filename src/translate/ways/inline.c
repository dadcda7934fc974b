// Writes a helper's body out where it is called, so that the other rewrites can see its loops.
#include "translate/ways/ways.h"

enum { MOST_INLINED_NODES = 400, MOST_INLINED_CALLS = 32 };

typedef struct inliner {
    ob_program *program;
    bool (*wanted)(const ob_routine *);
    int calls;
} inliner;

static bool is_pointed_to(const ob_program *program, const ob_variable *variable) {
    OB_EACH_OF(holder, program->variables)
        if (ob_has(holder->targets, variable))
            return true;
    return false;
}

static ob_variable **own_variables(const ob_routine *routine) {
    ob_variable **own = NULL;
    OB_EACH_OF(parameter, routine->parameters)
        arrput(own, parameter);
    OB_EACH_NODE(node, routine->body) {
        if (node->kind == ST_DECLARE)
            arrput(own, node->variable);
        for (int i = 0; node->stage && i < node->stage->rank; i++)
            arrput(own, node->stage->indices[i]);
        OB_EACH_OF(total, node->stage ? node->stage->totals : NULL)
            arrput(own, total.inner);
    }
    return own;
}

// It must run to its end. No pointer may lead to one of its variables, since the copies get new ones.
static bool can_inline(const ob_program *program, const ob_routine *routine) {
    int nodes = 0;
    OB_EACH_NODE(node, routine->body)
        if ((node->kind == ST_RETURN && node != arrlast(routine->body->kids)) || node->kind == ST_LABEL ||
            node->kind == ST_SERIAL || ob_needs_scratch(node) || ++nodes > MOST_INLINED_NODES)
            return false;
    OB_EACH_OF(variable, own_variables(routine))
        if (is_pointed_to(program, variable))
            return false;
    return routine->result->type->kind == TY_VOID ||
           (routine->body->kids && arrlast(routine->body->kids)->kind == ST_RETURN);
}

static void rename_in(ob_node *root, const ob_variable *old, ob_variable *fresh) {
    OB_EACH_NODE(node, root) {
        node->variable = node->variable == old ? fresh : node->variable;
        for (int i = 0; node->stage && i < node->stage->rank; i++)
            node->stage->indices[i] = node->stage->indices[i] == old ? fresh : node->stage->indices[i];
        for (ptrdiff_t i = 0; node->stage && i < arrlen(node->stage->totals); i++)
            node->stage->totals[i].inner =
                node->stage->totals[i].inner == old ? fresh : node->stage->totals[i].inner;
    }
}

static ob_node *copy_body(const ob_routine *routine) {
    ob_node *body = ob_clone(routine->body);
    OB_EACH_NODE(node, body)
        if (node->stage)
            node->stage = ob_copy_stage(node->stage);
    return body;
}

// Appends the helper's statements to `block`, and puts what it returns in the call's place.
static void write_out(ob_program *program, ob_node *call, ob_node *block) {
    const ob_routine *routine = call->routine;
    ob_node *body = copy_body(routine);
    ob_variable **own = own_variables(routine);
    for (ptrdiff_t i = 0; i < arrlen(own); i++) {
        ob_node *given = i < arrlen(call->kids) ? call->kids[i] : NULL;
        const bool fixed = given && !(ob_uses(body, own[i]) & (USE_WRITE | USE_ADDRESS));
        if (fixed && given->kind == EX_VARIABLE && !given->variable->in_memory &&
            given->type->kind != TY_ARRAY && given->variable->storage == IN_AUTOMATIC &&
            !is_pointed_to(program, given->variable)) {
            rename_in(body, own[i], given->variable);
            continue;
        }
        ob_variable *fresh = ob_copy_variable(program, own[i]);
        fresh->targets = fixed ? ob_targets_of(given) : fresh->targets;
        rename_in(body, own[i], fresh);
        if (given)
            arrput(block->kids, ob_declare(fresh, given));
    }
    ob_node *value =
        body->kids && arrlast(body->kids)->kind == ST_RETURN ? arrpop(body->kids)->kids[0] : NULL;
    OB_EACH_OF(statement, body->kids)
        arrput(block->kids, statement);
    if (value && value->type->kind != TY_VOID) {
        ob_node *kept = ob_keep(program, block, routine->name, value);
        if (kept->variable)
            kept->variable->targets = routine->result->targets;
        ob_replace(call, kept);
        return;
    }
    if (value)
        arrput(block->kids, value);
    ob_replace(call, call->parent && call->parent->kind != ST_BLOCK
                         ? ob_convert(&ob_void, ob_integer(0, &ob_int, call->where))
                         : ob_leaf(ST_BLOCK, &ob_void, call->where));
}

ob_node *ob_find_unconditional(ob_node *node, bool (*is_sought)(const ob_node *, const void *),
                               const void *context) {
    if (!node || (node->kind >= ST_BLOCK && node->kind != ST_DECLARE) || node->kind == EX_STATEMENTS)
        return NULL;
    const bool sequences = node->kind == EX_CONDITIONAL || ob_is(node, EX_BINARY, "&& || ,");
    for (ptrdiff_t i = 0; i < (sequences ? 1 : arrlen(node->kids)); i++) {
        ob_node *found = ob_find_unconditional(node->kids[i], is_sought, context);
        if (node->kids[i])
            node->kids[i]->parent = node;
        if (found)
            return found;
    }
    return is_sought(node, context) ? node : NULL;
}

static bool is_wanted_call(const ob_node *node, const void *context) {
    const inliner *n = context;
    return node->kind == EX_CALL && n->calls < MOST_INLINED_CALLS && n->wanted(node->routine) &&
           can_inline(n->program, node->routine);
}

static void inline_below(inliner *n, ob_node *node) {
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        ob_node *statement = node->kids[i];
        if (!statement || !ob_holds_statement(node, i))
            continue;
        statement->parent = node;
        ob_node *call = ob_find_unconditional(statement, is_wanted_call, n);
        if (!call) {
            inline_below(n, statement);
        } else if (node->kind != ST_BLOCK) {
            inline_below(n, node->kids[i] = ob_make(ST_BLOCK, &ob_void, statement->where, statement));
        } else {
            ob_node *before = ob_leaf(ST_BLOCK, &ob_void, statement->where);
            n->calls++;
            write_out(n->program, call, before);
            for (ptrdiff_t k = 0; k < arrlen(before->kids); k++)
                arrins(node->kids, (size_t)(i + k), before->kids[k]);
            i--; // what was written out may have calls too
        }
    }
}

void ob_inline_calls(ob_program *program, ob_node *block, bool (*wanted)(const ob_routine *)) {
    inline_below(&(inliner){program, wanted}, block);
}
