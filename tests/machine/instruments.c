// Prints what a backend's ceilings and meters read, without the harness.
//
// Usage: machine-instruments followed by
//   open BACKEND GPU                       the device, and what a worker sees of the machine
//   ceilings BACKEND THREADS BYTES...      kind, bytes, value, and the seconds that measuring it took
//   meters BACKEND THREADS SECONDS COUNT   the flags of COUNT spells of spinning
//   exec GPU PROGRAM ARGUMENT...           starts a program as a worker is started
#include "backends/ceilings/ceilings.h"
#include "backends/meters/meters.h"
#include "host/machine.h"
#include "host/worker_start.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static ob_status print_device(const ob_backend_entry *entry) {
    const double start_s = ob_now_s();
    const ob_gpu *gpu = ob_backend_gpu(entry);
    const ob_status alone = ob_require_gpu_alone(entry);
    printf("usable=%d\nplace=%s\nnumber=%d\nreason=%s\ncpus=%d\nalone=%d\n", entry->usable,
           ob_place_name(entry->device.place), entry->device.number, entry->reason, ob_machine_cpus(),
           alone == OB_OK);
    if (gpu)
        printf("gpu=%s\ndriver=%s\nlanes=%u\n", gpu->name, gpu->driver, gpu->link_lanes);
    printf("describe_s=%.3g\n", ob_now_s() - start_s);
    return OB_OK;
}

static ob_status print_ceilings(const ob_backend_entry *entry, int threads, char **sizes) {
    static const char *const names[OB_CEILING_KINDS] = {
        "read",      "copy",          "triad",     "update",     "float32",  "float64",
        "launch",    "queued_launch", "barrier",   "link_in",    "link_out", "link_both",
        "direct_in", "direct_out",    "staged_in", "staged_out", "pin"};
    for (int kind = 0; kind < OB_CEILING_KINDS; kind++) {
        const bool sized =
            kind < OB_FLOAT32_RATE || (kind >= OB_LINK_IN && kind != OB_LINK_BOTH && kind != OB_PIN_RATE);
        for (char **size = sizes; *size && (sized || size == sizes); size++) {
            const double start_s = ob_now_s();
            double value = 0;
            const ob_status status =
                ob_measure_ceiling(entry, (ob_ceiling_kind)kind, threads, strtoull(*size, NULL, 10), &value);
            if (status == OB_SKIPPED)
                break;
            OB_TRY(status);
            printf("%s %s %.4g %.3g\n", names[kind], sized ? *size : "0", value, ob_now_s() - start_s);
        }
    }
    return ob_release_ceilings();
}

static void spin_until(void *end_s, int thread, int threads) {
    (void)thread, (void)threads;
    while (ob_now_s() < *(double *)end_s)
        continue;
}

static ob_status print_meters(const ob_backend_entry *entry, int threads, double spell_s, int count) {
    if (!entry->usable)
        return ob_fail(OB_UNAVAILABLE, "%s", entry->reason);
    OB_TRY(entry->backend->wake(threads));
    for (int i = 0; i < count; i++) {
        const double start_s = ob_now_s();
        ob_meters_start(entry);
        double end_s = ob_now_s() + spell_s;
        entry->backend->parallel(spin_until, &end_s);
        const ob_disturbance d = ob_meters_stop(entry);
        printf("busy=%d throttled=%d shared=%d cost_s=%.3g\n", d.busy, d.throttled, d.shared,
               ob_now_s() - start_s - spell_s);
    }
    return entry->backend->rest();
}

static ob_status run(int argc, char **argv) {
    if (argc >= 4 && strcmp(argv[1], "exec") == 0)
        return ob_exec_worker(argv[3], argv + 3, number(argv[2]));
    if (argc < 4 || ob_backend_index(argv[2]) < 0)
        return ob_fail(OB_BAD_INPUT, "the top of instruments.c has the usage");
    const bool only_open = strcmp(argv[1], "open") == 0;
    const double start_s = ob_now_s();
    OB_TRY(ob_worker_machine_open());
    const double machine_s = ob_now_s();
    const ob_backend_entry *entry =
        ob_backend_open(ob_backend_index(argv[2]), only_open ? number(argv[3]) : 0, true);
    if (only_open) {
        printf("topology_s=%.3g\nopen_s=%.3g\n", machine_s - start_s, ob_now_s() - machine_s);
        return print_device(entry);
    }
    if (argc == 6 && strcmp(argv[1], "meters") == 0)
        return print_meters(entry, number(argv[3]), strtod(argv[4], NULL), number(argv[5]));
    return print_ceilings(entry, number(argv[3]), argv + 4);
}

int main(int argc, char **argv) {
    if (run(argc, argv) == OB_OK)
        return 0;
    ob_note("%s", ob_message());
    return 1;
}
