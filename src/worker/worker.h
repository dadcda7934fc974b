// The worker: the only process that loads OpenMP and CUDA, and the one that a faulty variant takes down.
#ifndef OB_WORKER_WORKER_H
#define OB_WORKER_WORKER_H

#include "codec/protocol.h"

#include <offbench/registry.h>

ob_handler ob_worker_handle;

// Fills in the reply to OB_DESCRIBE. The wanted backends are open.
void ob_worker_describe(ob_reply *reply);

// A list of the variant files that were built in, and then those that were added.
const ob_variant_file *ob_known_variant_files(void);
void ob_add_variant_file(ob_variant_file file);

#endif
