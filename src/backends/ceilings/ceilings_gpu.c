// The GPU's and the link's ceilings are the best that either backend reaches. Launches and pageable copies
// are recorded for each.
#include "backends/ceilings/gauges_json.h"

#include "backend_info.h"
#include "backends/ceilings/gauges.h"
#include "backends/nvidia.h"
#include "backends/staging.h"
#include "host/machine.h"
#include "host/pool.h"

#include <stdlib.h>
#include <string.h>

#pragma weak ob_cuda_gauges
#pragma weak ob_omp_target_gauges

enum { QUEUED = 200, CHAIN_THREADS = 1 << 20 };

typedef struct job {
    const ob_offload *offload;
    const ob_gauges *gauges;
    void *device[3], *pinned, *pageable;
    size_t bytes, link_bytes; // of each device array, and of each host one
    ob_staging staging;

    void *host; // the side of the copy being measured
    ob_direction direction;
    bool staged;
    ob_status both[2];
} job;

static ob_status launch_and_wait(void *argument) {
    const job *j = argument;
    j->gauges->empty();
    return j->offload->synchronise();
}

static ob_status launch_queue(void *argument) {
    const job *j = argument;
    for (int i = 0; i < QUEUED; i++)
        j->gauges->empty();
    return j->offload->synchronise();
}

static ob_status copy(void *argument) {
    const job *j = argument;
    j->gauges->copy(j->device[0], j->device[1], j->bytes / sizeof(ob_float4));
    return j->offload->synchronise();
}

static ob_status runtime_copy(void *argument) {
    const job *j = argument;
    OB_TRY(j->offload->copy(j->device[0], j->device[1], j->bytes, OB_WITHIN_DEVICE));
    return j->offload->synchronise();
}

static ob_status triad(void *argument) {
    const job *j = argument;
    j->gauges->triad(j->device[0], j->device[1], j->device[2], j->bytes / sizeof(ob_float4));
    return j->offload->synchronise();
}

static ob_status multiply_add(void *argument) {
    const job *j = argument;
    j->gauges->multiply_add(j->device[0], CHAIN_THREADS);
    return j->offload->synchronise();
}

static ob_status cross_link(void *argument) {
    const job *j = argument;
    void *to = j->direction == OB_TO_DEVICE ? j->device[0] : j->host;
    const void *from = j->direction == OB_TO_DEVICE ? j->host : j->device[1];
    return j->staged ? ob_staged_copy(&j->staging, to, from, j->link_bytes, j->direction)
                     : j->offload->copy(to, from, j->link_bytes, j->direction);
}

static void cross_one_way(void *argument, int thread, int threads) {
    (void)threads;
    job *j = argument;
    const size_t half = j->link_bytes / 2;
    j->both[thread] = thread ? j->offload->copy(j->device[0], j->pinned, half, OB_TO_DEVICE)
                             : j->offload->copy((char *)j->pinned + half, j->device[1], half, OB_TO_HOST);
}

static ob_status cross_both_ways(void *argument) {
    job *j = argument;
    ob_pool_run(cross_one_way, j);
    return j->both[0] == OB_OK && j->both[1] == OB_OK ? OB_OK : ob_fail(OB_FAILED, "a two-way copy failed");
}

static ob_status measure_copies(job *j, void *host, bool staged, json_t *section, const char *in_key,
                                const char *out_key) {
    j->host = host;
    j->staged = staged;
    j->direction = OB_TO_DEVICE;
    OB_TRY(ob_probe_rate(cross_link, j, 3, (double)j->link_bytes, section, in_key));
    j->direction = OB_TO_HOST;
    return ob_probe_rate(cross_link, j, 3, (double)j->link_bytes, section, out_key);
}

