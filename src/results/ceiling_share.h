// Sets a timed case against the ceilings of its run.
#ifndef OB_RESULTS_CEILING_SHARE_H
#define OB_RESULTS_CEILING_SHARE_H

#include "analysis/verdict.h"

#include <jansson.h>

// What a timed case asked of the machine, and what the machine offered it.
ob_demand ob_record_demand(const json_t *record);
ob_limits ob_record_limits(const json_t *record, const json_t *ceilings);

// The part of the ceilings that is about the case's backend.
const json_t *ob_backend_ceilings(const json_t *record, const json_t *ceilings);

// Adds the rate, the flags, and the ceiling that binds with the share reached. `finished` is the worker's
// reply to "finish".
void ob_add_ceiling_share(json_t *record, const json_t *context, const json_t *finished);

#endif
