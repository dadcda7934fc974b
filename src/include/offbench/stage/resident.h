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
    ob_slot *partials; // OB_TEAM_PARTIALS of them and one more, in the team's memory
#else
    ob_thread *thread;
#endif
    ob_slot *slots;               // two for each team or thread
    int turn;                     // which of the two is next
    bool has_read;                // memory, since the last barrier and outside a stage
    uintptr_t read_from, read_to; // all of that lies between these
} ob_resident;

// Makes a compiler take the thread's place for a new one. It would otherwise work out all that follows from
// that before the serial loop, for every way of every stage, and run out of registers.
OB_INLINE void ob_look_afresh(ob_resident *self) {
#if defined(OB_STAGES_ON_GPU) && defined(OB_IN_PTX)
    __asm__ volatile("" : "+r"(self->team.thread), "+r"(self->team.count), "+r"(self->team.number));
#else
    (void)self;
#endif
}

#ifdef OB_STAGES_ON_GPU
// With more threads, each would have too few registers, and short loops would wait longer for the serial
// code.
enum { OB_RESIDENT_TEAM = 512 };

OB_INLINE int64_t ob_resident_number(const ob_resident *self) {
    return ob_team_first(self->team);
}

OB_INLINE void ob_resident_barrier(ob_resident *self) {
    ob_teams_barrier(self->team);
    self->has_read = false;
}

