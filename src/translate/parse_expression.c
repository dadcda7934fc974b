// Expressions. Every conversion becomes a cast, so that the tree means the same when it is printed as C++.
#include "translate/parser.h"

static const ob_type *type_of(ob_parser *p, CXCursor cursor) {
    return ob_parse_type(p, clang_getCursorType(cursor), ob_where_is(cursor));
}

// The types of addresses are worked out from their operands, which know their extents.
static bool yields_address(CXCursor cursor) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    return type.kind == CXType_Pointer || clang_getArrayElementType(type).kind != CXType_Invalid;
}

ob_node *ob_parse_constant(ob_parser *p, CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    ob_node *node = NULL;
    if (kind == CXEval_Int) {
        node = ob_integer(clang_EvalResult_isUnsignedInt(result)
                              ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                              : clang_EvalResult_getAsLongLong(result),
                          type_of(p, cursor), ob_where_is(cursor));
    } else if (kind == CXEval_Float) {
        node = ob_leaf(EX_REAL, type_of(p, cursor), ob_where_is(cursor));
        node->real = clang_EvalResult_getAsDouble(result);
    }
    if (result)
        clang_EvalResult_dispose(result);
    return node;
}

_Noreturn static void refuse_unknown(const ob_parser *p, CXCursor cursor) {
    const char *start = ob_start_of(p, cursor);
    const ptrdiff_t length = ob_end_of(p, cursor) - start, line = (ptrdiff_t)strcspn(start, "\n");
    ob_refuse(ob_where_is(cursor), "offbench doesn't translate `%.60s`; write it with C's ordinary operators",
              ob_string("%.*s", (int)(length < line ? length : line), start));
}

static ob_node *require_constant(ob_parser *p, CXCursor cursor) {
    ob_node *node = ob_parse_constant(p, cursor);
    if (!node)
        refuse_unknown(p, cursor);
    return node;
}

static ob_node *convert(const ob_type *type, ob_node *value) {
    const bool null = ob_uncast(value)->kind == EX_INTEGER && ob_uncast(value)->integer == 0;
    if (ob_is_address(type) ? !ob_is_address(value->type) && !null
                            : ob_is_address(value->type) && type->kind > TY_BOOL)
        ob_refuse(value->where, "this converts between a pointer and a number; keep an index instead");
    return ob_convert(type, value);
}

// The same address, seen as another type of address.
static ob_node *retyped(const ob_type *type, ob_node *address) {
    return ob_make(EX_CAST, type, address->where, address);
}

static ob_node *dereference(ob_node *pointer) {
    const ob_type *element = pointer->type->element;
    if (element->kind == TY_ARRAY && pointer->kind == EX_OFFSET) {
        pointer->type = element;
        return pointer;
    }
    if (element->kind == TY_ARRAY)
        return retyped(element, pointer);
    return pointer->kind == EX_ADDRESS ? pointer->kids[0]
                                       : ob_make(EX_DEREF, element, pointer->where, pointer);
}

static ob_node *address_of(ob_node *target) {
    const ob_type *type = ob_pointer_to(target->type);
    if (target->kind == EX_DEREF)
        return target->kids[0]->type->kind == TY_ARRAY ? retyped(type, target->kids[0]) : target->kids[0];
    return target->type->kind == TY_ARRAY ? retyped(type, target)
                                          : ob_make(EX_ADDRESS, type, target->where, target);
}

// Only a variable, or memory behind a pointer, has an address on every backend.
static ob_node *require_place(ob_node *node) {
    const ob_node *base = node;
    while (base->kind == EX_MEMBER)
        base = base->kids[0];
    if (base->kind != EX_VARIABLE && base->kind != EX_DEREF && base->type->kind != TY_ARRAY)
        ob_refuse(node->where, "this needs the address of a temporary value; keep the value in a variable");
    return node;
}

static ob_node *parse_subscript(ob_parser *p, const CXCursor *operands) {
    ob_node *left = ob_parse_expression(p, operands[0]), *right = ob_parse_expression(p, operands[1]);
    ob_node *base = ob_is_address(left->type) ? left : right;
    ob_node *offset = ob_offset(base, base == left ? right : left);
    if (base->type->kind == TY_ARRAY)
        offset->kids[3] = ob_clone(base->type->extent);
    return dereference(offset);
}

static ob_node *parse_member(ob_parser *p, CXCursor cursor, CXCursor operand) {
    ob_node *record = ob_parse_expression(p, operand);
    if (ob_is_address(record->type))
        record = dereference(record);
    const char *name = ob_name_of(cursor);
    for (ptrdiff_t i = 0; i < arrlen(record->type->fields); i++)
        if (strcmp(record->type->fields[i].name, name) == 0) {
            const ob_type *type = record->type->fields[i].type;
            ob_node *node = ob_make(EX_MEMBER, type, record->where,
                                    type->kind == TY_ARRAY ? require_place(record) : record);
            node->integer = i;
            return node;
        }
    refuse_unknown(p, cursor);
}

