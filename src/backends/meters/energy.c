#include "backends/meters/energy.h"

#include "backends/nvidia.h"
#include "host/cgroup.h"
#include "host/machine.h"
#include "host/text.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ZONES = 64 };

// A spell ends after this many times the time that its runs should have.
static const double longest_factor = 4;

// Below this share of the time, the resets are taken to draw what the runs do.
static const double negligible_share = 0.05;

// In joules; NaN for a counter that can't be read.
typedef struct reading {
    double zones[MOST_ZONES], ranges[MOST_ZONES]; // a zone's counter starts again from 0 at its range
    int zone_count;
    double gpu;
} reading;

typedef struct spell {
    double cpu_joules, gpu_joules; // NaN if unknown
    double total_s, runs_s;
} spell;

// A package's zone has its cores in it, but not its memory.
static bool is_counted(const char *zone) {
    char name[16] = "";
    FILE *file = fopen(ob_format("%s/name", zone).s, "re");
    if (!file)
        return false;
    const bool named = fgets(name, sizeof name, file) != NULL;
    (void)fclose(file); // only read from
    return named && (strncmp(name, "package-", strlen("package-")) == 0 || strcmp(name, "dram\n") == 0);
}

// AMD's zones go by Intel's name too.
static void read_counters(const ob_metered_loop *loop, reading *r) {
    glob_t found = {0};
    r->zone_count = 0;
    r->gpu = loop->on_gpu ? ob_nvidia_joules() : NAN;
    const bool any =
        glob(ob_format("%s/sys/class/powercap/intel-rapl:*", loop->root).s, 0, NULL, &found) == 0;
    for (size_t i = 0; any && i < found.gl_pathc && r->zone_count < MOST_ZONES; i++) {
        const char *zone = found.gl_pathv[i];
        if (!is_counted(zone))
            continue;
        r->zones[r->zone_count] = 1e-6 * ob_keyed_number(ob_format("%s/energy_uj", zone).s, "");
        r->ranges[r->zone_count++] = 1e-6 * ob_keyed_number(ob_format("%s/max_energy_range_uj", zone).s, "");
    }
    globfree(&found);
}

static double cpu_joules_between(const reading *before, const reading *after) {
    double joules = before->zone_count > 0 && before->zone_count == after->zone_count ? 0 : NAN;
    for (int i = 0; i < before->zone_count && !isnan(joules); i++)
        joules +=
            after->zones[i] - before->zones[i] + (after->zones[i] < before->zones[i] ? before->ranges[i] : 0);
    return joules;
}

// Until the runs have taken `run_s`, or all of it `most_s`. With no `run_s` there are only resets.
static ob_status meter_spell(const ob_metered_loop *loop, double run_s, double most_s, spell *s) {
    reading before, after;
    read_counters(loop, &before);
    const double start_s = ob_now_s();
    *s = (spell){0};
    while (s->total_s < most_s && (run_s == 0 || s->runs_s < run_s)) {
        OB_TRY(loop->reset(loop->argument));
        const double reset_s = ob_now_s();
        if (run_s > 0)
            OB_TRY(loop->run(loop->argument));
        const double now_s = ob_now_s();
        s->runs_s += now_s - reset_s;
        s->total_s = now_s - start_s;
    }
    read_counters(loop, &after);
    s->cpu_joules = cpu_joules_between(&before, &after);
    s->gpu_joules = after.gpu - before.gpu;
    return OB_OK;
}

// A counter that stands still, as in some virtual machines, measures nothing.
static double runs_watts(const spell *both, double joules, double reset_watts) {
    const double watts = (joules - reset_watts * (both->total_s - both->runs_s)) / both->runs_s;
    return watts > 0 ? watts : 0;
}

// The counters move too seldom to be read round each run. So the runs are metered together with their resets,
// and then the resets alone. A short spell comes first, in which the clocks rise.
ob_status ob_meter_power(const ob_metered_loop *loop, double *cpu_watts, double *gpu_watts) {
    reading now;
    spell both, resets;
    *cpu_watts = *gpu_watts = 0;
    read_counters(loop, &now);
    if (isnan(now.gpu) && isnan(cpu_joules_between(&now, &now)))
        return OB_OK;
    OB_TRY(meter_spell(loop, INFINITY, loop->run_s / 8, &both));
    OB_TRY(meter_spell(loop, loop->run_s, longest_factor * loop->run_s, &both));
    if (both.runs_s < loop->run_s / 2)
        return OB_OK;
    const double resets_s = both.total_s - both.runs_s;
    resets = both;
    if (resets_s > negligible_share * both.total_s)
        OB_TRY(meter_spell(loop, 0, fmax(resets_s, loop->run_s / 2), &resets));
    *cpu_watts = runs_watts(&both, both.cpu_joules, resets.cpu_joules / resets.total_s);
    *gpu_watts = runs_watts(&both, both.gpu_joules, resets.gpu_joules / resets.total_s);
    return OB_OK;
}
