// Andersen's points-to analysis, without regard to order, call sites or fields.
#include "translate/analysis.h"

static bool add_all(ob_variable ***set, ob_variable **more) {
    bool grew = false;
    OB_EACH_OF(variable, more)
        grew |= ob_add(set, variable);
    return grew;
}

static void gather_targets(const ob_node *value, ob_variable ***found);

static void gather_homes(const ob_node *place, ob_variable ***found) {
    if (place->kind == EX_VARIABLE)
        ob_add(found, place->variable);
    else if (place->kind == EX_MEMBER)
        gather_homes(place->kids[0], found);
    else if (place->kind == EX_DEREF)
        gather_targets(place->kids[0], found);
}

static void gather_content(const ob_node *place, ob_variable ***found) {
    ob_variable **homes = ob_homes_of(place);
    OB_EACH_OF(home, homes)
        add_all(found, home->targets);
    arrfree(homes);
}

static void gather_targets(const ob_node *value, ob_variable ***found) {
    if (!value || (!ob_is_address(value->type) && value->type->kind != TY_RECORD))
        return;
    const bool names_array =
        value->type->kind == TY_ARRAY && (value->kind == EX_VARIABLE || value->kind == EX_MEMBER);
    if (names_array || value->kind == EX_ADDRESS)
        gather_homes(names_array ? value : value->kids[0], found);
    else if (value->kind == EX_VARIABLE || value->kind == EX_DEREF)
        gather_content(value, found);
    else if (value->kind == EX_CALL)
        add_all(found, value->routine->result->targets);
    else if (value->kind == EX_LIBRARY && value->library == LIB_ALLOCATE)
        ob_add(found, value->variable);
    else if (value->kind == EX_LIBRARY)
        gather_targets(value->kids[0], found);
    else if (value->kind == EX_ASSIGN || value->kind == EX_BINARY || value->kind == EX_STATEMENTS)
        gather_targets(value->kids[arrlen(value->kids) - 1], found);
    else
        for (ptrdiff_t i = value->kind == EX_CONDITIONAL; i < arrlen(value->kids); i++)
            gather_targets(value->kids[i], found);
}

ob_variable **ob_targets_of(const ob_node *value) {
    ob_variable **found = NULL;
    gather_targets(value, &found);
    return found;
}

ob_variable **ob_homes_of(const ob_node *place) {
    ob_variable **found = NULL;
    gather_homes(place, &found);
    return found;
}

static bool flow_into(ob_variable *holder, const ob_node *value) {
    ob_variable **targets = ob_targets_of(value);
    const bool grew = add_all(&holder->targets, targets);
    arrfree(targets);
    return grew;
}

static bool propagate(const ob_routine *routine, const ob_node *node) {
    bool grew = false;
    if (node->kind == ST_DECLARE || node->kind == ST_RETURN)
        return flow_into(node->kind == ST_DECLARE ? node->variable : routine->result, node->kids[0]);
    if (node->kind == EX_ASSIGN && !ob_is_number(node->type))
        OB_EACH_OF(home, ob_homes_of(node->kids[0]))
            grew |= flow_into(home, node->kids[1]);
    for (ptrdiff_t i = 0; node->kind == EX_CALL && i < arrlen(node->kids); i++)
        grew |= flow_into(node->routine->parameters[i], node->kids[i]);
    if (node->kind == EX_LIBRARY && node->library == LIB_COPY)
        OB_EACH_OF(to, ob_targets_of(node->kids[0]))
            OB_EACH_OF(from, ob_targets_of(node->kids[1]))
                grew |= to != from && add_all(&to->targets, from->targets);
    return grew;
}

// A pointer that may lead to something const, or to something else, is taken to lead to the latter when it is
// written through.
static void note_write(const ob_node *node, ob_variable **homes, bool in_stage) {
    OB_EACH_OF(home, homes) {
        if (home->storage == IN_CONSTANT && (!home->is_const || arrlen(homes) == 1))
            ob_refuse(node->where,
                      "this changes `%s`, a global or static variable; make it a parameter or a "
                      "local variable",
                      home->name);
        if (home->is_const && arrlen(homes) == 1)
            ob_refuse(node->where, "this changes `%s`, which is const; take the const away", home->name);
        if (home->per_thread && in_stage && !(node->parent && node->parent->kind == EX_ATOMIC))
            ob_refuse(node->where,
                      "this writes memory that each thread allocates for itself, at line %d; declare "
                      "an array in the loop instead, as in `double work[n]`",
                      home->where.line);
        home->written |= !home->is_const;
    }
}

static void note_writes(ob_node *root, bool in_stage) {
    OB_EACH_NODE(node, root) {
        if ((node->kind == EX_VARIABLE || node->kind == EX_DEREF) && ob_use_of(node) & USE_WRITE)
            note_write(node, ob_homes_of(node), in_stage);
        else if (node->kind == EX_LIBRARY && (node->library == LIB_COPY || node->library == LIB_SET))
            note_write(node, ob_targets_of(node->kids[0]), in_stage);
        else if (node->kind == EX_CALL && in_stage)
            note_writes(node->routine->body, true);
    }
}

void ob_trace_pointers(ob_program *program) {
    OB_EACH_OF(parameter, program->signature)
        if (parameter.memory)
            ob_add(&parameter.variable->targets, parameter.memory);
    for (bool grew = true; grew;) {
        grew = false;
        OB_EACH_OF(routine, program->routines)
            OB_EACH_NODE(node, routine->body)
                grew |= propagate(routine, node);
    }
    OB_EACH_OF(routine, program->routines)
        note_writes(routine->body, false);
    OB_EACH_OF(stage, program->stages)
        note_writes(stage->kids[0], true);
}
