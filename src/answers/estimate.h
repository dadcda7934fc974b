// The GPU's side, estimated from a CPU's run and a recorded GPU. docs/method.md has the model.
#ifndef OB_ANSWERS_ESTIMATE_H
#define OB_ANSWERS_ESTIMATE_H

#include "answers/focus.h"
#include "model/answer.h"

// The one that comes with the program.
extern const ob_gpu_model ob_recorded_gpu;

// From a run's round trips. False, with the model left alone, if it has too few or lacks the GPU's ceilings.
bool ob_fit_gpu_model(const ob_study *record, ob_gpu_model *model);

// At the focus and along the sizes through it. Its model has no GPU unless the focus is a round trip with a
// counted case on threads. Its list of points is new.
ob_gpu_estimate ob_estimate_gpu(const ob_study *study, ob_judged focus);

#endif