static ob_node *negated(ob_node *index) {
    ob_node *node = ob_make(EX_UNARY, &ob_long, index->where, ob_convert(&ob_long, index));
    node->text = "-";
    return node;
}

static ob_node *moved(ob_node *pointer, const char *operation, ob_node *index) {
    return ob_offset(pointer, *operation == '-' ? negated(index) : index);
}

// For what C++ lacks or does otherwise: target = target + amount, which evaluates the target twice.
static ob_node *spelled_out(ob_node *target, const char *operation, ob_node *amount) {
    if (ob_has_effects(target))
        ob_refuse(target->where, "this changes two things at once; write it as two statements");
    ob_node *old = ob_clone(target);
    return ob_assign(target, ob_is_address(old->type)
                                 ? moved(old, operation, amount)
                                 : ob_binary(operation, &ob_int, ob_convert(&ob_int, old), amount));
}

static ob_node *parse_increment(ob_node *target, int by, bool postfix) {
    const bool by_rows =
        target->type->kind == TY_POINTER && ob_flat(target->type->element) != target->type->element;
    if (target->type->kind == TY_BOOL ||
        (ob_is_address(target->type) && target->type->element->kind == TY_VOID))
        ob_refuse(target->where, "offbench doesn't translate ++ or -- on this type; assign the new value");
    if (by_rows) {
        ob_node *after = spelled_out(target, "+", ob_integer(by, &ob_int, target->where));
        return postfix ? ob_offset(after, ob_integer(-by, &ob_int, target->where)) : after;
    }
    ob_node *node = ob_make(EX_INCREMENT, target->type, target->where, target);
    node->integer = by;
    node->postfix = postfix;
    return node;
}

static ob_node *parse_unary(ob_parser *p, CXCursor cursor, CXCursor inner) {
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    ob_node *operand = ob_parse_expression(p, inner);
    switch (kind) {
    case CXUnaryOperator_PostInc: return parse_increment(require_place(operand), 1, true);
    case CXUnaryOperator_PostDec: return parse_increment(require_place(operand), -1, true);
    case CXUnaryOperator_PreInc: return parse_increment(require_place(operand), 1, false);
    case CXUnaryOperator_PreDec: return parse_increment(require_place(operand), -1, false);
    case CXUnaryOperator_AddrOf: return address_of(require_place(operand));
    case CXUnaryOperator_Deref: return dereference(operand);
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension: return operand;
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not:
    case CXUnaryOperator_LNot: break;
    default: refuse_unknown(p, cursor);
    }
    ob_node *node = ob_make(EX_UNARY, type_of(p, cursor), operand->where, operand);
    node->text = ob_text_of(clang_getUnaryOperatorKindSpelling(kind));
    const bool literal = operand->kind == EX_INTEGER && node->type->kind == TY_SIGNED && operand->integer > 0;
    return literal && *node->text == '-' ? ob_integer(-operand->integer, node->type, node->where) : node;
}

static const ob_type *decayed(const ob_type *type) {
    return type->kind == TY_ARRAY ? ob_pointer_to(type->element) : type;
}

