#include "answers/merge.h"

#include "answers/estimate.h"
#include "answers/verdicts.h"

static ob_status check_alike(const ob_context *whole, const ob_context *part, const char *path) {
    const char *unlike = ob_unlike_machines(whole, part);
    if (unlike)
        return ob_fail(OB_BAD_INPUT,
                       "%s is from another %s than the first file, so they can't be one run; `report` shows "
                       "several machines side by side",
                       path, unlike);
    unlike = !ob_builds_equal(&whole->machine, &part->machine)            ? "build"
             : whole->seed != part->seed                                  ? "seed"
             : whole->wait != part->wait                                  ? "wait policy"
             : !ob_lists_equal(whole->input_digests, part->input_digests) ? "input file"
                                                                          : NULL;
    if (unlike)
        return ob_fail(OB_BAD_INPUT, "%s was made with another %s than the first file", path, unlike);
    if (whole->parts->shard.count != part->parts->shard.count ||
        (part->parts->shard.count && !ob_selections_equal(&whole->selection, &part->selection)))
        return ob_fail(OB_BAD_INPUT, "%s isn't a shard of the same run as the first file (its command: %s)",
                       path, part->command);
    OB_EACH(offered, part->parts) {
        OB_EACH(held, whole->parts) {
            if (offered->shard.count && offered->shard.number == held->shard.number)
                return ob_fail(OB_BAD_INPUT, "%s is shard %d, which was given already", path,
                               held->shard.number);
        }
    }
    return OB_OK;
}

// One shard's search may meet a point of the suite that another shard has. The suite's measurement stays.
static ob_status take_contests(ob_study *whole, ob_study *part, const char *path) {
    OB_EACH(each, part->contests) {
        ob_contest *offered = *each, *held = ob_open_contest(whole, &offered->point, offered->scenario);
        if (held->cases && ob_contest_searched(offered))
            continue;
        if (!ob_contest_searched(held))
            return ob_fail(OB_BAD_INPUT,
                           "%s and an earlier file both have %s %s %s; `compare` is for two runs of the same",
                           path, held->point.workload, ob_params_text(&held->point.params, " ").s,
                           ob_scenario_name(held->scenario));
        const ob_contest replaced = *held;
        *held = *offered;
        *offered = replaced;
    }
    return OB_OK;
}

static void take_context(ob_study *whole, ob_context *part) {
    OB_EXTEND(whole->context.parts, part->parts);
    if (!whole->context.machine.gpu.name)
        whole->context.machine.gpu = part->machine.gpu;
    OB_EACH(axes, part->axes) {
        if (ob_axes_of(whole, axes->workload))
            continue;
        arrput(whole->context.axes, *axes);
        axes->all = NULL;
    }
    OB_EACH(listing, part->functions) {
        if (ob_listing_of(whole, listing->workload))
            continue;
        arrput(whole->context.functions, *listing);
        *listing = (ob_listing){0};
    }
    OB_EACH(ceiling, part->machine.ceilings) {
        if (!ob_find_ceiling(&whole->context.machine, ceiling))
            arrput(whole->context.machine.ceilings, *ceiling);
    }
}

ob_status ob_merge_part(ob_study *whole, ob_study *part, const char *path) {
    if (whole->context.parts) {
        OB_TRY(check_alike(&whole->context, &part->context, path));
    } else {
        whole->context = part->context;
        whole->context.source = OB_FROM_MERGE;
        part->context = (ob_context){0};
    }
    OB_TRY(take_contests(whole, part, path));
    take_context(whole, &part->context);
    OB_EXTEND(whole->peers, part->peers);
    OB_EACH(drawing, part->drawings) {
        if (ob_find_drawing(whole, drawing->workload))
            continue;
        arrput(whole->drawings, *drawing);
        drawing->rows = NULL;
    }
    return OB_OK;
}

ob_status ob_finish_merge(ob_study *whole) {
    ob_context *context = &whole->context;
    const int shards = context->parts->shard.count;
    ob_text list = {""};
    arrfree(context->missing_shards);
    for (int shard = 1; shard <= shards; shard++) {
        const ob_part *found = NULL;
        OB_EACH(part, context->parts) {
            found = part->shard.number == shard ? part : found;
        }
        if (found && found->finished)
            continue;
        arrput(context->missing_shards, shard);
        ob_append(&list, ", ", "shard %d/%d %s", shard, shards, found ? "was cut short" : "is missing");
    }
    return *list.s ? ob_fail(OB_FAILED, "%s", list.s) : OB_OK;
}

// Verdicts need only a case's summary and rounds, and the codec only what was stored.
static ob_case copy_case(const ob_case *c) {
    ob_case copy = *c;
    copy.rounds = NULL;
    copy.stored_rows = NULL;
    copy.findings.metrics = NULL;
    copy.findings.choices = NULL;
    copy.findings.loop_shares = NULL;
    OB_EXTEND(copy.rounds, c->rounds);
    OB_EXTEND(copy.stored_rows, c->stored_rows);
    return copy;
}

static void replace_gpu_cases(ob_contest *contest, const ob_contest *other) {
    for (ptrdiff_t i = arrlen(contest->cases); i-- > 0;) {
        if (contest->cases[i].candidate.device == OB_ON_CPU)
            continue;
        ob_case_free(&contest->cases[i]);
        arrdel(contest->cases, (size_t)i);
    }
    const ob_case *offered = other && contest->verdicts ? other->cases : NULL;
    OB_EACH(c, offered) {
        if (c->candidate.device == OB_ON_GPU)
            (void)ob_add_case(contest, copy_case(c));
    }
}

static bool share_a_point(const ob_study *study, const ob_study *gpu) {
    OB_EACH(each, study->contests) {
        const ob_contest *other = ob_find_contest(gpu, &(*each)->point, (*each)->scenario);
        for (ob_host_memory memory = 0; (*each)->verdicts && memory < OB_HOST_MEMORIES; memory++)
            if (ob_leader(other, (ob_lineup){OB_ON_GPU, memory}))
                return true;
    }
    return false;
}

static bool has_an_estimate(const ob_study *study) {
    const char **workloads = ob_list_judged_workloads(study);
    bool any = false;
    OB_EACH(workload, workloads) {
        const ob_judged focus = ob_find_focus(study, *workload);
        ob_gpu_estimate estimate = ob_estimate_gpu(study, focus);
        any |= estimate.model.gpu && focus.verdict->gpu_case < 0;
        arrfree(estimate.points);
    }
    arrfree(workloads);
    return any;
}

ob_status ob_take_gpu_from(ob_study *study, const ob_study *gpu) {
    const bool fitted = ob_fit_gpu_model(gpu, &study->context.gpu_model);
    if (!share_a_point(study, gpu))
        return fitted && has_an_estimate(study)
                   ? OB_OK
                   : ob_fail(OB_BAD_INPUT, "it has no GPU case at any point of this run, and %s",
                             fitted ? "this run has nothing to estimate"
                                    : "too few round trips to estimate from");
    study->context.machine.gpu = gpu->context.machine.gpu;
    study->context.startup_s = gpu->context.startup_s;
    study->context.gpu_from = gpu->context.label;
    arrfree(study->peers);
    OB_EACH(each, study->contests) {
        ob_contest *contest = *each;
        replace_gpu_cases(contest, ob_find_contest(gpu, &contest->point, contest->scenario));
        if (contest->verdicts)
            ob_judge_contest(contest, &study->context);
    }
    return OB_OK;
}
