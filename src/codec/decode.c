// From JSON to structs.
#include "codec/fields.h"

#include "model/study.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// Times, ratios and places stay within this factor of 1, so that no product of them overflows.
static const double widest = 1e30;

size_t ob_field_bytes(const ob_field *f) {
    static const size_t bytes[] = {
        [OB_TEXT_FIELD] = sizeof(char *),
        [OB_PATH_FIELD] = sizeof(char *),
        [OB_JSON_FIELD] = sizeof(char *),
        [OB_BOOL_FIELD] = sizeof(bool),
        [OB_INT_FIELD] = sizeof(int),
        [OB_COUNT_FIELD] = sizeof(int64_t),
        [OB_OPTIONAL_FIELD] = sizeof(ob_optional),
        [OB_EXACT_FIELD] = sizeof(double),
        [OB_FIGURE_FIELD] = sizeof(double),
        [OB_ESTIMATE_FIELD] = sizeof(ob_estimate),
        [OB_CHOICE_FIELD] = sizeof(unsigned),
        [OB_FLAG_FIELD] = sizeof(unsigned),
        [OB_FLAGS_FIELD] = sizeof(unsigned),
        [OB_SHARD_FIELD] = sizeof(ob_shard),
        [OB_PARAMS_FIELD] = sizeof(ob_params),
    };
    return f->layout ? f->layout->bytes : bytes[f->kind];
}

// The message starts with the rest of the key's path, to which each caller adds its own part.
static ob_status should_be(const char *what) {
    return ob_fail(OB_BAD_INPUT, " should be %s", what);
}

static ob_status within(ob_status status, const char *key) {
    return status == OB_OK ? OB_OK : ob_fail(status, ".%.80s%s", key, ob_message());
}

static ob_status decode_count(const json_t *value, double most, int64_t *count) {
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number != floor(number) ||
        (json_is_real(value) && number >= 0x1p63) || (most > 0 && number > most))
        return should_be(most > 0 ? ob_format("a whole number from 0 to %.0f", most).s
                                  : "a whole number from 0 up");
    *count = json_is_integer(value) ? json_integer_value(value) : (int64_t)number;
    return OB_OK;
}

static ob_status decode_int(const json_t *value, double most, int *to) {
    int64_t count = 0;
    OB_TRY(decode_count(value, most > 0 ? most : INT_MAX, &count));
    *to = (int)count;
    return OB_OK;
}

static ob_status decode_figure(const json_t *value, bool positive, double *to) {
    *to = json_number_value(value);
    return json_is_number(value) && *to <= widest && (*to >= 1 / widest || (!positive && *to >= 0))
               ? OB_OK
               : should_be(positive ? "a number above 0" : "a number from 0 up");
}

static ob_status decode_exact(const json_t *value, double *to) {
    *to = json_is_string(value) ? strtod(json_string_value(value), NULL)
          : json_is_null(value) ? NAN
                                : json_number_value(value);
    return json_is_number(value) || !isfinite(*to) ? OB_OK : should_be("a number");
}

static ob_status decode_choice(const json_t *value, const char *const *names, unsigned *to) {
    ob_text all = {""};
    for (*to = 0; names[*to]; ++*to) {
        if (ob_same(names[*to], json_string_value(value)))
            return OB_OK;
        ob_append(&all, ", ", "%s", names[*to]);
    }
    *to = 0;
    return should_be(ob_format("one of: %s", all.s).s);
}

static ob_status decode_flag(const json_t *value, const char *const *names, unsigned *to) {
    unsigned bit = 0;
    OB_TRY(decode_choice(value, names, &bit));
    *to |= 1U << bit;
    return OB_OK;
}

static ob_status decode_flags(const json_t *value, const char *const *names, unsigned *to) {
    for (size_t i = 0; i < json_array_size(value); i++)
        OB_TRY(decode_flag(json_array_get(value, i), names, to));
    return json_is_array(value) ? OB_OK : should_be("a list of names");
}

static ob_status decode_shard(const json_t *value, ob_shard *to) {
    OB_TRY(decode_int(json_array_get(value, 0), OB_MAX_SHARDS, &to->number));
    OB_TRY(decode_int(json_array_get(value, 1), OB_MAX_SHARDS, &to->count));
    return to->number >= 1 && to->number <= to->count ? OB_OK : should_be("[I, N], with I from 1 to N");
}

static ob_status decode_path(const json_t *bytes, const char **to) {
    char path[PATH_MAX] = "";
    for (size_t i = 0; i < json_array_size(bytes) && i < PATH_MAX - 1; i++)
        path[i] = (char)json_integer_value(json_array_get(bytes, i));
    *to = ob_intern(path);
    return json_is_array(bytes) ? OB_OK : should_be("a list of bytes");
}

