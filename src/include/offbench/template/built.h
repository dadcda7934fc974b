// How the files that offbench_add_procedure generates hand a procedure's builds to the library.
#ifndef OFFBENCH_TEMPLATE_BUILT_H
#define OFFBENCH_TEMPLATE_BUILT_H

#include <offbench/for_each.h>

#ifdef __cplusplus
extern "C" {
#endif

// A loop over records with the procedure inlined. On a GPU both pointers are the device's, and several
// threads call it at once.
typedef ob_status ob_loop_of(void *array, size_t count, size_t size, const void *arguments, int device);

typedef struct ob_built {
    ob_procedure *procedure;
    ob_loop_of *on_cpu, *on_omp_target, *on_cuda; // NULL where the backend isn't built
    struct ob_built *next;
} ob_built;

// For constructors.
void ob_register_procedure(ob_built *built);

#define OB_PASTED(a, b) a##b
#define OB_JOIN(a, b) OB_PASTED(a, b)
#define OB_BODY OB_JOIN(OB_PROCEDURE_NAME, _body)
#define OB_ON_OMP_TARGET OB_JOIN(OB_PROCEDURE_NAME, _on_omp_target)
#define OB_ON_CUDA OB_JOIN(OB_PROCEDURE_NAME, _on_cuda)

#ifdef OB_PROCEDURE_NAME
ob_loop_of OB_ON_OMP_TARGET, OB_ON_CUDA;
#endif

#ifdef __cplusplus
}
#endif
#endif
