#define OB_STAGES_ON_OMP_TARGET
#include "stages.h"
