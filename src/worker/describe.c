// What the worker knows of this build and this machine. It names no path and no host.
#include "backends/backends.h"
#include "build_info.h"
#include "codec/texts.h"
#include "host/machine.h"
#include "model/containers.h"
#include "worker/gbench.h"
#include "worker/worker.h"

#include <fnmatch.h>
#include <link.h>

static ob_variant_file *variant_files;

const ob_variant_file *ob_known_variant_files(void) {
    for (const ob_variant_file *file = variant_files ? NULL : ob_variant_files; file && file->variants;
         file++)
        arrput(variant_files, *file);
    return variant_files;
}

void ob_add_variant_file(ob_variant_file file) {
    (void)ob_known_variant_files();
    arrput(variant_files, file);
}

static bool left_out(const char *variant) {
    static const char *const patterns[] = {OB_LEFT_OUT NULL};
    for (const char *const *pattern = patterns; *pattern; pattern++)
        if (fnmatch(*pattern, variant, 0) == 0)
            return true;
    return false;
}

static ob_variant_info *describe_variants(void) {
    const ob_variant_file *files = ob_known_variant_files();
    ob_variant_info *all = NULL;
    OB_EACH(file, files) {
        for (const ob_variant *v = file->variants; v->strategy; v++) {
            const char *name = ob_intern(ob_format("%s/%s", file->backend, v->strategy).s);
            if (!left_out(name))
                arrput(all,
                       ((ob_variant_info){file->workload, name, file->backend, v->summary ? v->summary : "",
                                          v->copies_itself, v->uses_pool, v->unranked, v->solves}));
        }
    }
    return all;
}

static ob_backend_info describe_backend(const ob_backend_entry *e) {
    const char *reason = e->tried     ? e->reason
                         : e->backend ? "not opened, since none of its variants was selected"
                                      : ob_intern(ob_format("not built: %s", e->build_note).s);
    return (ob_backend_info){e->name,
                             e->backend != NULL,
                             e->usable,
                             e->for_gpu,
                             e->backend && e->backend->threaded,
                             e->usable ? ob_place_names[e->device.place] : NULL,
                             reason};
}

static ob_gpu_info describe_gpu(const ob_gpu *gpu) {
    const ob_text link = ob_format("PCIe %u.0 x%u", gpu->link_generation, gpu->link_lanes);
    return (ob_gpu_info){gpu->name,
                         gpu->capability,
                         gpu->multiprocessors,
                         (int64_t)gpu->memory_bytes,
                         (int64_t)gpu->cache_bytes,
                         *gpu->driver ? gpu->driver : "unknown",
                         gpu->link_lanes ? ob_intern(link.s) : "unknown"};
}

static int note_libomptarget(struct dl_phdr_info *library, size_t size, void *machine) {
    (void)size;
    const char *name = ob_base_name(library->dlpi_name);
    if (strncmp(name, "libomptarget.", strlen("libomptarget.")) == 0)
        ((ob_machine *)machine)->libomptarget = ob_intern(name);
    return 0;
}

void ob_worker_describe(ob_reply *reply) {
    static const char *const builds[][3] = {{"c", OB_C_COMPILER, OB_C_FLAGS},
                                            {"omp-target", OB_OMP_TARGET_COMPILER, OB_OMP_TARGET_FLAGS},
                                            {"cuda", OB_CUDA_COMPILER, OB_CUDA_FLAGS}};
    ob_machine *m = &reply->machine;
    *m = (ob_machine){OB_VERSION, ob_commit,
                      .cpu = {ob_machine_cpu_name(), ob_machine_cores(), ob_machine_threads(),
                              (int64_t)ob_host_cache_bytes()},
                      .allowed_cores = ob_machine_cores_used(ob_machine_cpus()),
                      .clock_scales = ob_gbench_clock_scales()};
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        ob_set_pair(&m->compilers, builds[i][0], builds[i][1]);
        ob_set_pair(&m->flags, builds[i][0], builds[i][2]);
    }
    for (const ob_backend_entry *e = ob_backends; e < ob_backends + OB_BACKEND_COUNT; e++) {
        arrput(m->backends, describe_backend(e));
        if (!m->gpu.name && ob_backend_gpu(e))
            m->gpu = describe_gpu(ob_backend_gpu(e));
    }
    (void)dl_iterate_phdr(note_libomptarget, m);
    reply->benchmark_context = ob_benchmark_context(ob_gbench_empty_report());
    reply->variants = describe_variants();
}
