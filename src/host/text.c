#include "host/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static long double suffix_factor(const char *suffix) {
    static const char *const names[] = {"", "k", "M", "G", "Ki", "Mi", "Gi"};
    static const long double factors[] = {1, 1e3, 1e6, 1e9, 0x1p10, 0x1p20, 0x1p30};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(suffix, names[i]) == 0)
            return factors[i];
    return NAN;
}

ob_status ob_parse_count(const char *what, const char *text, int64_t *count) {
    char *end = NULL;
    long double value = strtold(text, &end);
    if (*end == '^' && isdigit((unsigned char)end[1]))
        value = powl(value, strtold(end + 1, &end));
    value *= suffix_factor(end);
    if (!isdigit((unsigned char)*text) || isnan(value) || fabsl(value - roundl(value)) > 1e-9L)
        return ob_fail(OB_BAD_INPUT, "%s: '%s' isn't a count, such as 300, 1e8, 64k or 2^20", what, text);
    if (value >= 0x1p63L)
        return ob_fail(OB_BAD_INPUT, "%s: %s doesn't fit in 63 bits", what, text);
    *count = llroundl(value);
    return OB_OK;
}

ob_status ob_parse_real(const char *what, const char *text, double *real) {
    char *end = NULL;
    *real = strtod(text, &end);
    if (end == text || *end || !isfinite(*real))
        return ob_fail(OB_BAD_INPUT, "%s: '%s' isn't a number", what, text);
    return OB_OK;
}

// Levenshtein distance, without regard to case, of the first 63 bytes of each.
static size_t distance(const char *a, const char *b) {
    size_t row[64];
    const size_t length = strnlen(b, 63);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < 63; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replace =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            const size_t add_or_drop = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replace < add_or_drop ? replace : add_or_drop;
        }
    }
    return row[length];
}

ob_status ob_unknown_among(const char *what, const char *name, const char *const *known, size_t count) {
    const char *nearest = "";
    ob_text all = {""};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || distance(name, known[i]) < distance(name, nearest))
            nearest = known[i];
        ob_append(&all, ", ", "%s", known[i]);
    }
    if (count > 12)
        return ob_fail(OB_BAD_INPUT, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
    return ob_fail(OB_BAD_INPUT, "unknown %s '%s'; did you mean '%s'? (known: %s)", what, name, nearest,
                   all.s);
}

ob_status ob_choose(const char *what, const char *name, const char *const *names, int *index) {
    int count = 0;
    for (; names[count]; count++)
        if (strcmp(names[count], name) == 0) {
            *index = count;
            return OB_OK;
        }
    return ob_unknown_among(what, name, names, (size_t)count);
}

ob_text ob_format(const char *format, ...) {
    ob_text text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.s, sizeof text.s, format, arguments);
    va_end(arguments);
    return text;
}

void ob_append(ob_text *text, const char *separator, const char *format, ...) {
    size_t length = strlen(text->s);
    (void)snprintf(text->s + length, sizeof text->s - length, "%s", length ? separator : "");
    length = strlen(text->s);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->s + length, sizeof text->s - length, format, arguments);
    va_end(arguments);
}

double ob_six_digits(double value) {
    return strtod(ob_format("%.6g", value).s, NULL);
}

ob_text ob_exact_text(double value) {
    ob_text text = ob_format("%.15g", isnan(value) ? NAN : value);
    for (int digits = 16; digits <= 17 && isfinite(value) && strtod(text.s, NULL) != value; digits++)
        text = ob_format("%.*g", digits, value);
    return text;
}

// In UTF-8 the second set of control characters is 0xC2 and then 0x80 to 0x9F.
void ob_replace_controls(char *text, const char *kept) {
    for (unsigned char *c = (unsigned char *)text; *c; c++)
        if (*c == 0xC2 && c[1] >= 0x80 && c[1] <= 0x9F)
            c[0] = c[1] = '?';
        else if ((*c < ' ' || *c == 0x7F) && !strchr(kept, *c))
            *c = '?';
}

// The stream keeps its error flag, which the program looks at before it exits.
void ob_print(const char *format, ...) {
    char text[8 * sizeof(ob_text)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ob_replace_controls(text, "");
    (void)fputs(text, stdout);
}

void ob_end_line(void) {
    (void)fputc('\n', stdout);
}

ob_text ob_figure_text(double value) {
    const int digits = value > 0 && isfinite(value) ? 2 - (int)floor(log10(value * 1.0005)) : 0;
    return ob_format("%.*f", digits > 0 ? digits : 0, value);
}

ob_text ob_factor_text(double factor) {
    const int digits = factor > 0 && isfinite(factor) ? 1 - (int)floor(log10(factor * 1.005)) : 0;
    return ob_format("%.*f×", digits > 0 ? digits : 0, factor);
}

ob_text ob_quantity_text(double value, const char *unit) {
    static const char *const prefixes[] = {"", "m", "µ", "n"};
    int prefix = 0;
    for (; prefix < 3 && value < 0.9995; prefix++)
        value *= 1000;
    return ob_format("%s %s%s", ob_figure_text(value).s, prefixes[prefix], unit);
}

ob_text ob_seconds_text(double seconds) {
    return ob_quantity_text(seconds, "s");
}

ob_text ob_grouped_text(int64_t count) {
    ob_text rest = {""};
    for (; count >= 1000; count /= 1000)
        rest = ob_format(",%03d%s", (int)(count % 1000), rest.s);
    return ob_format("%lld%s", (long long)count, rest.s);
}

ob_text ob_shell_word(const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (*text && !text[strspn(text, plain)])
        return ob_format("%s", text);
    ob_text word = {"'"};
    size_t length = 1;
    for (; *text && length + 6 < sizeof word.s; text++) {
        if (*text == '\'')
            length = (size_t)(stpcpy(word.s + length, "'\\'") - word.s);
        word.s[length++] = *text;
    }
    word.s[length] = '\'';
    return word;
}

const char *ob_base_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' && c[1] && c[1] != '/')
            name = c + 1;
    return name;
}
