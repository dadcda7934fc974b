// The 24 kinds of move. `kinds=K` takes the first K, so cheap and dear ones are mixed all along the list.
#ifndef TASKS_MOVES_H
#define TASKS_MOVES_H

#include "moves_far.h"
#include "moves_near.h"
#include "moves_two_hop.h"

OB_INLINE uint32_t tasks_move(const tasks_view *g, uint32_t kind, tasks_turn *t) {
    switch (kind) {
    case 0: return move_first_fit(t);
    case 1: return move_two_hop(g, t);
    case 2: return move_random_walk(g, t);
    case 3: return move_least_conflict(g, t);
    case 4: return move_kempe(g, t);
    case 5: return move_roulette(t);
    case 6: return move_least_constraining(g, t);
    case 7: return move_hill_climb(g, t);
    case 8: return move_next_fit(t);
    case 9: return move_twin(g, t);
    case 10: return move_depth_first(g, t);
    case 11: return move_anneal(t);
    case 12: return move_saturation(g, t);
    case 13: return move_ejection_chain(g, t);
    case 14: return move_median(g, t);
    case 15: return move_majority(g, t);
    case 16: return move_clique(g, t);
    case 17: return move_hash_probe(g, t);
    case 18: return move_breadth_first(g, t);
    case 19: return move_evict(g, t);
    case 20: return move_tournament(g, t);
    case 21: return move_widest_gap(t);
    case 22: return move_backtrack(g, t);
    default: return move_cycle(g, t);
    }
}

#endif
