// A row whose keys have fallen pushes them to itself and to the eight rows round it, and those that gain are
// due in turn. So the work follows the changes, and every access to a row is one aligned vector.
//
// The halo's cells are lowered too, but only in the workspace: what they gain is the offer to their tiles.
// Walls, and cells outside the volume or below the window, have the key 0, which nothing lowers.
#include "rows.h"

#include <string.h>

enum { VECTOR = FRONTIER_VECTOR, INNER = VECTOR - 2, INNER_ROWS = 64, MOST_SIDE = 28, THIN = 8 };
enum { SIDE = 8, MOST_PLANES = SIDE + 4, WINDOW = 1 << 15 };

#define OUTSIDE 0x80000000U // the key of what lies past the window

typedef int32_t signed_row __attribute__((vector_size(sizeof(frontier_row))));

// Macros, since a function that takes a vector has another calling convention in each clone.
#define CHOOSE(mask, a, b) (((frontier_row)(mask) & (a)) | (~(frontier_row)(mask) & (b)))
#define LEAST(a, b) CHOOSE((a) < (b), a, b)
#define SIGN(a) (frontier_row)((signed_row)(a) >> 31)
#define DIFFERENCE(a, b) ((((a) - (b)) ^ SIGN((a) - (b))) - SIGN((a) - (b)))
#define EVERY(value) ((frontier_row){0} + (uint32_t)(value))
#define FROM_LEFT(row, fill)                                                                                 \
    __builtin_shufflevector(fill, row, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30)
#define FROM_RIGHT(row, fill)                                                                                \
    __builtin_shufflevector(row, fill, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)

static const frontier_row halo_lanes = {UINT32_MAX, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, UINT32_MAX};
static const frontier_row inner_bits = {0,   2,   4,    8,    16,   32,   64,    128,
                                        256, 512, 1024, 2048, 4096, 8192, 16384, 0};

frontier_tiling frontier_cut(const frontier *f) {
    const int64_t length[3] = {f->nx, f->ny, f->nz};
    const int along = f->nx >= THIN || f->nx >= ob_max(f->ny, f->nz) ? 0 : f->ny >= f->nz ? 1 : 2;
    const int second = along == 0 ? 1 : 0, third = along == 2 ? 1 : 2;
    const bool swapped = length[second] < ob_min(length[third], THIN);
    const int order[3] = {along, swapped ? third : second, swapped ? second : third};
    int side[3] = {INNER};
    for (int axis = 2; axis > 0; axis--) {
        const int64_t most = axis == 1 ? ob_min(INNER_ROWS / side[2], MOST_SIDE) : SIDE;
        side[axis] = (int)ob_pieces(length[order[axis]], ob_pieces(length[order[axis]], most));
    }
    return frontier_tiling_of(f, order, side);
}

OB_INLINE uint32_t narrowed(uint64_t key, uint64_t base) {
    const uint64_t start = base << FRONTIER_LABEL_BITS, within = (key > start ? key : start) - start;
    return (uint32_t)(within < OUTSIDE ? within : OUTSIDE);
}

// Lowers `later` to a key that is at the distance `horizon` or past it.
OB_INLINE uint64_t keep_later(uint64_t later, uint64_t key, uint64_t horizon) {
    const uint64_t past = key >= horizon << FRONTIER_LABEL_BITS ? key : FRONTIER_FAR;
    return past < later ? past : later;
}

// A tile's cells with their halo count from 1 along axes 1 and 2, and from 0 along a row.
typedef struct place {
    int64_t voxel;        // that cell (0, 0, 0) would be
    int first[3], end[3]; // the cells that lie in the volume
} place;

OB_INLINE place place_of(const frontier_tiling *t, uint32_t tile) {
    place p = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t start = (int64_t)(tile % t->count[axis]) * t->side[axis] - 1 - (axis > 0);
        tile /= t->count[axis];
        p.voxel += start * t->stride[axis];
        p.first[axis] = (int)ob_max(-start, axis > 0);
        p.end[axis] = (int)ob_min(t->length[axis] - start, t->side[axis] + 2 + (axis > 0));
    }
    return p;
}

OB_INLINE int64_t voxel_at(const frontier_tiling *t, const place *p, int y, int z) {
    return p->voxel + y * t->stride[1] + z * t->stride[2];
}

