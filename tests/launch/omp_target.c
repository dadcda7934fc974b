#include "bodies.h"

const kernels omp_target_kernels = {range, range3, in_teams, resident};
