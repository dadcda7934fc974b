// The state of a solve that runs wholly on the device.
//
// Teams draw numbered tickets, and each phase owns the next so many: one for each chunk of its items. A team
// whose ticket belongs to a later phase waits until the team that finishes the last chunk has opened that.
// So a team only ever waits for teams that are running, however few of them the device runs at once.
// And unlike at a barrier, it never waits for one that has no chunk.
#ifndef TASKS_BOARD_H
#define TASKS_BOARD_H

#include "common.h"

enum {
    TASKS_FLAT_TEAM = 256,
    TASKS_FLAT_TEAMS_EACH = 4, // on a multiprocessor
    TASKS_FLAT_CHUNK = 2048,
    TASKS_FLAT_FEW = 8,
    TASKS_FLAT_HEAVY = 41, // the degree from which a few threads share a node
    TASKS_FLAT_HUB = 512,  // and the whole team
};

#define TASKS_OWN_LINE __attribute__((aligned(128)))

// Tickets wrap round, so only their differences mean anything.
typedef struct tasks_board {
    tasks_solver s;
    uint32_t teams, chunk_items;
    uint32_t first_ticket;              // of this phase
    uint32_t end_ticket TASKS_OWN_LINE; // written last, which opens the phase
    uint32_t drawn TASKS_OWN_LINE;
    uint32_t finished TASKS_OWN_LINE;
    tasks_tally tally TASKS_OWN_LINE;
    uint32_t flattened; // edge ends that have a place
} tasks_board;

// Cuts the phase into chunks, the same number for every team, and returns its end ticket. Few tasks are
// spread as thinly as one to a warp, where they can't diverge.
OB_INLINE uint32_t tasks_board_cut(tasks_board *b) {
    if (b->s.phase == TASKS_DONE)
        return b->first_ticket + b->teams;
    const uint32_t each = (b->s.items + b->teams - 1) / b->teams;
    const uint32_t turns = (each + TASKS_FLAT_CHUNK - 1) / TASKS_FLAT_CHUNK;
    b->chunk_items = (uint32_t)ob_max((each + turns - 1) / turns, TASKS_FLAT_TEAM / 32);
    return b->first_ticket + (b->s.items + b->chunk_items - 1) / b->chunk_items;
}

#endif
