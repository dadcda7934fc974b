// The GPU that estimates are for. bench/estimate_accuracy.py --write made this from the recorded run.
#include "answers/estimate.h"

const ob_gpu_model ob_recorded_gpu = {
    .gpu = "NVIDIA H200",
    .cpu = "Intel(R) Xeon(R) Processor",
    .commit = "3e948ce74866",
    .bandwidth = 4335540000000.0,
    .float32_rate = 63532700000000.0,
    .float64_rate = 63532700000000.0,
    .trip_s = 2.76464e-05,
    .root_byte_s = 9.93783e-08,
    .byte_s = 1.74485e-11,
    .call_s = 1.08989e-05,
    .launch_s = 5.17669e-06,
    .barrier_s = 5.17669e-06,
    .core_share = 0.0022851,
};
