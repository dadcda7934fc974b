// Types. libclang gives no expression for a variable extent, so those are matched up, in order, with the
// expressions that a declaration or a cast has as children.
#include "translate/parser.h"

typedef struct reading {
    ob_parser *p;
    ob_where where;
    CXCursor *sizes; // not yet matched, the innermost dimension last
    ob_node *block;
} reading;

static bool is_variable(CXType type) {
    type = clang_getCanonicalType(type);
    switch (type.kind) {
    case CXType_VariableArray: return true;
    case CXType_Pointer: return is_variable(clang_getPointeeType(type));
    case CXType_ConstantArray:
    case CXType_IncompleteArray: return is_variable(clang_getArrayElementType(type));
    default: return false;
    }
}

bool ob_is_const(CXType type) {
    type = clang_getCanonicalType(type);
    const CXType element = clang_getArrayElementType(type);
    return clang_isConstQualifiedType(type) || (element.kind != CXType_Invalid && ob_is_const(element));
}

static int64_t alignment_of(const ob_type *type) {
    type = ob_flat(type);
    int64_t most = type->kind == TY_RECORD ? 1 : type->bytes;
    OB_EACH_OF(field, type->fields)
        if (alignment_of(field.type) > most)
            most = alignment_of(field.type);
    return most;
}

static int64_t round_up(int64_t bytes, int64_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

// Two sources each have their own declaration of a struct that they share.
static bool same_layout(const ob_type *a, const ob_type *b) {
    if (a->kind != b->kind || a->bytes != b->bytes || arrlen(a->fields) != arrlen(b->fields))
        return false;
    for (ptrdiff_t i = 0; i < arrlen(a->fields); i++)
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0 ||
            !same_layout(a->fields[i].type, b->fields[i].type))
            return false;
    return !a->element || same_layout(a->element, b->element);
}

static const ob_type *intern_record(ob_program *program, ob_type *record) {
    OB_EACH_OF(other, program->records)
        if (same_layout(other, record))
            return other;
    record->number = (int)arrlen(program->records);
    arrput(program->records, record);
    return record;
}

static const ob_type *parse_record(ob_parser *p, CXType type, ob_where where) {
    const CXCursor declaration = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    const char *name = ob_text_of(clang_getTypeSpelling(type));
    if (declaration.kind == CXCursor_UnionDecl)
        ob_refuse(where, "offbench doesn't translate unions; use a struct, or memcpy between the types");
    if (declaration.kind != CXCursor_StructDecl)
        ob_refuse(where, "%s has no definition here; pass its arrays and numbers as parameters", name);
    const ob_declared *known = ob_find_declared(p, declaration);
    if (known && !known->type)
        ob_refuse(where, "%s has pointers to its own kind; keep the items in an array, linked by indices",
                  name);
    if (known)
        return known->type;
    ob_note_declared(p, (ob_declared){declaration});

    ob_type *record = ob_new(sizeof *record);
    record->kind = TY_RECORD;
    record->name = ob_name_of(declaration);
    bool plain = true;
    OB_EACH_OF(member, ob_children(declaration)) {
        plain &= !clang_Cursor_isAnonymousRecordDecl(member);
        if (member.kind != CXCursor_FieldDecl)
            continue;
        ob_field field = {ob_name_of(member), ob_parse_type(p, clang_getCursorType(member), where)};
        field.offset_bytes = round_up(record->bytes, alignment_of(field.type));
        record->bytes = field.offset_bytes + field.type->bytes;
        plain &= field.type->bytes && !clang_Cursor_isBitField(member) &&
                 clang_Cursor_getOffsetOfField(member) == 8 * field.offset_bytes;
        arrput(record->fields, field);
    }
    record->bytes = round_up(record->bytes, alignment_of(record));
    if (!plain || !record->bytes || record->bytes != clang_Type_getSizeOf(type))
        ob_refuse(where,
                  "%s isn't a plain struct; give it named members of fixed size, without bit fields, "
                  "packing or alignment",
                  name);
    return ob_find_declared(p, declaration)->type = intern_record(p->program, record);
}

static const ob_type *parse(reading *r, CXType type);

static ob_node *parse_extent(reading *r, CXCursor size) {
    ob_node *extent = ob_convert(&ob_long, ob_parse_expression(r->p, size));
    if (!r->block && ob_has_effects(extent))
        ob_refuse(r->where, "this extent changes a variable; work it out on a line of its own");
    if (r->block)
        extent = ob_keep(r->p->program, r->block, "extent", extent);
    if (r->block && extent->variable)
        extent->variable->is_extent = true;
    return extent;
}

static const ob_type *parse_array(reading *r, CXType type) {
    ob_type *array = ob_new(sizeof *array);
    *array = (ob_type){TY_ARRAY, .element = parse(r, clang_getArrayElementType(type))};
    if (type.kind == CXType_IncompleteArray)
        return array;
    const CXCursor size = arrlen(r->sizes) ? arrpop(r->sizes) : clang_getNullCursor();
    if (type.kind == CXType_ConstantArray)
        array->extent = ob_integer(clang_getArraySize(type), &ob_long, r->where);
    else if (!clang_Cursor_isNull(size))
        array->extent = parse_extent(r, size);
    else
        ob_refuse(r->where, "offbench can't follow this array's extents; write them out, without typeof");
    if (array->extent->kind == EX_INTEGER)
        array->bytes = array->extent->integer * array->element->bytes;
    return array;
}

