// The energy of the two cases that each workload's answer compares.
#ifndef OB_MEASURE_ENERGY_H
#define OB_MEASURE_ENERGY_H

#include "measure/queue.h"

// If the options ask for it. The study must have been judged. A case that goes wrong while it is metered
// loses its times, and its contest is judged again.
void ob_meter_finalists(ob_queue *queue);

#endif
