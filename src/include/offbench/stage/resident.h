// Many stages within one launch: a resident kernel on a GPU, and one parallel region on a CPU. All threads
// run the code between the stages alike, each on variables of its own, and call each stage's NAME_share
// together.
#ifndef OFFBENCH_STAGE_RESIDENT_H
#define OFFBENCH_STAGE_RESIDENT_H

// Threads hand each other totals and other values in slots of this size.
enum { OB_SLOT_WORDS = 8 };
typedef struct __attribute__((aligned(64))) ob_slot {
    uint64_t words[OB_SLOT_WORDS];
} ob_slot;

// One thread of the launch.
typedef struct ob_resident {
#ifdef OB_STAGES_ON_GPU
    ob_team team;
    ob_slot *partials; // OB_TEAM_PARTIALS of them, in the team's memory
#else
    ob_thread *thread;
#endif
    ob_slot *slots; // two for each team or thread
    int turn;       // which of the two is next
    bool has_read;  // memory, since the last barrier and outside a stage
} ob_resident;

#ifdef OB_STAGES_ON_GPU
enum { OB_RESIDENT_TEAM = 512 };

OB_INLINE int64_t ob_resident_number(const ob_resident *self) {
    return ob_team_first(self->team);
}

OB_INLINE void ob_resident_barrier(ob_resident *self) {
    ob_teams_barrier(self->team);
    self->has_read = false;
}

#define OB_EACH_OWN(item, self, count) OB_EACH_ITEM(item, (self)->team, count)
#define OB_RESIDENT_MEMBERS(self) (self)->team.count
#else
static inline int64_t ob_resident_number(const ob_resident *self) {
    return self->thread->number;
}

static inline void ob_resident_barrier(ob_resident *self) {
    ob_barrier(self->thread);
    self->has_read = false;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define OB_EACH_OWN(item, self, count)                                                                       \
    for (int64_t item = (int64_t)ob_own_share((self)->thread, count).begin,                                  \
                 ob_end = (int64_t)ob_own_share((self)->thread, count).end;                                  \
         item < ob_end; item++)
// NOLINTEND(bugprone-macro-parentheses)
#define OB_RESIDENT_MEMBERS(self) (self)->thread->count
#endif

// Before any thread changes memory, the slowest must have read what it needs.
OB_INLINE void ob_before_writing(ob_resident *self) {
    if (self->has_read)
        ob_resident_barrier(self);
}

// A slot for each team or thread, to write before the next barrier and read after it. The two sets take
// turns, so a barrier lies between the last reading of one and its next writing.
OB_INLINE ob_slot *ob_next_slots(ob_resident *self) {
    self->turn = !self->turn;
    return self->slots + self->turn * OB_RESIDENT_MEMBERS(self);
}

// memcpy, or for a NULL `from` memset, by all the threads.
OB_INLINE void *ob_resident_copy(ob_resident *self, void *to, const void *from, int byte, size_t bytes) {
    typedef uint32_t __attribute__((may_alias)) word;
    ob_before_writing(self);
    if (((uintptr_t)to | (uintptr_t)from | bytes) % sizeof(word) == 0) {
        OB_EACH_OWN(i, self, (int64_t)(bytes / sizeof(word)))
        ((word *)to)[i] = from ? ((const word *)from)[i] : (uint8_t)byte * UINT32_C(0x01010101);
    } else {
        OB_EACH_OWN(i, self, (int64_t)bytes)
        ((uint8_t *)to)[i] = from ? ((const uint8_t *)from)[i] : (uint8_t)byte;
    }
    ob_resident_barrier(self);
    return to;
}

#endif
