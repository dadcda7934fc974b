// Writing a result file. One entry a line keeps it small, and readable in a diff.
#include "codec/result_file.h"

#include "codec/layouts.h"

#include <offbench/io.h>

#include <math.h>
#include <stdlib.h>

// The stream keeps its error flag, so its owner's one look at the end covers every write.
typedef struct writer {
    FILE *file;
    bool has_entries; // in the list that is open
} writer;

static void start_list(writer *w, const char *key) {
    (void)fprintf(w->file, ",\n\"%s\": [", key);
    w->has_entries = false;
}

static void end_list(const writer *w) {
    (void)fputs("\n]", w->file);
}

static void put_text(writer *w, const char *text) {
    (void)fprintf(w->file, "%s\n%s", w->has_entries ? "," : "", text);
    w->has_entries = true;
}

// Takes the value over.
static void put(writer *w, json_t *value) {
    char *line = ob_json_line(value, JSON_COMPACT);
    put_text(w, line);
    free(line);
    json_decref(value);
}

static void put_verdicts(writer *w, const ob_contest *contest) {
    OB_EACH(v, contest->verdicts) {
        v->stored ? put_text(w, v->stored) : put(w, ob_encode_verdict(contest, v));
    }
}

static void put_ratios(writer *w, const ob_contest *contest) {
    OB_EACH(r, contest->ratios) {
        r->stored ? put_text(w, r->stored) : put(w, ob_encode_ratio(contest, r));
    }
}

static void put_cases(writer *w, const ob_contest *contest) {
    OB_EACH(c, contest->cases) {
        c->stored ? put_text(w, c->stored) : put(w, ob_encode_case(contest, c));
    }
}

static int middle_round(const ob_case *c) {
    int middle = 0;
    for (int i = 1; i < ob_case_rounds(c); i++)
        if (fabs(c->rounds[i].time_s - c->summary.time.value) <
            fabs(c->rounds[middle].time_s - c->summary.time.value))
            middle = i;
    return middle;
}

// An inexact case's rows would read as a speed-up to a tool that knows no statuses. Rows are for setting two
// runs side by side, and two searches share few points, so of the search's cases only the finalists get one.
static void put_rows(writer *w, const ob_contest *contest) {
    OB_EACH(c, contest->cases) {
        if (c->outcome != OB_CASE_OK)
            continue;
        if (c->stored) {
            OB_EACH(row, c->stored_rows) {
                put_text(w, *row);
            }
        } else if (c->origin == OB_ASKED) {
            for (int i = 0; i < ob_case_rounds(c); i++)
                put(w, ob_encode_row(c, i));
        } else if (ob_is_finalist(contest, c)) {
            put(w, ob_encode_row(c, middle_round(c)));
        }
    }
}

static void put_contests(writer *w, const char *key, ob_contest *const *contests,
                         void (*put_each)(writer *, const ob_contest *)) {
    start_list(w, key);
    OB_EACH(contest, contests) {
        put_each(w, *contest);
    }
    end_list(w);
}

static void put_head(FILE *file, const ob_study *study) {
    json_auto_t *context = ob_encode_context(&study->context);
    json_auto_t *pictures = json_object();
    OB_EACH(drawing, study->drawings) {
        json_object_set_new(pictures, drawing->workload, ob_encode(&ob_drawing_layout, drawing));
    }
    (void)fprintf(file, "{\n\"schema_version\": %d,\n\"context\": {", OB_SCHEMA_VERSION);
    const char *key = NULL, *separator = "";
    json_t *value = NULL;
    json_object_foreach(context, key, value) {
        json_auto_t *member = json_pack("{sO}", key, value);
        char *line = ob_json_line(member, JSON_EMBED);
        (void)fprintf(file, "%s\n  %s", separator, line);
        free(line);
        separator = ",";
    }
    char *line = ob_json_line(pictures, JSON_COMPACT);
    (void)fprintf(file, "\n},\n\"pictures\": %s", line);
    free(line);
}

void ob_study_print(FILE *file, const ob_study *study, const ob_conclusions *conclusions, bool with_rows) {
    const ob_conclusions all = conclusions ? *conclusions : (ob_conclusions){0};
    writer w = {file, false};
    ob_json_start();
    put_head(file, study);
    start_list(&w, "answers");
    OB_EACH(each, all.answers) {
        put(&w, ob_encode(&ob_answer_layout, each));
    }
    end_list(&w);
    start_list(&w, "break_evens");
    OB_EACH(each, all.break_evens) {
        put(&w, ob_encode_break_even(each));
    }
    end_list(&w);
    put_contests(&w, "verdicts", study->contests, put_verdicts);
    start_list(&w, "peers");
    OB_EACH(peer, study->peers) {
        put_text(&w, *peer);
    }
    end_list(&w);
    put_contests(&w, "ratios", study->contests, put_ratios);
    put_contests(&w, "cases", study->contests, put_cases);
    put_contests(&w, "benchmarks", with_rows ? study->contests : NULL, put_rows);
    (void)fputs("\n}\n", file);
}

typedef struct content {
    const ob_study *study;
    const ob_conclusions *conclusions;
} content;

static ob_status print_content(FILE *file, const void *argument) {
    const content *c = argument;
    ob_study_print(file, c->study, c->conclusions, true);
    return OB_OK;
}

ob_status ob_study_write(const char *path, const ob_study *study, const ob_conclusions *conclusions) {
    return ob_file_replace(path, print_content, &(content){study, conclusions});
}
