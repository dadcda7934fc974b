// A queue for one direction of the link. Copies that run at once share it and end together; then all their
// threads turn to other work together, and leave it idle. So only a few may be on it.
#ifndef OB_BACKENDS_LINK_H
#define OB_BACKENDS_LINK_H

#include <offbench/backend.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct ob_link_queue {
    atomic_size_t tickets, served;
} ob_link_queue;

static inline ob_status ob_queued_copy(ob_link_queue *queue, const ob_offload *offload, void *to,
                                       const void *from, size_t bytes, ob_direction direction) {
    enum { AT_ONCE = 3 };
    const size_t ticket = atomic_fetch_add(&queue->tickets, 1);
    while (ticket >= atomic_load(&queue->served) + AT_ONCE)
        (void)sched_yield(); // cannot fail on Linux
    const ob_status status = offload->copy(to, from, bytes, direction);
    atomic_fetch_add(&queue->served, 1);
    return status;
}

// The first failure among the threads of a job. Messages belong to a thread, so it has to be carried over.
typedef struct ob_failure {
    atomic_bool failed;
    char message[256];
} ob_failure;

static inline void ob_failure_keep(ob_failure *failure) {
    if (!atomic_exchange(&failure->failed, true))
        (void)snprintf(failure->message, sizeof failure->message, "%.255s", ob_message());
}

static inline ob_status ob_failure_status(ob_failure *failure) {
    return atomic_load(&failure->failed) ? ob_fail(OB_FAILED, "%s", failure->message) : OB_OK;
}

#endif
