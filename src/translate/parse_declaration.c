// Variables with their initialisers, and functions.
#include "translate/parser.h"

// The items of one pair of braces.
typedef struct items {
    CXCursor *all;
    ptrdiff_t next;
    bool constant;
} items;

// `.x = 1` or `[2] = 1`, which libclang shows as an expression of no type.
static bool is_designated(CXCursor item) {
    return item.kind == CXCursor_UnexposedExpr && clang_getCursorType(item).kind == CXType_Void;
}

static int64_t member_count(const ob_type *type) {
    return type->kind == TY_ARRAY ? type->extent->integer : arrlen(type->fields);
}

static int64_t designated_member(ob_parser *p, CXCursor item, const ob_type *type) {
    const CXCursor *parts = ob_children(item);
    const ob_node *index = type->kind == TY_ARRAY ? ob_parse_constant(p, parts[0]) : NULL;
    for (int64_t i = 0; arrlen(parts) == 2 && i < member_count(type); i++)
        if (index ? index->integer == i
                  : type->fields && strcmp(type->fields[i].name, ob_name_of(parts[0])) == 0)
            return i;
    ob_refuse(ob_where_is(item), "offbench follows one designator at a time; nest the braces instead");
}

// Puts a member's value in its list. An array's elements go in flat.
static void place(ob_node *list, int64_t member, ob_node *value) {
    const bool rows = list->type->kind == TY_ARRAY && value->type->kind == TY_ARRAY;
    const int64_t width = rows ? value->type->bytes / ob_flat(value->type)->bytes : 1;
    if ((member + 1) * width > OB_MOST_NODES)
        ob_refuse(list->where, "this initialiser has more than %d elements; pass the table as a parameter",
                  OB_MOST_NODES);
    while (arrlen(list->kids) < (member + 1) * width)
        arrput(list->kids, NULL);
    for (int64_t i = 0; i < width; i++)
        list->kids[member * width + i] = !rows ? value : i < arrlen(value->kids) ? value->kids[i] : NULL;
}

// Takes as many items as an array or a struct has members. Only one with braces of its own takes designators.
static ob_node *take_members(ob_parser *p, items *from, const ob_type *type, bool braced, ob_where where) {
    ob_node *list = ob_leaf(EX_LIST, type, where);
    for (int64_t member = 0; from->next < arrlen(from->all); member++) {
        CXCursor item = from->all[from->next];
        const bool designated = is_designated(item);
        if (designated ? !braced : member == member_count(type))
            break;
        if (designated) {
            member = designated_member(p, item, type);
            item = from->all[from->next] = ob_children(item)[1];
        }
        const ob_type *inner = type->kind == TY_ARRAY ? type->element : type->fields[member].type;
        const CXType given = clang_getCanonicalType(clang_getCursorType(item));
        const bool whole = item.kind == CXCursor_InitListExpr ||
                           (inner->kind != TY_ARRAY && inner->kind != TY_RECORD) ||
                           (given.kind == CXType_Record && ob_parse_type(p, given, where) == inner);
        from->next += whole;
        place(list, member,
              whole ? ob_parse_initialiser(p, item, inner, from->constant)
                    : take_members(p, from, inner, false, where));
    }
    return list;
}

ob_node *ob_parse_initialiser(ob_parser *p, CXCursor cursor, const ob_type *type, bool constant) {
    const ob_where where = ob_where_is(cursor);
    if (cursor.kind == CXCursor_InitListExpr) {
        items from = {ob_operands(cursor), 0, constant};
        if (type->kind == TY_ARRAY && !type->bytes)
            ob_refuse(where, "offbench doesn't initialise an array of variable size; use memset");
        if (type->kind == TY_ARRAY || type->kind == TY_RECORD)
            return take_members(p, &from, type, true, where);
        return from.all ? ob_parse_initialiser(p, from.all[0], type, constant)
                        : ob_convert(type, ob_integer(0, &ob_int, where));
    }
    ob_node *value = constant ? ob_parse_constant(p, cursor) : ob_parse_expression(p, cursor);
    if (!value || type->kind == TY_ARRAY)
        ob_refuse(where, "a constant table may hold only numbers; list them in braces");
    return ob_convert(type, value);
}

static ob_variable *add_variable(ob_parser *p, CXCursor cursor, const ob_type *type) {
    ob_variable *variable = ob_make_variable(p->program, ob_name_of(cursor), type, ob_where_is(cursor));
    ob_note_declared(p, (ob_declared){cursor, variable});
    return variable;
}

ob_variable *ob_parse_variable(ob_parser *p, CXCursor declaration, ob_where use) {
    const ob_declared *known = ob_find_declared(p, declaration);
    if (known)
        return known->variable;
    const CXCursor definition = ob_definition_of(p, declaration);
    known = ob_find_declared(p, definition);
    if (known)
        return known->variable;
    const CXCursor value = clang_Cursor_getVarDeclInitializer(definition);
    if (clang_Cursor_isNull(value))
        ob_refuse(use,
                  "`%s` is a global or static variable that gets its value elsewhere; make it a "
                  "parameter, a local variable, or a constant with an initialiser",
                  ob_name_of(declaration));
    const ob_type *type = ob_parse_type(p, clang_getCursorType(definition), use);
    if (ob_flat(type)->kind == TY_POINTER)
        ob_refuse(use, "`%s` is a global pointer; pass the array as a parameter", ob_name_of(declaration));
    ob_variable *variable = add_variable(p, definition, type);
    variable->storage = IN_CONSTANT;
    variable->is_const = ob_is_const(clang_getCursorType(definition));
    variable->value = ob_parse_initialiser(p, value, type, true);
    return variable;
}

