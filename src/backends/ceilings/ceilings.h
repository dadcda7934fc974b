// The machine's ceilings, measured one at a time.
#ifndef OB_BACKENDS_CEILINGS_H
#define OB_BACKENDS_CEILINGS_H

#include "backends/backends.h"
#include "host/ceiling.h"

// Measures one ceiling of an open backend that is at rest, and leaves it at rest. host/ceiling.h has the
// units. The value is the best of several tries, since a ceiling that noise has lowered would flatter every
// case. OB_SKIPPED where the backend has no such ceiling.
//
// `threads` is the host's: those that compute on a CPU backend, and those that stage a copy on a GPU backend.
// `bytes` is a bandwidth's whole working set, or the size of one copy over the link; other kinds ignore it.
ob_status ob_measure_ceiling(const ob_backend_entry *entry, ob_ceiling_kind kind, int threads, size_t bytes,
                             double *value);

// Frees the memory that is kept from one measurement to the next: at most a few times the largest `bytes`.
ob_status ob_release_ceilings(void);

#endif
