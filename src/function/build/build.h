// Builds a function into shared objects, with the compilers that built offbench and without CMake. This is
// part of offbench-translate, so it gives up through ob_give_up and frees nothing.
#ifndef OB_FUNCTION_BUILD_H
#define OB_FUNCTION_BUILD_H

#include "translate/port/port.h"

// Lists are stb_ds arrays.
typedef struct ob_order {
    const char **sources;  // the first has the function
    const char *function;  // or NULL for the outermost
    const char **includes; // -I
    const char **macros;   // -D
    const char **yours;
    const char **backends; // those to build for; NULL for all
    const char *folder;    // where the shared objects go instead of the cache, or NULL
    const char *depfile;
    const ob_port_order *port; // or NULL. Its file's own texts and its command are filled in here
    const char *port_file;
    bool portable; // for any CPU of this architecture, and not for this one alone
} ob_order;

// A shared object. The manifest names it, as in "part cuda/plain 1 PATH".
typedef struct ob_part {
    const char *name;
    int level;            // the x86-64 level that it needs
    const char **command; // the compiler and its flags
    const char **texts;   // of its sources
    const char *extension;
    const char *also;      // whatever else decides what it is
    const char **folders;  // where its sources' includes are, which it knows as folder0, folder1...
    bool wanted, is_users; // the latter: a compiler's complaint is about the user's code
    const char *path;
} ob_part;

// parts.c: translates, and says what to build. `ported` gets the text of the port, if one is ordered.
ob_part *ob_plan_parts(const ob_order *order, const char **function, const char **ported);

// cache.c: gives each wanted part its path, after building those that aren't there.
void ob_build_parts(const ob_order *order, ob_part *parts, const char *function);

// A folder that Clang takes for the CUDA 12 toolkit, and that outlasts this offbench's build.
const char *ob_cuda12_folder(void);

// toolchain.c
typedef struct ob_toolchain {
    const char *clang, *nvcc;                                // the latter is NULL without CUDA
    const char *const *omp_target_flags, *const *cuda_flags; // each ends with NULL; none if it isn't built
    const char *const *cuda12;                               // its bin, include, lib and nvvm, or none
    bool has_omp;
    const char *sources; // offbench's src folder
} ob_toolchain;
const ob_toolchain *ob_find_toolchain(void);

// Appends each of `more`, which ends with NULL.
void ob_extend(const char ***list, const char *const *more);
#define OB_EXTEND_WITH(list, ...) ob_extend(list, (const char *const[]){__VA_ARGS__, NULL})

// Gives up unless the status is OB_OK.
void ob_insist(ob_status status);

#endif
