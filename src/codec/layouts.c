#include "codec/layouts.h"

static const ob_field point_fields[] = {
    {"workload", OB_TEXT_FIELD, offsetof(ob_parameter_point, workload), OB_REQUIRED},
    {"params", OB_PARAMS_FIELD, offsetof(ob_parameter_point, params), OB_REQUIRED},
};
const ob_layout ob_point_layout = OB_LAYOUT(ob_parameter_point, point_fields);

static const ob_field phases_fields[] = {
    {"copy_in", OB_FIGURE_FIELD, offsetof(ob_phase_times, copy_in_s)},
    {"convert", OB_FIGURE_FIELD, offsetof(ob_phase_times, convert_s)},
    {"compute", OB_FIGURE_FIELD, offsetof(ob_phase_times, compute_s)},
    {"copy_out", OB_FIGURE_FIELD, offsetof(ob_phase_times, copy_out_s)},
};
static const ob_layout phases_layout = OB_LAYOUT(ob_phase_times, phases_fields);

static const ob_field setup_fields[] = {
    {"allocate", OB_FIGURE_FIELD, offsetof(ob_setup_times, allocate_s)},
    {"pin", OB_FIGURE_FIELD, offsetof(ob_setup_times, pin_s)},
    {"prepare", OB_FIGURE_FIELD, offsetof(ob_setup_times, prepare_s)},
    {"first_run", OB_FIGURE_FIELD, offsetof(ob_setup_times, first_run_s)},
};
static const ob_layout setup_layout = OB_LAYOUT(ob_setup_times, setup_fields);

static const char *const access_names[] = {"copy", "read", "update", NULL};

static const ob_field counts_fields[] = {
    {"passes", OB_COUNT_FIELD, offsetof(ob_counts, passes)},
    {"launches", OB_COUNT_FIELD, offsetof(ob_counts, launches)},
    {"barriers", OB_COUNT_FIELD, offsetof(ob_counts, barriers), OB_SPARSE},
    {"waits", OB_COUNT_FIELD, offsetof(ob_counts, waits)},
    {"items", OB_EXACT_FIELD, offsetof(ob_counts, items)},
    {"flops", OB_EXACT_FIELD, offsetof(ob_counts, flops)},
    {"bytes_moved", OB_EXACT_FIELD, offsetof(ob_counts, bytes_moved)},
    {"bytes_in", OB_EXACT_FIELD, offsetof(ob_counts, bytes_in)},
    {"bytes_out", OB_EXACT_FIELD, offsetof(ob_counts, bytes_out)},
    {"bytes_held", OB_COUNT_FIELD, offsetof(ob_counts, bytes_held)},
    {"bytes_touched", OB_EXACT_FIELD, offsetof(ob_counts, bytes_touched), OB_SPARSE},
    {"largest_copy_bytes", OB_EXACT_FIELD, offsetof(ob_counts, largest_copy_bytes), OB_SPARSE},
    {"bytes_to_copy", OB_FIGURE_FIELD, offsetof(ob_counts, bytes_to_copy), OB_SPARSE},
    {"access", OB_CHOICE_FIELD, offsetof(ob_counts, access), OB_SPARSE, .names = access_names},
    {"float64", OB_BOOL_FIELD, offsetof(ob_counts, float64), OB_SPARSE},
};
static const ob_layout counts_layout = OB_LAYOUT(ob_counts, counts_fields);

static const ob_field figure_fields[] = {
    {NULL, OB_EXACT_FIELD, offsetof(ob_figure, values), OB_MANY | OB_BARE_ONE},
};
static const ob_layout figure_layout = OB_LAYOUT(ob_figure, figure_fields);

static const ob_field findings_fields[] = {
    {"max_error", OB_FIGURE_FIELD, offsetof(ob_findings, max_error)},
    {"reproducible", OB_BOOL_FIELD, offsetof(ob_findings, reproducible)},
    {"phases_s", OB_OBJECT_FIELD, offsetof(ob_findings, phases), .layout = &phases_layout},
    {"setup_s", OB_OBJECT_FIELD, offsetof(ob_findings, setup), .layout = &setup_layout},
    {"counts", OB_OBJECT_FIELD, offsetof(ob_findings, counts), .layout = &counts_layout},
    {"metrics", OB_OBJECT_FIELD, offsetof(ob_findings, metrics), OB_BY_NAME, .layout = &figure_layout},
    {"choices", OB_TEXT_FIELD, offsetof(ob_findings, choices), OB_MANY | OB_SPARSE},
    {"loop_shares", OB_EXACT_FIELD, offsetof(ob_findings, loop_shares), OB_MANY | OB_SPARSE},
    {"item", OB_TEXT_FIELD, offsetof(ob_findings, item)},
};
const ob_layout ob_findings_layout = OB_LAYOUT(ob_findings, findings_fields);

static const ob_field drawing_fields[] = {
    {"caption", OB_TEXT_FIELD, offsetof(ob_drawing, caption)},
    {"labels", OB_BOOL_FIELD, offsetof(ob_drawing, labels)},
    {"low", OB_EXACT_FIELD, offsetof(ob_drawing, low)},
    {"high", OB_EXACT_FIELD, offsetof(ob_drawing, high)},
    {"rows", OB_TEXT_FIELD, offsetof(ob_drawing, rows), OB_MANY},
    {"case", OB_TEXT_FIELD, offsetof(ob_drawing, case_name)},
};
const ob_layout ob_drawing_layout = OB_LAYOUT(ob_drawing, drawing_fields);

