// The machine and the build that a study was measured with.
#ifndef OB_MODEL_MACHINE_H
#define OB_MODEL_MACHINE_H

#include "host/ceiling.h"
#include "model/kinds.h"

// A name with a text: a compiler, its flags, a setting.
typedef struct ob_pair {
    const char *name, *text;
} ob_pair;

// NULL if the list has none of that name.
const char *ob_pair_text(const ob_pair *pairs, const char *name);

// Replaces or adds.
void ob_set_pair(ob_pair **pairs, const char *name, const char *text);

// In any order.
bool ob_pairs_equal(const ob_pair *a, const ob_pair *b);

typedef struct ob_cpu_info {
    const char *name;
    int cores, allowed_threads;
    int64_t cache_bytes;
} ob_cpu_info;

typedef struct ob_gpu_info {
    const char *name; // NULL without a GPU
    int capability, multiprocessors;
    int64_t memory_bytes, cache_bytes;
    const char *driver, *link;
} ob_gpu_info;

typedef struct ob_backend_info {
    const char *name;
    bool built, usable, for_gpu, threaded;
    const char *device_name; // one of ob_place_names; NULL unless it is usable
    const char *reason;      // why it isn't usable, or has no GPU
} ob_backend_info;

// OB_ON_CPU for one that isn't usable.
ob_place ob_device_of(const ob_backend_info *backend);

typedef struct ob_variant_info {
    const char *workload, *name, *backend, *summary;
    bool copies_itself, uses_pool, unranked, solves;
} ob_variant_info;

// A ceiling belongs to one backend, or to one of these where a side's backends share it.
#define OB_CPU_OWNER "cpu"
#define OB_GPU_OWNER "gpu"

typedef struct ob_ceiling {
    ob_ceiling_kind kind;
    const char *owner;
    int threads; // of the host; 0 where they don't matter
    int64_t
        bytes; // of the working set, or of one copy; 0 for one so large that no cache and no latency counts
    double value;
    int tries; // how often it was measured; the best counts
} ob_ceiling;

static inline bool ob_ceiling_is_time(ob_ceiling_kind kind) {
    return kind == OB_LAUNCH_TIME || kind == OB_QUEUED_LAUNCH_TIME || kind == OB_BARRIER_TIME;
}

typedef struct ob_machine {
    const char *version, *commit, *libomptarget;
    ob_pair *compilers, *flags; // lists, like the backends and the ceilings
    ob_cpu_info cpu;
    int allowed_cores; // the physical cores in the affinity mask
    bool clock_scales; // with the load
    ob_gpu_info gpu;
    ob_backend_info *backends;
    ob_ceiling *ceilings;
} ob_machine;

// Each gives NULL if the machine has none.
const ob_backend_info *ob_find_backend(const ob_machine *machine, const char *name);
ob_ceiling *ob_find_ceiling(const ob_machine *machine, const ob_ceiling *wanted);

// The value for the largest size at which that ceiling was measured; 0 if it wasn't.
double ob_ceiling_at_largest(const ob_machine *machine, ob_ceiling_kind kind, const char *owner, int threads);

// The highest of those values for memory, whatever the kind of access.
double ob_best_bandwidth(const ob_machine *machine, const char *owner, int threads);

// Keeps the better of this value and an earlier one.
void ob_record_ceiling(ob_machine *machine, ob_ceiling measured);

bool ob_cpus_equal(const ob_cpu_info *a, const ob_cpu_info *b);
bool ob_gpus_equal(const ob_gpu_info *a, const ob_gpu_info *b);
bool ob_builds_equal(const ob_machine *a, const ob_machine *b);

void ob_machine_free(ob_machine *machine);

#endif
