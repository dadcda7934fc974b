// What all parts of the translator use: refusing, memory, words and sets.
#include "host/text.h"
#include "translate/tree.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf *escape;
static ob_status escaped_with;

ob_status ob_attempt(void (*work)(void *context), void *context) {
    jmp_buf here;
    escape = &here;
    escaped_with = OB_OK;
    if (!setjmp(here))
        work(context);
    escape = NULL;
    return escaped_with;
}

void ob_give_up(ob_status status, ob_where where, const char *format, ...) {
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (where.line)
        ob_set_message("%s:%d: %s", where.file, where.line, reason);
    else
        ob_set_message("%s%s%s", where.file ? where.file : "", where.file ? ": " : "", reason);
    escaped_with = status;
    longjmp(*escape, 1);
}

void *ob_new(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        ob_give_up(OB_FAILED, (ob_where){0}, "out of memory");
    return memory;
}

char *ob_string(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        ob_give_up(OB_FAILED, (ob_where){0}, "out of memory");
    return text;
}

bool ob_among(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; *at; at += strspn(at, " ")) {
        const size_t next = strcspn(at, " ");
        if (next == length && strncmp(at, word, length) == 0)
            return true;
        at += next;
    }
    return false;
}

bool ob_has(ob_variable *const *set, const ob_variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(set); i++)
        if (set[i] == variable)
            return true;
    return false;
}

bool ob_add(ob_variable ***set, ob_variable *variable) {
    if (ob_has(*set, variable))
        return false;
    arrput(*set, variable);
    return true;
}

const char *ob_line_in(const char *text, int line) {
    for (; *text && line > 1; text++)
        line -= *text == '\n';
    return text;
}

// Without its folder, since result files keep these and name no path.
const char *ob_site(ob_where where) {
    return ob_string("%s:%d", ob_base_name(where.file), where.line);
}

bool ob_is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

bool ob_has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !ob_is_in_name(at[-1])) && !ob_is_in_name(at[strlen(word)]))
            return true;
    return false;
}
