#define PACKS true
#include "streamed/chunks.h"

const ob_variant OB_VARIANTS[] = {
    {.strategy = "packed",
     .summary = "the host gathers the touched words, and only those cross the link",
     .step = stream_steps,
     .prepare = prepare,
     .copies_itself = true,
     .uses_pool = true},
    {0}};
