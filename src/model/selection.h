// All that decides which cases a run has, and so must be the same when it is resumed.
#ifndef OB_MODEL_SELECTION_H
#define OB_MODEL_SELECTION_H

#include "model/machine.h"

enum { OB_MAX_ROUNDS_ASKED = 16, OB_MAX_DEVICE = 1023 };

typedef enum ob_suite { OB_NO_SUITE, OB_QUICK_SUITE, OB_FULL_SUITE } ob_suite;
extern const char *const ob_suite_names[];

typedef enum ob_wait { OB_USUAL_WAIT, OB_SPIN_WAIT, OB_BLOCK_WAIT } ob_wait;
extern const char *const ob_wait_names[];

// A number that the user may leave out.
typedef struct ob_optional {
    bool given;
    int64_t value;
} ob_optional;

// What the user didn't give is zero.
typedef struct ob_selection {
    const char **workloads, **variants; // lists of names, and of patterns
    unsigned scenarios, memories;       // a flag for each ob_scenario, and 1 << each ob_host_memory
    ob_pair *set, *sweep;               // lists of parameters, with their values as typed
    ob_suite suite;
    ob_wait wait;
    bool no_search;
    const char *cases_from; // the last part of the file's name
    ob_optional seed, device, rounds;
} ob_selection;

static inline int64_t ob_seed(const ob_selection *selection) {
    return selection->seed.given ? selection->seed.value : 1;
}

static inline bool ob_wants_memory(const ob_selection *selection, ob_host_memory memory) {
    return !selection->memories || selection->memories >> memory & 1;
}

// Whether any variant of that backend could match the patterns.
bool ob_selects_backend(const ob_selection *selection, const char *backend);

bool ob_selections_equal(const ob_selection *a, const ob_selection *b);
ob_selection ob_selection_copy(const ob_selection *selection);
void ob_selection_free(ob_selection *selection);

#endif
