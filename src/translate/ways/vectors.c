// What a CPU's block does in vectors where a compiler wouldn't: it streams stores, fetches ahead, calls the
// maths library, and prepares its contributions to a reduced array.
#include "translate/ways/blocks.h"

enum { LANES_AHEAD = 512 };

// Whether an index or an address goes up by one element from each column to the next.
static bool has_unit_stride(const ob_blocker *b, ob_node *node) {
    ob_node *const *kids = node->kids;
    if (node->kind == EX_CAST)
        return ob_is_integer(node->type) && node->type->bytes >= kids[0]->type->bytes &&
               has_unit_stride(b, kids[0]);
    if (node->kind == EX_OFFSET || ob_is(node, EX_BINARY, "+ -")) {
        const int moving = ob_differs(b, kids[1]);
        return !ob_differs(b, kids[!moving]) && has_unit_stride(b, kids[moving]) &&
               (node->kind == EX_OFFSET ? moving && !kids[2] : !moving || *node->text == '+');
    }
    return node->kind == EX_VARIABLE && node->variable == b->sides[1].counter && b->sides[1].by_one;
}

// It pays only where the line isn't in the cache already.
static bool can_stream(const ob_blocker *b, ob_node *store) {
    ob_node *place = store->kids[0];
    if (!b->shape.streams || b->mask || *store->text || place->kind != EX_DEREF ||
        !has_unit_stride(b, place->kids[0]))
        return false;
    OB_EACH_NODE(node, b->stage->kids[0])
        if (ob_use_of(node) & USE_READ && ob_alike(node, place))
            return false;
    return true;
}

bool ob_stream_store(ob_blocker *b, ob_node *store, ob_variable *values, ob_node *block) {
    const ob_where where = store->where;
    if (!can_stream(b, store))
        return false;
    ob_node *call = ob_macro("OB_STREAM_LANES", &ob_void, where);
    arrput(call->kids, store->kids[0]->kids[0]);
    ob_substitute(call, b->sides[1].counter, b->sides[1].value);
    ob_substitute(call, b->sides[1].lane, ob_integer(0, &ob_int, where));
    arrput(call->kids, ob_reference(values, where));
    arrput(call->kids, ob_columns_there(b, where));
    arrput(block->kids, call);
    b->gains.streams = true;
    return true;
}

void ob_fetch_later_lanes(const ob_blocker *b, ob_node *body, ob_node *block) {
    ob_node **fetched = NULL;
    OB_EACH_OF(access, ob_accesses_in(body)) {
        ob_node *address = access.place && access.place->kind == EX_DEREF ? access.place->kids[0] : NULL;
        bool wanted =
            address && !access.writes && ob_is_known_before(address, b->stage) && has_unit_stride(b, address);
        OB_EACH_OF(other, wanted ? fetched : NULL)
            wanted &= ob_root_of(other) != ob_root_of(address);
        if (!wanted)
            continue;
        arrput(fetched, address);
        ob_node *call =
            ob_macro_of("ob_fetch_later_row", &ob_void, ob_clone(address),
                        ob_integer(b->shape.columns * access.place->type->bytes, &ob_int, body->where));
        ob_substitute(call, b->sides[1].counter, b->sides[1].value);
        ob_substitute(call, b->sides[1].lane, ob_integer(0, &ob_int, body->where));
        arrput(call->kids, ob_integer(LANES_AHEAD / b->shape.columns, &ob_int, body->where));
        arrins(block->kids, 0, call);
    }
}

static bool is_vector_call(const ob_node *node, const void *blocker) {
    return ob_has_vector_form(node) && ob_differs(blocker, (ob_node *)node) &&
           !ob_has_effects(ob_make(ST_BLOCK, &ob_void, node->where, ob_clone(node)));
}

