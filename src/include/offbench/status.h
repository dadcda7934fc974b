// How every offbench function reports failure: a status, and a message kept for the calling thread.
#ifndef OFFBENCH_STATUS_H
#define OFFBENCH_STATUS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ob_status {
    OB_OK,
    OB_INEXACT,     // outside the error bound, from a variant that declares it may be
    OB_WRONG,       // a result failed its check
    OB_FAILED,      // a runtime or the system reported an error
    OB_TIMEOUT,     // no answer in time
    OB_SKIPPED,     // this variant doesn't apply to this case
    OB_TOO_BIG,     // doesn't fit in memory
    OB_BAD_INPUT,   // a wrong argument or file
    OB_UNAVAILABLE, // a backend isn't built, or has no device
} ob_status;

// Sets the calling thread's message. The arguments may include ob_message().
void ob_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The calling thread's latest message.
const char *ob_message(void);

// Tells the user of a choice made for them, on standard error. For readers and writers, not variants.
void ob_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Silences ob_note while a file is read for the second time.
void ob_mute_notes(bool mute);

// `return ob_fail(OB_BAD_INPUT, "...")`. A macro, so that analysers see which status comes back.
#define ob_fail(status, ...) (ob_set_message(__VA_ARGS__), (status))

// Returns from the caller unless `call` succeeds. For functions with nothing to clean up.
#define OB_TRY(call)                                                                                         \
    do {                                                                                                     \
        const ob_status ob_tried = (call);                                                                   \
        if (ob_tried != OB_OK)                                                                               \
            return ob_tried;                                                                                 \
    } while (0)

#ifdef __cplusplus
}
#endif
#endif
