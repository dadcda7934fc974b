// The machine's ceilings: memory bandwidth, arithmetic rate, the link, and launch latency.
#ifndef OB_BACKENDS_GAUGES_JSON_H
#define OB_BACKENDS_GAUGES_JSON_H

#include "backends/backends.h"

#include "core/json.h"

// Adds "ceilings" to `reply`. The backends are open.
ob_status ob_measure_ceilings(int threads, bool with_gpu, json_t *reply);

// The two halves of it. Each adds its keys to `ceilings`.
ob_status ob_measure_cpu(int threads, json_t *ceilings);
ob_status ob_measure_gpu(const ob_backend_entry *entry, int threads, json_t *ceilings);

typedef ob_status ob_probe(void *argument);

// The median time of `runs` (at most 255) calls, after one to warm up.
ob_status ob_probe_time(ob_probe *probe, void *argument, int runs, double *median_s);

// Records `amount` a nanosecond of a probe's best run under `key`, unless a higher rate is there already.
// The best, since a ceiling that a moment of noise has lowered would flatter every case.
ob_status ob_probe_rate(ob_probe *probe, void *argument, int runs, double amount, json_t *section,
                        const char *key);

#endif
