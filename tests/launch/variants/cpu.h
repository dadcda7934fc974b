#include "kernel.h"

#include <offbench/variant.h>

void change_share(const ob_run *run, int thread, int threads);
