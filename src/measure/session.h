// The command's link to its worker, which is started afresh whenever it is needed and gone.
#ifndef OB_MEASURE_SESSION_H
#define OB_MEASURE_SESSION_H

#include "measure/options.h"

#include <sys/types.h>

typedef struct ob_session {
    const ob_options *options;
    int threads;           // for references, checks and ceilings
    const char **backends; // a list of those that the worker opens
    bool refuses_shared_gpu;

    pid_t worker; // 0 while there is none
    int fd;
    ob_reply described; // the machine and the variants
    double startup_s;   // from starting the worker until its devices were open
    double worked_s;    // the sum of what the workers have spent on requests
    double stopped_s;   // for how long this process has been stopped while it waited, as by Ctrl-Z

    const char *point_key; // of the point that the worker has open, or NULL
    double reference_s;    // what making its input and reference took
    const char *unproven;  // why that reference proves nothing, or NULL
} ob_session;

// Replaces this process with the worker program that goes with it. Returns only on failure.
ob_status ob_become_worker(const ob_options *options, char *const arguments[]);

// Starts the worker and has it describe itself. The caller has set the first two members, and may have set
// `refuses_shared_gpu`. Close the session whatever comes back.
ob_status ob_session_open(ob_session *session);
void ob_session_close(ob_session *session);

// Sends the request, and fills the zeroed reply unless that is NULL; free it whatever comes back. A worker
// that dies gives OB_FAILED, and one that takes too long OB_TIMEOUT. After those and after a wrong result,
// which may have harmed anything in the worker, the next request gets a new one.
ob_status ob_session_call(ob_session *session, ob_request request, ob_reply *reply);

// Has the worker make the point's input and reference, unless it has them.
ob_status ob_session_use_point(ob_session *session, const ob_parameter_point *point);

// Ends the worker, so that the next request gets a new one.
void ob_session_renew(ob_session *session);

#endif
