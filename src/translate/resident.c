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

static void find_below(ob_program *program, const ob_routine *routine, ob_node *node) {
    if (node->kind == ST_STAGE || node->kind == ST_SERIAL)
        return;
    if (can_be_resident(routine, node)) {
        ob_spare_barriers(node);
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
