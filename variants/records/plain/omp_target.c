#include "gpu.h"

static ob_status launch_step(ob_run *run, records r, uint32_t *words) {
    const int64_t touched = records_touched(&r), pitch = r.pitch, fields = r.fields, work = r.work;
    const int64_t threads = fields == pitch ? ob_pieces(touched, 4) : touched;
    const int teams = (int)ob_max(ob_pieces(threads, RECORDS_TEAM), 1);
    if (fields == pitch) {
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(words) num_teams(teams)   \
    thread_limit(RECORDS_TEAM)
        for (int64_t i = 0; i < threads; i++)
            records_change_quad(words, touched, work, i);
    } else {
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(words) num_teams(teams)   \
    thread_limit(RECORDS_TEAM)
        for (int64_t i = 0; i < threads; i++)
            records_change_word(words, pitch, fields, work, i);
    }
    return ob_launched(run);
}
