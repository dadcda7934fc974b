// A variable that differs between lanes becomes an array. A store waits until all lanes have loaded, so a
// compiler needs to know nothing about aliasing to vectorise the lanes, or to put their loads in flight at
// once.
#include "translate/ways/blocks.h"

#include <offbench/kernel.h>

enum { MOST_ELEMENTS = 16, VECTOR_LANES = 16, MOST_VECTORS = 4, GPU_BYTES = 1024, CPU_BYTES = 32768 };

static ob_node *small(int64_t value, ob_where where) {
    return ob_integer(value, &ob_int, where);
}

static int lanes_of(const ob_blocker *b) {
    return b->shape.rows * b->shape.columns;
}

ob_varying *ob_find_varying(const ob_blocker *b, const ob_variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(b->varying); i++)
        if (b->varying[i].variable == variable)
            return &b->varying[i];
    return NULL;
}

static bool is_own_memory(const ob_blocker *b, const ob_node *place) {
    const ob_variable *root = ob_root_of(place);
    return root && root->type->kind == TY_ARRAY && (root->is_aligned || root->is_shared) &&
           !ob_declares(b->stage->kids[0], root);
}

// Whether it could go wrong in a lane that doesn't take part.
static bool is_risky(const ob_blocker *b, const ob_node *node) {
    if (node->kind == EX_CALL)
        OB_EACH_NODE(inner, node->routine->body)
            if (is_risky(b, inner) || inner->kind == ST_FOR || inner->kind == ST_DO)
                return true;
    return (node->kind == EX_DEREF && !is_own_memory(b, node)) ||
           (node->kind == EX_LIBRARY && node->library == LIB_STOP) ||
           ((ob_is(node, EX_BINARY, "/ %") || ob_is(node, EX_ASSIGN, "/ %")) && ob_is_integer(node->type) &&
            ob_uncast(node->kids[1])->kind != EX_INTEGER);
}

bool ob_differs(const ob_blocker *b, ob_node *root) {
    OB_EACH_NODE(node, root) {
        const ob_variable *variable =
            node->kind == EX_VARIABLE || node->kind == ST_DECLARE ? node->variable : NULL;
        const bool writes = ob_use_of(node) & USE_WRITE;
        if (variable && (ob_find_varying(b, variable) || ob_is_total(b->stage, variable) ||
                         variable == b->sides[0].counter || variable == b->sides[1].counter ||
                         variable == b->sides[0].lane || variable == b->sides[1].lane))
            return true;
        if ((node->kind == EX_DEREF && writes) || (node->kind == EX_CALL && ob_has_effects(node)))
            return true;
        if (b->mask && (is_risky(b, node) || (variable && writes && !ob_declares(b->mask->scope, variable))))
            return true;
    }
    return false;
}

// Lanes lie next to each other.
ob_node *ob_lane_place(const ob_blocker *b, ob_variable *array, ob_node *index, ob_where where) {
    ob_node *lane = ob_reference(b->sides[b->shape.columns > 1].lane, where);
    if (b->shape.rows > 1 && b->shape.columns > 1)
        lane = ob_binary(
            "+", &ob_int,
            ob_binary("*", &ob_int, ob_reference(b->sides[0].lane, where), small(b->shape.columns, where)),
            lane);
    if (index)
        lane =
            ob_binary("+", &ob_int,
                      ob_binary("*", &ob_int, ob_convert(&ob_int, index), small(lanes_of(b), where)), lane);
    return ob_element(array, lane);
}

static bool is_open(const ob_blocker *b, const ob_node *block) {
    return arrlen(block->kids) && arrlast(block->kids) == b->open.loop;
}

// A CPU works on lanes that don't take part too, and so does a GPU's crew, so they start as zeros. A GPU's
// assembler would also keep a register that isn't always set through all the loops round it.
ob_variable *ob_declare_lanes(ob_blocker *b, const char *name, const ob_type *type, ob_node *block) {
    const ob_type *element = type->kind == TY_ARRAY ? type->element : type;
    b->refused |= element->kind == TY_ARRAY || !type->bytes || type->bytes > MOST_ELEMENTS * element->bytes ||
                  type->bytes * lanes_of(b) > (b->shape.on_gpu ? GPU_BYTES : CPU_BYTES);
    const int64_t count = b->refused ? 1 : type->bytes / element->bytes * lanes_of(b);
    ob_variable *array = ob_make_array(b->program, name, element, ob_integer(count, &ob_long, block->where));
    array->is_aligned = !b->shape.on_gpu;
    const bool zeroed = b->shape.on_gpu ? b->partial : b->mask || (b->partial && b->panels);
    const size_t at = arrlenu(block->kids) - is_open(b, block);
    arrins(block->kids, at, ob_declare(array, zeroed ? ob_leaf(EX_LIST, array->type, block->where) : NULL));
    return array;
}

