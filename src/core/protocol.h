// Messages between the command and its worker: one JSON object a line, over a socket.
#ifndef OB_CORE_PROTOCOL_H
#define OB_CORE_PROTOCOL_H

#include <offbench/workload.h>

#include <jansson.h>
#include <limits.h>

// Where the worker finds its end of the socket, and the argument that tells it to serve.
enum { OB_WORKER_FD = 3 };
#define OB_SERVE_ARGUMENT "--serve"

// Paths need not be UTF-8, so they travel as arrays of bytes. The ones that come back point into `room`.
json_t *ob_paths_json(ob_paths paths);
ob_paths ob_json_paths(const json_t *json, char room[2][PATH_MAX]);

ob_status ob_send(int fd, const json_t *message);

// Waits up to `timeout_s` (or INFINITY). OB_FAILED if the other side has gone.
// The two sides take turns, so a message is never followed by another.
ob_status ob_receive(int fd, double timeout_s, json_t **message);

#endif
