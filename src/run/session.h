// The command's link to its worker, which is started afresh whenever it is needed and gone.
#ifndef OB_RUN_SESSION_H
#define OB_RUN_SESSION_H

#include "host/text.h"
#include "run/options.h"

#include <sys/types.h>

typedef struct ob_session {
    const ob_options *options;
    int threads; // for references, checks and ceilings

    pid_t worker; // 0 while there is none
    int fd;
    json_t *context, *variants; // from the worker's description
    double startup_s;           // from starting the worker until its devices were open

    const json_t *point; // the one that the worker has open, or NULL
    json_t *opened;      // its reply to that
} ob_session;

// The worker program that goes with this one, and the environment that it needs.
ob_status ob_worker_program(ob_text *path);

// The folder with the templates, the CMake package and the report generator: an installed copy's, or else the
// source that this program was built from.
ob_status ob_share_folder(ob_text *path);

// Starts the worker and has it describe itself. Close the session whatever comes back.
ob_status ob_session_open(ob_session *session, const ob_options *options, int threads);
void ob_session_close(ob_session *session);

// Sends `request`, which it takes over, and gives the reply or NULL. A worker that dies gives OB_FAILED, and
// one that takes too long OB_TIMEOUT. After those and after a wrong result, which may have harmed anything in
// the worker, the next request gets a new one.
ob_status ob_session_call(ob_session *session, json_t *request, json_t **reply);

// Has the worker make the input and reference of `point`, unless it has them.
ob_status ob_session_use_point(ob_session *session, const json_t *point);

// Frees the point and its cases in the worker. A point must be dropped before it is freed.
void ob_session_drop_point(ob_session *session);

// Ends the worker, so that the next request gets a new one.
void ob_session_renew(ob_session *session);

// Allocates `record`'s case in a slot, and runs and checks it once. The worker has its point.
ob_status ob_session_begin(ob_session *session, const json_t *record, int slot, json_t **reply);

ob_status ob_session_ceilings(ob_session *session, bool with_gpu, json_t **ceilings);

// The worker's description of the backend; NULL for an unknown name.
const json_t *ob_session_backend(const ob_session *session, const char *name);

int64_t ob_seed(const ob_options *options);

#endif
