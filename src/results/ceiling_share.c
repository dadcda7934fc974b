#include "results/ceiling_share.h"

#include "core/json.h"
#include "host/text.h"

#include <math.h>

static double bandwidth(const json_t *section) {
    return 1e9 * fmax(ob_real_at(section, "copy_gbs"), ob_real_at(section, "triad_gbs"));
}

const json_t *ob_backend_ceilings(const json_t *record, const json_t *ceilings) {
    const char *variant = ob_text_at(record, "variant");
    return json_object_get(json_object_get(ceilings, "backends"),
                           ob_format("%.*s", (int)strcspn(variant, "/"), variant).s);
}

ob_limits ob_record_limits(const json_t *record, const json_t *ceilings) {
    const json_t *own = ob_backend_ceilings(record, ceilings);
    const double launch_s = ob_real_at(own, "launch_s");
    if (ob_is(record, "device", "gpu")) {
        const json_t *gpu = json_object_get(ceilings, "gpu"), *link = json_object_get(ceilings, "link");
        return (ob_limits){1e9 * ob_real_at(link, "in_gbs"),
                           1e9 * ob_real_at(link, "out_gbs"),
                           bandwidth(gpu),
                           1e9 * ob_real_at(gpu, "gflops"),
                           launch_s,
                           ob_real_at(own, "queued_launch_s"),
                           1e9 * ob_real_at(link, "both_gbs")};
    }
    // Fewer threads than were measured reach at most as many times what one does.
    const json_t *all = json_object_get(ceilings, "cpu"), *one = json_object_get(ceilings, "one_thread");
    const double threads = ob_real_at(json_object_get(record, "params"), "threads");
    const bool fewer = threads < ob_real_at(all, "threads");
    return (ob_limits){
        .memory = fmin(bandwidth(all), fewer ? threads * bandwidth(one) : INFINITY),
        .flops =
            1e9 * fmin(ob_real_at(all, "gflops"), fewer ? threads * ob_real_at(one, "gflops") : INFINITY),
        .launch_s = launch_s,
        .queued_launch_s = launch_s,
    };
}

ob_demand ob_record_demand(const json_t *record) {
    const json_t *counts = json_object_get(record, "counts"), *phases = json_object_get(record, "phases_s");
    // The phases are means. Scaling them to the median keeps an outlier out of the share.
    const double copy_s = ob_real_at(phases, "copy_in") + ob_real_at(phases, "copy_out");
    const double work_s = ob_real_at(phases, "convert") + ob_real_at(phases, "compute");
    const double scale = ob_real_at(record, "median_s") / (copy_s + work_s);
    return (ob_demand){
        .bytes_in = ob_real_at(counts, "bytes_in"),
        .bytes_out = ob_real_at(counts, "bytes_out"),
        .memory_bytes = ob_real_at(counts, "bytes_moved"),
        .flops = ob_real_at(counts, "flops"),
        .launches = ob_real_at(counts, "launches"),
        .waits = ob_real_at(counts, "waits"),
        .copy_s = copy_s * scale,
        .work_s = work_s * scale,
    };
}

void ob_add_ceiling_share(json_t *record, const json_t *context, const json_t *finished) {
    const json_t *counts = json_object_get(record, "counts");
    const double median_s = ob_real_at(record, "median_s");
    const json_t *processor = json_object_get(context, ob_is(record, "device", "gpu") ? "gpu" : "cpu");
    const bool in_cache = ob_real_at(finished, "working_bytes") <= ob_real_at(processor, "cache_bytes");

    json_object_set_new(record, "items_per_s", ob_json_figure(ob_real_at(counts, "items") / median_s));
    json_t *flags = json_array();
    json_object_set_new(record, "flags", flags);
    if (in_cache)
        json_array_append_new(flags, json_string("in-cache"));
    if (ob_true_at(finished, "throttled"))
        json_array_append_new(flags, json_string("throttled"));
    if (ob_true_at(finished, "busy"))
        json_array_append_new(flags, json_string("busy"));
    if (ob_is(record, "device", "host-offload"))
        return;

    ob_demand demand = ob_record_demand(record);
    demand.in_cache = in_cache;
    const ob_limits limits = ob_record_limits(record, json_object_get(context, "ceilings"));
    const ob_bound bound = ob_find_bound(&demand, &limits);
    json_object_set_new(record, "bound_by", json_string(bound.by));
    json_object_set_new(record, "ceiling_share", ob_json_figure(bound.share));
}