static ob_node *member(ob_variable *record, ptrdiff_t field, ob_where where) {
    ob_node *node = ob_make(EX_MEMBER, record->type->fields[field].type, where, ob_reference(record, where));
    node->integer = field;
    return node;
}

// The statement works on a variable of its own, which is loaded before it and stored after it. What it does
// under a condition then becomes a choice between values, which stay in registers.
static void keep_in_variable(ob_blocker *b, const ob_varying *v, ob_node *body) {
    const ob_where where = body->where;
    const bool written = ob_uses(body, v->variable) & USE_WRITE,
               is_record = v->variable->type->kind == TY_RECORD;
    ob_variable *own = ob_copy_variable(b->program, v->variable);
    ob_substitute(body, v->variable, ob_reference(own, where));
    ob_node *value = ob_leaf(EX_LIST, own->type, where);
    for (ptrdiff_t i = 0; i < arrlen(v->arrays); i++) {
        arrput(value->kids, ob_lane_place(b, v->arrays[i], NULL, where));
        if (written)
            arrput(body->kids, ob_assign(ob_lane_place(b, v->arrays[i], NULL, where),
                                         is_record ? member(own, i, where) : ob_reference(own, where)));
    }
    arrins(body->kids, 0, ob_declare(own, is_record ? value : value->kids[0]));
}

static bool is_split(const ob_blocker *b, const ob_variable *variable) {
    bool split = variable->type->kind == TY_RECORD && !b->shape.on_gpu &&
                 !(ob_uses(b->stage->kids[0], variable) & USE_ADDRESS) &&
                 arrlen(variable->type->fields) <= MOST_ELEMENTS;
    OB_EACH_OF(field, variable->type->fields)
        split &= ob_is_number(field.type);
    return split;
}

static void use_lanes_of(ob_blocker *b, const ob_varying *v, ob_node *body) {
    const ob_variable *variable = v->variable;
    if (is_split(b, variable) ||
        (!b->shape.on_gpu && variable->type->kind != TY_RECORD && ob_contains(body, ST_IF) &&
         ob_uses(body, variable) & USE_WRITE && !(ob_uses(b->stage->kids[0], variable) & USE_ADDRESS))) {
        keep_in_variable(b, v, body);
        return;
    }
    OB_EACH_NODE(node, body) {
        if (node->kind != EX_VARIABLE || node->variable != variable)
            continue;
        ob_node *offset = node->parent, *element = offset->parent;
        if (node->type->kind != TY_ARRAY)
            ob_replace(node, ob_lane_place(b, v->arrays[0], NULL, node->where));
        else if (offset->kind == EX_OFFSET && element->kind == EX_DEREF && ob_use_of(element) != USE_ADDRESS)
            ob_replace(element, ob_lane_place(b, v->arrays[0], offset->kids[1], node->where));
        else
            b->refused = true;
    }
}

static ob_node *lanes_there(const ob_side *s) {
    ob_node *all = small(s->lanes, s->left->where);
    return ob_make(EX_CONDITIONAL, &ob_int, all->where,
                   ob_binary("<", &ob_int, ob_clone(s->left), ob_clone(all)),
                   ob_convert(&ob_int, ob_clone(s->left)), all);
}

