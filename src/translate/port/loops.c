// A port's parallel loops on a CPU, and within a resident launch on either side.
#include "translate/port/port.h"

void ob_introduce_loop(ob_emitter *e, const ob_node *node) {
    const ob_stage *stage = node->stage;
    const bool on_gpu = e->form == OB_AS_GPU_VARIANT;
    const ob_way *ways =
        node->kind == ST_STAGE ? e->program->stages[stage->number]->stage->ways[on_gpu] : NULL;
    ob_line(e, "// %s: %s",
            stage->fuses     ? ob_string("%s, fused", stage->fuses)
            : stage->purpose ? ob_string("%s, which %s", ob_site(node->where), stage->purpose)
                             : ob_site(node->where),
            node->kind == ST_SERIAL ? "serial code, on one thread of the GPU"
            : ways && stage->way    ? ways[stage->way - 1].words
                                    : ob_plain_way(on_gpu));
}

const char *ob_extents_text(ob_emitter *e, const ob_node *node) {
    char *text = NULL;
    for (int i = node->stage->rank; i > node->stage->rank - 3; i--)
        ob_append_item(&text, i > 0 ? ob_assigned(e, node->kids[i]) : "1");
    return text;
}

void ob_for_totals(ob_emitter *e, const ob_node *node, const char *line) {
    for (ptrdiff_t k = 0; k < arrlen(node->stage->totals); k++) {
        const ob_total *total = &node->stage->totals[k];
        const char *name = ob_variable_name(total->inner), *keys = "OTNAK";
        const char *values[] = {ob_operator_macro(total->operation), ob_total_type(total), name,
                                ob_string("ob_all_%s", name), ob_string("%td", k)};
        char *text = NULL;
        for (const char *at = line; *at; at++)
            ob_append_text(&text, *at == '$' ? values[strchr(keys, *++at) - keys] : (char[]){*at, '\0'});
        for (const char *each; (each = strsep(&text, "\n"));)
            ob_line(e, "%s", each);
    }
}

void ob_emit_iteration(ob_emitter *e, const ob_node *node, const char *x, const char *gather) {
    const ob_stage *stage = node->stage;
    const ob_context context = e->context;
    for (int i = 0; i < stage->rank; i++)
        stage->indices[i]->spelling = i == stage->rank - 1 ? x : i == stage->rank - 2 ? "ob_at.y" : "ob_at.z";
    OB_EACH_OF(total, stage->totals) {
        const char *type = ob_type_name(total.inner->type);
        ob_line(e, "%s %s = OB_%s_IDENTITY(%s);", type, ob_variable_name(total.inner),
                ob_operator_macro(total.operation), type);
    }
    e->context = IN_LOOP, e->in_stage = true;
    ob_statements(e, node->kids[0]);
    e->context = context, e->in_stage = false;
    for (int i = 0; i < stage->rank; i++)
        stage->indices[i]->spelling = NULL;
    if (gather)
        ob_for_totals(e, node, gather);
}

void ob_finish_totals(ob_emitter *e, const ob_node *node) {
    for (ptrdiff_t k = 0; k < arrlen(node->stage->totals); k++) {
        const ob_total *total = &node->stage->totals[k];
        const ob_node *outer = node->kids[1 + node->stage->rank + k];
        const char *both =
            ob_string("OB_%s_OF(%s, %s, ob_all_%s)", ob_operator_macro(total->operation),
                      ob_total_type(total), ob_argument_text(e, outer), ob_variable_name(total->inner));
        ob_line(e, "%s;", ob_stored(e, outer, both).text);
    }
}

// As <offbench/stage/cpu.h> has it: sums of floats are reordered, and other totals go by lanes.
static void run_stretches(ob_emitter *e, const ob_node *node, const char *taken) {
    bool lanes = false;
    OB_EACH_OF(total, node->stage->totals)
        lanes |= total.operation != OP_SUM;
    const char *width = ob_assigned(e, node->kids[node->stage->rank]);
    if (lanes)
        ob_for_totals(e, node, ob_string("OB_DECLARE_LANES($O, $T, ob_lanes_$N, %s);", width));
    ob_line(e, "OB_EACH_STRETCH(ob_at, %s, %s, %s) {", ob_extents_text(e, node),
            lanes ? "OB_LANES" : "INT64_MAX", taken);
    ob_line(e, "for (int64_t ob_x = ob_at.begin; ob_x < ob_at.end; ob_x++) {");
    ob_emit_iteration(e, node, "ob_x", NULL);
    OB_EACH_OF(total, node->stage->totals) {
        const char *name = ob_variable_name(total.inner),
                   *lane = ob_string("ob_lanes_%s[ob_x - ob_at.begin]", name);
        if (lanes)
            ob_line(e, "%s = OB_%s_OF(%s, %s, %s);", lane, ob_operator_macro(total.operation),
                    ob_total_type(&total), lane, name);
        else if (total.inner->type->kind == TY_FLOATING)
            ob_line(e, "ob_all_%s = ob_add_freely(ob_all_%s, %s);", name, name, name);
        else
            ob_line(e, "ob_all_%s += %s;", name, name);
    }
    ob_line(e, "}");
    ob_line(e, "}");
    if (lanes)
        ob_for_totals(e, node, ob_string("OB_COMBINE_LANES($O, $T, $A, ob_lanes_$N, %s)", width));
    if (node->stage->streams)
        ob_line(e, "ob_fence_stores();");
}

