// What follows from a case's rounds: its time with an interval, its flags and its cause.
#ifndef OB_ANSWERS_SUMMARY_H
#define OB_ANSWERS_SUMMARY_H

#include "model/study.h"

// Cases of one class are about equally noisy.
typedef enum ob_noise_class {
    OB_ONE_THREAD,
    OB_MANY_THREADS,
    OB_RESIDENT_GPU,
    OB_COPYING_GPU,
    OB_NOISE_CLASSES,
} ob_noise_class;

// How much a time usually changes from one round to the next; see ob_usual_noise.
typedef struct ob_noise {
    double usual[OB_NOISE_CLASSES];
} ob_noise;

// From the workload's cases that have several rounds.
ob_noise ob_find_noise(const ob_study *study, const char *workload);

double ob_noise_of(const ob_noise *noise, const ob_case *c);

// Fills `times_s` with the times of the case's rounds, and returns how many.
size_t ob_round_times(const ob_case *c, double times_s[OB_MAX_ROUNDS]);

// For a timed case.
ob_summary ob_summarise(const ob_case *c, const ob_noise *noise, const ob_machine *machine);

#endif
