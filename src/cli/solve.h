// What `solve` and `run --output` share.
#ifndef OB_CLI_SOLVE_H
#define OB_CLI_SOLVE_H

#include "measure/job.h"

// Fails unless one workload is selected, and it can write --output.
ob_status ob_check_solvable(const ob_options *options);

// Runs the case once, and writes its result to --output if that is right.
ob_status ob_solve_case(ob_job *job, const ob_parameter_point *point, ob_scenario scenario,
                        const ob_candidate *candidate);

#endif
