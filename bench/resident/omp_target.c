#define CHAIN_ON_BACKEND chain_on_omp_target
#include "gpu.h"