static ob_node *parse_binary(ob_parser *p, CXCursor cursor, const CXCursor *operands) {
    const char *operation =
        ob_text_of(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
    ob_node *left = ob_parse_expression(p, operands[0]), *right = ob_parse_expression(p, operands[1]);
    const int addresses = ob_is_address(left->type) + ob_is_address(right->type);
    if (cursor.kind == CXCursor_CompoundAssignOperator) {
        operation = ob_string("%.*s", (int)strlen(operation) - 1, operation);
        if (addresses)
            return spelled_out(require_place(left), operation, right);
        ob_node *node = ob_make(EX_ASSIGN, left->type, left->where, require_place(left), right);
        node->text = operation;
        return node;
    }
    if (strcmp(operation, "=") == 0)
        return ob_assign(require_place(left), convert(left->type, right));
    if (strcmp(operation, ",") == 0)
        return ob_binary(operation, decayed(right->type), left, right);
    if (addresses == 1 && ob_among(operation, "+ -"))
        return ob_is_address(left->type) ? moved(left, operation, right) : moved(right, operation, left);
    if (addresses && !ob_among(operation, "&& ||")) {
        const ob_type *type = decayed(ob_is_address(left->type) ? left->type : right->type);
        ob_node *rows = *operation == '-' ? ob_flat_count(type->element, left->where) : NULL;
        ob_node *node = ob_binary(operation, type_of(p, cursor), convert(type, left), convert(type, right));
        return rows ? ob_binary("/", &ob_long, node, rows) : node;
    }
    // Macros for extents often add a padding of 0.
    if (ob_among(operation, "+ -") && right->kind == EX_INTEGER && right->integer == 0)
        return left;
    return ob_binary(operation, type_of(p, cursor), left, right);
}

static ob_node *parse_conditional(ob_parser *p, CXCursor cursor, const CXCursor *operands) {
    ob_node *condition = ob_parse_expression(p, operands[0]);
    ob_node *yes = ob_parse_expression(p, operands[1]), *no = ob_parse_expression(p, operands[2]);
    const bool first_is_typed = ob_is_address(yes->type) && yes->type->element->kind != TY_VOID;
    const ob_type *type = !yields_address(cursor)
                              ? type_of(p, cursor)
                              : decayed(first_is_typed || !ob_is_address(no->type) ? yes->type : no->type);
    return ob_make(EX_CONDITIONAL, type, condition->where, condition, convert(type, yes), convert(type, no));
}

static ob_node *parse_cast(ob_parser *p, CXCursor cursor, CXCursor *operands) {
    const CXCursor inner = arrpop(operands);
    const ob_type *type =
        ob_parse_written_type(p, clang_getCursorType(cursor), operands, ob_where_is(cursor), NULL);
    ob_node *value = convert(type, ob_parse_expression(p, inner));
    return ob_is_address(type) && value->type != type ? retyped(type, value) : value;
}

// libclang doesn't tell an implicit conversion from other things that it has no name for, but by its having
// no text of its own. Addresses are converted where they are assigned, passed or compared.
static ob_node *parse_unexposed(ob_parser *p, CXCursor cursor, const CXCursor *operands) {
    if (arrlen(operands) != 1 ||
        !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(operands[0])))
        return require_constant(p, cursor);
    ob_node *value = ob_parse_expression(p, operands[0]);
    if (!yields_address(cursor))
        return convert(type_of(p, cursor), value);
    return ob_is_address(value->type) ? value : convert(ob_pointer_to(&ob_void), value);
}

static ob_node *parse_statements(ob_parser *p, CXCursor cursor) {
    ob_node *node = ob_parse_statement(p, ob_children(cursor)[0]);
    node->kind = EX_STATEMENTS;
    if (clang_getCanonicalType(clang_getCursorType(cursor)).kind != CXType_Void)
        node->type = decayed(arrlast(node->kids)->type);
    OB_EACH_NODE(inner, node)
        if (inner->kind >= ST_BREAK && inner->kind <= ST_DIRECTIVE)
            ob_refuse(inner->where,
                      "offbench doesn't translate jumps or directives inside ({ }); use a function");
    return node;
}

static ob_node *parse_name(ob_parser *p, CXCursor cursor) {
    const CXCursor declaration = clang_getCursorReferenced(cursor);
    const ob_where where = ob_where_is(cursor);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return require_constant(p, cursor);
    if (declaration.kind == CXCursor_FunctionDecl)
        ob_refuse(where, "offbench doesn't follow function pointers; call `%s` by its name",
                  ob_name_of(cursor));
    return ob_reference(ob_parse_variable(p, declaration, where), where);
}

static ob_node *parse(ob_parser *p, CXCursor cursor) {
    CXCursor *operands = ob_operands(cursor);
    ob_node *constant = NULL;
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral: return require_constant(p, cursor);
    case CXCursor_ParenExpr: return ob_parse_expression(p, operands[0]);
    case CXCursor_UnexposedExpr: return parse_unexposed(p, cursor, operands);
    case CXCursor_DeclRefExpr: return parse_name(p, cursor);
    case CXCursor_ArraySubscriptExpr: return parse_subscript(p, operands);
    case CXCursor_MemberRefExpr: return parse_member(p, cursor, operands[0]);
    case CXCursor_UnaryOperator: return parse_unary(p, cursor, operands[0]);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return parse_binary(p, cursor, operands);
    case CXCursor_ConditionalOperator: return parse_conditional(p, cursor, operands);
    case CXCursor_CStyleCastExpr: return parse_cast(p, cursor, operands);
    case CXCursor_CallExpr: return ob_parse_call(p, cursor);
    case CXCursor_StmtExpr: return parse_statements(p, cursor);
    case CXCursor_UnaryExpr:
        constant = ob_parse_constant(p, cursor);
        return constant ? constant : ob_parse_sizeof(p, cursor);
    case CXCursor_CompoundLiteralExpr:
        if (yields_address(cursor))
            ob_refuse(ob_where_is(cursor),
                      "offbench doesn't translate an array without a name; declare it first");
        return ob_parse_initialiser(p, arrlast(operands), type_of(p, cursor), false);
    case CXCursor_StringLiteral:
        ob_refuse(ob_where_is(cursor), "offbench doesn't translate strings; use an array of numbers");
    default: refuse_unknown(p, cursor);
    }
}

ob_node *ob_parse_expression(ob_parser *p, CXCursor cursor) {
    ob_descend(p, cursor);
    ob_node *node = parse(p, cursor);
    p->depth--;
    return node;
}
