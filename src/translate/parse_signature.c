// What the function's signature says of its data, and whether NAME_fill agrees.
#include "function/interface/description.h"
#include "translate/parser.h"

#include <inttypes.h>

// An extent as text, which offbench works out again for each size.
static const char *extent_text(const ob_routine *entry, ob_node *node, const ob_variable *array) {
    node = ob_is_integer(node->type) && node->kind == EX_CAST && ob_is_integer(node->kids[0]->type)
               ? ob_uncast(node)
               : node;
    const ob_variable *variable = node->kind == EX_VARIABLE ? node->variable : NULL;
    const char *parts[3] = {0};
    if (node->kind == EX_INTEGER)
        return ob_string("%" PRId64, node->integer);
    if (variable && variable->value && ob_is_integer(variable->type))
        return extent_text(entry, variable->value, array);
    if (variable && ob_has(entry->parameters, variable) && ob_is_integer(variable->type))
        return variable->name;
    if (!ob_is_integer(node->type) || (node->kind != EX_CONDITIONAL && !ob_is(node, EX_UNARY, "- !") &&
                                       !ob_is(node, EX_BINARY, "+ - * / % << >> < <= > >= == != && ||")))
        ob_refuse(array->where,
                  "offbench can't work out the extent of `%s`; write it with integer parameters, "
                  "constants and + - * / %%",
                  array->name);
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        parts[i] = extent_text(entry, node->kids[i], array);
        if (strchr(parts[i], ' '))
            parts[i] = ob_string("(%s)", parts[i]);
    }
    return parts[2]   ? ob_string("%s ? %s : %s", parts[0], parts[1], parts[2])
           : parts[1] ? ob_string("%s %s %s", parts[0], node->text, parts[1])
                      : ob_string("%s%s", node->text, parts[0]);
}

static bool holds_pointers(const ob_type *type) {
    bool found = ob_flat(type)->kind == TY_POINTER;
    OB_EACH_OF(field, ob_flat(type)->fields)
        found |= holds_pointers(field.type);
    return found;
}

// What a pointer points to; any other type is left as it is.
static CXType element_type(CXType type) {
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
}

static const ob_type *written_type(ob_parser *p, CXCursor cursor) {
    return ob_parse_written_type(p, clang_getCursorType(cursor), ob_operands(cursor), ob_where_is(cursor),
                                 NULL);
}

static ob_parameter parse_parameter(ob_parser *p, CXCursor cursor, ob_variable *variable) {
    ob_parameter parameter = {variable};
    const ob_type *type = written_type(p, cursor);
    if (holds_pointers(ob_is_address(type) ? type->element : type))
        ob_refuse(variable->where,
                  "`%s` has pointers inside its data, which can't be copied to a GPU; pass each "
                  "array as a parameter, as in `double a[n][m]`",
                  variable->name);
    if (type->kind == TY_RECORD)
        ob_refuse(variable->where, "`%s` is a struct passed by value; pass its members, or an array of one",
                  variable->name);
    if (!ob_is_address(type))
        return parameter;
    if (type->element->kind == TY_VOID)
        ob_refuse(variable->where, "`%s` points to void; give it its elements' type", variable->name);
    for (const ob_type *each = type; each == type || each->kind == TY_ARRAY; each = each->element) {
        const char *text = each->extent ? extent_text(p->program->entry, each->extent, variable) : NULL;
        if (!text && each != type)
            ob_refuse(variable->where, "give each dimension of `%s` an extent", variable->name);
        arrput(parameter.extents, text);
    }
    if (arrlen(parameter.extents) > OB_FUNCTION_RANK)
        ob_refuse(variable->where, "`%s` has more than %d dimensions; join some", variable->name,
                  OB_FUNCTION_RANK);
    parameter.memory = ob_make_variable(p->program, variable->name, ob_flat(type->element), variable->where);
    parameter.memory->storage = IN_ARGUMENT;
    parameter.memory->is_const = ob_is_const(element_type(clang_getCursorType(cursor)));
    return parameter;
}

