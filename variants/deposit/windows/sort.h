// A counting sort by bin, by all teams of a resident kernel. Segments lie in any order, so no prefix sum is
// needed.
#ifndef DEPOSIT_WINDOWS_SORT_H
#define DEPOSIT_WINDOWS_SORT_H

#include "windows.h"

enum { DEPOSIT_FEWEST_BIN_CELLS = 16 * 16, DEPOSIT_MOST_BIN_CELLS = 64 * 64 };
enum { DEPOSIT_FEWEST_BINNED = 512 };     // particles, that repay a window
enum { DEPOSIT_FARTHEST_CUT = 1024 };     // slots, that a cut may move
enum { DEPOSIT_SORT_LOADS = 4 };          // that a thread has in flight
#define DEPOSIT_LOOSE (UINT32_C(1) << 31) // marks a start that counts from the first loose slot

OB_INLINE deposit_extent deposit_join_extents(deposit_extent a, deposit_extent b) {
    const deposit_extent both = {fminf(a.left, b.left), fminf(a.bottom, b.bottom), fmaxf(a.right, b.right),
                                 fmaxf(a.top, b.top), fmaxf(a.speed, b.speed)};
    return both;
}

// Every team takes the same sample, so they agree without meeting. It decides only how fast the steps are.
OB_INLINE deposit_extent deposit_sample(deposit_window_memory *m, deposit_arrays from, uint32_t slots,
                                        ob_team team, bool moves) {
    enum { SAMPLES = 1024 };
    deposit_extent extent = {INFINITY, INFINITY, 0, 0, 0};
    for (int i = team.thread; i < SAMPLES && slots; i += team.threads) {
        const uint64_t slot = (uint64_t)i * slots / SAMPLES;
        const ob_float2 at = from.positions[slot], rest = {0, 0}, v = moves ? from.velocities[slot] : rest;
        const deposit_extent own = {at.x, at.y, at.x, at.y, fmaxf(fabsf(v.x), fabsf(v.y))};
        if (at.x != DEPOSIT_GONE)
            extent = deposit_join_extents(extent, own);
    }
    OB_TEAM_REDUCE(team, extent, m->extents, deposit_join_extents);
    extent.left = fminf(extent.left, extent.right); // if it is empty
    extent.bottom = fminf(extent.bottom, extent.top);
    return extent;
}

typedef struct deposit_bins {
    deposit_cells first;
    int across, down;
    ob_float2 inverse; // of a bin's sides
} deposit_bins;

OB_INLINE int deposit_int_pieces(int count, int size) {
    return (count + size - 1) / size;
}

// Covers the extent, and a little more for those that the sample missed, with about a bin for each share.
OB_INLINE deposit_bins deposit_lay_bins(const deposit_windows *w, const deposit *d, deposit_extent e) {
    const deposit_box box = deposit_box_of(d);
    const ob_float2 more = {(e.right - e.left) / 32 + 1, (e.top - e.bottom) / 32 + 1};
    const int left = (int)fmaxf(e.left - more.x, 0), bottom = (int)fmaxf(e.bottom - more.y, 0);
    const int wide = (int)fminf(e.right + more.x, box.right) - left + 1;
    const int high = (int)fminf(e.top + more.y, box.top) - bottom + 1;
    const int cells =
        (int)ob_clamp(wide * high / w->shares, DEPOSIT_FEWEST_BIN_CELLS, DEPOSIT_MOST_BIN_CELLS);
    const int widest = (int)ob_min(cells / (int)ob_min((int)sqrtf((float)cells), high), wide);
    const int across = deposit_int_pieces(wide, widest), down = deposit_int_pieces(high, cells / widest);
    deposit_bins bins = {{left, bottom, deposit_int_pieces(wide, across), deposit_int_pieces(high, down)}};
    bins.across = (int)ob_min(across, DEPOSIT_WINDOW_WORDS - 1); // a team counts them in its memory
    bins.down = (int)ob_min(down, (DEPOSIT_WINDOW_WORDS - 1) / bins.across);
    bins.inverse.x = 1 / (float)bins.first.width;
    bins.inverse.y = 1 / (float)bins.first.height;
    return bins;
}

OB_INLINE int deposit_most_margin(const deposit *d, deposit_cells bin) {
    int margin = 0;
    for (int more = 2048; more > 0; more /= 2)
        if ((deposit_window_side(bin.width, margin + more, (int)d->nx) + 1) *
                (deposit_window_side(bin.height, margin + more, (int)d->ny) + 1) <=
            DEPOSIT_WINDOW_WORDS)
            margin += more;
    return margin;
}

// Rounding may put a particle of a very long grid in the next bin, where it is at worst a stray.
OB_INLINE int deposit_bin_of(const deposit_bins *bins, ob_float2 at) {
    const float x = floorf((floorf(at.x) - (float)bins->first.left + 0.5F) * bins->inverse.x);
    const float y = floorf((floorf(at.y) - (float)bins->first.bottom + 0.5F) * bins->inverse.y);
    const bool inside = (x >= 0) & (x < (float)bins->across) & (y >= 0) & (y < (float)bins->down);
    return inside ? (int)deposit_whole(fmaf(y, (float)bins->across, x)) : bins->across * bins->down;
}

