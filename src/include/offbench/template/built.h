// How the files that offbench_add_procedure generates hand a procedure's builds to the library.
#ifndef OFFBENCH_TEMPLATE_BUILT_H
#define OFFBENCH_TEMPLATE_BUILT_H

#include <offbench/for_each.h>
#include <offbench/variant.h>

#ifdef __cplusplus
extern "C" {
#endif

// A stage over records with the procedure inlined. On a GPU both pointers are the device's, and several
// threads call it at once, each with a `run` of its own.
typedef ob_status ob_loop_of(ob_run *run, void *array, size_t count, size_t size, const void *arguments);

typedef struct ob_built {
    ob_procedure *procedure;
    ob_loop_of *on_cpu, *on_omp_target, *on_cuda; // NULL where the backend isn't built
    struct ob_built *next;
} ob_built;

// For constructors.
void ob_register_procedure(ob_built *built);

#define OB_PASTED(a, b) a##b
#define OB_JOIN(a, b) OB_PASTED(a, b)

#ifdef __cplusplus
}
#endif
#endif
