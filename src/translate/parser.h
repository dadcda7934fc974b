// What the parser's own files share.
#ifndef OB_TRANSLATE_PARSER_H
#define OB_TRANSLATE_PARSER_H

#include "translate/pragma.h"

#include <clang-c/Index.h>

typedef struct ob_unit {
    CXTranslationUnit parsed;
    const char *text; // with its directives marked
    CXCursor *definitions;
} ob_unit;

// What a declaration was made into.
typedef struct ob_declared {
    CXCursor cursor;
    ob_variable *variable;
    ob_routine *routine;
    const ob_type *type; // NULL for a record that is still being read
    ptrdiff_t earlier;   // the last one before it with the same hash, or -1
} ob_declared;

typedef struct ob_parser {
    ob_program *program;
    ob_unit *units;
    ob_directive *directives;
    ob_declared *declared;
    struct {
        uint64_t key;
        ptrdiff_t value;
    } *latest;           // a stb_ds map from a cursor's hash to its place among those
    ob_routine *routine; // the one being read
    int depth, nodes;
} ob_parser;

// cursors.c
const char *ob_text_of(CXString string);
const char *ob_name_of(CXCursor cursor);
ob_where ob_where_is(CXCursor cursor);
CXCursor *ob_children(CXCursor cursor);
// Those children that are expressions.
CXCursor *ob_operands(CXCursor cursor);
// Every cursor below, parents first.
CXCursor *ob_descendants(CXCursor cursor);
// Where it starts and ends in its unit's text.
const char *ob_start_of(const ob_parser *p, CXCursor cursor);
const char *ob_end_of(const ob_parser *p, CXCursor cursor);
// The definition of a function or a variable at file level, in any source; or the null cursor.
CXCursor ob_definition_of(const ob_parser *p, CXCursor declaration);
void ob_note_declared(ob_parser *p, ob_declared declared);
ob_declared *ob_find_declared(ob_parser *p, CXCursor cursor);
// The directive that a call stands for, or NULL.
const ob_directive *ob_directive_of(const ob_parser *p, CXCursor call);
// Counts a level of nesting, which the caller takes off p->depth again.
void ob_descend(ob_parser *p, CXCursor cursor);

// parse_type.c
// A type without variable extents.
const ob_type *ob_parse_type(ob_parser *p, CXType type, ob_where where);
// The type that a declaration or a cast writes out. `sizes` are the expressions in it. Where `block` isn't
// NULL, variable extents are kept in variables that are declared there.
const ob_type *ob_parse_written_type(ob_parser *p, CXType type, CXCursor *sizes, ob_where where,
                                     ob_node *block);
// Whether it is const, or an array of something const.
bool ob_is_const(CXType type);
ob_node *ob_parse_sizeof(ob_parser *p, CXCursor cursor);

// parse_expression.c
ob_node *ob_parse_expression(ob_parser *p, CXCursor cursor);
// The value of a constant expression, or NULL.
ob_node *ob_parse_constant(ob_parser *p, CXCursor cursor);

// parse_call.c
ob_node *ob_parse_call(ob_parser *p, CXCursor cursor);

// parse_declaration.c
ob_node *ob_parse_initialiser(ob_parser *p, CXCursor cursor, const ob_type *type, bool constant);
void ob_parse_declaration(ob_parser *p, CXCursor cursor, ob_node *block);
ob_variable *ob_parse_variable(ob_parser *p, CXCursor declaration, ob_where use);
ob_routine *ob_parse_routine(ob_parser *p, CXCursor definition, ob_where use);

// parse_statement.c
ob_node *ob_parse_statement(ob_parser *p, CXCursor cursor);

// parse_signature.c
void ob_parse_signature(ob_parser *p, CXCursor definition);
void ob_check_fill(ob_parser *p, CXCursor function, CXCursor fill);

// parse.c
// The definitions of all functions that `function` reaches, itself first.
CXCursor *ob_reached_from(const ob_parser *p, CXCursor function);

#endif
