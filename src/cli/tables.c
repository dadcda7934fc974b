// A run's cases and verdicts, for the terminal.
#include "cli/terminal.h"

#include "answers/causes.h"

#include <math.h>
#include <stdlib.h>

enum { NAME_WIDTH = 24, SPEED_WIDTH = 8 };

typedef struct row {
    const char *name;
    const ob_case *cells[OB_COLUMNS];
    double order;
} row;

// A failure outranks any time, and a time outranks a skip.
static double rank_of(const ob_case *c) {
    return c->outcome == OB_CASE_SKIPPED ? INFINITY : c->summary.time.value;
}

// Of several ways to copy, the better is shown.
static void add_cell(row **rows, const ob_case *c, ob_scenario scenario, int all_threads) {
    const ob_candidate *own = &c->candidate;
    ob_text name = ob_format("%s%s", own->variant, own->device == OB_ON_HOST_OFFLOAD ? " (host)" : "");
    if (ob_candidate_threaded(own) && own->threads != all_threads)
        name = ob_format("%s x%d", own->variant, own->threads);
    size_t i = 0;
    while (i < arrlenu(*rows) && !ob_same((*rows)[i].name, name.s))
        i++;
    if (i == arrlenu(*rows))
        arrput(*rows, (row){ob_intern(name.s)});
    const ob_case **cell = &(*rows)[i].cells[ob_column_of(scenario, own->memory)];
    if (!*cell || rank_of(c) < rank_of(*cell))
        *cell = c;
}

static void print_remarks(const ob_case *c) {
    const ob_cause *cause = &c->summary.cause;
    ob_text text = {""};
    if (cause->nearest != OB_NO_BOUND)
        text = ob_format("%3.0f%% of %s", 100 * cause->share, ob_bound_names[cause->nearest]);
    if (c->outcome == OB_CASE_INEXACT)
        ob_append(&text, ", ", "inexact (error %.2g)", c->findings.max_error);
    if (c->candidate.unranked)
        ob_append(&text, ", ", "unranked");
    OB_EACH(metric, c->findings.metrics) {
        if (arrlen(metric->values) == 1)
            ob_append(&text, ", ", "%s %s", metric->name, ob_exact_text(*metric->values).s);
    }
    if (c->summary.flags)
        ob_append(&text, ", ", "%s", ob_flags_text(c->summary.flags, ", ").s);
    ob_print("%s%s", *text.s ? "  " : "", text.s);
}

static void print_row(const row *r, const bool *used, int lead, double fastest_s) {
    ob_print("  %-*s", NAME_WIDTH, r->name);
    for (int column = 0; column < OB_COLUMNS; column++) {
        const ob_case *c = r->cells[column];
        if (used[column])
            ob_print_cell(!c                 ? ""
                          : ob_case_timed(c) ? ob_time_text(c, "~").s
                                             : ob_outcome_names[c->outcome],
                          OB_CELL_WIDTH);
    }
    if (isfinite(r->order))
        ob_print_cell(ob_factor_text(fastest_s / r->order).s, SPEED_WIDTH);
    if (r->cells[lead])
        print_remarks(r->cells[lead]);
    ob_end_line();
}

static int by_order(const void *a, const void *b) {
    const row *x = a, *y = b;
    return x->order != y->order ? (x->order > y->order) - (x->order < y->order) : strcmp(x->name, y->name);
}

