#define CHAIN_ON_BACKEND chain_on_cuda
#include "gpu.h"
