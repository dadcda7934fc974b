#include "host/machine.h"

#include "host/cgroup.h"

#include <errno.h>
#include <hwloc.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static struct {
    cpu_set_t mask;
    int order[CPU_SETSIZE]; // thread number to CPU
    int cpus, threads;
    int cores, allowed_cores;
    size_t cache_bytes;
    char name[128];
    atomic_bool never_binds;
} machine;

static double clock_s(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now); // fails only for a clock that doesn't exist
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double ob_now_s(void) {
    return clock_s(CLOCK_MONOTONIC);
}

// The `rank`th CPU of `object` that is in the mask, or -1.
static int allowed_cpu(hwloc_obj_t object, int rank) {
    for (int cpu = hwloc_bitmap_first(object->cpuset); cpu >= 0 && cpu < CPU_SETSIZE;
         cpu = hwloc_bitmap_next(object->cpuset, cpu))
        if (CPU_ISSET((size_t)cpu, &machine.mask) && rank-- == 0)
            return cpu;
    return -1;
}

static void order_cpus(hwloc_topology_t topology) {
    const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    machine.cores = (int)hwloc_get_nbobjs_by_depth(topology, depth);
    for (int rank = 0, before = -1; machine.cpus > before; rank++) {
        before = machine.cpus;
        for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_by_depth(topology, depth, core));) {
            const int cpu = allowed_cpu(core, rank);
            if (cpu >= 0)
                machine.order[machine.cpus++] = cpu;
        }
        if (rank == 0)
            machine.allowed_cores = machine.cpus;
    }
}

static void measure_cache(hwloc_topology_t topology) {
    const hwloc_obj_type_t levels[] = {HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE};
    for (size_t i = 0; i < 2 && machine.cache_bytes == 0; i++)
        for (hwloc_obj_t cache = NULL; (cache = hwloc_get_next_obj_by_type(topology, levels[i], cache));)
            if (allowed_cpu(cache, 0) >= 0)
                machine.cache_bytes += cache->attr->cache.size;
}

// Null in a program without OpenMP.
__attribute__((weak)) int omp_get_num_places(void);
__attribute__((weak)) int omp_get_place_num_procs(int place);
__attribute__((weak)) void omp_get_place_proc_ids(int place, int *ids);

// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds a library's caller to the first of its places, and the
// program's CPUs are those of them all.
static void add_openmp_places(void) {
    if (!omp_get_num_places ||
        !(getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY")))
        return;
    int ids[CPU_SETSIZE];
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)ids[i], &machine.mask);
    }
}

ob_status ob_machine_open(void) {
    if (machine.cpus)
        return OB_OK;
    if (sched_getaffinity(0, sizeof machine.mask, &machine.mask) != 0)
        return ob_fail(OB_FAILED, "can't read the CPU affinity mask: %s", strerror(errno));
    add_openmp_places();
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0)
        return ob_fail(OB_FAILED, "can't start hwloc: %s", strerror(errno));
    if (hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) == 0 &&
        hwloc_topology_load(topology) == 0) {
        order_cpus(topology);
        measure_cache(topology);
        hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
        const char *name = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
        (void)snprintf(machine.name, sizeof machine.name, "%s", name ? name : "unknown CPU");
    }
    hwloc_topology_destroy(topology);
    if (!machine.cpus)
        return ob_fail(OB_FAILED, "hwloc finds none of this process's CPUs");
    machine.threads = (int)fmax(1, fmin(machine.cpus, floor(ob_cgroup_cpus(""))));
    return OB_OK;
}

int ob_machine_cpus(void) {
    return machine.cpus;
}

int ob_machine_threads(void) {
    return machine.threads;
}

int ob_machine_cores(void) {
    return machine.cores;
}

int ob_machine_cores_used(int threads) {
    return threads < machine.allowed_cores ? threads : machine.allowed_cores;
}

const char *ob_machine_cpu_name(void) {
    return machine.name;
}

size_t ob_host_cache_bytes(void) {
    return machine.cache_bytes;
}

void ob_machine_never_bind(void) {
    atomic_store(&machine.never_binds, true);
}

static ob_status set_affinity(const cpu_set_t *mask) {
    if (sched_setaffinity(0, sizeof *mask, mask) != 0)
        return ob_fail(OB_FAILED, "can't bind a thread: %s", strerror(errno));
    return OB_OK;
}

int ob_machine_cpu_of(int thread) {
    return machine.order[thread % machine.cpus];
}

ob_status ob_machine_bind(int thread) {
    // A new thread inherits its creator's mask, which may be one CPU.
    if (atomic_load(&machine.never_binds))
        return thread == 0 ? OB_OK : set_affinity(&machine.mask);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)ob_machine_cpu_of(thread), &one);
    return set_affinity(&one);
}

ob_status ob_machine_unbind(void) {
    return atomic_load(&machine.never_binds) ? OB_OK : set_affinity(&machine.mask);
}
