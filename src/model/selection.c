#include "model/selection.h"

#include "model/containers.h"

const char *const ob_suite_names[] = {"", "quick", "full", NULL};
const char *const ob_wait_names[] = {"", "spin", "block", NULL};

// A star may also stand for the slash, so only the part before the first wildcard or slash tells.
bool ob_selects_backend(const ob_selection *selection, const char *backend) {
    OB_EACH(pattern, selection->variants) {
        const size_t length = strcspn(*pattern, "*?[\\/");
        const bool whole = (*pattern)[length] == '/' || !(*pattern)[length];
        if (strncmp(*pattern, backend, length) == 0 && (!whole || !backend[length]))
            return true;
    }
    return !selection->variants;
}

static bool optionals_equal(ob_optional a, ob_optional b) {
    return a.given == b.given && a.value == b.value;
}

bool ob_selections_equal(const ob_selection *a, const ob_selection *b) {
    return ob_lists_equal(a->workloads, b->workloads) && ob_lists_equal(a->variants, b->variants) &&
           a->scenarios == b->scenarios && a->memories == b->memories && ob_pairs_equal(a->set, b->set) &&
           ob_pairs_equal(a->sweep, b->sweep) && a->suite == b->suite && a->wait == b->wait &&
           a->no_search == b->no_search && ob_same(a->cases_from, b->cases_from) &&
           optionals_equal(a->seed, b->seed) && optionals_equal(a->device, b->device) &&
           optionals_equal(a->rounds, b->rounds);
}

ob_selection ob_selection_copy(const ob_selection *selection) {
    ob_selection copy = *selection;
    copy.workloads = copy.variants = NULL;
    copy.set = copy.sweep = NULL;
    OB_EXTEND(copy.workloads, selection->workloads);
    OB_EXTEND(copy.variants, selection->variants);
    OB_EXTEND(copy.set, selection->set);
    OB_EXTEND(copy.sweep, selection->sweep);
    return copy;
}

void ob_selection_free(ob_selection *selection) {
    arrfree(selection->workloads);
    arrfree(selection->variants);
    arrfree(selection->set);
    arrfree(selection->sweep);
}
