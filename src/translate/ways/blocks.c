// Makes a stage count blocks of iterations. See blocks.h.
#include "translate/ways/blocks.h"

enum { WARP_THREADS = 32 };

static ob_node *number(int64_t value, ob_where where) {
    return ob_integer(value, &ob_long, where);
}

static ob_node *pieces_of(ob_node *count, ob_node *size) {
    return ob_macro_of("ob_pieces", &ob_long, count, size);
}

static ob_node *lane_offset(const ob_side *s, ob_node *lane) {
    return ob_times(ob_convert(&ob_long, lane), ob_clone(s->apart));
}

// The user's variable in the current lane. Where it goes up by one it is the first lane's plus the lane's
// number, in its own type, which lets a compiler see that neighbouring lanes touch neighbouring elements.
static void add_counter(const ob_blocker *b, ob_side *s, ob_node *first, const ob_node *declaration,
                        ob_node *head) {
    const ob_variable *index = b->stage->stage->indices[s->dimension];
    ob_variable *variable = s->counter = declaration->variable;
    ob_node *value = ob_clone(declaration), *lane = ob_reference(s->lane, head->where);
    s->by_one = ob_is_integer(variable->type) && !s->apart;
    OB_EACH_NODE(node, value)
        s->by_one &= !ob_is(node, EX_BINARY, "*");
    ob_substitute(value, index, s->by_one ? first : ob_binary("+", &ob_long, first, lane_offset(s, lane)));
    s->value = value->kids[0];
    if (!s->by_one)
        return;
    const ob_type *type = variable->type->bytes < ob_int.bytes ? &ob_int : variable->type;
    s->value =
        ob_convert(variable->type,
                   ob_binary("+", type, ob_convert(type, ob_keep(b->program, head, variable->name, s->value)),
                             ob_convert(type, lane)));
}

// A thread's rows are neighbours, and its columns lie the crew's width apart. Returns its first iteration.
static ob_node *take_seat(const ob_blocker *b, ob_side *s, ob_node *tile, ob_node *head) {
    const ob_where where = head->where;
    const bool is_row = s == b->sides;
    s->apart = is_row ? NULL : number(OB_CREW_SIDE, where);
    s->seat = ob_keep(b->program, head, is_row ? "crew_row" : "crew_column",
                      ob_macro_of(is_row ? "ob_crew_row" : "ob_crew_column", &ob_int,
                                  ob_reference(b->position, where), NULL));
    s->tile_first = ob_times(tile, number((int64_t)OB_CREW_SIDE * s->lanes, where));
    return ob_binary(
        "+", &ob_long, ob_clone(s->tile_first),
        ob_times(ob_convert(&ob_long, ob_clone(s->seat)), is_row ? number(s->lanes, where) : NULL));
}

// A GPU thread's columns lie a warp apart, so that the warp's accesses stay together. Returns the first.
static ob_node *interleave(ob_side *s, ob_node *block) {
    const ob_where where = block->where;
    ob_node *thread = ob_binary("&", &ob_long, ob_clone(block), number(WARP_THREADS - 1, where));
    s->apart = number(WARP_THREADS, where);
    return ob_binary("+", &ob_long,
                     ob_times(ob_binary("-", &ob_long, block, ob_clone(thread)), number(s->lanes, where)),
                     thread);
}

// Makes the stage count blocks along a side, or a crew's tiles of them. Returns whether a block has all its
// lanes there.
static ob_node *cut_side(ob_blocker *b, ob_side *s, ob_draft draft, ob_node *head) {
    const ob_where where = head->where;
    ob_node **count = &b->stage->kids[1 + s->dimension], *iterations = *count;
    ob_node *declaration = b->stage->kids[0]->kids[s->dimension];
    const char *name = declaration->variable->name;
    const int64_t together = b->position                            ? OB_CREW_SIDE
                             : b->shape.on_gpu && s == &b->sides[1] ? WARP_THREADS
                                                                    : 1;
    ob_node *groups = pieces_of(ob_clone(iterations), number(s->lanes * together, where));
    *count = ob_keep(b->program, draft.before, ob_string("%s_blocks", name),
                     ob_times(groups, b->position || together == 1 ? NULL : number(together, where)));
    s->declaration = declaration, s->iterations = iterations;
    ob_node *block = ob_reference(b->stage->stage->indices[s->dimension], where);
    ob_node *first = ob_keep(b->program, head, ob_string("%s_done", name),
                             b->position    ? take_seat(b, s, block, head)
                             : together > 1 ? interleave(s, block)
                                            : ob_times(block, number(s->lanes, where)));
    s->left = ob_keep(b->program, head, ob_string("%s_left", name),
                      ob_binary("-", &ob_long, ob_clone(iterations), ob_clone(first)));
    add_counter(b, s, first, declaration, head);
    b->refused |= ob_uses(b->stage->kids[0], declaration->variable) & (USE_WRITE | USE_ADDRESS);
    b->stage->kids[0]->kids[s->dimension] = ob_leaf(ST_BLOCK, &ob_void, where);
    return ob_binary("<", &ob_int, lane_offset(s, ob_integer(s->lanes - 1, &ob_int, where)),
                     ob_clone(s->left));
}

