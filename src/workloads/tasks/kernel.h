// What each phase does with one item, on the CPU and the GPU alike. Needs a view.
//
// An item first looks at all of its node's neighbours, which is the only work that grows with the degree and
// which several threads may share. Then one thread acts on what was seen.
#ifndef TASKS_KERNEL_H
#define TASKS_KERNEL_H

#include "moves.h"

// A neighbour is a peer unless one of the two has half as many edges again as the other.
typedef struct tasks_sight {
    uint64_t taken;  // the neighbours' colours
    uint64_t peers;  // those of peers and heavier neighbours
    uint64_t barred; // those of a heavier neighbour, or of two peers
    uint32_t found;  // whether the neighbour that was sought is there
} tasks_sight;

enum { TASKS_HELD = 512 };

// Where tasks are generated to. A thread may hold some back in `held`, to touch the shared count less often.
typedef struct tasks_list {
    tasks_task *tasks;
    uint32_t *count;
    tasks_task *held; // room for TASKS_HELD, or NULL
    uint32_t held_count;
} tasks_list;

OB_INLINE void tasks_flush(tasks_list *list) {
    tasks_task *to = list->tasks + (list->held_count ? ob_atomic_add(list->count, list->held_count) : 0);
    for (uint32_t i = 0; i < list->held_count; i++)
        to[i] = list->held[i];
    list->held_count = 0;
}

// Gives the node a task for the next round, unless it has one. `contested`: others may be trying too.
OB_INLINE void tasks_enlist(const tasks_view *g, const tasks_rules *r, uint32_t node, bool contested,
                            tasks_list *list) {
    uint32_t *listed = listed_of(g, node_at(g, node));
    const uint32_t round = r->round + 1;
    if (!contested)
        *listed = round;
    else if (ob_atomic_exchange(listed, round) == round)
        return;
    const uint32_t kind = tasks_scale(tasks_draw(r->seed, round, node), r->kinds);
    const tasks_task task = {node, TASKS_NONE, (uint8_t)kind, false};
    if (!list->held) {
        list->tasks[ob_atomic_add(list->count, 1)] = task;
        return;
    }
    list->held[list->held_count++] = task;
    if (list->held_count == TASKS_HELD)
        tasks_flush(list);
}

OB_INLINE void tasks_start(const tasks_view *g, const tasks_rules *r, uint32_t node) {
    const tasks_ref v = node_at(g, node);
    set_colour(g, v, tasks_scale(tasks_draw(r->seed, 0, node), r->palette));
    set_proposal(g, v, TASKS_NONE);
    *listed_of(g, v) = 0;
}

// The next few neighbours with their colours or proposals, all loads being under way before any is needed.
// Past the last edge the value is TASKS_NONE.
typedef struct tasks_batch {
    tasks_ref node[TASKS_AHEAD];
    uint32_t value[TASKS_AHEAD];
    tasks_cursor next; // returned, since Clang 19's OpenMP optimiser can miss a store to a caller's cursor
} tasks_batch;

OB_INLINE tasks_batch tasks_fetch(const tasks_view *g, tasks_ref v, tasks_cursor edge, bool proposals) {
    tasks_batch batch;
    bool exists[TASKS_AHEAD];
    OB_UNROLL
    for (int i = 0; i < TASKS_AHEAD; i++) {
        exists[i] = edge_exists(edge);
        batch.node[i] = exists[i] ? edge_target(g, edge) : v;
        edge = edge_after(edge);
    }
    batch.next = edge;
    OB_UNROLL
    for (int i = 0; i < TASKS_AHEAD; i++) {
        // Under the same condition as the first load, Clang would put this one right behind it, to wait
        // there.
        const uint32_t value = proposals ? proposal_of(g, batch.node[i]) : colour_of(g, batch.node[i]);
        batch.value[i] = exists[i] ? value : (uint32_t)TASKS_NONE;
    }
    return batch;
}

// The set of a colour among the 64 from `base` on; empty for any other.
OB_INLINE uint64_t tasks_window(uint32_t colour, uint32_t base) {
    return (uint64_t)(colour - base < 64) << colour % 64;
}

OB_INLINE uint64_t tasks_taken(const tasks_view *g, tasks_ref v, tasks_cursor edge, uint32_t base) {
    uint64_t taken = 0;
    while (edge_exists(edge)) {
        const tasks_batch batch = tasks_fetch(g, v, edge, false);
        edge = batch.next;
        OB_UNROLL
        for (int i = 0; i < TASKS_AHEAD; i++)
            taken |= tasks_window(batch.value[i], base);
    }
    return taken;
}

