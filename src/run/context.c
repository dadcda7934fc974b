#include "run/context.h"

#include "core/json.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool takes_path(const char *argument) {
    // Options may be abbreviated, so their first letters decide.
    return strncmp(argument, "--inp", 5) == 0 || strncmp(argument, "--o", 3) == 0 ||
           strncmp(argument, "--c", 3) == 0;
}

static json_t *command_text(const ob_options *options) {
    ob_text command = ob_format("%s", ob_base_name(options->argv[0]));
    for (int i = 1; i < options->argc; i++) {
        const char *argument = options->argv[i], *equals = strchr(argument, '=');
        ob_text word = ob_format("%s", argument);
        if (takes_path(argument) && equals)
            word = ob_format("%.*s=%s", (int)(equals - argument), argument, ob_base_name(equals + 1));
        else if (takes_path(options->argv[i - 1]) && !strchr(options->argv[i - 1], '='))
            word = ob_format("%s", ob_base_name(argument));
        command = ob_format("%s %s", command.s, ob_shell_word(word.s).s);
    }
    return ob_json_text(command.s);
}

static json_t *runtime_settings(void) {
    json_t *settings = json_object();
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals && (strncmp(*entry, "OMP_", 4) == 0 || strncmp(*entry, "KMP_", 4) == 0 ||
                       strncmp(*entry, "LIBOMPTARGET_", 13) == 0))
            json_object_set_new(settings, ob_format("%.*s", (int)(equals - *entry), *entry).s,
                                ob_json_text(ob_base_name(equals + 1)));
    }
    return settings;
}

// FNV-1a, which tells whether a resumed run has the same input.
static ob_status digest_input(const char *path, json_t *context) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    uint64_t digest = UINT64_C(0xCBF29CE484222325);
    for (int byte = 0; (byte = getc_unlocked(file)) != EOF;)
        digest = (digest ^ (uint64_t)byte) * UINT64_C(0x100000001B3);
    const bool failed = ferror(file);
    (void)fclose(file);
    json_object_set_new(context, "input_digest",
                        json_string(ob_format("%016llx", (unsigned long long)digest).s));
    return failed ? ob_fail(OB_BAD_INPUT, "%s can't be read to its end", path) : OB_OK;
}

ob_status ob_make_context(const ob_job *job, json_t **context) {
    const ob_options *options = job->options;
    *context = json_deep_copy(job->session.context);
    json_object_update_new(
        *context, json_pack("{so so so sO sI si ss ss so sf}", "executable",
                            ob_json_text(ob_base_name(options->argv[0])), "command", command_text(options),
                            "label", ob_json_text(options->label ? options->label : ""), "selection",
                            options->selection, "seed", (json_int_t)ob_seed(options), "threads",
                            job->session.threads, "binding", "one thread a CPU, cores first", "wait",
                            ob_is(options->selection, "wait", "block") ? "block" : "spin", "environment",
                            runtime_settings(), "startup_s", job->session.startup_s));
    return options->input ? digest_input(options->input, *context) : OB_OK;
}

ob_status ob_check_same_run(const json_t *earlier, const json_t *now, const char *path) {
    static const char *const keys[][2] = {
        {"cpu", "CPU"},
        {"gpu", "GPU"},
        {"commit", "build"},
        {"flags", "build"},
        {"input_digest", "--input"},
        {"selection", "selection of cases"},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const json_t *a = json_object_get(earlier, keys[i][0]), *b = json_object_get(now, keys[i][0]);
        if ((a || b) && !json_equal(a, b))
            return ob_fail(OB_BAD_INPUT, "can't resume %s: it was made with another %s (its command: %s)",
                           path, keys[i][1], ob_text_at(earlier, "command"));
    }
    return OB_OK;
}
