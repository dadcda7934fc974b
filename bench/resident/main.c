// Times a step of a resident kernel, barrier included, beside a launch for each step, and prints CSV. The
// times are medians of whole chains divided by their steps, so they include the launch.
//
// Usage: offbench-resident
// Exit 1 if a result is wrong, or if a step with one team on each multiprocessor takes over 2 µs; 3 without a
// GPU.
#include "steps.h"

#include "backends/backends.h"
#include "host/machine.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 2000, RUNS = 9 };
static const double target_s = 2e-6;

typedef struct contender {
    const char *backend;
    ob_status (*launch)(ob_run *run, chain c);
} contender;

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Every word is checked, which also shows that no team ran ahead.
static ob_status time_step(contender who, chain c, uint32_t *host, double *step_s) {
    const ob_backend_entry *entry = ob_backend_named(who.backend);
    const ob_offload *offload = entry->backend->offload;
    const size_t count = (size_t)c.teams * TEAM;
    ob_run run = {.device = entry->device.number};
    double seconds[RUNS];
    for (int i = 0; i < RUNS; i++) {
        OB_TRY(offload->fill(c.words, 0, 2 * count * sizeof *host));
        OB_TRY(offload->synchronise());
        const double start_s = ob_now_s();
        OB_TRY(who.launch(&run, c));
        OB_TRY(offload->synchronise());
        seconds[i] = ob_now_s() - start_s;
        OB_TRY(offload->copy(host, c.words, count * sizeof *host, OB_TO_HOST));
        for (size_t word = 0; word < count; word++)
            if (host[word] != STEPS)
                return ob_fail(OB_WRONG, "%s: word %zu is %u after %d steps", who.backend, word, host[word],
                               STEPS);
    }
    qsort(seconds, RUNS, sizeof *seconds, by_value);
    *step_s = seconds[RUNS / 2] / STEPS;
    return OB_OK;
}

static ob_status race(contender who, int multiprocessors, uint32_t *device, uint32_t *host, bool *met) {
    for (int each = 1; each <= MOST_TEAMS_EACH; each *= 2) {
        const int teams = each * multiprocessors;
        double resident_s = 0, launched_s = 0;
        OB_TRY(time_step(who, (chain){device, teams, STEPS, true}, host, &resident_s));
        OB_TRY(time_step(who, (chain){device, teams, STEPS, false}, host, &launched_s));
        if (printf("%s,%d,%.3f,%.3f\n", who.backend, teams, resident_s * 1e6, launched_s * 1e6) < 0)
            return ob_fail(OB_FAILED, "can't write the results");
        *met &= each > 1 || resident_s <= target_s;
    }
    return OB_OK;
}

static ob_status measure(contender who, bool *met) {
    const ob_backend_entry *entry = ob_backend_named(who.backend);
    if (!ob_backend_on_gpu(entry))
        return ob_fail(OB_UNAVAILABLE, "%s: %s", who.backend, entry->reason);
    const int multiprocessors = ob_backend_multiprocessors(entry);
    const size_t bytes = (size_t)multiprocessors * MOST_TEAMS_EACH * TEAM * 2 * sizeof(uint32_t);
    void *device = NULL, *host = NULL;
    OB_TRY(entry->backend->offload->allocate(bytes, &device));
    ob_status status = ob_host_allocate(bytes, "the words", &host);
    if (status == OB_OK)
        status = race(who, multiprocessors, device, host, met);
    free(host);
    const ob_status released = entry->backend->offload->release(device);
    return status == OB_OK ? released : status;
}

int main(void) {
    const contender all[] = {{"cuda", chain_on_cuda}, {"omp-target", chain_on_omp_target}};
    bool met = true;
    ob_backends_open(0, true);
    ob_status status = puts("backend,teams,resident_step_us,launched_step_us") < 0 ? OB_FAILED : OB_OK;
    for (size_t i = 0; i < sizeof all / sizeof *all && status == OB_OK; i++)
        status = measure(all[i], &met);
    if (status == OB_OK && !met)
        status = ob_fail(OB_FAILED, "a resident step takes over %g µs", target_s * 1e6);
    if (status != OB_OK)
        (void)fprintf(stderr, "offbench-resident: %s\n", ob_message());
    return status == OB_UNAVAILABLE ? 3 : status != OB_OK;
}
