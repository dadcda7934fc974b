// The backends' names, for code that links none of them. The order is that of ob_backends and ob_backend_id.
#ifndef OB_HOST_BACKEND_NAMES_H
#define OB_HOST_BACKEND_NAMES_H

#include "backend_info.h"

#include <stdbool.h>

// Ends with NULL.
extern const char *const ob_backend_names[OB_BACKEND_COUNT + 1];
extern const bool ob_backend_is_for_gpu[OB_BACKEND_COUNT];

// -1 for an unknown name.
int ob_backend_index(const char *name);

#endif
