#include "measure/ceilings.h"

#include "answers/causes.h"

enum { MOST_TRIES = 6 };
static const double suspect_share = 1.05;

static void measure(ob_session *session, ob_ceiling ceiling, ob_machine *machine) {
    ob_reply reply = {0};
    const ob_status status = ob_session_call(session, (ob_request){OB_CEILING, .ceiling = ceiling}, &reply);
    ceiling.value = status == OB_OK ? reply.ceiling_value : 0;
    ob_reply_free(&reply);
    ob_record_ceiling(machine, ceiling);
}

static void measure_once(ob_session *session, ob_ceiling ceiling, ob_machine *machine) {
    if (!ob_find_ceiling(machine, &ceiling))
        measure(session, ceiling, machine);
}

void ob_measure_ceilings_for(ob_session *session, const ob_case *c, ob_machine *machine) {
    ob_ceiling needed[OB_MAX_NEEDED];
    size_t count = ob_needed_ceilings(c, machine, OB_NO_BOUND, needed);
    for (size_t i = 0; i < count; i++)
        measure_once(session, needed[i], machine);
    const bool on_gpu = c->candidate.device == OB_ON_GPU;
    if (!ob_has_counts(c)) // for a reader who can count the bytes
        measure_once(session,
                     (ob_ceiling){OB_COPY_BANDWIDTH, on_gpu ? OB_GPU_OWNER : OB_CPU_OWNER,
                                  on_gpu ? 0 : session->threads},
                     machine);
    const ob_cause cause = ob_find_cause(c, arrlast(c->rounds).time_s, machine);
    count = cause.share > suspect_share ? ob_needed_ceilings(c, machine, cause.nearest, needed) : 0;
    for (size_t i = 0; i < count; i++)
        if (ob_find_ceiling(machine, &needed[i])->tries < MOST_TRIES)
            measure(session, needed[i], machine);
}

static void measure_side(ob_session *session, const char *owner, int threads, bool all, ob_machine *machine) {
    static const ob_ceiling_kind kinds[] = {OB_COPY_BANDWIDTH, OB_FLOAT32_RATE, OB_TRIAD_BANDWIDTH,
                                            OB_FLOAT64_RATE};
    for (int i = 0; i < (all ? 4 : 2); i++)
        measure_once(session, (ob_ceiling){kinds[i], owner, threads}, machine);
}

static void measure_backend(ob_session *session, const ob_backend_info *backend, ob_machine *machine) {
    const bool on_gpu = ob_device_of(backend) == OB_ON_GPU;
    for (ob_ceiling_kind kind = OB_LAUNCH_TIME; kind < OB_CEILING_KINDS; kind++) {
        const bool uses_threads = !on_gpu || kind == OB_STAGED_IN || kind == OB_STAGED_OUT;
        if (on_gpu ? kind < OB_LINK_IN || kind > OB_LINK_BOTH
                   : kind == OB_LAUNCH_TIME || kind == OB_BARRIER_TIME)
            measure_once(session, (ob_ceiling){kind, backend->name, uses_threads ? session->threads : 0},
                         machine);
    }
}

void ob_measure_main_ceilings(ob_session *session, bool with_gpu, bool all, ob_machine *machine) {
    measure_side(session, OB_CPU_OWNER, session->threads, all, machine);
    if (all)
        measure_side(session, OB_CPU_OWNER, 1, all, machine);
    if (with_gpu)
        measure_side(session, OB_GPU_OWNER, 0, all, machine);
    for (ob_ceiling_kind kind = OB_LINK_IN; with_gpu && kind <= OB_LINK_BOTH; kind++)
        measure_once(session, (ob_ceiling){kind, OB_GPU_OWNER}, machine);
    OB_EACH(backend, machine->backends) {
        if (all && backend->usable && (backend->threaded || ob_device_of(backend) == OB_ON_GPU))
            measure_backend(session, backend, machine);
    }
}
