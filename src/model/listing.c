#include "model/listing.h"

#include "model/containers.h"

void ob_listing_free(ob_listing *listing) {
    OB_EACH(excerpt, listing->source) {
        arrfree(excerpt->lines);
    }
    arrfree(listing->source);
    arrfree(listing->options);
    arrfree(listing->loops);
}
