// A new study's context: the worker's description, and how this run was asked for.
#ifndef OB_MEASURE_CONTEXT_H
#define OB_MEASURE_CONTEXT_H

#include "measure/job.h"

// Fills a zeroed study's context. Paths are cut to their last part.
ob_status ob_start_study(const ob_job *job, ob_study *study);

// Fails unless measurements under `now` may be added to those under `earlier`, from the file at `path`.
ob_status ob_check_same_run(const ob_context *earlier, const ob_context *now, const char *path);

#endif