// A compiler reorders a sum for itself, but no minimum or maximum of floats. Each lane gets its own of those.
static ob_variable **give_lanes_totals(ob_blocker *b, ob_node *body) {
    ob_variable **own = NULL;
    OB_EACH_OF(total, b->stage->stage->totals) {
        const bool extreme = !b->shape.on_gpu && b->shape.rows == 1 &&
                             total.inner->type->kind == TY_FLOATING &&
                             (total.operation == OP_MIN || total.operation == OP_MAX);
        arrput(own, extreme ? ob_copy_variable(b->program, total.inner) : NULL);
        if (!extreme)
            continue;
        ob_node *identity = ob_macro(ob_string("OB_%s_IDENTITY", ob_operator_macro(total.operation)),
                                     total.inner->type, body->where);
        arrput(identity->kids,
               ob_word(total.inner->type->bytes == sizeof(float) ? "float" : "double", body->where));
        ob_substitute(body, total.inner, ob_reference(arrlast(own), body->where));
        arrins(body->kids, 0, ob_declare(arrlast(own), identity));
        arrput(b->varying, ((ob_varying){arrlast(own)}));
    }
    return own;
}

static void gather_totals(const ob_blocker *b, ob_variable **own, ob_node *block) {
    for (ptrdiff_t i = 0; i < arrlen(own); i++) {
        const ob_total *total = &b->stage->stage->totals[i];
        ob_node *use = ob_macro("OB_FOLD_LANES", &ob_void, block->where);
        if (!own[i] || b->refused)
            continue;
        arrput(use->kids, ob_word(ob_operator_macro(total->operation), block->where));
        arrput(use->kids, ob_reference(total->inner, block->where));
        arrput(use->kids, ob_reference(ob_find_varying(b, own[i])->arrays[0], block->where));
        arrput(use->kids, ob_columns_there(b, block->where));
        arrput(block->kids, use);
    }
}

// One version for a whole block, and one for a block at the range's edge. A crew's threads must keep
// together, so they all take the second.
static ob_node *both_versions(ob_blocker *b, ob_node *whole, ob_node *body, ob_variable **totals) {
    ob_node *choice = ob_make(ST_IF, &ob_void, body->where, whole, NULL, NULL);
    for (int i = b->position != NULL; i < 2; i++) {
        b->partial = i == 1;
        choice->kids[1 + i] = ob_leaf(ST_BLOCK, &ob_void, body->where);
        for (ptrdiff_t k = 0; k < arrlen(b->varying); k++)
            b->varying[k].arrays = NULL;
        ob_distribute(b, body, choice->kids[1 + i]);
        gather_totals(b, totals, choice->kids[1 + i]);
    }
    return b->position ? choice->kids[2] : choice;
}

// On a CPU, the columns that a block at the edge lacks are zeros.
static void fill_panels(const ob_blocker *b, ob_node *filling, ob_node *whole, ob_node *head) {
    const ob_where where = head->where;
    ob_blocker row = *b;
    row.shape.rows = row.sides[0].lanes = 1;
    row.sides[0].counter = NULL;
    ob_node *versions = both_versions(&row, whole, filling, NULL);
    OB_EACH_OF(array, b->panels) {
        ob_node *zero = ob_macro("OB_CLEAR_PANEL", &ob_void, where);
        arrput(zero->kids, ob_reference(array, where));
        if (!b->shape.on_gpu)
            arrins(versions->kids[2]->kids, 0, zero);
        arrput(head->kids, ob_declare(array, NULL));
    }
    arrput(head->kids, versions);
}

