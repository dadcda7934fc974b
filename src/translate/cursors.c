// Conveniences over libclang.
#include "translate/parser.h"

const char *ob_text_of(CXString string) {
    const char *inner = clang_getCString(string), *text = ob_string("%s", inner ? inner : "");
    clang_disposeString(string);
    return text;
}

const char *ob_name_of(CXCursor cursor) {
    return ob_text_of(clang_getCursorSpelling(cursor));
}

ob_where ob_where_is(CXCursor cursor) {
    static const char *last_file = "";
    CXString file;
    unsigned line = 0;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &file, &line, NULL);
    if (strcmp(clang_getCString(file), last_file) != 0)
        last_file = ob_string("%s", clang_getCString(file));
    clang_disposeString(file);
    return (ob_where){last_file, (int)line};
}

typedef struct gathering {
    CXCursor *found;
    enum CXChildVisitResult then;
    bool expressions_only;
} gathering;

static enum CXChildVisitResult gather_one(CXCursor cursor, CXCursor parent, CXClientData context) {
    (void)parent;
    gathering *g = context;
    if (!clang_isAttribute(cursor.kind) && (!g->expressions_only || clang_isExpression(cursor.kind)))
        arrput(g->found, cursor);
    return g->then;
}

static CXCursor *gather(CXCursor cursor, gathering g) {
    (void)clang_visitChildren(cursor, gather_one, &g); // it only says whether the visit was cut short
    return g.found;
}

CXCursor *ob_children(CXCursor cursor) {
    return gather(cursor, (gathering){.then = CXChildVisit_Continue});
}

CXCursor *ob_operands(CXCursor cursor) {
    return gather(cursor, (gathering){.then = CXChildVisit_Continue, .expressions_only = true});
}

CXCursor *ob_descendants(CXCursor cursor) {
    return gather(cursor, (gathering){.then = CXChildVisit_Recurse});
}

static const char *text_at(const ob_parser *p, CXCursor cursor, CXSourceLocation location) {
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    const ob_unit *unit = p->units;
    while (unit->parsed != clang_Cursor_getTranslationUnit(cursor))
        unit++;
    return unit->text + offset;
}

const char *ob_start_of(const ob_parser *p, CXCursor cursor) {
    return text_at(p, cursor, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

const char *ob_end_of(const ob_parser *p, CXCursor cursor) {
    return text_at(p, cursor, clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

CXCursor ob_definition_of(const ob_parser *p, CXCursor declaration) {
    const CXCursor own = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(own) || clang_getCursorLinkage(declaration) != CXLinkage_External)
        return own;
    const char *name = ob_name_of(declaration);
    OB_EACH_OF(unit, p->units)
        OB_EACH_OF(other, unit.definitions)
            if (other.kind == declaration.kind && clang_getCursorLinkage(other) == CXLinkage_External &&
                clang_Cursor_getTranslationUnit(other) != clang_Cursor_getTranslationUnit(declaration) &&
                strcmp(ob_name_of(other), name) == 0)
                return other;
    return own;
}

// stb_ds shifts a key's fourth byte into the sign of an int.
static uint64_t key_of(CXCursor cursor) {
    return clang_hashCursor(cursor) & INT32_MAX;
}

static ptrdiff_t latest_like(ob_parser *p, CXCursor cursor) {
    const ptrdiff_t place = hmgeti(p->latest, key_of(cursor));
    return place < 0 ? -1 : p->latest[place].value;
}

void ob_note_declared(ob_parser *p, ob_declared declared) {
    ob_descend(p, declared.cursor);
    p->depth--;
    declared.earlier = latest_like(p, declared.cursor);
    hmput(p->latest, key_of(declared.cursor), arrlen(p->declared));
    arrput(p->declared, declared);
}

ob_declared *ob_find_declared(ob_parser *p, CXCursor cursor) {
    for (ptrdiff_t i = latest_like(p, cursor); i >= 0; i = p->declared[i].earlier)
        if (clang_equalCursors(p->declared[i].cursor, cursor))
            return &p->declared[i];
    return NULL;
}

const ob_directive *ob_directive_of(const ob_parser *p, CXCursor call) {
    if (call.kind != CXCursor_CallExpr || strcmp(ob_name_of(call), OB_MARKER) != 0)
        return NULL;
    const long number = strtol(ob_start_of(p, clang_Cursor_getArgument(call, 0)), NULL, 10);
    return number >= 0 && number < arrlen(p->directives) ? &p->directives[number] : NULL;
}

void ob_descend(ob_parser *p, CXCursor cursor) {
    if (++p->depth > OB_MOST_NESTING)
        ob_refuse(ob_where_is(cursor),
                  "this is nested more than %d deep, counting operators and calls; split it into steps",
                  OB_MOST_NESTING);
    if (++p->nodes > OB_MOST_NODES)
        ob_refuse(ob_where_is(cursor), "the function reaches more than %d operations; measure a part of it",
                  OB_MOST_NODES);
}
