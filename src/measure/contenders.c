#include "measure/contenders.h"

#include "answers/verdicts.h"

#include <math.h>

// A case is dropped from larger sizes once it takes this many times as long as its side's leader. A time
// below the first limit may be all start-up, and says nothing of them.
static const double telling_s = 0.001, hopeless_factor = 4;

typedef struct chooser {
    ob_search_state *search;
    const ob_probe *probe;
    ob_case *open; // a list of the cases to choose from; an origin marks the chosen
    ob_origin origin;
} chooser;

static ob_lineup lineup_of(const ob_candidate *c) {
    return (ob_lineup){c->device, c->memory};
}

static const ob_contest *find_contest(const chooser *k, const ob_params *params, ob_scenario scenario) {
    const ob_parameter_point point = {k->probe->question.point.workload, *params};
    return ob_find_contest(k->search->queue->study, &point, scenario);
}

static void choose(const chooser *k, const ob_candidate *candidate) {
    OB_EACH(c, k->open) {
        if (ob_candidates_equal(&c->candidate, candidate))
            c->origin = k->origin;
    }
}

// The first port is part of every headline, so it stays for as long as the time allows.
static ob_status judge_by_smaller(const ob_contest *smaller, const ob_case *like, double growth,
                                  double longest_s) {
    if (like->dropped)
        return ob_fail(OB_SKIPPED, "%s", like->reason);
    if (ob_case_failed(like))
        return ob_fail(OB_SKIPPED, "dropped: it failed at a smaller size");
    const ob_case *best = ob_leader(smaller, lineup_of(&like->candidate));
    if (!best || !ob_case_timed(like))
        return OB_OK;
    const double time_s = like->summary.time.value, factor = time_s / best->summary.time.value;
    const bool stays = ob_is_first_port(like) && smaller->scenario == OB_ROUND_TRIP &&
                       like->candidate.memory == OB_PAGEABLE_MEMORY;
    if ((time_s * growth > longest_s && factor > 2) ||
        (time_s > telling_s && factor > hopeless_factor && !stays))
        return ob_fail(OB_SKIPPED, "dropped: at a smaller size it took about %s, %s times as long as %s",
                       ob_seconds_text(time_s).s, ob_figure_text(factor).s, best->candidate.variant);
    return OB_OK;
}

static void drop_hopeless(const chooser *k, ob_case *field) {
    const ob_probe *probe = k->probe;
    const ob_contest *smaller = find_contest(k, probe->smaller, probe->question.scenario);
    const ob_axis *size = ob_find_axis(&k->search->free_axes, "size");
    const double growth =
        ob_place_on(size, &probe->question.point.params) / ob_place_on(size, probe->smaller);
    OB_EACH(c, field) {
        const ob_case *like = ob_find_case(smaller, &c->candidate);
        c->dropped = like && judge_by_smaller(smaller, like, growth, 4 * k->search->longest_s) != OB_OK;
        if (c->dropped)
            ob_case_set_status(c, OB_SKIPPED);
    }
}

// The best time of the case's variant, on the CPU with its threads; INFINITY if there is none.
static double guide_time_s(const ob_candidate *c, const ob_contest *guide) {
    double best_s = INFINITY;
    OB_EACH(like, guide->cases) {
        if (ob_case_ranked(like) && ob_same(like->candidate.variant, c->variant) &&
            (c->device == OB_ON_GPU || like->candidate.threads == c->threads))
            best_s = fmin(best_s, like->summary.time.value);
    }
    return best_s;
}

// How many strategies did better in the guide than this case's variant; or many, if its own did better on
// another backend or with other threads.
static ptrdiff_t rank_in_guide(const chooser *k, const ob_candidate *c, const ob_contest *guide) {
    const double own_s = guide_time_s(c, guide);
    const char **faster = NULL;
    OB_EACH(other, k->open) {
        if (other->candidate.device == c->device && guide_time_s(&other->candidate, guide) < own_s)
            ob_list_include(&faster, ob_strategy_of(&other->candidate));
    }
    const ptrdiff_t rank =
        isinf(own_s) || ob_list_has(faster, ob_strategy_of(c)) ? PTRDIFF_MAX : arrlen(faster);
    arrfree(faster);
    return rank;
}

// Those whose strategies did best at the same point in the headline's scenario, copied as its leader is. The
// GPU's list is longer, since some of its strategies sit a scenario out, or need pinned memory to shine.
static void choose_by_headline(const chooser *k) {
    const ob_contest *guide = find_contest(k, &k->probe->question.point.params, k->search->leading);
    const ob_verdict *v = guide ? guide->verdicts : NULL;
    const ob_case *gpu = v ? ob_case_at(guide, v->gpu_case) : NULL;
    OB_EACH(c, k->open) {
        const ob_candidate *own = &c->candidate;
        const bool other_way = gpu && own->copy != OB_NO_COPY && gpu->candidate.copy != OB_NO_COPY &&
                               own->memory == gpu->candidate.memory && own->copy != gpu->candidate.copy;
        if (!gpu || (!other_way && rank_in_guide(k, own, guide) < (own->device == OB_ON_GPU ? 3 : 2)))
            c->origin = k->origin;
    }
}

// On each side up to `most`, of those predicted to be within `factor` of the best.
static void choose_by_forecast(const chooser *k, ob_forecast *forecasts, int most, double factor) {
    for (ob_place device = OB_ON_CPU; device <= OB_ON_GPU; device++) {
        ob_forecast *next = ob_best_forecast(forecasts, device);
        const double limit_s = next ? factor * next->time.value : 0;
        for (int picked = 0; next && picked < most; next = ob_best_forecast(forecasts, device)) {
            if (next->time.value <= limit_s) {
                choose(k, &next->candidate);
                picked++;
            }
            next->fits = false; // which takes it out of the running
        }
    }
}

