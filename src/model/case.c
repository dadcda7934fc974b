#include "model/case.h"

#include "model/containers.h"

#include <math.h>

void ob_findings_free(ob_findings *findings) {
    OB_EACH(metric, findings->metrics) {
        arrfree(metric->values);
    }
    arrfree(findings->metrics);
    arrfree(findings->choices);
    arrfree(findings->loop_shares);
}

int ob_case_rounds(const ob_case *c) {
    return (int)arrlen(c->rounds);
}

static void forget_stored(ob_case *c) {
    c->stored = NULL;
    arrfree(c->stored_rows);
}

void ob_case_free(ob_case *c) {
    forget_stored(c);
    arrfree(c->rounds);
    ob_findings_free(&c->findings);
}

void ob_case_set_status(ob_case *c, ob_status status) {
    static const ob_outcome outcomes[] = {
        [OB_OK] = OB_CASE_OK,           [OB_INEXACT] = OB_CASE_INEXACT,   [OB_WRONG] = OB_CASE_WRONG,
        [OB_FAILED] = OB_CASE_CRASHED,  [OB_TIMEOUT] = OB_CASE_TIMEOUT,   [OB_SKIPPED] = OB_CASE_SKIPPED,
        [OB_TOO_BIG] = OB_CASE_SKIPPED, [OB_BAD_INPUT] = OB_CASE_CRASHED, [OB_UNAVAILABLE] = OB_CASE_CRASHED,
    };
    forget_stored(c);
    c->outcome = outcomes[status];
    c->reason = ob_intern(status == OB_OK ? "" : ob_message());
    if (ob_case_timed(c))
        return;
    ob_case_free(c);
    c->findings = (ob_findings){0};
    c->summary = (ob_summary){0};
    c->energy = (ob_energy){0};
    c->samples = 0;
}

void ob_case_set_energy(ob_case *c, ob_energy energy) {
    forget_stored(c);
    c->energy = energy;
}

double ob_case_joules(const ob_case *c) {
    const ob_energy *e = &c->energy;
    const bool known = e->cpu_joules > 0 && (e->gpu_joules > 0 || c->candidate.device != OB_ON_GPU);
    return known ? e->cpu_joules + e->gpu_joules : 0;
}

void ob_case_add_round(ob_case *c, ob_round_report *report) {
    const double earlier = ob_case_rounds(c);
    ob_findings *all = &c->findings, *latest = &report->findings;
    forget_stored(c);
    arrput(c->rounds, report->round);
    c->samples += report->samples;
    if (earlier == 0) {
        c->spread = report->spread;
        *all = *latest;
        latest->metrics = NULL;
        latest->choices = NULL;
        latest->loop_shares = NULL;
        return;
    }
    all->max_error = fmax(all->max_error, latest->max_error);
    all->reproducible &= latest->reproducible;
    const ob_phase_times a = all->phases, b = latest->phases;
    const double share = 1 / (earlier + 1);
    all->phases = (ob_phase_times){a.copy_in_s + share * (b.copy_in_s - a.copy_in_s),
                                   a.convert_s + share * (b.convert_s - a.convert_s),
                                   a.compute_s + share * (b.compute_s - a.compute_s),
                                   a.copy_out_s + share * (b.copy_out_s - a.copy_out_s)};
    ob_findings_free(latest);
}

const char *ob_backend_of(const ob_candidate *c) {
    return ob_intern(ob_format("%.*s", (int)strcspn(c->variant, "/"), c->variant).s);
}

const char *ob_strategy_of(const ob_candidate *c) {
    const char *slash = strchr(c->variant, '/');
    return slash ? slash + 1 : "";
}

bool ob_candidate_threaded(const ob_candidate *c) {
    return c->device == OB_ON_CPU && strncmp(c->variant, "serial/", strlen("serial/")) != 0;
}

bool ob_candidates_equal(const ob_candidate *a, const ob_candidate *b) {
    return a->memory == b->memory && a->copy == b->copy && a->threads == b->threads &&
           ob_same(a->variant, b->variant);
}

// A GPU case's threads follow from its copy.
ob_text ob_candidate_key(const ob_candidate *c, int all_threads) {
    const ob_text way = !ob_candidate_threaded(c)   ? ob_format("%s", ob_copy_names[c->copy])
                        : c->threads == all_threads ? ob_format("all threads")
                                                    : ob_format("%d threads", c->threads);
    return ob_format("%s %s %s", c->variant, ob_host_memory_names[c->memory], way.s);
}
