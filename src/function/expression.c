#include "function/expression.h"

#include "host/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 200 };

typedef struct reader {
    const char *text, *at;
    const ob_scope *scope;
    uint64_t names;
    int depth;
    int skipping; // within an operand that C wouldn't evaluate
} reader;

// Each before those that it starts with.
static const struct {
    const char *text;
    int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<<", 5}, {">>", 5}, {"<=", 4}, {">=", 4},
                 {"<", 4},  {">", 4},  {"+", 6},  {"-", 6},  {"*", 7},  {"/", 7},  {"%", 7}};

static bool take(reader *r, const char *wanted) {
    r->at += strspn(r->at, " \t");
    const bool there = strncmp(r->at, wanted, strlen(wanted)) == 0;
    r->at += there ? strlen(wanted) : 0;
    return there;
}

static ob_status unexpected(const reader *r) {
    return ob_fail(OB_BAD_INPUT, "can't read '%s' from '%s' on; write it as in C, with integers", r->text,
                   r->at);
}

static ob_status read_name(reader *r, int64_t *value) {
    const char *start = r->at;
    while (isalnum((unsigned char)*r->at) || *r->at == '_' || *r->at == '$' || *r->at & 0x80)
        r->at++;
    const ob_text name = ob_format("%.*s", (int)(r->at - start), start);
    for (int i = 0; i < r->scope->count; i++)
        if (r->scope->names[i] && strcmp(r->scope->names[i], name.s) == 0) {
            r->names |= UINT64_C(1) << i;
            *value = r->scope->values ? r->scope->values[i] : 0;
            return OB_OK;
        }
    return *name.s ? ob_fail(OB_BAD_INPUT, "'%s' names %s, which is no integer parameter", r->text, name.s)
                   : unexpected(r);
}

static ob_status read_conditional(reader *r, int64_t *value);

static ob_status overflow(const reader *r) {
    return r->skipping ? OB_OK : ob_fail(OB_TOO_BIG, "%s doesn't fit in 64 bits", r->text);
}

static ob_status read_operand(reader *r, int64_t *value) {
    const bool negates = take(r, "-"), inverts = !negates && take(r, "!");
    if (++r->depth > MOST_DEPTH)
        return ob_fail(OB_BAD_INPUT, "'%.40s...' is nested more than %d deep", r->text, MOST_DEPTH);
    if (negates || inverts) {
        OB_TRY(read_operand(r, value));
        if (negates && __builtin_sub_overflow(0, *value, value))
            OB_TRY(overflow(r));
        *value = inverts ? !*value : *value;
    } else if (take(r, "(")) {
        OB_TRY(read_conditional(r, value));
        OB_TRY(take(r, ")") ? OB_OK : unexpected(r));
    } else if (isdigit((unsigned char)*r->at)) {
        char *end = NULL;
        errno = 0;
        *value = strtoll(r->at, &end, 10);
        r->at = end;
        OB_TRY(errno ? ob_fail(OB_BAD_INPUT, "a number in '%s' doesn't fit in 64 bits", r->text) : OB_OK);
    } else {
        OB_TRY(read_name(r, value));
    }
    r->depth--;
    return OB_OK;
}

static ob_status apply(const reader *r, const char *operation, int64_t *left, int64_t right) {
    const int64_t a = *left;
    bool overflows = false;
    if (strchr("/%", *operation) && (right == 0 || (right == -1 && a == INT64_MIN)))
        return r->skipping ? OB_OK : ob_fail(OB_BAD_INPUT, "%s divides by zero", r->text);
    if (strchr("<>", *operation) && operation[1] == *operation && (right < 0 || right > 62))
        return overflow(r);
    switch (*operation) {
    case '+': overflows = __builtin_add_overflow(a, right, left); break;
    case '-': overflows = __builtin_sub_overflow(a, right, left); break;
    case '*': overflows = __builtin_mul_overflow(a, right, left); break;
    case '/': *left = a / right; break;
    case '%': *left = a % right; break;
    case '|': *left = a || right; break;
    case '&': *left = a && right; break;
    case '=': *left = a == right; break;
    case '!': *left = a != right; break;
    case '>': *left = operation[1] == '>' ? a >> right : operation[1] ? a >= right : a > right; break;
    default:
        if (operation[1] == '<')
            overflows = __builtin_mul_overflow(a, INT64_C(1) << right, left);
        else
            *left = operation[1] ? a <= right : a < right;
    }
    return overflows ? overflow(r) : OB_OK;
}

static ob_status read_binary(reader *r, int lowest, int64_t *value) {
    enum { COUNT = sizeof operators / sizeof *operators };
    OB_TRY(read_operand(r, value));
    for (;;) {
        const char *before = r->at;
        size_t i = 0;
        while (i < COUNT && !take(r, operators[i].text))
            i++;
        if (i == COUNT || operators[i].precedence < lowest) {
            r->at = before;
            return OB_OK;
        }
        const bool settled = *operators[i].text == (*value ? '|' : '&');
        int64_t right = 0;
        r->skipping += settled;
        OB_TRY(read_binary(r, operators[i].precedence + 1, &right));
        r->skipping -= settled;
        OB_TRY(apply(r, operators[i].text, value, right));
    }
}

static ob_status read_conditional(reader *r, int64_t *value) {
    OB_TRY(read_binary(r, 1, value));
    if (!take(r, "?"))
        return OB_OK;
    int64_t choices[2] = {0};
    const bool second = !*value;
    r->depth++;
    for (int i = 0; i < 2; i++) {
        r->skipping += i != second;
        OB_TRY(read_conditional(r, &choices[i]));
        r->skipping -= i != second;
        OB_TRY(i || take(r, ":") ? OB_OK : unexpected(r));
    }
    r->depth--;
    *value = choices[second];
    return OB_OK;
}

static ob_status read_all(reader *r, int64_t *value) {
    OB_TRY(read_conditional(r, value));
    r->at += strspn(r->at, " \t");
    return *r->at ? unexpected(r) : OB_OK;
}

ob_status ob_evaluate(const char *text, const ob_scope *scope, int64_t *value) {
    return read_all(&(reader){text, text, scope}, value);
}

ob_status ob_names_in(const char *text, const ob_scope *scope, uint64_t *names) {
    reader r = {text, text, &(ob_scope){scope->names, NULL, scope->count}, .skipping = 1};
    int64_t value = 0;
    OB_TRY(read_all(&r, &value));
    *names = r.names;
    return OB_OK;
}
