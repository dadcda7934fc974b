// A loop's suites, plan and generated input.
#include "loop/loop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void ob_loop_make_suites(int64_t largest, ob_loop_suites *suites) {
    ob_point *const awkward = suites->awkward, *const quick = suites->quick, *const full = suites->full;
    const struct {
        ob_point *point;
        long long n, steps;
    } rows[] = {
        {&awkward[0], 0, 1},
        {&awkward[1], 1, 1},
        {&awkward[2], 3, 2},
        {&awkward[3], 257, 1},
        {&awkward[4], largest / 64 + 1, 3},
        {&awkward[5], largest / 4 + 3, 1},
        {&quick[0], largest / 256, 1},
        {&quick[1], largest / 16, 1},
        {&quick[2], largest, 1},
        {&quick[3], largest / 4, 8},
        {&full[0], largest / 1024, 1},
        {&full[1], largest / 256, 1},
        {&full[2], largest / 64, 1},
        {&full[3], largest / 16, 1},
        {&full[4], largest / 4, 1},
        {&full[5], largest, 1},
        {&full[6], largest / 16, 32},
        {&full[7], largest, 8},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        (void)snprintf(suites->texts[i], sizeof suites->texts[i], "n=%lld steps=%lld", rows[i].n,
                       rows[i].steps);
        rows[i].point->settings = suites->texts[i];
    }
}

// The ceilings that a loop is held against follow from what most of its data is.
static void describe_traffic(const ob_loop_problem *p, ob_plan *plan) {
    double by_role[OB_SPARE] = {0}, floats = 0, doubles = 0;
    for (int i = 0; i < p->loop->array_count; i++) {
        const double bytes = (double)ob_loop_bytes(p, i);
        by_role[p->loop->arrays[i].role] += bytes;
        floats += ob_loop_float_bytes(p->loop, i) == sizeof(float) ? bytes : 0;
        doubles += ob_loop_float_bytes(p->loop, i) == sizeof(double) ? bytes : 0;
    }
    plan->pass_bytes = by_role[OB_INPUT] + 2 * by_role[OB_STATE] + by_role[OB_OUTPUT];
    plan->in_place = by_role[OB_STATE] > by_role[OB_OUTPUT];
    plan->float64 = doubles > floats;
    // Steps may bring the state back to where it started, as two swaps do.
    plan->early_steps = by_role[OB_STATE] > 0;
}

ob_status ob_loop_plan(ob_loop_problem *p, ob_plan *plan) {
    const ob_loop *loop = p->loop;
    int64_t declared[OB_MAX_LOOP_ARRAYS];
    const double flops = loop->measure(p, declared);
    *plan = (ob_plan){.item = "iteration", .step_items = (double)p->n, .step_flops = flops * (double)p->n};
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        if (!p->from_files || !ob_loop_reads(a))
            p->lengths[i] = ob_loop_usual_length(declared[i]);
        else if (declared[i] >= 0 && declared[i] != p->lengths[i])
            return ob_fail(OB_BAD_INPUT, "the input has %lld elements of %s, and n=%lld calls for %lld",
                           (long long)p->lengths[i], a->name, (long long)p->n, (long long)declared[i]);
        const unsigned out = ob_loop_writes(a) ? OB_OUT_AT_END | OB_OUT_EACH_STEP : 0;
        plan->buffers[i] = (ob_buffer){a->name, ob_loop_bytes(p, i), a->role,
                                       out | (ob_loop_reads(a) ? OB_IN_EACH_STEP : 0)};
    }
    if (loop->reduction)
        plan->buffers[loop->array_count] =
            (ob_buffer){"result", sizeof(double), OB_OUTPUT, OB_OUT_AT_END | OB_OUT_EACH_STEP};
    describe_traffic(p, plan);
    plan->reference_bytes = ob_loop_reference_bytes(p);
    plan->checker_bytes = ob_loop_written_bytes(p);
    return p->from_files ? loop->validate(p, p->loaded) : OB_OK;
}

void ob_loop_close(void *problem) {
    ob_loop_problem *p = problem;
    for (int i = 0; i < OB_MAX_LOOP_ARRAYS; i++) {
        free(p->loaded[i]);
        p->loaded[i] = NULL;
    }
}

// Whether the words at `first`, `stride` bytes apart, are addresses. C can't list a struct's members, so this
// asks the system whether the first few that aren't NULL are all mapped. Small numbers never count.
static bool holds_addresses(const char *first, size_t stride, size_t count) {
    enum { ENOUGH = 64 };
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    int found = 0;
    for (size_t i = 0; i < count && found < ENOUGH; i++) {
        char *word = NULL;
        memcpy((void *)&word, first + i * stride, sizeof word);
        unsigned char resident = 0;
        if (word &&
            ((uintptr_t)word <= UINT32_MAX || mincore(word - (uintptr_t)word % page, 1, &resident) != 0))
            return false;
        found += word != NULL;
    }
    return found > 0;
}

static ob_status refuse_addresses(const ob_loop_problem *p, int array, const char *elements) {
    const ob_loop_array *a = &p->loop->arrays[array];
    if (a->kind != OB_BYTES || a->alignment < sizeof(void *))
        return OB_OK;
    for (size_t offset = 0; offset < a->element_bytes; offset += sizeof(void *))
        if (holds_addresses(elements + offset, a->element_bytes, (size_t)p->lengths[array]))
            return ob_fail(OB_BAD_INPUT,
                           "%s holds pointers, at byte %zu of each element. Each backend works on a copy of "
                           "the arrays, and a GPU can't follow the host's addresses: store indices instead",
                           a->name, offset);
    return OB_OK;
}

// What `fill` leaves out is zero.
ob_status ob_loop_fill(void *problem, uint64_t seed, void *const *input) {
    const ob_loop_problem *p = problem;
    for (int i = 0; i < p->loop->array_count; i++) {
        if (p->loaded[i])
            ob_pool_copy(input[i], p->loaded[i], ob_loop_bytes(p, i));
        else if (input[i])
            memset(input[i], 0, ob_loop_bytes(p, i));
    }
    ob_loop_close(problem);
    if (p->from_files)
        return OB_OK;
    p->loop->fill(p, seed, input);
    for (int i = 0; i < p->loop->array_count; i++)
        if (input[i])
            OB_TRY(refuse_addresses(p, i, input[i]));
    return OB_OK;
}