// Items go to the teams in turn, so many at a time, and so a short loop reaches every multiprocessor.
OB_INLINE uint32_t ob_first_own(ob_team team, uint32_t together) {
    const uint32_t thread = (uint32_t)team.thread, unit = OB_WARP > 1 ? together : 1;
    return (thread / unit * (uint32_t)team.count + (uint32_t)team.number) * unit + thread % unit;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `item` and `at` are declared here, and types can't be bracketed
#define OB_EACH_OWN(item, self, count)                                                                       \
    for (int64_t item = ob_first_own((self)->team, OB_WARP); item < (count);                                 \
         item += ob_team_stride((self)->team))

// The place of an item in a range of two or three dimensions. A GPU divides 32-bit numbers several times as
// fast.
OB_INLINE ob_index3 ob_place_of(uint32_t item, int rank, int64_t nx, int64_t ny) {
    const uint32_t width = (uint32_t)ob_clamp(nx, 1, INT32_MAX),
                   height = (uint32_t)ob_clamp(ny, 1, INT32_MAX);
    const uint32_t row = item / width, layer = rank > 2 ? row / height : 0;
    const ob_index3 at = {item - row * width, row - layer * height, layer};
    return at;
}

// Adds two such places, with carries.
OB_INLINE ob_index3 ob_place_after(ob_index3 at, ob_index3 step, int rank, int64_t nx, int64_t ny) {
    const bool next_row = at.x + step.x >= nx, next_layer = rank > 2 && at.y + step.y + next_row >= ny;
    const ob_index3 next = {at.x + step.x - (next_row ? nx : 0),
                            at.y + step.y + next_row - (next_layer ? ny : 0), at.z + step.z + next_layer};
    return next;
}

// Goes through this thread's places in such a range. A row that is as wide as OB_STAGE_TEAM stays together.
#define OB_EACH_OWN_PLACE(at, self, rank, nx, ny, nz)                                                        \
    for (ob_index3 at = ob_place_of((nx) == OB_STAGE_TEAM ? ob_first_own((self)->team, OB_STAGE_TEAM)        \
                                                          : ob_first_own((self)->team, OB_WARP),             \
                                    rank, nx, ny),                                                           \
                   ob_step = ob_place_of((uint32_t)ob_team_stride((self)->team), rank, nx, ny);              \
         (nx) > 0 && at.y < (ny) && at.z < (nz); at = ob_place_after(at, ob_step, rank, nx, ny))

// In a team's first warp: combines the first `count` of `values` into `value`, with so many loads in flight.
#define OB_FOLD_IN_WARP(team, value, values, count, at_once, identity, combine)                              \
    do {                                                                                                     \
        (value) = identity;                                                                                  \
        for (int ob_next = (team).thread; ob_next < (count); ob_next += (at_once) * OB_WARP) {               \
            __typeof__(value) ob_some[at_once];                                                              \
            OB_UNROLL                                                                                        \
            for (int ob_k = 0; ob_k < (at_once); ob_k++)                                                     \
                ob_some[ob_k] =                                                                              \
                    (values)[ob_next + ob_k * OB_WARP < (count) ? ob_next + ob_k * OB_WARP : ob_next];       \
            OB_UNROLL                                                                                        \
            for (int ob_k = 0; ob_k < (at_once); ob_k++)                                                     \
                if (ob_next + ob_k * OB_WARP < (count))                                                      \
                    (value) = combine(value, ob_some[ob_k]);                                                 \
        }                                                                                                    \
        ob_warp_barrier();                                                                                   \
        OB_WARP_REDUCE(value, combine);                                                                      \
    } while (0)

// A barrier that also combines `value` over all threads has three parts: this for each value,
// ob_exchange_offers, and OB_TAKE_TOTAL for each value. `word` is where the value starts in a slot. All
// threads get the same result.
#define OB_OFFER_TOTAL(self, slots, word, value, identity, combine)                                          \
    do {                                                                                                     \
        __typeof__(value) *ob_partials =                                                                     \
            (__typeof__(value) *)((uint64_t *)(self)->partials + (word) * OB_TEAM_PARTIALS);                 \
        OB_REDUCE_TO_PARTIALS((self)->team, value, ob_partials, combine);                                    \
        if ((self)->team.thread < OB_WARP)                                                                   \
            OB_FOLD_IN_WARP((self)->team, value, ob_partials,                                                \
                            (int)ob_min((self)->team.threads / OB_WARP, OB_TEAM_PARTIALS), 1, identity,      \
                            combine);                                                                        \
        if ((self)->team.thread == 0)                                                                        \
            ((__typeof__(value) *)((uint64_t *)(slots) +                                                     \
                                   (word) * (self)->team.count))[(self)->team.number] = value;               \
    } while (0)

OB_INLINE void ob_exchange_offers(ob_resident *self) {
    ob_await_teams(self->team, false);
    ob_warp_barrier();
    self->has_read = false;
}

#define OB_TAKE_TOTAL(self, slots, word, value, identity, combine)                                           \
    do {                                                                                                     \
        __typeof__(value) *ob_offered =                                                                      \
                              (__typeof__(value) *)((uint64_t *)(slots) + (word) * (self)->team.count),      \
                          *ob_total =                                                                        \
                              (__typeof__(value) *)((self)->partials[OB_TEAM_PARTIALS].words + (word));      \
        if ((self)->team.thread < OB_WARP)                                                                   \
            OB_FOLD_IN_WARP((self)->team, value, ob_offered, (self)->team.count, 5, identity, combine);      \
        if ((self)->team.thread == 0)                                                                        \
            *ob_total = value;                                                                               \
        ob_team_barrier();                                                                                   \
        (value) = *ob_total;                                                                                 \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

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

OB_INLINE const void *ob_note_read(ob_resident *self, const void *place, size_t bytes) {
    const uintptr_t from = (uintptr_t)place, to = from + bytes;
    self->read_from = self->has_read && self->read_from < from ? self->read_from : from;
    self->read_to = self->has_read && self->read_to > to ? self->read_to : to;
    self->has_read = true;
    return place;
}

// Whether what was read lies outside the rows from `first` to `last`, which come in either order.
OB_INLINE bool ob_spares_reads(const ob_resident *self, const void *first, const void *last,
                               int64_t row_bytes) {
    const uintptr_t a = (uintptr_t)first, b = (uintptr_t)last;
    return self->read_to <= (a < b ? a : b) || self->read_from >= (a < b ? b : a) + (uintptr_t)row_bytes;
}

// Before a stage that changes nothing that was read, and so needn't wait for that.
OB_INLINE void ob_start_at_once_if(ob_resident *self, bool spares_reads) {
    self->has_read &= !spares_reads;
}

// Before any thread changes memory, the slowest must have read what it needs.
OB_INLINE void ob_before_writing(ob_resident *self) {
    ob_look_afresh(self);
    if (self->has_read)
        ob_resident_barrier(self);
}

// A slot for each team or thread, to write before the next barrier and read after it. The two sets take
// turns, so a barrier lies between the last reading of one and its next writing.
OB_INLINE ob_slot *ob_next_slots(ob_resident *self) {
    ob_look_afresh(self);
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
