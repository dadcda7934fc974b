#include "codec/protocol.h"

#include "codec/layouts.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

static const ob_field paths_fields[] = {
    {"main", OB_PATH_FIELD, offsetof(ob_paths, main), OB_SPARSE},
    {"second", OB_PATH_FIELD, offsetof(ob_paths, second), OB_SPARSE},
};
static const ob_layout paths_layout = OB_LAYOUT(ob_paths, paths_fields);

static const ob_field candidate_fields[] = {
    {"variant", OB_TEXT_FIELD, offsetof(ob_candidate, variant)},
    {"device", OB_CHOICE_FIELD, offsetof(ob_candidate, device), .names = ob_place_names},
    {"memory", OB_CHOICE_FIELD, offsetof(ob_candidate, memory), .names = ob_host_memory_names},
    {"copy", OB_CHOICE_FIELD, offsetof(ob_candidate, copy), .names = ob_copy_names},
    {"threads", OB_INT_FIELD, offsetof(ob_candidate, threads)},
};
static const ob_layout candidate_layout = OB_LAYOUT(ob_candidate, candidate_fields);

static const ob_field request_fields[] = {
    {"operation", OB_INT_FIELD, offsetof(ob_request, operation)},
    {"backends", OB_TEXT_FIELD, offsetof(ob_request, backends), OB_MANY},
    {"gpu", OB_INT_FIELD, offsetof(ob_request, gpu)},
    {"refuses_shared_gpu", OB_BOOL_FIELD, offsetof(ob_request, refuses_shared_gpu)},
    {"spin", OB_BOOL_FIELD, offsetof(ob_request, spin)},
    {"ceiling", OB_OBJECT_FIELD, offsetof(ob_request, ceiling), OB_SPARSE, .layout = &ob_ceiling_layout},
    {"point", OB_OBJECT_FIELD, offsetof(ob_request, point), OB_SPARSE, .layout = &ob_point_layout},
    {"input", OB_OBJECT_FIELD, offsetof(ob_request, input), .layout = &paths_layout},
    {"output", OB_OBJECT_FIELD, offsetof(ob_request, output), .layout = &paths_layout},
    {"seed", OB_COUNT_FIELD, offsetof(ob_request, seed)},
    {"threads", OB_INT_FIELD, offsetof(ob_request, threads)},
    {"scenario", OB_FLAG_FIELD, offsetof(ob_request, scenario), OB_SPARSE, .names = ob_scenario_names},
    {"candidate", OB_OBJECT_FIELD, offsetof(ob_request, candidate), OB_SPARSE, .layout = &candidate_layout},
    {"samples", OB_INT_FIELD, offsetof(ob_request, sampling.count)},
    {"sample_s", OB_EXACT_FIELD, offsetof(ob_request, sampling.each_s)},
    {"limit_s", OB_EXACT_FIELD, offsetof(ob_request, sampling.limit_s)},
    {"draw", OB_BOOL_FIELD, offsetof(ob_request, draw)},
};
static const ob_layout request_layout = OB_LAYOUT(ob_request, request_fields);

static const ob_field variant_fields[] = {
    {"workload", OB_TEXT_FIELD, offsetof(ob_variant_info, workload)},
    {"name", OB_TEXT_FIELD, offsetof(ob_variant_info, name)},
    {"backend", OB_TEXT_FIELD, offsetof(ob_variant_info, backend)},
    {"summary", OB_TEXT_FIELD, offsetof(ob_variant_info, summary)},
    {"copies_itself", OB_BOOL_FIELD, offsetof(ob_variant_info, copies_itself)},
    {"uses_pool", OB_BOOL_FIELD, offsetof(ob_variant_info, uses_pool)},
    {"unranked", OB_BOOL_FIELD, offsetof(ob_variant_info, unranked)},
    {"solves", OB_BOOL_FIELD, offsetof(ob_variant_info, solves)},
};
static const ob_layout variant_layout = OB_LAYOUT(ob_variant_info, variant_fields);

static const ob_field report_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(ob_round_report, findings), .layout = &ob_findings_layout},
    {"time_s", OB_EXACT_FIELD, offsetof(ob_round_report, round.time_s)},
    {"cpu_s", OB_EXACT_FIELD, offsetof(ob_round_report, round.cpu_s)},
    {"iterations", OB_COUNT_FIELD, offsetof(ob_round_report, round.iterations)},
    {"fork_join_s", OB_EXACT_FIELD, offsetof(ob_round_report, round.fork_join_s)},
    {"flags", OB_FLAGS_FIELD, offsetof(ob_round_report, round.flags), .names = ob_flag_names},
    {"samples", OB_INT_FIELD, offsetof(ob_round_report, samples)},
    {"spread", OB_EXACT_FIELD, offsetof(ob_round_report, spread)},
    {"largest_error", OB_EXACT_FIELD, offsetof(ob_round_report, findings.max_error)},
};
static const ob_layout report_layout = OB_LAYOUT(ob_round_report, report_fields);

