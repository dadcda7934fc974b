// Control flow for a block's lanes. What is the same in all of them is run once. What differs is run by each
// lane for itself; or on a CPU, if that would keep a loop or a call of the maths library out of vectors, by
// all under a mask.
#include "translate/ways/blocks.h"

typedef enum handling { ONCE, SHARED, MASKED, JUMP, BY_EACH } handling;

static ptrdiff_t first_statement(const ob_node *node) {
    return node->kind == ST_FOR ? 3 : node->kind == ST_IF;
}

static ob_node *body_of(const ob_node *loop) {
    return loop->kids[first_statement(loop)];
}

// Whether it has such a jump for a loop round it.
static bool has_jump(const ob_node *node, ob_node_kind kind) {
    if (!node || node->kind == ST_FOR || node->kind == ST_DO)
        return false;
    bool found = node->kind == kind;
    OB_EACH_OF(kid, node->kids)
        found = found || has_jump(kid, kind);
    return found;
}

static bool jumps(const ob_node *node) {
    return has_jump(node, ST_BREAK) || has_jump(node, ST_CONTINUE);
}

// A call of the maths library, or the index of a contribution to an array.
static bool has_vector_work(ob_node *root) {
    OB_EACH_NODE(node, root)
        if (ob_has_vector_form(node) || node->contributes)
            return true;
    return false;
}

// Each lane's contributions to one row of an array are better made together.
static bool contributes_row(const ob_node *node) {
    const ob_node *only = node->kind == ST_FOR ? body_of(node) : NULL;
    only = only && only->kind == ST_BLOCK && arrlen(only->kids) == 1 ? only->kids[0] : only;
    return only && only->contributes;
}

static handling handling_of(const ob_blocker *b, ob_node *node) {
    const bool loops = node->kind == ST_FOR || node->kind == ST_DO;
    if (node->kind == ST_BREAK || node->kind == ST_CONTINUE)
        return JUMP;
    if (node->kind == ST_BLOCK)
        return SHARED;
    if (!jumps(node) && !ob_differs(b, node))
        return ONCE;
    if (contributes_row(node) && !b->shape.on_gpu)
        return BY_EACH;
    bool alike = node->kind == ST_IF || (node->kind == ST_FOR && !jumps(body_of(node)));
    for (ptrdiff_t i = 0; alike && i < first_statement(node); i++)
        alike = !node->kids[i] || !ob_differs(b, node->kids[i]);
    if (alike)
        return SHARED;
    return (loops || node->kind == ST_IF) && !b->shape.on_gpu && b->shape.rows == 1 &&
                   (jumps(node) || ob_has_long_loop(node) || has_vector_work(node))
               ? MASKED
               : BY_EACH;
}

static bool add_varying(ob_blocker *b, ob_variable *variable) {
    if (ob_find_varying(b, variable))
        return false;
    arrput(b->varying, ((ob_varying){variable}));
    return true;
}

static bool mark_written(ob_blocker *b, ob_node *node) {
    bool grew = node && node->kind == ST_DECLARE && add_varying(b, node->variable);
    OB_EACH_OF(variable, ob_free_variables(node))
        grew |= ob_declares(b->stage->kids[0], variable) && ob_uses(node, variable) & USE_WRITE &&
                add_varying(b, variable);
    return grew;
}

static bool mark(ob_blocker *b, ob_node *node);

static bool mark_under_mask(ob_blocker *b, ob_node *node, ob_node *scope) {
    ob_mask mask = {b->mask, scope};
    b->mask = &mask;
    const bool grew = mark(b, node);
    b->mask = mask.outer;
    return grew;
}

static bool mark(ob_blocker *b, ob_node *node) {
    if (!node)
        return false;
    const handling how = handling_of(b, node);
    ob_node *const *kids = node->kids;
    bool grew = false;
    if (how == BY_EACH ||
        (node->kind == ST_DECLARE && ob_uses(b->stage->kids[0], node->variable) & USE_ADDRESS))
        return mark_written(b, node);
    for (ptrdiff_t i = first_statement(node); how == SHARED && i < arrlen(kids); i++)
        grew |= mark(b, kids[i]);
    if (how != MASKED)
        return grew;
    if (node->kind == ST_IF)
        return (int)mark_written(b, kids[0]) | mark_under_mask(b, kids[1], kids[1]) |
               mark_under_mask(b, kids[2], kids[2]);
    ob_node *body = body_of(node);
    if (node->kind == ST_FOR)
        grew = (int)mark(b, kids[0]) | mark_under_mask(b, kids[2], node);
    return (int)grew | mark_written(b, kids[1]) |
           mark_under_mask(b, body, has_jump(body, ST_CONTINUE) ? body : node);
}