// A compiler must take a shared variable to change with any store, so each thread gets its own.
static const char *firstprivate(const ob_node *node) {
    char *names = NULL;
    OB_EACH_OF(variable, ob_captured_by(node)) {
        bool reduced = false;
        for (ptrdiff_t i = 0; node->stage && i < arrlen(node->stage->sections); i++)
            reduced |= ob_section_operand(node, i, 0) == variable;
        if (!variable->in_memory && !reduced)
            ob_append_item(&names, ob_variable_name(variable));
    }
    return names ? ob_string(" firstprivate(%s)", names) : "";
}

static void launch_region(ob_emitter *e, const ob_node *node) {
    const ob_stage *stage = node->stage;
    const bool dynamic = e->port->dynamic[stage->number];
    const char *clauses = firstprivate(node);
    OB_EACH_OF(total, stage->totals)
        clauses = ob_string("%s reduction(%s : ob_all_%s)", clauses, ob_operator_names[total.operation],
                            ob_variable_name(total.inner));
    for (ptrdiff_t i = 0; i < arrlen(stage->sections); i++)
        clauses = ob_string("%s reduction(%s : %s[:%s])", clauses, ob_operator_names[stage->sections[i]],
                            ob_variable_name(ob_section_operand(node, i, 0)),
                            ob_variable_name(ob_section_operand(node, i, 1)));
    ob_for_totals(e, node, "$T $A = OB_$O_IDENTITY($T);");
    if (dynamic)
        ob_line(e, "int64_t ob_taken = 0;");
    ob_line(e, "#pragma omp parallel%s", clauses);
    ob_line(e, "{");
    run_stretches(e, node, dynamic ? "&ob_taken" : "NULL");
    ob_line(e, "}");
}

static void share_out(ob_emitter *e, const ob_node *node) {
    const bool flat = node->stage->rank == 1;
    ob_line(e, "ob_before_writing(ob_self);");
    ob_for_totals(e, node, "$T $A = OB_$O_IDENTITY($T);");
    if (e->form == OB_AS_CPU_VARIANT) {
        run_stretches(e, node, "NULL");
    } else {
        ob_line(e, flat ? "OB_EACH_OWN(ob_x, ob_self, %s) {" : "OB_EACH_OWN_PLACE(ob_at, ob_self, %s) {",
                flat ? ob_assigned(e, node->kids[1])
                     : ob_string("%d, %s", node->stage->rank, ob_extents_text(e, node)));
        ob_emit_iteration(e, node, flat ? "ob_x" : "ob_at.x", "$A = OB_$O_OF($T, $A, $N);");
        ob_line(e, "}");
    }
    if (node->stage->totals)
        ob_line(e, "ob_slot *ob_offers = ob_next_slots(ob_self);");
    ob_for_totals(e, node, "OB_OFFER($O, $T, $A, ob_offers, $K, ob_self);");
    ob_line(e, node->stage->totals && e->form == OB_AS_GPU_VARIANT ? "ob_exchange_offers(ob_self);"
                                                                   : "ob_resident_barrier(ob_self);");
    ob_for_totals(e, node, "OB_COLLECT($O, $T, $A, ob_offers, $K, ob_self);");
}

// Its own names are the same for every loop, so it needs braces unless it ends a block that has no other.
void ob_port_launch(ob_emitter *e, const ob_node *node) {
    int launches = 0;
    OB_EACH_OF(statement, node->parent->kids)
        launches += statement && (statement->stage || statement->resident);
    const bool braces = launches > 1 || node->parent->kind != ST_BLOCK || arrlast(node->parent->kids) != node;
    ob_introduce_loop(e, node);
    if (braces)
        ob_line(e, "{");
    (e->context == IN_RESIDENT ? share_out : ob_on_gpu_host(e) ? ob_port_kernel : launch_region)(e, node);
    ob_finish_totals(e, node);
    if (braces)
        ob_line(e, "}");
}

static void resident_region(ob_emitter *e, const ob_node *node) {
    ob_variable **returned = ob_returned_by(e->routine, node);
    ob_line(e, "ob_slot ob_slots[2 * omp_get_max_threads()];");
    OB_EACH_OF(variable, returned)
        ob_line(e, "%s;",
                ob_typed(ob_type_name(variable->type), ob_string("ob_last_%s", ob_variable_name(variable))));
    ob_line(e, "#pragma omp parallel%s", firstprivate(node));
    ob_line(e, "{");
    ob_line(e, "OB_JOIN(ob_self, ob_slots);");
    e->context = IN_RESIDENT;
    ob_statement(e, node);
    e->context = ON_HOST;
    ob_line(e, "if (ob_resident_number(ob_self) == 0) {");
    ob_assign_each(e, returned, "ob_last_", "");
    ob_line(e, "}");
    ob_line(e, "}");
    ob_assign_each(e, returned, "", "ob_last_");
}

void ob_port_resident(ob_emitter *e, const ob_node *node) {
    ob_line(e, "// %s: one launch for the whole loop, whose serial code all threads run alike",
            ob_site(node->where));
    ob_line(e, "{");
    (ob_on_gpu_host(e) ? ob_port_resident_kernel : resident_region)(e, node);
    ob_line(e, "}");
}
