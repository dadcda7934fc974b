// Chooses the search's next verdict.
#ifndef OB_MEASURE_PROBES_H
#define OB_MEASURE_PROBES_H

#include "answers/forecast.h"
#include "measure/queue.h"

// One workload's search.
typedef struct ob_search_state {
    ob_queue *queue;
    const ob_planned_point *base; // the point that the others vary
    bool with_gpu, full;
    double longest_s; // of one run, on the slower side
    size_t most_cases;
    double case_cost_s; // the share of the search's time that one of those stands for
    double deadline_s;  // by ob_now_s

    // Set by ob_lay_out_search.
    ob_axes free_axes;   // those that the user left free, with only the free parameters
    ob_params *sizes;    // a list of those to scan, ascending
    size_t usual_sizes;  // how many are scanned in any case; the rest only where a trend points to them
    ob_scenario leading; // the headline's scenario

    ob_index *tried;     // the probes made so far
    ob_index *untimable; // the points that the workload can't have timed
    ob_loads loads;
} ob_search_state;

typedef enum ob_probe_kind {
    OB_FULL_SCAN,  // one of the sizes, in the headline's setting or resident
    OB_OTHER_SCAN, // such a size in another setting
    OB_CLIMB,      // more steps or effort at such a size
    OB_NEAR_CROSSING,
    OB_BETWEEN_SIZES, // for the advice; it lies on no line
} ob_probe_kind;

typedef struct ob_probe {
    ob_question question; // its point has no workload when the search is over
    ob_probe_kind kind;
    const ob_params *smaller;        // in a scan, the size before; or NULL
    const ob_contest *neighbours[2]; // those next below and above it on its line, or NULL
} ob_probe;

void ob_lay_out_search(ob_search_state *search, const ob_workload *workload);
void ob_search_state_free(ob_search_state *search);

// No probe comes twice.
ob_probe ob_next_probe(ob_search_state *search);

#endif
