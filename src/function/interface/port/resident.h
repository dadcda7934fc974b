// A port's serial loop round parallel ones as one launch, on <offbench/stage/resident.h>.
#ifndef OB_PORT_RESIDENT_H
#define OB_PORT_RESIDENT_H

#ifdef OB_STAGES_ON_GPU
// Declares `self`, this thread of a resident kernel. Only teams that run at the same time can wait for each
// other, so each signs in first, and one that comes too late does nothing.
#define OB_JOIN(self, launched, slots)                                                                       \
    OB_TEAM_MEMORY(ob_seat, ob_own_seat, 1);                                                                 \
    OB_TEAM_MEMORY(ob_slot, ob_own_partials, OB_TEAM_PARTIALS + 1);                                          \
    ob_resident ob_thread = {ob_join_meeting(ob_meeting_place(), launched, ob_own_seat, NULL),               \
                             ob_own_partials,                                                                \
                             slots,                                                                          \
                             0,                                                                              \
                             false,                                                                          \
                             0,                                                                              \
                             0},                                                                             \
                *const self = &ob_thread
OB_INLINE ob_meeting *ob_meeting_place(void) {
    static ob_meeting meeting;
    return &meeting;
}

// Each team leaves its total in one word of a slot. After ob_exchange_offers, all threads get their result.
#define OB_OFFER(operator, type, total, slots, word, self)                                                   \
    OB_OFFER_TOTAL(self, slots, word, total, OB_##operator##_IDENTITY(type), OB_##operator##_OF_PARTS)
#define OB_COLLECT(operator, type, total, slots, word, self)                                                 \
    OB_TAKE_TOTAL(self, slots, word, total, OB_##operator##_IDENTITY(type), OB_##operator##_OF_PARTS)
#else
// Declares `self`, this thread of the parallel region.
#define OB_JOIN(self, slots)                                                                                 \
    ob_thread ob_own_thread = {omp_get_thread_num(), omp_get_num_threads()};                                 \
    ob_resident ob_own_part = {&ob_own_thread, slots, 0, false, 0, 0}, *const self = &ob_own_part

// Before a barrier, each thread leaves its total in one word of its slot. After it, all combine them alike.
#define OB_OFFER(operator, type, total, slots, word, self)                                                   \
    memcpy(&(slots)[(self)->thread->number].words[word], &total, sizeof total)
#define OB_COLLECT(operator, type, total, slots, word, self)                                                 \
    total = OB_##operator##_IDENTITY(type);                                                                  \
    for (int ob_other = 0; ob_other < (self)->thread->count; ob_other++) {                                   \
        type ob_offered;                                                                                     \
        memcpy(&ob_offered, &(slots)[ob_other].words[word], sizeof ob_offered);                              \
        total = OB_##operator##_OF(type, total, ob_offered);                                                 \
    }
#endif

#endif
