// What translated code asks of offbench during a call, and what all its builds share.
#ifndef OB_FUNCTION_CALL_H
#define OB_FUNCTION_CALL_H

#include <offbench/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All memory is the backend's unless it says otherwise. None of these returns if it fails.
typedef struct ob_call ob_call;
struct ob_call {
    struct ob_run *run;
    void *scratch; // the stages'
    struct ob_memory *memory;
    void *(*allocate)(ob_call *call, size_t bytes, bool zeroed, const char *name);
    void (*release)(ob_call *call, void *memory);
    // A local variable's memory, which is its own until it is asked for again. The translator refuses
    // recursion.
    void *(*local)(ob_call *call, int slot, size_t bytes, const char *name);
    // A copy of a table of the host's.
    void *(*constant)(ob_call *call, int slot, const void *table, size_t bytes);
    void (*write)(ob_call *call, void *to, const void *host, size_t bytes);
    void *(*move)(ob_call *call, void *to, const void *from, size_t bytes);
    void *(*set)(ob_call *call, void *to, int byte, size_t bytes);
    void (*fail)(ob_call *call, ob_status status);

    // Round each parallel loop of a variant. The first says which of its ways to take, and sets `dynamic`.
    // The second is told which it took.
    int (*enter_loop)(ob_call *call, int number);
    void (*leave_loop)(ob_call *call, int number, int way);
    bool dynamic;  // a CPU's threads take pieces of the loop as they come free
    bool fuses;    // neighbouring parallel loops are one
    bool resident; // serial loops round parallel ones are one launch
    uint64_t ways; // in those: four bits for each parallel loop
};

enum { OB_KEPT_GAPS = 16 };

// How a probe runs the translated function on one thread, and what it reports.
typedef struct ob_probe ob_probe;
struct ob_probe {
    ob_call call;
    const size_t *argument_bytes;
    bool reduces;       // reductions are done as stages do them, but in long double; otherwise as written
    int reversed;       // the number of the parallel loop to run backwards, or one of the two below
    uint64_t noise_key; // odd, to move whatever right builds may round differently; or 0
    double flops, bytes;
    int64_t launches, iterations; // the latter of all loops, serial ones too

    // Serial code's comparisons of floats, such as a test for convergence: how many there were, how far apart
    // the sides of the last ones were, and the number of one whose outcome is to be turned round, from 1.
    int64_t decisions, inverted;
    double gaps[OB_KEPT_GAPS];

    // The watching build calls these. `base` is the pointer that the address was reckoned from. Unless
    // `certain`, the address may be that of something on the stack.
    void (*loop)(ob_probe *probe, int number); // -1 at its end
    void (*iteration)(ob_probe *probe);
    void (*access)(ob_probe *probe, const void *address, size_t bytes, const void *new_value,
                   const void *base, bool certain, bool atomic, const char *where);
    void (*bad_index)(ob_probe *probe, int64_t index, int64_t extent, const char *name, const char *where);
    void (*stop)(ob_probe *probe, const char *name, const char *where);
};
enum { OB_NO_LOOP = -1, OB_EVERY_LOOP = -2 };

#endif