// The stage counts groups of rows of blocks instead, and an iteration goes through one group.
static ob_node *loop_over_rows(ob_blocker *b, ob_draft draft, ob_node *body) {
    const ob_where where = body->where;
    ob_variable **index = &b->stage->stage->indices[b->sides[0].dimension], *row = *index;
    ob_node **count = &b->stage->kids[1 + b->sides[0].dimension], *blocks = *count;
    ob_node *groups = ob_macro("OB_GROUPS_OF_ROWS", &ob_long, where);
    arrput(groups->kids, ob_clone(blocks));
    arrput(groups->kids, ob_clone(count[1]));
    *count = ob_keep(b->program, draft.before, "groups", groups);
    *index = ob_make_variable(b->program, "group", &ob_long, where);
    ob_node *edges[2];
    for (int i = 0; i < 2; i++) {
        ob_node *group = ob_reference(*index, where);
        group = i ? ob_binary("+", &ob_long, group, number(1, where)) : group;
        edges[i] = ob_binary("/", &ob_long, ob_times(group, ob_clone(blocks)), ob_clone(*count));
    }
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, where);
    ob_variable *own = ob_make_variable(b->program, "row_block", &ob_long, where);
    ob_substitute(body, row, ob_reference(own, where));
    ob_node *end = ob_keep(b->program, block, "last_block", edges[1]);
    arrput(block->kids, ob_counting_loop(own, edges[0], end, number(1, where), body, ""));
    return block;
}

// The crew's threads are one more dimension.
static void gather_crew(const ob_blocker *b, ob_node *head) {
    const ob_where where = head->where;
    OB_EACH_NODE(node, head)
        if (node->kind == EX_WORD && strcmp(node->text, OB_CREW_FILLS_HERE) == 0)
            ob_replace(node, b->crew_filling);
    ob_node *rows = arrlast(head->kids), *work = ob_make(ST_BLOCK, &ob_void, where, arrpop(rows->kids)),
            *has_work[2];
    OB_EACH_OF(array, b->panels)
        arrins(work->kids, 0, ob_declare(array, NULL));
    for (int i = 0; i < 2; i++)
        has_work[i] = ob_binary(">", &ob_int, ob_clone(b->sides[i].left), number(0, where));
    arrput(rows->kids, ob_make(ST_IF, &ob_void, where,
                               ob_macro_of("OB_TAKES_PART", &ob_int,
                                           ob_binary("&&", &ob_int, has_work[0], has_work[1]), NULL),
                               work, NULL));
    ob_add_dimension(b->stage, b->position, number((int64_t)OB_CREW_SIDE * OB_CREW_SIDE, where));
    b->stage->stage->team_panels = true;
    b->stage->stage->teams_each = "2";
}

bool ob_make_blocks(ob_draft draft, ob_block_shape shape, ob_block_gains *gains) {
    const int last = draft.stage->stage->rank - 1;
    const ob_where where = draft.stage->where;
    ob_blocker b = {
        draft.program, draft.stage, shape, {{last ? last - 1 : 0, shape.rows}, {last, shape.columns}}};
    ob_node *heads[2], *wholes[2] = {0}, *body = draft.stage->kids[0];
    if ((last == 0 && shape.rows > 1 && shape.columns > 1) ||
        (shape.in_crews && (last != 1 || draft.stage->stage->sections)))
        return false;
    b.position = shape.in_crews ? ob_make_variable(b.program, "position", &ob_long, where) : NULL;
    for (int i = 0; i < 2; i++) {
        b.sides[i].lane = ob_make_variable(b.program, i ? "lane" : "row", &ob_int, where);
        heads[i] = ob_leaf(ST_BLOCK, &ob_void, where);
        if (b.sides[i].lanes > 1)
            wholes[i] = cut_side(&b, &b.sides[i], draft, heads[i]);
    }
    ob_node *whole = ob_both(wholes[0], ob_clone(wholes[1]));
    ob_node *filling = shape.packs ? ob_plan_panels(&b, body, &b.gains.condition) : NULL;
    if (!filling && shape.packs && shape.on_gpu)
        return false;
    if (filling && !shape.in_crews)
        fill_panels(&b, filling, wholes[1], heads[1]);
    ob_variable **totals = give_lanes_totals(&b, body);
    ob_mark_varying(&b, body);
    arrput(heads[0]->kids, both_versions(&b, whole, body, totals));
    if (b.gains.works_in_vectors && !ob_has_long_loop(body))
        ob_fetch_later_lanes(&b, body, arrlast(heads[0]->kids)->kids[1]);
    arrput(heads[1]->kids,
           filling && shape.rows > 1 && !shape.on_gpu ? loop_over_rows(&b, draft, heads[0]) : heads[0]);
    draft.stage->kids[0] = heads[1];
    if (shape.in_crews)
        gather_crew(&b, heads[1]);
    else if (shape.on_gpu && filling) // Clang would take half as many registers again as nvcc
        draft.stage->stage->teams_each = shape.depth > 8 ? "OB_UNDER_CLANG(2)" : "OB_UNDER_CLANG(3)";
    else if (shape.on_gpu && shape.rows > 1 && !b.gains.shares_loop)
        draft.stage->stage->teams_each =
            "4"; // with no bound, nvcc saves registers by making the loads in turns
    draft.stage->stage->streams = b.gains.streams;
    *gains = b.gains;
    return !b.refused;
}
