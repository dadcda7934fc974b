// A thread takes a block of iterations, its lanes, and runs each statement for all of them in turn. They are
// independent, so any such order is right. Control flow that is the same in all lanes is run once, so an
// inner loop goes over the whole block: this is unroll-and-jam, and on a CPU outer-loop vectorisation.
//
// A variable that differs between lanes becomes an array. A store waits until all lanes have loaded, so a
// compiler needs to know nothing about aliasing to vectorise the lanes, or to put their loads in flight at
// once.
#include "translate/ways.h"

#include <offbench/kernel.h>

enum { MOST_ELEMENTS = 16, VECTOR_LANES = 16, MOST_VECTORS = 4, GPU_BYTES = 1024, CPU_BYTES = 32768 };

// The block along one of the stage's dimensions.
typedef struct side {
    int dimension, lanes;
    ob_variable *lane;
    ob_node *count, *apart; // of the stage's iterations; and how far apart the lanes are, or NULL for 1
    ob_node *left;          // iterations from the first lane on
} side;

typedef struct blocker {
    ob_program *program;
    ob_node *stage;
    ob_block_shape shape;
    side sides[2];                   // rows and columns
    ob_variable **varying, **arrays; // the second has what stands for each of the first, once it is declared
    ob_variable **counters;          // the loop's own variables
    ob_node **counter_values;        // in the current lane
    bool partial, shares_loop, refused;
} blocker;

static bool differs(const blocker *b, ob_node *root) {
    OB_EACH_NODE(node, root) {
        const ob_variable *variable =
            node->kind == EX_VARIABLE || node->kind == ST_DECLARE ? node->variable : NULL;
        if (ob_has(b->varying, variable) || ob_has(b->counters, variable) ||
            ob_is_total(b->stage, variable) || (node->kind == EX_DEREF && ob_use_of(node) & USE_WRITE) ||
            (node->kind == EX_CALL && ob_has_effects(node)))
            return true;
    }
    return false;
}

// Whether all lanes go through it together.
static bool is_shared(const blocker *b, ob_node *node) {
    if (node->kind == ST_BLOCK)
        return true;
    if ((node->kind != ST_FOR && node->kind != ST_IF) || ob_contains(node, ST_BREAK) ||
        ob_contains(node, ST_CONTINUE))
        return false;
    for (int i = 0; i < (node->kind == ST_FOR ? 3 : 1); i++)
        if (node->kids[i] && differs(b, node->kids[i]))
            return false;
    return true;
}

static ptrdiff_t first_statement(const ob_node *node) {
    return node->kind == ST_FOR ? 3 : node->kind == ST_IF;
}

static bool mark_varying(blocker *b, ob_node *body, ob_node *node) {
    bool grew = false;
    if (is_shared(b, node)) {
        for (ptrdiff_t i = first_statement(node); i < arrlen(node->kids); i++)
            grew |= node->kids[i] && mark_varying(b, body, node->kids[i]);
        return grew;
    }
    const bool declares = node->kind == ST_DECLARE;
    if (!differs(b, node) && !(declares && ob_uses(body, node->variable) & USE_ADDRESS))
        return false;
    OB_EACH_OF(variable, ob_free_variables(node))
        grew |= ob_declares(body, variable) && ob_uses(node, variable) & USE_WRITE &&
                ob_add(&b->varying, variable);
    return (declares && ob_add(&b->varying, node->variable)) || grew;
}

static int lanes_of(const blocker *b) {
    return b->shape.rows * b->shape.columns;
}

static ob_node *small(int64_t value, ob_where where) {
    return ob_integer(value, &ob_int, where);
}

