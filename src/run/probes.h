// Chooses the search's next verdict.
#ifndef OB_RUN_PROBES_H
#define OB_RUN_PROBES_H

#include "run/suite.h"

typedef struct ob_hunt {
    ob_suite *suite;
    const json_t *base; // the point that the others vary
    json_t *axes;       // those of the workload's that the user left free, with only the free parameters
    json_t *ladder;     // the parameters of each size of the first scan, ascending
    json_t *tried;      // the keys of the probes made so far
    bool with_gpu, full;
    double longest_s;  // of one run, on the slower side
    double deadline_s; // by ob_now_s
    const char *lead;  // the headline's scenario
} ob_hunt;

typedef enum ob_probe_kind {
    OB_LADDER,    // a size of the first scan, in the headline's setting or resident
    OB_FOLLOWING, // such a size in another setting
    OB_RUNG,      // more steps or effort at such a size
    OB_NARROWING,
    OB_FILLING, // between such sizes, for the model; it lies on no line
} ob_probe_kind;

typedef struct ob_probe {
    json_t *entry; // a verdict's workload, params, scenario and host_memory; NULL when the search is over
    ob_probe_kind kind;
    size_t rung;                 // of the ladder
    const json_t *neighbours[2]; // the verdicts next below and above it on its line, or NULL
} ob_probe;

// Sets the hunt's axes, ladder and lead.
void ob_lay_out_hunt(ob_hunt *hunt, const ob_workload *workload);

// The caller frees the entry. No probe comes twice.
ob_probe ob_next_probe(ob_hunt *hunt);

#endif
