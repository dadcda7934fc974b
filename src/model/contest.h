// A contest: the cases at one parameter point in one scenario, and what they decide.
#ifndef OB_MODEL_CONTEST_H
#define OB_MODEL_CONTEST_H

#include "model/case.h"
#include "model/params.h"

// The best CPU case against the best GPU case from one kind of host memory.
typedef struct ob_verdict {
    ob_host_memory memory;
    ob_winner winner;
    int cpu_case, gpu_case;          // places among the contest's cases; the second is -1 without a GPU
    ob_estimate speedup, first_port; // the CPU's time over the GPU's; 0 where not measured
    int cores_used, cores_present;
    double startup_s; // these two only where the GPU wins
    int64_t runs_to_repay;
    const char *reason;
    ob_origin origin;
    const char *stored; // as for a case
} ob_verdict;

// cuda's time over omp-target's, for one strategy.
typedef struct ob_ratio {
    const char *strategy;
    ob_host_memory memory;
    ob_copy_way copy;
    ob_origin origin;
    ob_estimate ratio;
    const char *stored;
} ob_ratio;

typedef struct ob_contest {
    ob_parameter_point point;
    ob_scenario scenario;
    const char *key; // see ob_contest_key
    ob_case *cases;  // these three are lists
    ob_verdict *verdicts;
    ob_ratio *ratios;
    double reference_s; // what making its input and reference took; 0 in a study that was read
} ob_contest;

// Equal for equal points, whatever the order of their parameters.
ob_text ob_contest_key(const ob_parameter_point *point, ob_scenario scenario);

// The point's parameters, with the candidate's `threads` and `copy`.
ob_params ob_case_params(const ob_parameter_point *point, const ob_candidate *candidate);

// The contest may be NULL in these two, which give NULL if it has none.
ob_case *ob_find_case(const ob_contest *contest, const ob_candidate *candidate);
const ob_verdict *ob_find_verdict(const ob_contest *contest, ob_host_memory memory);

// Takes the case over, and names it if it has no name. Pointers to the contest's other cases end here.
ob_case *ob_add_case(ob_contest *contest, ob_case c);

// NULL for -1.
const ob_case *ob_case_at(const ob_contest *contest, int place);

// Whether one of the verdicts is about this case.
bool ob_is_finalist(const ob_contest *contest, const ob_case *c);

// Whether the search chose all its cases.
bool ob_contest_searched(const ob_contest *contest);

// Frees its lists, and leaves it empty.
void ob_contest_clear(ob_contest *contest);

#endif
