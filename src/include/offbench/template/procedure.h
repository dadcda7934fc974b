// A procedure's build for any backend: one stage over its batches of records. Included after the user's
// header, with OB_PROCEDURE_NAME defined, and OB_PROCEDURE_BUILD as on_serial, on_omp_target or on_cuda.
#include <offbench/template/built.h>

#define OB_BUILD(build) OB_JOIN(OB_JOIN(OB_PROCEDURE_NAME, _), build)
#define OB_RECORDS(part) OB_JOIN(OB_BUILD(OB_PROCEDURE_BUILD), _records##part)

#define OB_STAGE OB_RECORDS()
#define OB_STAGE_DATA(VALUE, POINTER)                                                                        \
    POINTER(char *, array)                                                                                   \
    VALUE(size_t, size) POINTER(const void *, arguments) VALUE(int64_t, count) VALUE(int64_t, batch)
#define OB_STAGE_DISTINCT
#define OB_STAGE_MAPPINGS OB_DYNAMIC
// A constant size lets the compiler vectorise over small records.
#define OB_STAGE_CASES(CASE) CASE(size, 4) CASE(size, 8) CASE(size, 16)
#include <offbench/stage.h>

#ifdef OB_STAGES_ON_GPU
enum { OB_RECORDS(_in_batches) = false };
#else
enum { OB_RECORDS(_in_batches) = OB_BUILD(largest_batch) > 1 };
#endif

OB_INLINE void OB_RECORDS(_body)(const OB_RECORDS(_data) * d, OB_RECORDS(_totals) * t, int64_t i, int64_t y,
                                 int64_t z) {
    (void)t, (void)y, (void)z;
    const int64_t first = OB_RECORDS(_in_batches) ? i * d->batch : i;
    const int64_t count = OB_RECORDS(_in_batches) ? ob_min(d->batch, d->count - first) : 1;
    OB_BUILD(batch)(d->array + (size_t)first * d->size, (size_t)count, d->arguments);
}

OB_C_LINKAGE ob_loop_of OB_BUILD(OB_PROCEDURE_BUILD);

// Records may differ in cost, and the machine may be shared, so a CPU's threads take pieces as they come
// free. Batches are short enough to give each thread several.
ob_status OB_BUILD(OB_PROCEDURE_BUILD)(ob_run *run, void *array, size_t count, size_t size,
                                       const void *arguments) {
    const int64_t share = ob_pieces((int64_t)count, ob_max(run->threads, 1));
    const int64_t batch = OB_RECORDS(_in_batches) ? ob_clamp(share / 4, 1, OB_BUILD(largest_batch)) : 1;
    const ob_extent extent = {ob_pieces((int64_t)count, batch), 1, 1};
    const OB_RECORDS(_data) d = {(char *)array, size, arguments, (int64_t)count, batch};
    return OB_RECORDS(_run)(run, NULL, OB_DYNAMIC, extent, &d, NULL);
}

#ifndef OB_STAGES_ON_GPU
ob_loop_of OB_BUILD(on_omp_target), OB_BUILD(on_cuda);

void OB_PROCEDURE_NAME(void *record, const void *arguments) {
    OB_BUILD(batch)(record, 1, arguments);
}

__attribute__((constructor)) static void register_procedure(void) {
    static ob_built built = {.procedure = OB_PROCEDURE_NAME, .on_cpu = OB_BUILD(on_serial)};
#ifdef OB_HAS_OMP_TARGET
    built.on_omp_target = OB_BUILD(on_omp_target);
#endif
#ifdef OB_HAS_CUDA
    built.on_cuda = OB_BUILD(on_cuda);
#endif
    ob_register_procedure(&built);
}
#endif
