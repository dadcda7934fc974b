// The time for which a backend's threads wanted their CPUs and didn't have them.
#ifndef OB_BACKENDS_LOST_TIME_H
#define OB_BACKENDS_LOST_TIME_H

#include <offbench/backend.h>

// The backend is awake at both calls.
void ob_lost_time_start(const ob_backend *backend);

// The share of the time since the start that each thread lost, as the root of the sum of their squares: one
// thread's loss counts whole, since the others wait for it, and the background noise of many doesn't add up.
double ob_lost_time_share(const ob_backend *backend);

#endif
