// A port's serial loop round parallel ones as one launch, on <offbench/stage/resident.h>.
#ifndef OB_PORT_RESIDENT_H
#define OB_PORT_RESIDENT_H

#ifdef OB_STAGES_ON_GPU
// Declares `self`, this thread of a resident kernel. Only teams that run at the same time can wait for each
// other, so each signs in first, and one that comes too late does nothing.
#define OB_JOIN(self, launched, slots)                                                                       \
    OB_TEAM_MEMORY(ob_seat, ob_own_seat, 1);                                                                 \
    ob_resident ob_thread = {ob_join_meeting(ob_meeting_place(), launched, ob_own_seat, NULL), NULL, slots,  \
                             0, false},                                                                      \
                *const self = &ob_thread
OB_INLINE ob_meeting *ob_meeting_place(void) {
    static ob_meeting meeting;
    return &meeting;
}

// Goes through this thread's places among nx × ny × nz. A GPU divides 32-bit numbers several times as fast.
#define OB_EACH_OWN_PLACE(at, self, nx, ny, nz)                                                              \
    OB_EACH_OWN(ob_item, self, (nx) * (ny) * (nz))                                                           \
    for (ob_index3 at = ob_place_of(ob_item, nx, ny, nz); at.x >= 0; at.x = -1)
OB_INLINE ob_index3 ob_place_of(int64_t item, int64_t nx, int64_t ny, int64_t nz) {
    const bool small = nx * ny * nz <= UINT32_MAX;
    const int64_t row = small ? (uint32_t)item / (uint32_t)nx : item / nx;
    const int64_t z = nz == 1 ? 0 : small ? (uint32_t)row / (uint32_t)ny : row / ny;
    const ob_index3 at = {item - row * nx, row - z * ny, z};
    return at;
}

// Before a barrier, each team leaves its total in one word of its slot. After it, all threads combine them
// alike.
#define OB_OFFER(operator, type, total, slots, word, self)                                                   \
    OB_REDUCE_IN_TEAM(operator, type, total, (self)->team);                                                  \
    if ((self)->team.thread == 0)                                                                            \
    *(type *)&(slots)[(self)->team.number].words[word] = total
#define OB_COLLECT(operator, type, total, slots, word, self)                                                 \
    total = OB_##operator##_IDENTITY(type);                                                                  \
    for (int ob_other = (self)->team.thread; ob_other < (self)->team.count;                                  \
         ob_other += (self)->team.threads)                                                                   \
        total = OB_##operator##_OF(type, total, *(type *)&(slots)[ob_other].words[word]);                    \
    OB_REDUCE_IN_TEAM(operator, type, total, (self)->team)
#else
// Declares `self`, this thread of the parallel region.
#define OB_JOIN(self, slots)                                                                                 \
    ob_thread ob_own_thread = {omp_get_thread_num(), omp_get_num_threads()};                                 \
    ob_resident ob_own_part = {&ob_own_thread, slots, 0, false}, *const self = &ob_own_part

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
