// A serial loop round parallel ones as one launch, for function/interface/resident.h. Within it, `ob_self` is
// the thread, and `ob_ways` has four bits for the way of each parallel loop.
#include "translate/emitter.h"

void ob_declare_members(ob_emitter *e, ob_variable **variables) {
    OB_EACH_OF(variable, variables)
        ob_line(e, "%s;", ob_typed(ob_captured_type(e, variable), ob_variable_name(variable)));
}

void ob_assign_each(ob_emitter *e, ob_variable **variables, const char *before, const char *after) {
    OB_EACH_OF(variable, variables)
        ob_line(e, "%s%s = %s%s;", before, ob_variable_name(variable), after, ob_variable_name(variable));
}

void ob_emit_serial_for_all(ob_emitter *e, const ob_node *node) {
    ob_variable **returned = ob_returned_by(e->routine, node);
    ob_line(e, "{");
    ob_line(e, "ob_before_writing(ob_self);");
    if (returned) {
        ob_line(e, "struct ob_handed {");
        ob_declare_members(e, returned);
        ob_line(e, "} *ob_handed = (struct ob_handed *)ob_next_slots(ob_self);");
    }
    ob_line(e, "if (ob_resident_number(ob_self) == 0) {");
    e->context = IN_SERIAL;
    ob_statement(e, node->kids[0]);
    e->context = IN_RESIDENT;
    ob_assign_each(e, returned, "ob_handed->", "");
    ob_line(e, "}");
    ob_line(e, "ob_resident_barrier(ob_self);");
    ob_assign_each(e, returned, "", "ob_handed->");
    ob_line(e, "}");
}

static void define(ob_emitter *e, const ob_node *loop, const char *name, ob_variable **captured,
                   ob_variable **returned) {
    ob_emitter inner = *e;
    inner.text = NULL;
    inner.indent = 0;
    inner.context = IN_RESIDENT;
    ob_line(&inner, "typedef struct {");
    ob_declare_members(&inner, returned);
    ob_line(&inner, "char ob_unused;");
    ob_line(&inner, "} %s_returned;\ntypedef struct {", name);
    ob_declare_members(&inner, captured);
    ob_line(&inner, "uint64_t ob_ways;\n%s_returned *ob_returned;", name);
    ob_line(&inner, "} %s_data;", name);
    ob_line(&inner, "OB_INLINE void %s_all(ob_resident *ob_self, const %s_data *d) {", name, name);
    ob_line(&inner, "const uint64_t ob_ways = d->ob_ways;");
    ob_declare_members(&inner, captured);
    ob_assign_each(&inner, captured, "", "d->");
    ob_statement(&inner, loop);
    ob_line(&inner, "if (ob_resident_number(ob_self) == 0) {");
    ob_assign_each(&inner, returned, "d->ob_returned->", "");
    ob_line(&inner, "}");
    ob_line(&inner, "}\nOB_DEFINE_RESIDENT(%s)\n", name);
    ob_append_text(&e->output->definitions, inner.text);
}

// The loop as the host runs it comes first, since that defines the stages.
void ob_emit_resident(ob_emitter *e, const ob_node *node) {
    const char *name = ob_identifier(e->program->entry->name, 'r', node->resident);
    ob_variable **captured = ob_captured_by(node), **returned = ob_returned_by(e->routine, node);
    ob_node loop = *node;
    loop.resident = 0;
    ob_line(e, "if (!ob_this_call->resident) {");
    ob_statement(e, &loop);
    define(e, &loop, name, captured, returned);
    ob_line(e, "} else {");
    ob_line(e, "%s_data ob_data;", name);
    ob_assign_each(e, captured, "ob_data.", "");
    ob_line(e, "ob_data.ob_ways = ob_this_call->ways;");
    ob_line(e, "ob_data.ob_returned = (%s_returned *)ob_room_for_returned(%td, sizeof *ob_data.ob_returned);",
            name, arrlen(e->program->variables) + OB_MOST_LOOPS + e->program->serial_count + node->resident);
    ob_line(e, "ob_require(%s_launch(ob_this_call->run, ob_this_call->scratch, &ob_data));", name);
    if (returned)
        ob_line(e,
                "%s_returned ob_returned;\nob_load(&ob_returned, ob_data.ob_returned, sizeof ob_returned);",
                name);
    ob_assign_each(e, returned, "", "ob_returned.");
    ob_line(e, "}");
}
