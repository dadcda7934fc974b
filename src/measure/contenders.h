// Which cases the search enters at a point of its choosing.
#ifndef OB_MEASURE_CONTENDERS_H
#define OB_MEASURE_CONTENDERS_H

#include "measure/probes.h"

// Gives a new list of the probe's cases that the study lacks; free it whatever comes back. A full scan takes
// all that still have a hope, and lists the others as dropped. Elsewhere only the likely winners are entered.
ob_status ob_choose_contenders(ob_search_state *search, const ob_probe *probe, const ob_planned_point *point,
                               ob_case **field);

#endif
