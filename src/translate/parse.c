// Parses the sources, and finds the function and its NAME_fill.
#include "translate/parse.h"

#include "host/text.h"
#include "translate/parser.h"

enum { MOST_FUNCTIONS = 500 };

void ob_limit_expressions(const char *text) {
    enum { MOST_OPERATORS = 10 * OB_MOST_NESTING };
    const char *marker = "# 1 \"\"";
    int lines = 0, operators = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '#' && at[1] == ' ' && (at == text || at[-1] == '\n')) {
            marker = at;
            lines = -1;
        }
        lines += *at == '\n';
        operators = strchr(";,{}", *at) ? 0 : operators + (strchr("+-*/%&|^<>=?!~([", *at) != NULL);
        if (operators <= MOST_OPERATORS)
            continue;
        const char *file = strchrnul(marker, '"');
        file += *file != '\0';
        ob_refuse((ob_where){ob_string("%.*s", (int)strcspn(file, "\""), file),
                             (int)strtol(marker + 1, NULL, 10) + lines},
                  "this has more than %d operators and brackets in a row; split it into steps",
                  MOST_OPERATORS);
    }
}

static void add_unit(ob_parser *p, CXIndex index, const ob_source *source, const char *const *flags) {
    ob_unit unit = {.text = ob_mark_directives(source->text, &p->directives)};
    struct CXUnsavedFile file = {"source.i", unit.text, strlen(unit.text)};
    int count = 0;
    while (flags[count])
        count++;
    if (clang_parseTranslationUnit2(index, file.Filename, flags, count, &file, 1, CXTranslationUnit_None,
                                    &unit.parsed) != CXError_Success)
        ob_give_up(OB_FAILED, (ob_where){source->path}, "libclang can't read it");
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit.parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit.parsed, i);
        CXString path;
        unsigned line = 0;
        clang_getPresumedLocation(clang_getDiagnosticLocation(diagnostic), &path, &line, NULL);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            ob_refuse((ob_where){ob_text_of(path), (int)line}, "this doesn't compile without its pragmas: %s",
                      ob_text_of(clang_getDiagnosticSpelling(diagnostic)));
    }
    OB_EACH_OF(cursor, ob_children(clang_getTranslationUnitCursor(unit.parsed)))
        if ((cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) &&
            clang_isCursorDefinition(cursor))
            arrput(unit.definitions, cursor);
    arrput(p->units, unit);
}

static bool has_cursor(CXCursor *list, CXCursor wanted) {
    OB_EACH_OF(cursor, list)
        if (clang_equalCursors(cursor, wanted))
            return true;
    return false;
}

CXCursor *ob_reached_from(const ob_parser *p, CXCursor function) {
    CXCursor *reached = NULL;
    arrput(reached, function);
    for (ptrdiff_t i = 0; i < arrlen(reached); i++) {
        CXCursor *inside = ob_descendants(reached[i]);
        OB_EACH_OF(cursor, inside) {
            const CXCursor named = clang_getCursorReferenced(cursor);
            if (cursor.kind != CXCursor_DeclRefExpr || named.kind != CXCursor_FunctionDecl)
                continue;
            const CXCursor definition = ob_definition_of(p, named);
            if (!clang_Cursor_isNull(definition) && !has_cursor(reached, definition))
                arrput(reached, definition);
        }
        arrfree(inside);
    }
    return reached;
}

// A directive that will be refused counts too, so that the refusal is what the user reads.
static bool is_parallel(const ob_parser *p, CXCursor function) {
    CXCursor *inside = ob_descendants(function);
    bool found = false;
    OB_EACH_OF(cursor, inside) {
        const ob_directive *d = ob_directive_of(p, cursor);
        found |= d && (d->refusal || d->constructs & (OMP_PARALLEL | OMP_FOR));
    }
    arrfree(inside);
    return found;
}

