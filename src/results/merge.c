#include "results/merge.h"

#include "core/json.h"
#include "results/break_evens.h"
#include "results/verdicts.h"

static bool differ(const json_t *a, const json_t *b, const char *key) {
    return (json_object_get(a, key) || json_object_get(b, key)) &&
           !json_equal(json_object_get(a, key), json_object_get(b, key));
}

static int64_t shard_field(const json_t *context, size_t index) {
    return json_integer_value(json_array_get(json_object_get(context, "shard"), index));
}

static ob_status check_alike(const json_t *whole, const json_t *part, const char *path) {
    const char *unlike = ob_unlike_machines(whole, part);
    if (unlike)
        return ob_fail(OB_BAD_INPUT,
                       "%s is from another %s than the first file, so they can't be one run; `report` shows "
                       "several machines side by side",
                       path, unlike);
    static const char *const keys[][2] = {{"commit", "build"},     {"compilers", "build"},
                                          {"flags", "build"},      {"seed", "seed"},
                                          {"wait", "wait policy"}, {"input_digests", "input file"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (differ(whole, part, keys[i][0]))
            return ob_fail(OB_BAD_INPUT, "%s was made with another %s than the first file", path, keys[i][1]);
    const json_t *parts = json_object_get(whole, "parts"), *first = json_array_get(parts, 0);
    if (shard_field(first, 1) != shard_field(part, 1) ||
        (shard_field(part, 1) && differ(whole, part, "selection")))
        return ob_fail(OB_BAD_INPUT, "%s isn't a shard of the same run as the first file (its command: %s)",
                       path, ob_text_at(part, "command"));
    for (size_t i = 0; shard_field(part, 0) && i < json_array_size(parts); i++)
        if (shard_field(json_array_get(parts, i), 0) == shard_field(part, 0))
            return ob_fail(OB_BAD_INPUT, "%s is shard %lld, which was given already", path,
                           (long long)shard_field(part, 0));
    return OB_OK;
}

static bool only_searched(const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (!json_object_get(json_array_get(records, i), "searched"))
            return false;
    return true;
}

// Keeps of `entries` those whose contest isn't among `taken`, and adds those of `others` whose contest is.
static void take_entries(json_t *entries, const json_t *others, const json_t *taken) {
    for (size_t i = json_array_size(entries); i-- > 0;)
        if (json_object_get(taken, ob_contest_key(json_array_get(entries, i)).s))
            json_array_remove(entries, i);
    for (size_t i = 0; i < json_array_size(others); i++)
        if (json_object_get(taken, ob_contest_key(json_array_get(others, i)).s))
            json_array_append(entries, json_array_get(others, i));
}

static void take_context(json_t *whole, const json_t *part) {
    static const char *const own[] = {"shard",     "finished", "command", "date",
                                      "startup_s", "ceilings", "spent_s"};
    json_t *entry = json_object();
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        json_object_set(entry, own[i], json_object_get(part, own[i]));
    if (json_object_get(part, "parts"))
        json_array_extend(ob_json_list(whole, "parts"), json_object_get(part, "parts"));
    else
        json_array_append(ob_json_list(whole, "parts"), entry);
    json_decref(entry);
    json_object_update(ob_json_section(whole, "axes"), json_object_get(part, "axes"));
}

// One shard's search may meet a point of the suite that another shard has. The suite's measurement stays.
ob_status ob_merge_part(ob_results *whole, const ob_results *part, const char *path) {
    if (whole->context) {
        OB_TRY(check_alike(whole->context, part->context, path));
    } else {
        *whole = ob_results_new(json_deep_copy(part->context));
        json_object_del(whole->context, "shard");
        json_object_del(whole->context, "parts");
        json_object_del(whole->context, "spent_s");
    }
    json_auto_t *held = ob_list_contests(whole);
    json_auto_t *offered = ob_list_contests(part);
    json_auto_t *taken = json_object();
    const char *key = NULL;
    json_t *records = NULL;
    json_object_foreach(offered, key, records) {
        const json_t *earlier = json_object_get(held, key);
        if (earlier && only_searched(records))
            continue;
        if (!only_searched(earlier))
            return ob_fail(OB_BAD_INPUT,
                           "%s and an earlier file both have %s; `compare` is for two runs of the same", path,
                           key);
        for (size_t i = 0; i < json_array_size(earlier); i++) {
            json_object_del(whole->rows, ob_text_at(json_array_get(earlier, i), "name"));
            json_object_del(whole->cases, ob_text_at(json_array_get(earlier, i), "name"));
        }
        for (size_t i = 0; i < json_array_size(records); i++)
            ob_results_take_case(whole, part, json_array_get(records, i));
        json_object_set_new(taken, key, json_true());
    }
    take_entries(whole->verdicts, part->verdicts, taken);
    take_entries(whole->ratios, part->ratios, taken);
    json_array_extend(whole->peers, part->peers);
    json_object_update_missing(whole->pictures, part->pictures);
    take_context(whole->context, part->context);
    return OB_OK;
}

ob_status ob_finish_merge(ob_results *whole) {
    ob_find_break_evens(whole);
    const json_t *parts = json_object_get(whole->context, "parts");
    const int64_t shards = shard_field(json_array_get(parts, 0), 1);
    json_t *missing = json_array();
    json_object_set_new(whole->context, "missing_shards", missing);
    ob_text list = {""};
    for (int64_t shard = 1; shard <= shards && shard <= OB_MAX_SHARDS; shard++) {
        const json_t *found = NULL;
        for (size_t i = 0; i < json_array_size(parts); i++)
            found = shard_field(json_array_get(parts, i), 0) == shard ? json_array_get(parts, i) : found;
        if (ob_true_at(found, "finished"))
            continue;
        json_array_append_new(missing, json_integer(shard));
        list = ob_format("%s%sshard %lld/%lld %s", list.s, *list.s ? ", " : "", (long long)shard,
                         (long long)shards, found ? "was cut short" : "is missing");
    }
    if (shards)
        json_object_set_new(whole->context, "finished", json_boolean(!*list.s));
    return *list.s ? ob_fail(OB_FAILED, "%s", list.s) : OB_OK;
}

static void add_side(json_t *taken, const json_t *records, const char *device) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (ob_is(json_array_get(records, i), "device", device))
            json_array_append(taken, json_array_get(records, i));
}

// The counts of cores would otherwise be those of whichever machine does the combining.
static void restore_cores(ob_results *combined, const json_t *own) {
    for (size_t i = json_array_size(combined->verdicts); i-- > 0;) {
        json_t *verdict = json_array_get(combined->verdicts, i);
        if (strcmp(ob_contest_key(verdict).s, ob_contest_key(own).s) != 0)
            return;
        json_object_set(verdict, "cores_used", json_object_get(own, "cores_used"));
        json_object_set(verdict, "cores_present", json_object_get(own, "cores_present"));
    }
}

ob_status ob_combine(const ob_results *cpu, const ob_results *gpu, ob_results *combined) {
    *combined = ob_results_new(json_deep_copy(cpu->context));
    json_object_set(combined->context, "gpu", json_object_get(gpu->context, "gpu"));
    json_object_set(combined->context, "startup_s", json_object_get(gpu->context, "startup_s"));
    json_object_update(combined->pictures, cpu->pictures);
    json_auto_t *here = ob_list_contests(cpu);
    json_auto_t *there = ob_list_contests(gpu);
    const char *key = NULL;
    json_t *record = NULL, *verdict = NULL;
    json_object_foreach(cpu->cases, key, record) {
        if (ob_is(record, "device", "cpu"))
            ob_results_take_case(combined, cpu, record);
    }
    bool any = false;
    size_t i = 0;
    json_array_foreach(cpu->verdicts, i, verdict) {
        const ob_text contest = ob_contest_key(verdict);
        json_auto_t *both = json_array();
        add_side(both, json_object_get(there, contest.s), "gpu");
        for (size_t k = 0; k < json_array_size(both); k++)
            ob_results_take_case(combined, gpu, json_array_get(both, k));
        add_side(both, json_object_get(here, contest.s), "cpu");
        any |= ob_best_case(both, "gpu", NULL) != NULL;
        ob_add_verdicts(combined, both);
        restore_cores(combined, verdict);
    }
    return any ? OB_OK : ob_fail(OB_BAD_INPUT, "it has no GPU case at any point of this run");
}
