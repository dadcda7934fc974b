#include "answers/causes.h"

#include <math.h>

// A case's use of one ceiling. Under one bound the times add up, but of bandwidths the best counts.
typedef struct term {
    ob_bound bound;
    ob_ceiling ceiling;
    double amount;
} term;

typedef struct terms {
    term all[OB_MAX_NEEDED];
    size_t count;
} terms;

static void add(terms *t, ob_bound bound, ob_ceiling ceiling, double amount) {
    if (amount > 0)
        t->all[t->count++] = (term){bound, ceiling, amount};
}

static double cache_bytes(const ob_case *c, const ob_machine *machine) {
    return (double)(c->candidate.device == OB_ON_GPU ? machine->gpu.cache_bytes : machine->cpu.cache_bytes);
}

bool ob_has_counts(const ob_case *c) {
    return c->findings.counts.bytes_moved > 0 || c->findings.counts.flops > 0;
}

bool ob_fits_in_cache(const ob_case *c, const ob_machine *machine) {
    return c->findings.counts.bytes_touched <= cache_bytes(c, machine);
}

// Sizes go down to a power of two, so that cases share measurements, and none is set against slower memory
// than holds its data. Nothing is faster than a working set that fits in the first-level caches.
static int64_t working_set(const ob_case *c, const ob_machine *machine) {
    const double least = c->candidate.device == OB_ON_GPU ? 0x1p21 : 0x1p14 * c->candidate.threads;
    const double bytes = exp2(floor(log2(fmax(c->findings.counts.bytes_touched, least))));
    return bytes >= fmin(fmax(4 * cache_bytes(c, machine), 0x1p26), 0x1p30) ? 0 : (int64_t)bytes;
}

static void add_memory(terms *t, const ob_case *c, ob_ceiling side, const ob_machine *machine) {
    static const unsigned kinds[] = {
        [OB_COPYING] = 1 << OB_COPY_BANDWIDTH | 1 << OB_TRIAD_BANDWIDTH,
        [OB_READING] = 1 << OB_READ_BANDWIDTH,
        [OB_UPDATING] = 1 << OB_UPDATE_BANDWIDTH | 1 << OB_READ_BANDWIDTH,
    };
    side.bytes = working_set(c, machine);
    for (side.kind = OB_READ_BANDWIDTH; side.kind <= OB_UPDATE_BANDWIDTH; side.kind++)
        if (kinds[c->findings.counts.access] >> side.kind & 1)
            add(t, OB_MEMORY_BOUND, side, c->findings.counts.bytes_moved);
}

// A copy's rate grows with its size, so that goes up to a power of two.
static int64_t copy_size(double bytes) {
    return 2 * bytes > OB_LARGEST_COPY_BYTES ? 0 : (int64_t)exp2(ceil(log2(fmax(bytes, 0x1p12))));
}

static void add_link(terms *t, const ob_case *c) {
    const ob_counts *n = &c->findings.counts;
    if (c->findings.phases.copy_in_s + c->findings.phases.copy_out_s == 0) {
        add(t, OB_LINK_BOUND, (ob_ceiling){OB_LINK_BOTH, OB_GPU_OWNER}, n->bytes_in + n->bytes_out);
        return;
    }
    // Beyond the largest copy that is measured, staging still gains, towards the rate of the link itself.
    const bool staged = c->candidate.copy == OB_STAGED_COPY;
    ob_ceiling in = {OB_LINK_IN, OB_GPU_OWNER};
    if (staged && n->largest_copy_bytes <= OB_LARGEST_COPY_BYTES)
        in = (ob_ceiling){OB_STAGED_IN, ob_backend_of(&c->candidate), c->candidate.threads};
    else if (!staged && c->candidate.memory == OB_PAGEABLE_MEMORY)
        in = (ob_ceiling){OB_DIRECT_IN, ob_backend_of(&c->candidate)};
    ob_ceiling out = in;
    out.kind++;
    in.bytes = copy_size(fmin(n->bytes_in, n->largest_copy_bytes));
    out.bytes = copy_size(fmin(n->bytes_out, n->largest_copy_bytes));
    add(t, OB_LINK_BOUND, in, n->bytes_in);
    add(t, OB_LINK_BOUND, out, n->bytes_out);
}

