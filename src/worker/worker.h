// The worker: the only process that loads OpenMP and CUDA, and the one that a faulty variant takes down.
#ifndef OB_WORKER_WORKER_H
#define OB_WORKER_WORKER_H

#include <jansson.h>

// Carries out one request, and returns a new reply with its "status" and, unless that is OB_OK, a "message".
// Every request has gpu and spin, with which the first opens the backends. By "op":
//   describe                                     -> the machine, the backends and the variants
//   ceilings  threads, with_gpu       -> ceilings
//   open      workload, params, input, seed, threads -> reference_s
//   begin     slot, variant, device, scenario, host_memory, copy, threads -> first_s
//   sample    slot, count, sample_s              -> samples
//   finish    slot, draw                         -> phases, counts, flags, picture; frees the slot
//   save      slot, output                         -> writes the checked result; frees the slot
//   close                                        -> frees everything
// A slot (0 or 1) is also freed when a request about it fails.
json_t *ob_worker_handle(const json_t *request);

// Adds the "describe" reply's keys.
void ob_worker_describe(json_t *reply);

#endif
