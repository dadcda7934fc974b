// offbench merge
#include "cli/cli.h"

#include "answers/answer.h"
#include "answers/merge.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "codec/result_file.h"

static ob_status add_file(ob_study *whole, const char *path, const ob_options *options) {
    OB_TRY(ob_check_outputs(&(ob_options){.input.main = path, .out = options->out, .csv = options->csv}));
    ob_study part = {0};
    ob_status status = ob_study_read(path, &part);
    if (status == OB_OK)
        status = ob_merge_part(whole, &part, path);
    ob_study_free(&part);
    return status;
}

// That is what `merge --out part-*.json` asks for, and is never meant.
static ob_status refuse_shard_as_output(const char *out) {
    ob_study there = {0};
    const bool is_shard =
        ob_looks_like_results(out) && ob_study_read(out, &there) == OB_OK && there.context.shard.count;
    ob_study_free(&there);
    return is_shard ? ob_fail(OB_BAD_INPUT,
                              "%s is a shard, so it can't be the file of --out; choose another name", out)
                    : OB_OK;
}

static ob_status write_files(const ob_options *options, const ob_study *whole) {
    ob_conclusions conclusions = ob_conclude(whole);
    ob_status status = ob_set_aside(options->out);
    if (status == OB_OK)
        status = ob_study_write(options->out, whole, &conclusions);
    if (status == OB_OK)
        ob_print_conclusions(whole, &conclusions, options->verbose);
    ob_conclusions_free(&conclusions);
    if (status != OB_OK || !options->csv)
        return status;
    OB_TRY(ob_set_aside(options->csv));
    return ob_study_write_csv(options->csv, whole);
}

// What there is gets written even if parts are missing.
static ob_status merge(const ob_options *options, ob_study *whole, ob_claim *claim) {
    if (!options->arguments || !options->out)
        return ob_fail(OB_BAD_INPUT, "`merge` takes result files, and --out FILE.json");
    OB_TRY(ob_check_result_name(options->out));
    OB_EACH(path, options->arguments) {
        OB_TRY(add_file(whole, *path, options));
    }
    OB_TRY(ob_claim_file(options->out, claim));
    OB_TRY(refuse_shard_as_output(options->out));
    const char *missing = ob_finish_merge(whole) == OB_OK ? NULL : ob_intern(ob_message());
    OB_TRY(write_files(options, whole));
    size_t cases = 0;
    OB_EACH(contest, whole->contests) {
        cases += arrlenu((*contest)->cases);
    }
    ob_end_line();
    ob_print_line("Results: %s, with %zu cases", options->out, cases);
    return missing ? ob_fail(OB_FAILED, "%s is incomplete: %s", options->out, missing) : OB_OK;
}

ob_status ob_merge_command(ob_options *options) {
    ob_study whole = {0};
    ob_claim claim = {0};
    const ob_status status = merge(options, &whole, &claim);
    ob_release_claim(&claim);
    ob_study_free(&whole);
    return status;
}
