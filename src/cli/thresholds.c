// The thresholds, for the terminal.
#include "cli/terminal.h"

#include <stdlib.h>

enum { PLACE_WIDTH = 18, CELL_WIDTH = 21 };

// A break-even with what puts it in its place in the tables.
typedef struct placed {
    const ob_break_even *line;
    const ob_axis *size;
    const char *family_title;
    size_t family, axis; // a family's lines differ only in their axes
    double at;           // on the size
    int column;
} placed;

static placed place(const ob_study *study, const ob_break_even *line, ob_index **families) {
    const ob_axes *axes = ob_axes_of(study, line->point.workload);
    const ob_axis *size = ob_find_axis(axes, "size"), *own = ob_find_axis(axes, line->axis);
    const ob_parameter_point bare = {line->point.workload, ob_params_off_axes(&line->point.params, axes)};
    const char *title = ob_intern(ob_point_title(&bare).s);
    return (placed){line,
                    size,
                    title,
                    ob_place_in(families, title),
                    own == size ? 0 : 1 + (size_t)(own - axes->all),
                    ob_place_on(size, &line->point.params),
                    ob_column_of(line->scenario, line->memory)};
}

static int in_print_order(const void *a, const void *b) {
    const placed *x = a, *y = b;
    const double differences[] = {(double)x->family - (double)y->family, (double)x->axis - (double)y->axis,
                                  x->at - y->at, x->column - y->column};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i] != 0)
            return differences[i] > 0 ? 1 : -1;
    return 0;
}

// The value from which the GPU wins for good.
static ob_text cell_text(const ob_break_even *e) {
    if (e->outcome == OB_ALWAYS)
        return ob_format("%s", e->first_win.text);
    if (!e->crossings)
        return e->outcome == OB_NEVER ? ob_format("not up to %s", e->last.text)
                                      : ob_format("no clear winner");
    const ob_crossing *last = &arrlast(e->crossings);
    if (last->to == OB_CPU_WINS)
        return ob_format("below %s", last->text);
    return *last->interval_text ? ob_format("%s (%s)", last->text, last->interval_text)
                                : ob_format("%s", last->text);
}

static void print_sentence(const ob_break_even *e) {
    ob_print_line("  %s: %s%s%s", ob_setting_text(e->scenario, e->memory, true).s, e->reason,
                  e->repayment.reason ? " " : "", e->repayment.reason ? e->repayment.reason : "");
}

static void print_headings(const char *axis) {
    ob_print("  %-*s", PLACE_WIDTH, ob_format("%s it needs", axis).s);
    for (int column = 0; column < OB_COLUMNS; column++)
        ob_print(" %*s", CELL_WIDTH, ob_headings[column]);
    ob_end_line();
}

// Returns the first that belongs to another row.
static const placed *print_row(const placed *first, const placed *end) {
    const placed *p = first;
    ob_print("  ");
    ob_print_cell(ob_place_text(first->size, &first->line->point.params).s, -PLACE_WIDTH);
    for (int column = 0; p < end && p->family == first->family && p->axis == first->axis &&
                         p->at == first->at && p->column >= column;
         column++) {
        ob_print(" ");
        ob_print_cell(p->column == column ? cell_text((p++)->line).s : "", CELL_WIDTH);
    }
    ob_end_line();
    return p;
}

void ob_print_break_evens(const ob_study *study, const ob_break_even *break_evens) {
    ob_index *families = NULL;
    placed *all = NULL;
    OB_EACH(line, break_evens) {
        arrput(all, place(study, line, &families));
    }
    if (all)
        qsort(all, arrlenu(all), sizeof *all, in_print_order);
    for (const placed *p = all; p && p < all + arrlen(all);) {
        const bool new_family = p == all || p[-1].family != p->family;
        if (new_family)
            ob_print_heading(ob_format("Where the GPU wins: %s", p->family_title).s);
        if (p->axis == 0) {
            print_sentence((p++)->line);
            continue;
        }
        if (new_family || p[-1].axis != p->axis)
            print_headings(p->line->axis);
        p = print_row(p, all + arrlen(all));
    }
    arrfree(all);
    shfree(families);
}
