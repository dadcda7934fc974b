// Limits from a made-up tree of control groups.
#include "host/cgroup.h"
#include "host/text.h"

#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

static void put(const char *root, const char *name, const char *content) {
    ob_text path = ob_format("%s/%s", root, name);
    for (char *slash = path.s; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path.s, 0700);
    }
    FILE *file = fopen(path.s, "we");
    assert_true(file && (fputs(content, file) >= 0) + (fclose(file) == 0) == 2);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void the_tightest_group_limits(void **state) {
    (void)state;
    char root[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    assert_true(isinf(ob_cgroup_cpus(root)));

    put(root, "proc/self/cgroup", "0::/slurm/job\n");
    put(root, "sys/fs/cgroup/slurm/job/cpu.max", "max 100000\n");
    put(root, "sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
    put(root, "sys/fs/cgroup/slurm/memory.max", "max\n");
    put(root, "sys/fs/cgroup/slurm/job/memory.max", "5000\n");
    put(root, "sys/fs/cgroup/slurm/job/memory.stat", "anon 1000\nfile 3000\nanon_thp 7\n");
    assert_true(ob_cgroup_cpus(root) == 2.5);
    assert_true(ob_cgroup_free_bytes(root) == 4000);

    put(root, "proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n");
    put(root, "sys/fs/cgroup/cpu,cpuacct/docker/1/cpu.cfs_quota_us", "-1\n");
    put(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    put(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    assert_true(ob_cgroup_cpus(root) == 4);
    assert_true(ob_cgroup_free_bytes(root) == 9000);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_group_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