// Adds one to the word of each particle's bin. With `places`, the particle goes to the slot that the word
// held.
OB_INLINE void deposit_tally(uint32_t *words, const deposit_bins *bins, deposit_arrays from,
                             deposit_arrays to, uint32_t slots, ob_team team, bool places, bool moves) {
    const uint32_t threads = (uint32_t)team.threads,
                   end = deposit_part_begin(slots, team.number + 1, team.count);
    for (uint32_t first = deposit_part_begin(slots, team.number, team.count) + (uint32_t)team.thread;
         first < end; first += DEPOSIT_SORT_LOADS * threads) {
        ob_vector2 at[DEPOSIT_SORT_LOADS], velocity[DEPOSIT_SORT_LOADS];
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_SORT_LOADS; i++) {
            const uint32_t slot = first + i * threads < end ? first + i * threads : first;
            at[i] = ((const ob_vector2 *)from.positions)[slot];
            if (places && moves)
                velocity[i] = ((const ob_vector2 *)from.velocities)[slot];
        }
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_SORT_LOADS; i++) {
            const ob_float2 own = {at[i].x, at[i].y};
            if (first + i * threads >= end || own.x == DEPOSIT_GONE)
                continue;
            const uint32_t slot = ob_atomic_add(&words[deposit_bin_of(bins, own)], 1);
            if (places)
                ((ob_vector2 *)to.positions)[slot] = at[i];
            if (places && moves)
                ((ob_vector2 *)to.velocities)[slot] = velocity[i];
        }
    }
    ob_team_barrier();
}

// Gives a bin its slots, and leaves its count 0 for the next sort.
OB_INLINE void deposit_allot_bin(deposit_books *books, const deposit_bins *bins, int bin) {
    const uint32_t count = books->counts[bin];
    books->counts[bin] = 0;
    if (count < DEPOSIT_FEWEST_BINNED || bin == bins->across * bins->down) {
        books->starts[bin] = DEPOSIT_LOOSE | (count ? ob_atomic_add(&books->loose, count) : 0);
        return;
    }
    const uint64_t before = ob_atomic_add64(&books->allotted, UINT64_C(1) << 32 | count);
    const deposit_segment segment = {(uint32_t)before, (uint32_t)before + count,
                                     bins->first.left + bin % bins->across * bins->first.width,
                                     bins->first.bottom + bin / bins->across * bins->first.height};
    books->segments[before >> 32] = segment;
    books->starts[bin] = (uint32_t)before;
}

// Shares are equal, except that a cut near a segment's end moves there, which spares a team a window.
OB_INLINE deposit_cut deposit_find_cut(const deposit_books *books, int share, int shares) {
    const uint32_t binned = (uint32_t)books->allotted;
    const uint32_t near = (uint32_t)ob_min(binned / (uint32_t)shares / 2, DEPOSIT_FARTHEST_CUT);
    deposit_cut cut = {deposit_part_begin(binned, share, shares), 0};
    uint32_t begin = 0, end = binned;
    for (uint32_t last = (uint32_t)(books->allotted >> 32); cut.segment < last;) {
        const uint32_t middle = (cut.segment + last) / 2, found = books->segments[middle].end;
        if (found <= cut.slot)
            cut.segment = middle + 1, begin = found;
        else
            last = middle, end = found;
    }
    if (cut.slot - begin <= near && cut.slot - begin <= end - cut.slot)
        cut.slot = begin;
    else if (end - cut.slot <= near)
        cut.slot = end, cut.segment++;
    return cut;
}

// Sorts the `slots` of one side into the other, before `step`. `moves` should be a constant.
OB_INLINE void deposit_sort(const deposit_windows *w, deposit_window_memory *m, int side, uint32_t slots,
                            int64_t step, ob_team team, bool moves) {
    deposit_books *books = w->books;
    const deposit_arrays from = deposit_side(w, side), to = deposit_side(w, !side);
    const deposit_extent extent = deposit_sample(m, from, slots, team, moves);
    const deposit_bins bins = deposit_lay_bins(w, &m->d, extent);
    const int entries = bins.across * bins.down + 1;

    // Each word ends as the rank, within the bin, of this team's first particle.
    deposit_tally(m->words, &bins, from, to, slots, team, false, moves);
    for (int bin = team.thread; bin < entries; bin += team.threads)
        if (m->words[bin])
            m->words[bin] = ob_atomic_add(&books->counts[bin], m->words[bin]);
    if (ob_team_first(team) == 0)
        books->allotted = books->loose = 0;
    ob_teams_barrier(team);

    OB_EACH_ITEM(bin, team, entries)
        deposit_allot_bin(books, &bins, (int)bin);
    ob_teams_barrier(team);

    const uint32_t binned = (uint32_t)books->allotted;
    for (int bin = team.thread; bin < entries; bin += team.threads) {
        const uint32_t start = books->starts[bin];
        m->words[bin] += start & DEPOSIT_LOOSE ? binned + (start - DEPOSIT_LOOSE) : start;
    }
    ob_team_barrier();
    deposit_tally(m->words, &bins, from, to, slots, team, true, moves);
    deposit_clear_words(m->words, entries, team);
    OB_EACH_ITEM(share, team, w->shares + 1)
        w->cuts[share] = deposit_find_cut(books, (int)share, w->shares);
    if (team.thread == 0) {
        const deposit_order order = {bins.first,   step,
                                     binned,       binned + books->loose,
                                     extent.speed, deposit_most_margin(&m->d, bins.first),
                                     !side};
        m->order = order;
        m->share.number = -1;
    }
    if (ob_team_first(team) == 0) {
        books->order = m->order;
        books->strays[0] = books->strays[1] = books->strays[2] = books->strays[3] = 0;
    }
    ob_teams_barrier(team);
}

#endif