void ob_mark_varying(ob_blocker *b, ob_node *body) {
    while (mark(b, body))
        continue;
}

static ob_node *in_lane(const ob_blocker *b, const ob_mask *mask, ob_where where) {
    return ob_lane_place(b, mask->array, NULL, where);
}

static ob_node *truth_of(const ob_node *condition) {
    ob_node *copy = ob_clone(condition);
    if (ob_is(copy, EX_BINARY, "< <= > >= == != && ||") || ob_is(copy, EX_UNARY, "!"))
        return copy;
    return ob_convert(ob_scalar_type(TY_BOOL, 1), copy);
}

// A mask within the present one, for the lanes in which `condition` holds; or in which they all do, for NULL.
static ob_mask narrow(ob_blocker *b, ob_node *condition, ob_node *scope, ob_node *block) {
    ob_mask mask = {b->mask, scope}, *outer = b->mask;
    b->mask = &mask; // so that it starts as zeros
    mask.array = ob_declare_lanes(b, "takes_part", &ob_int, block);
    b->mask = outer;
    ob_variable *holds = ob_make_variable(b->program, "takes_part", &ob_int, scope->where);
    arrput(b->varying, ((ob_varying){holds}));
    arrput(arrlast(b->varying).arrays, mask.array);
    ob_run_in_lanes(b,
                    ob_assign(ob_reference(holds, scope->where),
                              condition ? condition : ob_integer(1, &ob_int, scope->where)),
                    block);
    return mask;
}

static ob_node *variable_of(const ob_blocker *b, const ob_mask *mask, ob_where where) {
    OB_EACH_OF(v, b->varying)
        if (v.arrays && v.arrays[0] == mask->array)
            return ob_reference(v.variable, where);
    return NULL;
}

static ob_node *any_lane(const ob_mask *mask, ob_where where) {
    ob_node *test = ob_macro("OB_ANY_LANE", &ob_int, where);
    arrput(test->kids, ob_reference(mask->array, where));
    return test;
}

static ob_node *negation(ob_node *condition) {
    ob_node *node = ob_make(EX_UNARY, &ob_int, condition->where, condition);
    node->text = "!";
    return node;
}

static void distribute_under(ob_blocker *b, ob_mask *mask, ob_node *node, ob_node *block) {
    ob_mask *outer = b->mask;
    b->mask = mask;
    if (node)
        ob_distribute(b, node, block);
    b->mask = outer;
}

// Appends a block that is left out if no lane takes part, and returns it.
static ob_node *if_any(const ob_mask *mask, ob_node *block) {
    ob_node *inner = ob_leaf(ST_BLOCK, &ob_void, block->where);
    arrput(block->kids, ob_make(ST_IF, &ob_void, block->where, any_lane(mask, block->where), inner, NULL));
    return inner;
}

static void masked_choice(ob_blocker *b, ob_node *node, ob_node *block) {
    ob_mask masks[2] = {narrow(b, truth_of(node->kids[0]), node->kids[1], block)};
    if (node->kids[2])
        masks[1] = narrow(b, negation(in_lane(b, masks, node->where)), node->kids[2], block);
    for (int i = 0; i < 2 && node->kids[1 + i]; i++)
        distribute_under(b, &masks[i], node->kids[1 + i],
                         jumps(node->kids[1 + i]) && !ob_has_long_loop(node) && !has_vector_work(node)
                             ? block
                             : if_any(&masks[i], block));
}

