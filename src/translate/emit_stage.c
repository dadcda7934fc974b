// A parallel loop, or serial code for a GPU, as a stage of <offbench/stage.h>: its definition, which goes
// before the routine, and its launch.
#include "translate/emitter.h"

typedef struct launch {
    const ob_node *node;
    const ob_stage *stage;
    const char *name;
    ob_variable **captured; // copied into the stage's data
    ob_variable **returned; // those that serial code changes and hands back
    ob_node **scratch;      // the declarations of arrays that each iteration gets from one allocation
} launch;

static const ob_node *total_target(const launch *l, ptrdiff_t i) {
    return l->node->kids[1 + l->stage->rank + i];
}

ob_variable *ob_section_operand(const ob_node *stage, ptrdiff_t section, int part) {
    return stage->kids[1 + stage->stage->rank + arrlen(stage->stage->totals) + 2 * section + part]->variable;
}

// A long sum in single precision stalls, so it runs in double.
const char *ob_total_type(const ob_total *total) {
    return total->inner->type->kind == TY_FLOATING && total->operation <= OP_PRODUCT
               ? "double"
               : ob_type_name(total->inner->type);
}

const char *ob_captured_type(const ob_emitter *e, const ob_variable *variable) {
    return ob_is_indirect(e, variable) ? ob_typed(ob_type_name(variable->type), "*")
                                       : ob_type_name(variable->type);
}

static launch plan_launch(const ob_emitter *e, const ob_node *node) {
    const ob_stage *stage = node->stage;
    const char *name = ob_identifier(e->program->entry->name, 's', stage->number);
    launch l = {node, stage, stage->way ? ob_identifier(name, 'w', stage->way) : name};
    l.captured = ob_captured_by(node);
    l.returned = ob_returned_by(e->routine, node);
    for (ptrdiff_t i = 0; i < arrlen(stage->sections); i++)
        ob_add(&l.captured, ob_section_operand(node, i, 1));
    OB_EACH_NODE(inner, node->kids[0])
        if (e->form == OB_AS_GPU_VARIANT && ob_needs_scratch(inner))
            arrput(l.scratch, inner);
    return l;
}

// A team's copy of a section isn't in the backend's memory.
static bool is_pointer(const ob_emitter *e, const launch *l, const ob_variable *variable) {
    for (ptrdiff_t i = 0; l->stage->team_copies && i < arrlen(l->stage->sections); i++)
        if (ob_section_operand(l->node, i, 0) == variable)
            return false;
    return ob_is_address(variable->type) || ob_is_indirect(e, variable);
}

static void describe(ob_emitter *e, const launch *l) {
    char *data = NULL, *totals = NULL, *sections = NULL;
    ob_append_text(&data, "VALUE(int64_t, ob_first)");
    OB_EACH_OF(variable, l->captured)
        ob_append_text(&data, ob_string(" %s(%s, %s)", is_pointer(e, l, variable) ? "POINTER" : "VALUE",
                                        ob_captured_type(e, variable), ob_variable_name(variable)));
    OB_EACH_OF(array, l->scratch) {
        const char *name = ob_variable_name(array->variable);
        ob_append_text(&data, ob_string(" POINTER(%s, %s_all) VALUE(int64_t, %s_count)",
                                        ob_type_name(array->variable->type), name, name));
    }
    if (l->scratch)
        ob_append_text(&data, " VALUE(int64_t, ob_width) VALUE(int64_t, ob_height)");
    if (l->returned) {
        ob_line(e, "typedef struct {");
        OB_EACH_OF(variable, l->returned)
            ob_line(e, "%s %s;", ob_type_name(variable->type), ob_variable_name(variable));
        ob_line(e, "} %s_returned;", l->name);
        ob_append_text(&data, ob_string(" POINTER(%s_returned *, ob_returned)", l->name));
    }
    OB_EACH_OF(total, l->stage->totals)
        ob_append_text(&totals, ob_string(" TOTAL(%s, %s, %s)", ob_total_type(&total),
                                          ob_variable_name(total.inner), ob_operator_macro(total.operation)));
    for (ptrdiff_t i = 0; i < arrlen(l->stage->sections); i++)
        ob_append_text(&sections, ob_string(" SECTION(%s, %s, %s, d->%s)",
                                            ob_type_name(ob_section_operand(l->node, i, 0)->type->element),
                                            ob_variable_name(ob_section_operand(l->node, i, 0)),
                                            ob_operator_macro(l->stage->sections[i]),
                                            ob_variable_name(ob_section_operand(l->node, i, 1))));
    ob_line(e, "#define OB_STAGE %s", l->name);
    ob_line(e, "#define OB_STAGE_RANK %d", l->stage->rank ? l->stage->rank : 1);
    ob_line(e, "#define OB_STAGE_DATA(VALUE, POINTER) %s", data);
    if (totals)
        ob_line(e, "#define OB_STAGE_TOTALS(TOTAL)%s", totals);
    if (sections)
        ob_line(e, "#define OB_STAGE_SECTIONS(SECTION)%s", sections);
    ob_line(e, "#define OB_STAGE_MAPPINGS %s", e->form == OB_AS_GPU_VARIANT ? "OB_ONE_EACH" : "OB_DYNAMIC");
    if (l->stage->streams)
        ob_line(e, "#define OB_STAGE_FINISH ob_fence_stores()");
    if (l->stage->team_copies)
        ob_line(e, "#define OB_STAGE_TEAM_COPIES");
    if (l->stage->teams_each)
        ob_line(e, "#define OB_STAGE_TEAMS_EACH %s", l->stage->teams_each);
    ob_line(e, "#include <offbench/stage.h>");
}