void ob_parse_signature(ob_parser *p, CXCursor definition) {
    ob_routine *entry = p->program->entry = ob_parse_routine(p, definition, ob_where_is(definition));
    int arrays = 0;
    for (unsigned i = 0; i < arrlenu(entry->parameters); i++) {
        const ob_parameter parameter =
            parse_parameter(p, clang_Cursor_getArgument(definition, i), entry->parameters[i]);
        arrays += parameter.memory != NULL;
        arrput(p->program->signature, parameter);
        if (parameter.memory && strcmp(parameter.variable->name, "result") == 0 &&
            entry->result->type->kind != TY_VOID)
            ob_refuse(parameter.variable->where,
                      "`result` is offbench's name for the value returned; rename the array");
    }
    if (arrays > OB_FUNCTION_ARRAYS || arrlen(entry->parameters) > OB_FUNCTION_PARAMETERS)
        ob_refuse(entry->where, "a function may have %d parameters, of which %d arrays; join some",
                  OB_FUNCTION_PARAMETERS, OB_FUNCTION_ARRAYS);
    if (entry->result->type->kind != TY_VOID && !ob_is_number(entry->result->type))
        ob_refuse(entry->where,
                  "`%s` must return a number or nothing; give its other results through an array "
                  "among its parameters",
                  entry->name);
}

// The variable that an assignment, ++, -- or & is about, if it is one at file level.
static const ob_variable *global_changed_by(ob_parser *p, CXCursor cursor) {
    const bool changes = cursor.kind == CXCursor_CompoundAssignOperator ||
                         (cursor.kind == CXCursor_BinaryOperator &&
                          clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign) ||
                         (cursor.kind == CXCursor_UnaryOperator &&
                          clang_getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_AddrOf);
    while (changes && cursor.kind != CXCursor_DeclRefExpr && ob_operands(cursor))
        cursor = ob_operands(cursor)[0];
    if (!changes || cursor.kind != CXCursor_DeclRefExpr)
        return NULL;
    const ob_declared *known = ob_find_declared(p, ob_definition_of(p, clang_getCursorReferenced(cursor)));
    return known && known->variable && known->variable->storage == IN_CONSTANT ? known->variable : NULL;
}

// What a call needs to agree on: a scalar's type, or an array's elements.
static const char *passed_as(ob_parser *p, CXCursor parameter) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    CXType element = element_type(type);
    while (clang_getArrayElementType(element).kind != CXType_Invalid)
        element = clang_getArrayElementType(element);
    const ob_type *flat = ob_parse_type(p, element, ob_where_is(parameter));
    return ob_string("%d %d %" PRId64 " %d", type.kind == element.kind, flat->kind, flat->bytes,
                     flat->number);
}

void ob_check_fill(ob_parser *p, CXCursor function, CXCursor fill) {
    bool agrees = clang_Cursor_getNumArguments(function) == clang_Cursor_getNumArguments(fill);
    for (unsigned i = 0; agrees && i < arrlenu(p->program->signature); i++)
        agrees = strcmp(passed_as(p, clang_Cursor_getArgument(function, i)),
                        passed_as(p, clang_Cursor_getArgument(fill, i))) == 0;
    if (!agrees)
        ob_refuse(ob_where_is(fill),
                  "`%s` must have the parameters of `%s`, in their order; leave out only const",
                  ob_name_of(fill), ob_name_of(function));
    OB_EACH_OF(reached, ob_reached_from(p, fill))
        OB_EACH_OF(cursor, ob_descendants(reached)) {
            const ob_variable *global = global_changed_by(p, cursor);
            if (global)
                ob_refuse(ob_where_is(cursor),
                          "`%s` changes the global `%s`, which `%s` reads; make it a parameter",
                          ob_name_of(fill), global->name, ob_name_of(function));
        }
}