static const ob_field reply_fields[] = {
    {"status", OB_INT_FIELD, offsetof(ob_reply, status)},
    {"message", OB_TEXT_FIELD, offsetof(ob_reply, message)},
    {"machine", OB_OBJECT_FIELD, offsetof(ob_reply, machine), OB_SPARSE, .layout = &ob_machine_layout},
    {"benchmark_context", OB_JSON_FIELD, offsetof(ob_reply, benchmark_context), OB_SPARSE},
    {"variants", OB_OBJECT_FIELD, offsetof(ob_reply, variants), OB_MANY, .layout = &variant_layout},
    {"ceiling_value", OB_EXACT_FIELD, offsetof(ob_reply, ceiling_value)},
    {"reference_s", OB_EXACT_FIELD, offsetof(ob_reply, reference_s)},
    {"cpu_watts", OB_FIGURE_FIELD, offsetof(ob_reply, cpu_watts), OB_SPARSE},
    {"gpu_watts", OB_FIGURE_FIELD, offsetof(ob_reply, gpu_watts), OB_SPARSE},
    {"spent_s", OB_FIGURE_FIELD, offsetof(ob_reply, spent_s)},
    {"unproven", OB_TEXT_FIELD, offsetof(ob_reply, unproven), OB_SPARSE},
    {"report", OB_OBJECT_FIELD, offsetof(ob_reply, report), .layout = &report_layout},
    {"drawing", OB_OBJECT_FIELD, offsetof(ob_reply, drawing), OB_SPARSE, .layout = &ob_drawing_layout},
};
static const ob_layout reply_layout = OB_LAYOUT(ob_reply, reply_fields);

static ob_status send_message(int fd, const ob_layout *layout, const void *message) {
    ob_json_start();
    json_auto_t *object = ob_encode(layout, message);
    char *text = json_dumps(object, JSON_COMPACT);
    if (!text)
        return ob_fail(OB_FAILED, "can't encode a message");
    const size_t bytes = strlen(text) + 1;
    text[bytes - 1] = '\n';
    ob_status status = OB_OK;
    for (size_t sent = 0; sent < bytes && status == OB_OK;) {
        const ssize_t count = send(fd, text + sent, bytes - sent, MSG_NOSIGNAL);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EINTR)
            status = ob_fail(OB_FAILED, "can't send a message: %s", strerror(errno));
    }
    free(text);
    return status;
}

typedef struct reader {
    int fd;
    bool ended;
} reader;

static size_t read_more(void *buffer, size_t bytes, void *data) {
    reader *r = data;
    ssize_t count = 0;
    while (!r->ended && (count = recv(r->fd, buffer, bytes, 0)) < 0 && errno == EINTR)
        continue;
    if (count <= 0)
        return 0;
    r->ended = ((const char *)buffer)[count - 1] == '\n';
    return (size_t)count;
}

static ob_status receive_message(int fd, const ob_layout *layout, void *message) {
    ob_json_start();
    json_auto_t *object = json_load_callback(read_more, &(reader){fd, false}, 0, NULL);
    if (!object)
        return ob_fail(OB_FAILED, "no message came");
    return ob_decode(object, layout, message) == OB_OK ? OB_OK
                                                       : ob_fail(OB_FAILED, "message%s", ob_message());
}

ob_status ob_send_request(int fd, const ob_request *request) {
    return send_message(fd, &request_layout, request);
}

ob_status ob_send_reply(int fd, const ob_reply *reply) {
    return send_message(fd, &reply_layout, reply);
}

ob_status ob_receive_request(int fd, ob_request *request) {
    return receive_message(fd, &request_layout, request);
}

ob_status ob_receive_reply(int fd, ob_reply *reply) {
    return receive_message(fd, &reply_layout, reply);
}

void ob_request_free(ob_request *request) {
    arrfree(request->backends);
}

void ob_reply_free(ob_reply *reply) {
    ob_machine_free(&reply->machine);
    arrfree(reply->variants);
    ob_findings_free(&reply->report.findings);
    arrfree(reply->drawing.rows);
    *reply = (ob_reply){0};
}
