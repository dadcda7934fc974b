// `offbench port`: the function with one way for each loop, as a source file that needs nothing of offbench.
#ifndef OB_TRANSLATE_PORT_H
#define OB_TRANSLATE_PORT_H

#include "translate/emitter.h"

typedef enum ob_port_backend { OB_PORT_OMP, OB_PORT_OMP_TARGET, OB_PORT_CUDA } ob_port_backend;

// Lists are stb_ds arrays.
typedef struct ob_port_order {
    ob_port_backend backend;
    const char **choices; // each loop's, as a result file has them; or none, for the defaults
    bool resident;
    int multiprocessors;
    const char *condition; // on the integer parameters, under which the port is to run; or NULL for always
    const char **extents;  // "a=n*m"
    const char *preface;   // sentences on where the choices come from
    const char *command;   // that builds it
    const char *sources;   // offbench's src folder
    const char *path, *text, *preprocessed, *macros; // of the user's file; the last as `clang -dM` lists them
} ob_port_order;

// file.c
const char *ob_emit_port(ob_program *program, const ob_port_order *order);
// The name of the function that does the work, on the GPU's memory unless the port is for omp.
const char *ob_port_entry_name(const char *function, ob_port_backend backend);

// One copy of the function within a port. A .cu file has two, since its original is printed too.
typedef struct ob_porting {
    const ob_port_order *order;
    int ways[OB_MOST_LOOPS];
    bool dynamic[OB_MOST_LOOPS], fuses, resident;
    const char *entry_name, *entry_linkage, *suffix; // the last for the helpers' names
    const char ***taken;                             // a stb_ds array of the port's names at file level
} ob_porting;

static inline bool ob_is_cuda(const ob_emitter *e) {
    return e->port->order->backend == OB_PORT_CUDA && e->form == OB_AS_GPU_VARIANT;
}

// routine.c: a copy of the emitter's routine with only the chosen ways, tidied for a reader, and named.
const ob_routine *ob_port_routine(const ob_emitter *e);

// names.c
// A name at file level that nothing else has.
const char *ob_port_name(const ob_porting *port, const char *wanted);
const char *ob_port_routine_name(const ob_emitter *e);
void ob_name_types_and_tables(const ob_program *program, const ob_porting *port);
// Gives each variable the user's name, unless that would change the meaning.
void ob_name_variables(const ob_porting *port, const ob_routine *routine, ob_context context);

// loops.c: as ob_emit_launch and ob_emit_resident.
void ob_port_launch(ob_emitter *e, const ob_node *node);
void ob_port_resident(ob_emitter *e, const ob_node *node);
// What the loops of both sides share: a comment that says what the loop is, and its extents as "nx, ny, nz".
void ob_introduce_loop(ob_emitter *e, const ob_node *stage);
const char *ob_extents_text(ob_emitter *e, const ob_node *stage);
// Prints a line for each total, where $O is its operator, $T its type, $N its name, $A a thread's sum of
// them, and $K its number.
void ob_for_totals(ob_emitter *e, const ob_node *stage, const char *line);
// The body with a variable for each total, and then `gather` for each. The indices are `x`, ob_at.y and
// ob_at.z.
void ob_emit_iteration(ob_emitter *e, const ob_node *stage, const char *x, const char *gather);
// Combines each of the user's variables with $A.
void ob_finish_totals(ob_emitter *e, const ob_node *stage);

// kernels.c: the same two for the host of a GPU.
void ob_port_kernel(ob_emitter *e, const ob_node *node);
void ob_port_resident_kernel(ob_emitter *e, const ob_node *loop);
// Where this thread's copy of a large local array lies.
const char *ob_own_scratch(ob_emitter *e, const ob_node *declaration);

// support.c: the parts of offbench's headers that `code` uses.
const char *ob_support_for(const ob_port_order *order, const char *code);

#endif
