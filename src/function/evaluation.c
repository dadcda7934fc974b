#include "function/evaluation.h"

#include "function/memory.h"
#include "host/machine.h"
#include "host/pool.h"
#include "host/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Each array ends just before pages that can't be touched. What its alignment leaves over is checked
// afterwards.
enum { FENCE_BYTES = 1 << 20, ALIGNMENT = 64, SLACK = 0xFB, MOST_AT_ONCE = 8 };

typedef struct job {
    const ob_function_problem *problem;
    void *const *input;
    int64_t steps;
} job;

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

// Only those that look for faults have fences round what the function only reads. The others share that with
// their parent.
static bool has_copy(const ob_evaluation *e, const ob_argument *a) {
    return a->rank && (a->written || ob_same(e->part, "reference") || ob_same(e->part, "watch"));
}

static ob_status map_memory(const ob_function_problem *p, ob_evaluation *e) {
    const ob_function *f = p->function;
    const ob_description *d = f->description;
    size_t ends[OB_FUNCTION_PARAMETERS] = {0};
    e->mapping_bytes = (size_t)2 * FENCE_BYTES;
    for (int i = 0; i < d->argument_count; i++)
        if (has_copy(e, &d->arguments[i])) {
            ends[i] = e->mapping_bytes + round_up(p->bytes[i], FENCE_BYTES);
            e->mapping_bytes = ends[i] + FENCE_BYTES;
        }
    char *mapping =
        mmap(NULL, e->mapping_bytes, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return ob_fail(OB_TOO_BIG, "no memory for the reference: %s", strerror(errno));
    e->mapping = mapping;
    e->findings = e->mapping;
    bool opened = mprotect(mapping, FENCE_BYTES, PROT_READ | PROT_WRITE) == 0;
    if (f->result_buffer >= 0)
        e->results[f->result_buffer] = mapping + FENCE_BYTES - sizeof(uint64_t);
    for (int i = 0; i < d->argument_count; i++) {
        const size_t span = round_up(p->bytes[i], (size_t)getpagesize());
        if (!ends[i])
            continue;
        opened &= mprotect(mapping + ends[i] - span, span, PROT_READ | PROT_WRITE) == 0;
        e->results[f->buffers[i]] = mapping + ends[i] - round_up(p->bytes[i], ALIGNMENT);
    }
    return opened ? OB_OK : ob_fail(OB_TOO_BIG, "no memory for the reference: %s", strerror(errno));
}

void ob_report_fault(ob_findings *findings, ob_status status, bool needs_size) {
    (void)snprintf(findings->message, sizeof findings->message, "%s", ob_message());
    findings->fault = status;
    findings->needs_size = needs_size;
    _exit(0);
}

static ob_findings *findings_of(ob_probe *probe) {
    return (ob_findings *)probe;
}

static void stop(ob_probe *probe, const char *name, const char *where) {
    ob_set_message("%s: the function stops here, in %s", where, name);
    ob_report_fault(findings_of(probe), OB_BAD_INPUT, true);
}

// If the user's code calls exit, the worker's own handlers mustn't run.
static void leave_at_once(void) {
    _exit(1);
}

static void set_out(const job *j, const ob_evaluation *e, void **buffers, ob_memory *memory) {
    const ob_function *f = j->problem->function;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        const size_t bytes = j->problem->bytes[i];
        if (!a->rank)
            continue;
        char *data = buffers[f->buffers[i]] =
            has_copy(e, a) || !j->input ? e->results[f->buffers[i]] : j->input[f->buffers[i]];
        if (has_copy(e, a) && j->input)
            memcpy(data, j->input[f->buffers[i]], bytes);
        if (has_copy(e, a))
            memset(data + bytes, SLACK, round_up(bytes, ALIGNMENT) - bytes);
        arrput(memory->blocks, ((ob_held_block){data, bytes, .name = a->name, .in_use = true, .slot = -1}));
    }
}

static void check_slack(const job *j, const ob_evaluation *e, ob_findings *findings) {
    const ob_function *f = j->problem->function;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        const size_t bytes = j->problem->bytes[i];
        for (size_t k = bytes; has_copy(e, a) && k < round_up(bytes, ALIGNMENT); k++)
            if (((const unsigned char *)e->results[f->buffers[i]])[k] != SLACK) {
                (void)snprintf(findings->message, sizeof findings->message, "writes past the end of %s",
                               a->name);
                _exit(0);
            }
    }
}

