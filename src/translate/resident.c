// Finds the serial loops round parallel ones that can run as one kernel or one parallel region. All threads
// then run the serial code alike, so it must keep to variables that each can have a copy of, and to reading
// memory.
#include "translate/ways/ways.h"

// What fits in a kernel's arguments, and in one of <offbench/stage/resident.h>'s slots.
enum { MOST_CAPTURED_WORDS = 24, MOST_HANDED_WORDS = 8 };

static int64_t words_of(const ob_variable *variable) {
    return ob_is_address(variable->type) || variable->in_memory ? 1 : (variable->type->bytes + 7) / 8;
}

static bool stage_fits(const ob_routine *routine, ob_node *stage) {
    int64_t handed = arrlen(stage->stage->totals);
    OB_EACH_NODE(node, stage->kids[0])
        if (ob_needs_scratch(node))
            return false;
    OB_EACH_OF(way, stage->stage->ways[1]) // such a loop is long, and needs a kernel of its own
        if (arrlast(way.code->kids)->stage->team_panels)
            return false;
    OB_EACH_OF(variable, stage->kind == ST_SERIAL ? ob_returned_by(routine, stage) : NULL)
        handed += words_of(variable);
    return !stage->stage->sections && handed <= MOST_HANDED_WORDS &&
           (stage->kind == ST_SERIAL || stage->stage->number < OB_RESIDENT_LOOPS);
}

static bool touches_only_memory(const ob_node *place) {
    OB_EACH_OF(home, ob_homes_of(place))
        if (!home->in_memory)
            return false;
    return true;
}

// `in_helper` allows a return. `launches` is set if there is a parallel loop.
static bool all_can_run(const ob_routine *routine, ob_node *node, bool in_helper, bool *launches) {
    const ob_variable *variable = node->variable;
    const bool is_stage = node->kind == ST_STAGE || node->kind == ST_SERIAL;
    const bool in_memory = node->kind == EX_DEREF || (node->kind == EX_VARIABLE && variable->in_memory);
    if ((is_stage && !stage_fits(routine, node)) || node->kind == ST_GOTO || node->kind == ST_LABEL ||
        (node->kind == ST_RETURN && !in_helper) || (in_memory && ob_use_of(node) & USE_WRITE) ||
        (node->kind == EX_DEREF && !touches_only_memory(node)) ||
        (node->kind == ST_DECLARE && variable->in_memory) ||
        (node->kind == EX_VARIABLE && !variable->in_memory && ob_use_of(node) & USE_ADDRESS) ||
        (node->kind == EX_LIBRARY && (node->library == LIB_ALLOCATE || node->library == LIB_FREE)) ||
        ob_is(node, EX_LIBRARY, "memmove"))
        return false;
    *launches |= node->kind == ST_STAGE;
    OB_EACH_OF(parameter, node->kind == EX_CALL ? node->routine->parameters : NULL)
        if (parameter->in_memory)
            return false;
    if (node->kind == EX_CALL && !all_can_run(node->routine, node->routine->body, true, launches))
        return false;
    for (ptrdiff_t i = is_stage; i < arrlen(node->kids); i++) {
        if (!node->kids[i])
            continue;
        node->kids[i]->parent = node;
        if (!all_can_run(routine, node->kids[i], in_helper, launches))
            return false;
    }
    return true;
}

static bool can_be_resident(const ob_routine *routine, ob_node *loop) {
    bool launches = false;
    int64_t words = 0;
    if ((loop->kind != ST_FOR && loop->kind != ST_DO) || ob_contains(loop, ST_CASE) ||
        !all_can_run(routine, loop, false, &launches))
        return false;
    OB_EACH_OF(variable, ob_captured_by(loop))
        words += words_of(variable);
    return launches && words <= MOST_CAPTURED_WORDS;
}