static const ob_field pair_fields[] = {
    {NULL, OB_TEXT_FIELD, offsetof(ob_pair, text)},
};
const ob_layout ob_pair_layout = OB_LAYOUT(ob_pair, pair_fields);

static const ob_field cpu_fields[] = {
    {"name", OB_TEXT_FIELD, offsetof(ob_cpu_info, name)},
    {"cores", OB_INT_FIELD, offsetof(ob_cpu_info, cores)},
    {"allowed_threads", OB_INT_FIELD, offsetof(ob_cpu_info, allowed_threads)},
    {"cache_bytes", OB_COUNT_FIELD, offsetof(ob_cpu_info, cache_bytes)},
};
static const ob_layout cpu_layout = OB_LAYOUT(ob_cpu_info, cpu_fields);

static const ob_field gpu_fields[] = {
    {"name", OB_TEXT_FIELD, offsetof(ob_gpu_info, name)},
    {"compute_capability", OB_INT_FIELD, offsetof(ob_gpu_info, capability)},
    {"multiprocessors", OB_INT_FIELD, offsetof(ob_gpu_info, multiprocessors)},
    {"memory_bytes", OB_COUNT_FIELD, offsetof(ob_gpu_info, memory_bytes)},
    {"cache_bytes", OB_COUNT_FIELD, offsetof(ob_gpu_info, cache_bytes)},
    {"driver", OB_TEXT_FIELD, offsetof(ob_gpu_info, driver)},
    {"link", OB_TEXT_FIELD, offsetof(ob_gpu_info, link)},
};
static const ob_layout gpu_layout = OB_LAYOUT(ob_gpu_info, gpu_fields);

static const ob_field backend_fields[] = {
    {"built", OB_BOOL_FIELD, offsetof(ob_backend_info, built)},
    {"usable", OB_BOOL_FIELD, offsetof(ob_backend_info, usable)},
    {"for_gpu", OB_BOOL_FIELD, offsetof(ob_backend_info, for_gpu)},
    {"threaded", OB_BOOL_FIELD, offsetof(ob_backend_info, threaded)},
    {"device", OB_TEXT_FIELD, offsetof(ob_backend_info, device_name), OB_NULLABLE},
    {"reason", OB_TEXT_FIELD, offsetof(ob_backend_info, reason)},
};
const ob_layout ob_backend_layout = OB_LAYOUT(ob_backend_info, backend_fields);

static const ob_field machine_fields[] = {
    {"offbench_version", OB_TEXT_FIELD, offsetof(ob_machine, version)},
    {"commit", OB_TEXT_FIELD, offsetof(ob_machine, commit)},
    {"compilers", OB_OBJECT_FIELD, offsetof(ob_machine, compilers), OB_BY_NAME, .layout = &ob_pair_layout},
    {"flags", OB_OBJECT_FIELD, offsetof(ob_machine, flags), OB_BY_NAME, .layout = &ob_pair_layout},
    {"cpu", OB_OBJECT_FIELD, offsetof(ob_machine, cpu), .layout = &cpu_layout},
    {"allowed_cores", OB_INT_FIELD, offsetof(ob_machine, allowed_cores)},
    {"cpu_scaling_enabled", OB_BOOL_FIELD, offsetof(ob_machine, clock_scales), OB_SPARSE},
    {"gpu", OB_OBJECT_FIELD, offsetof(ob_machine, gpu), OB_NULLABLE, .layout = &gpu_layout},
    {"libomptarget", OB_TEXT_FIELD, offsetof(ob_machine, libomptarget), OB_NULLABLE},
    {"backends", OB_OBJECT_FIELD, offsetof(ob_machine, backends), OB_BY_NAME, .layout = &ob_backend_layout},
};
const ob_layout ob_machine_layout = OB_LAYOUT(ob_machine, machine_fields);

static const char *const ceiling_names[OB_CEILING_KINDS + 1] = {
    "read",      "copy",          "triad",     "update",     "float32",  "float64",
    "launch",    "queued-launch", "barrier",   "link-in",    "link-out", "link-both",
    "direct-in", "direct-out",    "staged-in", "staged-out", "pin"};

static const ob_field ceiling_fields[] = {
    {"kind", OB_CHOICE_FIELD, offsetof(ob_ceiling, kind), OB_REQUIRED, .names = ceiling_names},
    {"of", OB_TEXT_FIELD, offsetof(ob_ceiling, owner), OB_REQUIRED},
    {"threads", OB_INT_FIELD, offsetof(ob_ceiling, threads), OB_SPARSE},
    {"bytes", OB_COUNT_FIELD, offsetof(ob_ceiling, bytes), OB_SPARSE},
    {"value", OB_FIGURE_FIELD, offsetof(ob_ceiling, value)},
};
const ob_layout ob_ceiling_layout = OB_LAYOUT(ob_ceiling, ceiling_fields);
