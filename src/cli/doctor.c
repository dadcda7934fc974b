// offbench doctor
#include "cli/cli.h"

#include "build_info.h"
#include "host/machine.h"
#include "measure/ceilings.h"

#include <stdio.h>

static void print_machine(const ob_machine *m, int threads) {
    printf("offbench %s (%s), built with %s\n\n", OB_VERSION, ob_commit, OB_C_COMPILER);
    ob_print_line("CPU  %s: %d threads on %d of %d cores, %.0f MiB of cache", m->cpu.name, threads,
                  ob_machine_cores_used(threads), m->cpu.cores, (double)m->cpu.cache_bytes / 0x1p20);
    if (m->gpu.name)
        ob_print_line("GPU  %s: sm_%d, %.0f GiB, driver %s, link %s", m->gpu.name, m->gpu.capability,
                      (double)m->gpu.memory_bytes / 0x1p30, m->gpu.driver, m->gpu.link);
    else
        printf("GPU  none\n");
    if (m->clock_scales)
        printf("     The CPU's clock scales with its load, which widens the intervals; the performance "
               "governor stops that.\n");

    printf("\nBackends\n");
    OB_EACH(b, m->backends) {
        if (b->usable)
            ob_print_line("  %-12sruns on %s%s%s", b->name, b->device_name, *b->reason ? "; " : "",
                          b->reason);
        else
            ob_print_line("  %-12s%s", b->name, b->reason);
    }
    static const char *const formats[][2] = {{".npy", "yes"}, OB_FORMATS};
    printf("\nFiles\n");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        printf("  %-12s%s\n", formats[i][0], formats[i][1]);
}

// A time, or a rate in thousands of millions.
static ob_text figure_of(const ob_machine *m, ob_ceiling_kind kind, const char *owner, int threads) {
    const double value = ob_ceiling_at_largest(m, kind, owner, threads);
    return value == 0                 ? ob_format("unknown")
           : ob_ceiling_is_time(kind) ? ob_seconds_text(value)
                                      : ob_figure_text(1e-9 * value);
}

static void print_rates(const ob_machine *m, const char *title, const char *owner, int threads) {
    printf("  %-12scopy %s GB/s, triad %s GB/s, multiply-add %s GFLOP/s in float32 and %s in float64\n",
           title, figure_of(m, OB_COPY_BANDWIDTH, owner, threads).s,
           figure_of(m, OB_TRIAD_BANDWIDTH, owner, threads).s,
           figure_of(m, OB_FLOAT32_RATE, owner, threads).s, figure_of(m, OB_FLOAT64_RATE, owner, threads).s);
}

static void print_backend(const ob_machine *m, const ob_backend_info *b, int threads) {
    const int own = b->for_gpu ? 0 : threads;
    printf("  %-12slaunch and wait %s, barrier %s", b->name, figure_of(m, OB_LAUNCH_TIME, b->name, own).s,
           figure_of(m, OB_BARRIER_TIME, b->name, own).s);
    if (b->for_gpu)
        printf(", queued launch %s\n  %-12spageable in and out: direct %s and %s, staged %s and %s GB/s",
               figure_of(m, OB_QUEUED_LAUNCH_TIME, b->name, 0).s, "",
               figure_of(m, OB_DIRECT_IN, b->name, 0).s, figure_of(m, OB_DIRECT_OUT, b->name, 0).s,
               figure_of(m, OB_STAGED_IN, b->name, threads).s,
               figure_of(m, OB_STAGED_OUT, b->name, threads).s);
    printf("\n");
}

static void print_ceilings(ob_session *session) {
    ob_machine *m = &session->described.machine;
    bool with_gpu = false;
    OB_EACH(b, m->backends) {
        with_gpu |= ob_device_of(b) == OB_ON_GPU;
    }
    ob_measure_main_ceilings(session, with_gpu, true, m);
    printf("\nCeilings\n");
    print_rates(m, "CPU", OB_CPU_OWNER, session->threads);
    print_rates(m, "one thread", OB_CPU_OWNER, 1);
    if (with_gpu) {
        print_rates(m, "GPU", OB_GPU_OWNER, 0);
        printf("  %-12spinned: in %s, out %s, both at once %s GB/s\n", "link",
               figure_of(m, OB_LINK_IN, OB_GPU_OWNER, 0).s, figure_of(m, OB_LINK_OUT, OB_GPU_OWNER, 0).s,
               figure_of(m, OB_LINK_BOTH, OB_GPU_OWNER, 0).s);
    }
    OB_EACH(b, m->backends) {
        if (b->usable && (b->threaded || ob_device_of(b) == OB_ON_GPU))
            print_backend(m, b, session->threads);
    }
    printf("  %-12s%s\n", "start-up", ob_seconds_text(session->startup_s).s);
}

ob_status ob_doctor_command(ob_options *options) {
    ob_value threads = ob_count_value(ob_machine_threads());
    const char *given = ob_pair_text(options->selection.set, "threads");
    if (given)
        OB_TRY(ob_param_parse(&ob_threads_param, given, &threads));
    ob_session session = {options, (int)threads.count};
    const ob_status status = ob_session_open(&session);
    if (status == OB_OK) {
        print_machine(&session.described.machine, session.threads);
        print_ceilings(&session);
    }
    ob_session_close(&session);
    return status;
}
