#include "host/backend_names.h"

#include <string.h>

#define NAME(name, for_gpu, backend, kernels, note) name,
const char *const ob_backend_names[OB_BACKEND_COUNT + 1] = {OB_BACKEND_TABLE(NAME) NULL};

#define FOR_GPU(name, for_gpu, backend, kernels, note) for_gpu,
const bool ob_backend_is_for_gpu[OB_BACKEND_COUNT] = {OB_BACKEND_TABLE(FOR_GPU)};

int ob_backend_index(const char *name) {
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        if (strcmp(ob_backend_names[i], name) == 0)
            return i;
    return -1;
}
