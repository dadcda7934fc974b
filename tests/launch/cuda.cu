#include "bodies.h"

const kernels cuda_kernels = {range, range3, in_teams, resident};
