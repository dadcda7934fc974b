// Has the worker measure ceilings, each when it is first needed. One that can't be measured is recorded as 0,
// and costs only the causes that it would have shown.
#ifndef OB_MEASURE_CEILINGS_H
#define OB_MEASURE_CEILINGS_H

#include "measure/session.h"

// Those that a timed case is set against. No case can be faster than its ceiling, so one that is shows that
// the ceiling's measurement was disturbed, and that is taken again.
void ob_measure_ceilings_for(ob_session *session, const ob_case *c, ob_machine *machine);

// Those of the main memory, of arithmetic and of the link, which `advise` needs for sizes beyond the measured
// ones. With `all`, also the rest of what `doctor` shows.
void ob_measure_main_ceilings(ob_session *session, bool with_gpu, bool all, ob_machine *machine);

#endif
