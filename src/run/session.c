#include "run/session.h"

#include "build_info.h"
#include "core/json.h"
#include "core/protocol.h"
#include "host/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ob_status find_self(ob_text *self) {
    *self = (ob_text){""};
    if (readlink("/proc/self/exe", self->s, sizeof self->s - 1) < 0)
        return ob_fail(OB_FAILED, "can't find this program's file: %s", strerror(errno));
    return OB_OK;
}

ob_status ob_share_folder(ob_text *path) {
    ob_text self;
    OB_TRY(find_self(&self));
    const ob_text installed = ob_format("%s/share/offbench", dirname(dirname(self.s)));
    *path =
        access(ob_format("%s/templates", installed.s).s, F_OK) == 0 ? installed : ob_format("%s", OB_ROOT);
    if (access(path->s, F_OK) != 0)
        return ob_fail(OB_FAILED, "offbench's own files are neither in %s nor in %s", installed.s, OB_ROOT);
    return OB_OK;
}

ob_status ob_worker_program(ob_text *path) {
    ob_text self;
    OB_TRY(find_self(&self));
    *path = ob_format("%s-worker", self.s);
    if (access(path->s, X_OK) != 0)
        return ob_fail(OB_FAILED, "can't run %s, which belongs beside this program: %s", path->s,
                       strerror(errno));
    // The host offload device warns, at every launch, of team sizes and team memory that it does without.
    if (setenv("KMP_WARNINGS", "0", 0) != 0)
        return ob_fail(OB_FAILED, "can't set the environment: %s", strerror(errno));
    return OB_OK;
}

// The worker dies with its parent, however that ends, and keeps off standard output, which is for results.
static void become_worker(char *program, int fd, pid_t parent) {
    char *const arguments[] = {program, OB_SERVE_ARGUMENT, NULL};
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && signal(SIGINT, SIG_IGN) != SIG_ERR &&
        dup2(fd, OB_WORKER_FD) >= 0 && fcntl(OB_WORKER_FD, F_SETFD, 0) == 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        execv(program, arguments);
    _exit(127);
}

static ob_status start_worker(ob_session *s) {
    ob_text program;
    OB_TRY(ob_worker_program(&program));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ob_fail(OB_FAILED, "can't make a socket for the worker: %s", strerror(errno));
    const pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_worker(program.s, ends[1], parent);
    const ob_status status =
        child < 0 ? ob_fail(OB_FAILED, "can't start the worker: %s", strerror(errno)) : OB_OK;
    (void)close(ends[1]);
    if (status != OB_OK)
        (void)close(ends[0]);
    s->worker = status == OB_OK ? child : 0;
    s->fd = ends[0];
    return status;
}

// Returns the status from waitpid. Closing the socket tells a sound worker to leave.
static int end_worker(ob_session *s, bool by_force) {
    int ending = 0;
    s->point = NULL;
    if (!s->worker)
        return 0;
    if (by_force)
        (void)kill(s->worker, SIGKILL); // it is our child until we have waited for it
    (void)close(s->fd);
    while (waitpid(s->worker, &ending, 0) < 0 && errno == EINTR)
        continue;
    s->worker = 0;
    return ending;
}

// The reference is a fair measure of the work: no sound variant on one thread takes 200 times its CPU time.
static double timeout_s(const ob_session *s, const json_t *request) {
    if (!json_object_get(request, "slot"))
        return ob_is(request, "op", "open") ? INFINITY : 300;
    if (s->options->timeout_s > 0)
        return s->options->timeout_s;
    return 60 + 200 * ob_real_at(s->opened, "reference_s") * s->threads;
}

static ob_status exchange(ob_session *s, const json_t *request, json_t **reply) {
    if (s->options->handler) {
        *reply = s->options->handler(request);
        return OB_OK;
    }
    if (!s->worker)
        OB_TRY(start_worker(s));
    const double limit_s = timeout_s(s, request);
    ob_status status = ob_send(s->fd, request);
    if (status == OB_OK)
        status = ob_receive(s->fd, limit_s, reply);
    if (status == OB_OK)
        return OB_OK;
    const int ending = end_worker(s, true);
    if (status == OB_TIMEOUT)
        return ob_fail(OB_TIMEOUT, "no answer in %s; --timeout sets the limit", ob_seconds_text(limit_s).s);
    if (WIFSIGNALED(ending))
        return ob_fail(OB_FAILED, "the worker died of signal %d (%s)", WTERMSIG(ending),
                       strsignal(WTERMSIG(ending)));
    return ob_fail(OB_FAILED, "the worker exited with status %d", WEXITSTATUS(ending));
}

