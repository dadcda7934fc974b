// The verdict at any parameters: quoted where the study measured it, and otherwise predicted.
#ifndef OB_ANSWERS_ADVICE_H
#define OB_ANSWERS_ADVICE_H

#include "model/advice.h"
#include "model/study.h"

// The point whose parameters stand in for those that the user leaves out: the search's first, round which
// most was measured, or else the run's. NULL if the study has no case of the workload.
const ob_parameter_point *ob_usual_point(const ob_study *study, const char *workload);

ob_status ob_advise(const ob_study *study, const ob_question *question, ob_advice *advice);

#endif