static void define_body(ob_emitter *e, const launch *l) {
    const ob_stage *stage = l->stage;
    ob_line(e, "OB_INLINE void %s_body(const %s_data *d, %s_totals *t, int64_t x, int64_t y, int64_t z) {",
            l->name, l->name, l->name);
    OB_EACH_OF(variable, l->captured)
        ob_line(e, "%s %s = d->%s;", ob_captured_type(e, variable), ob_variable_name(variable),
                ob_variable_name(variable));
    for (int i = 0; i < stage->rank; i++)
        ob_line(e, "const int64_t %s = %c%s;", ob_variable_name(stage->indices[i]),
                "xyz"[stage->rank - 1 - i], l -> scratch && !i ? " + d->ob_first" : "");
    if (l->scratch)
        ob_line(e, "const int64_t ob_slot = (z * d->ob_height + y) * d->ob_width + x;");
    OB_EACH_OF(total, stage->totals) {
        const char *type = ob_type_name(total.inner->type);
        ob_line(e, "%s %s = OB_%s_IDENTITY(%s);", type, ob_variable_name(total.inner),
                ob_operator_macro(total.operation), type);
    }
    ob_statement(e, l->node->kids[0]);
    OB_EACH_OF(total, stage->totals) {
        const char *name = ob_variable_name(total.inner);
        ob_line(e, "t->%s = OB_%s_OF(%s, t->%s, %s);", name, ob_operator_macro(total.operation),
                ob_total_type(&total), name, name);
    }
    OB_EACH_OF(variable, l->returned)
        ob_line(e, "d->ob_returned->%s = %s;", ob_variable_name(variable), ob_variable_name(variable));
    ob_line(e, "}\n");
}

static void define(ob_emitter *e, const launch *l) {
    ob_emitter inner = *e;
    inner.text = NULL;
    inner.indent = 0;
    inner.in_stage = l->node->kind == ST_STAGE;
    inner.context = inner.in_stage ? IN_LOOP : IN_SERIAL;
    describe(&inner, l);
    define_body(&inner, l);
    ob_append_text(&e->output->definitions, inner.text);
}

// The arrays of as many iterations as fit in the scratch memory are live at once.
static void launch_in_batches(ob_emitter *e, const launch *l, const char *totals) {
    const char axis = "xyz"[l->stage->rank - 1];
    char *bytes = NULL;
    OB_EACH_OF(array, l->scratch) {
        const char *name = ob_variable_name(array->variable);
        ob_line(e, "ob_data.%s_count = ob_max(%s, 0);", name, ob_value(e, array->kids[1]));
        ob_append_text(&bytes, ob_string(" + (double)ob_data.%s_count * sizeof *ob_data.%s_all", name, name));
    }
    ob_line(e, "const int64_t ob_count = ob_range.%c, ob_inner = %s;", axis,
            axis == 'x'   ? "1"
            : axis == 'y' ? "ob_range.x"
                          : "ob_range.x * ob_range.y");
    ob_line(e, "const int64_t ob_most = ob_batch(ob_count, ob_inner * (0%s));", bytes);
    OB_EACH_OF(array, l->scratch) {
        const char *name = ob_variable_name(array->variable);
        ob_line(e,
                "ob_data.%s_all = (%s)ob_this_call->local(ob_this_call, %d, ob_most * ob_inner * "
                "ob_data.%s_count * sizeof *ob_data.%s_all, %s);",
                name, ob_type_name(array->variable->type), array->variable->number, name, name,
                ob_quoted(array->variable->name));
    }
    ob_line(e, "ob_data.ob_width = ob_range.x, ob_data.ob_height = ob_range.y;");
    ob_line(e, "for (; ob_data.ob_first < ob_count; ob_data.ob_first += ob_most) {");
    ob_line(e, "ob_range.%c = ob_min(ob_most, ob_count - ob_data.ob_first);", axis);
    ob_line(e, "OB_LAUNCH(%s, ob_range, &ob_data, %s);", l->name, totals);
    ob_line(e, "}");
}

