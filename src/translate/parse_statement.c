// Statements, and the directives among them.
#include "translate/parser.h"

static ob_node *parse_directive(ob_parser *p, CXCursor call, const CXCursor *statement) {
    const ob_directive *directive = ob_directive_of(p, call);
    const ob_where where = ob_where_is(call);
    if (directive->refusal)
        ob_refuse(where, "%s", directive->refusal);
    ob_node *node =
        ob_make(ST_DIRECTIVE, &ob_void, where, statement ? ob_parse_statement(p, *statement) : NULL);
    node->directive = directive;
    p->program->sets_threads |= directive->sets_threads;
    for (ptrdiff_t i = 0; i < arrlen(directive->operands); i++) {
        const CXCursor operand = clang_Cursor_getArgument(call, (unsigned)i + 1);
        const ob_clause clause = directive->operands[i].clause;
        ob_node *value =
            clause == CL_COLLAPSE ? ob_parse_constant(p, operand) : ob_parse_expression(p, operand);
        if (clause <= CL_REDUCTION)
            value = ob_uncast(value);
        if (!value || (clause <= CL_REDUCTION && value->kind != EX_VARIABLE))
            ob_refuse(where,
                      "offbench can't follow `%s` in this directive; name a local variable or a number",
                      directive->operands[i].text);
        arrput(node->kids, value);
    }
    return node;
}

static void append_statement(ob_parser *p, CXCursor cursor, ob_node *block) {
    if (cursor.kind == CXCursor_DeclStmt) {
        OB_EACH_OF(declaration, ob_children(cursor))
            ob_parse_declaration(p, declaration, block);
        return;
    }
    ob_node *statement = ob_parse_statement(p, cursor);
    arrput(block->kids, statement);
}

// The end of the clause of a `for` that starts at `at`.
static const char *next_semicolon(const char *at) {
    for (int depth = 0; *at && (*at != ';' || depth > 0); at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at == '"' || *at == '\'')
            for (const char quote = *at++; *at != quote; at++)
                at += *at == '\\';
    }
    return at;
}

// libclang leaves out the clauses that are empty, so the others are told apart by the semicolons.
static ob_node *parse_for(ob_parser *p, CXCursor cursor, const CXCursor *children) {
    const char *first = next_semicolon(ob_start_of(p, cursor)), *second = next_semicolon(first + 1);
    ob_node *loop = ob_make(ST_FOR, &ob_void, ob_where_is(cursor), NULL, NULL, NULL, NULL);
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, loop->where);
    for (ptrdiff_t i = 0; i + 1 < arrlen(children); i++) {
        const char *start = ob_start_of(p, children[i]);
        if (start < first)
            append_statement(p, children[i], block);
        else
            loop->kids[start < second ? 1 : 2] = ob_parse_expression(p, children[i]);
    }
    loop->kids[3] = ob_parse_statement(p, children[arrlen(children) - 1]);
    loop->kids[0] = block->kids ? arrpop(block->kids) : NULL;
    if (!arrlen(block->kids))
        return loop;
    arrput(block->kids, loop);
    return block;
}

static ob_node *parse_case(ob_parser *p, const CXCursor *children, ob_where where) {
    if (arrlen(children) > 2)
        ob_refuse(where, "a range of cases isn't standard C; list the values, or use `if`");
    ob_node *value = arrlen(children) == 2 ? ob_parse_constant(p, children[0]) : NULL;
    return ob_make(ST_CASE, &ob_void, where, value, ob_parse_statement(p, children[arrlen(children) - 1]));
}

static ob_node *labelled(ob_node *node, CXCursor name) {
    node->text = ob_name_of(name);
    return node;
}

// A statement whose children are each a statement or an expression, padded to `count` of them.
static ob_node *parse_parts(ob_parser *p, ob_node_kind kind, ob_where where, CXCursor *children, int count) {
    ob_node *node = ob_leaf(kind, &ob_void, where);
    for (int i = 0; i < count; i++) {
        ob_node *part = i < arrlen(children) ? ob_parse_statement(p, children[i]) : NULL;
        arrput(node->kids, part);
    }
    return node;
}

static ob_node *parse(ob_parser *p, CXCursor cursor) {
    if (ob_directive_of(p, cursor))
        return parse_directive(p, cursor, NULL);
    if (clang_isExpression(cursor.kind))
        return ob_parse_expression(p, cursor);
    const ob_where where = ob_where_is(cursor);
    CXCursor *children = ob_children(cursor);
    ob_node *node = NULL;
    switch (cursor.kind) {
    case CXCursor_NullStmt:
    case CXCursor_CompoundStmt:
        node = ob_leaf(ST_BLOCK, &ob_void, where);
        OB_EACH_OF(child, children)
            append_statement(p, child, node);
        return node;
    case CXCursor_IfStmt: return parse_parts(p, ST_IF, where, children, 3);
    case CXCursor_DoStmt: return parse_parts(p, ST_DO, where, children, 2);
    case CXCursor_ForStmt: return parse_for(p, cursor, children);
    case CXCursor_WhileStmt:
        node = parse_parts(p, ST_FOR, where, children, 2);
        return ob_make(ST_FOR, &ob_void, where, NULL, node->kids[0], NULL, node->kids[1]);
    case CXCursor_SwitchStmt:
        return ob_directive_of(p, children[0]) ? parse_directive(p, children[0], &children[1])
                                               : parse_parts(p, ST_SWITCH, where, children, 2);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return parse_case(p, children, where);
    case CXCursor_BreakStmt: return ob_leaf(ST_BREAK, &ob_void, where);
    case CXCursor_ContinueStmt: return ob_leaf(ST_CONTINUE, &ob_void, where);
    case CXCursor_GotoStmt: return labelled(ob_leaf(ST_GOTO, &ob_void, where), children[0]);
    case CXCursor_LabelStmt: return labelled(parse_parts(p, ST_LABEL, where, children, 1), cursor);
    case CXCursor_ReturnStmt:
        node = parse_parts(p, ST_RETURN, where, children, 1);
        if (node->kids[0])
            node->kids[0] = ob_convert(p->routine->result->type, node->kids[0]);
        return node;
    case CXCursor_UnexposedStmt: // with an attribute, such as fallthrough
        if (arrlen(children) == 1 && children[0].kind == CXCursor_NullStmt)
            return ob_leaf(ST_BLOCK, &ob_void, where);
        break;
    default: break;
    }
    ob_refuse(where, "offbench doesn't translate this kind of statement; write it in standard C17");
}

ob_node *ob_parse_statement(ob_parser *p, CXCursor cursor) {
    ob_descend(p, cursor);
    ob_node *node = parse(p, cursor);
    p->depth--;
    return node;
}
