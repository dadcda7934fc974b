// What the worker knows of this build and this machine. It names no path and no host.
#include "backends/backends.h"
#include "backends/nvidia.h"
#include "build_info.h"
#include "core/json.h"
#include "host/machine.h"
#include "host/text.h"
#include "worker/gbench.h"
#include "worker/worker.h"

#include <offbench/registry.h>

#include <fnmatch.h>
#include <link.h>
#include <stdlib.h>

static json_t *describe_backends(void) {
    json_t *all = json_object();
    for (int i = 0; i < OB_BACKEND_COUNT; i++) {
        const ob_backend_entry *e = &ob_backends[i];
        json_object_set_new(
            all, e->name,
            json_pack("{sb sb sb sb ss? so}", "built", e->backend != NULL, "usable", e->usable, "for_gpu",
                      e->for_gpu, "threaded", e->backend && e->backend->threaded, "device",
                      e->usable ? ob_place_name(e->device.place) : NULL, "reason", ob_json_text(e->reason)));
    }
    return all;
}

static bool left_out(const char *variant) {
    static const char *const patterns[] = {OB_LEFT_OUT NULL};
    for (const char *const *pattern = patterns; *pattern; pattern++)
        if (fnmatch(*pattern, variant, 0) == 0)
            return true;
    return false;
}

static json_t *describe_variants(void) {
    json_t *all = json_array();
    for (const ob_variant_file *file = ob_variant_files; file->variants; file++)
        for (const ob_variant *v = file->variants; v->strategy; v++) {
            const ob_text name = ob_format("%s/%s", file->backend, v->strategy);
            if (!left_out(name.s))
                json_array_append_new(
                    all, json_pack("{ss ss ss ss ss sb sb sb sb}", "workload", file->workload, "name", name.s,
                                   "backend", file->backend, "strategy", v->strategy, "summary",
                                   v->summary ? v->summary : "", "copies_itself", v->copies_itself,
                                   "uses_pool", v->uses_pool, "unranked", v->unranked, "solves", v->solves));
        }
    return all;
}

static json_t *describe_gpu(void) {
    const ob_gpu *gpu = ob_nvidia_gpu();
    if (!gpu)
        return json_null();
    const ob_text link = ob_format("PCIe %u.0 x%u", gpu->link_generation, gpu->link_lanes);
    return json_pack("{ss si si sI sI ss ss}", "name", gpu->name, "compute_capability", gpu->capability,
                     "multiprocessors", gpu->multiprocessors, "memory_bytes", (json_int_t)gpu->memory_bytes,
                     "cache_bytes", (json_int_t)gpu->cache_bytes, "driver",
                     *gpu->driver ? gpu->driver : "unknown", "link", gpu->link_lanes ? link.s : "unknown");
}

static int note_libomptarget(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    const char *name = ob_base_name(library->dlpi_name);
    if (strncmp(name, "libomptarget.", strlen("libomptarget.")) == 0)
        json_object_set_new(context, "libomptarget", ob_json_text(name));
    return 0;
}

void ob_worker_describe(json_t *reply) {
    json_t *context = ob_gbench_context();
    json_object_del(context, "host_name");
    json_object_update_new(
        context,
        json_pack("{ss ss s{ss ss ss} s{ss ss ss} s{ss si si sI} so sn so}", "offbench_version", OB_VERSION,
                  "commit", ob_commit, "compilers", "c", OB_C_COMPILER, "omp-target", OB_OMP_TARGET_COMPILER,
                  "cuda", OB_CUDA_COMPILER, "flags", "c", OB_C_FLAGS, "omp-target", OB_OMP_TARGET_FLAGS,
                  "cuda", OB_CUDA_FLAGS, "cpu", "name", ob_machine_cpu_name(), "cores", ob_machine_cores(),
                  "allowed_threads", ob_machine_threads(), "cache_bytes", (json_int_t)ob_host_cache_bytes(),
                  "gpu", describe_gpu(), "libomptarget", "backends", describe_backends()));
    (void)dl_iterate_phdr(note_libomptarget, context);
    json_object_set_new(reply, "context", context);
    json_object_set_new(reply, "variants", describe_variants());
}
