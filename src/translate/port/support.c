// What a port needs of offbench's headers, so that it runs on the very code that the variants do. Conditions
// that the backend settles are resolved, each header is cut into paragraphs at its blank lines, and a
// paragraph is kept if it defines a name that the port, or another kept paragraph, uses.
#include "function/process.h"
#include "translate/port/port.h"

typedef enum truth { NO, UNSETTLED, YES } truth;

typedef struct paragraph {
    char *text;
    const char *code; // without its comments
    const char **defines;
    bool kept;
} paragraph;

// An #if with its branches. While `shown`, its directives stay in the text.
typedef struct conditional {
    bool shown, settled, live;
} conditional;

typedef struct reader {
    ob_port_backend backend;
    paragraph *paragraphs;
    conditional *open;
    int braces; // that are open
} reader;

static truth is_defined(const reader *r, const char *name) {
    static const char *const defined[] = {
        [OB_PORT_OMP] = "_OPENMP",
        [OB_PORT_OMP_TARGET] = "_OPENMP OB_STAGES_ON_GPU OB_STAGES_ON_OMP_TARGET",
        [OB_PORT_CUDA] = "_OPENMP OB_STAGES_ON_GPU __CUDACC__ OB_NVCC",
    };
    static const char *const undefined[] = {
        [OB_PORT_OMP] =
            ("OB_STAGES_ON_GPU OB_STAGES_ON_OMP_TARGET __CUDACC__ OB_NVCC OB_IN_CUDA OB_IN_PTX OB_IN_GPU "
             "__NVPTX__ __AMDGCN__"),
        [OB_PORT_OMP_TARGET] = "__CUDACC__ OB_NVCC OB_IN_CUDA",
        [OB_PORT_CUDA] = "OB_STAGES_ON_OMP_TARGET __NVPTX__ __AMDGCN__",
    };
    return ob_among(name, defined[r->backend]) ? YES : ob_among(name, undefined[r->backend]) ? NO : UNSETTLED;
}

static const char *name_at(const char *at) {
    size_t length = 0;
    while (ob_is_in_name(at[length]))
        length++;
    return ob_string("%.*s", (int)length, at);
}

// The headers' conditions are terms such as !defined(X), joined by && and || without brackets.
static truth evaluate(const reader *r, const char *condition) {
    const char *either = strstr(condition, "||"), *split = either ? either : strstr(condition, "&&");
    if (split) {
        const truth left = evaluate(r, ob_string("%.*s", (int)(split - condition), condition));
        const truth right = evaluate(r, split + 2);
        return (left > right) == (either != NULL) ? left : right;
    }
    const char *test = strstr(condition, "defined(");
    const truth found = test ? is_defined(r, name_at(test + strlen("defined("))) : UNSETTLED;
    return test && test > condition && test[-1] == '!' ? YES - found : found;
}

static bool starts(const char *line, const char *with) {
    return strncmp(line, with, strlen(with)) == 0;
}

static truth truth_of(const reader *r, const char *line) {
    if (starts(line, "#ifdef "))
        return is_defined(r, name_at(line + strlen("#ifdef ")));
    if (starts(line, "#ifndef "))
        return YES - is_defined(r, name_at(line + strlen("#ifndef ")));
    return starts(line, "#else") ? YES : evaluate(r, line);
}

static bool is_live(const reader *r) {
    OB_EACH_OF(each, r->open)
        if (!each.live)
            return false;
    return true;
}

// Returns what stands for the directive, or NULL.
static const char *follow_directive(reader *r, const char *line) {
    conditional c = starts(line, "#if") || !r->open ? (conditional){0} : arrpop(r->open);
    const bool outer = is_live(r), was_shown = c.shown;
    if (starts(line, "#endif"))
        return outer && c.shown ? line : NULL;
    const truth holds = c.settled ? NO : truth_of(r, line);
    c = (conditional){c.shown || holds == UNSETTLED, c.settled || holds == YES, holds != NO};
    arrput(r->open, c);
    if (!outer || holds == NO)
        return NULL;
    if (holds == YES)
        return was_shown ? "#else" : NULL;
    return !was_shown && starts(line, "#elif") ? ob_string("#%s", line + strlen("#el")) : line;
}

