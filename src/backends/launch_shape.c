// The limits that the environment puts on OpenMP's teams. Declared in <offbench/launch/omp_target.h>.
#include <offbench/status.h>

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

static long most_teams, most_threads; // 0 or less for no limit

static long limit_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static void read_limits(void) {
    most_teams = limit_in("OMP_NUM_TEAMS");
    most_threads = limit_in("OMP_TEAMS_THREAD_LIMIT");
}

ob_status ob_require_shape(int64_t teams, int threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, read_limits) != 0)
        return ob_fail(OB_FAILED, "can't read OpenMP's limits on teams");
    if (most_teams > 0 && most_teams < teams)
        return ob_fail(OB_SKIPPED, "it needs %lld teams; unset OMP_NUM_TEAMS", (long long)teams);
    if (most_threads > 0 && most_threads < threads)
        return ob_fail(OB_SKIPPED, "it needs teams of %d threads; unset OMP_TEAMS_THREAD_LIMIT", threads);
    return OB_OK;
}