// The current lane's copy of element `index`, or of a scalar for NULL. Lanes lie next to each other.
static ob_node *lane_place(const blocker *b, ob_variable *array, ob_node *index, ob_where where) {
    ob_node *row =
        ob_binary("*", &ob_int, ob_reference(b->sides[0].lane, where), small(b->shape.columns, where));
    ob_node *lane = ob_binary("+", &ob_int, row, ob_reference(b->sides[1].lane, where));
    if (index)
        lane = ob_binary("+", &ob_int, lane,
                         ob_binary("*", &ob_int, ob_convert(&ob_int, index), small(lanes_of(b), where)));
    ob_node *address = ob_make(EX_OFFSET, ob_pointer_to(array->type->element), where,
                               ob_reference(array, where), lane, NULL, NULL);
    return ob_make(EX_DEREF, array->type->element, where, address);
}

static ob_variable *declare_lanes(blocker *b, const char *name, const ob_type *type, ob_node *block) {
    const ob_type *element = type->kind == TY_ARRAY ? type->element : type;
    ob_type *all = ob_new(sizeof *all);
    *all = (ob_type){TY_ARRAY, type->bytes * lanes_of(b), element};
    b->refused |= element->kind == TY_ARRAY || type->bytes > MOST_ELEMENTS * element->bytes ||
                  all->bytes > (b->shape.on_gpu ? GPU_BYTES : CPU_BYTES);
    all->extent = ob_integer(all->bytes / element->bytes, &ob_long, block->where);
    ob_variable *array = ob_make_variable(b->program, name, all, block->where);
    arrput(block->kids, ob_declare(array, NULL));
    return array;
}

static void use_lanes(blocker *b, ob_node *root) {
    for (ptrdiff_t i = 0; i < arrlen(b->varying); i++)
        OB_EACH_NODE(node, b->arrays[i] ? root : NULL) {
            if (node->kind != EX_VARIABLE || node->variable != b->varying[i])
                continue;
            ob_node *offset = node->parent, *element = offset->parent;
            if (node->type->kind != TY_ARRAY)
                ob_replace(node, lane_place(b, b->arrays[i], NULL, node->where));
            else if (offset->kind == EX_OFFSET && element->kind == EX_DEREF &&
                     ob_use_of(element) != USE_ADDRESS)
                ob_replace(element, lane_place(b, b->arrays[i], offset->kids[1], node->where));
            else
                b->refused = true;
        }
    for (ptrdiff_t i = 0; i < arrlen(b->counters); i++)
        ob_substitute(root, b->counters[i], b->counter_values[i]);
}

static ob_node *lane_offset(const side *s, ob_node *lane) {
    return ob_times(ob_convert(&ob_long, lane), ob_clone(s->apart));
}

// A GPU unrolls the lanes of a block at the range's edge too, which keeps their variables in registers.
static ob_node *over_side(const blocker *b, const side *s, ob_node *body) {
    const ob_where where = body->where;
    const bool vectors = s == &b->sides[1] && s->lanes > 1 && !b->shape.on_gpu;
    const bool cut = b->partial && s->lanes > 1;
    ob_node *end = small(s->lanes, where);
    const int at_once = (int)ob_clamp(s->lanes / VECTOR_LANES, 1, cut ? 1 : MOST_VECTORS);
    if (cut && !vectors)
        body =
            ob_make(ST_IF, &ob_void, where,
                    ob_binary("<", &ob_int, lane_offset(s, ob_reference(s->lane, where)), ob_clone(s->left)),
                    body, NULL);
    if (cut && vectors)
        end =
            ob_make(EX_CONDITIONAL, &ob_int, where, ob_binary("<", &ob_int, ob_clone(s->left), ob_clone(end)),
                    ob_convert(&ob_int, ob_clone(s->left)), end);
    return ob_counting_loop(s->lane, small(0, where), end, small(1, where), body,
                            vectors ? ob_string("OB_IN_VECTORS(%d, %d)", VECTOR_LANES, at_once)
                                    : "OB_UNROLL");
}

static void for_each_lane(blocker *b, ob_node *statement, ob_node *block) {
    ob_node *body = ob_make(ST_BLOCK, &ob_void, statement->where, statement);
    use_lanes(b, body);
    arrput(block->kids, over_side(b, &b->sides[0], over_side(b, &b->sides[1], body)));
}