static bool is_own_function(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl &&
           !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

static CXCursor function_named(const ob_unit *unit, const char *name) {
    OB_EACH_OF(cursor, unit->definitions)
        if (is_own_function(cursor) && strcmp(ob_name_of(cursor), name) == 0)
            return cursor;
    return clang_getNullCursor();
}

static bool is_fill(const ob_parser *p, const char *name) {
    const int stem = (int)strlen(name) - (int)strlen("_fill");
    return stem > 0 && strcmp(name + stem, "_fill") == 0 &&
           !clang_Cursor_isNull(function_named(p->units, ob_string("%.*s", stem, name)));
}

static CXCursor outermost_function(const ob_parser *p, const char *path) {
    CXCursor *parallel = NULL, *candidates = NULL, *called = NULL, *outermost = NULL;
    ob_where first = {path, 1};
    int functions = 0;
    OB_EACH_OF(unit, p->units)
        OB_EACH_OF(cursor, unit.definitions) {
            if (is_own_function(cursor) && ++functions > MOST_FUNCTIONS)
                ob_refuse(ob_where_is(cursor),
                          "there are more than %d functions to choose from; name one, as in %s:FUNCTION",
                          MOST_FUNCTIONS, path);
            if (is_own_function(cursor) && is_parallel(p, cursor))
                arrput(parallel, cursor);
        }
    OB_EACH_OF(cursor, p->units->definitions) {
        if (!is_own_function(cursor) || strcmp(ob_name_of(cursor), "main") == 0 ||
            is_fill(p, ob_name_of(cursor)))
            continue;
        first = first.line == 1 ? ob_where_is(cursor) : first;
        CXCursor *reached = ob_reached_from(p, cursor);
        bool reaches_loop = false;
        OB_EACH_OF(other, reached) {
            reaches_loop |= has_cursor(parallel, other);
            if (!clang_equalCursors(other, cursor) && !has_cursor(called, other))
                arrput(called, other);
        }
        if (reaches_loop)
            arrput(candidates, cursor);
    }
    const char *names = "";
    OB_EACH_OF(cursor, candidates)
        if (!has_cursor(called, cursor)) {
            names = ob_string("%s%s%s", names, *names ? ", " : "", ob_name_of(cursor));
            arrput(outermost, cursor);
        }
    if (arrlen(outermost) > 1)
        ob_refuse(ob_where_is(outermost[1]),
                  "several functions have parallel loops (%.400s); name one, as in %s:%s", names, path,
                  ob_name_of(outermost[0]));
    if (candidates)
        return outermost ? outermost[0] : candidates[0]; // they call each other, which is refused later
    if (parallel && strcmp(ob_name_of(parallel[0]), "main") == 0)
        ob_refuse(ob_where_is(parallel[0]), "only main has a parallel loop; move the work into a function "
                                            "that takes its sizes and arrays as parameters");
    ob_refuse(first, "no function here has a parallel loop; put `#pragma omp parallel for` before a loop "
                     "whose iterations are independent");
}

static CXCursor choose_function(const ob_parser *p, const char *path, const char *name) {
    if (!name)
        return outermost_function(p, path);
    const CXCursor function = function_named(p->units, name);
    if (!clang_Cursor_isNull(function))
        return function;
    const char **known = NULL;
    OB_EACH_OF(cursor, p->units->definitions)
        if (is_own_function(cursor))
            arrput(known, ob_name_of(cursor));
    (void)ob_unknown_among("function", name, known, arrlenu(known));
    ob_refuse((ob_where){path}, "%s", ob_string("%s", ob_message()));
}

ob_program *ob_parse(const ob_source *sources, const char *name, const char *const *flags) {
    ob_parser p = {.program = ob_new(sizeof *p.program)};
    CXIndex index = clang_createIndex(0, 0);
    add_unit(&p, index, sources, flags);
    for (ptrdiff_t i = 1; i < arrlen(sources); i++)
        add_unit(&p, index, &sources[i], flags);
    const CXCursor function = choose_function(&p, sources->path, name);
    ob_parse_signature(&p, function);
    p.program->fill_source = -1;
    for (int i = 0; i < arrlen(p.units) && p.program->fill_source < 0; i++) {
        const CXCursor fill = function_named(&p.units[i], ob_string("%s_fill", p.program->entry->name));
        if (!clang_Cursor_isNull(fill)) {
            ob_check_fill(&p, function, fill);
            p.program->fill_source = i;
        }
    }
    return p.program;
}
