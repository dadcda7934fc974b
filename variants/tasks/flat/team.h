// One team's part in a solve on the device, over index arrays.
//
// Each team has a copy of the solver, and all move theirs on alike. So a phase ends with one barrier across
// the teams, and nothing else is handed over.
#ifndef TASKS_TEAM_H
#define TASKS_TEAM_H

#include "view_flat.h"

#include "binned/bins.h"
#include "common.h"
#include "kernel.h"

#include <offbench/launch/resident.h>

enum {
    TASKS_FLAT_TEAM = 256,
    TASKS_FLAT_TEAMS_EACH = 4, // on a multiprocessor
    TASKS_FLAT_CHUNK = 2048,
    TASKS_FLAT_FEW = 8,
    TASKS_FLAT_HEAVY = 41, // the degree from which a few threads share a node
    TASKS_FLAT_HUB = 512,  // and the whole team
};

// What the teams count together in a phase.
typedef struct tasks_counters {
    uint32_t listed __attribute__((aligned(128))); // tasks for the next round
    uint32_t drawn __attribute__((aligned(128)));  // chunks, after each team's first
} tasks_counters;

// Phases take turns with these: while one counts, the one before may still be read, and the next is cleared.
enum { TASKS_COUNTERS = 3 };

// A tasks_sight that several threads add to. Team memory has atomic operations for 32 bits, and only a
// compare-and-swap for 64, so each set is in halves.
typedef struct team_sight {
    uint32_t taken[2], peers[2], barred[2], found;
} team_sight;

OB_INLINE uint32_t team_add_to_set(uint32_t *word, uint32_t value) {
    OB_ATOMIC_UPDATE(|=, atomicOr, unsigned, __atomic_fetch_or);
}

// As tasks_merge does.
OB_INLINE void team_merge(team_sight *whole, tasks_sight part) {
    OB_UNROLL
    for (int half = 0; half < 2; half++) {
        const uint32_t taken = (uint32_t)(part.taken >> 32 * half),
                       peers = (uint32_t)(part.peers >> 32 * half);
        if (!taken) // which holds the other two sets
            continue;
        team_add_to_set(&whole->taken[half], taken);
        const uint32_t twice = peers & team_add_to_set(&whole->peers[half], peers);
        team_add_to_set(&whole->barred[half], (uint32_t)(part.barred >> 32 * half) | twice);
    }
    if (part.found)
        ob_atomic_store(&whole->found, 1);
}

OB_INLINE tasks_sight team_seen(const team_sight *s) {
    const tasks_sight sight = {s->taken[0] | (uint64_t)s->taken[1] << 32,
                               s->peers[0] | (uint64_t)s->peers[1] << 32,
                               s->barred[0] | (uint64_t)s->barred[1] << 32, s->found};
    return sight;
}

// In team memory.
typedef struct tasks_team {
    tasks_solver s;
    uint32_t turn; // of the counters
    uint32_t chunk_items;
    uint32_t begin, count; // the chunk
    uint32_t bins[TASKS_KINDS];
    uint32_t heavy_count, hub_count;
    team_sight sights[TASKS_FLAT_TEAM];
    uint16_t hubs[TASKS_FLAT_TEAM];                            // places among the sights
    uint16_t order[TASKS_FLAT_CHUNK], heavy[TASKS_FLAT_CHUNK]; // places in the chunk
} tasks_team;

// One thread's job, as are the next two.
OB_INLINE void team_take_chunk(tasks_team *t, uint32_t chunk) {
    t->begin = (uint32_t)ob_min((int64_t)chunk * t->chunk_items, t->s.items);
    t->count = (uint32_t)ob_min(t->chunk_items, t->s.items - t->begin);
    t->heavy_count = 0;
    for (int kind = 0; kind < TASKS_KINDS; kind++)
        t->bins[kind] = 0;
}

OB_INLINE void team_draw_chunk(tasks_team *t, tasks_counters *counters, uint32_t teams) {
    const bool more = teams * t->chunk_items < t->s.items;
    team_take_chunk(t, teams + (more ? ob_atomic_add(&counters[t->turn].drawn, 1) : 0));
}

// Cuts the phase into chunks, the same number for every team. Few tasks are spread as thinly as one to a
// warp, where they can't diverge.
OB_INLINE void team_open_phase(tasks_team *t, tasks_counters *counters, ob_team team) {
    const uint32_t teams = (uint32_t)team.count, each = (t->s.items + teams - 1) / teams;
    const uint32_t chunks = (each + TASKS_FLAT_CHUNK - 1) / TASKS_FLAT_CHUNK;
    t->chunk_items = (uint32_t)ob_max((each + chunks - 1) / chunks, TASKS_FLAT_TEAM / 32);
    team_take_chunk(t, (uint32_t)team.number);
    t->turn = (t->turn + 1) % TASKS_COUNTERS;
    if (team.number == 0) {
        tasks_counters *next = &counters[(t->turn + 1) % TASKS_COUNTERS];
        next->listed = next->drawn = 0;
    }
}

