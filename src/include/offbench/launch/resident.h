// A barrier across the teams of one kernel.
//
// Neither OpenMP nor a plain CUDA launch promises that teams run at the same time, and a team that waited for
// one that can't start would wait for ever. So teams first sign in, and only those that have done so when the
// list closes take part: they are known to be running. Later ones leave at once. This is occupancy discovery
// (Sorensen and others, "Portable inter-workgroup barrier synchronisation for GPUs", 2016).
#ifndef OFFBENCH_LAUNCH_RESIDENT_H
#define OFFBENCH_LAUNCH_RESIDENT_H

#include <offbench/launch/team.h>

#include <sched.h>

// One for each kernel, in the device's memory. Every launch leaves it ready for the next.
typedef struct ob_meeting {
    uint32_t signed_in, members, left;
    uint32_t arrivals __attribute__((aligned(128))); // its top bit flips when all have reached a barrier
} ob_meeting;

// Where a team's first thread tells the others what it has learnt.
typedef struct ob_seat {
    int number, count;
    uint32_t phase; // the top bit of `arrivals` until the next barrier has been passed
} ob_seat;

// How often the first team looks in vain for another before it closes the list.
#ifdef OB_IN_GPU
enum { OB_MEETING_PATIENCE = 64 };
#else
enum { OB_MEETING_PATIENCE = 1024 };
#endif

// While waiting for another team, which on a CPU may need this thread's core.
OB_INLINE void ob_give_way(void) {
#ifndef OB_IN_GPU
    (void)sched_yield(); // cannot fail on Linux
#endif
}

OB_INLINE uint32_t ob_await_members(ob_meeting *m, uint32_t number, uint32_t launched) {
    uint32_t members = 0;
    if (number > 0) {
        while ((members = ob_atomic_load(&m->members)) == 0)
            ob_give_way();
        return members;
    }
    for (int idle = 0; members < launched && idle < OB_MEETING_PATIENCE; ob_give_way()) {
        const uint32_t now = ob_atomic_load(&m->signed_in);
        idle = now == members ? idle + 1 : 0;
        members = now;
    }
    ob_atomic_store(&m->members, members);
    return members;
}

// Numbers the teams afresh, in the order of their arrival. One whose number isn't below the count is too
// late.
OB_INLINE ob_team ob_join_meeting(ob_meeting *m, ob_team team, ob_seat *seat, uint64_t *barriers) {
    if (team.thread == 0) {
        const uint32_t number = ob_atomic_add(&m->signed_in, 1);
        seat->number = (int)number;
        seat->phase =
            ob_atomic_load(&m->arrivals); // a member's is right, since no barrier is passed without it
        seat->count = (int)ob_await_members(m, number, (uint32_t)team.count);
    }
    ob_team_barrier();
    team.number = seat->number;
    team.count = seat->count;
    team.meeting = m;
    team.phase = &seat->phase;
    team.barriers = barriers;
    return team;
}

// For every team that was launched, late or not.
OB_INLINE void ob_leave_meeting(ob_meeting *m, ob_team launched) {
    if (launched.thread != 0)
        return;
    ob_atomic_fence();
    if (ob_atomic_add(&m->left, 1) + 1 != (uint32_t)launched.count)
        return;
    ob_atomic_store(&m->signed_in, 0);
    ob_atomic_store(&m->members, 0);
    ob_atomic_store(&m->left, 0);
}

// The first thread's part of a barrier across the teams.
OB_INLINE void ob_await_teams(ob_team team, bool quietly) {
    const uint32_t top = UINT32_C(1) << 31;
    if (team.thread != 0)
        return;
    // The teams' shares add up to the top bit.
    uint32_t *arrivals = &team.meeting->arrivals;
    ob_atomic_signal(arrivals, team.number ? 1 : top - (uint32_t)team.count + 1);
    const uint32_t before = *team.phase;
    *team.phase = before ^ top;
    if (team.number == 0 && team.barriers)
        ob_atomic_accumulate64(team.barriers, 1);
    while (!(((quietly ? ob_atomic_load(arrivals) : ob_atomic_load_acquire(arrivals)) ^ before) & top))
        ob_give_way();
    if (quietly)
        (void)ob_atomic_load_acquire(arrivals);
}

// In a resident kernel: waits for all threads of all teams. Each then sees what the others wrote before, so
// long as it doesn't read that through a `restrict` pointer.
OB_INLINE void ob_teams_barrier(ob_team team) {
    ob_team_barrier();
    ob_await_teams(team, false);
    ob_team_barrier();
}

// The same where some teams wait long while others work from their first cache. Each acquiring load empties a
// multiprocessor's, so this makes only one, after the wait, at the price of one more trip to memory.
OB_INLINE void ob_teams_barrier_quietly(ob_team team) {
    ob_team_barrier();
    ob_await_teams(team, true);
    ob_team_barrier();
}

#endif
