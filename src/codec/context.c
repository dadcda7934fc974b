// The result file's "context".
#include "codec/layouts.h"

#include "codec/texts.h"

static const ob_field selection_fields[] = {
    {"workloads", OB_TEXT_FIELD, offsetof(ob_selection, workloads), OB_MANY | OB_SPARSE},
    {"variants", OB_TEXT_FIELD, offsetof(ob_selection, variants), OB_MANY | OB_SPARSE},
    {"scenarios", OB_FLAGS_FIELD, offsetof(ob_selection, scenarios), OB_SPARSE, .names = ob_scenario_names},
    {"host_memory", OB_FLAGS_FIELD, offsetof(ob_selection, memories), OB_SPARSE,
     .names = ob_host_memory_names},
    {"set", OB_OBJECT_FIELD, offsetof(ob_selection, set), OB_BY_NAME | OB_SPARSE, .layout = &ob_pair_layout},
    {"sweep", OB_OBJECT_FIELD, offsetof(ob_selection, sweep), OB_BY_NAME | OB_SPARSE,
     .layout = &ob_pair_layout},
    {"suite", OB_CHOICE_FIELD, offsetof(ob_selection, suite), OB_SPARSE, .names = ob_suite_names},
    {"wait", OB_CHOICE_FIELD, offsetof(ob_selection, wait), OB_SPARSE, .names = ob_wait_names},
    {"no_search", OB_BOOL_FIELD, offsetof(ob_selection, no_search), OB_SPARSE},
    {"cases_from", OB_TEXT_FIELD, offsetof(ob_selection, cases_from), OB_SPARSE},
    {"seed", OB_OPTIONAL_FIELD, offsetof(ob_selection, seed), OB_SPARSE},
    {"device", OB_OPTIONAL_FIELD, offsetof(ob_selection, device), OB_SPARSE, .most = OB_MAX_DEVICE},
    {"rounds", OB_OPTIONAL_FIELD, offsetof(ob_selection, rounds), OB_SPARSE, .most = OB_MAX_ROUNDS_ASKED},
};
static const ob_layout selection_layout = OB_LAYOUT(ob_selection, selection_fields);

// What is settled when a run starts.
static const ob_field start_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(ob_context, machine), .layout = &ob_machine_layout},
    {"executable", OB_TEXT_FIELD, offsetof(ob_context, executable)},
    {"command", OB_TEXT_FIELD, offsetof(ob_context, command)},
    {"label", OB_TEXT_FIELD, offsetof(ob_context, label)},
    {"selection", OB_OBJECT_FIELD, offsetof(ob_context, selection), .layout = &selection_layout},
    {"seed", OB_COUNT_FIELD, offsetof(ob_context, seed)},
    {"threads", OB_INT_FIELD, offsetof(ob_context, threads)},
    {"wait", OB_CHOICE_FIELD, offsetof(ob_context, wait), .names = ob_wait_names},
    {"environment", OB_OBJECT_FIELD, offsetof(ob_context, environment), OB_BY_NAME,
     .layout = &ob_pair_layout},
    {"startup_s", OB_FIGURE_FIELD, offsetof(ob_context, startup_s)},
    {"input_digests", OB_TEXT_FIELD, offsetof(ob_context, input_digests), OB_MANY},
    {"shard", OB_SHARD_FIELD, offsetof(ob_context, shard), OB_SPARSE},
};
static const ob_layout start_layout = OB_LAYOUT(ob_context, start_fields);

static const ob_field spent_fields[] = {
    {"points", OB_FIGURE_FIELD, offsetof(ob_spent, points_s)},
    {"search", OB_FIGURE_FIELD, offsetof(ob_spent, search_s), OB_SPARSE},
};
static const ob_layout spent_layout = OB_LAYOUT(ob_spent, spent_fields);

// What changes as it goes on, beside the ceilings.
static const ob_field progress_fields[] = {
    {"spent_s", OB_OBJECT_FIELD, offsetof(ob_context, spent), OB_BY_NAME, .layout = &spent_layout},
    {"finished", OB_BOOL_FIELD, offsetof(ob_context, finished)},
};
static const ob_layout progress_layout = OB_LAYOUT(ob_context, progress_fields);

static const ob_field axis_fields[] = {
    {NULL, OB_TEXT_FIELD, offsetof(ob_axis, params), OB_MANY},
};
static const ob_layout axis_layout = OB_LAYOUT(ob_axis, axis_fields);

static const ob_field axes_fields[] = {
    {NULL, OB_OBJECT_FIELD, offsetof(ob_axes, all), OB_BY_NAME, .layout = &axis_layout},
};
static const ob_layout axes_layout = OB_LAYOUT(ob_axes, axes_fields);

static const ob_field price_fields[] = {
    {"cpu", OB_FIGURE_FIELD, offsetof(ob_price, cpu), OB_REQUIRED},
    {"gpu", OB_FIGURE_FIELD, offsetof(ob_price, gpu), OB_REQUIRED},
};
static const ob_layout price_layout = OB_LAYOUT(ob_price, price_fields);

static const ob_field excerpt_fields[] = {
    {"file", OB_TEXT_FIELD, offsetof(ob_excerpt, file)},
    {"first_line", OB_INT_FIELD, offsetof(ob_excerpt, first_line)},
    {"lines", OB_TEXT_FIELD, offsetof(ob_excerpt, lines), OB_MANY},
};
static const ob_layout excerpt_layout = OB_LAYOUT(ob_excerpt, excerpt_fields);