// A GPU unrolls the lanes of a block at the range's edge too, which keeps their variables in registers.
static ob_node *over_side(const ob_blocker *b, const ob_side *s, bool cut, ob_node *body) {
    const ob_where where = body->where;
    const bool vectors = s == &b->sides[1] && !b->shape.on_gpu;
    if (s->lanes == 1)
        return body;
    const int width = (int)ob_min(s->lanes, VECTOR_LANES),
              at_once = (int)ob_clamp(s->lanes / width, 1, cut ? 1 : MOST_VECTORS);
    ob_node *offset = ob_times(ob_convert(&ob_long, ob_reference(s->lane, where)), ob_clone(s->apart));
    if (cut && !vectors)
        body =
            ob_make(ST_IF, &ob_void, where, ob_binary("<", &ob_int, offset, ob_clone(s->left)), body, NULL);
    OB_EACH_NODE(node, vectors ? body : NULL)
        if (node->contributes)
            return ob_counting_loop(s->lane, small(0, where), cut ? lanes_there(s) : small(s->lanes, where),
                                    small(1, where), body, ob_contains(body, ST_FOR) ? "" : "OB_IN_TURN");
    return ob_counting_loop(s->lane, small(0, where),
                            cut && vectors ? lanes_there(s) : small(s->lanes, where), small(1, where), body,
                            !vectors ? "OB_UNROLL"
                            : cut    ? ob_string("OB_IN_MASKED_VECTORS(%d)", width)
                                     : ob_string("OB_IN_VECTORS(%d, %d)", width, at_once));
}

// Whether it can run in the lanes that a block lacks, as a repeat of the last row: it changes only their own
// variables, and what it loads by the column lies in a panel.
static bool fills_block(const ob_blocker *b, ob_node *statement) {
    OB_EACH_NODE(node, statement) {
        const bool loads = node->kind == EX_DEREF && ob_use_of(node) == USE_READ;
        bool by_column = false;
        OB_EACH_OF(variable, loads ? ob_free_variables(node) : NULL)
            by_column |= variable == b->sides[1].counter || ob_find_varying(b, variable);
        if ((is_risky(b, node) && (!loads || by_column || b->shape.on_gpu)) || node->kind == ST_FOR ||
            node->kind == ST_DO || node->kind == ST_IF || node->kind == EX_CONDITIONAL ||
            ob_is(node, EX_BINARY, "&& ||") ||
            (node->kind == EX_VARIABLE && ob_is_total(b->stage, node->variable)))
            return false;
    }
    return b->panels && !b->mask && (!b->shape.on_gpu || b->shape.in_crews);
}

// Statements that surely vectorise, and change only the lanes' own variables, share a loop on a CPU.
static bool can_join(const ob_blocker *b, ob_node *statement) {
    OB_EACH_NODE(node, statement) {
        const ob_variable *root = node->kind == EX_DEREF ? ob_root_of(node) : NULL;
        const bool own =
            root && root->type->kind == TY_ARRAY && (is_own_memory(b, node) || ob_find_varying(b, root));
        if (node->kind == ST_FOR || node->kind == ST_DO || node->kind == EX_CALL || node->contributes ||
            (node->kind == EX_LIBRARY && node->library >= LIB_ROUNDED) ||
            (node->kind == EX_DEREF && !own && ob_use_of(node) != USE_READ) ||
            (node->kind == EX_VARIABLE && ob_is_total(b->stage, node->variable)))
            return false;
    }
    return !b->shape.on_gpu;
}

void ob_for_each_lane(ob_blocker *b, ob_node *statement, ob_node *block) {
    const ob_where where = statement->where;
    const bool repeats = b->partial && fills_block(b, statement), cut = b->partial && !repeats;
    const bool joins = can_join(b, statement);
    if (b->mask)
        statement =
            ob_make(ST_IF, &ob_void, where, ob_lane_place(b, b->mask->array, NULL, where), statement, NULL);
    ob_node *body = ob_make(ST_BLOCK, &ob_void, where, statement);
    OB_EACH_OF(v, b->varying)
        if (v.arrays && ob_mentions(body, v.variable))
            use_lanes_of(b, &v, body);
    for (const ob_side *s = b->sides; s < b->sides + 2; s++) {
        ob_node *value = ob_make(ST_BLOCK, &ob_void, where, ob_clone(s->value));
        if (repeats && s == b->sides && s->counter && !b->shape.on_gpu) {
            ob_node *last = ob_macro("ob_min", &ob_long, where);
            arrput(last->kids, ob_reference(s->lane, where));
            arrput(last->kids, ob_binary("-", &ob_long, ob_clone(s->left), ob_integer(1, &ob_long, where)));
            ob_substitute(value, s->lane, ob_convert(&ob_int, last));
        }
        if (s->counter)
            ob_substitute(body, s->counter, value->kids[0]);
    }
    if (joins && is_open(b, block) && b->open.cut == cut) {
        arrput(b->open.body->kids, body);
        return;
    }
    body = ob_make(ST_BLOCK, &ob_void, where, body);
    arrput(block->kids, over_side(b, &b->sides[0], cut, over_side(b, &b->sides[1], cut, body)));
    b->open.loop = joins ? arrlast(block->kids) : NULL;
    b->open.body = body;
    b->open.cut = cut;
}

