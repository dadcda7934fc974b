// The cases as a spreadsheet.
#include "codec/result_file.h"

#include "formats/file.h"

#include <math.h>

static void put_text(FILE *file, const char *text, const char *after) {
    ob_csv_write_text(file, text);
    (void)fputs(after, file);
}

static void put_figure(FILE *file, double value, bool known) {
    (void)fprintf(file, "%s,", known && isfinite(value) ? ob_exact_text(ob_six_digits(value)).s : "");
}

static void put_times(FILE *file, const ob_case *c) {
    const bool timed = ob_case_timed(c), has_cause = timed && c->candidate.device != OB_ON_HOST_OFFLOAD;
    const ob_estimate t = c->summary.time;
    const ob_phase_times p = c->findings.phases;
    const double figures[] = {t.value,     t.low,        t.high,
                              c->samples,  p.copy_in_s,  p.convert_s,
                              p.compute_s, p.copy_out_s, timed ? c->findings.counts.items / t.value : 0};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        put_figure(file, figures[i], timed);
    (void)fprintf(file, has_cause ? "\"%s\"," : "%.0s,", ob_bound_names[c->summary.cause.bound]);
    put_figure(file, c->summary.cause.share, has_cause);
    put_figure(file, c->findings.max_error, timed || c->findings.max_error != 0);
    (void)fprintf(file, "%s,", !timed ? "" : c->findings.reproducible ? "true" : "false");
    put_text(file, ob_flags_text(c->summary.flags, " ").s, ",");
}

static void put_case(FILE *file, const ob_contest *contest, const ob_case *c, const char **columns) {
    const char *const first[] = {contest->point.workload,
                                 c->candidate.variant,
                                 ob_scenario_name(contest->scenario),
                                 ob_host_memory_names[c->candidate.memory],
                                 ob_place_names[c->candidate.device],
                                 ob_outcome_names[c->outcome]};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        put_text(file, first[i], ",");
    const ob_params params = ob_case_params(&contest->point, &c->candidate);
    OB_EACH(name, columns) {
        const ob_value *value = ob_params_find(&params, *name);
        if (value && value->kind == OB_TEXT)
            put_text(file, value->text, ",");
        else
            (void)fprintf(file, "%s,", value ? ob_value_text(*value).s : "");
    }
    put_times(file, c);
    put_text(file, c->reason, ",");
}

static const char **list_columns(const ob_study *study) {
    const char **columns = NULL;
    OB_EACH(contest, study->contests) {
        OB_EACH(c, (*contest)->cases) {
            const ob_params params = ob_case_params(&(*contest)->point, &c->candidate);
            for (int i = 0; i < params.count; i++)
                ob_list_include(&columns, params.settings[i].name);
        }
    }
    return columns;
}

// The stream keeps its error flag, which ob_file_replace looks at.
static ob_status write_csv(FILE *file, const void *content) {
    const ob_study *study = content;
    const char **columns = list_columns(study);
    (void)fputs("workload,variant,scenario,host_memory,device,status,", file);
    OB_EACH(name, columns) {
        if (ob_same(ob_shell_word(*name).s, *name) && !strpbrk(*name, "=+-@,"))
            (void)fprintf(file, "%s,", *name);
        else
            put_text(file, *name, ",");
    }
    (void)fputs(
        "median_s,ci95_low_s,ci95_high_s,samples,copy_in_s,convert_s,compute_s,copy_out_s,items_per_s,"
        "bound_by,ceiling_share,max_error,reproducible,flags,reason,label,joules,joules_assumed\n",
        file);
    OB_EACH(contest, study->contests) {
        OB_EACH(c, (*contest)->cases) {
            put_case(file, *contest, c, columns);
            put_text(file, study->context.label, ",");
            put_figure(file, ob_case_joules(c), ob_case_joules(c) > 0);
            (void)fprintf(file, "%s\n",
                          ob_case_joules(c) == 0  ? ""
                          : c->energy.cpu_assumed ? "true"
                                                  : "false");
        }
    }
    arrfree(columns);
    return OB_OK;
}

ob_status ob_study_write_csv(const char *path, const ob_study *study) {
    return ob_file_replace(path, write_csv, study);
}
