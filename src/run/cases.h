// From points and --variant to cases. A case is a JSON record, as the result file has it.
#ifndef OB_RUN_CASES_H
#define OB_RUN_CASES_H

#include "results/results.h"
#include "run/points.h"
#include "run/session.h"

// The points, the worker and the variants of one command.
typedef struct ob_job {
    const ob_options *options;
    json_t *points;
    json_t *searches; // a point for each workload whose break-even is to be found
    ob_session session;
    json_t *variants; // those of the session's that are selected and can run, each with its "device"
} ob_job;

// Applies --variant, --shard, --require-backend and --require-gpu, and warns of selected backends that can't
// run. Close the job whatever comes back.
ob_status ob_job_open(ob_job *job, const ob_options *options, ob_purpose purpose);
void ob_job_close(ob_job *job);

bool ob_job_uses_gpu(const ob_job *job);
bool ob_job_wants_memory(const ob_job *job, const char *kind);

// A new array of the records of a point in one scenario, numbered as in ob_scenario_names. None has a status.
json_t *ob_list_cases(const ob_job *job, const json_t *point, int scenario);

// Sets the record's "status" and "reason" from `status` and ob_message().
void ob_record_status(json_t *record, ob_status status);

// Prints a failed case, its reason, and the command that replays it.
void ob_print_failure(const ob_options *options, const json_t *record);

#endif
