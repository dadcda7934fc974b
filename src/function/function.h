// A user's C function as a workload. docs/functions.md is the manual, and src/translate builds its parts.
#ifndef OB_FUNCTION_FUNCTION_H
#define OB_FUNCTION_FUNCTION_H

#include "function/expression.h"
#include "function/interface/description.h"
#include "model/containers.h"
#include "model/listing.h"

#include <offbench/ndarray.h>
#include <offbench/workload.h>

enum { OB_AWKWARD_POINTS = 12, OB_TINY_SIZE = 4, OB_AWKWARD_CALLS = 2, OB_SIZE_FROM_INPUT = -1 };

// A shared object of the manifest's.
typedef struct ob_built_part {
    const char *name;
    const char *path; // NULL if it wasn't asked for
    void *library;    // once it is open
} ob_built_part;

// It lasts as long as the process. Arrays here are indexed like the signature.
typedef struct ob_function {
    ob_workload workload; // first, so that its `open` finds the rest
    const ob_description *description;
    const char *manifest;
    const char *typed;           // the word on the command line, if that was a file
    const char *ported;          // the text of its port, if the command is `port`
    ob_built_part *parts;        // a list
    const char **requirements;   // a list
    double tolerance, timeout_s; // 0 where not given
    bool trusts_openmp;          // the reference is `omp/plain`
    bool keeps_choices;          // see choices.h

    const char *integers[OB_FUNCTION_PARAMETERS]; // the names that an extent may use
    const char *names[OB_FUNCTION_PARAMETERS];    // of the scalars, as --set knows them
    const char *given[OB_FUNCTION_PARAMETERS];    // a scalar's value, or a pointer's --extent
    uint64_t sizes;                               // a bit for each integer that an extent names
    int steps;                                    // the index of `steps`, or -1
    bool steps_given;
    int buffers[OB_FUNCTION_PARAMETERS]; // each array's, in the plan
    int result_buffer;                   // or -1

    struct {
        double side, work,
            growth; // so many iterations with every scaled size at `side`, growing as this power of it
    } counted;
    ob_param params[OB_FUNCTION_PARAMETERS + 1];
    ob_point awkward[OB_AWKWARD_POINTS + 1], quick[2], full[3];
    double longest_s;      // that a reference has taken in this process
    bool watched;          // whether one has been
    double told_tolerance; // the widest that the user has been told of
    bool told_idle;
} ob_function;

// The function at one parameter point.
typedef struct ob_function_problem {
    ob_function *function;
    union {
        int64_t count;
        double real;
    } values[OB_FUNCTION_PARAMETERS];

    ob_ndarray loaded[OB_FUNCTION_PARAMETERS]; // with a rank of 0 where --input has none
    bool from_input;
    ob_ndarray shapes[OB_FUNCTION_PARAMETERS]; // without values
    size_t bytes[OB_FUNCTION_PARAMETERS];
    int64_t steps;

    struct ob_expectation *expectation; // what `reference` found
    double flops, moved_bytes;          // of all its steps
    double fused_bytes;                 // those that it moves with its loops fused
    int64_t launches;                   // of its parallel loops, likewise
} ob_function_problem;

// manifest.c
// Adds the function of one manifest to the program's workloads.
ob_status ob_add_function(const char *manifest, ob_function **function);
// A list of those added so far.
ob_function **ob_known_functions(void);
ob_function *ob_function_of(const ob_workload *workload);
// Changes with the user's sources and with how they are run.
uint64_t ob_function_digest(const ob_function *function);
// Where one of its shared objects is; NULL if it wasn't built.
const char *ob_part_path(const ob_function *function, const char *part);
// A symbol of one of its shared objects, which stays open.
ob_status ob_function_symbol(ob_function *function, const char *part, const char *name, void **symbol);

// listing.c
// For ob_listing_free.
ob_listing ob_list_function(const ob_function *function);

// workload.c
// Completes a function whose manifest has been read.
ob_status ob_make_workload(ob_function *function);
// Its extent in one dimension, which may be from --extent; or NULL.
const char *ob_extent_of(const ob_function *function, int argument, int dimension);
static inline bool ob_is_size_argument(const ob_function *function, int argument) {
    return function->sizes >> argument & 1;
}
// Whether it is a scalar that has no value yet, and that offbench doesn't choose.
static inline bool ob_must_be_set(const ob_function *f, int argument) {
    return !f->description->arguments[argument].rank && !f->given[argument] && argument != f->steps &&
           !ob_is_size_argument(f, argument);
}
static inline ob_dtype ob_argument_type(const ob_argument *a) {
    return (ob_dtype){(char)(a->is_record ? 'V' : a->members->kind), a->bytes};
}
// Whether the function is proven to write all of the array before it reads any, so that it needn't be copied
// in.
bool ob_is_overwritten(const ob_function *function, int argument, const ob_scope *scope);
// The problem's integers. `values` is room for them.
ob_scope ob_problem_scope(const ob_function_problem *problem, int64_t values[OB_FUNCTION_PARAMETERS]);

// What an ob_entry_point is called with.
typedef struct ob_arguments {
    void *pointers[OB_FUNCTION_PARAMETERS];
    uint64_t scalars[OB_FUNCTION_PARAMETERS];
} ob_arguments;
// `buffers` are indexed like the plan's. With a `steps` parameter, one call does all the steps; without, each
// step is a call. Returns the number of calls.
int64_t ob_bind_arguments(const ob_function_problem *problem, void *const *buffers, int64_t steps,
                          ob_arguments *arguments);

// sizes.c
// Lays out its suites and its search, by what has been counted so far.
void ob_choose_sizes(ob_function *function);
// Counts its iterations at a few small sizes, and lays them out again. It must be built, and lack no option.
void ob_fit_sizes(ob_function *function);

// data.c
ob_status ob_function_load(void *problem, ob_paths paths, bool solving);
// Fails unless what --input has for an array is of its shape.
ob_status ob_check_loaded(const ob_function_problem *problem, int argument);
ob_status ob_function_fill(void *problem, uint64_t seed, void *const *input);
ob_status ob_function_save(const void *problem, void *const *result, ob_paths paths);

// reference.c
ob_status ob_function_reference(const void *problem, void *const *input, int64_t steps, void *reference);

// expectation.c
ob_status ob_function_proves(const void *problem, void *const *input, const void *reference);
ob_status ob_function_check(const void *problem, const ob_answer *answer, double *max_error);
double ob_function_tolerance(const void *problem, void *const *result);
void ob_forget_expectation(ob_function_problem *problem);

#endif
