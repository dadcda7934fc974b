// The result file's "ceilings". All are listed under "measured". The main ones also have keys of their own,
// and files of 0.1.0 have only those.
#include "codec/layouts.h"

static const ob_field measured_fields[] = {
    {"measured", OB_OBJECT_FIELD, offsetof(ob_machine, ceilings), OB_MANY, .layout = &ob_ceiling_layout},
};
static const ob_layout measured_layout = OB_LAYOUT(ob_machine, measured_fields);

typedef enum section { CPU, ONE_THREAD, GPU, LINK, BACKEND } section;
static const char *const section_names[] = {"cpu", "one_thread", "gpu", "link", "backends"};

// All are for the largest size. Rates are in thousands of millions.
static const struct {
    section section;
    ob_ceiling_kind kind;
    const char *key;
} named[] = {
    {CPU, OB_COPY_BANDWIDTH, "copy_gbs"},
    {CPU, OB_TRIAD_BANDWIDTH, "triad_gbs"},
    {CPU, OB_FLOAT32_RATE, "gflops"},
    {ONE_THREAD, OB_COPY_BANDWIDTH, "copy_gbs"},
    {ONE_THREAD, OB_TRIAD_BANDWIDTH, "triad_gbs"},
    {ONE_THREAD, OB_FLOAT32_RATE, "gflops"},
    {GPU, OB_COPY_BANDWIDTH, "copy_gbs"},
    {GPU, OB_TRIAD_BANDWIDTH, "triad_gbs"},
    {GPU, OB_FLOAT32_RATE, "gflops"},
    {LINK, OB_LINK_IN, "in_gbs"},
    {LINK, OB_LINK_OUT, "out_gbs"},
    {LINK, OB_LINK_BOTH, "both_gbs"},
    {BACKEND, OB_LAUNCH_TIME, "launch_s"},
    {BACKEND, OB_QUEUED_LAUNCH_TIME, "queued_launch_s"},
    {BACKEND, OB_DIRECT_IN, "direct_in_gbs"},
    {BACKEND, OB_DIRECT_OUT, "direct_out_gbs"},
    {BACKEND, OB_STAGED_IN, "staged_in_gbs"},
    {BACKEND, OB_STAGED_OUT, "staged_out_gbs"},
    {BACKEND, OB_PIN_RATE, "pin_gbs"},
};
enum { NAMED = sizeof named / sizeof *named };

// `backend` counts only in its own section.
static ob_ceiling identify(size_t i, const ob_backend_info *backend, int all_threads) {
    const ob_ceiling_kind kind = named[i].kind;
    const bool staged = kind == OB_STAGED_IN || kind == OB_STAGED_OUT;
    switch (named[i].section) {
    case CPU: return (ob_ceiling){kind, OB_CPU_OWNER, all_threads};
    case ONE_THREAD: return (ob_ceiling){kind, OB_CPU_OWNER, 1};
    case BACKEND: return (ob_ceiling){kind, backend->name, staged || !backend->for_gpu ? all_threads : 0};
    default: return (ob_ceiling){kind, OB_GPU_OWNER};
    }
}

static double unit_of(ob_ceiling_kind kind) {
    return ob_ceiling_is_time(kind) ? 1 : 1e9;
}

static json_t *open_object(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

json_t *ob_encode_ceilings(const ob_context *context) {
    json_t *object = json_object();
    for (size_t i = 0; i < NAMED; i++)
        OB_EACH(backend, context->machine.backends) {
            const ob_ceiling wanted = identify(i, backend, context->threads);
            const ob_ceiling *found = ob_find_ceiling(&context->machine, &wanted);
            if (!found || found->value <= 0)
                continue;
            json_t *own = open_object(object, section_names[named[i].section]);
            if (named[i].section == BACKEND)
                own = open_object(own, backend->name);
            if (named[i].section <= ONE_THREAD)
                json_object_set_new(own, "threads", json_integer(found->threads));
            json_object_set_new(own, named[i].key, ob_json_figure(found->value / unit_of(found->kind)));
        }
    return ob_encode_into(object, &measured_layout, &context->machine);
}

ob_status ob_decode_ceilings(const json_t *object, ob_context *context) {
    if (json_object_get(object, "measured"))
        return ob_decode(object, &measured_layout, &context->machine);
    for (size_t i = 0; i < NAMED; i++)
        OB_EACH(backend, context->machine.backends) {
            const json_t *own = json_object_get(object, section_names[named[i].section]);
            own = named[i].section == BACKEND ? json_object_get(own, backend->name) : own;
            const ob_field field = {named[i].key, OB_FIGURE_FIELD, offsetof(ob_ceiling, value)};
            ob_ceiling ceiling = identify(i, backend, context->threads);
            if (own && ob_decode(own, &(ob_layout){sizeof ceiling, &field, 1}, &ceiling) != OB_OK)
                return ob_fail(OB_BAD_INPUT, ".%s%s", section_names[named[i].section], ob_message());
            ceiling.value *= unit_of(ceiling.kind);
            if (ceiling.value > 0)
                ob_record_ceiling(&context->machine, ceiling);
        }
    return OB_OK;
}
