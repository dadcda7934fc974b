// A case: one candidate at a parameter point in one scenario, with the rounds in which it was timed.
#ifndef OB_MODEL_CASE_H
#define OB_MODEL_CASE_H

#include "host/text.h"
#include "model/round.h"
#include "stats/statistics.h"

// The ceiling that leaves a case the least room.
typedef struct ob_cause {
    ob_bound nearest;
    double share;   // the least time that it allows, over the time taken
    ob_bound bound; // the same as `nearest` if the case comes close enough to it, and otherwise none
} ob_cause;

// What follows from a timed case's rounds. See ob_summarise.
typedef struct ob_summary {
    ob_estimate time; // in seconds
    unsigned flags;   // ob_flag
    ob_cause cause;
} ob_summary;

// What one run takes. A part that is 0 is unknown.
typedef struct ob_energy {
    bool metered;
    double cpu_joules, gpu_joules; // in a GPU case the first is its host's
    bool cpu_assumed;              // from --cpu-watts
} ob_energy;

typedef struct ob_case {
    const char *name; // unique in its study
    ob_candidate candidate;
    ob_origin origin;
    ob_outcome outcome;
    const char *reason;
    bool dropped;     // the search skipped it, as too slow at a smaller size
    double earlier_s; // its time in the run that this one repeats, or 0

    ob_round *rounds; // a list, which is empty unless the case is timed
    int samples;      // in all its rounds
    double spread;    // among the samples of its first round, as in ob_round_report
    ob_findings findings;
    ob_summary summary;
    ob_energy energy;

    // The entry of the file that it was read from and its rows, as JSON. The codec writes them back as they
    // were, with whatever keys another version gave them. NULL once the case changes.
    const char *stored, **stored_rows;
} ob_case;

static inline bool ob_case_timed(const ob_case *c) {
    return c->outcome == OB_CASE_OK || c->outcome == OB_CASE_INEXACT;
}

static inline bool ob_case_failed(const ob_case *c) {
    return c->outcome == OB_CASE_WRONG || c->outcome == OB_CASE_CRASHED || c->outcome == OB_CASE_TIMEOUT;
}

// Whether it could win a verdict.
static inline bool ob_case_ranked(const ob_case *c) {
    return c->outcome == OB_CASE_OK && !c->candidate.unranked && c->candidate.device != OB_ON_HOST_OFFLOAD;
}

int ob_case_rounds(const ob_case *c);

// Gives the case the outcome of `status`, with ob_message() as the reason. Any but OB_OK and OB_INEXACT takes
// its times away.
void ob_case_set_status(ob_case *c, ob_status status);

// Takes over the report's findings. Those of a set-up stay the first round's, which loaded the kernels.
void ob_case_add_round(ob_case *c, ob_round_report *report);

void ob_case_set_energy(ob_case *c, ob_energy energy);

// Of one run, in all its parts; 0 if any is unknown.
double ob_case_joules(const ob_case *c);

void ob_case_free(ob_case *c);

// The parts of a variant's name, "backend/strategy".
const char *ob_backend_of(const ob_candidate *candidate);
const char *ob_strategy_of(const ob_candidate *candidate);

// Whether it runs on a CPU backend that has threads.
bool ob_candidate_threaded(const ob_candidate *candidate);

bool ob_candidates_equal(const ob_candidate *a, const ob_candidate *b);

// "omp/plain pageable all threads": the same on machines with different numbers of threads.
ob_text ob_candidate_key(const ob_candidate *candidate, int all_threads);

#endif
