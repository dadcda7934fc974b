// Growing arrays and maps by name, from stb_ds, and texts that last as long as the process.
//
// A pointer that a header calls a list is such an array: NULL when empty, and freed with arrfree.
#ifndef OB_MODEL_CONTAINERS_H
#define OB_MODEL_CONTAINERS_H

#include <stb_ds.h>

#include <stdbool.h>
#include <string.h>

// `item` points to each element in turn. The list must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name can't be bracketed
#define OB_EACH(item, list)                                                                                  \
    for (__auto_type item = (list); (item) && (item) < (list) + arrlen(list); (item)++)
// NOLINTEND(bugprone-macro-parentheses)

// Appends all of `others`.
#define OB_EXTEND(list, others)                                                                              \
    OB_EACH(ob_other, others) {                                                                              \
        arrput(list, *ob_other);                                                                             \
    }

// Numbers texts from 0, in the order in which it meets them, which is their place in some list. NULL when
// empty, and freed with shfree.
typedef struct ob_index {
    char *key;
    char value; // unused
} ob_index;

// The text's number, which is the next one if the text is new.
size_t ob_place_in(ob_index **index, const char *text);

// The text's number, or -1.
ptrdiff_t ob_look_up(ob_index *index, const char *text);

// For free(). Like the containers, it ends the process if there is no memory.
void *ob_allocate(size_t bytes);

// A lasting copy, which is the same pointer for equal texts. NULL stays NULL.
const char *ob_intern(const char *text);

// Frees them all, for a test that reads many files.
void ob_forget_texts(void);

// Also for NULL, which equals only itself.
static inline bool ob_same(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool ob_list_has(const char **list, const char *text);
bool ob_lists_equal(const char **a, const char **b);

// Appends the text unless the list has it.
void ob_list_include(const char ***list, const char *text);

#endif