_Noreturn static void evaluate(const job *j, const ob_evaluation *e, ob_entry_point *entry) {
    const ob_function *f = j->problem->function;
    ob_findings *findings = e->mapping;
    ob_probe *probe = &findings->probe;
    static ob_memory memory = {.poisons = true};
    void *buffers[OB_MAX_BUFFERS];
    ob_arguments arguments;
    set_out(j, e, buffers, &memory);
    *probe = e->settings;
    probe->argument_bytes = j->problem->bytes;
    probe->stop = stop;
    ob_serve_call(&probe->call, &memory);
    probe->call.fuses = e->settings.call.fuses;
    if (e->watch_s > 0)
        ob_start_watching(j->problem, findings, &memory, e->watch_s);
    srand(e->seed);
    srand48(e->seed);
    switch (setjmp(memory.escape)) {
    case 0: break;
    case OB_WRONG:
        ob_set_message("%s: %s", f->description->where, ob_message());
        ob_report_fault(findings, OB_WRONG, false);
    default: ob_report_fault(findings, OB_TOO_BIG, true);
    }
    const int64_t calls = ob_bind_arguments(j->problem, buffers, j->steps, &arguments);
    for (int64_t call = 0; call < (e->symbol ? 1 : calls); call++) {
        const double before = probe->flops + probe->bytes;
        entry(arguments.pointers, f->result_buffer < 0 ? NULL : e->results[f->result_buffer], &probe->call);
        ob_reclaim(&memory);
        findings->last_work = probe->flops + probe->bytes - before;
        findings->first_work = call ? findings->first_work : findings->last_work;
    }
    check_slack(j, e, findings);
    findings->finished = true;
    _exit(0);
}

// The child holds a pipe open, so that its end can be waited for with a time limit.
static ob_status start(const job *j, ob_evaluation *e) {
    void *symbol = NULL;
    ob_entry_point *entry = NULL;
    int ends[2];
    OB_TRY(ob_function_symbol(j->problem->function, e->part, e->symbol ? e->symbol : "ob_entry", &symbol));
    memcpy(&entry, &symbol, sizeof entry);
    OB_TRY(map_memory(j->problem, e));
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ob_fail(OB_FAILED, "can't make a pipe: %s", strerror(errno));
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || ob_machine_unbind() != OB_OK ||
            atexit(leave_at_once) != 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
            setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 || signal(SIGSEGV, SIG_DFL) == SIG_ERR ||
            signal(SIGFPE, SIG_DFL) == SIG_ERR)
            _exit(1);
        evaluate(j, e, entry);
    }
    const ob_status status =
        child < 0 ? ob_fail(OB_FAILED, "can't start the reference: %s", strerror(errno)) : OB_OK;
    (void)close(ends[1]);
    if (status != OB_OK)
        (void)close(ends[0]);
    e->child = status == OB_OK ? child : 0;
    e->pipe = ends[0];
    return status;
}

static void reap(ob_evaluation *e, bool by_force) {
    if (by_force)
        (void)kill(e->child, SIGKILL); // it is our child until we have waited for it
    while (waitpid(e->child, &e->ending, 0) < 0 && errno == EINTR)
        continue;
    (void)close(e->pipe);
    e->child = 0;
}

// Waits a little, and returns how many are still running. A wait that lasts far too long shows that this
// process was stopped, and its children with it, so that isn't held against them.
static int await(ob_evaluation *all, size_t count) {
    const double slice_s = 0.1, start_s = ob_now_s();
    struct pollfd waiting[MOST_AT_ONCE];
    int running = 0, left = 0;
    for (const ob_evaluation *e = all; e < all + count; e++)
        if (e->child)
            waiting[running++] = (struct pollfd){e->pipe, POLLIN};
    (void)poll(waiting, (nfds_t)running, (int)(1000 * slice_s)); // after a signal, none is marked
    const double lasted_s = fmin(ob_now_s() - start_s, 5 * slice_s);
    const struct pollfd *next = waiting;
    for (ob_evaluation *e = all; e < all + count; e++) {
        if (!e->child)
            continue;
        const bool ended = next++->revents != 0;
        e->seconds += lasted_s;
        e->timed_out = !ended && e->seconds > e->limit_s;
        if (ended || e->timed_out)
            reap(e, !ended);
        left += e->child != 0;
    }
    return left;
}

