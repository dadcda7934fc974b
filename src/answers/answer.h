// Each workload's answer, for the terminal, the result file and the report alike.
#ifndef OB_ANSWERS_ANSWER_H
#define OB_ANSWERS_ANSWER_H

#include "model/answer.h"
#include "model/study.h"

// New, for ob_conclusions_free.
ob_conclusions ob_conclude(const ob_study *study);

#endif