OB_INLINE void team_order_by_kind(tasks_team *t, uint32_t thread, uint32_t threads) {
    const tasks_task *tasks = t->s.tasks + t->begin;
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
    const team_sight nothing = {{0}};
    t->sights[thread] = nothing;
    if (thread == 0)
        t->hub_count = 0;
    ob_team_barrier();
    for (int hubs = 0; hubs < 2; hubs++) {
        const uint32_t end = hubs ? t->hub_count : thread < groups * few ? count : 0;
        for (uint32_t i = hubs ? 0 : thread / few; i < end; i += hubs ? 1 : groups) {
            const uint32_t slot = hubs ? t->hubs[i] : i;
            const uint32_t part = hubs ? thread : thread % few, parts = hubs ? threads : few;
            const tasks_task task = tasks_item(phase, t->s.tasks, t->begin + t->heavy[first + slot]);
            if (hubs || degree_of(g, task.node) < TASKS_FLAT_HUB)
                team_merge(&t->sights[slot], tasks_look(g, &t->s.rules, phase, task, part, parts, list));
            else if (part == 0)
                t->hubs[ob_atomic_add(&t->hub_count, 1)] = (uint16_t)slot;
        }
        ob_team_barrier();
    }
}

// Each turn gives a thread one item at most. It takes a light one whole, and puts a heavy one aside for the
// turns that follow. Both go through one loop, so that the moves are compiled once.
OB_INLINE void team_work(const tasks_view *g, tasks_team *t, tasks_counters *counters, tasks_phase phase,
                         uint32_t thread, uint32_t threads) {
    const bool ordered = phase == TASKS_RUN && t->count > threads / 32;
    if (ordered)
        team_order_by_kind(t, thread, threads);
    tasks_list list = {t->s.next, &counters[t->turn].listed};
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
        const tasks_task task = tasks_item(phase, t->s.tasks, t->begin + place);
        if (!heavy && tasks_looks(phase, task) && degree_of(g, task.node) >= TASKS_FLAT_HEAVY) {
            t->heavy[ob_atomic_add(&t->heavy_count, 1)] = (uint16_t)place;
            continue;
        }
        const tasks_sight sight =
            heavy ? team_seen(&t->sights[slot]) : tasks_look(g, &t->s.rules, phase, task, 0, 1, &list);
        tasks_conclude(g, &t->s.rules, phase, t->s.tasks, t->begin + place, sight, &list);
    }
}

OB_INLINE void team_do_chunks(const tasks_view *g, tasks_team *t, tasks_counters *counters, ob_team team) {
    const uint32_t thread = (uint32_t)team.thread, threads = (uint32_t)team.threads;
    while (t->count > 0) {
        switch (t->s.phase) {
        case TASKS_DETECT: team_work(g, t, counters, TASKS_DETECT, thread, threads); break;
        case TASKS_RUN: team_work(g, t, counters, TASKS_RUN, thread, threads); break;
        case TASKS_APPLY: team_work(g, t, counters, TASKS_APPLY, thread, threads); break;
        default: team_work(g, t, counters, TASKS_GENERATE, thread, threads); break;
        }
        ob_team_barrier();
        if (thread == 0)
            team_draw_chunk(t, counters, (uint32_t)team.count);
        ob_team_barrier();
    }
}

// Leaves the finished solver in `t`. The first phase counts nothing, so the counters may start as anything.
OB_INLINE void tasks_team_solve(const tasks_view *g, const tasks_solver *begun, tasks_team *t,
                                tasks_counters *counters, ob_team team) {
    if (team.thread == 0) {
        t->s = *begun;
        t->turn = 0;
        team_open_phase(t, counters, team);
    }
    OB_EACH_ITEM(node, team, begun->nodes)
        tasks_start(g, &begun->rules, (uint32_t)node);
    for (;;) {
        ob_teams_barrier_quietly(team);
        if (team.thread == 0) {
            tasks_tally tally = {tasks_generates(t->s.phase) ? counters[t->turn].listed : 0, 0};
            tasks_advance(&t->s, &tally);
            team_open_phase(t, counters, team);
        }
        ob_team_barrier();
        if (t->s.phase == TASKS_DONE)
            return;
        team_do_chunks(g, t, counters, team);
    }
}

#endif