ob_status ob_run_evaluations(const ob_function_problem *problem, void *const *input, int64_t steps,
                             ob_evaluation *all, size_t count) {
    const job j = {problem, input, steps};
    const int most = (int)fmin(fmax(ob_machine_threads(), 2), MOST_AT_ONCE);
    ob_pool_stop_spinning();
    size_t started = 0;
    for (int running = 0; started < count || running; running = await(all, started)) {
        for (const ob_evaluation *e = all; e < all + started; e++)
            if (!e->child && e->findings->fault != OB_OK)
                return OB_OK;
        for (; started < count && running < most; running++)
            OB_TRY(start(&j, &all[started++]));
    }
    return OB_OK;
}

void ob_release_evaluation(ob_evaluation *e) {
    if (e->child)
        reap(e, true);
    if (e->mapping)
        (void)munmap(e->mapping, e->mapping_bytes); // it is a whole mapping of ours
    e->mapping = NULL;
    e->findings = NULL;
}

ob_status ob_evaluation_failure(const ob_evaluation *e, const char *who) {
    if (e->timed_out)
        return ob_fail(OB_BAD_INPUT, "%s hadn't returned after %s. If it needs longer, give --timeout", who,
                       ob_seconds_text(e->limit_s).s);
    if (*e->findings->message)
        return ob_fail(OB_WRONG, "%s %s", who, e->findings->message);
    if (WIFSIGNALED(e->ending))
        return ob_fail(WTERMSIG(e->ending) == SIGKILL ? OB_TOO_BIG : OB_WRONG, "%s crashed (%s)", who,
                       strsignal(WTERMSIG(e->ending)));
    return ob_fail(OB_BAD_INPUT, "%s called exit", who);
}

double ob_patience_s(const ob_function_problem *p) {
    const ob_function *f = p->function;
    double side = 1, bytes = 0;
    for (int i = 0; i < f->description->argument_count; i++) {
        side = ob_is_size_argument(f, i) ? fmax(side, (double)p->values[i].count) : side;
        for (int d = 0; p->shapes[i].rank > 1 && d < p->shapes[i].rank; d++)
            side = fmax(side, (double)p->shapes[i].shape[d]);
        bytes += (double)p->bytes[i];
    }
    const double work = fmin(side * side * side, 1e10) + 10 * bytes;
    return f->timeout_s > 0 ? f->timeout_s : 20 + 100 * f->longest_s + 1e-7 * work * (double)p->steps;
}

ob_status ob_fill_by_user(const ob_function_problem *p, uint64_t seed, void *const *input) {
    const ob_function *f = p->function;
    ob_evaluation e = {"reference", "ob_fill", .limit_s = ob_patience_s(p), .seed = (unsigned)seed};
    ob_status status = ob_run_evaluations(p, NULL, p->steps, &e, 1);
    if (status == OB_OK && !e.findings->finished)
        status = ob_at_this_size(
            p,
            ob_evaluation_failure(&e, ob_format("%s: %s_fill", f->description->file, f->description->name).s),
            true);
    for (int i = 0; status == OB_OK && i < f->description->argument_count; i++)
        if (f->buffers[i] >= 0 && p->bytes[i])
            ob_pool_copy(input[f->buffers[i]], e.results[f->buffers[i]], p->bytes[i]);
    ob_release_evaluation(&e);
    return status;
}

ob_text ob_sizes_text(const ob_function_problem *p) {
    const ob_function *f = p->function;
    ob_text sizes = {""};
    for (int i = 0; i < f->description->argument_count; i++)
        if (ob_is_size_argument(f, i))
            ob_append(&sizes, " ", "%s=%lld", f->names[i], (long long)p->values[i].count);
    if (p->steps > 1 || !*sizes.s)
        ob_append(&sizes, " ", "steps=%lld", (long long)p->steps);
    return sizes;
}

ob_status ob_at_this_size(const ob_function_problem *p, ob_status status, bool needs_size) {
    const ob_function *f = p->function;
    bool tiny = f->steps < 0 && p->steps == OB_AWKWARD_CALLS && !f->steps_given;
    for (int i = 0; i < f->description->argument_count; i++)
        tiny |=
            ob_is_size_argument(f, i) && p->values[i].count < OB_TINY_SIZE && !f->given[i] && !p->from_input;
    return ob_fail(tiny && needs_size ? OB_SKIPPED : status, "%s (with %s)", ob_message(),
                   ob_sizes_text(p).s);
}
