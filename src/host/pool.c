#include "host/pool.h"

#include "host/machine.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// As long as LLVM's OpenMP threads spin by default, so that the two compare fairly.
static const double spin_s = 0.2;

// A counter that threads wait on: spinning first, then asleep.
typedef struct event {
    alignas(128) atomic_uint count;
    atomic_uint sleepers;
} event;

// A line of its own, which only its thread writes.
typedef struct member {
    alignas(128) atomic_uint arrivals;
    pthread_t thread;
} member;

static struct {
    event start; // a task is ready
    ob_task *task;
    void *argument;
    event release; // all have reached the barrier
    event arrival; // only signalled while thread 0 sleeps
    alignas(128) atomic_bool spinning;
    atomic_bool unbound;
    bool awake;
    int threads;
    unsigned first_start; // of the threads now alive
    member members[OB_MAX_THREADS];
} pool = {.threads = 1};

static _Thread_local int own_number;

static void signal_event(event *e) {
    atomic_fetch_add(&e->count, 1);
    if (atomic_load(&e->sleepers))
        (void)syscall(SYS_futex, &e->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

// Whether `value` stopped being `old` before it was time to sleep.
static bool spin(const atomic_uint *value, unsigned old) {
    double deadline_s = 0;
    for (unsigned turn = 1; atomic_load_explicit(&pool.spinning, memory_order_relaxed); turn++) {
        if (atomic_load_explicit(value, memory_order_acquire) != old)
            return true;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        if (turn % 4096 == 0) {
            if (deadline_s == 0)
                deadline_s = ob_now_s() + spin_s;
            if (ob_now_s() > deadline_s)
                break;
        }
    }
    return false;
}

// Returns once `value` isn't `old`. Whoever changes it signals `e`, at least while someone sleeps there.
static void await_change(const atomic_uint *value, unsigned old, event *e) {
    if (spin(value, old))
        return;
    atomic_fetch_add(&e->sleepers, 1);
    for (unsigned seen = atomic_load(&e->count); atomic_load(value) == old; seen = atomic_load(&e->count))
        (void)syscall(SYS_futex, &e->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0); // the loop retries
    atomic_fetch_sub(&e->sleepers, 1);
}

// Thread 0 returns once all have arrived; the others return at once.
static void gather(void) {
    const unsigned before = atomic_fetch_add(&pool.members[own_number].arrivals, 1);
    if (own_number == 0) {
        for (int i = 1; i < pool.threads; i++)
            __builtin_prefetch(&pool.members[i]);
        for (int i = 1; i < pool.threads; i++)
            await_change(&pool.members[i].arrivals, before, &pool.arrival);
    } else if (atomic_load(&pool.arrival.sleepers)) {
        signal_event(&pool.arrival);
    }
}

void ob_pool_barrier(void) {
    if (!pool.awake)
        return;
    const unsigned released = atomic_load(&pool.release.count);
    gather();
    if (own_number == 0)
        signal_event(&pool.release);
    else
        await_change(&pool.release.count, released, &pool.release);
}

static void *serve(void *self) {
    own_number = (int)((member *)self - pool.members);
    if (ob_machine_bind(own_number) != OB_OK)
        atomic_store(&pool.unbound, true);
    for (unsigned started = pool.first_start;; started++) {
        await_change(&pool.start.count, started, &pool.start);
        if (!pool.task)
            return NULL;
        pool.task(pool.argument, own_number, pool.threads);
        gather();
    }
}

void ob_pool_run(ob_task *task, void *argument) {
    if (!pool.awake) {
        task(argument, 0, 1);
        return;
    }
    pool.task = task;
    pool.argument = argument;
    signal_event(&pool.start);
    task(argument, 0, pool.threads);
    gather();
}

static ob_status resize(int threads) {
    pool.task = NULL;
    signal_event(&pool.start);
    for (; pool.threads > 1; pool.threads--) {
        const int error = pthread_join(pool.members[pool.threads - 1].thread, NULL);
        if (error)
            return ob_fail(OB_FAILED, "can't end a thread: %s", strerror(error));
    }
    pool.first_start = atomic_load(&pool.start.count);
    for (int i = 0; i < threads; i++)
        atomic_store(&pool.members[i].arrivals, 0);
    for (; pool.threads < threads; pool.threads++) {
        member *next = &pool.members[pool.threads];
        const int error = pthread_create(&next->thread, NULL, serve, next);
        if (error)
            return ob_fail(OB_FAILED, "can't start thread %d: %s", pool.threads + 1, strerror(error));
    }
    return OB_OK;
}

static void do_nothing(void *argument, int thread, int threads) {
    (void)argument, (void)thread, (void)threads;
}

ob_status ob_pool_wake(int threads) {
    if (threads > 1 && threads != pool.threads)
        OB_TRY(resize(threads));
    pool.awake = threads > 1;
    // With more threads than CPUs, one that spins keeps the one it waits for from running.
    atomic_store(&pool.spinning, pool.awake && threads <= ob_machine_threads());
    OB_TRY(ob_machine_bind(0));
    ob_pool_run(do_nothing, NULL);
    return atomic_load(&pool.unbound) ? ob_fail(OB_FAILED, "can't bind the pool's threads") : OB_OK;
}

void ob_pool_stop_spinning(void) {
    atomic_store(&pool.spinning, false);
}

ob_status ob_pool_rest(void) {
    pool.awake = false;
    ob_pool_stop_spinning();
    return ob_machine_unbind();
}

void ob_pool_copy(void *to, const void *from, size_t bytes) {
    ob_transfer_job job = {.to = to, .from = from, .bytes = bytes};
    ob_pool_run(ob_copy_share, &job);
}

void ob_copy_share(void *job, int thread, int threads) {
    const ob_transfer_job *j = job;
    const ob_range mine = ob_share(j->bytes, thread, threads);
    if (j->from)
        memcpy((char *)j->to + mine.begin, (const char *)j->from + mine.begin, mine.end - mine.begin);
    else
        memset((char *)j->to + mine.begin, j->byte, mine.end - mine.begin);
}
