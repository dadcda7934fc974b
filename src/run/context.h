// The result file's context: the worker's description, plus how this run was asked for.
#ifndef OB_RUN_CONTEXT_H
#define OB_RUN_CONTEXT_H

#include "run/cases.h"

// A new context, without the ceilings. Paths are cut to their last part.
ob_status ob_make_context(const ob_job *job, json_t **context);

// Fails unless measurements under `now` may be added to those under `earlier`, from the file at `path`.
ob_status ob_check_same_run(const json_t *earlier, const json_t *now, const char *path);

#endif
