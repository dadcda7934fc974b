// Messages between the command and its worker: one JSON object a line, over a socket.
#ifndef OB_CODEC_PROTOCOL_H
#define OB_CODEC_PROTOCOL_H

#include "model/machine.h"
#include "model/params.h"
#include "model/round.h"

// Where the worker finds its end of the socket, and the argument that tells it to serve.
enum { OB_WORKER_FD = 3 };
#define OB_SERVE_ARGUMENT "--serve"

// Each with the request's members that it uses, and those of the reply. The worker has one case at a time,
// which ends with OB_FINISH, OB_SAVE or any failure.
typedef enum ob_operation {
    OB_DESCRIBE, // refuses_shared_gpu -> machine, benchmark_context, variants
    OB_CEILING,  // ceiling -> ceiling_value
    OB_OPEN,     // point, input, seed, threads: makes the input and the reference -> reference_s, unproven
    OB_BEGIN,    // scenario, candidate: sets the case up, runs it and checks it -> report.findings
    OB_SAMPLE,   // sampling
    OB_METER,    // sampling.limit_s: runs the case for that long -> cpu_watts, gpu_watts
    OB_FINISH,   // draw: checks the last run's result, or a second run's if none was timed -> report, drawing
    OB_SAVE,     // output: writes the checked result
    OB_CLOSE,    // frees everything
} ob_operation;

// Up to `count` samples, each the mean of the iterations that fit in `each_s`, and no further one after
// `limit_s`.
typedef struct ob_sampling {
    int count;
    double each_s, limit_s;
} ob_sampling;

typedef struct ob_request {
    ob_operation operation;
    // With these a worker's first request opens the backends.
    const char **backends; // a list of names
    int gpu;
    bool spin;

    bool refuses_shared_gpu;
    ob_ceiling ceiling;
    ob_parameter_point point;
    ob_paths input, output;
    int64_t seed;
    int threads;
    ob_scenario scenario;
    ob_candidate candidate;
    ob_sampling sampling;
    bool draw;
} ob_request;

typedef struct ob_reply {
    ob_status status;
    const char *message; // unless that is OB_OK

    ob_machine machine;
    const char *benchmark_context; // for ob_context.stored
    ob_variant_info *variants;     // a list
    double ceiling_value;
    double reference_s;
    double cpu_watts, gpu_watts; // 0 where unknown
    double spent_s;              // by the worker, on any request
    const char *unproven;        // why the reference proves nothing, or NULL
    ob_round_report report;
    ob_drawing drawing;
} ob_reply;

// Carries out a request. The reply starts zeroed.
typedef void ob_handler(const ob_request *request, ob_reply *reply);

ob_status ob_send_request(int fd, const ob_request *request);
ob_status ob_send_reply(int fd, const ob_reply *reply);

// Each blocks until the whole message is there, and gives OB_FAILED if the other side has gone. The two sides
// take turns, so a message is never followed by another. Both fill a zeroed struct; free it whatever comes
// back.
ob_status ob_receive_request(int fd, ob_request *request);
ob_status ob_receive_reply(int fd, ob_reply *reply);

void ob_request_free(ob_request *request);
void ob_reply_free(ob_reply *reply);

#endif
