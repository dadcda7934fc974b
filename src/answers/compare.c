#include "answers/compare.h"

#include "answers/placement.h"
#include "answers/summary.h"
#include "stats/changes.h"

#include <math.h>

// The most noise that a case of one round is allowed, however noisy the cases with several rounds were.
static const double largest_allowance = 0.12;

// The meters miss some disturbances, so where they saw one in this share of the cases, none is trusted.
static const double disturbed_share = 0.2;

typedef struct comparer {
    const ob_study *studies[2]; // the old one and the new
    ob_comparison *rows;
    ob_index *by_key;
    ob_index *workloads; // places in `noise`
    ob_noise *noise[2];
    ob_index *groups;
} comparer;

double ob_compared_value(ob_compared entry) {
    return entry.ratio ? entry.ratio->ratio.value : entry.c ? entry.c->summary.time.value : 0;
}

// Keys don't depend on the machine.
static ob_text case_key(const ob_study *study, const ob_contest *contest, const ob_candidate *candidate) {
    return ob_format("%s %s", ob_candidate_key(candidate, study->context.threads).s, contest->key);
}

static void enter(comparer *k, int side, const char *key, ob_compared entry) {
    const size_t place = ob_place_in(&k->by_key, key);
    if (place == arrlenu(k->rows))
        arrput(k->rows, (ob_comparison){0});
    *(side ? &k->rows[place].after : &k->rows[place].before) = entry;
}

static void enter_study(comparer *k, int side, bool ratios) {
    OB_EACH(each, k->studies[side]->contests) {
        const ob_contest *contest = *each;
        OB_EACH(c, contest->cases) {
            if (!ratios || ob_case_failed(c))
                enter(k, side, case_key(k->studies[side], contest, &c->candidate).s,
                      (ob_compared){contest, c});
        }
        OB_EACH(r, contest->ratios) {
            if (ratios)
                enter(k, side,
                      ob_format("%d %d %s %s", (int)r->memory, (int)r->copy, r->strategy, contest->key).s,
                      (ob_compared){contest, NULL, r});
        }
    }
}

static double usual_noise(comparer *k, int side, ob_compared entry) {
    const char *workload = entry.contest->point.workload;
    const size_t place = ob_place_in(&k->workloads, workload);
    for (int i = 0; i < 2; i++)
        if (place == arrlenu(k->noise[i]))
            arrput(k->noise[i], ob_find_noise(k->studies[i], workload));
    return fmin(ob_noise_of(&k->noise[side][place], entry.c), largest_allowance);
}

static double error_of(comparer *k, int side, ob_compared entry) {
    if (entry.ratio)
        return fmin(ob_error_of(entry.ratio->ratio), largest_allowance);
    double times_s[OB_MAX_ROUNDS];
    const size_t count = ob_round_times(entry.c, times_s);
    const double error = ob_median_of_rounds(times_s, count, usual_noise(k, side, entry)).error;
    return count > 1 ? error : hypot(error, entry.c->spread);
}

// Its fastest round over its median; 1 for NULL.
static double fastest_share(const ob_case *c) {
    double times_s[OB_MAX_ROUNDS];
    const size_t count = c ? ob_round_times(c, times_s) : 0;
    return count ? ob_quantile(times_s, count, 0) / ob_quantile(times_s, count, 0.5) : 1;
}

// Two runs lie further apart in time than two rounds do, so they differ by at least as much.
static ob_change measure_change(comparer *k, const ob_comparison *row) {
    const ob_compared after = row->after;
    const char *workload = after.contest->point.workload;
    const ob_text variant =
        ob_format("%s %s", workload, after.ratio ? after.ratio->strategy : after.c->candidate.variant);
    const double drift = after.ratio ? 0 : fmax(usual_noise(k, 0, row->before), usual_noise(k, 1, after));
    const size_t own_group = ob_place_in(&k->groups, variant.s);
    return (ob_change){log(row->change),
                       hypot(error_of(k, 0, row->before), error_of(k, 1, after)),
                       drift,
                       {own_group, ob_place_in(&k->groups, workload)},
                       log(row->change * fastest_share(after.c))};
}

static double change_by_placement(const comparer *k, const ob_comparison *row) {
    if (!row->after.c || !ob_candidate_threaded(&row->after.c->candidate))
        return 0;
    const ob_candidate other = ob_threaded_twin(&row->after.c->candidate);
    const ptrdiff_t place = ob_look_up(k->by_key, case_key(k->studies[1], row->after.contest, &other).s);
    const ob_comparison twin = place < 0 ? (ob_comparison){0} : k->rows[place];
    return ob_change_by_placement((ob_case_pair){row->before.c, row->after.c},
                                  (ob_case_pair){twin.before.c, twin.after.c});
}

