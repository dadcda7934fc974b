// offbench list
#include "cli/cli.h"

#include "core/json.h"
#include "core/params.h"
#include "run/session.h"

#include <offbench/registry.h>

#include <stdio.h>

static json_t *describe_param(const ob_param *param) {
    static const char *const kinds[] = {"count", "real", "choice", "text"};
    json_t *entry = json_pack("{ss ss ss ss}", "name", param->name, "kind", kinds[param->kind], "default",
                              param->initial, "help", param->help);
    if (param->kind != OB_CHOICE)
        return entry;
    json_t *choices = json_array();
    for (const char *const *choice = param->choices; *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    json_object_set_new(entry, "choices", choices);
    return entry;
}

static json_t *describe_workload(const ob_session *session, const ob_workload *workload) {
    json_t *params = json_array(), *variants = json_array();
    for (const ob_param *param = workload->params; param->name; param++)
        json_array_append_new(params, describe_param(param));
    json_array_append_new(params, describe_param(&ob_steps_param));
    json_array_append_new(params, describe_param(&ob_threads_param));
    json_array_append_new(params, describe_param(&ob_copy_param));
    size_t i = 0;
    json_t *variant = NULL;
    json_array_foreach(session->variants, i, variant) {
        const json_t *backend = ob_session_backend(session, ob_text_at(variant, "backend"));
        if (ob_is(variant, "workload", workload->name))
            json_array_append_new(variants, json_pack("{ss ss sb sO ss}", "name", ob_text_at(variant, "name"),
                                                      "summary", ob_text_at(variant, "summary"), "available",
                                                      ob_true_at(backend, "usable"), "device",
                                                      json_object_get(backend, "device"), "reason",
                                                      ob_text_at(backend, "reason")));
    }
    return json_pack("{ss ss so so}", "name", workload->name, "summary", workload->summary, "params", params,
                     "variants", variants);
}

static void print_workload(const json_t *workload) {
    printf("%s: %s\n", ob_text_at(workload, "name"), ob_text_at(workload, "summary"));
    size_t i = 0, j = 0;
    json_t *each = NULL, *choice = NULL;
    json_array_foreach(json_object_get(workload, "params"), i, each) {
        printf("  %-24s%s", ob_format("%s=%s", ob_text_at(each, "name"), ob_text_at(each, "default")).s,
               ob_text_at(each, "help"));
        json_array_foreach(json_object_get(each, "choices"), j, choice) {
            printf("%s%s", j ? ", " : ": ", json_string_value(choice));
        }
        printf("\n");
    }
    printf("\n");
    json_array_foreach(json_object_get(workload, "variants"), i, each) {
        printf("  %-24s%-14s%s\n", ob_text_at(each, "name"),
               ob_true_at(each, "available") ? ob_text_at(each, "device") : "unavailable",
               ob_text_at(each, "summary"));
    }
    printf("\n");
}

static ob_status list(const ob_session *session) {
    json_t *workloads = json_array(), *backends = json_object_get(session->context, "backends");
    json_auto_t *all = json_pack("{so sO}", "workloads", workloads, "backends", backends);
    for (const ob_workload *const *workload = ob_workloads; *workload; workload++)
        json_array_append_new(workloads, describe_workload(session, *workload));
    if (session->options->json)
        return json_dumpf(all, stdout, JSON_INDENT(2)) == 0 && printf("\n") > 0
                   ? OB_OK
                   : ob_fail(OB_FAILED, "can't write the list");
    for (size_t i = 0; i < json_array_size(workloads); i++)
        print_workload(json_array_get(workloads, i));
    const char *name = NULL;
    json_t *backend = NULL;
    json_object_foreach(backends, name, backend) {
        if (*ob_text_at(backend, "reason"))
            printf("%s: %s\n", name, ob_text_at(backend, "reason"));
    }
    return OB_OK;
}

ob_status ob_list_command(ob_options *options) {
    ob_session session;
    ob_status status = ob_session_open(&session, options, 1);
    if (status == OB_OK)
        status = list(&session);
    ob_session_close(&session);
    return status;
}
