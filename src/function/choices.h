// What `tuned` has chosen for a function's loops, kept beside its builds so that a later run needn't measure
// it again. A file is named by digests of the build and of all else that the choice depends on.
#ifndef OB_FUNCTION_CHOICES_H
#define OB_FUNCTION_CHOICES_H

#include "function/function.h"
#include "host/text.h"

typedef struct ob_mapping_choice {
    int way;         // among the loop's; 0 is the plain one
    bool dynamic;    // a CPU's threads take pieces as they come free
    unsigned rivals; // a bit for each way that came near the fastest
    double share;    // of the function's time
} ob_mapping_choice;

typedef struct ob_choices {
    char occasion[256]; // "cuda at n=320 steps=1"
    bool for_gpu;
    double time_s; // of the function with them
    ob_mapping_choice of[OB_FUNCTION_LOOPS];
} ob_choices;

// "heat.c:12: a warp for each iteration"
const char *ob_choice_text(const ob_description *description, int loop, bool for_gpu,
                           ob_mapping_choice choice);

// `key` tells this occasion from all others. Nothing is kept for NULL, or unless the manifest says so.
bool ob_recall_choices(const ob_function *function, const char *key, ob_choices *choices);
void ob_keep_choices(const ob_function *function, const char *key, const ob_choices *choices);

// Those of the longest run that was kept for that side.
bool ob_recall_longest(const ob_function *function, bool for_gpu, ob_choices *choices);

#endif
