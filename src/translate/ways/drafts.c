// Copies of stages for the rewrites to work on, and the nodes that they add.
#include "translate/ways/ways.h"

// A larger body gains little from the rewrites, and each costs a compiler its time again.
enum { MOST_NODES = 600 };

ob_stage *ob_copy_stage(const ob_stage *stage) {
    ob_stage *copy = ob_new(sizeof *copy);
    *copy = *stage;
    copy->ways[0] = copy->ways[1] = NULL;
    copy->totals = NULL;
    OB_EACH_OF(total, stage->totals)
        arrput(copy->totals, total);
    return copy;
}

ob_draft ob_copy_draft(ob_draft draft) {
    ob_node *stage = ob_clone(draft.stage);
    stage->stage = ob_copy_stage(stage->stage);
    return (ob_draft){draft.program, ob_clone(draft.before), stage};
}

bool ob_is_total(const ob_node *stage, const ob_variable *variable) {
    OB_EACH_OF(total, stage->stage->totals)
        if (total.inner == variable)
            return true;
    return false;
}

void ob_add_dimension(ob_node *stage, ob_variable *index, ob_node *count) {
    arrins(stage->kids, 1 + (size_t)stage->stage->rank, count);
    stage->stage->indices[stage->stage->rank++] = index;
}

ob_node *ob_macro(const char *name, const ob_type *type, ob_where where) {
    ob_node *node = ob_leaf(EX_LIBRARY, type, where);
    node->text = name;
    return node;
}

ob_node *ob_macro_of(const char *name, const ob_type *type, ob_node *first, ob_node *second) {
    ob_node *node = ob_macro(name, type, first->where);
    arrput(node->kids, first);
    if (second)
        arrput(node->kids, second);
    return node;
}

ob_node *ob_both(ob_node *first, ob_node *second) {
    return first && second ? ob_binary("&&", &ob_int, first, second) : first ? first : second;
}

ob_node *ob_word(const char *text, ob_where where) {
    ob_node *node = ob_leaf(EX_WORD, &ob_int, where);
    node->text = text;
    return node;
}

ob_node *ob_counting_loop(ob_variable *variable, ob_node *first, ob_node *end, ob_node *step, ob_node *body,
                          const char *hint) {
    const ob_where where = body->where;
    ob_node *advance = ob_assign(ob_reference(variable, where), step);
    advance->text = "+";
    if (step->kind == EX_INTEGER && step->integer == 1) {
        advance = ob_make(EX_INCREMENT, variable->type, where, advance->kids[0]);
        advance->integer = 1, advance->postfix = true;
    }
    ob_node *loop = ob_make(ST_FOR, &ob_void, where, ob_declare(variable, first),
                            ob_binary("<", &ob_int, ob_reference(variable, where), end), advance, body);
    loop->text = hint;
    return loop;
}

ob_variable *ob_copy_variable(ob_program *program, const ob_variable *variable) {
    ob_variable *copy = ob_make_variable(program, variable->name, variable->type, variable->where);
    const int number = copy->number;
    *copy = *variable;
    copy->number = number;
    return copy;
}

ob_variable *ob_make_array(ob_program *program, const char *name, const ob_type *element, ob_node *count) {
    ob_type *type = ob_new(sizeof *type);
    *type =
        (ob_type){TY_ARRAY, count->kind == EX_INTEGER ? count->integer * element->bytes : 0, element, count};
    return ob_make_variable(program, name, type, count->where);
}

ob_node *ob_element(ob_variable *array, ob_node *index) {
    const ob_type *element = array->type->element;
    return ob_make(EX_DEREF, element, index->where,
                   ob_make(EX_OFFSET, ob_pointer_to(element), index->where, ob_reference(array, index->where),
                           index, NULL, NULL));
}

void ob_substitute(ob_node *root, const ob_variable *variable, const ob_node *value) {
    OB_EACH_NODE(node, root)
        if (node->kind == EX_VARIABLE && node->variable == variable)
            ob_replace(node, ob_clone(value));
}

// The rewrites take a body of loops, tests and assignments, which changes no variable outside it but its
// totals, and those only by their operators.
int ob_rewritable_nodes(ob_node *stage) {
    ob_node *body = stage->kids[0];
    int count = 0;
    OB_EACH_NODE(node, body) {
        const ob_variable *variable = node->kind == EX_VARIABLE ? node->variable : NULL;
        const bool shared = variable && variable->type->kind != TY_ARRAY && ob_use_of(node) != USE_READ &&
                            !ob_is_total(stage, variable) && !ob_declares(body, variable);
        const ob_variable *atomic = node->kind == EX_ATOMIC ? ob_root_of(node->kids[0]) : NULL;
        if (shared || node->kind == EX_STATEMENTS || node->kind == ST_SWITCH || node->kind == ST_LABEL ||
            node->kind == ST_STAGE || ob_needs_scratch(node) || ++count > MOST_NODES ||
            (node->kind == EX_LIBRARY && node->library >= LIB_ALLOCATE) ||
            (atomic && atomic->type->kind != TY_POINTER && ob_declares(body, atomic)))
            return 0;
    }
    OB_EACH_OF(total, stage->stage->totals) {
        ob_operator operation = total.operation;
        if (!ob_only_updates(body, total.inner, &operation, NULL) || operation != total.operation)
            return 0;
    }
    return count;
}