OB_INLINE int row_at(const frontier_tiling *t, int y, int z) {
    return z * (t->side[1] + 4) + y;
}

// The bits that are set in any lane.
OB_INLINE uint32_t join_lanes(const frontier_row *row) {
    const __auto_type eight = __builtin_shufflevector(*row, *row, 0, 1, 2, 3, 4, 5, 6, 7) |
                              __builtin_shufflevector(*row, *row, 8, 9, 10, 11, 12, 13, 14, 15);
    const __auto_type four =
        __builtin_shufflevector(eight, eight, 0, 1, 2, 3) | __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
    const __auto_type two = four | __builtin_shufflevector(four, four, 2, 3, 0, 1);
    return two[0] | two[1];
}

// Sets a bit of `due` for each row with a key in the window. Returns the least key that is near the window's
// end or past it, and so needs a later one.
OB_INLINE uint64_t load(const frontier_tiling *t, const frontier_data *d, const place *p, uint64_t base,
                        frontier_workspace *w, uint32_t *due) {
    const uint64_t horizon = base + WINDOW - t->dearest;
    const bool whole = t->stride[0] == 1 && p->first[0] == 0 && p->end[0] == VECTOR;
    uint64_t later[VECTOR], keys[MOST_SIDE + 4][VECTOR];
    uint16_t levels[MOST_SIDE + 4][VECTOR];
    for (int i = 0; i < VECTOR; i++)
        later[i] = FRONTIER_FAR;
    for (int z = 1; z < t->side[2] + 3; z++) {
        const int end = z >= p->first[2] && z < p->end[2] ? p->end[1] : 0;
        for (int y = p->first[1]; y < end; y++) {
            const int64_t voxel = voxel_at(t, p, y, z);
            if (whole) {
                OB_UNROLL
                for (int i = 0; i < VECTOR; i++)
                    keys[y][i] = FRONTIER_PEEK(&d->keys[voxel + i]);
                memcpy(levels[y], d->levels + voxel, sizeof levels[y]);
                continue;
            }
            memset(keys[y], 0, sizeof keys[y]);
            memset(levels[y], 0, sizeof levels[y]);
            for (int i = p->first[0]; i < p->end[0]; i++) {
                keys[y][i] = FRONTIER_PEEK(&d->keys[voxel + i * t->stride[0]]);
                levels[y][i] = d->levels[voxel + i * t->stride[0]];
            }
        }
        frontier_row within = {0};
        for (int y = 1; y < t->side[1] + 3 && (end > 0 || t->count[2] > 1); y++) {
            const int row = row_at(t, y, z);
            uint32_t narrow[VECTOR] = {0}, shifted[VECTOR] = {0};
            if (y >= p->first[1] && y < end) {
#pragma omp simd simdlen(VECTOR)
                for (int i = 0; i < VECTOR; i++) {
                    narrow[i] = levels[y][i] == FRONTIER_WALL ? 0 : narrowed(keys[y][i], base);
                    shifted[i] = (uint32_t)(levels[y][i] & FRONTIER_TOP_LEVEL) << FRONTIER_LABEL_BITS;
                    later[i] = keep_later(later[i], keys[y][i], horizon);
                }
            }
            memcpy(&w->keys[row], narrow, sizeof narrow);
            memcpy(&w->levels[row], shifted, sizeof shifted);
            w->loaded[row] = w->keys[row];
            within |= (frontier_row)((signed_row)w->keys[row] > 0) & 1U << y;
        }
        due[z] = join_lanes(&within);
    }
    uint64_t least = FRONTIER_FAR;
    for (int i = 0; i < VECTOR; i++)
        least = later[i] < least ? later[i] : least;
    return least;
}

// The next tile's rows, of which each push fetches one, so that the memory works while the core does.
typedef struct fetcher {
    place p;
    int y, z;
} fetcher;

