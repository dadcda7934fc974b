#include "worker/problems.h"

#include "host/machine.h"
#include "host/pool.h"
#include "model/containers.h"
#include "model/registry.h"

#include <stdlib.h>

enum { MOST_KEPT = 48 };
static const size_t most_kept_bytes = (size_t)16 << 30;

typedef struct kept_problem {
    const char *key;
    ob_problem problem;
    double reference_s;
    const char *unproven;
} kept_problem;

static kept_problem **kept; // the least recently used first
static const ob_problem *current;

const ob_problem *ob_current_problem(void) {
    return current;
}

static void discard(kept_problem *k) {
    ob_problem_close(&k->problem);
    free(k);
}

static void close_oldest(void) {
    discard(kept[0]);
    arrdel(kept, 0);
}

void ob_close_problems(bool all) {
    current = all ? NULL : current;
    while (arrlen(kept) > (current ? 1 : 0))
        close_oldest();
}

// A workload may hold a copy of its own of what it loaded or generated, hence the factor.
static size_t kept_bytes(void) {
    size_t bytes = 0;
    OB_EACH(k, kept) {
        bytes += 2 * (ob_problem_bytes(&(*k)->problem, OB_FILLED) + (*k)->problem.plan.reference_bytes);
    }
    return bytes;
}

// They may take up a fifth of the memory that would be free without them.
static void make_room(void) {
    while (arrlen(kept) >= MOST_KEPT || kept_bytes() > most_kept_bytes ||
           ob_host_require(4 * kept_bytes(), "keeping inputs") != OB_OK)
        close_oldest();
}

static ob_status prepare(const ob_request *request, kept_problem *k) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(request->point.workload, &workload));
    ob_mute_notes(true); // the command has read the input already
    ob_status status = ob_problem_plan(&k->problem, workload, &request->point.params, request->input, false);
    ob_mute_notes(false);
    OB_TRY(status);
    const double start_s = ob_now_s();
    OB_TRY(ob_problem_prepare(&k->problem, (uint64_t)request->seed));
    k->reference_s = ob_now_s() - start_s;
    status =
        workload->proves ? workload->proves(k->problem.state, k->problem.input, k->problem.reference) : OB_OK;
    k->unproven = status == OB_BAD_INPUT ? ob_intern(ob_message()) : NULL;
    return k->unproven ? OB_OK : status;
}

static ob_status add_problem(const ob_request *request, const char *key) {
    make_room();
    kept_problem *k = ob_allocate(sizeof *k);
    *k = (kept_problem){key};
    ob_status status = ob_pool_wake(request->threads);
    if (status == OB_OK)
        status = prepare(request, k);
    const ob_status rested = ob_pool_rest();
    if (status == OB_OK)
        arrput(kept, k);
    else
        discard(k);
    return status == OB_OK ? rested : status;
}

ob_status ob_open_problem(const ob_request *request, ob_reply *reply) {
    const char *key = ob_intern(ob_point_key(&request->point).s);
    current = NULL;
    size_t i = 0;
    while (i < arrlenu(kept) && kept[i]->key != key)
        i++;
    if (i < arrlenu(kept)) {
        kept_problem *found = kept[i];
        arrdel(kept, i);
        arrput(kept, found);
    } else {
        OB_TRY(add_problem(request, key));
    }
    current = &arrlast(kept)->problem;
    reply->reference_s = arrlast(kept)->reference_s;
    reply->unproven = arrlast(kept)->unproven;
    return OB_OK;
}
