#include "arrays.h"
#include "plain/quads.h"

#include <offbench/launch_gpu.h>

OB_RANGE_KERNEL(convert_groups, conversion, RECORDS_TEAM, 0)(const conversion *c, int64_t group) {
    records_convert(c, group);
}

static ob_status convert(ob_run *run, conversion c) {
    return convert_groups(run, records_groups(&c.r), c);
}

// No step needs another thread's words, so the teams never wait for each other. Their own barrier keeps the
// compiler from merging steps.
OB_TEAM_KERNEL(change_for_steps, records_steps, char, RECORDS_TEAM, 0)(const records_steps *job, ob_team team,
                                                                       OB_NO_MEMORY) {
    for (int64_t step = 0; step < job->steps; step++) {
        OB_EACH_ITEM(quad, team, ob_pieces(job->r.count, 4))
            records_change_quad(job->words, job->r.count, job->r.work, quad);
        ob_team_barrier();
    }
}

// Short steps share a launch. It has only as many teams as run at once, so each step still passes over all
// the words. Long steps stream 5% faster with a launch each.
static ob_status change_words(ob_run *run, records_steps job) {
    enum { MOST_SHORT_WORDS = 1 << 25, TEAMS_EACH = 2048 / RECORDS_TEAM };
    if (job.steps == 1 || job.r.count > MOST_SHORT_WORDS)
        return records_launch_steps(run, job);
    return change_for_steps(
        run, ob_min(ob_pieces(job.r.count, 4 * RECORDS_TEAM), TEAMS_EACH * run->multiprocessors), job);
}
