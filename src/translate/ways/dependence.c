// What a loop within a stage's body reads and writes, and whether its iterations depend on each other.
#include "translate/ways/ways.h"

enum { SHORT_LOOP = 8 };

static void list_accesses(ob_node *root, ob_node *loop, ob_touch **list) {
    OB_EACH_NODE(node, root) {
        const unsigned use = ob_use_of(node);
        const bool named = node->kind == EX_VARIABLE && !ob_is_address(node->type);
        if (node->kind == EX_CALL)
            list_accesses(node->routine->body, loop, list);
        if ((node->kind != EX_DEREF && !named) || !(use & (USE_READ | USE_WRITE)))
            continue;
        ob_touch access = {root == loop ? node : NULL, NULL, (use & USE_WRITE) != 0};
        OB_EACH_OF(home, ob_homes_of(node))
            if ((!named || home->in_memory) && !ob_declares(loop, home))
                arrput(access.homes, home);
        if (access.homes && !(node->parent && node->parent->contributes))
            arrput(*list, access);
    }
}

ob_touch *ob_accesses_in(ob_node *loop) {
    ob_touch *list = NULL;
    list_accesses(loop, loop, &list);
    return list;
}

bool ob_may_overlap(const ob_touch *a, const ob_touch *b) {
    OB_EACH_OF(home, a->homes)
        if (ob_has(b->homes, home))
            return true;
    return false;
}

bool ob_is_written(ob_touch *accesses, const ob_node *place) {
    const ob_touch load = {NULL, ob_homes_of(place)};
    OB_EACH_OF(access, accesses)
        if (access.writes && ob_may_overlap(&access, &load))
            return true;
    return false;
}

bool ob_contains(ob_node *root, ob_node_kind kind) {
    OB_EACH_NODE(node, root)
        if (node->kind == kind)
            return true;
    return false;
}

// An array's name stays the same, whatever happens to its elements.
static bool changes(ob_node *root, const ob_variable *variable) {
    return variable->type->kind != TY_ARRAY && ob_uses(root, variable) & (USE_WRITE | USE_ADDRESS);
}

static bool is_written_through_pointer(ob_node *loop, const ob_variable *variable) {
    OB_EACH_NODE(node, variable->written && variable->type->kind != TY_ARRAY ? loop : NULL)
        if (node->kind == EX_DEREF && ob_use_of(node) & USE_WRITE && ob_has(ob_homes_of(node), variable))
            return true;
    return false;
}

bool ob_is_invariant(ob_node *value, ob_node *loop) {
    OB_EACH_NODE(node, value) {
        if (node->kind == EX_CALL || node->kind == EX_ASSIGN || node->kind == EX_INCREMENT ||
            node->kind == EX_ATOMIC)
            return false;
        if (node->kind == EX_VARIABLE &&
            (ob_declares(loop, node->variable) || changes(loop, node->variable) ||
             is_written_through_pointer(loop, node->variable)))
            return false;
        const bool in_memory =
            node->kind == EX_DEREF || (node->kind == EX_VARIABLE && node->variable->in_memory);
        if (!in_memory || ob_use_of(node) == USE_ADDRESS)
            continue;
        OB_EACH_OF(home, ob_homes_of(node))
            if (ob_declares(loop, home) || changes(loop, home))
                return false;
        if (ob_is_written(ob_accesses_in(loop), node))
            return false;
    }
    return true;
}

bool ob_is_counted(ob_node *loop) {
    if (loop->kind != ST_FOR || !ob_loop_variable(loop) || loop->kids[0]->kind != ST_DECLARE)
        return false;
    const ob_variable *variable = ob_loop_variable(loop);
    ob_node *test = loop->kids[1], *step = loop->kids[2], *body = loop->kids[3];
    if (!ob_is_integer(variable->type) || !ob_is(test, EX_BINARY, "< <= > >=") ||
        !ob_is_variable(test->kids[0], variable) || !ob_is_integer(test->kids[1]->type) || !step ||
        step->kind != EX_INCREMENT || !ob_is_variable(step->kids[0], variable) ||
        (step->integer > 0) != (*test->text == '<') || changes(body, variable) ||
        ob_has_effects(loop->kids[0]->kids[0]))
        return false;
    OB_EACH_NODE(node, body)
        if (node->kind == ST_BREAK || (node->kind == EX_ATOMIC && !node->contributes) ||
            (node->kind == EX_CALL && ob_has_effects(node)))
            return false;
    return ob_is_invariant(test->kids[1], loop);
}

bool ob_is_short(ob_node *loop) {
    const ob_node *test = loop->kind == ST_FOR ? loop->kids[1] : NULL;
    const ob_node *bound = test && ob_is(test, EX_BINARY, "< <=") ? ob_uncast(test->kids[1]) : NULL;
    return bound && bound->kind == EX_INTEGER && bound->integer <= SHORT_LOOP;
}

bool ob_has_long_loop(ob_node *root) {
    OB_EACH_NODE(node, root)
        if ((node->kind == ST_FOR && !ob_is_short(node)) ||
            (node->kind == ST_DO && ob_uncast(node->kids[1])->kind != EX_INTEGER))
            return true;
    return false;
}

// A compiler does better with a square than any call.
bool ob_has_vector_form(const ob_node *node) {
    if (node->kind != EX_LIBRARY || node->library != LIB_ROUNDED)
        return ob_is(node, EX_LIBRARY, "ob_reciprocal_root");
    const char *stem =
        ob_string("%.*s", (int)strlen(node->text) - (node->type->bytes == sizeof(float)), node->text);
    const ob_node *last = ob_uncast(arrlast(node->kids));
    return ob_among(
               stem,
               "exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot sin cos tan asin acos atan atan2 "
               "sinh cosh tanh asinh acosh atanh erf erfc") &&
           !(strcmp(stem, "pow") == 0 && last->kind <= EX_REAL && last->real + (double)last->integer == 2);
}

