#include "model/contest.h"

#include "model/containers.h"

ob_text ob_contest_key(const ob_parameter_point *point, ob_scenario scenario) {
    return ob_format("%d %s", (int)scenario, ob_point_key(point).s);
}

ob_params ob_case_params(const ob_parameter_point *point, const ob_candidate *candidate) {
    ob_params params = point->params;
    (void)ob_params_set(&params, "threads", ob_count_value(candidate->threads));
    if (candidate->copy != OB_NO_COPY)
        (void)ob_params_set(&params, "copy", ob_text_value(ob_copy_names[candidate->copy]));
    return params;
}

ob_case *ob_find_case(const ob_contest *contest, const ob_candidate *candidate) {
    ob_case *cases = contest ? contest->cases : NULL;
    OB_EACH(c, cases) {
        if (ob_candidates_equal(&c->candidate, candidate))
            return c;
    }
    return NULL;
}

const ob_verdict *ob_find_verdict(const ob_contest *contest, ob_host_memory memory) {
    const ob_verdict *verdicts = contest ? contest->verdicts : NULL;
    OB_EACH(verdict, verdicts) {
        if (verdict->memory == memory)
            return verdict;
    }
    return NULL;
}

ob_case *ob_add_case(ob_contest *contest, ob_case c) {
    const ob_params params = ob_case_params(&contest->point, &c.candidate);
    if (!c.name)
        c.name = ob_intern(ob_format("%s/%s/%s/%s/%s", contest->point.workload, c.candidate.variant,
                                     ob_scenario_name(contest->scenario),
                                     ob_host_memory_names[c.candidate.memory], ob_params_text(&params, "/").s)
                               .s);
    arrput(contest->cases, c);
    return &arrlast(contest->cases);
}

const ob_case *ob_case_at(const ob_contest *contest, int place) {
    return place < 0 ? NULL : &contest->cases[place];
}

bool ob_contest_searched(const ob_contest *contest) {
    OB_EACH(c, contest->cases) {
        if (c->origin == OB_ASKED)
            return false;
    }
    return true;
}

void ob_contest_clear(ob_contest *contest) {
    OB_EACH(c, contest->cases) {
        ob_case_free(c);
    }
    arrfree(contest->cases);
    arrfree(contest->verdicts);
    arrfree(contest->ratios);
}

bool ob_is_finalist(const ob_contest *contest, const ob_case *c) {
    bool leads = false;
    OB_EACH(v, contest->verdicts) {
        leads |= ob_case_at(contest, v->cpu_case) == c || ob_case_at(contest, v->gpu_case) == c;
    }
    return leads;
}
