// offbench doctor
#include "cli/cli.h"

#include "build_info.h"
#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "run/session.h"

#include <stdio.h>

static void print_machine(const ob_session *s) {
    const json_t *cpu = json_object_get(s->context, "cpu"), *gpu = json_object_get(s->context, "gpu");
    printf("offbench %s (%s), built with %s\n\n", OB_VERSION, ob_commit, OB_C_COMPILER);
    printf("CPU  %s: %d threads on %d of %d cores, %.0f MiB of cache\n", ob_text_at(cpu, "name"), s->threads,
           ob_machine_cores_used(s->threads), ob_machine_cores(), ob_real_at(cpu, "cache_bytes") / 0x1p20);
    if (json_is_object(gpu))
        printf("GPU  %s: sm_%lld, %.0f GiB, driver %s, link %s\n", ob_text_at(gpu, "name"),
               (long long)ob_count_at(gpu, "compute_capability"), ob_real_at(gpu, "memory_bytes") / 0x1p30,
               ob_text_at(gpu, "driver"), ob_text_at(gpu, "link"));
    else
        printf("GPU  none\n");
    if (ob_true_at(s->context, "cpu_scaling_enabled"))
        printf("     The CPU's clock scales with its load, which widens the intervals; the performance "
               "governor stops that.\n");

    printf("\nBackends\n");
    const char *name = NULL;
    json_t *backend = NULL;
    json_object_foreach(json_object_get(s->context, "backends"), name, backend) {
        const char *reason = ob_text_at(backend, "reason");
        if (ob_true_at(backend, "usable"))
            printf("  %-12sruns on %s%s%s\n", name, ob_text_at(backend, "device"), *reason ? "; " : "",
                   reason);
        else
            printf("  %-12s%s\n", name, reason);
    }
    static const char *const formats[][2] = {{".npy", "yes"}, OB_FORMATS};
    printf("\nFiles\n");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        printf("  %-12s%s\n", formats[i][0], formats[i][1]);
}

static void print_rates(const char *name, const json_t *rates) {
    if (rates)
        printf("  %-12scopy %s GB/s, triad %s GB/s, multiply-add %s GFLOP/s\n", name,
               ob_figure_text(ob_real_at(rates, "copy_gbs")).s,
               ob_figure_text(ob_real_at(rates, "triad_gbs")).s,
               ob_figure_text(ob_real_at(rates, "gflops")).s);
}

static void print_ceilings(const json_t *ceilings, double startup_s) {
    printf("\nCeilings\n");
    print_rates("CPU", json_object_get(ceilings, "cpu"));
    print_rates("one thread", json_object_get(ceilings, "one_thread"));
    print_rates("GPU", json_object_get(ceilings, "gpu"));
    const json_t *link = json_object_get(ceilings, "link");
    if (link)
        printf("  %-12spinned: in %.1f, out %.1f, both at once %.1f GB/s\n", "link",
               ob_real_at(link, "in_gbs"), ob_real_at(link, "out_gbs"), ob_real_at(link, "both_gbs"));
    const char *name = NULL;
    json_t *own = NULL;
    json_object_foreach(json_object_get(ceilings, "backends"), name, own) {
        printf("  %-12slaunch and wait %s", name, ob_seconds_text(ob_real_at(own, "launch_s")).s);
        if (json_object_get(own, "direct_in_gbs"))
            printf("; pageable in and out: direct %.1f and %.1f, staged %.1f and %.1f GB/s",
                   ob_real_at(own, "direct_in_gbs"), ob_real_at(own, "direct_out_gbs"),
                   ob_real_at(own, "staged_in_gbs"), ob_real_at(own, "staged_out_gbs"));
        printf("\n");
    }
    printf("  %-12s%s\n", "start-up", ob_seconds_text(startup_s).s);
}

ob_status ob_doctor_command(ob_options *options) {
    json_auto_t *threads = NULL;
    json_auto_t *ceilings = NULL;
    const char *given =
        json_string_value(json_object_get(json_object_get(options->selection, "set"), "threads"));
    if (given)
        OB_TRY(ob_param_parse(&ob_threads_param, given, &threads));
    ob_session session;
    ob_status status =
        ob_session_open(&session, options, given ? (int)json_integer_value(threads) : ob_machine_threads());
    if (status == OB_OK) {
        print_machine(&session);
        status = ob_session_ceilings(&session, true, &ceilings);
    }
    if (status == OB_OK)
        print_ceilings(ceilings, session.startup_s);
    ob_session_close(&session);
    return status;
}
