// One team's part in a solve on the device, over index arrays.
#ifndef TASKS_TEAM_H
#define TASKS_TEAM_H

#include "view_flat.h"

#include "binned/bins.h"
#include "board.h"
#include "kernel.h"

#include <offbench/launch/team.h>

// In team memory.
typedef struct tasks_team {
    tasks_rules rules;
    tasks_phase phase;
    tasks_task *tasks, *next;
    uint32_t begin, count; // the chunk
    uint32_t end_ticket;
    uint32_t bins[TASKS_KINDS];
    uint32_t heavy_count, hub_count;
    tasks_sight sights[TASKS_FLAT_TEAM];
    uint16_t hubs[TASKS_FLAT_TEAM];                            // places among the sights
    uint16_t order[TASKS_FLAT_CHUNK], heavy[TASKS_FLAT_CHUNK]; // places in the chunk
} tasks_team;

// One thread's job, as is the next. The phase can't move on while this team holds one of its tickets.
OB_INLINE void team_take_chunk(tasks_team *t, tasks_board *b) {
    const uint32_t ticket = ob_atomic_add(&b->drawn, 1);
    do
        t->end_ticket = ob_atomic_load(&b->end_ticket);
    while ((int32_t)(t->end_ticket - ticket) <= 0);
    ob_atomic_fence();
    t->rules = b->s.rules;
    t->phase = b->s.phase;
    t->tasks = b->s.tasks;
    t->next = b->s.next;
    t->begin = (ticket - b->first_ticket) * b->chunk_items;
    t->count = (uint32_t)ob_min(b->chunk_items, b->s.items - t->begin);
    t->heavy_count = 0;
    for (int kind = 0; kind < TASKS_KINDS; kind++)
        t->bins[kind] = 0;
}

OB_INLINE void team_hand_in_chunk(const tasks_team *t, tasks_board *b) {
    ob_atomic_fence();
    if (ob_atomic_add(&b->finished, 1) + 1 != t->end_ticket)
        return;
    ob_atomic_fence();
    tasks_advance(&b->s, &b->tally);
    b->first_ticket = t->end_ticket;
    const uint32_t end_ticket = tasks_board_cut(b);
    ob_atomic_fence();
    ob_atomic_store(&b->end_ticket, end_ticket);
}

OB_INLINE void team_order_by_kind(tasks_team *t, uint32_t thread, uint32_t threads) {
    const tasks_task *tasks = t->tasks + t->begin;
    for (uint32_t i = thread; i < t->count; i += threads)
        ob_atomic_add(&t->bins[tasks[i].kind], 1);
    ob_team_barrier();
    if (thread == 0)
        tasks_bins_open(t->bins, 0);
    ob_team_barrier();
    for (uint32_t i = thread; i < t->count; i += threads)
        t->order[ob_atomic_add(&t->bins[tasks[i].kind], 1)] = (uint16_t)i;
    ob_team_barrier();
}

// Looks at `count` of the heavy items, from the `first` on: a few threads at each, and all at a hub.
OB_INLINE void team_look_together(const tasks_view *g, tasks_team *t, tasks_phase phase, uint32_t first,
                                  uint32_t count, uint32_t thread, uint32_t threads, tasks_list *list) {
    const uint32_t few = threads < TASKS_FLAT_FEW ? threads : (uint32_t)TASKS_FLAT_FEW,
                   groups = threads / few;
    const tasks_sight nothing = {0, 0, 0, 0};
    t->sights[thread] = nothing;
    if (thread == 0)
        t->hub_count = 0;
    ob_team_barrier();
    for (int hubs = 0; hubs < 2; hubs++) {
        const uint32_t end = hubs ? t->hub_count : thread < groups * few ? count : 0;
        for (uint32_t i = hubs ? 0 : thread / few; i < end; i += hubs ? 1 : groups) {
            const uint32_t slot = hubs ? t->hubs[i] : i;
            const uint32_t part = hubs ? thread : thread % few, parts = hubs ? threads : few;
            const tasks_task task = tasks_item(phase, t->tasks, t->begin + t->heavy[first + slot]);
            if (hubs || degree_of(g, task.node) < TASKS_FLAT_HUB)
                tasks_merge(&t->sights[slot], tasks_look(g, &t->rules, phase, task, part, parts, list));
            else if (part == 0)
                t->hubs[ob_atomic_add(&t->hub_count, 1)] = (uint16_t)slot;
        }
        ob_team_barrier();
    }
}

// Each turn gives a thread one item at most. It takes a light one whole, and puts a heavy one aside for the
// turns that follow. Both go through one loop, so that the moves are compiled once.
OB_INLINE void team_work(const tasks_view *g, tasks_team *t, tasks_board *b, tasks_phase phase,
                         uint32_t thread, uint32_t threads) {
    const bool ordered = phase == TASKS_RUN && t->count > threads / 32;
    if (ordered)
        team_order_by_kind(t, thread, threads);
    tasks_list list = {t->next, &b->tally.listed};
    for (uint32_t turn = 0;; turn += threads) {
        const bool heavy = turn >= t->count;
        const uint32_t first = heavy ? turn - (t->count + threads - 1) / threads * threads : turn;
        if (heavy)
            ob_team_barrier();
        const uint32_t end = heavy ? t->heavy_count : t->count;
        if (first >= end)
            return;
        const uint32_t count = end - first < threads ? end - first : threads;
        if (heavy)
            team_look_together(g, t, phase, first, count, thread, threads, &list);
        // Few items are spread over the warps.
        const uint32_t apart = threads / count, slot = thread / apart;
        if (thread % apart != 0 || slot >= count)
            continue;
        const uint32_t place = heavy     ? t->heavy[first + slot]
                               : ordered ? t->order[first + slot]
                                         : first + slot;
        const tasks_task task = tasks_item(phase, t->tasks, t->begin + place);
        if (!heavy && tasks_looks(phase, task) && degree_of(g, task.node) >= TASKS_FLAT_HEAVY) {
            t->heavy[ob_atomic_add(&t->heavy_count, 1)] = (uint16_t)place;
            continue;
        }
        const tasks_sight sight =
            heavy ? t->sights[slot] : tasks_look(g, &t->rules, phase, task, 0, 1, &list);
        tasks_conclude(g, &t->rules, phase, t->tasks, t->begin + place, sight, &list);
    }
}

OB_INLINE void tasks_team_solve(const tasks_view *g, tasks_team *t, tasks_board *b, uint32_t thread,
                                uint32_t threads) {
    for (;;) {
        if (thread == 0)
            team_take_chunk(t, b);
        ob_team_barrier();
        switch (t->phase) {
        case TASKS_START:
            for (uint32_t i = thread; i < t->count; i += threads)
                tasks_start(g, &t->rules, t->begin + i);
            break;
        case TASKS_DETECT: team_work(g, t, b, TASKS_DETECT, thread, threads); break;
        case TASKS_RUN: team_work(g, t, b, TASKS_RUN, thread, threads); break;
        case TASKS_APPLY: team_work(g, t, b, TASKS_APPLY, thread, threads); break;
        case TASKS_GENERATE: team_work(g, t, b, TASKS_GENERATE, thread, threads); break;
        default: return;
        }
        ob_team_barrier();
        if (thread == 0)
            team_hand_in_chunk(t, b);
    }
}

#endif
