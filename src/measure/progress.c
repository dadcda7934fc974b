#include "measure/progress.h"

#include "host/machine.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR = 20 };

ob_progress ob_progress_start(const ob_job *job) {
    ob_progress progress = {.start_s = ob_now_s()};
    OB_EACH(point, job->points) {
        OB_EACH_SCENARIO(scenario, point->scenarios) {
            ob_case *cases = ob_list_cases(job, point, scenario);
            progress.total += arrlenu(cases);
            arrfree(cases);
        }
    }
    return progress;
}

static ob_text state_text(const ob_progress *p, const char *workload) {
    if (p->search_end_s > 0)
        return ob_format("searching %.20s, at most %.0f s more", workload,
                         fmax(p->search_end_s - ob_now_s(), 0));
    const double share = (double)p->done / (double)p->total;
    const ob_text left = p->done ? ob_format("about %.0f s left", (ob_now_s() - p->start_s) * (1 / share - 1))
                                 : ob_format("starting");
    return ob_format("[%-*.*s] %zu/%zu, %s", BAR, (int)(share * BAR), "####################", p->done,
                     p->total, left.s);
}

void ob_progress_show(const ob_progress *p, const char *workload, const char *variant) {
    if (!isatty(STDERR_FILENO))
        return;
    ob_text line = ob_format("%s: %.30s", state_text(p, workload).s, variant);
    ob_replace_controls(line.s, "");
    (void)fprintf(stderr, "\r\033[K%s", line.s);
}

void ob_progress_clear(void) {
    if (isatty(STDERR_FILENO))
        (void)fputs("\r\033[K", stderr);
}
