// Making nodes and types, and simple questions about them.
#include "translate/tree.h"

const ob_type ob_void = {TY_VOID, 1}, ob_int = {TY_SIGNED, 4}, ob_long = {TY_SIGNED, 8},
              ob_unsigned_long = {TY_UNSIGNED, 8}, ob_double = {TY_FLOATING, 8};

const char *ob_operator_macro(ob_operator operation) {
    static const char *const names[] = {"SUM", "PRODUCT", "MIN", "MAX", "AND",
                                        "OR",  "XOR",     "ALL", "ANY", "EXCHANGE"};
    return names[operation];
}

const ob_type *ob_scalar_type(ob_type_kind kind, int64_t bytes) {
    ob_type *type = ob_new(sizeof *type);
    *type = (ob_type){kind, bytes};
    return type;
}

const ob_type *ob_pointer_to(const ob_type *element) {
    ob_type *type = ob_new(sizeof *type);
    *type = (ob_type){TY_POINTER, sizeof(void *), element};
    return type;
}

const ob_type *ob_flat(const ob_type *type) {
    return type->kind == TY_ARRAY ? ob_flat(type->element) : type;
}

ob_node *ob_flat_count(const ob_type *type, ob_where where) {
    if (type->kind != TY_ARRAY)
        return NULL;
    if (!type->extent)
        ob_refuse(where, "this array's size isn't known here; give it an extent");
    return ob_times(ob_clone(type->extent), ob_flat_count(type->element, where));
}

ob_node *ob_make_node(ob_node_kind kind, const ob_type *type, ob_where where, size_t count,
                      ob_node *const *kids) {
    ob_node *node = ob_new(sizeof *node);
    *node = (ob_node){kind, type, where, .text = ""};
    for (size_t i = 0; i < count; i++)
        arrput(node->kids, kids[i]);
    return node;
}

ob_variable *ob_make_variable(ob_program *program, const char *name, const ob_type *type, ob_where where) {
    ob_variable *variable = ob_new(sizeof *variable);
    *variable = (ob_variable){name, (int)arrlen(program->variables), type, where};
    arrput(program->variables, variable);
    return variable;
}

ob_node *ob_integer(int64_t value, const ob_type *type, ob_where where) {
    ob_node *node = ob_leaf(EX_INTEGER, type, where);
    node->integer = value;
    return node;
}

ob_node *ob_reference(ob_variable *variable, ob_where where) {
    ob_node *node = ob_leaf(EX_VARIABLE, variable->type, where);
    node->variable = variable;
    return node;
}

ob_node *ob_declare(ob_variable *variable, ob_node *value) {
    const ob_where where = variable->where;
    ob_node *node = ob_make(ST_DECLARE, &ob_void, where, value ? ob_convert(variable->type, value) : NULL,
                            ob_flat_count(variable->type, where));
    node->variable = variable;
    return node;
}

ob_node *ob_assign(ob_node *target, ob_node *value) {
    return ob_make(EX_ASSIGN, target->type, target->where, target, ob_convert(target->type, value));
}

ob_node *ob_binary(const char *operation, const ob_type *type, ob_node *left, ob_node *right) {
    ob_node *node = ob_make(EX_BINARY, type, left->where, left, right);
    node->text = operation;
    return node;
}

// Whether the two are printed alike.
static bool same_type(const ob_type *a, const ob_type *b) {
    if (ob_is_address(a) && ob_is_address(b))
        return same_type(ob_flat(a->element), ob_flat(b->element));
    return a->kind == b->kind && a->bytes == b->bytes && a->number == b->number;
}

ob_node *ob_convert(const ob_type *type, ob_node *value) {
    if (same_type(type, value->type))
        return value;
    const bool widens = ob_is_integer(type) && type->kind != TY_BOOL && type->bytes >= value->type->bytes;
    if (value->kind == EX_INTEGER && widens && value->integer >= 0 && value->integer <= INT8_MAX)
        return ob_integer(value->integer, type, value->where);
    if (value->kind == EX_INTEGER && same_type(type, &ob_long))
        return ob_integer(value->integer, type, value->where);
    return ob_make(EX_CAST, type, value->where, value);
}

ob_node *ob_offset(ob_node *pointer, ob_node *index) {
    const ob_type *element = pointer->type->element;
    if (element->kind == TY_VOID)
        ob_refuse(pointer->where, "arithmetic on a void pointer isn't standard C; cast it to char * first");
    return ob_make(EX_OFFSET, ob_pointer_to(element), pointer->where, pointer, index,
                   ob_flat_count(element, pointer->where), NULL);
}

ob_node *ob_times(ob_node *left, ob_node *right) {
    int64_t product = 0;
    if (!left || !right)
        return left ? left : right;
    if (left->kind == EX_INTEGER && right->kind == EX_INTEGER &&
        !__builtin_mul_overflow(left->integer, right->integer, &product))
        return ob_integer(product, &ob_long, left->where);
    return ob_binary("*", &ob_long, left, right);
}

ob_node *ob_clone(const ob_node *node) {
    if (!node)
        return NULL;
    ob_node *copy = ob_new(sizeof *copy);
    *copy = *node;
    copy->kids = NULL;
    OB_EACH_OF(kid, node->kids)
        arrput(copy->kids, ob_clone(kid));
    return copy;
}

ob_node *ob_keep(ob_program *program, ob_node *block, const char *name, ob_node *value) {
    if (value->kind == EX_INTEGER)
        return value;
    const ob_type *type = ob_is_address(value->type) ? ob_pointer_to(value->type->element) : value->type;
    ob_variable *variable = ob_make_variable(program, name, type, value->where);
    variable->is_temporary = true;
    arrput(block->kids, ob_declare(variable, value));
    return ob_reference(variable, value->where);
}

