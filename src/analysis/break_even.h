// Where the winner changes along one axis, and where to measure next to say it more closely.
#ifndef OB_ANALYSIS_BREAK_EVEN_H
#define OB_ANALYSIS_BREAK_EVEN_H

#include <stdbool.h>
#include <stddef.h>

// The widest bracket that needs no more measuring, as a factor.
#define OB_BRACKET_AIM 1.5

typedef enum ob_side { OB_CPU_SIDE = -1, OB_NEITHER_SIDE, OB_GPU_SIDE } ob_side;

// A verdict at one place on the axis. Functions take them in ascending order of `at`, which may be 0.
typedef struct ob_mark {
    double at, cpu_s, gpu_s;
    ob_side winner;
} ob_mark;

// Two marks with different winners, and only ties between them.
typedef struct ob_bracket {
    size_t below, above;
} ob_bracket;

// The first mark that isn't a tie, or `count`.
size_t ob_first_win(const ob_mark *marks, size_t count);

// Moves a zeroed bracket to the first one, and any other to the next. False when there is none.
bool ob_next_bracket(const ob_mark *marks, size_t count, ob_bracket *bracket);

// Where the two times are equal if each is a straight line through these marks. INFINITY unless the side that
// trails at `a` is gaining.
double ob_level_at(const ob_mark *a, const ob_mark *b);

// Places within the bracket that would narrow it, the most promising first. None if it is narrow enough, or
// as narrow as its ties allow.
size_t ob_narrowing_places(const ob_mark *marks, ob_bracket bracket, double places[2]);

// The slower side's time at any place, from the two marks nearest below or around it; 0 without marks.
double ob_longer_time_s(const ob_mark *marks, size_t count, double at);

#endif
