#define ADD_FLOATS add_atomically
#include "floats.h"

OB_INLINE void add_weight(float *sum, float weight) {
    ob_atomic_add_float(sum, weight);
}

const ob_variant OB_VARIANTS[] = {{"float-atomic", "float32 atomic adds to one grid", in_float,
                                   deposit_prepare_on_gpu, deposit_release, NULL, NULL, OB_LOSSY},
                                  {0}};
