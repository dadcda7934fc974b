// Words and numbers as people type and read them.
#ifndef OB_CORE_TEXT_H
#define OB_CORE_TEXT_H

#include <offbench/status.h>

#include <stddef.h>
#include <stdint.h>

// A whole number typed as 300, 1e8, 2.5e6, 2^20, or with k, M or G for powers of 1000 and Ki, Mi or Gi for
// powers of 1024. `what` starts the message.
ob_status ob_parse_count(const char *what, const char *text, int64_t *count);
ob_status ob_parse_real(const char *what, const char *text, double *real);

// OB_BAD_INPUT for `name`, an unknown `what`, with the nearest of the `known` names.
ob_status ob_unknown_among(const char *what, const char *name, const char *const *known, size_t count);

// The index of `name` among `names`, which ends with NULL; or ob_unknown_among.
ob_status ob_choose(const char *what, const char *name, const char *const *names, int *index);

// Short text returned by value, for use within one expression or in a local variable.
typedef struct ob_text {
    char s[1024];
} ob_text;

ob_text ob_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Adds to the text, after `separator` unless the text is empty.
void ob_append(ob_text *text, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Rounded to the six significant digits that result files keep of a measurement.
double ob_six_digits(double value);

// The fewest digits that read back as the same number.
ob_text ob_exact_text(double value);

// Three significant digits and a unit: "1.25 ms".
ob_text ob_quantity_text(double value, const char *unit);
ob_text ob_seconds_text(double seconds);

// Three significant digits, never with an exponent: "0.0123", "1230".
ob_text ob_figure_text(double value);

// Two significant digits, or more before the point: "1.5×", "120×".
ob_text ob_factor_text(double factor);

// With commas between the thousands: "65,536". `count` isn't negative.
ob_text ob_grouped_text(int64_t count);

// Replaces with '?' each control character that isn't among `kept`, so that no name can steer a terminal.
void ob_replace_controls(char *text, const char *kept);

// printf without control characters. The second ends the line.
void ob_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define ob_print_line(...) (ob_print(__VA_ARGS__), ob_end_line())
void ob_end_line(void);

// The text as one word for a shell, quoted if it needs to be.
ob_text ob_shell_word(const char *text);

// A path's last part. A folder's keeps its closing slash.
const char *ob_base_name(const char *path);

#endif