// Lanes drop out as their conditions fail, and the loop ends when none is left.
static void test_lanes(ob_blocker *b, ob_mask *running, const ob_node *condition, ob_node *block) {
    const ob_where where = block->where;
    ob_mask *outer = b->mask;
    b->mask = running;
    if (condition)
        ob_run_in_lanes(b, ob_assign(variable_of(b, running, where), truth_of(condition)), block);
    b->mask = outer;
    arrput(block->kids, ob_make(ST_IF, &ob_void, where, negation(any_lane(running, where)),
                                ob_leaf(ST_BREAK, &ob_void, where), NULL));
}

static void masked_loop(ob_blocker *b, ob_node *loop, ob_node *block) {
    const ob_where where = loop->where;
    ob_node *body = body_of(loop), *turn = ob_leaf(ST_BLOCK, &ob_void, where);
    if (loop->kind == ST_DO && !has_jump(body, ST_BREAK) && loop->kids[1]->kind == EX_INTEGER &&
        !loop->kids[1]->integer) {
        ob_mask once = narrow(b, NULL, body, block); // it is only there for `continue`
        once.outer = &(ob_mask){.of_loop = true};
        distribute_under(b, &once, body, block);
        return;
    }
    if (loop->kind == ST_FOR && loop->kids[0])
        ob_distribute(b, loop->kids[0], block);
    ob_mask running = narrow(b, NULL, loop, block), going = running, *outer = b->mask;
    running.of_loop = true;
    if (loop->kind == ST_FOR)
        test_lanes(b, &running, loop->kids[1], turn);
    b->mask = &running;
    if (has_jump(body, ST_CONTINUE))
        going = narrow(b, NULL, body, turn);
    b->mask = outer;
    distribute_under(b, has_jump(body, ST_CONTINUE) ? &going : &running, body, turn);
    if (loop->kind == ST_FOR)
        distribute_under(b, &running, loop->kids[2], turn);
    else
        test_lanes(b, &running, loop->kids[1], turn);
    arrput(block->kids, ob_make(ST_FOR, &ob_void, where, NULL, NULL, NULL, turn));
    b->gains.masks_loop = true;
}

static void leave(ob_blocker *b, const ob_node *jump, ob_node *block) {
    ob_node *clear = ob_leaf(ST_BLOCK, &ob_void, jump->where);
    for (const ob_mask *mask = b->mask; mask; mask = mask->of_loop ? NULL : mask->outer)
        if (!mask->of_loop || jump->kind == ST_BREAK)
            arrput(clear->kids,
                   ob_assign(variable_of(b, mask, jump->where), ob_integer(0, &ob_int, jump->where)));
    ob_for_each_lane(b, clear, block);
}

static void shared(ob_blocker *b, ob_node *node, ob_node *block) {
    bool has_jumped = false;
    OB_EACH_OF(statement, node->kind == ST_BLOCK ? node->kids : NULL) {
        if (has_jumped &&
            ob_has_long_loop(statement)) // which might never end if no lane is meant to reach it
            block = if_any(b->mask, block), has_jumped = false;
        ob_distribute(b, statement, block);
        has_jumped |= jumps(statement);
    }
    if (node->kind == ST_BLOCK)
        return;
    ob_node *copy = ob_clone(node);
    for (ptrdiff_t i = first_statement(node); i < arrlen(node->kids) && node->kids[i]; i++)
        ob_distribute(b, node->kids[i], copy->kids[i] = ob_leaf(ST_BLOCK, &ob_void, node->where));
    b->gains.shares_loop |= node->kind == ST_FOR && !ob_is_short(node);
    copy->text = strcmp(node->text, "OB_UNROLL_ON_GPU") == 0 ? node->text
                 : ob_is_short(node)                         ? "OB_UNROLL"
                                                             : "";
    arrput(block->kids, copy);
}

void ob_distribute(ob_blocker *b, ob_node *node, ob_node *block) {
    switch (handling_of(b, node)) {
    case ONCE: arrput(block->kids, ob_clone(node)); break;
    case SHARED: shared(b, node, block); break;
    case MASKED: (node->kind == ST_IF ? masked_choice : masked_loop)(b, node, block); break;
    case JUMP: leave(b, node, block); break;
    default:
        if (contributes_row(node) && !b->shape.on_gpu)
            node->text = "OB_IN_VECTORS(4, 1)"; // a compiler's own choice leaves a short row scalar
        ob_run_in_lanes(b, node, block);
    }
}
