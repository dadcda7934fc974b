// From structs to JSON.
#include "codec/fields.h"

#include "codec/texts.h"
#include "model/study.h"

#include <math.h>
#include <stdlib.h>

void ob_json_start(void) {
    json_set_alloc_funcs(ob_allocate, free);
}

json_t *ob_json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    ob_text plain = ob_format("%s", text);
    for (char *c = plain.s; *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    return json_string(plain.s);
}

const char *ob_as_recorded(const char *text) {
    json_auto_t *string = ob_json_text(text);
    return ob_intern(json_string_value(string));
}

json_t *ob_json_figure(double value) {
    return isfinite(value) ? json_real(ob_six_digits(value)) : json_null();
}

static bool needs_17_digits(const json_t *value) {
    if (json_is_real(value))
        return strtod(ob_format("%.15g", json_real_value(value)).s, NULL) != json_real_value(value);
    bool needs = false;
    for (size_t i = 0; i < json_array_size(value); i++)
        needs |= needs_17_digits(json_array_get(value, i));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)value, key, member) {
        needs |= needs_17_digits(member);
    }
    return needs;
}

char *ob_json_line(const json_t *value, size_t flags) {
    return json_dumps(value,
                      flags | JSON_ENCODE_ANY |
                          (needs_17_digits(value) ? JSON_REAL_PRECISION(17) : JSON_REAL_PRECISION(15)));
}

const char *ob_json_stored(const json_t *value) {
    char *line = ob_json_line(value, JSON_COMPACT);
    const char *stored = ob_intern(line);
    free(line);
    return stored;
}

static json_t *encode_params(const ob_params *params) {
    json_t *object = json_object();
    for (const ob_setting *s = params->settings; s < params->settings + params->count; s++)
        json_object_set_new(object, s->name,
                            s->value.kind == OB_COUNT  ? json_integer(s->value.count)
                            : s->value.kind == OB_REAL ? json_real(s->value.real)
                                                       : ob_json_text(s->value.text));
    return object;
}

static json_t *encode_flags(unsigned flags, const char *const *names) {
    json_t *array = json_array();
    for (int bit = 0; names[bit]; bit++)
        if (flags >> bit & 1)
            json_array_append_new(array, json_string(names[bit]));
    return array;
}

static json_t *encode_path(const char *path) {
    json_t *bytes = json_array();
    for (; *path; path++)
        json_array_append_new(bytes, json_integer((unsigned char)*path));
    return bytes;
}

static json_t *encode_one(const ob_field *f, const void *from) {
    switch (f->kind) {
    case OB_TEXT_FIELD: return ob_json_text(*(const char *const *)from ? *(const char *const *)from : "");
    case OB_PATH_FIELD: return encode_path(*(const char *const *)from);
    case OB_JSON_FIELD: return json_loads(*(const char *const *)from, 0, NULL);
    case OB_BOOL_FIELD: return json_boolean(*(const bool *)from);
    case OB_INT_FIELD: return json_integer(*(const int *)from);
    case OB_COUNT_FIELD: return json_integer(*(const int64_t *)from);
    case OB_OPTIONAL_FIELD: return json_integer(((const ob_optional *)from)->value);
    case OB_EXACT_FIELD:
        return isfinite(*(const double *)from) ? json_real(*(const double *)from)
                                               : json_string(ob_exact_text(*(const double *)from).s);
    case OB_FIGURE_FIELD:
    case OB_ESTIMATE_FIELD: return ob_json_figure(*(const double *)from);
    case OB_CHOICE_FIELD: return json_string(f->names[*(const unsigned *)from]);
    case OB_FLAG_FIELD: return json_string(f->names[__builtin_ctz(*(const unsigned *)from)]);
    case OB_FLAGS_FIELD: return encode_flags(*(const unsigned *)from, f->names);
    case OB_SHARD_FIELD:
        return json_pack("[ii]", ((const ob_shard *)from)->number, ((const ob_shard *)from)->count);
    case OB_PARAMS_FIELD: return encode_params(from);
    default: return ob_encode(f->layout, from);
    }
}

static size_t length_of(const char *list) {
    return arrlenu(list);
}

static json_t *encode_value(const ob_field *f, const void *from) {
    if (!(f->options & (OB_MANY | OB_BY_NAME)))
        return encode_one(f, from);
    const char *list = *(const char *const *)from;
    if (f->options & OB_BARE_ONE && length_of(list) == 1)
        return encode_one(f, list);
    json_t *all = f->options & OB_MANY ? json_array() : json_object();
    for (size_t i = 0; i < length_of(list); i++) {
        const void *element = list + i * ob_field_bytes(f);
        if (f->options & OB_MANY) {
            json_array_append_new(all, encode_one(f, element));
            continue;
        }
        json_auto_t *name = ob_json_text(*(const char *const *)element);
        json_object_set_new(all, json_string_value(name), encode_one(f, element));
    }
    return all;
}

static bool is_zero(const ob_field *f, const void *from) {
    if (f->options & (OB_MANY | OB_BY_NAME))
        return length_of(*(const char *const *)from) == 0;
    for (size_t i = 0; f->kind == OB_OBJECT_FIELD && i < f->layout->count; i++)
        if (f->layout->fields[i].kind == OB_TEXT_FIELD)
            return is_zero(&f->layout->fields[i], (const char *)from + f->layout->fields[i].offset);
    const size_t bytes = f->kind == OB_OPTIONAL_FIELD ? sizeof(bool)
                         : f->kind == OB_PARAMS_FIELD ? sizeof(int)
                                                      : ob_field_bytes(f);
    for (size_t i = 0; i < bytes; i++)
        if (((const char *)from)[i])
            return false;
    return true;
}

json_t *ob_encode_into(json_t *object, const ob_layout *layout, const void *from) {
    for (const ob_field *f = layout->fields; f < layout->fields + layout->count; f++) {
        const void *member = (const char *)from + f->offset;
        const bool empty = f->options & (OB_SPARSE | OB_NULLABLE) && is_zero(f, member);
        if (f->kind == OB_INLINE_FIELD)
            (void)ob_encode_into(object, f->layout, member);
        if (f->kind == OB_INLINE_FIELD || (empty && f->options & OB_SPARSE))
            continue;
        json_object_set_new(object, f->key, empty ? json_null() : encode_value(f, member));
        const ob_estimate *e = member;
        if (f->kind == OB_ESTIMATE_FIELD)
            json_object_set_new(object, f->interval_key,
                                empty ? json_null()
                                      : json_pack("[oo]", ob_json_figure(e->low), ob_json_figure(e->high)));
    }
    return object;
}

json_t *ob_encode(const ob_layout *layout, const void *from) {
    const ob_field *first = layout->fields;
    return first->key || first->kind == OB_INLINE_FIELD
               ? ob_encode_into(json_object(), layout, from)
               : encode_value(first, (const char *)from + first->offset);
}
