// A chain of small steps, each of which needs all of the one before.
#ifndef RESIDENT_STEPS_H
#define RESIDENT_STEPS_H

#include <offbench/variant.h>

enum { TEAM = 128, MOST_TEAMS_EACH = 8 };

// Two arrays of teams × TEAM words take turns. A step gives each word one more than the word half an array
// away.
typedef struct chain {
    uint32_t *words;
    int teams, steps;
    bool resident; // in one kernel, instead of a launch for each step
} chain;

#ifdef __cplusplus
extern "C" {
#endif
// NULL where the backend isn't built.
__attribute__((weak)) ob_status chain_on_cuda(ob_run *run, chain c);
__attribute__((weak)) ob_status chain_on_omp_target(ob_run *run, chain c);
#ifdef __cplusplus
}
#endif
#endif
