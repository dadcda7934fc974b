// Preloaded, this makes /tmp look full to whoever makes a temporary file there.
#include <errno.h>
#include <stdlib.h>

int mkstemp(char *template) { // NOLINT(readability-non-const-parameter)
    (void)template;
    errno = ENOSPC;
    return -1;
}

int mkstemp64(char *template) {
    return mkstemp(template);
}
