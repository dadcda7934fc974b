// A procedure's build for the CPU, and its entry in the library. Included after the user's header, with
// OB_PROCEDURE_NAME defined.
#include <offbench/host.h>
#include <offbench/template/built.h>

void OB_PROCEDURE_NAME(void *record, const void *arguments) {
    OB_BODY(record, arguments);
}

OB_INLINE void each_record(char *restrict array, size_t count, size_t size, const void *restrict arguments) {
    for (size_t i = 0; i < count; i++)
        OB_BODY(array + i * size, arguments);
}

// A constant size lets the compiler vectorise over small records.
OB_VECTORISED static void all_records(char *array, size_t count, size_t size, const void *arguments) {
    switch (size) {
    case 4: each_record(array, count, 4, arguments); break;
    case 8: each_record(array, count, 8, arguments); break;
    case 16: each_record(array, count, 16, arguments); break;
    default: each_record(array, count, size, arguments);
    }
}

static ob_status on_cpu(void *array, size_t count, size_t size, const void *arguments, int device) {
    (void)device;
    all_records(array, count, size, arguments);
    return OB_OK;
}

__attribute__((constructor)) static void register_procedure(void) {
    static ob_built built = {.procedure = OB_PROCEDURE_NAME, .on_cpu = on_cpu};
#ifdef OB_HAS_OMP_TARGET
    built.on_omp_target = OB_ON_OMP_TARGET;
#endif
#ifdef OB_HAS_CUDA
    built.on_cuda = OB_ON_CUDA;
#endif
    ob_register_procedure(&built);
}
