// Between structs and JSON, by tables that say where each key lives in the struct. Reading checks each
// value's type and range, so that nothing outside this folder meets one that is wrong.
#ifndef OB_CODEC_FIELDS_H
#define OB_CODEC_FIELDS_H

#include <offbench/status.h>

#include <jansson.h>
#include <stddef.h>

// Each with the member's type.
typedef enum ob_field_kind {
    OB_TEXT_FIELD,     // const char *, from ob_intern
    OB_PATH_FIELD,     // the same as an array of bytes, since a path need not be UTF-8
    OB_JSON_FIELD,     // const char *: any object, kept as its JSON text
    OB_BOOL_FIELD,     // bool
    OB_INT_FIELD,      // int, not negative
    OB_COUNT_FIELD,    // int64_t, not negative
    OB_OPTIONAL_FIELD, // ob_optional
    OB_EXACT_FIELD,    // double with every digit; "nan", "inf" and "-inf" are texts
    OB_FIGURE_FIELD,   // double, not negative, to six digits; null if it isn't finite
    OB_ESTIMATE_FIELD, // ob_estimate, positive: the value under `key`, and [low, high] under `interval_key`
    OB_CHOICE_FIELD,   // an enum that indexes `names`
    OB_FLAG_FIELD,     // an enum with one bit set, whose number indexes `names`
    OB_FLAGS_FIELD,    // unsigned, as an array of the names of its bits
    OB_SHARD_FIELD,    // ob_shard
    OB_PARAMS_FIELD,   // ob_params
    OB_OBJECT_FIELD,   // a struct of `layout`
    OB_INLINE_FIELD,   // the same, with its keys in the enclosing object
} ob_field_kind;

// A key that is missing or null reads as zero, and a text as "" unless it is sparse or nullable. An object
// counts as zero if its first text is NULL.
typedef enum ob_field_option {
    OB_REQUIRED = 1,
    OB_SPARSE = 2,    // zero is left out
    OB_NULLABLE = 4,  // zero is written as null
    OB_MANY = 8,      // a list of them, as an array
    OB_BARE_ONE = 16, // with OB_MANY: a list of one is just its value
    OB_BY_NAME = 32,  // a list of structs that start with their name, as an object with those keys
} ob_field_option;

typedef struct ob_layout ob_layout;

typedef struct ob_field {
    const char *key; // NULL in a layout of one field: the struct is that field's value
    ob_field_kind kind;
    size_t offset;
    unsigned options;
    const char *const *names;
    const ob_layout *layout;
    const char *interval_key;
    double most; // of a number; 0 for no limit but the type's
} ob_field;

struct ob_layout {
    size_t bytes;
    const ob_field *fields;
    size_t count;
};

#define OB_LAYOUT(type, fields) {sizeof(type), fields, sizeof(fields) / sizeof *(fields)}

// The size of the member, or of one element if it is a list.
size_t ob_field_bytes(const ob_field *field);

// Adds the struct's keys to `object`, and returns that.
json_t *ob_encode_into(json_t *object, const ob_layout *layout, const void *from);

// A new object.
json_t *ob_encode(const ob_layout *layout, const void *from);

// Into a zeroed struct, whose lists the caller frees whatever comes back. The message names the key:
// ".params.width should be a count", to go after the place of the object.
ob_status ob_decode(const json_t *object, const ob_layout *layout, void *to);

// Makes running out of memory for JSON end the process, so that no caller checks for it.
void ob_json_start(void);

// A JSON string from any bytes: if they aren't UTF-8, those beyond ASCII become '?'.
json_t *ob_json_text(const char *text);

// To six digits, or null for NaN and infinity, which strict JSON lacks.
json_t *ob_json_figure(double value);

// On one line, for free(). Numbers have no more digits than it takes to read them back as they are.
char *ob_json_line(const json_t *value, size_t flags);

// The same, from ob_intern.
const char *ob_json_stored(const json_t *value);

#endif
