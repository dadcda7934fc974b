// The CPU strategies, each as one thread's part of a solve. The three CPU backends differ only in how they
// run the threads and make them meet.
#ifndef FRONTIER_ROUNDS_H
#define FRONTIER_ROUNDS_H

#include "common.h"

typedef struct frontier_thread {
    ob_run *run; // only thread 0 writes to it
    int number, count;
} frontier_thread;

// Every thread calls this for rounds 0, 1, 2... with a barrier between. Round 0 sets the solve up. The last
// writes the labels and returns false, on all threads alike.
typedef bool frontier_rounds(frontier_thread thread, int64_t round);

// sweeps.c
frontier_rounds frontier_plain_round, frontier_mask_round;
ob_status frontier_prepare_plain_rounds(ob_run *run);
ob_status frontier_prepare_mask_rounds(ob_run *run);
// The last round of any strategy. Returns false.
bool frontier_last_round(frontier_thread thread, int64_t round);

// tiles.c
frontier_rounds frontier_tiles_round;
ob_status frontier_prepare_tiles_rounds(ob_run *run);

// buckets.c. The buckets grow as they fill, and frontier_buckets_status tells whether they could.
frontier_rounds frontier_buckets_round;
ob_status frontier_prepare_buckets(ob_run *run);
ob_status frontier_buckets_status(const ob_run *run);
void frontier_release_buckets(ob_run *run);

#endif
