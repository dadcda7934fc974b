#include "results/summary.h"

#include "core/json.h"
#include "results/break_evens.h"
#include "results/terminal.h"

#include <math.h>
#include <stdio.h>

enum { NAME_WIDTH = 24 };

// A failure outranks any time, and a time outranks a skip.
static double rank_of(const json_t *record) {
    if (!record || ob_is(record, "status", "skipped"))
        return INFINITY;
    return ob_real_at(record, "median_s");
}

// Rows by name, each with the record for each column; of several copies, the better.
static void add_cell(json_t *table, json_t *record, int64_t all_threads) {
    const int64_t threads = ob_count_at(json_object_get(record, "params"), "threads");
    const char *variant = ob_text_at(record, "variant");
    ob_text name = ob_format("%s%s", variant, ob_is(record, "device", "host-offload") ? " (host)" : "");
    if (ob_record_threaded(record) && threads != all_threads)
        name = ob_format("%s x%lld", variant, (long long)threads);
    json_t *row = ob_json_section(table, name.s);
    const json_t *earlier = ob_cell_at(row, ob_column_of(record));
    if (!earlier || rank_of(record) < rank_of(earlier))
        ob_set_cell(row, record);
}

static void print_row(const char *name, const json_t *row, const bool *used, int lead) {
    printf("  %-*s", NAME_WIDTH, name);
    for (int column = 0; column < OB_COLUMNS; column++) {
        const json_t *record = ob_cell_at(row, column);
        if (used[column])
            ob_print_cell(!record                               ? ""
                          : json_object_get(record, "median_s") ? ob_seconds_text(rank_of(record)).s
                                                                : ob_text_at(record, "status"),
                          OB_CELL_WIDTH);
    }
    const json_t *first = ob_cell_at(row, lead);
    if (json_object_get(first, "bound_by"))
        printf("  %3.0f%% of %s", 100 * ob_real_at(first, "ceiling_share"), ob_text_at(first, "bound_by"));
    if (ob_is(first, "status", "inexact"))
        printf(", inexact (error %.2g)", ob_real_at(first, "max_error"));
    if (ob_true_at(first, "unranked"))
        printf(", unranked");
    const char *metric = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(first, "metrics"), metric, value) {
        if (json_is_number(value))
            printf(", %s %g", metric, json_number_value(value));
    }
    for (size_t i = 0; i < json_array_size(json_object_get(first, "flags")); i++)
        printf(", %s", json_string_value(json_array_get(json_object_get(first, "flags"), i)));
    printf("\n");
}

static double order_of(const json_t *row, int lead) {
    return json_object_get(ob_cell_at(row, lead), "median_s") ? rank_of(ob_cell_at(row, lead)) : INFINITY;
}

static void print_table(json_t *table) {
    bool used[OB_COLUMNS] = {false};
    int lead = OB_COLUMNS;
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach(table, name, row) {
        for (int column = 0; column < OB_COLUMNS; column++)
            if (ob_cell_at(row, column)) {
                used[column] = true;
                lead = column < lead ? column : lead;
            }
    }
    printf("  %-*s", NAME_WIDTH, "");
    for (int column = 0; column < OB_COLUMNS; column++)
        if (used[column])
            ob_print_cell(ob_headings[column], OB_CELL_WIDTH);
    printf("  ceiling, in the first column\n");
    while (json_object_size(table) > 0) {
        const char *fastest = NULL;
        json_object_foreach(table, name, row) {
            if (!fastest || order_of(row, lead) < order_of(json_object_get(table, fastest), lead))
                fastest = name;
        }
        print_row(fastest, json_object_get(table, fastest), used, lead);
        json_object_del(table, fastest);
    }
}

static void print_verdict(const json_t *verdict) {
    const bool headline = ob_column_of(verdict) == 1;
    printf("  %s%s: %s%s", ob_bold(headline), ob_setting_text(verdict).s, ob_text_at(verdict, "reason"),
           ob_bold(false));
    if (headline && ob_real_at(verdict, "first_port_speedup") > 0)
        printf(" A first port gets %s×.", ob_figure_text(ob_real_at(verdict, "first_port_speedup")).s);
    printf("\n");
}

static void print_dropped(const ob_results *results) {
    json_auto_t *workloads = json_object();
    const char *key = NULL, *variant = NULL;
    json_t *each = NULL, *unused = NULL;
    json_object_foreach(results->cases, key, each) {
        if (ob_true_at(each, "dropped"))
            json_object_set(ob_json_section(workloads, ob_text_at(each, "workload")),
                            ob_text_at(each, "variant"), each);
    }
    json_object_foreach(workloads, key, each) {
        printf("%sDropped from larger sizes of %s, as too slow in some scenario:",
               json_object_key_to_iter(key) == json_object_iter(workloads) ? "\n" : "", key);
        json_object_foreach(each, variant, unused) {
            printf(" %s", variant);
        }
        printf("\n");
    }
}

void ob_print_summary(const ob_results *results) {
    json_auto_t *tables = json_object();
    json_auto_t *verdicts = json_object();
    json_auto_t *skips = json_object();
    const char *key = NULL;
    json_t *each = NULL;
    json_object_foreach(results->cases, key, each) {
        if (json_object_get(each, "searched"))
            continue;
        add_cell(ob_json_section(tables, ob_point_title(each).s), each,
                 ob_count_at(results->context, "threads"));
        if (ob_is(each, "status", "skipped"))
            json_object_set(ob_json_section(skips, ob_point_title(each).s), ob_text_at(each, "reason"), each);
    }
    size_t i = 0;
    json_array_foreach(results->verdicts, i, each) {
        if (!json_object_get(each, "searched"))
            json_object_set(ob_json_section(verdicts, ob_point_title(each).s), ob_format("%zu", i).s, each);
    }
    json_object_foreach(tables, key, each) {
        printf("\n%s%s%s\n", ob_bold(true), key, ob_bold(false));
        print_table(each);
        const char *text = NULL;
        json_t *entry = NULL;
        json_object_foreach(json_object_get(skips, key), text, entry) {
            printf("  skipped: %s\n", text);
        }
        json_object_foreach(json_object_get(verdicts, key), text, entry) {
            print_verdict(entry);
        }
    }
    ob_print_break_evens(results);
    print_dropped(results);
}
