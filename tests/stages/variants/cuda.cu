#include "stages.h"
