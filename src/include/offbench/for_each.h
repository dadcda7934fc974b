// Applies a procedure to every record of an array, on any backend. Needs neither the harness nor Google
// Benchmark. docs/library.md is the manual.
//
// Every function may be called from several threads. Calls that use a GPU or the pthreads pool take turns, so
// a procedure must not call back into this library.
#ifndef OFFBENCH_FOR_EACH_H
#define OFFBENCH_FOR_EACH_H

#include <offbench/kernel.h>
#include <offbench/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ob_backend_id { OB_SERIAL, OB_PTHREADS, OB_OMP, OB_OMP_TARGET, OB_CUDA, OB_AUTO } ob_backend_id;

// Changes its own record and nothing else. `arguments` is read-only, and the same for all records.
typedef void ob_procedure(void *record, const void *arguments);

// In a header, followed by the body: defines the procedure `name`, which offbench_add_procedure builds for
// every backend.
#define OB_PROCEDURE(name, record, arguments)                                                                \
    OB_INLINE void name##_body(void *, const void *);                                                        \
    OB_PROCEDURE_OF(name, 1, ob_record, ob_count, ob_arguments) {                                            \
        (void)ob_count;                                                                                      \
        name##_body(ob_record, ob_arguments);                                                                \
    }                                                                                                        \
    OB_INLINE void name##_body(void *(record), __attribute__((unused)) const void *(arguments))

// The same for a body that changes `count` records from `first` on: at most OB_LARGEST_BATCH on a CPU, and
// one on a GPU. Compilers don't vectorise across records round a loop of varying length. Such a body can put
// its loop over the records inside that one.
#define OB_BATCH_PROCEDURE(name, first, count, arguments)                                                    \
    OB_PROCEDURE_OF(name, OB_LARGEST_BATCH, first, count, arguments)
enum { OB_LARGEST_BATCH = 128 };

#define OB_PROCEDURE_OF(name, most, first, count, arguments)                                                 \
    OB_C_LINKAGE ob_procedure name;                                                                          \
    enum { name##_largest_batch = (most) };                                                                  \
    OB_INLINE void name##_batch(void *, size_t, const void *);                                               \
    OB_PLAIN_PROCEDURE(name)                                                                                 \
    OB_INLINE void name##_batch(void *(first), size_t(count), __attribute__((unused)) const void *(arguments))

// Without offbench_add_procedure it is an ordinary function, of which the linker keeps one copy.
#ifdef OB_PROCEDURES_ARE_BUILT
#define OB_PLAIN_PROCEDURE(name)
#else
#define OB_PLAIN_PROCEDURE(name)                                                                             \
    __attribute__((weak)) void name(void *ob_record, const void *ob_arguments) {                             \
        name##_batch(ob_record, 1, ob_arguments);                                                            \
    }
#endif
#ifdef __cplusplus
#define OB_C_LINKAGE extern "C"
#else
#define OB_C_LINKAGE extern
#endif

// `array` is ordinary memory that holds `count` records of `size` bytes, of any alignment. CPU backends take
// any function; GPU backends only one that was built for them.
//
// OB_UNAVAILABLE, OB_BAD_INPUT and OB_TOO_BIG leave the array untouched. After OB_FAILED, which is a GPU's
// error in mid-run, some records have changed and some haven't. ob_message() has the cause. On OB_OMP_TARGET
// a kernel that fails gives no status: libomptarget prints its own message and aborts the process.
ob_status ob_for_each(ob_backend_id backend, ob_procedure *procedure, void *array, size_t count, size_t size);

// The same with arguments, which are copied to a GPU as bytes: pointers in them are of no use there.
ob_status ob_for_each_with(ob_backend_id backend, ob_procedure *procedure, void *array, size_t count,
                           size_t size, const void *arguments, size_t argument_bytes);

// The backend of the calling thread's latest ob_for_each: what OB_AUTO picked.
ob_backend_id ob_last_backend(void);

// "serial", "pthreads", "omp", "omp-target", "cuda" or "auto".
const char *ob_backend_name(ob_backend_id backend);

// Moves `array` to the backend's memory. Until ob_drop, ob_for_each on it or on a part of it works there and
// copies nothing; it takes that backend or OB_AUTO, and refuses others. On a CPU backend the array stays in
// place.
ob_status ob_keep(ob_backend_id backend, void *array, size_t bytes);

// Brings a kept array's present contents back into it. It stays kept.
ob_status ob_fetch(void *array);

// Frees the kept copy, without fetching it.
ob_status ob_drop(void *array);

typedef struct ob_settings {
    int threads;             // 0 for all that the process may use
    int gpu;                 // as CUDA counts them; fixed by the first call that uses a GPU
    size_t gpu_memory_bytes; // the most to use for streaming and for kept arrays together; 0 for no cap
    bool
        host_offload; // lets OB_OMP_TARGET run on LLVM's host offload device where there is no GPU, for tests
} ob_settings;

// Holds for all threads from now on. Also frees the streaming buffers, and makes OB_AUTO measure afresh.
ob_status ob_configure(const ob_settings *settings);

#ifdef __cplusplus
}
#endif
#endif
