#include "measure/session.h"

#include "host/backend_names.h"
#include "host/machine.h"
#include "host/worker_start.h"
#include "measure/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ob_status find_worker(ob_text *path) {
    ob_text self;
    OB_TRY(ob_own_program(&self));
    *path = ob_format("%s-worker", self.s);
    if (access(path->s, X_OK) != 0)
        return ob_fail(OB_FAILED, "can't run %s, which belongs beside this program: %s", path->s,
                       strerror(errno));
    return OB_OK;
}

ob_status ob_become_worker(const ob_options *options, char *const arguments[]) {
    ob_text program;
    OB_TRY(find_worker(&program));
    bool wants_gpu = false;
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        wants_gpu |= ob_backend_is_for_gpu[i] && ob_selects_backend(&options->selection, ob_backend_names[i]);
    return ob_exec_worker(program.s, arguments, wants_gpu ? (int)options->selection.device.value : OB_NO_GPU);
}

// The worker dies with its parent, however that ends, and keeps off standard output, which is for results.
static void serve_in_child(const ob_options *options, char *program, int fd, pid_t parent) {
    char *const arguments[] = {program, OB_SERVE_ARGUMENT, NULL};
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && signal(SIGINT, SIG_IGN) != SIG_ERR &&
        dup2(fd, OB_WORKER_FD) >= 0 && fcntl(OB_WORKER_FD, F_SETFD, 0) == 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        (void)ob_become_worker(options, arguments);
    _exit(127);
}

static ob_status start_worker(ob_session *s) {
    ob_text program;
    OB_TRY(find_worker(&program));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ob_fail(OB_FAILED, "can't make a socket for the worker: %s", strerror(errno));
    const pid_t parent = getpid(), child = fork();
    if (child == 0)
        serve_in_child(s->options, program.s, ends[1], parent);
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
    s->point_key = NULL;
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
static double timeout_s(const ob_session *s, ob_operation operation) {
    if (operation == OB_OPEN)
        return INFINITY;
    if (operation == OB_DESCRIBE || operation == OB_CEILING || operation == OB_CLOSE)
        return 300;
    return s->options->timeout_s > 0 ? s->options->timeout_s : 60 + 200 * s->reference_s * s->threads;
}

// It waits in slices. One that lasts far too long shows that this process was stopped, and the worker most
// likely with it, so that time isn't held against the case.
static ob_status await_reply(ob_session *s, double limit_s) {
    const double slice_s = 0.1, stop_s = 0.5;
    for (double waited_s = 0; waited_s < limit_s;) {
        struct pollfd waiting = {.fd = s->fd, .events = POLLIN};
        const double start_s = ob_now_s();
        const int ready = poll(&waiting, 1, (int)(1000 * slice_s));
        const double lasted_s = ob_now_s() - start_s;
        *(lasted_s > stop_s ? &s->stopped_s : &waited_s) += lasted_s;
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return OB_OK;
    }
    return OB_TIMEOUT;
}

static ob_status exchange(ob_session *s, const ob_request *request, ob_reply *reply) {
    if (s->options->handler) {
        s->options->handler(request, reply);
        return OB_OK;
    }
    if (!s->worker)
        OB_TRY(start_worker(s));
    const double limit_s = timeout_s(s, request->operation);
    ob_status status = ob_send_request(s->fd, request);
    if (status == OB_OK)
        status = await_reply(s, limit_s);
    if (status == OB_OK)
        status = ob_receive_reply(s->fd, reply);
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

ob_status ob_session_call(ob_session *s, ob_request request, ob_reply *reply) {
    ob_reply unwanted = {0};
    reply = reply ? reply : &unwanted;
    request.backends = s->backends;
    request.gpu = (int)s->options->selection.device.value;
    request.spin = s->options->selection.wait != OB_BLOCK_WAIT;
    ob_status status = exchange(s, &request, reply);
    s->worked_s += reply->spent_s;
    if (status == OB_OK && reply->status != OB_OK)
        status = ob_fail(reply->status, "%s", reply->message);
    if (status == OB_WRONG || status == OB_FAILED)
        (void)end_worker(s, true);
    ob_reply_free(&unwanted);
    return status;
}

ob_status ob_session_open(ob_session *s) {
    for (const char *const *name = ob_backend_names; *name; name++)
        if (ob_selects_backend(&s->options->selection, *name))
            arrput(s->backends, *name);
    const double start_s = ob_now_s();
    OB_TRY(ob_session_call(s, (ob_request){OB_DESCRIBE, .refuses_shared_gpu = s->refuses_shared_gpu},
                           &s->described));
    s->startup_s = ob_now_s() - start_s;
    return OB_OK;
}

// A failure to close ends the worker too.
void ob_session_renew(ob_session *s) {
    const char *message = ob_intern(ob_message());
    if (s->worker || (s->options && s->options->handler))
        (void)ob_session_call(s, (ob_request){OB_CLOSE}, NULL);
    (void)end_worker(s, false);
    ob_set_message("%s", message);
}

void ob_session_close(ob_session *s) {
    ob_session_renew(s);
    ob_reply_free(&s->described);
    arrfree(s->backends);
}

ob_status ob_session_use_point(ob_session *s, const ob_parameter_point *point) {
    const char *key = ob_intern(ob_point_key(point).s);
    if (s->point_key == key)
        return OB_OK;
    ob_reply reply = {0};
    const ob_status status =
        ob_session_call(s,
                        (ob_request){OB_OPEN, .point = *point, .input = s->options->input,
                                     .seed = ob_seed(&s->options->selection), .threads = s->threads},
                        &reply);
    s->point_key = status == OB_OK ? key : NULL;
    s->reference_s = reply.reference_s;
    s->unproven = reply.unproven;
    ob_reply_free(&reply);
    return status;
}
