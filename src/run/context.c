#include "run/context.h"

#include "core/json.h"
#include "host/digest.h"
#include "results/lines.h"

#include <offbench/io.h>

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The options' paths point into the arguments, at their start or after an equals sign.
static ob_text without_path(const ob_options *o, const char *argument) {
    const char *const paths[] = {o->input.main, o->input.second, o->out, o->csv, o->cases_from};
    for (const char *at = argument; *at; at++)
        for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
            if (paths[i] == at)
                return ob_format("%.*s%s", (int)(at - argument), argument, ob_base_name(at));
    return ob_format("%s", argument);
}

static json_t *command_text(const ob_options *options) {
    ob_text command = ob_format("%s", ob_base_name(options->argv[0]));
    for (int i = 1; i < options->argc; i++)
        command = ob_format("%s %s", command.s, ob_shell_word(without_path(options, options->argv[i]).s).s);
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

// It tells whether a resumed run has the same input.
static ob_status digest_input(const char *path, json_t *digests) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    uint64_t digest = OB_EMPTY_DIGEST;
    char block[1 << 16];
    while (!feof(file) && !ferror(file))
        digest = ob_digest(digest, block, fread(block, 1, sizeof block, file));
    const bool failed = ferror(file);
    (void)fclose(file);
    json_array_append_new(digests, json_string(ob_format("%016llx", (unsigned long long)digest).s));
    return failed ? ob_fail(OB_BAD_INPUT, "%s can't be read to its end", path) : OB_OK;
}

// A folder stands for the files in it.
static ob_status digest_inputs(const char *path, json_t *digests) {
    struct dirent **entries = NULL;
    const int count = path ? scandir(path, &entries, NULL, alphasort) : 0;
    ob_status status = count < 0 ? digest_input(path, digests) : OB_OK;
    for (int i = 0; i < count; i++) {
        if (status == OB_OK && entries[i]->d_type == DT_REG && !ob_has_extension(entries[i]->d_name, ".json"))
            status = digest_input(ob_format("%s/%s", path, entries[i]->d_name).s, digests);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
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
    if (options->shards)
        json_object_set_new(*context, "shard",
                            json_pack("[II]", (json_int_t)options->shard, (json_int_t)options->shards));
    for (size_t i = 0; i < json_array_size(job->variants); i++)
        (void)ob_axes_of(*context, ob_text_at(json_array_get(job->variants, i), "workload"));
    json_t *digests = json_array();
    json_object_set_new(*context, "input_digests", digests);
    OB_TRY(digest_inputs(options->input.main, digests));
    return digest_inputs(options->input.second, digests);
}

ob_status ob_check_same_run(const json_t *earlier, const json_t *now, const char *path) {
    static const char *const keys[][2] = {
        {"cpu", "CPU"},
        {"gpu", "GPU"},
        {"commit", "build"},
        {"flags", "build"},
        {"input_digests", "input file"},
        {"selection", "selection of cases"},
        {"shard", "--shard"},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const json_t *a = json_object_get(earlier, keys[i][0]), *b = json_object_get(now, keys[i][0]);
        if ((a || b) && !json_equal(a, b))
            return ob_fail(OB_BAD_INPUT, "can't resume %s: it was made with another %s (its command: %s)",
                           path, keys[i][1], ob_text_at(earlier, "command"));
    }
    return OB_OK;
}
