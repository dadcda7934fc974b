// Statements.
#include "translate/port/port.h"

// In a port for a CPU, a variable lies where the user's own does.
static bool has_own_memory(const ob_emitter *e, const ob_variable *variable) {
    return e->context == ON_HOST && variable->in_memory && !(e->port && e->form == OB_AS_CPU_VARIANT);
}

static const char *alignment(const ob_variable *variable) {
    return variable->is_aligned ? " OB_ALIGNED" : "";
}

void ob_make_room(ob_emitter *e, const ob_variable *variable, const char *count) {
    const char *element = ob_type_name(ob_flat(variable->type)), *name = ob_variable_name(variable);
    e->output->indirect[variable->number] = has_own_memory(e, variable) && !count;
    if (variable->is_shared) {
        ob_line(e, "OB_SHARED_ARRAY(%s, %s, %s);", element, name, count);
    } else if (!has_own_memory(e, variable)) {
        ob_line(e, "%s%s%s;", ob_typed(element, name), count ? ob_string("[%s]", count) : "",
                alignment(variable));
    } else if (e->port) {
        ob_line(e, "OB_LOCAL(%s, %s, %s);", element, name, count ? count : "1");
    } else {
        ob_line(e, "%s *%s;", element, name);
        ob_line(e, "%s = (%s *)ob_this_call->local(ob_this_call, %d, %ssizeof(%s) * (%s), %s);", name,
                element, variable->number,
                ob_is_probe(e) ? ob_string("ob_sizes[%d] = ", variable->number) : "", element,
                count ? count : "1", ob_quoted(variable->name));
    }
}

static void fill_array(ob_emitter *e, const ob_variable *variable, const ob_node *list) {
    const char *name = ob_variable_name(variable);
    const bool remote = ob_on_gpu_host(e) && variable->in_memory;
    const ptrdiff_t given = arrlen(list->kids);
    const char *zeros = ob_string("%s, 0, %lld", name, (long long)variable->type->bytes);
    if (given * ob_flat(variable->type)->bytes < variable->type->bytes)
        ob_line(e, "%s;", remote ? ob_service(e, "set", zeros) : ob_string("memset(%s)", zeros));
    if (!given)
        return;
    ob_line(e, "{");
    ob_line(e, "%s ob_given[%td] = %s;", ob_type_name(ob_flat(variable->type)), given, ob_braces(e, list));
    ob_line(e, "%s(%s, ob_given, sizeof ob_given);", remote ? "ob_store" : "memcpy", name);
    ob_line(e, "}");
}

static bool takes_scratch(const ob_emitter *e, const ob_node *declaration) {
    return e->form == OB_AS_GPU_VARIANT && e->in_stage && ob_needs_scratch(declaration);
}

// A declaration with its initialiser, or NULL if it can't be one.
static const char *initialised(ob_emitter *e, const ob_node *node) {
    const ob_variable *variable = node->variable;
    const ob_node *value = node->kids[0];
    if (!value || e->jumps || has_own_memory(e, variable) || takes_scratch(e, node))
        return NULL;
    e->output->indirect[variable->number] = false;
    return ob_string(
        "%s%s%s = %s", ob_typed(ob_type_name(ob_flat(variable->type)), ob_variable_name(variable)),
        node->kids[1] ? ob_string("[%s]", ob_assigned(e, node->kids[1])) : "", alignment(variable),
        value->kind == EX_LIST ? ob_braces(e, value) : ob_assigned(e, value));
}

static void declaration(ob_emitter *e, const ob_node *node) {
    ob_variable *variable = node->variable;
    const char *name = ob_variable_name(variable), *whole = initialised(e, node);
    if (whole) {
        ob_line(e, "%s;", whole);
        return;
    }
    if (takes_scratch(e, node)) {
        ob_line(e, "%s;", ob_typed(ob_type_name(variable->type), name));
        ob_line(e, "%s = %s;", name,
                e->port ? ob_own_scratch(e, node)
                        : ob_string("d->%s_all + ob_slot * d->%s_count", name, name));
    } else {
        ob_make_room(e, variable, node->kids[1] ? ob_assigned(e, node->kids[1]) : NULL);
    }
    if (node->kids[0] && node->kids[1])
        fill_array(e, variable, node->kids[0]);
    else if (node->kids[0])
        ob_line(e, "%s;",
                ob_stored(e, ob_reference(variable, node->where), ob_assigned(e, node->kids[0])).text);
}

static const char *optional(ob_emitter *e, const ob_node *node) {
    return node ? ob_phrase_of(e, node).text : "";
}

