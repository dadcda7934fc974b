// Tells numbers from what only resembles them.
#include "formats/number.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Room for the largest double printed without an exponent.
enum { MAX_NUMBER_BYTES = 512 };

static const char unicode_minus[] = "\xE2\x88\x92";

static size_t count_digits(const char *text) {
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

// The length of the thousands separator that starts `text`, or 0.
static size_t separator_bytes(const char *text) {
    static const char *const separators[] = {
        ",", ".", " ", "'", "_", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99"};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++)
        if (strncmp(text, separators[i], strlen(separators[i])) == 0)
            return strlen(separators[i]);
    return 0;
}

static bool is_grouped(const char *text) {
    const size_t first = count_digits(text);
    if (first < 1 || first > 3 || *text == '0')
        return false;
    const char *at = text + first;
    for (size_t gap; (gap = separator_bytes(at)) > 0 && count_digits(at + gap) == 3;)
        at += gap + 3;
    if (at == text + first)
        return false;
    if (*at == '.' || *at == ',')
        at += 1 + count_digits(at + 1);
    return *at == '\0';
}

// As R, spreadsheets, databases and Python write it.
static bool is_missing(const char *text) {
    static const char *const words[] = {"NA", "N/A", "#N/A", "<NA>", "null", "None"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static bool is_spoilt(const char *text) {
    // Some people mean "none" by these, and others 0.
    if (strcmp(text, "--") == 0 || (strchr("-?.", *text) && !text[1]))
        return true;
    // A spreadsheet's errors: #DIV/0!, #NAME?
    if (*text == '#' && strpbrk(text, "!?"))
        return true;
    size_t digits = 0;
    size_t letters = 0;
    for (const char *at = text; *at; at++) {
        digits += isdigit((unsigned char)*at) != 0;
        letters += isalpha((unsigned char)*at) != 0;
    }
    // Names such as V12 start with a letter, and so do O.5 and l.25.
    const bool named = isalpha((unsigned char)text[0]) && !(strchr("OoIl", text[0]) && text[1] == '.');
    return !named && digits > 0 && digits >= letters;
}

// The value of a number with a `mantissa` of so many bytes, of which `fraction` follow its mark, where one
// operation on exact long doubles gives it correctly rounded (Clinger's fast path). That is much quicker
// than strtod(), and serves nearly every number that a program prints.
static bool compute_exactly(const char *text, size_t mantissa, size_t fraction, bool long_precision,
                            long double *value) {
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
                                         1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
                                         1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const long most = sizeof powers / sizeof *powers - 1;
    uint64_t digits = 0;
    for (size_t i = 0; i < mantissa; i++) {
        if (digits >= UINT64_MAX / 10)
            return false;
        digits = text[i] >= '0' ? 10 * digits + (uint64_t)(text[i] - '0') : digits;
    }
    const long exponent = text[mantissa] ? strtol(text + mantissa + 1, NULL, 10) : 0;
    if (exponent < (long)fraction - most || exponent > (long)fraction + most)
        return false;
    const long power = exponent - (long)fraction;
    const long double wide =
        power < 0 ? (long double)digits / powers[-power] : (long double)digits * powers[power];
    *value = long_precision ? wide : (double)wide;
    // Rounding twice can go wrong only where the first result lies midway between two doubles.
    const long double mirrored = wide + (wide - *value);
    return wide == *value || mirrored != (double)mirrored;
}

// Parses an unsigned decimal number. strtod() alone would also take hexadecimal, and no decimal comma.
static bool parse_decimal(const char *text, bool long_precision, ob_cell *cell) {
    const size_t whole = count_digits(text);
    const bool marked = text[whole] == '.' || text[whole] == ',';
    const size_t fraction = marked ? count_digits(text + whole + 1) : 0;
    const size_t mantissa = whole + marked + fraction;
    size_t length = mantissa;
    if (text[length] && strchr("eEdD", text[length])) { // Fortran writes 1.0D+00
        length += text[length + 1] == '+' || text[length + 1] == '-' ? 2 : 1;
        const size_t exponent = count_digits(text + length);
        if (exponent == 0)
            return false;
        length += exponent;
    }
    // "1," is a number and a delimiter.
    if (whole + fraction == 0 || (text[whole] == ',' && fraction == 0) || text[length] ||
        length >= MAX_NUMBER_BYTES)
        return false;

    cell->kind = OB_CELL_NUMBER;
    if (marked)
        cell->mark = text[whole];
    if (!compute_exactly(text, mantissa, fraction, long_precision, &cell->value)) {
        char plain[MAX_NUMBER_BYTES];
        memcpy(plain, text, length + 1);
        if (marked)
            plain[whole] = '.';
        if (length > mantissa)
            plain[mantissa] = 'e';
        cell->value = long_precision ? strtold(plain, NULL) : strtod(plain, NULL);
        cell->kind = isinf(cell->value) ? OB_CELL_HUGE : OB_CELL_NUMBER;
    }
    cell->ambiguous = fraction == 3 && length == mantissa && whole >= 1 && whole <= 3 && *text != '0';
    return true;
}

static ob_cell parse_cell(const char *text, bool long_precision) {
    ob_cell cell = {.kind = OB_CELL_EMPTY};
    if (!*text)
        return cell;
    const size_t minus = *text == '-' ? 1 : strncmp(text, unicode_minus, 3) == 0 ? 3 : 0;
    const char *body = text + (*text == '+' ? 1 : minus);
    if (!parse_decimal(body, long_precision, &cell)) {
        if (strcasecmp(body, "nan") == 0)
            cell = (ob_cell){.kind = OB_CELL_NUMBER, .value = NAN};
        else if (strcasecmp(body, "inf") == 0 || strcasecmp(body, "infinity") == 0)
            cell = (ob_cell){.kind = OB_CELL_NUMBER, .value = INFINITY};
        else if (is_missing(text))
            cell.kind = OB_CELL_MISSING;
        else
            cell.kind = is_grouped(body) ? OB_CELL_GROUPED : is_spoilt(text) ? OB_CELL_SPOILT : OB_CELL_WORD;
    }
    if (minus)
        cell.value = -cell.value;
    return cell;
}

ob_cell ob_cell_parse(const char *text) {
    return parse_cell(text, false);
}

ob_cell ob_cell_parse_long(const char *text) {
    return parse_cell(text, true);
}