void ob_replace(ob_node *node, const ob_node *with) {
    ob_node *parent = node->parent;
    *node = *with;
    node->parent = parent;
    OB_EACH_OF(kid, node->kids)
        if (kid)
            kid->parent = node;
}

static void list_below(ob_node *node, ob_node ***nodes) {
    arrput(*nodes, node);
    OB_EACH_OF(kid, node->kids)
        if (kid) {
            kid->parent = node;
            list_below(kid, nodes);
        }
}

ob_node **ob_list_nodes(ob_node *root) {
    ob_node **nodes = NULL;
    if (root)
        list_below(root, &nodes);
    arrput(nodes, NULL);
    return nodes;
}

void ob_free_nodes(ob_node ***nodes) {
    arrfree(*nodes);
}

bool ob_holds_statement(const ob_node *node, ptrdiff_t i) {
    switch (node->kind) {
    case ST_BLOCK: return true;
    case ST_IF: return i > 0;
    case ST_FOR: return i == 3;
    case ST_DO:
    case ST_LABEL: return i == 0;
    case ST_SWITCH:
    case ST_CASE: return i == 1;
    default: return false;
    }
}

bool ob_is(const ob_node *node, ob_node_kind kind, const char *operations) {
    return node && node->kind == kind && (*operations ? ob_among(node->text, operations) : !*node->text);
}

bool ob_alike(const ob_node *a, const ob_node *b) {
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || !same_type(a->type, b->type) || strcmp(a->text, b->text) != 0 ||
        a->integer != b->integer || a->real != b->real || a->variable != b->variable ||
        a->routine != b->routine || arrlen(a->kids) != arrlen(b->kids))
        return false;
    for (ptrdiff_t i = 0; i < arrlen(a->kids); i++)
        if (!ob_alike(a->kids[i], b->kids[i]))
            return false;
    return true;
}

ob_node *ob_uncast(ob_node *node) {
    return node && node->kind == EX_CAST ? ob_uncast(node->kids[0]) : node;
}

// Whether it changes anything but variables of its own, or those of `routine`.
static bool changes_outside(ob_node *root, const ob_routine *routine) {
    OB_EACH_NODE(node, root) {
        const bool writes = node != root && ob_use_of(node) & USE_WRITE;
        if ((writes && node->kind == EX_DEREF) ||
            (writes && node->kind == EX_VARIABLE && !routine && !ob_declares(root, node->variable)) ||
            (node->kind == EX_LIBRARY && node->library >= LIB_ALLOCATE && node->library != LIB_STOP) ||
            (node->kind == EX_CALL && changes_outside(node->routine->body, node->routine)))
            return true;
    }
    return false;
}

bool ob_has_effects(ob_node *root) {
    return changes_outside(root, NULL);
}

static bool contains(ob_node *root, ob_node_kind kind, const ob_variable *variable) {
    OB_EACH_NODE(node, root)
        if (node->kind == kind && node->variable == variable)
            return true;
    return false;
}

bool ob_is_variable(ob_node *node, const ob_variable *variable) {
    return ob_uncast(node)->kind == EX_VARIABLE && ob_uncast(node)->variable == variable;
}

bool ob_mentions(ob_node *root, const ob_variable *variable) {
    return contains(root, EX_VARIABLE, variable);
}

bool ob_declares(ob_node *root, const ob_variable *variable) {
    return contains(root, ST_DECLARE, variable);
}

ob_variable *ob_root_of(const ob_node *node) {
    switch (node->kind) {
    case EX_VARIABLE: return node->variable;
    case EX_CAST:
    case EX_OFFSET:
    case EX_DEREF:
    case EX_ADDRESS:
    case EX_INCREMENT:
    case EX_MEMBER: return ob_root_of(node->kids[0]);
    default: return NULL;
    }
}

unsigned ob_use_of(const ob_node *node) {
    const ob_node *parent = node->parent;
    if (parent && parent->kind == ST_DIRECTIVE)
        return 0;
    if (node->type->kind == TY_ARRAY)
        return USE_ADDRESS;
    if (parent && parent->kind == ST_STAGE) {
        const ob_stage *stage = parent->stage;
        for (ptrdiff_t i = 0; i < arrlen(stage->totals); i++)
            if (parent->kids[1 + stage->rank + i] == node)
                return USE_READ | USE_WRITE;
    }
    if (!parent || parent->kids[0] != node)
        return USE_READ;
    switch (parent->kind) {
    case EX_ASSIGN: return *parent->text ? USE_READ | USE_WRITE : USE_WRITE;
    case EX_INCREMENT:
    case EX_ATOMIC: return USE_READ | USE_WRITE;
    case EX_ADDRESS: return USE_ADDRESS;
    case EX_MEMBER: return ob_use_of(parent);
    default: return USE_READ;
    }
}

unsigned ob_uses(ob_node *root, const ob_variable *variable) {
    unsigned uses = 0;
    OB_EACH_NODE(node, root)
        if (node->kind == EX_VARIABLE && node->variable == variable)
            uses |= ob_use_of(node);
    return uses;
}

ob_variable **ob_free_variables(ob_node *root) {
    ob_variable **bound = NULL, **found = NULL;
    OB_EACH_NODE(node, root) {
        if (node->kind == ST_DECLARE)
            arrput(bound, node->variable);
        else if (node->kind == EX_VARIABLE && node->variable->storage != IN_CONSTANT &&
                 !ob_has(bound, node->variable))
            ob_add(&found, node->variable);
    }
    arrfree(bound);
    return found;
}