// The arguments of all lanes go to the maths library at once. A lane that doesn't take part gives it a 1.
static void call_in_vectors(ob_blocker *b, ob_node *call, ob_node *block) {
    const ob_where where = call->where;
    const bool of_library = call->library == LIB_ROUNDED;
    ob_node *use = ob_macro(!of_library               ? "ob_reciprocal_roots"
                            : arrlen(call->kids) == 1 ? "OB_CALL_IN_LANES"
                                                      : "OB_CALL_IN_LANES_2",
                            &ob_void, where);
    if (of_library) {
        arrput(use->kids, ob_word(call->text, where));
        arrput(use->kids, ob_word(call->type->bytes == sizeof(float) ? "float" : "double", where));
    }
    const ptrdiff_t first = arrlen(use->kids);
    ob_mask *mask = b->mask;
    OB_EACH_OF(argument, call->kids) {
        ob_variable *values =
            ob_declare_lanes(b, ob_string("%s_of", of_library ? call->text : "root"), call->type, block);
        ob_node *value =
            !mask ? argument
                  : ob_make(EX_CONDITIONAL, call->type, where, ob_lane_place(b, mask->array, NULL, where),
                            argument, ob_convert(call->type, ob_integer(1, &ob_int, where)));
        b->mask = NULL;
        ob_for_each_lane(b, ob_assign(ob_lane_place(b, values, NULL, where), value), block);
        b->mask = mask;
        arrput(use->kids, ob_reference(values, where));
    }
    arrput(use->kids, ob_columns_there(b, where));
    arrput(block->kids, use);
    ob_replace(call, ob_lane_place(b, use->kids[first]->variable, NULL, where));
    b->gains.works_in_vectors = true;
}

void ob_call_in_vectors(ob_blocker *b, ob_node *statement, ob_node *block) {
    for (ob_node *call; (call = ob_find_unconditional(statement, is_vector_call, b));)
        call_in_vectors(b, call, block);
}

// Lanes may contribute to one element, so they do that in turn; but they work out which in vectors.
static void index_in_vectors(ob_blocker *b, ob_node *contribution, ob_node *block) {
    ob_node *address = contribution->kids[0]->kind == EX_DEREF ? contribution->kids[0]->kids[0] : NULL;
    ob_node *index = address && address->kind == EX_OFFSET ? address->kids[1] : NULL;
    if (!index || index->kind == EX_VARIABLE || !ob_differs(b, index) ||
        ob_has_effects(contribution->kids[1]) || ob_has_effects(address))
        return;
    ob_variable *element = ob_make_variable(b->program, "element", index->type, index->where);
    arrput(b->varying, ((ob_varying){element}));
    ob_declare_for_lanes(b, ob_declare(element, index), block);
    address->kids[1] = ob_reference(element, index->where);
    b->gains.works_in_vectors = true;
}

// A branch for each lane would cost more than its contribution, above all where it can't be foreseen. So a
// lane that takes no part contributes to a spare place of its own.
static void contribute_under_mask(ob_blocker *b, ob_node *contribution, ob_node *block) {
    const ob_where where = contribution->where;
    const ob_type *type = contribution->type, *pointer = ob_pointer_to(type);
    if (ob_uncast(contribution->kids[1])->kind > EX_REAL) {
        ob_variable *share = ob_make_variable(b->program, "share", contribution->kids[1]->type, where);
        arrput(b->varying, ((ob_varying){share}));
        ob_declare_for_lanes(b, ob_declare(share, contribution->kids[1]), block);
        contribution->kids[1] = ob_reference(share, where);
    }
    ob_mask *mask = b->mask;
    ob_node *spare = ob_lane_place(b, ob_declare_lanes(b, "spare", type, block), NULL, where);
    b->mask = NULL;
    ob_variable *places = ob_declare_lanes(b, "place", pointer, block);
    ob_for_each_lane(
        b,
        ob_assign(ob_lane_place(b, places, NULL, where),
                  ob_make(EX_CONDITIONAL, pointer, where, ob_lane_place(b, mask->array, NULL, where),
                          contribution->kids[0]->kids[0], spare->kids[0])),
        block);
    contribution->kids[0] = ob_make(EX_DEREF, type, where, ob_lane_place(b, places, NULL, where));
    ob_for_each_lane(b, contribution, block);
    b->mask = mask;
}

void ob_contribute_in_turn(ob_blocker *b, ob_node *contribution, ob_node *block) {
    index_in_vectors(b, contribution, block);
    if (b->mask && contribution->kids[0]->kind == EX_DEREF && !ob_has_effects(contribution->kids[0]))
        contribute_under_mask(b, contribution, block);
    else
        ob_for_each_lane(b, contribution, block);
}
