// How far a right result may lie from the reference, for one member of one array.
//
// Errors are gathered by the size of the values that they belong to, so that an array's largest values don't
// excuse errors in its small ones. Integers must be equal, unless right evaluations themselves disagree on
// them.
#ifndef OB_FUNCTION_TOLERANCE_H
#define OB_FUNCTION_TOLERANCE_H

#include "function/interface/description.h"
#include "host/text.h"

// Class k holds the values about 2^k times smaller than the largest; the last one all the rest.
enum { OB_CLASSES = 48 };

typedef struct ob_differences {
    double most[OB_CLASSES]; // integers use only the first
    size_t count;            // of the integers that differ
} ob_differences;

typedef struct ob_bound {
    const ob_argument *argument;
    const ob_member *member;
    int buffer;
    size_t count; // of numbers
    double largest;
    int usual_class; // of the median
    size_t nans;

    ob_differences noise; // the most by which the probes moved it
    ob_differences drift; // between sums as written and sums in long double
    bool rounds;
    double given; // --tolerance, or 0
} ob_bound;

// How much of the drift a result is forgiven.
typedef enum ob_leniency { OB_STRICT, OB_SERIAL_SUMS, OB_STALLED_SUMS } ob_leniency;

// Sets what the bound takes from the values themselves.
void ob_survey(ob_bound *bound, const void *values);

// A probe that `diverged` made more iterations to convergence, or fewer. That is no random error, so the
// floats that it moved are allowed only as much more as a count is.
void ob_add_noise(ob_bound *bound, const void *centre, const void *noisy, bool diverged);
void ob_set_drift(ob_bound *bound, const void *centre, const void *as_written);

// The widest that it allows, as a share of the largest value.
double ob_relative_bound(const ob_bound *bound);

// Whether a result within it would still say much.
bool ob_is_useful(const ob_bound *bound);

typedef struct ob_judgement {
    size_t misses, first; // numbers beyond the bound, and the index of the first
    double error;         // the largest, as a share of the largest value
} ob_judgement;

ob_judgement ob_judge(const ob_bound *bound, const void *expected, const void *got, ob_leniency leniency);

// "u[3][4] is 0.5, not 0.25", for an array of that shape.
ob_text ob_miss_text(const ob_bound *bound, const size_t *shape, size_t index, const void *expected,
                     const void *got);

// Whether a finite value differs from what was there before by more than the bound. `before` is NULL for
// zeros.
bool ob_shows_work(const ob_bound *bound, const void *before, const void *after);

#endif
