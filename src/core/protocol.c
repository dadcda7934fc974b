#include "core/protocol.h"

#include "host/machine.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static json_t *path_json(const char *path) {
    json_t *bytes = path ? json_array() : json_null();
    for (; path && *path; path++)
        json_array_append_new(bytes, json_integer(*path));
    return bytes;
}

json_t *ob_paths_json(ob_paths paths) {
    return json_pack("[oo]", path_json(paths.main), path_json(paths.second));
}

static const char *json_path(const json_t *bytes, char *path) {
    size_t i = 0;
    for (; i < json_array_size(bytes) && i < PATH_MAX - 1; i++)
        path[i] = (char)json_integer_value(json_array_get(bytes, i));
    path[i] = '\0';
    return json_is_array(bytes) ? path : NULL;
}

ob_paths ob_json_paths(const json_t *json, char room[2][PATH_MAX]) {
    return (ob_paths){json_path(json_array_get(json, 0), room[0]),
                      json_path(json_array_get(json, 1), room[1])};
}

ob_status ob_send(int fd, const json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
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
    double deadline_s;
    bool ended;
    ob_status status;
} reader;

static size_t read_more(void *buffer, size_t bytes, void *data) {
    reader *r = data;
    while (!r->ended) {
        const double left_s = r->deadline_s - ob_now_s();
        if (left_s <= 0) {
            r->status = OB_TIMEOUT;
            break;
        }
        struct pollfd waiting = {.fd = r->fd, .events = POLLIN};
        const int ready = poll(&waiting, 1, (int)ceil(1000 * fmin(left_s, 3600)));
        if (ready == 0 || (ready < 0 && errno == EINTR))
            continue;
        const ssize_t count = ready < 0 ? -1 : recv(r->fd, buffer, bytes, 0);
        if (count <= 0)
            break;
        r->ended = ((const char *)buffer)[count - 1] == '\n';
        return (size_t)count;
    }
    return 0;
}

ob_status ob_receive(int fd, double timeout_s, json_t **message) {
    reader r = {fd, ob_now_s() + timeout_s, false, OB_FAILED};
    *message = json_load_callback(read_more, &r, 0, NULL);
    return *message ? OB_OK : ob_fail(r.status, "no message came");
}