// The flags that so many of the study's cases have that all count as having them.
static unsigned widespread_flags(const ob_study *study) {
    double timed = 0, disturbed = 0;
    unsigned flags = 0;
    OB_EACH(contest, study->contests) {
        OB_EACH(c, (*contest)->cases) {
            timed += ob_case_timed(c);
            disturbed += (c->summary.flags & OB_DISTURBED) != 0;
            flags |= c->summary.flags & OB_DISTURBED;
        }
    }
    return disturbed >= fmax(disturbed_share * timed, 2) ? flags : 0;
}

// Only the new run's disturbances count: one in the old run makes nothing look slower.
static const char *find_disturbance(const ob_comparison *row, unsigned widespread) {
    const bool on_cpu = row->after.c && row->after.c->candidate.device != OB_ON_GPU;
    const unsigned own = row->after.c ? row->after.c->summary.flags : 0;
    const unsigned flags = (own | widespread) & (on_cpu ? OB_BUSY : OB_DISTURBED);
    return flags & OB_SHARED_GPU  ? "shared-gpu: other work was using the GPU"
           : flags & OB_BUSY      ? "busy: other work was using the CPUs"
           : flags & OB_THROTTLED ? "throttled: power or heat held the GPU's clocks down"
                                  : NULL;
}

// `c` is the judgement of what the threads' placement left of the change.
static void conclude(ob_comparison *row, const ob_change *c, double threshold, unsigned widespread) {
    const double by = log(row->change), bar = log1p(threshold);
    row->limit = exp(c->limit);
    if (c->counts && c->by > 0) {
        row->reason = find_disturbance(row, widespread);
        row->reason = row->reason || !c->erratic ? row->reason : "some of its rounds were as fast as before";
        row->outcome = row->reason ? OB_NOT_JUDGED : OB_SLOWER;
    } else if (c->counts || fabs(by) <= bar) {
        row->outcome = c->counts ? OB_FASTER : OB_SAME;
    } else {
        row->reason = c->by != by ? "the threads' cores had moved" : NULL;
        row->outcome = by > log(OB_LARGEST_EXCUSE) ? OB_NOT_JUDGED : OB_UNCLEAR;
    }
}

static bool was_asked(ob_compared entry) {
    return ob_compared_value(entry) > 0 && (entry.ratio ? entry.ratio->origin : entry.c->origin) == OB_ASKED;
}

// For an entry that one study has no time for. False if it doesn't count.
static bool conclude_unpaired(ob_comparison *row) {
    const ob_case *after = row->after.c;
    if (after && ob_case_failed(after)) {
        row->outcome = OB_NOW_FAILS;
        row->reason = ob_intern(ob_format("%s: %s", ob_outcome_names[after->outcome], after->reason).s);
        return true;
    }
    row->outcome = was_asked(row->before) ? OB_VANISHED : OB_NEW_CASE;
    if (row->outcome == OB_VANISHED)
        row->reason = after ? after->reason : "the new run doesn't have it";
    return was_asked(row->before) || was_asked(row->after);
}

ob_status ob_compare(const ob_study *old, const ob_study *new, double threshold, bool ratios,
                     ob_comparison **rows) {
    comparer k = {.studies = {old, new}};
    enter_study(&k, 0, ratios);
    enter_study(&k, 1, ratios);
    ob_change *changes = NULL;
    OB_EACH(row, k.rows) {
        const double before = ob_compared_value(row->before), after = ob_compared_value(row->after);
        if (before <= 0 || after <= 0)
            continue;
        row->change = row->after.ratio ? before / after : after / before;
        arrput(changes, measure_change(&k, row));
        arrlast(changes).by -= change_by_placement(&k, row);
    }
    const bool judged = ob_judge_changes(changes, arrlenu(changes), threshold);
    const unsigned widespread = widespread_flags(new);
    size_t paired = 0;
    *rows = NULL;
    OB_EACH(row, k.rows) {
        const bool has_both = ob_compared_value(row->before) > 0 && ob_compared_value(row->after) > 0;
        if (has_both)
            conclude(row, &changes[paired++], threshold, widespread);
        if (has_both || conclude_unpaired(row))
            arrput(*rows, *row);
    }
    arrfree(changes);
    arrfree(k.rows);
    arrfree(k.noise[0]);
    arrfree(k.noise[1]);
    shfree(k.by_key);
    shfree(k.workloads);
    shfree(k.groups);
    return judged ? OB_OK : ob_fail(OB_FAILED, "out of memory");
}