void ob_statements(ob_emitter *e, const ob_node *node) {
    if (node->kind != ST_BLOCK)
        ob_statement(e, node);
    else
        OB_EACH_OF(kid, node->kids)
            ob_statement(e, kid);
}

// C++ doesn't let a loop's body declare the name of its variable again, which the names of a port allow for.
static void for_loop(ob_emitter *e, const ob_node *node) {
    const ob_node *start = node->kids[0];
    const char *first = start && start->kind == ST_DECLARE ? initialised(e, start) : optional(e, start);
    if (!first) {
        ob_line(e, "{");
        ob_statement(e, start);
    }
    if (*node->text)
        ob_line(e, "%s", node->text);
    if (!start && !node->kids[2])
        ob_line(e, "while (%s) {", node->kids[1] ? optional(e, node->kids[1]) : "true");
    else
        ob_line(e, "for (%s; %s; %s) {", first ? first : "", optional(e, node->kids[1]),
                optional(e, node->kids[2]));
    ob_count_iteration(e);
    ob_statements(e, node->kids[3]);
    ob_line(e, "}");
    if (!first)
        ob_line(e, "}");
}

static void compound(ob_emitter *e, const char *head, const ob_node *body) {
    ob_line(e, "%s{", head);
    ob_statements(e, body);
    ob_line(e, "}");
}

// A resident launch is always tuned, and a helper within a parallel loop never is.
static void choice(ob_emitter *e, const ob_node *node) {
    if (node->fuses && e->context != ON_HOST) {
        ob_statement(e, node->kids[e->context == IN_RESIDENT ? 1 : 2]);
        return;
    }
    ob_line(e, "if (%s) {", optional(e, node->kids[0]));
    ob_statements(e, node->kids[1]);
    if (node->kids[2]) {
        ob_line(e, "} else {");
        ob_statements(e, node->kids[2]);
    }
    ob_line(e, "}");
}

static void serial_in_place(ob_emitter *e, const ob_node *node) {
    const ob_context context = e->context;
    e->context = context == ON_HOST ? IN_SERIAL : context;
    ob_statement(e, node->kids[0]);
    e->context = context;
}

void ob_statement(ob_emitter *e, const ob_node *node) {
    ob_node *const *kids = node->kids;
    const bool launches = (e->context == ON_HOST && !ob_is_probe(e)) || e->context == IN_RESIDENT;
    void (*const launch)(ob_emitter *, const ob_node *) = e->port ? ob_port_launch : ob_emit_launch;
    if (node->resident && launches && e->context == ON_HOST && (!e->port || e->port->resident)) {
        (e->port ? ob_port_resident : ob_emit_resident)(e, node);
        return;
    }
    if (node->if_resident && e->context != IN_RESIDENT)
        return;
    switch (node->kind) {
    case ST_BLOCK: compound(e, "", node); break;
    case ST_DECLARE: declaration(e, node); break;
    case ST_IF: choice(e, node); break;
    case ST_FOR: for_loop(e, node); break;
    case ST_DO:
        ob_line(e, "do {");
        ob_count_iteration(e);
        ob_statements(e, kids[0]);
        ob_line(e, "} while (%s);", optional(e, kids[1]));
        break;
    case ST_SWITCH: compound(e, ob_string("switch (%s) ", optional(e, kids[0])), kids[1]); break;
    case ST_CASE:
        compound(e, kids[0] ? ob_string("case %s: ", ob_value(e, kids[0])) : "default: ", kids[1]);
        break;
    case ST_BREAK: ob_line(e, "break;"); break;
    case ST_CONTINUE: ob_line(e, "continue;"); break;
    case ST_RETURN:
        ob_line(e, kids[0] ? "return %s;" : "return%s;", kids[0] ? ob_assigned(e, kids[0]) : "");
        break;
    case ST_GOTO: ob_line(e, "goto %s;", ob_identifier(node->text, 'l', 0)); break;
    case ST_LABEL: compound(e, ob_string("%s: ", ob_identifier(node->text, 'l', 0)), kids[0]); break;
    case ST_STAGE: (launches ? launch : ob_emit_in_order)(e, node); break;
    case ST_SERIAL:
        (e->context == IN_RESIDENT                  ? ob_emit_serial_for_all
         : launches && e->form == OB_AS_GPU_VARIANT ? launch
                                                    : serial_in_place)(e, node);
        break;
    default: ob_line(e, "%s;", optional(e, node));
    }
}
