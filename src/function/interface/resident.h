// The launch of a serial loop round parallel ones as one kernel or one parallel region.
#ifndef OB_FUNCTION_RESIDENT_H
#define OB_FUNCTION_RESIDENT_H

#include <offbench/stage.h>

// Defines NAME_launch(run, scratch, &data), which has all threads call NAME_all(self, &data).
// NOLINTBEGIN(bugprone-macro-parentheses): names can't be bracketed
#ifdef OB_STAGES_ON_GPU
typedef struct ob_resident_memory {
    ob_slot partials[OB_TEAM_PARTIALS + 1];
} ob_resident_memory;

#define OB_DEFINE_RESIDENT(name)                                                                             \
    typedef struct {                                                                                         \
        name##_data data;                                                                                    \
        ob_slot *slots;                                                                                      \
    } name##_arguments;                                                                                      \
    OB_RESIDENT_KERNEL(name##_kernel, name##_arguments, ob_resident_memory, OB_RESIDENT_TEAM, 1)             \
    (const name##_arguments *a, ob_team team, ob_resident_memory *m) {                                       \
        ob_resident self = {team, m->partials, a->slots};                                                    \
        name##_all(&self, &a->data);                                                                         \
    }                                                                                                        \
    static ob_status name##_launch(ob_run *run, void *scratch, const name##_data *data) {                    \
        ob_stage_scratch *s = (ob_stage_scratch *)scratch;                                                   \
        const name##_arguments a = {*data, (ob_slot *)s->partials};                                          \
        return name##_kernel(                                                                                \
            run, ob_clamp(run->multiprocessors, 1, sizeof s->partials / sizeof(ob_slot) / 2), a);            \
    }
#else
#define OB_DEFINE_RESIDENT(name)                                                                             \
    typedef struct {                                                                                         \
        const name##_data *data;                                                                             \
        ob_slot *slots;                                                                                      \
    } name##_arguments;                                                                                      \
    static void name##_thread(ob_thread *thread, const void *argument) {                                     \
        const name##_arguments *a = argument;                                                                \
        ob_resident self = {thread, a->slots};                                                               \
        name##_all(&self, a->data);                                                                          \
    }                                                                                                        \
    static ob_status name##_launch(ob_run *run, void *scratch, const name##_data *data) {                    \
        ob_slot slots[2 * ob_max(run->threads, 1)];                                                          \
        ob_parallel(run, name##_thread, &(name##_arguments){data, slots});                                   \
        return OB_OK;                                                                                        \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