static ob_status decode_params(const json_t *object, ob_params *params) {
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach((json_t *)object, name, given) {
        ob_value value = {.kind = OB_REAL, .real = json_real_value(given)};
        if (json_is_integer(given))
            value = ob_count_value(json_integer_value(given));
        else if (json_is_string(given))
            value = ob_text_value(json_string_value(given));
        else if (!json_is_real(given))
            return within(should_be("a number or a text"), name);
        if (!ob_params_set(params, name, value))
            return should_be(ob_format("at most %d parameters", OB_MAX_PARAMS).s);
    }
    return json_is_object(object) ? OB_OK : should_be("an object");
}

static ob_status decode_struct(const json_t *value, const ob_layout *layout, void *to);

static ob_status decode_one(const json_t *value, const ob_field *f, void *to) {
    switch (f->kind) {
    case OB_TEXT_FIELD:
        *(const char **)to = ob_intern(json_string_value(value));
        return json_is_string(value) ? OB_OK : should_be("a text");
    case OB_PATH_FIELD: return decode_path(value, to);
    case OB_JSON_FIELD:
        *(const char **)to = ob_json_stored(value);
        return json_is_object(value) ? OB_OK : should_be("an object");
    case OB_BOOL_FIELD:
        *(bool *)to = json_is_true(value);
        return json_is_boolean(value) ? OB_OK : should_be("true or false");
    case OB_INT_FIELD: return decode_int(value, f->most, to);
    case OB_COUNT_FIELD: return decode_count(value, f->most, to);
    case OB_OPTIONAL_FIELD:
        ((ob_optional *)to)->given = true;
        return decode_count(value, f->most, &((ob_optional *)to)->value);
    case OB_EXACT_FIELD: return decode_exact(value, to);
    case OB_FIGURE_FIELD:
    case OB_ESTIMATE_FIELD:
        return decode_figure(value, f->kind == OB_ESTIMATE_FIELD || f->options & OB_MANY, to);
    case OB_CHOICE_FIELD: return decode_choice(value, f->names, to);
    case OB_FLAG_FIELD: return decode_flag(value, f->names, to);
    case OB_FLAGS_FIELD: return decode_flags(value, f->names, to);
    case OB_SHARD_FIELD: return decode_shard(value, to);
    case OB_PARAMS_FIELD: return decode_params(value, to);
    default: return decode_struct(value, f->layout, to);
    }
}

static void *append_zeroed(char **list, size_t bytes) {
    *list = stbds_arrgrowf(*list, bytes, 1, 0);
    return memset(*list + stbds_header(*list)->length++ * bytes, 0, bytes);
}

static ob_status decode_value(const json_t *value, const ob_field *f, void *to) {
    if (f->options & OB_BY_NAME) {
        const char *name = NULL;
        json_t *member = NULL;
        json_object_foreach((json_t *)value, name, member) {
            void *element = append_zeroed(to, ob_field_bytes(f));
            *(const char **)element = ob_intern(name);
            OB_TRY(within(decode_one(member, f, element), name));
        }
        return json_is_object(value) ? OB_OK : should_be("an object");
    }
    if (!(f->options & OB_MANY))
        return decode_one(value, f, to);
    if (f->options & OB_BARE_ONE && !json_is_array(value))
        return decode_one(value, f, append_zeroed(to, ob_field_bytes(f)));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (decode_one(json_array_get(value, i), f, append_zeroed(to, ob_field_bytes(f))) != OB_OK)
            return ob_fail(OB_BAD_INPUT, "[%zu]%s", i, ob_message());
    return json_is_array(value) ? OB_OK : should_be("a list");
}

static ob_status decode_interval(const json_t *ends, ob_estimate *e) {
    if (decode_figure(json_array_get(ends, 0), true, &e->low) != OB_OK ||
        decode_figure(json_array_get(ends, 1), true, &e->high) != OB_OK || e->low > e->high)
        return should_be("[LOW, HIGH], both above 0");
    return OB_OK;
}

static ob_status decode_member(const json_t *object, const ob_field *f, void *to) {
    if (f->kind == OB_INLINE_FIELD)
        return decode_struct(object, f->layout, to);
    const json_t *value = json_object_get(object, f->key);
    if (!value || json_is_null(value)) {
        if (f->kind == OB_TEXT_FIELD && f->options == 0)
            *(const char **)to = "";
        return f->options & OB_REQUIRED ? within(ob_fail(OB_BAD_INPUT, " is missing"), f->key) : OB_OK;
    }
    OB_TRY(within(decode_value(value, f, to), f->key));
    return f->kind == OB_ESTIMATE_FIELD
               ? within(decode_interval(json_object_get(object, f->interval_key), to), f->interval_key)
               : OB_OK;
}

static ob_status decode_struct(const json_t *value, const ob_layout *layout, void *to) {
    const ob_field *f = layout->fields;
    if (!f->key && f->kind != OB_INLINE_FIELD)
        return decode_value(value, f, (char *)to + f->offset);
    if (!json_is_object(value))
        return should_be("an object");
    for (; f < layout->fields + layout->count; f++)
        OB_TRY(decode_member(value, f, (char *)to + f->offset));
    return OB_OK;
}

ob_status ob_decode(const json_t *object, const ob_layout *layout, void *to) {
    return decode_struct(object, layout, to);
}