static const ob_field listing_fields[] = {
    {"function", OB_TEXT_FIELD, offsetof(ob_listing, function)},
    {"file", OB_TEXT_FIELD, offsetof(ob_listing, file)},
    {"digest", OB_TEXT_FIELD, offsetof(ob_listing, digest)},
    {"takes_steps", OB_BOOL_FIELD, offsetof(ob_listing, takes_steps)},
    {"options", OB_TEXT_FIELD, offsetof(ob_listing, options), OB_MANY},
    {"loops", OB_TEXT_FIELD, offsetof(ob_listing, loops), OB_MANY},
    {"source", OB_OBJECT_FIELD, offsetof(ob_listing, source), OB_MANY, .layout = &excerpt_layout},
};
static const ob_layout listing_layout = OB_LAYOUT(ob_listing, listing_fields);

// What any command may add.
static const ob_field added_fields[] = {
    {"functions", OB_OBJECT_FIELD, offsetof(ob_context, functions), OB_BY_NAME | OB_SPARSE,
     .layout = &listing_layout},
    {"axes", OB_OBJECT_FIELD, offsetof(ob_context, axes), OB_BY_NAME, .layout = &axes_layout},
    {"gpu_from", OB_TEXT_FIELD, offsetof(ob_context, gpu_from), OB_SPARSE},
    {"price", OB_OBJECT_FIELD, offsetof(ob_context, price), OB_SPARSE, .layout = &price_layout},
};
static const ob_layout added_layout = OB_LAYOUT(ob_context, added_fields);

static const ob_field part_fields[] = {
    {"shard", OB_SHARD_FIELD, offsetof(ob_part, shard), OB_SPARSE},
    {"finished", OB_BOOL_FIELD, offsetof(ob_part, finished)},
};
static const ob_layout part_layout = OB_LAYOUT(ob_part, part_fields);

static const ob_field merge_fields[] = {
    {"missing_shards", OB_INT_FIELD, offsetof(ob_context, missing_shards), OB_MANY},
};
static const ob_layout merge_layout = OB_LAYOUT(ob_context, merge_fields);

const char *ob_benchmark_context(const char *file_text) {
    json_auto_t *file = json_loads(file_text, 0, NULL);
    json_t *context = json_object_get(file, "context");
    json_object_del(context, "host_name");
    return context ? ob_json_stored(context) : "{}";
}

// A run without shards is as finished as its first part says.
static void encode_merge(const ob_context *context, json_t *object) {
    json_t *parts = json_array();
    OB_EACH(part, context->parts) {
        json_array_append_new(parts, json_loads(part->stored, 0, NULL));
    }
    json_object_del(object, "shard");
    json_object_del(object, "spent_s");
    json_object_set_new(object, "parts", parts);
    (void)ob_encode_into(object, &merge_layout, context);
    if (context->parts->shard.count)
        json_object_set_new(object, "finished", json_boolean(!context->missing_shards));
    if (json_object_get(json_object_get(object, "ceilings"), "measured"))
        json_object_set_new(object, "ceilings", ob_encode_ceilings(context));
}

json_t *ob_encode_context(const ob_context *context) {
    json_t *object = json_loads(context->stored, 0, NULL);
    if (context->source == OB_FROM_NEW_RUN) {
        (void)ob_encode_into(object, &start_layout, context);
        json_object_set_new(object, "binding", json_string("one thread a CPU, cores first"));
    }
    if (context->source == OB_FROM_NEW_RUN || context->source == OB_FROM_RESUMED_RUN) {
        (void)ob_encode_into(object, &progress_layout, context);
        json_object_set_new(object, "ceilings", ob_encode_ceilings(context));
    }
    if (context->source == OB_FROM_MERGE)
        encode_merge(context, object);
    if (context->gpu_from || !json_is_object(json_object_get(object, "gpu"))) {
        json_auto_t *machine = ob_encode(&ob_machine_layout, &context->machine);
        json_object_set(object, "gpu", json_object_get(machine, "gpu"));
    }
    json_object_set_new(object, "label", ob_json_text(context->label));
    return ob_encode_into(object, &added_layout, context);
}

static ob_status decode_part(const json_t *object, ob_context *context) {
    ob_part part = {.stored = ob_json_stored(object)};
    OB_TRY(ob_decode(object, &part_layout, &part));
    arrput(context->parts, part);
    return OB_OK;
}

static ob_status decode_parts(const json_t *object, ob_context *context) {
    static const char *const own[] = {"shard",     "finished", "command", "date",
                                      "startup_s", "ceilings", "spent_s"};
    const json_t *parts = json_object_get(object, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (decode_part(json_array_get(parts, i), context) != OB_OK)
            return ob_fail(OB_BAD_INPUT, ".parts[%zu]%s", i, ob_message());
    if (context->parts)
        return OB_OK;
    json_auto_t *itself = json_object();
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        json_object_set(itself, own[i], json_object_get(object, own[i]));
    return decode_part(itself, context);
}

ob_status ob_decode_context(const json_t *object, ob_context *context) {
    const ob_layout *const layouts[] = {&start_layout, &progress_layout, &added_layout, &merge_layout};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        OB_TRY(ob_decode(object, layouts[i], context));
    OB_EACH(axes, context->axes) {
        if (!ob_find_axis(axes, "size") || !ob_find_axis(axes, "steps"))
            return ob_fail(OB_BAD_INPUT, ".axes.%s should have the axes size and steps", axes->workload);
    }
    if (json_is_object(json_object_get(object, "price")) && !ob_is_price(context->price))
        return ob_fail(OB_BAD_INPUT, ".price should have two numbers from 1e-9 to 1e9");
    context->stored = ob_json_stored(object);
    if (ob_decode_ceilings(json_object_get(object, "ceilings"), context) != OB_OK)
        return ob_fail(OB_BAD_INPUT, ".ceilings%s", ob_message());
    return decode_parts(object, context);
}
