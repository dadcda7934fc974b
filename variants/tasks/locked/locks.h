// A task that changes the graph itself. Each node has a readers-writer lock; a task takes its own node's for
// writing, and for reading those of the neighbours that have tasks too, since no others can change.
//
// Nothing ever waits for a lock, so nothing can deadlock, not even the lanes of one warp: a task that is
// refused gives back what it holds and tries again next round. Locks are taken in the nodes' order, so
// whoever refuses a task has got further than it, and in each round some task gets them all.
#ifndef TASKS_LOCKS_H
#define TASKS_LOCKS_H

#include "view_linked.h"

#include "kernel.h"

#define TASKS_WRITER UINT32_C(0x80000000) // readers count in the bits below

// On a GPU one fence after all the locks are taken, and one before they are given back, order the task's
// work. On the CPU each change of a lock does, which costs no more and which thread checkers understand.
#if defined(OB_NVCC) || defined(_OPENMP)
OB_INLINE uint32_t lock_add(tasks_node *node, uint32_t claim) {
    return ob_atomic_add(&node->lock, claim);
}
OB_INLINE void lock_fence(void) {
    ob_atomic_fence();
}
#else
OB_INLINE uint32_t lock_add(tasks_node *node, uint32_t claim) {
    return __atomic_fetch_add(&node->lock, claim, __ATOMIC_ACQ_REL);
}
OB_INLINE void lock_fence(void) {}
#endif

// Adds the claim, and takes it back if the lock turns out to be held against it.
OB_INLINE bool tasks_try_lock(tasks_node *node, uint32_t claim) {
    const uint32_t held = lock_add(node, claim);
    if (claim == TASKS_WRITER ? held == 0 : held < TASKS_WRITER)
        return true;
    lock_add(node, 0 - claim);
    return false;
}

// Gives back the locks on nodes before `end`, or all if that is NULL.
OB_INLINE void tasks_unlock(tasks_node *v, uint32_t round, const tasks_node *end) {
    for (const tasks_edge *edge = v->edges; edge && (!end || edge->to < end); edge = edge->next)
        if (edge->to->listed == round)
            lock_add(edge->to, UINT32_MAX);
    if (!end || v < end)
        lock_add(v, TASKS_WRITER);
}

// NULL once all are held, or else the node whose lock was refused.
OB_INLINE const tasks_node *tasks_lock(tasks_node *v, uint32_t round) {
    const tasks_edge *edge = v->edges;
    for (; edge && edge->to < v; edge = edge->next)
        if (edge->to->listed == round && !tasks_try_lock(edge->to, 1))
            return edge->to;
    if (!tasks_try_lock(v, TASKS_WRITER))
        return v;
    for (; edge; edge = edge->next)
        if (edge->to->listed == round && !tasks_try_lock(edge->to, 1))
            return edge->to;
    return NULL;
}

// Returns whether the task got its locks. Look-ahead beyond the neighbours reads colours that may be
// changing, which can only make for a worse choice among the options.
OB_INLINE bool tasks_run_locked(tasks_node *nodes, const tasks_rules *r, tasks_task *slot) {
    const tasks_view g = {nodes, true};
    tasks_task task = *slot;
    tasks_node *v = &nodes[task.node];
    const tasks_node *refused = tasks_lock(v, r->round);
    if (!refused) {
        lock_fence();
        const tasks_sight sight = tasks_survey(&g, r, v, 0, 1);
        const uint32_t own = colour_of(&g, v);
        task.settles = own < 64 && !set_has(sight.taken, own); // its rivals have moved first
        if (!task.settles)
            tasks_decide(&g, r, &task, sight);
        if (task.colour != TASKS_NONE)
            set_colour(&g, v, task.colour);
        *slot = task;
        lock_fence();
    }
    tasks_unlock(v, r->round, refused);
    return !refused;
}

#endif
