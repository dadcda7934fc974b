// Sets a timed case against the ceilings of its run.
#ifndef OB_RESULTS_CEILING_SHARE_H
#define OB_RESULTS_CEILING_SHARE_H

#include <jansson.h>

// Adds the rate, the flags, and the ceiling that binds with the share reached. `finished` is the worker's
// reply to "finish".
void ob_add_ceiling_share(json_t *record, const json_t *context, const json_t *finished);

#endif