static void declare_for_lanes(blocker *b, const ob_node *declaration, ob_node *block) {
    const ob_variable *variable = declaration->variable;
    const ob_where where = declaration->where;
    const ob_node *value = declaration->kids[0];
    ob_variable *array = declare_lanes(b, variable->name, variable->type, block);
    for (ptrdiff_t i = 0; i < arrlen(b->varying); i++)
        b->arrays[i] = b->varying[i] == variable ? array : b->arrays[i];
    if (!value || b->refused)
        return;
    if (variable->type->kind != TY_ARRAY) {
        for_each_lane(b, ob_assign(lane_place(b, array, NULL, where), ob_clone(value)), block);
        return;
    }
    b->refused |= !ob_is_number(array->type->element) || value->kind != EX_LIST;
    for (int64_t i = 0; !b->refused && i < variable->type->bytes / array->type->element->bytes; i++) {
        ob_node *item =
            i < arrlen(value->kids) && value->kids[i] ? ob_clone(value->kids[i]) : small(0, where);
        for_each_lane(b, ob_assign(lane_place(b, array, small(i, where), where), item), block);
    }
}

static bool is_plain_store(const blocker *b, ob_node *node) {
    return node->kind == EX_ASSIGN && node->kids[0]->kind != EX_VARIABLE && ob_is_number(node->type) &&
           (!ob_has(b->varying, ob_root_of(node->kids[0])) ||
            ob_root_of(node->kids[0])->type->kind == TY_POINTER) &&
           !ob_has_effects(node->kids[0]) && !ob_has_effects(node->kids[1]);
}

static void store_for_lanes(blocker *b, const ob_node *store, ob_node *block) {
    const ob_where where = store->where;
    ob_variable *values = declare_lanes(b, "value", store->type, block);
    ob_node *change = ob_clone(store), *work = ob_make(ST_BLOCK, &ob_void, where, change);
    if (*store->text)
        arrins(work->kids, 0, ob_assign(lane_place(b, values, NULL, where), change->kids[0]));
    change->kids[0] = lane_place(b, values, NULL, where);
    for_each_lane(b, work, block);
    for_each_lane(b, ob_assign(ob_clone(store->kids[0]), lane_place(b, values, NULL, where)), block);
}

// Appends to `block` what runs the statement for all lanes.
static void distribute(blocker *b, ob_node *node, ob_node *block) {
    if (node->kind == ST_BLOCK) {
        OB_EACH_OF(kid, node->kids)
            distribute(b, kid, block);
    } else if (!differs(b, node)) {
        arrput(block->kids, ob_clone(node));
    } else if (is_shared(b, node)) {
        ob_node *copy = ob_clone(node);
        for (ptrdiff_t i = first_statement(node); i < arrlen(node->kids) && node->kids[i]; i++)
            distribute(b, node->kids[i], copy->kids[i] = ob_leaf(ST_BLOCK, &ob_void, node->where));
        b->shares_loop |= node->kind == ST_FOR && !ob_is_short(node);
        copy->text = ob_is_short(node) ? "OB_UNROLL" : "";
        arrput(block->kids, copy);
    } else if (node->kind == ST_DECLARE) {
        declare_for_lanes(b, node, block);
    } else if (is_plain_store(b, node)) {
        store_for_lanes(b, node, block);
    } else {
        for_each_lane(b, ob_clone(node), block);
    }
}