OB_INLINE void fetch_row(const frontier_tiling *t, const frontier_data *d, fetcher *f) {
    if (f->z >= f->p.end[2])
        return;
    const int64_t voxel = voxel_at(t, &f->p, f->y, f->z);
    const int64_t first = voxel + f->p.first[0] * t->stride[0],
                  last = voxel + (f->p.end[0] - 1) * t->stride[0];
    __builtin_prefetch(d->keys + first, 0, 2);
    __builtin_prefetch(d->keys + (first + last) / 2, 0, 2);
    __builtin_prefetch(d->keys + last, 0, 2);
    __builtin_prefetch(d->levels + first, 0, 2);
    __builtin_prefetch(d->levels + last, 0, 2);
    if (++f->y == f->p.end[1])
        f->y = f->p.first[1], f->z++;
}

// Makes every move from the row at `keys`. Returns a bit for each of the nine rows round it, in the order of
// memory, in which a cell other than the halo's fell.
OB_INLINE uint32_t push_row(const frontier_row *costs, int reach, bool flat, frontier_row *keys,
                            const frontier_row *levels, int pitch) {
    const frontier_row outside = EVERY(OUTSIDE);
    const frontier_row from_levels[3] = {FROM_RIGHT(*levels, *levels), *levels, FROM_LEFT(*levels, *levels)};
    // Sweeps carry a key far across rows but not along them, so it first takes one more move that way.
    const frontier_row first = CHOOSE(*keys == 0, outside, *keys);
    const frontier_row right = FROM_RIGHT(first, outside) + DIFFERENCE(from_levels[0], *levels);
    const frontier_row left = FROM_LEFT(first, outside) + DIFFERENCE(from_levels[2], *levels);
    const frontier_row along = LEAST(left, right) + costs[1];
    *keys = LEAST(*keys, along);
    const frontier_row key = CHOOSE(*keys == 0, outside, *keys);
    const frontier_row from_keys[3] = {FROM_RIGHT(key, outside), key, FROM_LEFT(key, outside)};
    frontier_row gained = {0};
    OB_UNROLL
    for (int target = 0; target < 9; target++) {
        const frontier_move straight = frontier_move_at(3 * target + 1);
        if (straight.reach > reach || (flat && straight.dz != 0))
            continue;
        const int to = straight.dz * pitch + straight.dy;
        frontier_row offers[3], best = EVERY(UINT32_MAX);
        OB_UNROLL
        for (int i = 0; i < 3; i++)
            offers[i] = from_keys[i] + DIFFERENCE(from_levels[i], levels[to]);
        if (straight.reach < reach)
            best = LEAST(offers[0], offers[2]) + costs[straight.axes + 1];
        if (straight.reach > 0)
            best = LEAST(best, offers[1] + costs[straight.axes]);
        const frontier_row old = keys[to];
        gained |= (frontier_row)(best < old) & 1U << target;
        keys[to] = LEAST(best, old);
    }
    gained &= ~halo_lanes;
    return join_lanes(&gained);
}

// Sweeps forwards and backwards in turn over the rows that are due. The halo's are due only at first.
OB_INLINE void relax(const frontier_tiling *t, const frontier_data *d, int reach, bool flat,
                     frontier_workspace *w, uint32_t *due, fetcher next) {
    const int pitch = row_at(t, 0, 1), rows = t->side[1] + 2, planes = t->side[2] + 2;
    const uint32_t inner_rows = ((1U << t->side[1]) - 1) << 2;
    frontier_row costs[8];
    for (int axes = 0; axes < 8; axes++)
        costs[axes] = EVERY(t->cost[axes] << FRONTIER_LABEL_BITS);
    for (bool forwards = true, any = true; any; forwards = !forwards) {
        any = false;
        for (int step = 0; step < planes; step++) {
            const int z = forwards ? 1 + step : planes - step;
            const uint32_t open = z > 1 && z < planes ? inner_rows : 0;
            uint32_t here = due[z], before = 0, after = 0;
            any |= here != 0;
            // A branch for each row, which the core can guess, lets the next push start before this one ends.
            for (int i = 0; here && i < rows; i++) {
                const int y = forwards ? 1 + i : rows - i;
                if (!(here >> y & 1))
                    continue;
                const int row = row_at(t, y, z);
                fetch_row(t, d, &next);
                const uint32_t gained = push_row(costs, reach, flat, w->keys + row, w->levels + row, pitch);
                before |= (gained & 7) << (y - 1);
                here = (here & ~(1U << y)) | ((gained >> 3 & 7) << (y - 1) & open);
                after |= (gained >> 6) << (y - 1);
            }
            due[z - 1] |= z > 2 ? before & inner_rows : 0;
            due[z] = here;
            due[z + 1] |= z + 1 < planes ? after & inner_rows : 0;
        }
    }
}

