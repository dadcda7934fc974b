// offbench list
#include "cli/cli.h"

#include "cli/functions.h"
#include "codec/printed.h"
#include "function/function.h"
#include "measure/session.h"
#include "model/registry.h"

static const char *default_of(const ob_workload *workload, const ob_param *param) {
    const ob_function *f = ob_function_of(workload);
    for (int i = 0; f && i < f->description->argument_count; i++)
        if (ob_must_be_set(f, i) && ob_same(f->names[i], param->name))
            return "?";
    return param->initial;
}

static void print_param(const ob_workload *workload, const ob_param *param) {
    ob_print("  %-23s %s", ob_format("%s=%s", param->name, default_of(workload, param)).s,
             param->help ? param->help : "");
    for (int i = 0; param->kind == OB_CHOICE && param->choices[i]; i++)
        ob_print("%s%s", i ? ", " : ": ", param->choices[i]);
    ob_end_line();
}

static void print_workload(const ob_reply *described, const ob_workload *workload) {
    ob_print_line("%s: %s", workload->name, workload->summary);
    for (const ob_param *param = workload->params; param->name; param++)
        print_param(workload, param);
    for (const ob_param *const *param = ob_common_params; *param; param++)
        print_param(workload, *param);
    ob_end_line();
    ob_print_function(workload);
    OB_EACH(variant, described->variants) {
        const ob_backend_info *backend = ob_find_backend(&described->machine, variant->backend);
        if (ob_same(variant->workload, workload->name))
            ob_print_line("  %-24s%-14s%s", variant->name,
                          backend->usable ? backend->device_name : "unavailable", variant->summary);
    }
    ob_end_line();
}

static void print_list(const ob_reply *described, const ob_workload **workloads) {
    OB_EACH(workload, workloads) {
        print_workload(described, *workload);
    }
    OB_EACH(backend, described->machine.backends) {
        if (*backend->reason)
            ob_print_line("%s: %s", backend->name, backend->reason);
    }
}

ob_status ob_list_command(ob_options *options) {
    const ob_workload **named = NULL;
    ob_status status = OB_OK;
    OB_EACH(name, options->selection.workloads) {
        status = status == OB_OK ? ob_workload_named(*name, arraddnptr(named, 1)) : status;
    }
    const ob_workload **workloads = named ? named : ob_known_workloads();
    ob_session session = {options, 1};
    if (status == OB_OK)
        status = ob_session_open(&session);
    if (status == OB_OK && options->json)
        ob_print_list_json(&session.described.machine, workloads, session.described.variants);
    else if (status == OB_OK)
        print_list(&session.described, workloads);
    arrfree(named);
    ob_session_close(&session);
    return status;
}
