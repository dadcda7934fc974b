enum { TEAMS_EACH = 8 }; // at 64 registers a thread

#include "gpu.h"