// A variant that is best when resident may be hidden by its conversion at one step, and repay it at many. On
// the CPU its strategy also runs on all the threads, which at one step may trail only for the time that they
// take to start.
static void choose_resident_best(const chooser *k, ob_forecast *forecasts) {
    OB_EACH(c, k->open) {
        const ob_candidate *own = &c->candidate;
        const ob_forecast *best = ob_best_forecast(forecasts, own->device);
        const ob_case *lower = ob_leader(k->probe->neighbours[0], lineup_of(own));
        const bool usual_way = own->device == OB_ON_CPU ? best && own->threads == best->candidate.threads
                                                        : !lower || own->copy == lower->candidate.copy;
        if (best && ((ob_same(own->variant, best->candidate.variant) && usual_way) ||
                     (ob_candidate_threaded(own) && own->threads == k->search->queue->job->session.threads &&
                      ob_same(ob_strategy_of(own), ob_strategy_of(&best->candidate)))))
            c->origin = k->origin;
    }
}

// Whether a case of the contest that is copied or threaded in the same way came near its side's leader.
static bool way_has_a_chance(const ob_contest *contest, const ob_candidate *way) {
    const ob_case *leader = ob_leader(contest, lineup_of(way));
    OB_EACH(c, contest->cases) {
        if (!ob_plays_for(c, lineup_of(way)) || c->candidate.copy != way->copy ||
            (way->device == OB_ON_CPU && c->candidate.threads != way->threads))
            continue;
        if (c->summary.time.value < 1.3 * leader->summary.time.value)
            return true;
    }
    return false;
}

// Every variant, but in one way only: staged, or on all the threads, which are the ways that gain with the
// size. The other way is tried with the leader's strategy, for as long as it had a chance at the smaller
// size.
static void choose_every_variant(const chooser *k) {
    const ob_contest *smaller =
        k->probe->smaller ? find_contest(k, k->probe->smaller, k->probe->question.scenario) : NULL;
    const int all_threads = k->search->base->threads[0];
    OB_EACH(c, k->open) {
        const ob_candidate *own = &c->candidate;
        bool has_better_way = ob_candidate_threaded(own) && own->threads != all_threads;
        OB_EACH(other, k->open) {
            has_better_way |= own->copy == OB_DIRECT_COPY && other->candidate.copy == OB_STAGED_COPY &&
                              ob_same(other->candidate.variant, own->variant);
        }
        const ob_case *leader = ob_leader(smaller, lineup_of(own));
        const bool promising =
            !leader || (way_has_a_chance(smaller, own) &&
                        (ob_same(ob_strategy_of(own), ob_strategy_of(&leader->candidate)) ||
                         ob_same(ob_strategy_of(own), "plain")));
        if (!has_better_way || promising || (ob_is_first_port(c) && own->device == OB_ON_GPU))
            c->origin = k->origin;
    }
}

static ob_status choose_by_prediction(const chooser *k, bool resident) {
    const bool near = k->probe->kind == OB_NEAR_CROSSING;
    ob_question question = k->probe->question;
    question.scenario = resident ? OB_RESIDENT : question.scenario;
    ob_forecast *forecasts = NULL;
    const ob_status status =
        ob_list_forecasts(k->search->queue->study, &question, &k->search->loads, &forecasts);
    if (resident)
        choose_resident_best(k, forecasts);
    else
        choose_by_forecast(k, forecasts, near ? 2 : 3, near ? 1.4 : 2.5);
    arrfree(forecasts);
    return status;
}

// Those that led next door are always entered, so that a poor prediction can't leave a side without its best.
static ob_status choose_likely(const chooser *k) {
    const ob_probe *probe = k->probe;
    if (probe->kind == OB_OTHER_SCAN)
        choose_by_headline(k);
    else
        OB_TRY(choose_by_prediction(k, false));
    for (int i = 0; i < 4; i++) {
        const ob_case *leader = ob_leader(probe->neighbours[i / 2],
                                          (ob_lineup){i % 2 ? OB_ON_GPU : OB_ON_CPU, probe->question.memory});
        if (leader)
            choose(k, &leader->candidate);
    }
    return probe->kind == OB_NEAR_CROSSING ? OB_OK : choose_by_prediction(k, true);
}

ob_status ob_choose_contenders(ob_search_state *search, const ob_probe *probe, const ob_planned_point *point,
                               ob_case **field) {
    const ob_question *q = &probe->question;
    chooser k = {search, probe, NULL,
                 probe->kind == OB_NEAR_CROSSING   ? OB_NARROWING
                 : probe->kind == OB_BETWEEN_SIZES ? OB_FILLING
                                                   : OB_SCAN};
    const ob_contest *contest = find_contest(&k, &q->point.params, q->scenario);
    // The CPU's cases serve both kinds of host memory.
    const bool has_cpu = ob_leader(contest, OB_CPU_LINEUP) != NULL;
    ob_case *all = ob_list_cases(search->queue->job, point, q->scenario);
    OB_EACH(c, all) {
        if (!ob_find_case(contest, &c->candidate) &&
            (c->candidate.device == OB_ON_CPU ? !has_cpu : c->candidate.memory == q->memory))
            arrput(k.open, *c);
    }
    if (probe->kind == OB_FULL_SCAN)
        choose_every_variant(&k);
    const ob_status status = probe->kind == OB_FULL_SCAN ? OB_OK : choose_likely(&k);
    *field = NULL;
    OB_EACH(c, k.open) {
        if (c->origin != OB_ASKED)
            arrput(*field, *c);
    }
    if (probe->smaller)
        drop_hopeless(&k, *field);
    arrfree(all);
    arrfree(k.open);
    return status;
}