static void launch_stage(ob_emitter *e, const ob_node *node) {
    const launch l = plan_launch(e, node);
    const ob_stage *stage = l.stage;
    const char *counts[3] = {"1", "1", "1"}, *totals = stage->totals ? "&ob_totals" : "NULL";
    if (e->context == ON_HOST)
        define(e, &l);
    for (int i = 0; i < stage->rank; i++)
        counts[stage->rank - 1 - i] = ob_value(e, node->kids[1 + i]);
    ob_line(e, "{");
    ob_line(e, "ob_extent ob_range = {%s, %s, %s};", counts[0], counts[1], counts[2]);
    ob_line(e, "%s_data ob_data = {0};", l.name);
    OB_EACH_OF(variable, l.captured)
        ob_line(e, "ob_data.%s = %s;", ob_variable_name(variable), ob_variable_name(variable));
    if (stage->totals)
        ob_line(e, "%s_totals ob_totals;", l.name);
    for (ptrdiff_t i = 0; i < arrlen(stage->totals); i++)
        ob_line(e, "ob_totals.%s = %s;", ob_variable_name(stage->totals[i].inner),
                ob_value(e, total_target(&l, i)));
    if (l.returned)
        ob_line(
            e, "ob_data.ob_returned = (%s_returned *)ob_room_for_returned(%td, sizeof *ob_data.ob_returned);",
            l.name, arrlen(e->program->variables) + stage->number);
    if (l.scratch)
        launch_in_batches(e, &l, totals);
    else if (e->context == IN_RESIDENT)
        ob_line(e, "%s_share(ob_self, ob_range, &ob_data, %s);", l.name, totals);
    else
        ob_line(e, "OB_LAUNCH(%s, ob_range, &ob_data, %s);", l.name, totals);
    for (ptrdiff_t i = 0; i < arrlen(stage->totals); i++) {
        const ob_variable *inner = stage->totals[i].inner;
        ob_line(e, "%s;",
                ob_stored(e, total_target(&l, i),
                          ob_string("(%s)ob_totals.%s", ob_type_name(inner->type), ob_variable_name(inner)))
                    .text);
    }
    if (l.returned)
        ob_line(e,
                "%s_returned ob_returned;\nob_load(&ob_returned, ob_data.ob_returned, sizeof ob_returned);",
                l.name);
    OB_EACH_OF(variable, l.returned)
        ob_line(e, "%s = ob_returned.%s;", ob_variable_name(variable), ob_variable_name(variable));
    ob_line(e, "}");
}

// `plain` always takes the last branch.
void ob_emit_launch(ob_emitter *e, const ob_node *node) {
    if (node->kind == ST_SERIAL || node->stage->way) {
        launch_stage(e, node);
        return;
    }
    const ob_way *ways = node->stage->ways[e->form == OB_AS_GPU_VARIANT];
    ob_line(e, "{");
    ob_line(e,
            e->context == ON_HOST ? "int ob_way = ob_this_call->enter_loop(ob_this_call, %d);"
                                  : "int ob_way = ob_ways >> 4 * %d & 15;",
            node->stage->number);
    for (ptrdiff_t i = 0; i < arrlen(ways); i++) {
        ob_line(e, "if (ob_way == %td && %s) // %s", i + 1,
                ways[i].condition ? ob_value(e, ways[i].condition) : "true", ways[i].words);
        ob_statement(e, ways[i].code);
        ob_line(e, "else");
    }
    ob_line(e, "{");
    ob_line(e, "ob_way = 0;");
    launch_stage(e, node);
    ob_line(e, "}");
    if (e->context == ON_HOST)
        ob_line(e, "ob_this_call->leave_loop(ob_this_call, %d, ob_way);", node->stage->number);
    ob_line(e, "}");
}