// Of an integer or an address. With `moves` it must also differ in each iteration.
static bool is_linear(ob_node *value, ob_node *loop, bool moves) {
    const ob_variable *variable = ob_loop_variable(loop);
    ob_node *const *kids = value->kids;
    if (!ob_mentions(value, variable))
        return !moves && ob_is_invariant(value, loop);
    if (value->kind == EX_VARIABLE)
        return true;
    if (value->kind == EX_CAST)
        return kids[0]->type->kind != TY_FLOATING && value->type->kind != TY_FLOATING &&
               (ob_is_address(value->type) || value->type->bytes >= kids[0]->type->bytes) &&
               is_linear(kids[0], loop, moves);
    if (value->kind == EX_DEREF || value->kind == EX_MEMBER) // a row or a struct, which is never loaded
        return ob_use_of(value) == USE_ADDRESS && is_linear(kids[0], loop, moves);
    if (value->kind != EX_OFFSET && !ob_is(value, EX_BINARY, "+ - *"))
        return false;
    const int moving = ob_mentions(kids[1], variable);
    const ob_node *other = ob_uncast(kids[!moving]);
    if (value->kind == EX_OFFSET && kids[2] && !ob_is_invariant(kids[2], loop))
        return false;
    if (*value->text == '*' && moves && (other->kind != EX_INTEGER || other->integer == 0))
        return false;
    return is_linear(kids[moving], loop, moves) &&
           (moves || *value->text == '*' ? ob_is_invariant(kids[!moving], loop)
                                         : is_linear(kids[!moving], loop, false));
}

bool ob_is_strided(ob_node *place, ob_node *loop) {
    return place && place->kind == EX_DEREF && is_linear(place->kids[0], loop, false);
}

static bool has_term(ob_node *sum, const ob_variable *variable) {
    sum = ob_uncast(sum);
    if (sum->kind == EX_OFFSET || ob_is(sum, EX_BINARY, "+ -"))
        return has_term(sum->kids[0], variable) ||
               ((sum->kind != EX_OFFSET || !sum->kids[2]) && has_term(sum->kids[1], variable));
    return ob_is_variable(sum, variable);
}

bool ob_moves_along(ob_node *place, const ob_variable *variable) {
    return place && place->kind == EX_DEREF && has_term(place->kids[0], variable);
}

bool ob_stay_within_iteration(const ob_touch *a, const ob_touch *b, ob_node *loop) {
    return a->place && a->place->kind == EX_DEREF && ob_alike(a->place, b->place) &&
           is_linear(a->place->kids[0], loop, true);
}

ob_variable **ob_carried_by(ob_node *loop, ob_node *stage) {
    ob_variable **carried = NULL;
    OB_EACH_OF(variable, ob_free_variables(loop))
        if (changes(loop, variable) && !ob_is_total(stage, variable))
            ob_add(&carried, variable);
    OB_EACH_OF(access, ob_accesses_in(loop))
        OB_EACH_OF(home, access.homes)
            if (access.writes && ob_declares(stage->kids[0], home))
                ob_add(&carried, home);
    return carried;
}

// A sum that may be fused already differs between right builds. Any other may come to differ only where no
// decision could hang on its last bits.
static bool may_differ(const ob_program *program, const ob_node *statement) {
    const ob_node *sum = *statement->text || statement->kind != EX_ASSIGN ? statement : statement->kids[1];
    return !program->decides ||
           (!program->unfusable.file && (sum->kind == EX_ASSIGN || sum->kind == EX_BINARY) &&
            (statement->reordered || sum->kids[0]->fusable || sum->kids[1]->fusable));
}

bool ob_is_reorderable(const ob_program *program, ob_node *loop, const ob_variable *variable,
                       ob_operator *operation) {
    ob_update *updates = NULL;
    const ob_type *type = ob_flat(variable->type);
    if (!ob_is_number(type) || type->kind == TY_BOOL || !ob_only_updates(loop, variable, operation, &updates))
        return false;
    OB_EACH_OF(access, ob_accesses_in(loop))
        if (ob_has(access.homes, variable) && (!access.place || ob_root_of(access.place) != variable))
            return false;
    OB_EACH_OF(update, updates)
        if (type->kind == TY_FLOATING && *operation <= OP_PRODUCT &&
            (update.statement->kind != EX_ASSIGN || !may_differ(program, update.statement)))
            return false;
    // A minimum or maximum of wider values depends on the order in which they are narrowed.
    OB_EACH_OF(update, updates)
        if ((*operation == OP_MIN || *operation == OP_MAX) &&
            (update.value->type->bytes != type->bytes || update.value->type->kind != type->kind))
            return false;
    return *operation <= OP_XOR;
}

void ob_allow_reordering(ob_node *loop, const ob_variable *variable) {
    ob_update *updates = NULL;
    ob_operator operation = OP_SUM;
    (void)ob_only_updates(loop, variable, &operation, &updates);
    OB_EACH_OF(update, updates) {
        ob_node *original = update.statement->original;
        if (original && operation <= OP_PRODUCT && original->type->kind == TY_FLOATING)
            original->reordered |= !ob_is(original, EX_ASSIGN, "+ -") || !original->kids[1]->fusable;
    }
}
