#include "results/summary.h"

#include "core/json.h"
#include "core/params.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 5, CELL_WIDTH = 12, NAME_WIDTH = 24 };
static const char *const headings[COLUMNS] = {"resident", "round-trip", "(pinned)", "every-step", "(pinned)"};

static int column_of(const json_t *record) {
    if (ob_is(record, "scenario", "resident"))
        return 0;
    return (ob_is(record, "scenario", "round-trip") ? 1 : 3) + ob_is(record, "host_memory", "pinned");
}

static const char *bold(bool on) {
    const char *no_colour = getenv("NO_COLOR");
    return !isatty(STDOUT_FILENO) || (no_colour && *no_colour) ? "" : on ? "\033[1m" : "\033[0m";
}

// The workload, its sizes, and whatever else isn't at its default.
static ob_text title_of(const json_t *entry) {
    json_auto_t *params = ob_record_point(entry);
    const ob_workload *workload = NULL;
    if (ob_workload_named(ob_text_at(entry, "workload"), &workload) == OB_OK)
        for (const ob_param *p = workload->params; p->name; p++)
            if (!(p->kind == OB_COUNT && p->from_input) &&
                strcmp(ob_value_text(json_object_get(params, p->name)).s, p->initial) == 0)
                json_object_del(params, p->name);
    return ob_format("%s %s", ob_text_at(entry, "workload"), ob_params_text(params, " ").s);
}

// A failure outranks any time, and a time outranks a skip.
static double rank_of(const json_t *record) {
    if (!record || ob_is(record, "status", "skipped"))
        return INFINITY;
    return ob_real_at(record, "median_s");
}

static const json_t *cell_at(const json_t *row, int column) {
    return json_object_get(row, ob_format("%d", column).s);
}

// Rows by name, each with the record for each column; of several copies, the better.
static void add_cell(json_t *table, json_t *record, int64_t all_threads) {
    const int64_t threads = ob_count_at(json_object_get(record, "params"), "threads");
    const char *variant = ob_text_at(record, "variant");
    ob_text name = ob_format("%s%s", variant, ob_is(record, "device", "host-offload") ? " (host)" : "");
    if (ob_is(record, "device", "cpu") && threads != all_threads && strncmp(variant, "serial/", 7) != 0)
        name = ob_format("%s x%lld", variant, (long long)threads);
    json_t *row = ob_json_section(table, name.s);
    const json_t *earlier = cell_at(row, column_of(record));
    if (!earlier || rank_of(record) < rank_of(earlier))
        json_object_set(row, ob_format("%d", column_of(record)).s, record);
}

static void print_right(const char *text) {
    // The µ of a time is two bytes wide.
    printf("%*s", CELL_WIDTH + (strstr(text, "µ") != NULL), text);
}

static void print_row(const char *name, const json_t *row, const bool *used, int lead) {
    printf("  %-*s", NAME_WIDTH, name);
    for (int column = 0; column < COLUMNS; column++) {
        const json_t *record = cell_at(row, column);
        if (used[column])
            print_right(!record                               ? ""
                        : json_object_get(record, "median_s") ? ob_seconds_text(rank_of(record)).s
                                                              : ob_text_at(record, "status"));
    }
    const json_t *first = cell_at(row, lead);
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
    return json_object_get(cell_at(row, lead), "median_s") ? rank_of(cell_at(row, lead)) : INFINITY;
}

static void print_table(json_t *table) {
    bool used[COLUMNS] = {false};
    int lead = COLUMNS;
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach(table, name, row) {
        for (int column = 0; column < COLUMNS; column++)
            if (cell_at(row, column)) {
                used[column] = true;
                lead = column < lead ? column : lead;
            }
    }
    printf("  %-*s", NAME_WIDTH, "");
    for (int column = 0; column < COLUMNS; column++)
        if (used[column])
            print_right(headings[column]);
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
    const bool from_memory = !ob_is(verdict, "scenario", "resident") && !ob_is(verdict, "winner", "no-gpu");
    const bool headline =
        ob_is(verdict, "scenario", "round-trip") && ob_is(verdict, "host_memory", "pageable");
    printf("  %s%s%s%s: %s%s", bold(headline), ob_text_at(verdict, "scenario"), from_memory ? ", " : "",
           from_memory ? ob_text_at(verdict, "host_memory") : "", ob_text_at(verdict, "reason"), bold(false));
    if (headline && ob_real_at(verdict, "first_port_speedup") > 0)
        printf(" A first port gets %s×.", ob_figure_text(ob_real_at(verdict, "first_port_speedup")).s);
    printf("\n");
}

void ob_print_summary(const ob_results *results) {
    json_auto_t *tables = json_object();
    json_auto_t *verdicts = json_object();
    json_auto_t *skips = json_object();
    const char *key = NULL;
    json_t *each = NULL;
    json_object_foreach(results->cases, key, each) {
        add_cell(ob_json_section(tables, title_of(each).s), each, ob_count_at(results->context, "threads"));
        if (ob_is(each, "status", "skipped"))
            json_object_set(ob_json_section(skips, title_of(each).s), ob_text_at(each, "reason"), each);
    }
    size_t i = 0;
    json_array_foreach(results->verdicts, i, each) {
        json_object_set(ob_json_section(verdicts, title_of(each).s), ob_format("%zu", i).s, each);
    }
    json_object_foreach(tables, key, each) {
        printf("\n%s%s%s\n", bold(true), key, bold(false));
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
}
