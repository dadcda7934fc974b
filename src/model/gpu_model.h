// A recorded GPU, reduced to the coefficients from which its time for other work is estimated.
#ifndef OB_MODEL_GPU_MODEL_H
#define OB_MODEL_GPU_MODEL_H

typedef struct ob_gpu_model {
    const char *gpu, *cpu, *commit;               // of the run; the first is NULL for no model
    double bandwidth, float32_rate, float64_rate; // its ceilings

    // The copies: once, for the square root of the bytes, and for each byte. The root stands for the lower
    // rate of small copies.
    double trip_s, root_byte_s, byte_s;

    double call_s, launch_s, barrier_s;

    // The GPU's time for each second that the work takes on one core. It stands for all that the counts miss,
    // such as divisions and scattered reads.
    double core_share;
} ob_gpu_model;

#endif
