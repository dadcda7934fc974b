// Short ways to use Jansson. A missing key reads as "", 0 or false.
#ifndef OB_CORE_JSON_H
#define OB_CORE_JSON_H

#include <offbench/status.h>

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline const char *ob_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline const char *ob_text_in(const json_t *array, size_t index) {
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

static inline double ob_real_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline int64_t ob_count_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool ob_true_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline bool ob_is(const json_t *object, const char *key, const char *text) {
    return strcmp(ob_text_at(object, key), text) == 0;
}

// Makes running out of memory for JSON, which is small, end the process, so that no caller checks for it.
void ob_json_start(void);

// A JSON string from any bytes, such as a file's name: what isn't UTF-8 becomes '?'.
json_t *ob_json_text(const char *text);

// A JSON number, or null for NaN and infinity, which strict JSON lacks.
json_t *ob_json_real(double value);

// The same for a measured figure, rounded to six digits.
json_t *ob_json_figure(double value);

// The object under `key`, made if it is missing.
json_t *ob_json_section(json_t *parent, const char *key);

// The array under `key`, likewise.
json_t *ob_json_list(json_t *parent, const char *key);

// Whether the array has a value equal to `value`.
bool ob_json_contains(const json_t *array, const json_t *value);

// ob_unknown_among for a JSON array of strings.
ob_status ob_unknown(const char *what, const char *name, const json_t *known);

#endif
