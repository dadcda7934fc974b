#include "stats/line.h"

#include <math.h>

double ob_positive_place(double at) {
    return fmax(at, 0.5);
}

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

const ob_mark *ob_trend_start(const ob_mark *marks, size_t count) {
    const ob_mark *last = &marks[count - 1], *before = last - 1;
    while (before > marks && before->at > last->at / 3)
        before--;
    return before;
}

double ob_level_at(const ob_mark *marks, size_t count) {
    if (count < 2)
        return INFINITY;
    const ob_mark *a = ob_trend_start(marks, count), *b = &marks[count - 1];
    const double cpu_added_s = b->cpu_s - a->cpu_s, gpu_added_s = fmax(b->gpu_s - a->gpu_s, 0);
    if (cpu_added_s <= gpu_added_s)
        return INFINITY;
    return b->at + fmax(b->gpu_s - b->cpu_s, 0) / (cpu_added_s - gpu_added_s) * (b->at - a->at);
}

// A power above 4 is a cache's edge or a disturbance, which won't come again.
double ob_growth(double earlier_at, double earlier_s, double from, double from_s, double to) {
    from = ob_positive_place(from);
    const double power = log(from_s / earlier_s) / log(from / ob_positive_place(earlier_at));
    return pow(fmax(to / from, 1), fmin(fmax(power, 1), 4));
}

static double longer_s(const ob_mark *mark) {
    return fmax(mark->cpu_s, mark->gpu_s);
}

double ob_longer_time_s(const ob_mark *marks, size_t count, double at) {
    if (count < 2)
        return count ? longer_s(marks) * fmax(at / ob_positive_place(marks->at), 1) : 0;
    const ob_mark *b = marks + 1;
    while (b->at < at && b < marks + count - 1)
        b++;
    const ob_mark *a = b - 1;
    if (at > b->at && longer_s(b) * ob_positive_place(a->at) > longer_s(a) * b->at)
        return longer_s(b) * ob_growth(a->at, longer_s(a), b->at, longer_s(b), at);
    const double slope = fmax(fmax(b->cpu_s - a->cpu_s, b->gpu_s - a->gpu_s), 0) / (b->at - a->at);
    return fmax(longer_s(b) + slope * (at - b->at), fmin(longer_s(a), longer_s(b)));
}