static ob_status measure_device(job *j, json_t *gpu, json_t *own) {
    const double bytes = (double)j->bytes;
    double launch_s = 0, queue_s = 0;
    OB_TRY(ob_probe_rate(copy, j, 11, 2 * bytes, gpu, "copy_gbs"));
    OB_TRY(ob_probe_rate(runtime_copy, j, 11, 2 * bytes, gpu, "copy_gbs"));
    OB_TRY(ob_probe_rate(triad, j, 11, 3 * bytes, gpu, "triad_gbs"));
    OB_TRY(ob_probe_rate(multiply_add, j, 11, 2.0 * OB_GAUGE_CHAINS * OB_GAUGE_ROUNDS * CHAIN_THREADS, gpu,
                         "gflops"));
    OB_TRY(ob_probe_time(launch_and_wait, j, 255, &launch_s));
    OB_TRY(ob_probe_time(launch_queue, j, 5, &queue_s));
    json_object_set_new(own, "launch_s", ob_json_figure(launch_s));
    json_object_set_new(own, "queued_launch_s", ob_json_figure(queue_s / QUEUED));
    return OB_OK;
}

static ob_status measure(job *j, int threads, json_t *ceilings, json_t *own) {
    json_t *link = ob_json_section(ceilings, "link");
    for (int i = 0; i < 3; i++) {
        OB_TRY(j->offload->allocate(j->bytes, &j->device[i]));
        OB_TRY(j->offload->fill(j->device[i], (unsigned char)(0x3D + i), j->bytes));
    }
    OB_TRY(ob_host_allocate(j->link_bytes, "measuring the link", &j->pageable));
    const double start_s = ob_now_s();
    OB_TRY(j->offload->allocate_pinned(j->link_bytes, &j->pinned));
    json_object_set_new(own, "pin_gbs",
                        ob_json_figure(1e-9 * (double)j->link_bytes / (ob_now_s() - start_s)));
    OB_TRY(ob_staging_open(&j->staging, j->offload, j->link_bytes, threads));

    OB_TRY(ob_pool_wake(threads));
    ob_transfer_job touch = {.to = j->pageable, .byte = 0x3D, .bytes = j->link_bytes};
    ob_pool_run(ob_copy_share, &touch);
    OB_TRY(measure_copies(j, j->pageable, true, own, "staged_in_gbs", "staged_out_gbs"));
    OB_TRY(ob_pool_wake(1));
    OB_TRY(measure_copies(j, j->pageable, false, own, "direct_in_gbs", "direct_out_gbs"));
    OB_TRY(measure_copies(j, j->pinned, false, link, "in_gbs", "out_gbs"));
    OB_TRY(measure_device(j, ob_json_section(ceilings, "gpu"), own));
    OB_TRY(ob_pool_wake(2));
    return ob_probe_rate(cross_both_ways, j, 3, (double)j->link_bytes, link, "both_gbs");
}

static ob_status release(job *j) {
    free(j->pageable);
    OB_TRY(ob_pool_rest());
    OB_TRY(ob_staging_close(&j->staging));
    for (int i = 0; i < 3 && j->device[i]; i++)
        OB_TRY(j->offload->release(j->device[i]));
    return j->pinned ? j->offload->release_pinned(j->pinned) : OB_OK;
}

ob_status ob_measure_gpu(const ob_backend_entry *entry, int threads, json_t *ceilings) {
    job j = {.offload = entry->backend->offload, .bytes = 1 << 30};
    j.gauges = strcmp(entry->name, "cuda") == 0 ? &ob_cuda_gauges : &ob_omp_target_gauges;
    while (j.bytes > (32 << 20) && (ob_nvidia_require(4 * j.bytes, "measuring the GPU") != OB_OK ||
                                    ob_host_require(2 * j.bytes, "measuring the link") != OB_OK))
        j.bytes /= 2;
    j.link_bytes = j.bytes / 2;
    const ob_status status =
        measure(&j, threads, ceilings, ob_json_section(ob_json_section(ceilings, "backends"), entry->name));
    const ob_status released = release(&j);
    return status == OB_OK ? released : status;
}
