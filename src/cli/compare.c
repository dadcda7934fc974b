// offbench compare
#include "cli/cli.h"

#include "answers/causes.h"
#include "answers/compare.h"
#include "cli/terminal.h"
#include "codec/result_file.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_MARKDOWN_ROWS = 50 };
static const char *const outcomes[OB_COMPARISON_OUTCOMES] = {"failed", "vanished", "slower", "not judged",
                                                             "faster", "unclear",  "new",    "same"};

static ob_text name_of(ob_compared e) {
    const ob_candidate c =
        e.c ? e.c->candidate : (ob_candidate){e.ratio->strategy, OB_ON_GPU, e.ratio->memory, e.ratio->copy};
    ob_text name = ob_format("%s, %s, %s", ob_point_title(&e.contest->point).s, c.variant,
                             ob_setting_text(e.contest->scenario, c.memory, c.device != OB_ON_CPU).s);
    if (c.copy != OB_NO_COPY)
        ob_append(&name, ", ", "%s", ob_copy_names[c.copy]);
    if (c.device == OB_ON_CPU)
        ob_append(&name, ", ", "threads=%d", c.threads);
    return name;
}

static ob_text value_text(ob_compared e) {
    if (ob_compared_value(e) <= 0)
        return (ob_text){""};
    return e.ratio ? ob_format("%.0f%%", 100 * e.ratio->ratio.value) : ob_time_text(e.c, "~");
}

// In a code span nothing is a link, a mention or HTML. Only a backtick or a bar could end it.
static void print_verbatim(ob_text text, bool markdown) {
    for (char *c = text.s; *c; c++)
        if (iscntrl((unsigned char)*c) || (markdown && strchr("`|", *c)))
            *c = ' ';
    ob_print(markdown ? "`%s`" : "%s", text.s);
}

static void print_row(const ob_comparison *row, bool markdown) {
    const ob_text cells[] = {value_text(row->before), value_text(row->after),
                             row->change > 0 ? ob_format("%+.0f%%", 100 * (row->change - 1)) : (ob_text){""}};
    printf(markdown ? "| %s" : "%-10s", outcomes[row->outcome]);
    for (int i = 0; i < 3; i++) {
        printf("%s", markdown ? " | " : "");
        ob_print_cell(cells[i].s, markdown ? 0 : 10);
    }
    printf("%s", markdown ? " | " : "  ");
    ob_text name = name_of(row->after.contest ? row->after : row->before);
    if (row->reason && *row->reason)
        ob_append(&name, ": ", "%s", row->reason);
    print_verbatim(name, markdown);
    printf("%s\n", markdown ? " |" : "");
}

// A comment on a pull request has only so much room.
static void print_rows(const ob_comparison *rows, ob_comparison_outcome first, ob_comparison_outcome end,
                       bool markdown) {
    size_t count = 0;
    for (ob_comparison_outcome outcome = first; outcome < end; outcome++)
        OB_EACH(row, rows) {
            if (row->outcome != outcome)
                continue;
            if (count++ == 0)
                printf(markdown ? "\n| | old | new | time | case |\n|---|--:|--:|--:|---|\n"
                                : "                 old       new      time\n");
            if (!markdown || count <= MOST_MARKDOWN_ROWS)
                print_row(row, markdown);
        }
    if (markdown && count > MOST_MARKDOWN_ROWS)
        printf("\nAnd %zu more.\n", count - MOST_MARKDOWN_ROWS);
}

static ob_text count_text(const ob_comparison *rows, ob_comparison_outcome end) {
    size_t counts[OB_COMPARISON_OUTCOMES] = {0};
    OB_EACH(row, rows) {
        counts[row->outcome]++;
    }
    ob_text text = {""};
    for (ob_comparison_outcome outcome = 0; outcome < end; outcome++)
        if (counts[outcome])
            ob_append(&text, ", ", "%zu %s", counts[outcome], outcomes[outcome]);
    return text;
}

static ob_text sensitivity_text(const ob_comparison *rows) {
    double *limits = NULL;
    OB_EACH(row, rows) {
        if (row->limit > 0)
            arrput(limits, row->limit);
    }
    const double limit = limits ? ob_quantile(limits, arrlenu(limits), 0.5) : 0;
    arrfree(limits);
    if (limit == 0)
        return (ob_text){""};
    return ob_format(" With this noise, a typical variant counts as slower from +%.0f%%%s.",
                     100 * (limit - 1), limit > 1.4 ? "; more --rounds in both runs would lower that" : "");
}

static ob_status print_comparison(const ob_comparison *rows, const char *unlike, bool markdown) {
    const ob_text bad = count_text(rows, OB_NOT_JUDGED), not_good = count_text(rows, OB_FASTER);
    if (markdown) {
        printf("### offbench: %s\n\n", *not_good.s ? not_good.s : "no slow-down");
        if (unlike)
            printf("**The two runs' machines differ in their %s.**\n\n", unlike);
    } else {
        print_rows(rows, 0, OB_COMPARISON_OUTCOMES, false);
    }
    printf("%s.%s\n", count_text(rows, OB_COMPARISON_OUTCOMES).s, sensitivity_text(rows).s);
    if (markdown) {
        print_rows(rows, 0, OB_UNCLEAR, true);
        printf("\n<details><summary>The other cases</summary>\n");
        print_rows(rows, OB_UNCLEAR, OB_COMPARISON_OUTCOMES, true);
        printf("\n</details>\n");
    }
    if (*bad.s)
        return ob_fail(OB_WRONG, "%s", not_good.s);
    return *not_good.s
               ? ob_fail(OB_UNDECIDED, "%s: they took longer, but the machine was disturbed; run it again",
                         not_good.s)
               : OB_OK;
}

static ob_status compare(const ob_options *options, ob_study *old, ob_study *new, ob_comparison **rows) {
    const char **files = options->arguments;
    if (arrlen(files) != 2)
        return ob_fail(OB_BAD_INPUT, "`compare` takes two result files: the old one, then the new");
    OB_TRY(ob_study_read(files[0], old));
    OB_TRY(ob_study_read(files[1], new));
    bool has_ratios = false, any = false;
    OB_EACH(contest, old->contests) {
        has_ratios |= (*contest)->ratios != NULL;
    }
    if (options->ratios && !has_ratios)
        return ob_fail(OB_BAD_INPUT, "%s has no ratios: they need omp-target and cuda on a GPU", files[0]);
    const char *unlike = ob_unlike_machines(&old->context, &new->context);
    if (unlike)
        ob_note("warning: the two runs' machines differ in their %s, so a change may not be the code's",
                unlike);
    OB_TRY(ob_compare(old, new, (options->threshold > 0 ? options->threshold : 10) / 100, options->ratios,
                      rows));
    OB_EACH(row, *rows) {
        any |= row->outcome != OB_NEW_CASE;
    }
    if (!any)
        return ob_fail(OB_BAD_INPUT, "%s has no timed case to compare with", files[0]);
    return print_comparison(*rows, unlike, options->markdown);
}

ob_status ob_compare_command(ob_options *options) {
    ob_study old = {0}, new = {0};
    ob_comparison *rows = NULL;
    const ob_status status = compare(options, &old, &new, &rows);
    arrfree(rows);
    ob_study_free(&old);
    ob_study_free(&new);
    return status;
}
