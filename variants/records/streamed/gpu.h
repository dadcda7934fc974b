#define PACKS false
#include "streamed/chunks.h"

const ob_variant OB_VARIANTS[] = {{.strategy = "streamed",
                                   .summary = "chunks, with upload, kernel and download overlapped",
                                   .step = stream_steps,
                                   .prepare = prepare,
                                   .copies_itself = true,
                                   .uses_pool = true},
                                  {0}};