// Which of the three tiles along an axis holds a row.
OB_INLINE int tile_of(int cell, int side) {
    return (cell > 1) + (cell > side + 1);
}

// Stores the tile's own cells that fell. Gives the least key that fell in each tile round it, and in the tile
// itself the least that is near the window's end.
OB_INLINE void store(const frontier_tiling *t, const frontier_data *d, const place *p, uint64_t base,
                     const frontier_workspace *w, uint32_t *least) {
    const frontier_row none = EVERY(UINT32_MAX);
    const uint32_t horizon = (uint32_t)(WINDOW - t->dearest) << FRONTIER_LABEL_BITS;
    frontier_row fallen[9];
    for (int i = 0; i < 9; i++)
        fallen[i] = none;
    for (int z = p->first[2]; z < p->end[2]; z++)
        for (int y = p->first[1]; y < p->end[1]; y++) {
            const int row = row_at(t, y, z), zone = 3 * tile_of(z, t->side[2]) + tile_of(y, t->side[1]);
            const frontier_row keys = w->keys[row];
            frontier_row fell = (frontier_row)(keys != w->loaded[row]);
            if (zone == FRONTIER_STAY / 3) {
                const int64_t voxel = voxel_at(t, p, y, z);
                const frontier_row bits = fell & inner_bits;
                for (uint32_t lanes = join_lanes(&bits); lanes; lanes &= lanes - 1)
                    FRONTIER_POKE(&d->keys[voxel + __builtin_ctz(lanes) * t->stride[0]],
                                  (base << FRONTIER_LABEL_BITS) + w->keys[row][__builtin_ctz(lanes)]);
                fell &= (frontier_row)((keys | halo_lanes) >= horizon);
            }
            fallen[zone] = LEAST(fallen[zone], CHOOSE(fell, keys, none));
        }
    for (int zone = 0; zone < 9; zone++) {
        const frontier_row inner = fallen[zone] | halo_lanes;
        uint32_t middle = UINT32_MAX;
        for (int i = 0; i < VECTOR; i++)
            middle = frontier_least(middle, inner[i]);
        least[3 * zone] = fallen[zone][0];
        least[3 * zone + 1] = middle;
        least[3 * zone + 2] = fallen[zone][VECTOR - 1];
    }
}

OB_VECTORISED static void visit_rows(const frontier_tiling *shared, const frontier_data d,
                                     frontier_workspace *w, frontier_visit *visit) {
    const frontier_tiling t = *shared;
    const uint64_t base = frontier_base(&t, visit->offer);
    const place p = place_of(&t, visit->tile), then = place_of(&t, visit->next);
    const fetcher next = {then, then.first[1], visit->next == visit->tile ? then.end[2] : then.first[2]};
    uint32_t due[MOST_PLANES] = {0}, least[FRONTIER_MOVES];
    const uint64_t later = load(&t, &d, &p, base, w, due);
    if (t.length[2] == 1 && t.reach == 1)
        relax(&t, &d, 1, true, w, due, next);
    else if (t.length[2] == 1)
        relax(&t, &d, 2, true, w, due, next);
    else if (t.reach == 1)
        relax(&t, &d, 1, false, w, due, next);
    else if (t.reach == 2)
        relax(&t, &d, 2, false, w, due, next);
    else
        relax(&t, &d, 3, false, w, due, next);
    store(&t, &d, &p, base, w, least);
    for (int number = 0; number < FRONTIER_MOVES; number++)
        visit->offers[number] =
            least[number] == UINT32_MAX ? FRONTIER_NO_OFFER : base + (least[number] >> FRONTIER_LABEL_BITS);
    if (later != FRONTIER_FAR && later >> FRONTIER_LABEL_BITS < visit->offers[FRONTIER_STAY])
        visit->offers[FRONTIER_STAY] = later >> FRONTIER_LABEL_BITS;
}

void frontier_visit_rows(const frontier_tiling *t, const frontier_data *d, frontier_workspace *w,
                         frontier_visit *visit) {
    visit_rows(t, *d, w, visit);
}
