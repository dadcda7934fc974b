// What a study keeps of a user's C function, for the report to show and for `port` to start from.
#ifndef OB_MODEL_LISTING_H
#define OB_MODEL_LISTING_H

#include <stdbool.h>

// One routine as its file has it.
typedef struct ob_excerpt {
    const char *file;
    int first_line;
    const char **lines; // a list, like those below
} ob_excerpt;

typedef struct ob_listing {
    const char *workload, *function, *file;
    const char *digest;   // of the file
    bool takes_steps;     // in one call
    const char **options; // those that name no path, such as "--extent a=n*m"
    const char **loops;   // the parallel ones, as "heat.c:12"
    ob_excerpt *source;   // each routine after those that it calls
} ob_listing;

void ob_listing_free(ob_listing *listing);

#endif