// Returns whether any time was marked as rough.
static bool print_table(row *rows) {
    bool used[OB_COLUMNS] = {false}, rough = false;
    int lead = OB_COLUMNS - 1;
    OB_EACH(r, rows) {
        for (int column = 0; column < OB_COLUMNS; column++) {
            const ob_case *c = r->cells[column];
            used[column] |= c != NULL;
            lead = c && column < lead ? column : lead;
            rough |= c && ob_case_timed(c) && ob_time_is_rough(c);
        }
    }
    OB_EACH(r, rows) {
        r->order = r->cells[lead] && ob_case_timed(r->cells[lead]) ? rank_of(r->cells[lead]) : INFINITY;
    }
    qsort(rows, arrlenu(rows), sizeof *rows, by_order);
    ob_print("  %-*s", NAME_WIDTH, "");
    for (int column = 0; column < OB_COLUMNS; column++)
        if (used[column])
            ob_print_cell(ob_headings[column], OB_CELL_WIDTH);
    ob_print_line("%*s  nearest ceiling; both in the first column", SPEED_WIDTH, "speed");
    OB_EACH(r, rows) {
        print_row(r, used, lead, rows->order);
    }
    return rough;
}

static void print_verdict(const ob_verdict *v, ob_scenario scenario) {
    const bool headline = ob_column_of(scenario, v->memory) == OB_HEADLINE_COLUMN;
    ob_print("  ");
    if (headline)
        ob_print_bold(true);
    ob_print("%s: %s", ob_setting_text(scenario, v->memory, v->winner != OB_NO_GPU_MEASURED).s, v->reason);
    if (headline)
        ob_print_bold(false);
    if (headline && v->first_port.low > 0)
        ob_print(" A first port gets %s× (%s to %s).", ob_figure_text(v->first_port.value).s,
                 ob_figure_text(v->first_port.low).s, ob_figure_text(v->first_port.high).s);
    ob_end_line();
}

static bool print_point(const ob_study *study, const ob_parameter_point *point) {
    const ob_contest **contests = NULL;
    const char **skips = NULL;
    row *rows = NULL;
    OB_EACH_SCENARIO(scenario, OB_ALL_SCENARIOS) {
        const ob_contest *contest = ob_find_contest(study, point, scenario);
        if (contest)
            arrput(contests, contest);
    }
    OB_EACH(contest, contests) {
        OB_EACH(c, (*contest)->cases) {
            if (c->origin == OB_ASKED)
                add_cell(&rows, c, (*contest)->scenario, study->context.threads);
            if (c->origin == OB_ASKED && c->outcome == OB_CASE_SKIPPED)
                ob_list_include(&skips, c->reason);
        }
    }
    ob_print_heading(ob_point_title(point).s);
    const bool rough = rows && print_table(rows);
    OB_EACH(reason, skips) {
        ob_print_line("  skipped: %s", *reason);
    }
    OB_EACH(contest, contests) {
        OB_EACH(v, (*contest)->verdicts) {
            if (!ob_contest_searched(*contest))
                print_verdict(v, (*contest)->scenario);
        }
    }
    arrfree(contests);
    arrfree(skips);
    arrfree(rows);
    return rough;
}

void ob_print_tables(const ob_study *study) {
    ob_index *printed = NULL;
    bool rough = false;
    OB_EACH(contest, study->contests) {
        const size_t count = shlenu(printed);
        if (!ob_contest_searched(*contest) &&
            ob_place_in(&printed, ob_point_key(&(*contest)->point).s) == count)
            rough |= print_point(study, &(*contest)->point);
    }
    shfree(printed);
    if (!rough)
        return;
    ob_end_line();
    ob_print_line("~ marks a time from only one or two samples; --rounds 3 takes more.");
}

void ob_print_dropped(const ob_study *study) {
    bool any = false;
    OB_EACH(axes, study->context.axes) {
        const char **variants = NULL;
        OB_EACH(contest, study->contests) {
            OB_EACH(c, (*contest)->cases) {
                if (c->dropped && ob_same((*contest)->point.workload, axes->workload))
                    ob_list_include(&variants, c->candidate.variant);
            }
        }
        if (!variants)
            continue;
        if (!any)
            ob_end_line();
        any = true;
        ob_print("Dropped from larger sizes of %s, as too slow in some scenario:", axes->workload);
        OB_EACH(variant, variants) {
            ob_print(" %s", *variant);
        }
        ob_end_line();
        arrfree(variants);
    }
}
