// How much of a change between two runs the placement of the threads explains.
//
// A hypervisor moves a guest's CPUs between cores that share a cache and cores that don't, and leaves them
// there for many rounds. Threads that share data then run up to as much slower as they fork and join.
#ifndef OB_ANSWERS_PLACEMENT_H
#define OB_ANSWERS_PLACEMENT_H

#include "model/case.h"

// One case in the old run and in the new. Either may be NULL.
typedef struct ob_case_pair {
    const ob_case *before, *after;
} ob_case_pair;

// The same strategy on the other threaded backend.
ob_candidate ob_threaded_twin(const ob_candidate *candidate);

// As a logarithm, between 0 and the change itself. A placement slows both threaded backends alike, so it
// explains no more than it did to the twin.
double ob_change_by_placement(ob_case_pair own, ob_case_pair twin);

#endif
