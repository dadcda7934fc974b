// Names, types and literals as text.
#include "translate/emitter.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void ob_append_text(char **text, const char *more) {
    const size_t length = strlen(more);
    if (*text)
        (void)arrpop(*text);
    memcpy(arraddnptr(*text, length + 1), more, length + 1);
}

void ob_append_item(char **list, const char *more) {
    if (*list)
        ob_append_text(list, ", ");
    ob_append_text(list, more);
}

void ob_line(ob_emitter *e, const char *format, ...) {
    char *line = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    if (length < 0)
        ob_give_up(OB_FAILED, (ob_where){0}, "out of memory");
    e->indent -= *line == '}';
    ob_append_text(&e->text, ob_string("%*s%s\n", *line == '#' || !*line ? 0 : 4 * e->indent, "", line));
    e->indent += length && line[length - 1] == '{';
    free(line);
}

const char *ob_identifier(const char *name, char kind, int number) {
    char *text = ob_string("%s_%c%d", name, kind, number);
    for (char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && (*c != '_' || c == text))
            *c = 'u';
    return text;
}

const char *ob_variable_name(const ob_variable *variable) {
    return variable->spelling ? variable->spelling : ob_identifier(variable->name, 'v', variable->number);
}

const char *ob_field_name(const ob_type *record, int64_t field) {
    const ob_field *own = &record->fields[field];
    return own->spelling ? own->spelling : ob_identifier(own->name, 'm', (int)field);
}

const char *ob_typed(const char *type, const char *name) {
    return ob_string("%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

const char *ob_type_name(const ob_type *type) {
    switch (type->kind) {
    case TY_VOID: return "void";
    case TY_BOOL: return "bool";
    case TY_SIGNED:
        return type->bytes == sizeof(int) ? "int" : ob_string("int%" PRId64 "_t", 8 * type->bytes);
    case TY_UNSIGNED: return ob_string("uint%" PRId64 "_t", 8 * type->bytes);
    case TY_FLOATING: return type->bytes == sizeof(float) ? "float" : "double";
    case TY_RECORD: return type->spelling ? type->spelling : ob_string("record_%d", type->number);
    default: return ob_typed(ob_type_name(ob_flat(type->element)), "*");
    }
}

const char *ob_literal(const ob_node *node) {
    const char *type = ob_type_name(node->type);
    if (node->kind == EX_INTEGER && node->type->kind == TY_SIGNED && node->type->bytes == sizeof(int) &&
        node->integer > INT32_MIN)
        return ob_string("%" PRId64, node->integer);
    if (node->kind == EX_INTEGER && node->type->kind == TY_UNSIGNED && (uint64_t)node->integer > UINT32_MAX)
        return ob_string("(%s)0x%" PRIX64, type, (uint64_t)node->integer);
    if (node->kind == EX_INTEGER && node->integer > INT64_MIN)
        return ob_string("(%s)%" PRId64, type, node->integer);
    if (node->kind == EX_INTEGER)
        return ob_string("(%s)INT64_MIN", type);
    if (!isfinite(node->real))
        return ob_string("(%s)%s", type,
                         isnan(node->real) ? "NAN"
                         : node->real > 0  ? "INFINITY"
                                           : "-INFINITY");
    const bool single = node->type->bytes == sizeof(float);
    const char *digits = ob_string("%.*g", single ? FLT_DIG : DBL_DIG, node->real);
    for (int more = 1;
         single ? strtof(digits, NULL) != (float)node->real : strtod(digits, NULL) != node->real; more++)
        digits = ob_string("%.*g", (single ? FLT_DIG : DBL_DIG) + more, node->real);
    return ob_string(signbit(node->real) ? "(%s%s%s)" : "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
                     single ? "F" : "");
}

const char *ob_quoted(const char *text) {
    char *quoted = NULL;
    ob_append_text(&quoted, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        ob_append_text(&quoted, isprint(*c) && !strchr("\"\\?", *c) ? (char[]){(char)*c, '\0'}
                                                                    : ob_string("\\%03o", *c));
    ob_append_text(&quoted, "\"");
    return quoted;
}
