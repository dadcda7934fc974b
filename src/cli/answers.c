// The workloads' answers, for the terminal.
#include "cli/terminal.h"

#include "answers/causes.h"
#include "answers/verdicts.h"

enum { TOPIC_WIDTH = 10, MOST_REASONS = 3 };

static void print_answer(const ob_study *study, const ob_workload_answer *a) {
    const ob_parameter_point bare = {
        a->point.workload, ob_params_off_axes(&a->point.params, ob_axes_of(study, a->point.workload))};
    ob_end_line();
    ob_print_bold(true);
    ob_print_wrapped("", ob_format("%s: %s", ob_point_title(&bare).s, a->lines->text).s);
    ob_print_bold(false);
    for (const ob_sentence *s = a->lines + 1; s < a->lines + arrlen(a->lines); s++)
        ob_print_wrapped(ob_format("  %-*s", TOPIC_WIDTH, ob_same(s->topic, s[-1].topic) ? "" : s->topic).s,
                         s->text);
}

// The user named each point of a sweep, so each gets a line.
static void print_swept(const ob_study *study, const ob_workload_answer *a) {
    static const char *const outcomes[] = {"no clear winner", "the CPU wins", "the GPU wins"};
    const char *topic = "points";
    OB_EACH(each, study->contests) {
        const ob_contest *contest = *each;
        const ob_verdict *v = ob_find_verdict(contest, a->memory);
        if (!v || !ob_same(contest->point.workload, a->point.workload) || contest->scenario != a->scenario)
            continue;
        ob_text text = {""};
        OB_EACH(swept, study->context.selection.sweep) {
            const ob_value *value = ob_params_find(&contest->point.params, swept->name);
            if (value)
                ob_append(&text, " ", "%s=%s", swept->name, ob_value_text(*value).s);
        }
        if (!*text.s)
            continue;
        const ob_case *cpu = ob_case_at(contest, v->cpu_case), *gpu = ob_case_at(contest, v->gpu_case);
        ob_append(&text, ": ", "%s %s", cpu->candidate.variant, ob_time_text(cpu, "~").s);
        if (gpu)
            ob_append(&text, ", ", "%s %s; %s", gpu->candidate.variant, ob_time_text(gpu, "~").s,
                      outcomes[v->winner]);
        ob_print_wrapped(ob_format("  %-*s", TOPIC_WIDTH, topic).s, text.s);
        topic = "";
    }
}

// Only where that left a side without a case, or a point without a verdict. The tables have every reason.
static void print_skipped(const ob_study *study) {
    const char **reasons = NULL;
    OB_EACH(contest, study->contests) {
        OB_EACH(c, (*contest)->cases) {
            const ob_case *leader =
                ob_leader(*contest, (ob_lineup){c->candidate.device, c->candidate.memory});
            if (c->origin == OB_ASKED && c->outcome == OB_CASE_SKIPPED && (!leader || !(*contest)->verdicts))
                ob_list_include(&reasons, c->reason);
        }
    }
    if (reasons)
        ob_end_line();
    for (ptrdiff_t i = 0; i < arrlen(reasons) && i < MOST_REASONS; i++)
        ob_print_wrapped("Some cases were skipped: ", reasons[i]);
    if (arrlen(reasons) > MOST_REASONS)
        ob_print_line("--verbose gives %td more reasons.", arrlen(reasons) - MOST_REASONS);
    arrfree(reasons);
}

void ob_print_conclusions(const ob_study *study, const ob_conclusions *conclusions, bool verbose) {
    OB_EACH(answer, conclusions->answers) {
        print_answer(study, answer);
        if (!verbose)
            print_swept(study, answer);
    }
    if (!verbose) {
        print_skipped(study);
        return;
    }
    ob_print_tables(study);
    ob_print_break_evens(study, conclusions->break_evens);
    ob_print_dropped(study);
}
