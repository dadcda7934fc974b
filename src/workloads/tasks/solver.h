// The loop that every variant runs, as a sequence of phases. Within a phase the items may be taken in any
// order, by any number of threads.
#ifndef TASKS_SOLVER_H
#define TASKS_SOLVER_H

#include "problem.h"

typedef enum tasks_strategy { TASKS_PLAIN, TASKS_BINNED, TASKS_FLAT, TASKS_LOCKED } tasks_strategy;

typedef enum tasks_phase {
    TASKS_START,    // each node takes a random colour of the first palette
    TASKS_DETECT,   // each node in conflict gets a task
    TASKS_BIN,      // `binned` alone: the tasks are grouped by kind
    TASKS_RUN,      // each task proposes a colour
    TASKS_APPLY,    // a proposal is taken, unless a neighbour of higher priority made the same
    TASKS_GENERATE, // each node still or newly in conflict gets a task
    TASKS_FINISH,   // the colours leave the node objects
    TASKS_DONE,
} tasks_phase;

typedef struct __attribute__((aligned(8))) tasks_task {
    uint32_t node;
    uint16_t colour; // the result slot: the node's next colour, or TASKS_NONE
    uint8_t kind;
    bool settles; // whether that colour is free of conflict
} tasks_task;

typedef struct tasks_rules {
    uint64_t seed;
    uint32_t round;   // from 1
    uint32_t palette; // above TASKS_WIDEST it stands for the last resort: first fit by priority
    uint32_t kinds;
} tasks_rules;

// What a round's threads count together.
typedef struct tasks_tally {
    uint32_t listed;  // tasks for the next round
    uint32_t refused; // tasks that didn't get their locks
} tasks_tally;

typedef struct tasks_solver {
    tasks_rules rules;
    tasks_strategy strategy;
    tasks_phase phase;
    uint32_t items; // of this phase
    uint32_t nodes;
    tasks_task *tasks, *next; // each with room for all nodes
    uint32_t mark;            // how many nodes were in conflict when progress was last made
    uint64_t spent;           // tasks run since then
    uint64_t run, refused;    // in the whole solve
    int64_t phases;
} tasks_solver;

OB_INLINE tasks_solver tasks_begin(const tasks_problem *p, tasks_strategy strategy, tasks_task *tasks,
                                   tasks_task *next) {
    const uint32_t nodes = (uint32_t)p->nodes;
    const tasks_rules rules = {p->seed, 0, p->first_palette, (uint32_t)p->kinds};
    const tasks_solver s = {rules, strategy, TASKS_START, nodes, nodes, tasks, next, UINT32_MAX};
    return s;
}

// Progress is an eighth fewer nodes in conflict. Without it the palette grows: after one round where rounds
// are dear, and after TASKS_PATIENCE where they are cheap.
enum { TASKS_PATIENCE = 4 };

OB_INLINE void tasks_judge_progress(tasks_solver *s, uint32_t conflicts) {
    const int64_t allowed = ob_clamp(s->nodes / 4, s->mark, (int64_t)s->mark * TASKS_PATIENCE);
    const bool progress = conflicts < s->mark - s->mark / 8;
    if (!progress && (int64_t)s->spent < allowed)
        return;
    s->rules.palette += !progress && s->rules.palette <= TASKS_WIDEST;
    s->mark = conflicts;
    s->spent = 0;
}

OB_INLINE void tasks_swap_lists(tasks_solver *s) {
    tasks_task *const held = s->tasks;
    s->tasks = s->next;
    s->next = held;
}

OB_INLINE bool tasks_generates(tasks_phase phase) {
    return phase == TASKS_DETECT || phase == TASKS_GENERATE;
}

OB_INLINE void tasks_end_round(tasks_solver *s, tasks_tally tally) {
    const uint32_t ran = s->phase == TASKS_GENERATE ? s->items - tally.refused : 0;
    s->run += ran;
    // Refused tasks count a little, or a dense graph under locks would need a round for each task.
    s->spent += ran + tally.refused / 4;
    s->refused += tally.refused;
    if (tally.listed == 0) {
        s->phase = s->strategy == TASKS_FLAT ? TASKS_DONE : TASKS_FINISH;
        s->items = s->nodes;
        return;
    }
    tasks_judge_progress(s, tally.listed);
    tasks_swap_lists(s);
    s->rules.round++;
    s->phase = s->strategy == TASKS_BINNED ? TASKS_BIN : TASKS_RUN;
    s->items = tally.listed;
}

// Moves on when all of a phase's items are done. A phase that generates uses up the tally.
OB_INLINE void tasks_advance(tasks_solver *s, tasks_tally *tally) {
    s->phases++;
    if (tasks_generates(s->phase)) {
        tasks_end_round(s, *tally);
        tally->listed = tally->refused = 0;
    } else if (s->phase == TASKS_BIN) {
        tasks_swap_lists(s);
        s->phase = TASKS_RUN;
    } else if (s->phase == TASKS_RUN) {
        s->phase = s->strategy == TASKS_LOCKED ? TASKS_GENERATE : TASKS_APPLY;
    } else if (s->phase == TASKS_APPLY) {
        s->phase = TASKS_GENERATE;
    } else {
        s->phase = s->phase == TASKS_START ? TASKS_DETECT : TASKS_DONE;
    }
}

#endif