// The user's variable in the current lane. Where it goes up by one it is the first lane's plus the lane's
// number, in its own type, which lets a compiler see that neighbouring lanes touch neighbouring elements.
static void add_counter(blocker *b, const side *s, ob_node *first, const ob_node *declaration,
                        ob_node *head) {
    const ob_where where = head->where;
    const ob_variable *index = b->stage->stage->indices[s->dimension];
    ob_variable *variable = declaration->variable;
    ob_node *value = ob_clone(declaration), *lane = ob_reference(s->lane, where);
    bool by_one = ob_is_integer(variable->type) && !s->apart;
    OB_EACH_NODE(node, value)
        by_one &= !ob_is(node, EX_BINARY, "*");
    ob_substitute(value, index, by_one ? first : ob_binary("+", &ob_long, first, lane_offset(s, lane)));
    value = value->kids[0];
    if (by_one) {
        const ob_type *type = variable->type->bytes < ob_int.bytes ? &ob_int : variable->type;
        value =
            ob_convert(variable->type, ob_binary("+", type, ob_keep(b->program, head, variable->name, value),
                                                 ob_convert(type, lane)));
    }
    arrput(b->counters, variable);
    arrput(b->counter_values, value);
}

// Makes the stage count blocks along a side. Returns whether a block has all its lanes there.
static ob_node *cut_side(blocker *b, side *s, ob_draft draft, ob_node *head) {
    const ob_where where = head->where;
    ob_node **count = &b->stage->kids[1 + s->dimension], *lanes = ob_integer(s->lanes, &ob_long, where);
    s->count = *count;
    ob_node *rounded_up =
        ob_binary("+", &ob_long, ob_clone(s->count), ob_integer(s->lanes - 1, &ob_long, where));
    *count = ob_keep(b->program, draft.before, "blocks", ob_binary("/", &ob_long, rounded_up, lanes));
    s->apart = b->shape.on_gpu && s == &b->sides[1] ? ob_clone(*count) : NULL;
    ob_node *number = ob_reference(b->stage->stage->indices[s->dimension], where);
    ob_node *first =
        ob_keep(b->program, head, "first", s->apart ? number : ob_times(number, ob_clone(lanes)));
    s->left =
        ob_keep(b->program, head, "left", ob_binary("-", &ob_long, ob_clone(s->count), ob_clone(first)));
    ob_node *declaration = b->stage->kids[0]->kids[s->dimension];
    add_counter(b, s, first, declaration, head);
    b->refused |= ob_uses(b->stage->kids[0], declaration->variable) & (USE_WRITE | USE_ADDRESS);
    b->stage->kids[0]->kids[s->dimension] = ob_leaf(ST_BLOCK, &ob_void, where);
    return ob_binary("<", &ob_int, lane_offset(s, small(s->lanes - 1, where)), ob_clone(s->left));
}

bool ob_make_blocks(ob_draft draft, ob_block_shape shape, bool *shares_loop) {
    const int last = draft.stage->stage->rank - 1;
    const ob_where where = draft.stage->where;
    blocker b = {
        draft.program, draft.stage, shape, {{last ? last - 1 : 0, shape.rows}, {last, shape.columns}}};
    ob_node *head = ob_leaf(ST_BLOCK, &ob_void, where), *body = draft.stage->kids[0],
            *whole = small(1, where);
    if (last == 0 && shape.rows > 1 && shape.columns > 1)
        return false;
    for (side *s = b.sides; s < b.sides + 2; s++) {
        s->lane = ob_make_variable(b.program, "lane", &ob_int, where);
        if (s->lanes > 1)
            whole = ob_binary("&&", &ob_int, whole, cut_side(&b, s, draft, head));
    }
    while (mark_varying(&b, body, body))
        continue;
    ob_node *versions[2];
    for (int i = 0; i < 2; i++) {
        b.arrays = ob_new((arrlenu(b.varying) + 1) * sizeof(ob_variable *));
        b.partial = i == 1;
        distribute(&b, body, versions[i] = ob_leaf(ST_BLOCK, &ob_void, where));
    }
    arrput(head->kids, ob_make(ST_IF, &ob_void, where, whole, versions[0], versions[1]));
    draft.stage->kids[0] = head;
    *shares_loop = b.shares_loop;
    return !b.refused;
}
