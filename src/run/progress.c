#include "run/progress.h"

#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR = 20 };

ob_progress ob_progress_start(const ob_job *job) {
    ob_progress progress = {.start_s = ob_now_s()};
    for (size_t i = 0; i < json_array_size(job->points); i++)
        for (int scenario = 0; ob_scenario_names[scenario]; scenario++) {
            json_auto_t *cases = ob_list_cases(job, json_array_get(job->points, i), scenario);
            progress.total += json_array_size(cases);
        }
    return progress;
}

void ob_progress_show(const ob_progress *p, const json_t *record) {
    if (!isatty(STDERR_FILENO))
        return;
    const double share = (double)p->done / (double)p->total;
    const ob_text left = p->done ? ob_format("about %.0f s left", (ob_now_s() - p->start_s) * (1 / share - 1))
                                 : ob_format("starting");
    (void)fprintf(stderr, "\r\033[K[%-*.*s] %zu/%zu, %s: %.30s", BAR, (int)(share * BAR),
                  "####################", p->done, p->total, left.s, ob_text_at(record, "variant"));
}

void ob_progress_searching(const json_t *record, double left_s) {
    if (isatty(STDERR_FILENO))
        (void)fprintf(stderr, "\r\033[Ksearching %.20s, at most %.0f s more: %.30s",
                      ob_text_at(record, "workload"), left_s > 0 ? left_s : 0, ob_text_at(record, "variant"));
}

void ob_progress_clear(void) {
    if (isatty(STDERR_FILENO))
        (void)fputs("\r\033[K", stderr);
}
