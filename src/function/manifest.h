// A manifest says where a built function's parts are, and how it is to be run. offbench-translate writes it,
// the command adds the user's options, and the worker gets them all in its environment, with an empty line
// after each. Its lines are:
//
//     function NAME             the workload's
//     source DIGEST [FUNCTION]  the file that it was built from, and what followed the colon
//     folder PATH               where the relative paths after it start from
//     part NAME LEVEL PATH      a shared object, or "-" for one that wasn't asked for. Of those with one
//                               name, the first whose x86-64 level this CPU has is taken
//     choices kept              what `tuned` chooses is kept beside the parts, and taken from there
//     extent ARRAY=EXPRESSION   --extent
//     require EXPRESSION        --require
//     set NAME=VALUE            a parameter's value, unless the user gives another
//     tolerance X               --tolerance
//     reference omp             --reference
//     timeout SECONDS           --timeout
#ifndef OB_FUNCTION_MANIFEST_H
#define OB_FUNCTION_MANIFEST_H

#include <inttypes.h>

#define OB_SOURCE_LINE "source %016" PRIx64 " "
#define OB_MANIFEST_FILE "manifest"
#define OB_CHOICES_FILE "choices-"
#define OB_MANIFESTS_VARIABLE "OFFBENCH_FUNCTIONS"

#ifdef __x86_64__
#define OB_NATIVE_FLAG "-march=native"
enum { OB_HIGHEST_CPU_LEVEL = 4 };

// By the features that every compiler can ask for, which no CPU has without the rest of their level.
static inline int ob_cpu_level(void) {
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return 4;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")
               ? 3
               : 1;
}
#else
#define OB_NATIVE_FLAG "-mcpu=native"
enum { OB_HIGHEST_CPU_LEVEL = 1 };

static inline int ob_cpu_level(void) {
    return 1;
}
#endif

#endif
