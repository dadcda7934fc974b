// Measures the points that the user asked for.
#ifndef OB_MEASURE_SUITE_H
#define OB_MEASURE_SUITE_H

#include "measure/queue.h"

// A resumed run gets only the rounds that it still lacks.
ob_status ob_run_suite(ob_queue *queue);

#endif
