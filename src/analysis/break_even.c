#include "analysis/break_even.h"

#include <math.h>

enum { MOST_TIES = 4 };

// Marks this far to each side of a crossing meet the aim, with some room for rounding.
static const double stride = 1.18;

size_t ob_first_win(const ob_mark *marks, size_t count) {
    size_t first = 0;
    while (first < count && marks[first].winner == OB_NEITHER_SIDE)
        first++;
    return first;
}

bool ob_next_bracket(const ob_mark *marks, size_t count, ob_bracket *bracket) {
    size_t last = bracket->above;
    for (size_t i = last + 1; i < count; i++) {
        if (marks[i].winner == OB_NEITHER_SIDE)
            continue;
        if ((int)marks[i].winner == -(int)marks[last].winner) {
            *bracket = (ob_bracket){last, i};
            return true;
        }
        last = i;
    }
    return false;
}

double ob_level_at(const ob_mark *a, const ob_mark *b) {
    const double first = a->gpu_s - a->cpu_s, second = b->gpu_s - b->cpu_s;
    const double share = first / (first - second);
    return share > 0 ? a->at + share * (b->at - a->at) : INFINITY;
}

static double positive(double at) {
    return fmax(at, 0.5);
}

// A cache cliff puts a straight line's crossing near one end time after time, so keep off the ends.
static double beside_crossing(const ob_mark *below, const ob_mark *above) {
    const double low = positive(below->at), high = above->at, margin = pow(high / low, 0.15);
    const double level = fmin(fmax(ob_level_at(below, above), low * margin), high / margin);
    if (level / low > high / level)
        return fmin(level / stride, high / (stride * stride));
    return fmax(level * stride, low * stride * stride);
}

// From the outermost tie toward a win, in longer steps the more ties there have been.
static size_t beyond_ties(double tie, double win, size_t ties, double *place) {
    const double gap = log(positive(win) / positive(tie));
    *place = tie * exp(copysign(fmin(fabs(gap) / 2, (double)ties * log(stride)), gap));
    return fabs(gap) > log(OB_BRACKET_AIM) / 2;
}

size_t ob_narrowing_places(const ob_mark *marks, ob_bracket bracket, double places[2]) {
    const ob_mark *below = &marks[bracket.below], *above = &marks[bracket.above];
    const size_t ties = bracket.above - bracket.below - 1;
    if (above->at <= OB_BRACKET_AIM * below->at || ties >= MOST_TIES)
        return 0;
    if (ties == 0) {
        places[0] = beside_crossing(below, above);
        places[1] = sqrt(positive(below->at) * above->at);
        return 2;
    }
    const bool upper_first = above->at / above[-1].at > below[1].at / positive(below->at);
    size_t count = 0;
    for (int turn = 0; turn < 2; turn++)
        count += upper_first == (turn == 0) ? beyond_ties(above[-1].at, above->at, ties, &places[count])
                                            : beyond_ties(below[1].at, below->at, ties, &places[count]);
    return count;
}

static double longer_s(const ob_mark *mark) {
    return fmax(mark->cpu_s, mark->gpu_s);
}

double ob_longer_time_s(const ob_mark *marks, size_t count, double at) {
    if (count < 2)
        return count ? longer_s(marks) * fmax(at / positive(marks->at), 1) : 0;
    const ob_mark *b = marks + 1;
    while (b->at < at && b < marks + count - 1)
        b++;
    const ob_mark *a = b - 1;
    const double slope = fmax(fmax(b->cpu_s - a->cpu_s, b->gpu_s - a->gpu_s), 0) / (b->at - a->at);
    return fmax(longer_s(b) + slope * (at - b->at), fmin(longer_s(a), longer_s(b)));
}
