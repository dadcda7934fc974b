#include "measure/context.h"

#include "formats/file.h"
#include "function/function.h"
#include "host/digest.h"
#include "model/registry.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// The options' paths point into the arguments, at their start or after an equals sign.
static bool is_path(const ob_options *o, const char *at) {
    const char *const paths[] = {o->input.main, o->input.second, o->out, o->csv, o->cases_from};
    bool found = false;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        found |= paths[i] == at;
    OB_EACH(word, o->arguments) {
        found |= *word == at;
    }
    OB_EACH(option, o->function_options) {
        found |= option->text == at && (ob_same(option->name, "-I") || ob_same(option->name, "--source") ||
                                        ob_same(option->name, "--yours"));
    }
    return found;
}

static ob_text without_path(const ob_options *o, const char *argument) {
    for (const char *at = argument; *at; at++)
        if (is_path(o, at))
            return ob_format("%.*s%s", (int)(at - argument), argument, ob_base_name(at));
    return ob_format("%s", argument);
}

static const char *command_text(const ob_options *options) {
    ob_text command = ob_format("%s", ob_base_name(options->argv[0]));
    for (int i = 1; i < options->argc; i++)
        ob_append(&command, " ", "%s", ob_shell_word(without_path(options, options->argv[i]).s).s);
    return ob_intern(command.s);
}

static ob_pair *runtime_settings(void) {
    ob_pair *settings = NULL;
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals && (strncmp(*entry, "OMP_", 4) == 0 || strncmp(*entry, "KMP_", 4) == 0 ||
                       strncmp(*entry, "LIBOMPTARGET_", 13) == 0))
            ob_set_pair(&settings, ob_format("%.*s", (int)(equals - *entry), *entry).s,
                        ob_base_name(equals + 1));
    }
    return settings;
}

static ob_status digest_input(const char *path, const char ***digests) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    uint64_t digest = OB_EMPTY_DIGEST;
    char block[1 << 16];
    while (!feof(file) && !ferror(file))
        digest = ob_digest(digest, block, fread(block, 1, sizeof block, file));
    const bool failed = ferror(file);
    (void)fclose(file);
    arrput(*digests, ob_intern(ob_format("%016llx", (unsigned long long)digest).s));
    return failed ? ob_fail(OB_BAD_INPUT, "%s can't be read to its end", path) : OB_OK;
}

static ob_machine copy_machine(const ob_machine *machine) {
    ob_machine copy = *machine;
    copy.compilers = copy.flags = NULL;
    copy.backends = NULL;
    OB_EXTEND(copy.compilers, machine->compilers);
    OB_EXTEND(copy.flags, machine->flags);
    OB_EXTEND(copy.backends, machine->backends);
    return copy;
}

static void note_function(ob_study *study, const ob_options *options, const char *workload) {
    const ob_function *function = ob_function_of(ob_find_workload(workload));
    if (!function || ob_listing_of(study, workload))
        return;
    ob_listing listing = ob_list_function(function);
    OB_EACH(option, options->function_options) {
        if (ob_same(option->name, "-D"))
            arrput(listing.options, ob_intern(ob_format("-D %s", option->text).s));
    }
    arrput(study->context.functions, listing);
}

// Planning the job's points has read the input, with any files that it names.
ob_status ob_start_study(const ob_job *job, ob_study *study) {
    const ob_options *options = job->options;
    study->context =
        (ob_context){.machine = copy_machine(&job->session.described.machine),
                     .executable = ob_base_name(options->argv[0]),
                     .command = command_text(options),
                     .label = options->label ? options->label : "",
                     .selection = ob_selection_copy(&options->selection),
                     .seed = ob_seed(&options->selection),
                     .threads = job->session.threads,
                     .wait = options->selection.wait == OB_BLOCK_WAIT ? OB_BLOCK_WAIT : OB_SPIN_WAIT,
                     .environment = runtime_settings(),
                     .startup_s = job->session.startup_s,
                     .shard = options->shard,
                     .stored = job->session.described.benchmark_context,
                     .source = OB_FROM_NEW_RUN};
    OB_EACH(variant, job->variants) {
        ob_note_axes(study, variant->workload);
        note_function(study, options, variant->workload);
    }
    for (const char *const *path = ob_files_read(); *path; path++)
        OB_TRY(digest_input(*path, &study->context.input_digests));
    OB_EACH(function, ob_known_functions()) {
        arrput(study->context.input_digests,
               ob_intern(ob_format("%016llx", (unsigned long long)ob_function_digest(*function)).s));
    }
    return OB_OK;
}

ob_status ob_check_same_run(const ob_context *earlier, const ob_context *now, const char *path) {
    const char *unlike = ob_unlike_machines(earlier, now);
    unlike = !ob_selections_equal(&earlier->selection, &now->selection)     ? "selection of cases"
             : unlike                                                       ? unlike
             : !ob_builds_equal(&earlier->machine, &now->machine)           ? "build"
             : !ob_lists_equal(earlier->input_digests, now->input_digests)  ? "input file"
             : memcmp(&earlier->shard, &now->shard, sizeof now->shard) != 0 ? "--shard"
                                                                            : NULL;
    return unlike ? ob_fail(OB_BAD_INPUT, "can't resume %s: it was made with another %s (its command: %s)",
                            path, unlike, earlier->command)
                  : OB_OK;
}
