// The GPU that estimates are for. bench/estimate_accuracy.py --write made this from the recorded run.
#include "answers/estimate.h"

const ob_gpu_model ob_recorded_gpu = {
    .gpu = "NVIDIA H200",
    .cpu = "Intel(R) Xeon(R) Processor",
    .commit = "c47800e8a3fc",
    .bandwidth = 4572340000000.0,
    .float32_rate = 60136500000000.0,
    .float64_rate = 32816500000000.0,
    .trip_s = 1.50912e-05,
    .root_byte_s = 1.02119e-07,
    .byte_s = 2.20667e-11,
    .call_s = 1.42873e-05,
    .launch_s = 3.3719e-06,
    .barrier_s = 1.84377e-06,
    .core_share = 0.00378186,
};
