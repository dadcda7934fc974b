enum { TEAMS_EACH = 7 }; // at up to 72 registers a thread; with 64, Clang's code spills

#include "gpu.h"