static terms list_terms(const ob_case *c, const ob_machine *machine) {
    const ob_counts *n = &c->findings.counts;
    const bool on_gpu = c->candidate.device == OB_ON_GPU;
    const int threads = on_gpu ? 0 : c->candidate.threads;
    const char *side = on_gpu ? OB_GPU_OWNER : OB_CPU_OWNER, *backend = ob_backend_of(&c->candidate);
    terms t = {.count = 0};
    if (c->candidate.device == OB_ON_HOST_OFFLOAD)
        return t;
    add_memory(&t, c, (ob_ceiling){.owner = side, .threads = threads}, machine);
    add(&t, OB_ARITHMETIC_BOUND, (ob_ceiling){n->float64 ? OB_FLOAT64_RATE : OB_FLOAT32_RATE, side, threads},
        n->flops);
    if (on_gpu)
        add_link(&t, c);
    if (!on_gpu && threads == 1)
        return t;
    const double launches = (double)n->launches,
                 waited = on_gpu ? fmin((double)n->waits, launches) : launches;
    add(&t, OB_LAUNCH_BOUND, (ob_ceiling){OB_LAUNCH_TIME, backend, threads}, waited);
    add(&t, OB_LAUNCH_BOUND, (ob_ceiling){OB_QUEUED_LAUNCH_TIME, backend, threads}, launches - waited);
    add(&t, OB_LAUNCH_BOUND, (ob_ceiling){OB_BARRIER_TIME, backend, threads}, (double)n->barriers);
    return t;
}

size_t ob_needed_ceilings(const ob_case *c, const ob_machine *machine, ob_bound bound,
                          ob_ceiling needed[OB_MAX_NEEDED]) {
    const terms t = list_terms(c, machine);
    size_t count = 0;
    for (size_t i = 0; i < t.count; i++)
        if (bound == OB_NO_BOUND || t.all[i].bound == bound)
            needed[count++] = t.all[i].ceiling;
    return count;
}

ob_cause ob_find_cause(const ob_case *c, double time_s, const ob_machine *machine) {
    const terms t = list_terms(c, machine);
    double least_s[OB_BOUNDS] = {0};
    for (const term *each = t.all; each < t.all + t.count; each++) {
        const ob_ceiling *ceiling = ob_find_ceiling(machine, &each->ceiling);
        if (!ceiling || ceiling->value <= 0)
            continue;
        const double term_s =
            ob_ceiling_is_time(ceiling->kind) ? each->amount * ceiling->value : each->amount / ceiling->value;
        double *sum_s = &least_s[each->bound];
        *sum_s = each->bound == OB_MEMORY_BOUND && *sum_s > 0 ? fmin(*sum_s, term_s) : *sum_s + term_s;
    }
    ob_bound nearest = OB_NO_BOUND;
    for (ob_bound bound = OB_LINK_BOUND; bound < OB_BOUNDS; bound++)
        nearest = least_s[bound] > least_s[nearest] ? bound : nearest;
    const double share = least_s[nearest] / time_s;
    return (ob_cause){nearest, share, share >= OB_TELLING_SHARE ? nearest : OB_NO_BOUND};
}

bool ob_time_is_rough(const ob_case *c) {
    return c->samples < 3;
}

ob_text ob_time_text(const ob_case *c, const char *hedge) {
    return ob_format("%s%s", ob_time_is_rough(c) ? hedge : "", ob_seconds_text(c->summary.time.value).s);
}

static const char *ceiling_words(const ob_case *c) {
    const ob_counts *n = &c->findings.counts;
    const bool own_copies = c->findings.phases.copy_in_s + c->findings.phases.copy_out_s == 0;
    switch (c->summary.cause.nearest) {
    case OB_LINK_BOUND:
        return c->candidate.memory == OB_PINNED_MEMORY || own_copies ? "the link"
                                                                     : "copies of pageable memory";
    case OB_MEMORY_BOUND: return c->summary.flags & OB_IN_CACHE ? "the cache's bandwidth" : "memory";
    case OB_ARITHMETIC_BOUND: return n->float64 ? "float64 arithmetic" : "arithmetic";
    default: return n->barriers > n->launches ? "barriers" : "launches";
    }
}

// The share decides, not `bound`, since files of 0.1.0 name a bound for every case.
ob_text ob_cause_text(const ob_case *c) {
    const ob_cause *cause = &c->summary.cause;
    if (cause->nearest == OB_NO_BOUND || (cause->share < OB_TELLING_SHARE && !ob_has_counts(c)))
        return (ob_text){""};
    return cause->share >= OB_TELLING_SHARE ? ob_format("bound by %s", ceiling_words(c))
                                            : ob_format("at under half of every hardware limit");
}

ob_text ob_disturbance_text(unsigned flags) {
    return flags & (OB_BUSY | OB_SHARED_GPU)
               ? ob_format("Other work was using the %s.", flags & OB_SHARED_GPU ? "GPU" : "CPUs")
               : (ob_text){""};
}

ob_text ob_describe_case(const ob_case *c) {
    const ob_text cause = ob_cause_text(c);
    return ob_format("%s takes %s%s%s", c->candidate.variant, ob_time_text(c, "about ").s,
                     *cause.s ? ", " : "", cause.s);
}
