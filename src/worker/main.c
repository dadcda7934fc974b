// The worker program. It serves the command over a socket; or, for --in-process, is the command itself.
#include "cli/cli.h"
#include "core/json.h"
#include "core/protocol.h"
#include "host/machine.h"
#include "worker/worker.h"

#include <math.h>

static int serve(void) {
    ob_json_start();
    ob_status status = ob_machine_open();
    while (status == OB_OK) {
        json_auto_t *request = NULL;
        if (ob_receive(OB_WORKER_FD, INFINITY, &request) != OB_OK)
            return 0;
        json_auto_t *reply = ob_worker_handle(request);
        status = ob_send(OB_WORKER_FD, reply);
    }
    ob_note("worker: %s", ob_message());
    return 1;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], OB_SERVE_ARGUMENT) == 0)
        return serve();
    return ob_cli_main(argc, argv, ob_worker_handle);
}
