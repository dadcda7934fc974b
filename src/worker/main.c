// The worker program. It serves the command over a socket; or, for --in-process, is the command itself.
#include "cli/cli.h"
#include "host/worker_start.h"
#include "worker/functions.h"
#include "worker/worker.h"

// Until the command closes the socket.
static ob_status serve(void) {
    for (ob_status status = OB_OK;;) {
        ob_request request = {0};
        ob_reply reply = {0};
        const bool asked = ob_receive_request(OB_WORKER_FD, &request) == OB_OK;
        if (asked) {
            ob_worker_handle(&request, &reply);
            status = ob_send_reply(OB_WORKER_FD, &reply);
        }
        ob_request_free(&request);
        ob_reply_free(&reply);
        if (!asked || status != OB_OK)
            return status;
    }
}

int main(int argc, char **argv) {
    ob_status status = ob_worker_machine_open();
    if (status == OB_OK && (argc != 2 || strcmp(argv[1], OB_SERVE_ARGUMENT) != 0))
        return ob_cli_main(argc, argv, ob_worker_handle);
    if (status == OB_OK)
        status = ob_inherit_functions();
    if (status == OB_OK)
        status = serve();
    if (status != OB_OK)
        ob_note("worker: %s", ob_message());
    return status != OB_OK;
}
