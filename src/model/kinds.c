#include "model/kinds.h"

const char *const ob_scenario_names[] = {"resident", "round-trip", "every-step", NULL};
const char *const ob_place_names[] = {"cpu", "gpu", "host-offload", NULL};
const char *const ob_host_memory_names[] = {"pageable", "pinned", NULL};
const char *const ob_copy_names[] = {"", "direct", "staged", NULL};
const char *const ob_outcome_names[] = {"ok", "inexact", "wrong", "crashed", "timeout", "skipped", NULL};
const char *const ob_origin_names[] = {"", "scan", "narrowing", "filling", "threads", NULL};
const char *const ob_flag_names[] = {"in-cache", "throttled", "busy", "shared-gpu", "not-interleaved", NULL};
const char *const ob_bound_names[] = {"none", "link", "memory", "arithmetic", "launches", NULL};
const char *const ob_winner_names[] = {"tie", "cpu", "gpu", "no-gpu", NULL};

ob_text ob_flags_text(unsigned flags, const char *separator) {
    ob_text text = {""};
    for (int bit = 0; ob_flag_names[bit]; bit++)
        if (flags >> bit & 1)
            ob_append(&text, separator, "%s", ob_flag_names[bit]);
    return text;
}
