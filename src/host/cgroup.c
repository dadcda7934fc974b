#include "host/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The number in word `word` after `key`. "max", a missing key and a missing file all give NaN.
static double read_number(const char *path, const char *key, int word) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    double value = NAN;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *end = line + strlen(key);
        for (int i = 0; i <= word; i++) {
            const char *start = end;
            const double parsed = strtod(start, &end);
            value = end == start ? NAN : parsed;
        }
        break;
    }
    (void)fclose(file);
    return value;
}

double ob_keyed_number(const char *path, const char *key) {
    return read_number(path, key, 0);
}

static double group_number(const char *folder, const char *name, const char *key, int word) {
    char path[PATH_MAX + 64];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return read_number(path, key, word);
}

static double group_cpus(const char *folder, bool version2) {
    if (version2)
        return group_number(folder, "cpu.max", "", 0) / group_number(folder, "cpu.max", "", 1);
    const double quota = group_number(folder, "cpu.cfs_quota_us", "", 0);
    return quota > 0 ? quota / group_number(folder, "cpu.cfs_period_us", "", 0) : NAN;
}

// Cached files count as used, but the kernel gives them up on demand.
static double group_free_bytes(const char *folder, bool version2) {
    const double limit = group_number(folder, version2 ? "memory.max" : "memory.limit_in_bytes", "", 0);
    const double used = group_number(folder, "memory.stat", version2 ? "anon " : "total_rss ", 0);
    return isnan(used) ? limit : limit - used;
}

static double tightest(const char *root, const char *controller, double (*limit)(const char *, bool)) {
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
    FILE *file = fopen(folder, "re");
    if (!file)
        return INFINITY;
    double least = INFINITY;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        // Each line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controllers.
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (!group || (*controllers && !strstr(controllers, controller)))
            continue;
        for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
            *cut = '\0';
            (void)snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group);
            least = fmin(least, limit(folder, !*controllers));
        }
    }
    (void)fclose(file);
    return least;
}

double ob_cgroup_cpus(const char *root) {
    return tightest(root, "cpu", group_cpus);
}

double ob_cgroup_free_bytes(const char *root) {
    return tightest(root, "memory", group_free_bytes);
}
