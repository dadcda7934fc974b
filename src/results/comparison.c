#include "results/comparison.h"

#include "analysis/changes.h"
#include "core/json.h"
#include "results/placement.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 64 };

static int rounds_of(const ob_results *results) {
    const double rounds = ob_real_at(json_object_get(results->context, "selection"), "rounds");
    return (int)fmin(fmax(rounds, 1), MOST_ROUNDS);
}

static ob_text case_key(const ob_results *results, const json_t *record) {
    return ob_format("%s %s", ob_contest_key(record).s,
                     ob_case_kind(record, ob_count_at(results->context, "threads")).s);
}

// The cases, or the ratios and the failed cases, by keys that don't depend on the machine.
static json_t *index_entries(const ob_results *results, bool ratios) {
    json_t *index = json_object(), *each = NULL;
    const char *name = NULL;
    json_object_foreach(results->cases, name, each) {
        if (!ratios || ob_record_failed(each))
            json_object_set(index, case_key(results, each).s, each);
    }
    size_t i = 0;
    json_array_foreach(results->ratios, i, each) {
        if (ratios && ob_estimate_at(each, "ratio", "ratio_ci95").low > 0)
            json_object_set(index,
                            ob_format("%s %s %s %s", ob_contest_key(each).s, ob_text_at(each, "strategy"),
                                      ob_text_at(each, "host_memory"), ob_text_at(each, "copy"))
                                .s,
                            each);
    }
    return index;
}

static double value_of(const json_t *entry) {
    return ob_real_at(entry, json_object_get(entry, "ratio") ? "ratio" : "median_s");
}

static double error_of(const json_t *entry, int rounds) {
    if (json_object_get(entry, "ratio"))
        return ob_time_error(ob_estimate_at(entry, "ratio", "ratio_ci95"), NULL, 0);
    double medians[MOST_ROUNDS];
    const size_t count = rounds > 1 ? ob_record_times(entry, "medians_s", medians, MOST_ROUNDS) : 0;
    return ob_time_error(ob_record_time(entry), medians, count);
}

static size_t group_number(json_t *numbers, const char *name) {
    if (!json_object_get(numbers, name))
        json_object_set_new(numbers, name, json_integer((json_int_t)json_object_size(numbers)));
    return (size_t)ob_count_at(numbers, name);
}

static ob_change measure_change(const json_t *before, int old_rounds, const json_t *after, int new_rounds,
                                json_t *groups) {
    const char *workload = ob_text_at(after, "workload");
    const ob_text variant =
        ob_format("%s %s%s", workload, ob_text_at(after, "variant"), ob_text_at(after, "strategy"));
    const double by = log(value_of(after) / value_of(before));
    return (ob_change){json_object_get(after, "ratio") ? -by : by,
                       hypot(error_of(before, old_rounds), error_of(after, new_rounds)),
                       {group_number(groups, variant.s), group_number(groups, workload)}};
}

static double change_by_placement(const ob_results *new, const json_t *befores, const json_t *afters,
                                  ob_case_pair own) {
    if (!ob_record_threaded(own.after))
        return 0;
    json_auto_t *twin = ob_threaded_twin(own.after);
    const ob_text key = case_key(new, twin);
    return ob_change_by_placement(
        own, (ob_case_pair){json_object_get(befores, key.s), json_object_get(afters, key.s)});
}

// The judgement is of what the placement left of the change.
static void conclude(json_t *row, const ob_change *c, double threshold) {
    static const char *const outcomes[] = {"same", "unclear", "faster", "slower"};
    const double placed = ob_real_at(row, "placed"), by = c->by + placed;
    const bool excused = c->kind <= OB_UNCLEAR && placed != 0 && fabs(by) > log1p(threshold);
    json_object_del(row, "placed");
    json_object_update_new(
        row, json_pack("{ss so so ss*}", "outcome", outcomes[excused ? OB_UNCLEAR : c->kind], "change",
                       ob_json_figure(exp(by)), "limit", ob_json_figure(exp(c->limit + fabs(placed))),
                       "reason", excused ? "the threads' cores had moved" : NULL));
}

// For an entry that one run has no time for. NULL if it doesn't count.
static json_t *unpaired_row(json_t *before, json_t *after) {
    if (ob_record_failed(after))
        return json_pack(
            "{sO ss so}", "entry", after, "outcome", "failed", "reason",
            ob_json_text(ob_format("%s: %s", ob_text_at(after, "status"), ob_text_at(after, "reason")).s));
    if (value_of(before) > 0 && !json_object_get(before, "searched"))
        return json_pack("{sO ss sf ss}", "entry", before, "outcome", "vanished", "old", value_of(before),
                         "reason", after ? ob_text_at(after, "reason") : "the new run doesn't have it");
    if (value_of(after) > 0 && !json_object_get(after, "searched"))
        return json_pack("{sO ss sf}", "entry", after, "outcome", "new", "new", value_of(after));
    return NULL;
}

ob_status ob_compare(const ob_results *old, const ob_results *new, double threshold, bool ratios,
                     json_t **rows) {
    json_auto_t *befores = index_entries(old, ratios);
    json_auto_t *afters = index_entries(new, ratios);
    json_auto_t *all = json_copy(befores);
    json_auto_t *groups = json_object();
    json_auto_t *unpaired = json_array();
    json_object_update(all, afters);
    *rows = json_array();
    ob_change *changes = calloc(json_object_size(all) + 1, sizeof *changes);
    if (!changes)
        return ob_fail(OB_FAILED, "out of memory");
    const char *key = NULL;
    json_t *each = NULL;
    json_object_foreach(all, key, each) {
        json_t *before = json_object_get(befores, key), *after = json_object_get(afters, key);
        if (value_of(before) <= 0 || value_of(after) <= 0) {
            json_array_append_new(unpaired, unpaired_row(before, after));
            continue;
        }
        ob_change *change = &changes[json_array_size(*rows)];
        *change = measure_change(before, rounds_of(old), after, rounds_of(new), groups);
        const double placed = change_by_placement(new, befores, afters, (ob_case_pair){before, after});
        change->by -= placed;
        json_array_append_new(*rows, json_pack("{sO sf sf sf}", "entry", after, "old", value_of(before),
                                               "new", value_of(after), "placed", placed));
    }
    const bool judged = ob_judge_changes(changes, json_array_size(*rows),
                                         (int)fmin(rounds_of(old), rounds_of(new)), threshold);
    size_t i = 0;
    json_array_foreach(*rows, i, each) {
        conclude(each, &changes[i], threshold);
    }
    free(changes);
    json_array_extend(*rows, unpaired);
    return judged ? OB_OK : ob_fail(OB_FAILED, "out of memory");
}