OB_INLINE void tasks_weigh(tasks_sight *sight, uint32_t colour, uint64_t theirs, uint64_t ours) {
    const uint64_t set = tasks_window(colour, 0), peer = 3 * theirs > 2 * ours ? set : 0;
    sight->barred |= 2 * theirs >= 3 * ours ? set : sight->peers & peer;
    sight->peers |= peer;
    sight->taken |= set;
}

OB_INLINE uint64_t tasks_palette(const tasks_rules *r) {
    return r->palette < 64 ? set_of(r->palette) - 1 : ~UINT64_C(0);
}

// Who holds the colours matters only where none is free. Where degrees cost a load of their own, a node
// that is likely to have a free colour first looks without them.
OB_INLINE tasks_sight tasks_survey(const tasks_view *g, const tasks_rules *r, tasks_ref v, uint32_t part,
                                   uint32_t parts) {
    tasks_sight sight = {0, 0, 0, 0};
    tasks_cursor edge = edges_part(g, v, part, parts);
    const uint32_t degree = degree_of(g, v);
    if (TASKS_DEGREES_APART && parts == 1 && degree < 4 * r->palette) {
        sight.taken = tasks_taken(g, v, edge, 0);
        if (tasks_palette(r) & ~sight.taken)
            return sight;
    }
    while (edge_exists(edge)) {
        const tasks_batch batch = tasks_fetch(g, v, edge, false);
        edge = batch.next;
        OB_UNROLL
        for (int i = 0; i < TASKS_AHEAD; i++)
            tasks_weigh(&sight, batch.value[i], degree_of(g, batch.node[i]), degree);
    }
    return sight;
}

// Priority goes by degree, and then by lot.
OB_INLINE bool tasks_outranks(const tasks_view *g, const tasks_rules *r, tasks_ref u, tasks_ref v) {
    const uint32_t theirs = degree_of(g, u), ours = degree_of(g, v);
    if (theirs != ours)
        return theirs > ours;
    return tasks_draw(r->seed, ~r->round, number_of(g, u)) > tasks_draw(r->seed, ~r->round, number_of(g, v));
}

// Whether a neighbour has `colour`; or with `proposals`, whether one of higher priority proposes it. When
// `enlisting`, all that have it get a task.
OB_INLINE bool tasks_seek(const tasks_view *g, const tasks_rules *r, tasks_ref v, tasks_cursor edge,
                          uint32_t colour, bool proposals, bool enlisting, tasks_list *list) {
    bool found = false;
    while (edge_exists(edge)) {
        const tasks_batch batch = tasks_fetch(g, v, edge, proposals);
        edge = batch.next;
        uint32_t matches = 0;
        OB_UNROLL
        for (int i = 0; i < TASKS_AHEAD; i++)
            matches |= (uint32_t)(batch.value[i] == colour) << i;
        for (; matches; matches &= matches - 1) {
            // A run-time index would move the batch out of a GPU's registers.
            tasks_ref u = batch.node[0];
            OB_UNROLL
            for (int i = 1; i < TASKS_AHEAD; i++)
                u = (matches & (0 - matches)) == 1U << i ? batch.node[i] : u;
            if (enlisting) {
                tasks_enlist(g, r, number_of(g, u), true, list);
                found = true;
            } else if (!proposals || tasks_outranks(g, r, u, v)) {
                return true;
            }
        }
    }
    return found;
}

// In the last resort a node waits for every neighbour in conflict that has priority.
OB_INLINE bool tasks_must_wait(const tasks_view *g, const tasks_rules *r, tasks_ref v, tasks_cursor edge) {
    for (; edge_exists(edge); edge = edge_after(edge))
        if (*listed_of(g, edge_target(g, edge)) == r->round && tasks_outranks(g, r, edge_target(g, edge), v))
            return true;
    return false;
}

// Whether the item has to look at its neighbours at all.
OB_INLINE bool tasks_looks(tasks_phase phase, tasks_task task) {
    return phase == TASKS_APPLY ? task.colour != TASKS_NONE : phase != TASKS_GENERATE || !task.settles;
}

// Every new conflict has a node that moved at one end, and an old one has tasks at both. So the tasks of one
// round lead to all those of the next.
OB_INLINE tasks_sight tasks_look(const tasks_view *g, const tasks_rules *r, tasks_phase phase,
                                 tasks_task task, uint32_t part, uint32_t parts, tasks_list *list) {
    tasks_sight sight = {0, 0, 0, 0};
    if (!tasks_looks(phase, task))
        return sight;
    const tasks_ref v = node_at(g, task.node);
    if (phase == TASKS_RUN && r->palette <= TASKS_WIDEST)
        return tasks_survey(g, r, v, part, parts);
    if (phase == TASKS_RUN) {
        sight.found = tasks_must_wait(g, r, v, edges_part(g, v, part, parts));
        return sight;
    }
    const bool applying = phase == TASKS_APPLY, moved = phase == TASKS_GENERATE && task.colour != TASKS_NONE;
    sight.found = tasks_seek(g, r, v, edges_part(g, v, part, parts), applying ? task.colour : colour_of(g, v),
                             applying, moved, list);
    return sight;
}

