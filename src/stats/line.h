// Verdicts along one axis: where the winner changes, and where the times are heading.
#ifndef OB_STATS_LINE_H
#define OB_STATS_LINE_H

#include "stats/statistics.h"

typedef enum ob_side { OB_CPU_SIDE = -1, OB_NEITHER_SIDE, OB_GPU_SIDE } ob_side;

// A verdict at one place on the axis. Functions take them in ascending order of `at`, which may be 0.
typedef struct ob_mark {
    double at, cpu_s, gpu_s; // the last is 0 without a GPU
    ob_side winner;
} ob_mark;

// Two marks with different winners, and only ties between them.
typedef struct ob_bracket {
    size_t below, above;
} ob_bracket;

// The place as it goes into a logarithm, where 0 stands for a half.
double ob_positive_place(double at);

// The first mark that isn't a tie, or `count`.
size_t ob_first_win(const ob_mark *marks, size_t count);

// Moves a zeroed bracket to the first one, and any other to the next. False when there is none.
bool ob_next_bracket(const ob_mark *marks, size_t count, ob_bracket *bracket);

// The mark that the trend at the line's end is taken from: one well before the last, since near ones differ
// by little more than their noise. `count` is at least 2.
const ob_mark *ob_trend_start(const ob_mark *marks, size_t count);

// Where, beyond the last mark, the GPU would draw level if both times went on in straight lines. INFINITY if
// it isn't gaining.
double ob_level_at(const ob_mark *marks, size_t count);

// By what factor a time grows from `from` to `to`, if it goes on as between two earlier places: at least in
// proportion, and by a higher power where it has done so.
double ob_growth(double earlier_at, double earlier_s, double from, double from_s, double to);

// The slower side's time at any place, from the two marks nearest below or around it; 0 without marks.
double ob_longer_time_s(const ob_mark *marks, size_t count, double at);

#endif