ob_status ob_session_call(ob_session *s, json_t *request, json_t **reply) {
    const json_t *selection = s->options->selection;
    json_object_set_new(request, "gpu", json_integer(ob_count_at(selection, "device")));
    json_object_set_new(request, "spin", json_boolean(!ob_is(selection, "wait", "block")));
    *reply = NULL;
    ob_status status = exchange(s, request, reply);
    json_decref(request);
    OB_TRY(status);
    status = (ob_status)ob_count_at(*reply, "status");
    if (status == OB_WRONG || status == OB_FAILED)
        (void)end_worker(s, true);
    return status == OB_OK ? OB_OK : ob_fail(status, "%s", ob_text_at(*reply, "message"));
}

ob_status ob_session_open(ob_session *s, const ob_options *options, int threads) {
    *s = (ob_session){.options = options, .threads = threads};
    const double start_s = ob_now_s();
    json_auto_t *reply = NULL;
    OB_TRY(ob_session_call(s, json_pack("{ss}", "op", "describe"), &reply));
    s->startup_s = ob_now_s() - start_s;
    s->context = json_incref(json_object_get(reply, "context"));
    s->variants = json_incref(json_object_get(reply, "variants"));
    return OB_OK;
}

void ob_session_drop_point(ob_session *s) {
    if (!s->point)
        return;
    const ob_text message = ob_format("%s", ob_message());
    json_auto_t *reply = NULL;
    (void)ob_session_call(s, json_pack("{ss}", "op", "close"), &reply); // a failure ends the worker
    ob_set_message("%s", message.s);
    s->point = NULL;
}

void ob_session_renew(ob_session *s) {
    ob_session_drop_point(s);
    (void)end_worker(s, false);
}

void ob_session_close(ob_session *s) {
    ob_session_renew(s);
    json_decref(s->context);
    json_decref(s->variants);
    json_decref(s->opened);
    *s = (ob_session){0};
}

int64_t ob_seed(const ob_options *options) {
    return json_object_get(options->selection, "seed") ? ob_count_at(options->selection, "seed") : 1;
}

ob_status ob_session_use_point(ob_session *s, const json_t *point) {
    if (s->point == point)
        return OB_OK;
    if (json_object_get(point, "refusal"))
        return ob_fail(OB_TOO_BIG, "%s", ob_text_at(point, "refusal"));
    json_t *request = json_pack(
        "{ss sO sO sI si}", "op", "open", "workload", json_object_get(point, "workload"), "params",
        json_object_get(point, "params"), "seed", (json_int_t)ob_seed(s->options), "threads", s->threads);
    json_object_set_new(request, "input", ob_paths_json(s->options->input));
    json_decref(s->opened);
    s->point = NULL;
    OB_TRY(ob_session_call(s, request, &s->opened));
    s->point = point;
    return OB_OK;
}

ob_status ob_session_begin(ob_session *s, const json_t *record, int slot, json_t **reply) {
    const json_t *params = json_object_get(record, "params");
    json_t *request =
        json_pack("{ss si ss ss ss ss ss sI}", "op", "begin", "slot", slot, "variant",
                  ob_text_at(record, "variant"), "device", ob_text_at(record, "device"), "scenario",
                  ob_text_at(record, "scenario"), "host_memory", ob_text_at(record, "host_memory"), "copy",
                  ob_text_at(params, "copy"), "threads", (json_int_t)ob_count_at(params, "threads"));
    return ob_session_call(s, request, reply);
}

ob_status ob_session_ceilings(ob_session *s, bool with_gpu, json_t **ceilings) {
    json_auto_t *reply = NULL;
    OB_TRY(ob_session_call(
        s, json_pack("{ss si sb}", "op", "ceilings", "threads", s->threads, "with_gpu", with_gpu), &reply));
    *ceilings = json_incref(json_object_get(reply, "ceilings"));
    return OB_OK;
}

const json_t *ob_session_backend(const ob_session *s, const char *name) {
    return json_object_get(json_object_get(s->context, "backends"), name);
}
