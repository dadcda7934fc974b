// Finds whether the function can be called on its arrays a piece at a time, so that the copies of one piece
// overlap with those of the next and with the work. It can if `tuned` runs it as one loop over a size, whose
// iteration i uses row i of every array and has no other use for i or the size.
#include "translate/ways/ways.h"

// What fits in a kernel's arguments, so that a launch needs no copy of its own.
enum { MOST_CAPTURED = 24 };

// Lists the declarations and stages. False if there is anything else.
static bool list_statements(ob_node *node, ob_node ***list) {
    if (node->fuses)
        return list_statements(node->kids[1], list);
    bool plain =
        node->kind == ST_BLOCK || node->kind == ST_STAGE ||
        (node->kind == ST_DECLARE && !node->variable->in_memory && ob_is_number(node->variable->type) &&
         !ob_contains(node, EX_DEREF) && !ob_contains(node, EX_CALL) && !ob_has_effects(node));
    OB_EACH_OF(statement, node->kind == ST_BLOCK ? node->kids : NULL)
        plain = plain && list_statements(statement, list);
    if (node->kind != ST_BLOCK)
        arrput(*list, node);
    return plain;
}

// A variable's value, through the declarations of those that only copy another.
static ob_node *source_of(ob_node *value, ob_node **statements) {
    value = value->kind == EX_CAST && ob_is_integer(value->type) &&
                    value->type->bytes >= value->kids[0]->type->bytes
                ? value->kids[0]
                : value;
    OB_EACH_OF(statement, statements)
        if (statement->kind == ST_DECLARE && statement->variable == value->variable && statement->kids[0])
            return source_of(statement->kids[0], statements);
    return value;
}

// Whether the variable is the size, or is worked out from it.
static bool depends_on(const ob_variable *variable, const ob_variable *size, ob_node **statements) {
    bool depends = variable == size;
    OB_EACH_OF(statement, statements)
        OB_EACH_OF(other, statement->kind == ST_DECLARE && statement->variable == variable
                              ? ob_free_variables(statement)
                              : NULL)
            depends = depends || depends_on(other, size, statements);
    return depends;
}

// Whether the array is used here as in a[i] or a[i][j], with i the counter.
static bool is_own_row(const ob_node *array, const ob_variable *counter) {
    const ob_node *node = array->parent;
    if (node->kind != EX_OFFSET || node->kids[0] != array || ob_uncast(node->kids[1])->variable != counter ||
        (node->kids[1]->kind == EX_CAST && node->kids[1]->type->bytes < counter->type->bytes))
        return false;
    while (node->type->kind == TY_ARRAY && node->parent->kind == EX_OFFSET && node->parent->kids[0] == node)
        node = node->parent;
    return node->parent->kind == EX_DEREF;
}

static bool keeps_to_own_rows(const ob_program *program, ob_node *stage, const ob_variable *size,
                              ob_node **statements) {
    ob_node *body = stage->kids[0];
    const ob_variable *counter = body->kids[0]->variable;
    int rows = 0, counters = 0;
    OB_EACH_NODE(node, body) {
        const ob_variable *variable = node->kind == EX_VARIABLE ? node->variable : NULL;
        const bool is_array =
            variable && ob_has(program->entry->parameters, variable) && ob_is_address(variable->type);
        if ((is_array && !is_own_row(node, counter)) || ob_needs_scratch(node) ||
            (variable && !ob_declares(body, variable) &&
             (depends_on(variable, size, statements) || variable->in_memory ||
              variable->type->kind == TY_RECORD)))
            return false;
        rows += is_array;
        counters += variable == counter;
    }
    return rows == counters && ob_uncast(body->kids[0]->kids[0])->variable == stage->stage->indices[0];
}

void ob_find_streamed_size(ob_program *program) {
    ob_node **statements = NULL, *stage = NULL;
    if (program->entry->result->type->kind != TY_VOID || !list_statements(program->entry->body, &statements))
        return;
    OB_EACH_OF(statement, statements) {
        if (stage && statement->kind == ST_STAGE)
            return;
        stage = statement->kind == ST_STAGE ? statement : stage;
    }
    if (!stage || stage->stage->rank != 1 || stage->stage->totals || stage->stage->sections ||
        arrlen(ob_captured_by(stage)) > MOST_CAPTURED)
        return;
    // The count of a loop from 0 is `0 < bound ? bound : 0`.
    ob_node *count = source_of(stage->kids[1], statements);
    const ob_variable *size =
        count->kind == EX_CONDITIONAL ? source_of(count->kids[1], statements)->variable : NULL;
    if (!size || !ob_has(program->entry->parameters, size) ||
        !keeps_to_own_rows(program, stage, size, statements))
        return;
    OB_EACH_OF(parameter, program->signature)
        for (ptrdiff_t i = 0; i < arrlen(parameter.extents); i++)
            if (parameter.extents[i] && (i ? ob_has_word(parameter.extents[i], size->name)
                                           : strcmp(parameter.extents[i], size->name) != 0))
                return;
    program->streamed_size = size;
}