// The address of the row that a store keeps to, which the outermost variable of its stage picks; or NULL.
static ob_node *row_of(const ob_node *stage, const ob_node *place) {
    ob_node *address = place && place->kind == EX_DEREF ? place->kids[0] : NULL;
    while (address && address->kind == EX_OFFSET && address->kids[3] && address->kids[0]->kind == EX_OFFSET)
        address = address->kids[0];
    const ob_variable *outer = stage->kids[0]->kids[0]->variable;
    return address && address->kind == EX_OFFSET && address->kids[1]->kind == EX_VARIABLE &&
                   address->kids[1]->variable == outer && ob_uses(stage->kids[0], outer) == USE_READ &&
                   ob_is_known_before(address->kids[0], stage) &&
                   (!address->kids[2] || ob_is_known_before(address->kids[2], stage))
               ? address
               : NULL;
}

static ob_node *row_at(const ob_node *stage, const ob_node *row, ob_node *iteration) {
    ob_node *copy = ob_clone(row);
    copy->kids[1] = ob_clone(stage->kids[0]->kids[0]->kids[0]);
    ob_substitute(copy, stage->stage->indices[0], iteration);
    return copy;
}

// The test that a stage's stores miss what the serial code has read, or NULL if they can't be told.
static ob_node *spares_reads(ob_node *stage) {
    const ob_where where = stage->where;
    ob_node *test = NULL, **rows = NULL;
    OB_EACH_OF(access, ob_accesses_in(stage->kids[0])) {
        ob_node *row = access.writes ? row_of(stage, access.place) : NULL;
        if (access.writes && !row)
            return NULL;
        OB_EACH_OF(known, rows)
            row = ob_alike(known, row) ? NULL : row;
        if (!row)
            continue;
        arrput(rows, row);
        ob_node *own = ob_macro_of("ob_spares_reads", &ob_int, ob_word("ob_self", where),
                                   row_at(stage, row, ob_integer(0, &ob_long, where)));
        arrput(own->kids,
               row_at(stage, row,
                      ob_binary("-", &ob_long, ob_clone(stage->kids[1]), ob_integer(1, &ob_long, where))));
        arrput(own->kids, ob_times(ob_clone(row->kids[2]),
                                   ob_integer(ob_flat(row->type->element)->bytes, &ob_long, where)));
        test = test ? ob_binary("&&", &ob_int, test, own) : own;
    }
    return test;
}

// Serial code that reads memory, such as a pivot, costs a barrier before the next stage, unless that stage
// leaves the place alone.
static void spare_barriers(ob_node *node, bool *has_read) {
    *has_read |= node->kind == EX_DEREF && ob_is_number(node->type);
    if (node->kind == ST_STAGE && *has_read && !node->stage->is_absorbed && ob_rewritable_nodes(node)) {
        ob_node *test = spares_reads(node), *start = test ? ob_macro_of("ob_start_at_once_if", &ob_void,
                                                                        ob_word("ob_self", node->where), test)
                                                          : NULL;
        for (ptrdiff_t i = 0; start && node->parent->kind == ST_BLOCK && i < arrlen(node->parent->kids); i++)
            if (node->parent->kids[i] == node) {
                start->if_resident = true;
                arrins(node->parent->kids, (size_t)i, start);
                break;
            }
    }
    *has_read &= !node->stage;
    ob_node **kids = NULL;
    OB_EACH_OF(kid, node->stage ? NULL : node->kids)
        arrput(kids, kid);
    OB_EACH_OF(kid, kids)
        if (kid) {
            kid->parent = node;
            spare_barriers(kid, has_read);
        }
}

static void find_below(ob_program *program, const ob_routine *routine, ob_node *node) {
    if (node->kind == ST_STAGE || node->kind == ST_SERIAL)
        return;
    if (can_be_resident(routine, node)) {
        bool has_read = false;
        spare_barriers(node, &has_read);
        arrput(program->resident_loops, node);
        node->resident = (int)arrlen(program->resident_loops);
        return;
    }
    for (ptrdiff_t i = 0; i < arrlen(node->kids) - node->fuses; i++)
        if (node->kids[i])
            find_below(program, routine, node->kids[i]);
}

void ob_find_resident_loops(ob_program *program) {
    OB_EACH_OF(routine, program->routines)
        if (routine->on_host)
            find_below(program, routine, routine->body);
}
