#include "core/json.h"

#include "host/text.h"

#include <math.h>
#include <stdlib.h>

static void *allocate_or_abort(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) {
        ob_note("out of memory");
        abort();
    }
    return memory;
}

void ob_json_start(void) {
    json_set_alloc_funcs(allocate_or_abort, free);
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

json_t *ob_json_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *ob_json_figure(double value) {
    return ob_json_real(strtod(ob_format("%.6g", value).s, NULL));
}

json_t *ob_json_section(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

json_t *ob_json_list(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_array());
    return json_object_get(parent, key);
}

bool ob_json_contains(const json_t *array, const json_t *value) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

ob_status ob_unknown(const char *what, const char *name, const json_t *known) {
    const char **names = allocate_or_abort((json_array_size(known) + 1) * sizeof *names);
    for (size_t i = 0; i < json_array_size(known); i++)
        names[i] = ob_text_in(known, i);
    const ob_status status = ob_unknown_among(what, name, names, json_array_size(known));
    free((void *)names);
    return status;
}
