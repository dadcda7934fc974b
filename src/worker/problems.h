// The worker's problems. It keeps recent ones while memory is plentiful, since a contest's later rounds need
// their input and reference again.
#ifndef OB_WORKER_PROBLEMS_H
#define OB_WORKER_PROBLEMS_H

#include "codec/protocol.h"
#include "model/problem.h"

// Carries out OB_OPEN.
ob_status ob_open_problem(const ob_request *request, ob_reply *reply);

// The one that was opened last; NULL if that failed.
const ob_problem *ob_current_problem(void);

// Frees the others, and with `all` that one too.
void ob_close_problems(bool all);

#endif
