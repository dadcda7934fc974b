// A port's parallel loops on a CPU.
#ifndef OB_PORT_CPU_H
#define OB_PORT_CPU_H

#define OB_THREADS omp_get_max_threads()

// Neighbouring iterations that one thread runs: x goes from `begin` to `end`, at one y and z.
typedef struct ob_stretch {
    int64_t begin, end, y, z;
    int64_t left; // in the thread's piece
    bool started;
} ob_stretch;

// Where this thread's share of `count` items starts, or for a `step` of 1 where it ends.
static inline int64_t ob_share_edge(int64_t count, int step) {
    const int64_t threads = omp_get_num_threads(), thread = omp_get_thread_num() + step;
    return count / threads * thread + ob_min(thread, count % threads);
}

// Goes through a thread's share of nx × ny × nz iterations, in stretches of at most `longest`. If `taken`
// isn't NULL, the threads instead take small pieces as they come free, and count them there.
#define OB_EACH_STRETCH(at, nx, ny, nz, longest, taken)                                                      \
    for (ob_stretch at = {0, 0, 0, 0, 0, false}; ob_next_stretch(&at, nx, ny, nz, longest, taken);)
static inline bool ob_next_stretch(ob_stretch *at, int64_t nx, int64_t ny, int64_t nz, int64_t longest,
                                   int64_t *taken) {
    if (at->left == 0) {
        const int64_t count = nx * ny * nz, piece = count / (16 * omp_get_num_threads()) + 1;
        const int64_t first =
            taken ? __atomic_fetch_add(taken, piece, __ATOMIC_RELAXED) : ob_share_edge(count, 0);
        at->left = (taken ? ob_min(first + piece, count) : ob_share_edge(count, 1)) - first;
        if (at->left <= 0 || (at->started && !taken))
            return false;
        at->started = true;
        at->end = first % nx, at->y = first / nx % ny, at->z = first / nx / ny;
    } else if (at->end == nx) {
        at->end = 0;
        if (++at->y == ny)
            at->y = 0, at->z++;
    }
    at->begin = at->end;
    at->end += ob_min(ob_min(at->left, nx - at->begin), longest);
    at->left -= at->end - at->begin;
    return true;
}

// Neighbouring iterations reduce into totals of their own, which lets a compiler vectorise any operator.
enum { OB_LANES = 256 };
#define OB_DECLARE_LANES(operator, type, lanes, count)                                                       \
    type lanes[OB_LANES] __attribute__((aligned(64)));                                                       \
    for (int ob_lane = 0; ob_lane < ob_min(count, OB_LANES); ob_lane++)                                      \
    lanes[ob_lane] = OB_##operator##_IDENTITY(type)
#define OB_COMBINE_LANES(operator, type, total, lanes, count)                                                \
    for (int64_t ob_used = ob_min(count, OB_LANES); ob_used > 0;                                             \
         ob_used = ob_used > 1 ? ob_used - ob_used / 2 : 0) {                                                \
        for (int64_t ob_lane = 0, ob_far = ob_used - ob_used / 2; ob_lane < ob_used / 2; ob_lane++)          \
            lanes[ob_lane] = OB_##operator##_OF(type, lanes[ob_lane], lanes[ob_far + ob_lane]);              \
        if (ob_used == 1)                                                                                    \
            total = OB_##operator##_OF(type, total, lanes[0]);                                               \
    }

// Adds in whichever order lets the compiler use vectors.
OB_INLINE double ob_add_freely(double sum, double term) {
#ifdef __clang__
#pragma clang fp reassociate(on)
#endif
    return sum + term;
}

#ifndef OB_STAGES_ON_GPU
// One thread of a parallel region.
typedef struct ob_thread {
    int number, count;
} ob_thread;

static inline void ob_barrier(const ob_thread *self) {
    (void)self;
#pragma omp barrier
}

typedef struct ob_range {
    int64_t begin, end;
} ob_range;
static inline ob_range ob_own_share(const ob_thread *self, int64_t count) {
    (void)self;
    return (ob_range){ob_share_edge(count, 0), ob_share_edge(count, 1)};
}
#endif

#endif
