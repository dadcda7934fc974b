#include "host/worker_start.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char visible_variable[] = "CUDA_VISIBLE_DEVICES";
// Tells the worker that the choice has been made for it.
static const char chosen_variable[] = "OFFBENCH_GPU_CHOSEN";

// What CUDA_VISIBLE_DEVICES must say to show that GPU alone: "" if there is none.
static void name_gpu(int gpu, char *name, size_t size) {
    const char *list = getenv(visible_variable);
    name[0] = '\0';
    if (gpu >= 0 && !list)
        (void)snprintf(name, size, "%d", gpu);
    // CUDA stops reading the list at an empty or negative entry.
    for (; gpu >= 0 && list && *list && *list != ',' && *list != '-'; gpu--) {
        const size_t length = strcspn(list, ",");
        if (gpu == 0)
            (void)snprintf(name, size, "%.*s", (int)length, list);
        list += length + (list[length] == ',');
    }
}

ob_status ob_exec_worker(const char *program, char *const arguments[], int gpu) {
    char name[128];
    name_gpu(gpu < 0 ? gpu : ob_visible_gpu(gpu), name, sizeof name);
    // The host offload device warns, at every launch, of team sizes and team memory that it does without.
    if (setenv(visible_variable, name, 1) == 0 && setenv(chosen_variable, "1", 1) == 0 &&
        setenv("KMP_WARNINGS", "0", 0) == 0)
        execv(program, arguments);
    return ob_fail(OB_FAILED, "can't run %s: %s", program, strerror(errno));
}

int ob_visible_gpu(int gpu) {
    return getenv(chosen_variable) ? 0 : gpu;
}
