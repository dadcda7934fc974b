#include <offbench/status.h>

#include <stdlib.h>

// These containers hold descriptions and times, never a workload's data, so no caller checks for a failure.
static void *grow_or_abort(void *memory, size_t bytes) {
    void *grown = realloc(memory, bytes);
    if (!grown) {
        ob_note("out of memory");
        abort();
    }
    return grown;
}

#define STBDS_REALLOC(context, memory, bytes) grow_or_abort(memory, bytes)
#define STBDS_FREE(context, memory) free(memory)
#define STB_DS_IMPLEMENTATION
#include "model/containers.h"

static ob_index *texts;

void *ob_allocate(size_t bytes) {
    return grow_or_abort(NULL, bytes);
}

// stb_ds would make a missing map in order to look into it.
ptrdiff_t ob_look_up(ob_index *index, const char *text) {
    return index ? shgeti(index, text) : -1;
}

size_t ob_place_in(ob_index **index, const char *text) {
    const ptrdiff_t place = ob_look_up(*index, text);
    if (place >= 0)
        return (size_t)place;
    if (!*index)
        sh_new_arena(*index);
    shput(*index, text, 0);
    return shlenu(*index) - 1;
}

const char *ob_intern(const char *text) {
    if (!text)
        return NULL;
    const size_t place = ob_place_in(&texts, text);
    return texts[place].key;
}

void ob_forget_texts(void) {
    shfree(texts);
}

bool ob_list_has(const char **list, const char *text) {
    OB_EACH(each, list) {
        if (ob_same(*each, text))
            return true;
    }
    return false;
}

bool ob_lists_equal(const char **a, const char **b) {
    bool equal = arrlen(a) == arrlen(b);
    for (ptrdiff_t i = 0; equal && i < arrlen(a); i++)
        equal = ob_same(a[i], b[i]);
    return equal;
}

void ob_list_include(const char ***list, const char *text) {
    if (!ob_list_has(*list, text))
        arrput(*list, text);
}