static void add_line(reader *r, const char *line) {
    bool in_conditional = false;
    OB_EACH_OF(each, r->open)
        in_conditional |= each.shown;
    const bool directive = starts(line, "#if") || starts(line, "#el") || starts(line, "#endif");
    line = directive ? follow_directive(r, line) : is_live(r) ? line : NULL;
    if (!line || starts(line, "#include <offbench") || starts(line, "#include \"") ||
        starts(line, "// NOLINT") || starts(line, "// clang-format"))
        return;
    for (const char *c = line; *c && !starts(c, "//"); c++)
        r->braces += (*c == '{') - (*c == '}');
    if (!*line && !in_conditional && !r->braces) {
        arrput(r->paragraphs, (paragraph){0});
        return;
    }
    const char *lint = strstr(line, " // NOLINT");
    ob_append_text(&arrlast(r->paragraphs).text,
                   ob_string("%.*s\n", (int)(lint ? lint - line : INT32_MAX), line));
}

// All between the guard and its #endif.
static void read_header(reader *r, const char *path) {
    char *text = NULL;
    if (ob_read_whole(path, &text, NULL) != OB_OK)
        ob_give_up(OB_FAILED, (ob_where){0}, "%s", ob_string("%s", ob_message()));
    char *rest = (char *)ob_line_in(strstr(text, "\n#ifndef "), 4);
    *strrchr(rest, '#') = '\0';
    arrput(r->paragraphs, (paragraph){0});
    for (const char *line; (line = strsep(&rest, "\n"));)
        add_line(r, line);
}

static const char *without_comments(const char *text) {
    char *code = ob_string("%s", text);
    for (char *at = code; (at = strstr(at, "//"));)
        memset(at, ' ', strcspn(at, "\n"));
    for (char *at = code; (at = strstr(at, "struct ob_"));) // a pointer to one needs no definition
        memset(at, ' ', strlen("struct ob_"));
    return code;
}

// A macro, an enumerator, or whatever is declared outside all brackets.
static void list_definitions(paragraph *p) {
    int depth = 0;
    bool in_directive = false, in_enum = false;
    for (const char *at = p->code; *at;) {
        const char *name = name_at(at), *after = at + strlen(name);
        const bool follows_define = at - p->code >= 8 && starts(at - 8, "#define ");
        in_directive = *at == '#' || (in_directive && (*at != '\n' || at[-1] == '\\'));
        in_enum = strcmp(name, "enum") == 0 || (in_enum && *at != '}');
        depth += in_directive ? 0 : (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        const bool declared =
            !in_directive && (in_enum ? starts(after, " =") : depth == 0 && strchr("(;[", *after));
        if (*name && (follows_define || (declared && strncasecmp(name, "ob_", 3) == 0)))
            arrput(p->defines, name);
        at = *name ? after : at + 1;
    }
}

// A name that is pasted together from an operator's, as in OB_##operator##_OF, stands for that of a sum.
static bool uses(const char *code, const char *name) {
    return ob_has_word(code, name) ||
           (starts(name, "OB_SUM_") && ob_has_word(code, ob_string("operator##%s", name + strlen("OB_SUM"))));
}

static void keep_used(paragraph *all, const char *code) {
    for (paragraph *p = all; p < all + arrlen(all); p++)
        for (ptrdiff_t i = 0; !p->kept && i < arrlen(p->defines); i++)
            if (uses(code, p->defines[i])) {
                p->kept = true;
                keep_used(all, p->code);
            }
}

const char *ob_support_for(const ob_port_order *order, const char *code) {
    static const char *const headers[] = {
        "include/offbench/compiler.h",        "include/offbench/kernel.h",
        "include/offbench/stage/operators.h", "include/offbench/atomic.h",
        "include/offbench/launch/team.h",     "include/offbench/launch/range.h",
        "include/offbench/launch/resident.h", "include/offbench/launch/fetch.h",
        "function/interface/port/common.h",   "function/interface/port/cpu.h",
        "include/offbench/stage/common.h",    "include/offbench/stage/resident.h",
        "function/interface/translated.h",    "function/interface/ways.h",
        "function/interface/lanes.h",         "function/interface/port/memory.h",
        "function/interface/port/gpu.h",      "function/interface/port/resident.h",
    };
    reader r = {order->backend};
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (order->backend != OB_PORT_OMP || !strstr(headers[i], "stage/common"))
            read_header(&r, ob_string("%s/%s", order->sources, headers[i]));
    for (paragraph *p = r.paragraphs; p && p < r.paragraphs + arrlen(r.paragraphs); p++) {
        p->code = without_comments(p->text ? p->text : "");
        list_definitions(p);
    }
    keep_used(r.paragraphs, without_comments(code));
    char *text = NULL;
    OB_EACH_OF(p, r.paragraphs)
        ob_append_text(&text, p.kept ? ob_string("%s\n", p.text) : "");
    return text;
}
