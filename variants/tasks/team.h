// One team's part in a solve on the device, over index arrays. The including file defines team_barrier().
#ifndef TASKS_TEAM_H
#define TASKS_TEAM_H

#include "view_flat.h"

#include "bins.h"
#include "board.h"
#include "kernel.h"

// In team memory.
typedef struct tasks_team {
    tasks_rules rules;
    tasks_phase phase;
    tasks_task *tasks, *next;
    uint32_t begin, count; // the chunk
    uint32_t end_ticket;
    uint32_t bins[TASKS_KINDS];
    uint32_t heavy_count;
    tasks_sight sight;
    uint16_t order[TASKS_FLAT_CHUNK], heavy[TASKS_FLAT_CHUNK]; // places in the chunk
} tasks_team;

OB_INLINE void tasks_flatten_node(const tasks_node *nodes, uint32_t i, const tasks_arrays *a,
                                  tasks_board *b) {
    const tasks_span span = {tasks_fetch_add(&b->flattened, nodes[i].degree), nodes[i].degree};
    uint32_t *to = a->neighbours + span.begin;
    a->spans[i] = span;
    for (const tasks_edge *edge = nodes[i].edges; edge; edge = edge->next)
        *to++ = (uint32_t)(edge->to - nodes);
}

// One thread's job, as is the next. The phase can't move on while this team holds one of its tickets.
OB_INLINE void team_take_chunk(tasks_team *t, tasks_board *b) {
    const uint32_t ticket = tasks_fetch_add(&b->drawn, 1);
    do
        t->end_ticket = tasks_load(&b->end_ticket);
    while ((int32_t)(t->end_ticket - ticket) <= 0);
    tasks_fence();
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
    tasks_fence();
    if (tasks_fetch_add(&b->finished, 1) + 1 != t->end_ticket)
        return;
    tasks_fence();
    tasks_advance(&b->s, &b->tally);
    b->first_ticket = t->end_ticket;
    const uint32_t end_ticket = tasks_board_cut(b);
    tasks_fence();
    tasks_store(&b->end_ticket, end_ticket);
}

OB_INLINE void team_order_by_kind(tasks_team *t, uint32_t thread, uint32_t threads) {
    const tasks_task *tasks = t->tasks + t->begin;
    for (uint32_t i = thread; i < t->count; i += threads)
        tasks_fetch_add(&t->bins[tasks[i].kind], 1);
    team_barrier();
    if (thread == 0)
        tasks_bins_open(t->bins, 0);
    team_barrier();
    for (uint32_t i = thread; i < t->count; i += threads)
        t->order[tasks_fetch_add(&t->bins[tasks[i].kind], 1)] = (uint16_t)i;
    team_barrier();
}

// A thread takes a light item whole. Heavy ones are put aside, and then the team looks at each together.
// Both go through one loop, so that the moves are compiled once.
OB_INLINE void team_work(const tasks_view *g, tasks_team *t, tasks_board *b, tasks_phase phase,
                         uint32_t thread, uint32_t threads) {
    const bool ordered = phase == TASKS_RUN && t->count > threads / 32;
    if (ordered)
        team_order_by_kind(t, thread, threads);
    const uint32_t apart = t->count < threads ? threads / t->count : 1;
    const uint32_t light_turns = (t->count + threads - 1) / threads;
    for (uint32_t turn = 0;; turn++) {
        tasks_sight sight = {0, 0, 0, 0};
        uint32_t place = turn * threads + thread / apart;
        bool acts = thread % apart == 0 && place < t->count;
        const bool shared = turn >= light_turns;
        if (shared) {
            team_barrier();
            if (turn - light_turns == t->heavy_count)
                return;
            place = t->heavy[turn - light_turns];
            if (thread == 0)
                t->sight = sight;
            team_barrier();
        } else if (acts && ordered) {
            place = t->order[place];
        }
        if (!shared && !acts)
            continue;
        const tasks_task task = tasks_item(phase, t->tasks, t->begin + place);
        if (!shared && tasks_looks(phase, task) && degree_of(g, task.node) >= TASKS_FLAT_HEAVY) {
            t->heavy[tasks_fetch_add(&t->heavy_count, 1)] = (uint16_t)place;
            continue;
        }
        tasks_list list = {t->next, &b->tally.listed};
        sight = tasks_look(g, &t->rules, phase, task, shared ? thread : 0, shared ? threads : 1, &list);
        if (shared) {
            tasks_merge(&t->sight, sight);
            team_barrier();
            sight = t->sight;
            acts = thread == 0;
        }
        if (acts)
            tasks_conclude(g, &t->rules, phase, t->tasks, t->begin + place, sight, &list);
    }
}

OB_INLINE void tasks_team_solve(const tasks_view *g, tasks_team *t, tasks_board *b, uint32_t thread,
                                uint32_t threads) {
    for (;;) {
        if (thread == 0)
            team_take_chunk(t, b);
        team_barrier();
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
        team_barrier();
        if (thread == 0)
            team_hand_in_chunk(t, b);
    }
}

#endif