// The expressions in a declaration's type.
static CXCursor *sizes_in(const ob_parser *p, CXCursor cursor, CXCursor value) {
    CXCursor *sizes = NULL;
    OB_EACH_OF(operand, ob_operands(cursor))
        if (clang_Cursor_isNull(value) || ob_start_of(p, operand) < ob_start_of(p, value))
            arrput(sizes, operand);
    return sizes;
}

static void parse_local(ob_parser *p, CXCursor cursor, ob_node *block) {
    const CXCursor value = clang_Cursor_getVarDeclInitializer(cursor);
    const CXType written = clang_getCursorType(cursor);
    const ob_where where = ob_where_is(cursor);
    const bool has_value = !clang_Cursor_isNull(value);
    // typeof, as a macro that swaps two pointers has it.
    const bool inferred = has_value && (written.kind == CXType_Unexposed || written.kind == CXType_Auto) &&
                          clang_getCanonicalType(written).kind == CXType_Pointer &&
                          value.kind != CXCursor_InitListExpr;
    ob_node *first = inferred ? ob_parse_expression(p, value) : NULL;
    const ob_type *type = first && ob_is_address(first->type) && first->type->element->kind == TY_ARRAY
                              ? ob_pointer_to(first->type->element)
                              : ob_parse_written_type(p, written, sizes_in(p, cursor, value), where, block);
    if (strstr(
            ob_string("%.*s", (int)(ob_end_of(p, cursor) - ob_start_of(p, cursor)), ob_start_of(p, cursor)),
            "((cleanup"))
        ob_refuse(where, "offbench doesn't translate the cleanup attribute; call the function yourself");
    ob_variable *variable = add_variable(p, cursor, type);
    if (has_value && !first)
        first = ob_parse_initialiser(p, value, type, false);
    arrput(block->kids, ob_declare(variable, first));
}

void ob_parse_declaration(ob_parser *p, CXCursor cursor, ob_node *block) {
    if (cursor.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(cursor)) {
        parse_local(p, cursor, block);
    } else if (cursor.kind == CXCursor_TypedefDecl) {
        const ob_type *type = ob_parse_written_type(p, clang_getTypedefDeclUnderlyingType(cursor),
                                                    ob_operands(cursor), ob_where_is(cursor), block);
        ob_note_declared(p, (ob_declared){cursor, .type = type});
    }
}

static void parse_parameter(ob_parser *p, CXCursor cursor, ob_node *prologue) {
    const ob_type *type = ob_parse_written_type(p, clang_getCursorType(cursor), ob_operands(cursor),
                                                ob_where_is(cursor), prologue);
    ob_variable *parameter =
        add_variable(p, cursor, type->kind == TY_ARRAY ? ob_pointer_to(type->element) : type);
    arrput(p->routine->parameters, parameter);
}

static int line_of(CXSourceLocation location) {
    unsigned line = 0;
    clang_getPresumedLocation(location, NULL, &line, NULL);
    return (int)line;
}

ob_routine *ob_parse_routine(ob_parser *p, CXCursor definition, ob_where use) {
    const ob_declared *known = ob_find_declared(p, definition);
    const char *name = ob_name_of(definition);
    if (known && !known->routine->body)
        ob_refuse(use, "`%s` calls itself, and a GPU thread has little stack; write it as a loop", name);
    if (known)
        return known->routine;
    const CXType type = clang_getCursorType(definition);
    if (type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type))
        ob_refuse(use, "`%s` takes a variable number of arguments; give it fixed parameters", name);

    ob_routine *routine = ob_new(sizeof *routine), *caller = p->routine;
    *routine = (ob_routine){name, .where = ob_where_is(definition)};
    routine->result_spelling = ob_text_of(clang_getTypeSpelling(clang_getCursorResultType(definition)));
    routine->first_line = line_of(clang_getRangeStart(clang_getCursorExtent(definition)));
    routine->last_line = line_of(clang_getRangeEnd(clang_getCursorExtent(definition)));
    routine->result = ob_make_variable(
        p->program, "result", ob_parse_type(p, clang_getResultType(type), routine->where), routine->where);
    ob_note_declared(p, (ob_declared){definition, .routine = routine});
    p->routine = routine;
    ob_node *body = ob_leaf(ST_BLOCK, &ob_void, routine->where);
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++)
        parse_parameter(p, clang_Cursor_getArgument(definition, (unsigned)i), body);
    const CXCursor *children = ob_children(definition);
    OB_EACH_OF(statement, ob_parse_statement(p, children[arrlen(children) - 1])->kids)
        arrput(body->kids, statement);
    routine->body = body;
    routine->number = (int)arrlen(p->program->routines);
    arrput(p->program->routines, routine);
    p->routine = caller;
    return routine;
}
