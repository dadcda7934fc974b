// offbench compare
#include "cli/cli.h"

#include "core/json.h"
#include "results/comparison.h"
#include "results/terminal.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

// The first three fail the gate.
enum { OUTCOMES = 7, BAD_OUTCOMES = 3, SHOWN_OUTCOMES = 4, MOST_MARKDOWN_ROWS = 50 };
static const char *const outcomes[OUTCOMES] = {"failed",  "vanished", "slower", "faster",
                                               "unclear", "new",      "same"};

static ob_text name_of(const json_t *entry) {
    const json_t *params = json_object_get(entry, "params");
    const char *copy = ob_text_at(json_object_get(entry, "ratio") ? entry : params, "copy");
    const ob_text threads = ob_is(entry, "device", "cpu")
                                ? ob_format(", threads=%lld", (long long)ob_count_at(params, "threads"))
                                : (ob_text){""};
    return ob_format("%s, %s%s, %s%s%s%s", ob_point_title(entry).s, ob_text_at(entry, "variant"),
                     ob_text_at(entry, "strategy"), ob_setting_text(entry).s, *copy ? ", " : "", copy,
                     threads.s);
}

static ob_text value_text(const json_t *row, const char *key) {
    if (!json_object_get(row, key))
        return (ob_text){""};
    return json_object_get(json_object_get(row, "entry"), "ratio")
               ? ob_format("%.0f%%", 100 * ob_real_at(row, key))
               : ob_seconds_text(ob_real_at(row, key));
}

static ob_text change_text(const json_t *row) {
    return json_object_get(row, "change") ? ob_format("%+.0f%%", 100 * (ob_real_at(row, "change") - 1))
                                          : (ob_text){""};
}

// In a code span nothing is a link, a mention or HTML. Only a backtick or a bar could end it.
static void print_verbatim(const char *text, bool markdown) {
    printf("%s", markdown ? "`" : "");
    for (; *text; text++)
        printf("%c", iscntrl((unsigned char)*text) || (markdown && strchr("`|", *text)) ? ' ' : *text);
    printf("%s", markdown ? "`" : "");
}

static void print_row(const json_t *row, bool markdown) {
    const ob_text cells[] = {value_text(row, "old"), value_text(row, "new"), change_text(row)};
    printf(markdown ? "| %s" : "%-9s", ob_text_at(row, "outcome"));
    for (int i = 0; i < 3; i++) {
        printf("%s", markdown ? " | " : "");
        ob_print_cell(cells[i].s, markdown ? 0 : 10);
    }
    printf("%s", markdown ? " | " : "  ");
    const char *reason = ob_text_at(row, "reason");
    print_verbatim(
        ob_format("%s%s%s", name_of(json_object_get(row, "entry")).s, *reason ? ": " : "", reason).s,
        markdown);
    printf("%s\n", markdown ? " |" : "");
}

// A comment on a pull request has only so much room.
static void print_rows(const json_t *sorted, int first, int end, bool markdown) {
    size_t count = 0;
    for (int outcome = first; outcome < end; outcome++) {
        size_t i = 0;
        json_t *row = NULL;
        json_array_foreach(json_object_get(sorted, outcomes[outcome]), i, row) {
            if (count++ == 0)
                printf(markdown ? "\n| | old | new | time | case |\n|---|--:|--:|--:|---|\n"
                                : "                old       new      time\n");
            if (!markdown || count <= MOST_MARKDOWN_ROWS)
                print_row(row, markdown);
        }
    }
    if (markdown && count > MOST_MARKDOWN_ROWS)
        printf("\nAnd %zu more.\n", count - MOST_MARKDOWN_ROWS);
}

static ob_text count_text(const json_t *sorted, int end) {
    ob_text text = {""};
    for (int i = 0; i < end; i++)
        if (json_object_get(sorted, outcomes[i]))
            text = ob_format("%s%s%zu %s", text.s, *text.s ? ", " : "",
                             json_array_size(json_object_get(sorted, outcomes[i])), outcomes[i]);
    return text;
}

static ob_text sensitivity_text(const json_t *rows) {
    double *limits = calloc(json_array_size(rows), sizeof *limits);
    size_t count = 0;
    for (; limits && json_object_get(json_array_get(rows, count), "limit"); count++)
        limits[count] = ob_real_at(json_array_get(rows, count), "limit");
    const double limit = count ? ob_estimate_median(limits, count).value : 0;
    free(limits);
    if (!count)
        return (ob_text){""};
    return ob_format(" With this noise, a typical variant counts as slower from +%.0f%%%s.",
                     100 * (limit - 1), limit > 1.4 ? "; more --rounds in both runs would lower that" : "");
}

static ob_status print_comparison(const json_t *rows, const char *unlike, bool markdown) {
    json_auto_t *sorted = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(ob_json_list(sorted, ob_text_at(json_array_get(rows, i), "outcome")),
                          json_array_get(rows, i));
    const ob_text bad = count_text(sorted, BAD_OUTCOMES);
    if (markdown) {
        printf("### offbench: %s\n\n", *bad.s ? bad.s : "no slow-down");
        if (unlike)
            printf("**The two runs' machines differ in their %s.**\n\n", unlike);
    } else {
        print_rows(sorted, 0, OUTCOMES, false);
    }
    printf("%s.%s\n", count_text(sorted, OUTCOMES).s, sensitivity_text(rows).s);
    if (markdown) {
        print_rows(sorted, 0, SHOWN_OUTCOMES, true);
        printf("\n<details><summary>The other cases</summary>\n");
        print_rows(sorted, SHOWN_OUTCOMES, OUTCOMES, true);
        printf("\n</details>\n");
    }
    return *bad.s ? ob_fail(OB_WRONG, "%s", bad.s) : OB_OK;
}

static ob_status compare(const ob_options *options, ob_results *old, ob_results *new) {
    const json_t *files = json_object_get(options->selection, "workloads");
    if (json_array_size(files) != 2)
        return ob_fail(OB_BAD_INPUT, "`compare` takes two result files: the old one, then the new");
    OB_TRY(ob_results_read(ob_text_in(files, 0), old));
    OB_TRY(ob_results_read(ob_text_in(files, 1), new));
    if (options->ratios && json_array_size(old->ratios) == 0)
        return ob_fail(OB_BAD_INPUT, "%s has no ratios: they need omp-target and cuda on a GPU",
                       ob_text_in(files, 0));
    const char *unlike = ob_unlike_machines(old->context, new->context);
    if (unlike)
        ob_note("warning: the two runs' machines differ in their %s, so a change may not be the code's",
                unlike);
    json_auto_t *rows = NULL;
    OB_TRY(ob_compare(old, new, (options->threshold > 0 ? options->threshold : 10) / 100, options->ratios,
                      &rows));
    bool any = false;
    for (size_t i = 0; i < json_array_size(rows); i++)
        any |= !ob_is(json_array_get(rows, i), "outcome", "new");
    if (!any)
        return ob_fail(OB_BAD_INPUT, "%s has no timed case to compare with", ob_text_in(files, 0));
    return print_comparison(rows, unlike, options->markdown);
}

ob_status ob_compare_command(ob_options *options) {
    ob_results old = {0}, new = {0};
    const ob_status status = compare(options, &old, &new);
    ob_results_free(&old);
    ob_results_free(&new);
    return status;
}
