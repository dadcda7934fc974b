#include "cli/terminal.h"

#include "function/function.h"
#include "model/registry.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *const ob_headings[OB_COLUMNS] = {"resident", "round-trip", "(pinned)", "every-step", "(pinned)"};

int ob_column_of(ob_scenario scenario, ob_host_memory memory) {
    return scenario == OB_RESIDENT ? 0 : (scenario == OB_ROUND_TRIP ? 1 : 3) + (memory == OB_PINNED_MEMORY);
}

// In UTF-8, where some bytes only continue a character.
static int count_characters(const char *text, size_t bytes) {
    int count = 0;
    for (size_t i = 0; i < bytes; i++)
        count += (text[i] & 0xC0) != 0x80;
    return count;
}

void ob_print_cell(const char *text, int width) {
    const int extra = (int)strlen(text) - count_characters(text, strlen(text));
    ob_print("%*s", width < 0 ? width - extra : width + extra, text);
}

// A number stays with its unit, and what stands between backticks stays whole, to be copied.
static size_t word_bytes(const char *text) {
    bool quoted = false;
    size_t bytes = 0;
    for (; text[bytes]; bytes++) {
        quoted ^= text[bytes] == '`';
        if (text[bytes] == ' ' && !quoted && !(bytes && isdigit((unsigned char)text[bytes - 1])))
            break;
    }
    return bytes;
}

void ob_print_wrapped(const char *margin, const char *text) {
    enum { LINE_WIDTH = 120 };
    const int indent = count_characters(margin, strlen(margin));
    int column = indent;
    ob_print("%s", margin);
    for (size_t bytes = 0; *text; text += bytes + (text[bytes] == ' ')) {
        bytes = word_bytes(text);
        const int width = count_characters(text, bytes);
        if (column > indent && column + 1 + width > LINE_WIDTH) {
            ob_end_line();
            ob_print("%*s", column = indent, "");
        }
        ob_print("%s%.*s", column > indent ? " " : "", (int)bytes, text);
        column += width + (column > indent);
    }
    ob_end_line();
}

void ob_print_bold(bool on) {
    const char *no_colour = getenv("NO_COLOR");
    if (isatty(STDOUT_FILENO) && !(no_colour && *no_colour))
        printf("\033[%dm", on);
}

void ob_print_heading(const char *text) {
    ob_end_line();
    ob_print_bold(true);
    ob_print("%s", text);
    ob_print_bold(false);
    ob_end_line();
}

ob_text ob_point_title(const ob_parameter_point *point) {
    const ob_workload *workload = ob_find_workload(point->workload);
    ob_params shown = point->params;
    for (const ob_param *p = workload ? workload->params : NULL; p && p->name; p++) {
        const ob_value *value = ob_params_find(&shown, p->name);
        if (value && !(p->kind == OB_COUNT && p->from_input) && ob_same(ob_value_text(*value).s, p->initial))
            ob_params_remove(&shown, p->name);
    }
    return ob_format("%s%s%s", point->workload, shown.count ? " " : "", ob_params_text(&shown, " ").s);
}

ob_text ob_setting_text(ob_scenario scenario, ob_host_memory memory, bool with_gpu) {
    const bool copies = with_gpu && scenario != OB_RESIDENT;
    return ob_format("%s%s%s", ob_scenario_name(scenario), copies ? ", " : "",
                     copies ? ob_host_memory_names[memory] : "");
}

void ob_print_failure(const ob_options *options, const ob_parameter_point *point, ob_scenario scenario,
                      const ob_case *c) {
    const char *memory = ob_host_memory_names[c->candidate.memory];
    ob_print_line("%s: %s %s (%s, %s, on %s): %s", ob_outcome_names[c->outcome], point->workload,
                  c->candidate.variant, ob_scenario_name(scenario), memory,
                  ob_place_names[c->candidate.device], c->reason);
    const ob_workload *workload = ob_find_workload(point->workload);
    const ob_function *function = ob_function_of(workload);
    if (function && function->ported) // `check` can't build that
        return;
    ob_print("  replay: %s check %s --variant %s --scenario %s --host-memory %s --seed %lld",
             ob_shell_word(options->argv[0]).s,
             ob_shell_word(function && function->typed ? function->typed : point->workload).s,
             ob_shell_word(c->candidate.variant).s, ob_scenario_name(scenario), memory,
             (long long)ob_seed(&options->selection));
    OB_EACH(option, function ? options->function_options : NULL) {
        ob_print(" %s %s", option->name, ob_shell_word(option->text).s);
    }
    const ob_params params = ob_case_params(point, &c->candidate);
    for (const ob_setting *s = params.settings; workload && s < params.settings + params.count; s++) {
        const ob_param *param = ob_param_named(workload, s->name);
        if (param && !(param->from_input && options->input.main))
            ob_print(" --set %s", ob_shell_word(ob_format("%s=%s", s->name, ob_value_text(s->value).s).s).s);
    }
    if (options->input.main)
        ob_print(" --input %s", ob_shell_word(options->input.main).s);
    if (options->input.second)
        ob_print(" --%s %s", options->second_input, ob_shell_word(options->input.second).s);
    if (options->selection.device.value)
        ob_print(" --device %lld", (long long)options->selection.device.value);
    ob_print_line(" --in-process");
}