static void assign_lanes(ob_blocker *b, ob_node *place, ob_node *value, ob_node *block) {
    ob_mask *mask = b->mask;
    bool risky = false;
    OB_EACH_NODE(node, value)
        risky |= is_risky(b, node);
    b->mask = risky || ob_has_effects(ob_make(ST_BLOCK, &ob_void, value->where, value)) ? mask : NULL;
    ob_for_each_lane(b, ob_assign(place, value), block);
    b->mask = mask;
}

void ob_declare_for_lanes(ob_blocker *b, ob_node *declaration, ob_node *block) {
    ob_variable *variable = declaration->variable;
    const ob_where where = declaration->where;
    ob_node *value = declaration->kids[0];
    ob_varying *v = ob_find_varying(b, variable);
    v->arrays = NULL;
    OB_EACH_OF(field, is_split(b, variable) ? variable->type->fields : NULL)
        arrput(v->arrays,
               ob_declare_lanes(b, ob_string("%s_%s", variable->name, field.name), field.type, block));
    if (!v->arrays)
        arrput(v->arrays, ob_declare_lanes(b, variable->name, variable->type, block));
    if (!value || b->refused)
        return;
    if (variable->type->kind != TY_ARRAY) {
        assign_lanes(b, ob_reference(variable, where), value, block);
        return;
    }
    b->refused |= !ob_is_number(variable->type->element) || value->kind != EX_LIST;
    for (int64_t i = 0; !b->refused && i < variable->type->bytes / variable->type->element->bytes; i++)
        assign_lanes(b, ob_lane_place(b, v->arrays[0], small(i, where), where),
                     i < arrlen(value->kids) && value->kids[i] ? value->kids[i] : small(0, where), block);
}

static bool is_plain_store(const ob_blocker *b, ob_node *node) {
    return node->kind == EX_ASSIGN && node->kids[0]->kind != EX_VARIABLE && ob_is_number(node->type) &&
           (!ob_find_varying(b, ob_root_of(node->kids[0])) ||
            ob_root_of(node->kids[0])->type->kind == TY_POINTER) &&
           !is_own_memory(b, node->kids[0]) && !ob_has_effects(node->kids[0]) &&
           !ob_has_effects(node->kids[1]);
}

ob_node *ob_columns_there(const ob_blocker *b, ob_where where) {
    return b->partial ? lanes_there(&b->sides[1]) : small(b->shape.columns, where);
}

static void store_for_lanes(ob_blocker *b, ob_node *store, ob_node *block) {
    const ob_where where = store->where;
    ob_variable *values = ob_declare_lanes(b, "value", store->type, block);
    ob_node *change = ob_clone(store), *work = ob_make(ST_BLOCK, &ob_void, where, change);
    if (*store->text)
        arrins(work->kids, 0, ob_assign(ob_lane_place(b, values, NULL, where), change->kids[0]));
    change->kids[0] = ob_lane_place(b, values, NULL, where);
    ob_for_each_lane(b, work, block);
    if (!ob_stream_store(b, store, values, block))
        ob_for_each_lane(b, ob_assign(store->kids[0], ob_lane_place(b, values, NULL, where)), block);
}

void ob_run_in_lanes(ob_blocker *b, const ob_node *original, ob_node *block) {
    ob_node *statement = ob_clone(original);
    statement->parent = NULL;
    if (!b->shape.on_gpu && b->shape.rows == 1)
        ob_call_in_vectors(b, statement, block);
    if (statement->kind == ST_DECLARE)
        ob_declare_for_lanes(b, statement, block);
    else if (statement->contributes && !b->shape.on_gpu)
        ob_contribute_in_turn(b, statement, block);
    else if (is_plain_store(b, statement))
        store_for_lanes(b, statement, block);
    else
        ob_for_each_lane(b, statement, block);
}
