#include "backends/ceilings/gauges_json.h"

#include "analysis/statistics.h"
#include "core/json.h"
#include "host/machine.h"

ob_status ob_probe_time(ob_probe *probe, void *argument, int runs, double *median_s) {
    double times_s[256];
    for (int run = 0; run <= runs; run++) {
        const double start_s = ob_now_s();
        OB_TRY(probe(argument));
        times_s[run] = ob_now_s() - start_s;
    }
    *median_s = ob_estimate_median(times_s + 1, (size_t)runs).value;
    return OB_OK;
}

ob_status ob_probe_rate(ob_probe *probe, void *argument, int runs, double amount, json_t *section,
                        const char *key) {
    for (int run = 0; run <= runs; run++) {
        const double start_s = ob_now_s();
        OB_TRY(probe(argument));
        const double rate = 1e-9 * amount / (ob_now_s() - start_s);
        if (run > 0 && rate > ob_real_at(section, key))
            json_object_set_new(section, key, ob_json_figure(rate));
    }
    return OB_OK;
}

ob_status ob_measure_ceilings(int threads, bool with_gpu, json_t *reply) {
    json_t *ceilings = ob_json_section(reply, "ceilings");
    OB_TRY(ob_measure_cpu(threads, ceilings));
    for (int i = 0; with_gpu && i < OB_BACKEND_COUNT; i++)
        if (ob_backend_on_gpu(&ob_backends[i]))
            OB_TRY(ob_measure_gpu(&ob_backends[i], threads, ceilings));
    return OB_OK;
}
