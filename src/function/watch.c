// Follows every access of the watching build, to blame an index out of bounds or a race on the user's line.
//
// Each element of memory remembers the last iteration that changed it and the last that read it. Two
// iterations that both change one element lose an update when they run at once, so that is a fault. One that
// reads what another changes may be harmless, so it only explains a difference that a run has shown.
#include "function/evaluation.h"
#include "function/memory.h"
#include "host/machine.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ACCESSES_BETWEEN_LOOKS = 1 << 14 };

// Iterations are numbered from 1 across all loops, so nothing needs clearing between them.
typedef struct mark {
    uint32_t writer, reader;
} mark;

typedef struct shadow {
    size_t element_bytes, count;
    mark marks[];
} shadow;

static struct {
    const ob_description *description;
    ob_findings *findings;
    ob_memory *memory;
    double deadline_s;
    int loop; // or -1
    uint32_t first, iteration, accesses;
} watch;

static void enter_loop(ob_probe *probe, int number) {
    (void)probe;
    watch.loop = number;
    watch.first = watch.iteration + 1;
}

static void enter_iteration(ob_probe *probe) {
    (void)probe;
    if (++watch.iteration == UINT32_MAX)
        _exit(0);
}

static void bad_index(ob_probe *probe, int64_t index, int64_t extent, const char *name, const char *where) {
    (void)probe;
    ob_set_message("%s: an index of %s is out of bounds: it is %lld, where the extent is %lld. If the "
                   "function can't take these sizes, rule them out with --require",
                   where, name, (long long)index, (long long)extent);
    ob_report_fault(watch.findings, OB_WRONG, true);
}

static ob_held_block *block_at(const void *address) {
    OB_EACH(block, watch.memory->blocks) {
        if ((uintptr_t)address - (uintptr_t)block->data <= block->bytes)
            return block;
    }
    return NULL;
}

// As fine as the smallest access so far. Only the pages that are touched take memory.
static shadow *shadow_of(ob_held_block *block, size_t bytes) {
    shadow *s = block->shadow;
    size_t unit = sizeof(double);
    while (bytes % unit)
        unit /= 2;
    if (s && s->element_bytes <= unit && s->count * s->element_bytes >= block->bytes)
        return s;
    const size_t count = block->bytes / unit + 1;
    s = mmap(NULL, sizeof *s + count * sizeof(mark), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (s == MAP_FAILED)
        _exit(0);
    *s = (shadow){unit, count};
    return block->shadow = s;
}

static bool is_another(uint32_t iteration) {
    return iteration >= watch.first && iteration != watch.iteration;
}

static void note_access(ob_held_block *block, size_t offset, size_t bytes, bool changes, const char *where) {
    shadow *s = shadow_of(block, bytes);
    mark *m = &s->marks[offset / s->element_bytes];
    const char *loop = watch.description->loops[watch.loop].where;
    if (changes && is_another(m->writer)) {
        ob_set_message(
            "%s: iterations of this loop change the same element of %s (number %zu, at %s), which is a "
            "race. Use `reduction`, `atomic` or a private array, or make another loop the parallel one",
            loop, block->name, offset / bytes, where);
        ob_report_fault(watch.findings, OB_WRONG, false);
    }
    if (is_another(changes ? m->reader : m->writer) && !*watch.findings->conflict)
        (void)snprintf(watch.findings->conflict, sizeof watch.findings->conflict,
                       "in the loop at %s, one iteration reads an element of %s that another changes (number "
                       "%zu, at %s)",
                       loop, block->name, offset / bytes, where);
    if (changes)
        m->writer = watch.iteration;
    else if (!is_another(m->reader))
        m->reader = watch.iteration;
}

static void access_memory(ob_probe *probe, const void *address, size_t bytes, const void *new_value,
                          const void *base, bool certain, bool atomic, const char *where) {
    (void)probe;
    if (++watch.accesses % ACCESSES_BETWEEN_LOOKS == 0 && ob_now_s() > watch.deadline_s)
        _exit(0);
    watch.findings->last_access = where;
    ob_held_block *block = block_at(base);
    block = block ? block : block_at(address);
    if (!block && !certain)
        return;
    const int64_t offset = block ? (int64_t)((uintptr_t)address - (uintptr_t)block->data) : 0;
    if (!block || !block->in_use)
        ob_set_message("%s: this reaches %s", where,
                       block ? "memory that has been freed" : "outside all of the function's arrays");
    else if (offset < 0 || bytes > block->bytes || (size_t)offset > block->bytes - bytes)
        ob_set_message("%s: an index is out of bounds: this reaches %s %lld of %s, which has %zu", where,
                       bytes > sizeof(double) ? "beyond byte" : "element",
                       (long long)(bytes > sizeof(double) ? offset : offset / (int64_t)bytes), block->name,
                       bytes > sizeof(double) ? block->bytes : block->bytes / bytes);
    else {
        const bool changes = new_value && memcmp(address, new_value, bytes) != 0;
        if (watch.loop >= 0 && !atomic && (changes || !new_value))
            note_access(block, (size_t)offset, bytes, changes, where);
        return;
    }
    ob_report_fault(watch.findings, OB_WRONG, true);
}

void ob_start_watching(const ob_function_problem *problem, ob_findings *findings, ob_memory *memory,
                       double seconds) {
    watch.description = problem->function->description;
    watch.findings = findings;
    watch.memory = memory;
    watch.deadline_s = ob_now_s() + seconds;
    watch.loop = -1;
    findings->probe.loop = enter_loop;
    findings->probe.iteration = enter_iteration;
    findings->probe.access = access_memory;
    findings->probe.bad_index = bad_index;
}