static const ob_type *parse_named(reading *r, CXType type) {
    const ob_declared *known =
        type.kind == CXType_Typedef ? ob_find_declared(r->p, clang_getTypeDeclaration(type)) : NULL;
    if (type.kind == CXType_Elaborated)
        return parse(r, clang_Type_getNamedType(type));
    if (known)
        return known->type;
    if (is_variable(type))
        ob_refuse(r->where, "offbench can't follow this array's extents; write them out, without typeof");
    return ob_parse_type(r->p, type, r->where);
}

static const ob_type *parse(reading *r, CXType type) {
    const CXType canonical = clang_getCanonicalType(type);
    const int64_t bytes = is_variable(type) ? 0 : clang_Type_getSizeOf(canonical);
    switch (type.kind) {
    case CXType_Void: return &ob_void;
    case CXType_Bool: return ob_scalar_type(TY_BOOL, bytes);
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return ob_scalar_type(TY_SIGNED, bytes);
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return ob_scalar_type(TY_UNSIGNED, bytes);
    case CXType_Float:
    case CXType_Double: return ob_scalar_type(TY_FLOATING, bytes);
    case CXType_Enum:
        return ob_parse_type(r->p, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)), r->where);
    case CXType_Record: return parse_record(r->p, type, r->where);
    case CXType_Pointer: return ob_pointer_to(parse(r, clang_getPointeeType(type)));
    case CXType_ConstantArray:
    case CXType_VariableArray:
    case CXType_IncompleteArray: return parse_array(r, type);
    case CXType_LongDouble: ob_refuse(r->where, "a GPU has no long double; use double");
    case CXType_Complex:
        ob_refuse(r->where, "offbench doesn't translate _Complex; use a struct of the two parts");
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        ob_refuse(r->where, "offbench doesn't follow function pointers; call the function by its name");
    default: break;
    }
    // What is left is another name for a type. Brackets, as in (*rows)[n], are seen through by libclang.
    if (type.kind != canonical.kind)
        return parse_named(r, type);
    ob_refuse(r->where,
              "offbench doesn't translate the type %s; use float, double or an integer of up to 64 bits",
              ob_text_of(clang_getTypeSpelling(type)));
}

const ob_type *ob_parse_type(ob_parser *p, CXType type, ob_where where) {
    reading r = {p, where};
    return parse(&r, clang_getCanonicalType(type));
}

const ob_type *ob_parse_written_type(ob_parser *p, CXType type, CXCursor *sizes, ob_where where,
                                     ob_node *block) {
    if (!is_variable(type))
        return ob_parse_type(p, type, where);
    reading r = {p, where, NULL, block};
    OB_EACH_OF(size, sizes) {
        ptrdiff_t at = 0;
        while (at < arrlen(r.sizes) && ob_start_of(p, r.sizes[at]) < ob_start_of(p, size))
            at++;
        arrins(r.sizes, (size_t)at, size);
    }
    return parse(&r, type);
}

static ob_node *bytes_of(const ob_type *type, ob_where where) {
    return ob_times(ob_flat_count(type, where), ob_integer(ob_flat(type)->bytes, &ob_long, where));
}

// libclang doesn't give the type in sizeof(double[n]), so its element is read from the text.
static ob_node *bytes_of_element(ob_parser *p, CXCursor cursor, ob_where where) {
    const char *start = strchr(ob_start_of(p, cursor), '(') + 1;
    const char *words = ob_string("%.*s", (int)strcspn(start, "[)"), start);
    if (strchr(words, '(') || strstr(words, "_Complex") || strstr(words, "__int128") ||
        (strstr(words, "long") && strstr(words, "double")))
        ob_refuse(where, "offbench can't follow this type; write its size as a count times sizeof(TYPE)");
    if (strchr(words, '*'))
        return ob_integer(sizeof(void *), &ob_long, where);
    OB_EACH_OF(child, ob_children(cursor))
        if (child.kind == CXCursor_TypeRef)
            return bytes_of(ob_parse_written_type(p, clang_getCursorType(child), NULL, where, NULL), where);
    return ob_integer(strstr(words, "char") || strstr(words, "_Bool")    ? 1
                      : strstr(words, "short")                           ? 2
                      : strstr(words, "double") || strstr(words, "long") ? 8
                                                                         : 4,
                      &ob_long, where);
}

ob_node *ob_parse_sizeof(ob_parser *p, CXCursor cursor) {
    const ob_where where = ob_where_is(cursor);
    CXCursor *operands = ob_operands(cursor);
    if (operands && ob_end_of(p, arrlast(operands)) == ob_end_of(p, cursor))
        return ob_convert(&ob_unsigned_long,
                          bytes_of(ob_parse_expression(p, arrlast(operands))->type, where));
    reading r = {p, where};
    ob_node *bytes = bytes_of_element(p, cursor, where);
    // An extent is listed once as a part of the type, and may be again as something to evaluate.
    const char **seen = NULL;
    OB_EACH_OF(size, operands) {
        bool again = false;
        OB_EACH_OF(start, seen)
            again |= start == ob_start_of(p, size);
        arrput(seen, ob_start_of(p, size));
        if (!again)
            bytes = ob_times(parse_extent(&r, size), bytes);
    }
    return ob_convert(&ob_unsigned_long, bytes);
}