// Adds one thread's part to what a team has seen.
OB_INLINE void tasks_merge(tasks_sight *whole, tasks_sight part) {
    if (part.taken)
        ob_atomic_or64(&whole->taken, part.taken);
    if (part.peers)
        part.barred |= part.peers & ob_atomic_or64(&whole->peers, part.peers);
    if (part.barred)
        ob_atomic_or64(&whole->barred, part.barred);
    if (part.found)
        ob_atomic_store(&whole->found, 1);
}

// The colours that a move may choose from: those that are free; or else those of lighter neighbours alone,
// who will have to make way; or else those of one peer. There are none if the node's own is as good as that.
OB_INLINE uint64_t tasks_options(uint64_t palette, uint32_t own, tasks_sight sight) {
    if (palette & ~sight.taken)
        return palette & ~sight.taken;
    if (!set_has(sight.peers, own))
        return 0;
    return palette & ~sight.peers ? palette & ~sight.peers : palette & ~sight.barred & ~set_of(own);
}

// Fills the task's result slot.
OB_INLINE void tasks_decide(const tasks_view *g, const tasks_rules *r, tasks_task *task, tasks_sight sight) {
    const tasks_ref v = node_at(g, task->node);
    if (r->palette > TASKS_WIDEST) {
        for (uint32_t base = 0; !sight.found && !task->settles; base += 64) {
            const uint64_t vacant = ~tasks_taken(g, v, edges_part(g, v, 0, 1), base);
            task->settles = vacant != 0;
            task->colour = (uint16_t)(base + set_lowest(vacant | set_of(63)));
        }
        return;
    }
    const uint64_t palette = tasks_palette(r), vacant = palette & ~sight.taken;
    const uint64_t random = tasks_draw(r->seed, r->round, task->node);
    const uint32_t own = colour_of(g, v);
    const uint64_t options = tasks_options(palette, own, sight);
    tasks_turn turn = {v, own, options, vacant != 0, palette, (uint32_t)random % 4, random};
    task->colour = (uint16_t)(options ? tasks_move(g, task->kind, &turn) : (uint32_t)TASKS_NONE);
    task->settles = turn.vacant;
}

OB_INLINE void tasks_act(const tasks_view *g, const tasks_rules *r, tasks_phase phase, tasks_task *task,
                         tasks_sight sight, tasks_list *list) {
    const tasks_ref v = node_at(g, task->node);
    if (phase == TASKS_RUN) {
        tasks_decide(g, r, task, sight);
        set_proposal(g, v, task->colour);
    } else if (phase == TASKS_APPLY && sight.found) {
        task->colour = TASKS_NONE;
        task->settles = false;
    } else if (phase == TASKS_APPLY) {
        if (task->colour != TASKS_NONE)
            set_colour(g, v, task->colour);
    } else if (phase == TASKS_GENERATE) {
        set_proposal(g, v, TASKS_NONE);
        if (sight.found)
            tasks_enlist(g, r, task->node, true, list);
    } else if (sight.found) {
        tasks_enlist(g, r, task->node, false, list);
    }
}

// The phase's i-th item. TASKS_DETECT has one for each node.
OB_INLINE tasks_task tasks_item(tasks_phase phase, const tasks_task *tasks, uint32_t i) {
    const tasks_task node = {i, TASKS_NONE, 0, false};
    return phase == TASKS_DETECT ? node : tasks[i];
}

OB_INLINE void tasks_conclude(const tasks_view *g, const tasks_rules *r, tasks_phase phase, tasks_task *tasks,
                              uint32_t i, tasks_sight sight, tasks_list *list) {
    tasks_task task = tasks_item(phase, tasks, i);
    tasks_act(g, r, phase, &task, sight, list);
    if (!tasks_generates(phase))
        tasks[i] = task;
}

// One item of TASKS_DETECT, TASKS_RUN, TASKS_APPLY or TASKS_GENERATE, on one thread.
OB_INLINE void tasks_do(const tasks_view *g, const tasks_rules *r, tasks_phase phase, tasks_task *tasks,
                        uint32_t i, tasks_list *list) {
    tasks_conclude(g, r, phase, tasks, i, tasks_look(g, r, phase, tasks_item(phase, tasks, i), 0, 1, list),
                   list);
}

#endif
