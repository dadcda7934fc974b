// Statements, routines, and the file round them.
#include "translate/emitter.h"

static const char *local_memory(const ob_emitter *e, const ob_variable *variable, const char *count) {
    const char *element = ob_type_name(ob_flat(variable->type));
    return ob_string("(%s *)ob_this_call->local(ob_this_call, %d, %ssizeof(%s) * %s, %s)", element,
                     variable->number, ob_is_probe(e) ? ob_string("ob_sizes[%d] = ", variable->number) : "",
                     element, count, ob_quoted(variable->name));
}

static void declare(ob_emitter *e, const ob_variable *variable, const char *count) {
    const char *element = ob_type_name(ob_flat(variable->type)), *name = ob_variable_name(variable);
    const bool in_memory = e->context == ON_HOST && variable->in_memory;
    e->indirect[variable->number] = in_memory && !count;
    if (in_memory) {
        ob_line(e, "%s *%s;", element, name);
        ob_line(e, "%s = %s;", name, local_memory(e, variable, count ? count : "1"));
    } else {
        ob_line(e, count ? "%s %s[%s];" : "%s %s%s;", element, name, count ? count : "");
    }
}

static void fill_array(ob_emitter *e, const ob_variable *variable, const ob_node *list) {
    const char *name = ob_variable_name(variable);
    const bool remote = e->form == OB_AS_GPU_VARIANT && e->context == ON_HOST && variable->in_memory;
    const ptrdiff_t given = arrlen(list->kids);
    if (given * ob_flat(variable->type)->bytes < variable->type->bytes)
        ob_line(e, "%s%s, 0, %lld);", remote ? "ob_this_call->set(ob_this_call, " : "memset(", name,
                (long long)variable->type->bytes);
    if (!given)
        return;
    ob_line(e, "{");
    ob_line(e, "%s ob_given[%td] = %s;", ob_type_name(ob_flat(variable->type)), given, ob_braces(e, list));
    ob_line(e, "%s(%s, ob_given, sizeof ob_given);", remote ? "ob_store" : "memcpy", name);
    ob_line(e, "}");
}

static void declaration(ob_emitter *e, const ob_node *node) {
    ob_variable *variable = node->variable;
    const char *name = ob_variable_name(variable);
    if (e->form == OB_AS_GPU_VARIANT && e->in_stage && ob_needs_scratch(node)) {
        ob_line(e, "%s %s;", ob_type_name(variable->type), name);
        ob_line(e, "%s = d->%s_all + ob_slot * d->%s_count;", name, name, name);
    } else {
        declare(e, variable, node->kids[1] ? ob_value(e, node->kids[1]) : NULL);
    }
    if (node->kids[0] && node->kids[1])
        fill_array(e, variable, node->kids[0]);
    else if (node->kids[0])
        ob_line(e, "%s;", ob_stored(e, ob_reference(variable, node->where), ob_value(e, node->kids[0])));
}

static const char *optional(ob_emitter *e, const ob_node *node) {
    return node ? ob_value(e, node) : "";
}

static void inside_braces(ob_emitter *e, const ob_node *node) {
    if (node->kind != ST_BLOCK)
        ob_statement(e, node);
    else
        OB_EACH_OF(kid, node->kids)
            ob_statement(e, kid);
}

static void for_loop(ob_emitter *e, const ob_node *node) {
    if (node->kids[0]) {
        ob_line(e, "{");
        ob_statement(e, node->kids[0]);
    }
    if (*node->text)
        ob_line(e, "%s", node->text);
    ob_line(e, "for (; %s; %s) {", optional(e, node->kids[1]), optional(e, node->kids[2]));
    ob_count_iteration(e);
    inside_braces(e, node->kids[3]);
    ob_line(e, "}");
    if (node->kids[0])
        ob_line(e, "}");
}

static void compound(ob_emitter *e, const char *head, const ob_node *body) {
    ob_line(e, "%s{", head);
    inside_braces(e, body);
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
    if (node->resident && launches && e->context == ON_HOST) {
        ob_emit_resident(e, node);
        return;
    }
    switch (node->kind) {
    case ST_BLOCK: compound(e, "", node); break;
    case ST_DECLARE: declaration(e, node); break;
    case ST_IF:
        compound(e, ob_string("if (%s) ", ob_value(e, kids[0])), kids[1]);
        if (kids[2])
            compound(e, "else ", kids[2]);
        break;
    case ST_FOR: for_loop(e, node); break;
    case ST_DO:
        ob_line(e, "do {");
        ob_count_iteration(e);
        inside_braces(e, kids[0]);
        ob_line(e, "} while (%s);", ob_value(e, kids[1]));
        break;
    case ST_SWITCH: compound(e, ob_string("switch (%s) ", ob_value(e, kids[0])), kids[1]); break;
    case ST_CASE:
        compound(e, kids[0] ? ob_string("case %s: ", ob_value(e, kids[0])) : "default: ", kids[1]);
        break;
    case ST_BREAK: ob_line(e, "break;"); break;
    case ST_CONTINUE: ob_line(e, "continue;"); break;
    case ST_RETURN: ob_line(e, "return %s;", optional(e, kids[0])); break;
    case ST_GOTO: ob_line(e, "goto %s;", ob_identifier(node->text, 'l', 0)); break;
    case ST_LABEL: compound(e, ob_string("%s: ", ob_identifier(node->text, 'l', 0)), kids[0]); break;
    case ST_STAGE: (launches ? ob_emit_launch : ob_emit_in_order)(e, node); break;
    case ST_SERIAL:
        (e->context == IN_RESIDENT                  ? ob_emit_serial_for_all
         : launches && e->form == OB_AS_GPU_VARIANT ? ob_emit_launch
                                                    : serial_in_place)(e, node);
        break;
    default: ob_line(e, "%s;", ob_value(e, node));
    }
}

static void emit_routine(ob_emitter *e, const ob_routine *routine, ob_context context) {
    char *parameters = NULL;
    e->routine = routine;
    e->context = context;
    ob_free_nodes(&(ob_node **){ob_list_nodes(routine->body)}); // gives each node its parent
    if (context == IN_RESIDENT)
        ob_append_text(&parameters, "ob_resident *ob_self, uint64_t ob_ways");
    OB_EACH_OF(parameter, routine->parameters)
        ob_append_text(&parameters,
                       ob_string("%s%s %s%s", parameters ? ", " : "", ob_type_name(parameter->type),
                                 ob_variable_name(parameter), parameter->in_memory ? "_given" : ""));
    const char *result = ob_type_name(routine->result->type);
    ob_line(e, "%s %s %s(%s) {", context == ON_HOST ? "static" : "OB_INLINE", result,
            ob_routine_name(routine, context), parameters ? parameters : "void");
    OB_EACH_OF(parameter, routine->parameters)
        if (parameter->in_memory) {
            declare(e, parameter, NULL);
            ob_line(e, "%s;",
                    ob_stored(e, ob_reference(parameter, parameter->where),
                              ob_string("%s_given", ob_variable_name(parameter))));
        }
    inside_braces(e, routine->body);
    if (routine->result->type->kind != TY_VOID) // C++ doesn't let a function run off its end
        ob_line(e, routine->result->type->kind == TY_RECORD ? "return OB_MAKE(%s, {0});" : "return (%s)0;",
                result);
    ob_line(e, "}\n");
    ob_append_text(&e->definitions, e->text);
    e->text = NULL;
}

static const char *shape_of(const ob_type *type) {
    return type->kind == TY_ARRAY ? ob_string("[%lld]", (long long)(type->bytes / ob_flat(type)->bytes)) : "";
}

static void emit_types_and_tables(ob_emitter *e) {
    OB_EACH_OF(record, e->program->records) {
        ob_line(e, "typedef struct {");
        for (int i = 0; i < arrlen(record->fields); i++)
            ob_line(e, "%s %s%s;", ob_type_name(ob_flat(record->fields[i].type)),
                    ob_identifier(record->fields[i].name, 'm', i), shape_of(record->fields[i].type));
        ob_line(e, "} %s;", ob_type_name(record));
    }
    ob_line(e, "#ifdef OB_STAGES_ON_OMP_TARGET\n#pragma omp begin declare target\n#endif");
    OB_EACH_OF(variable, e->program->variables)
        if (variable->storage == IN_CONSTANT)
            ob_line(e, "OB_DEFINE_TABLE(%s, %s, %s, %s)", ob_type_name(ob_flat(variable->type)),
                    ob_variable_name(variable), shape_of(variable->type),
                    variable->value->kind == EX_LIST ? ob_braces(e, variable->value)
                                                     : ob_value(e, variable->value));
    ob_line(e, "#ifdef OB_STAGES_ON_OMP_TARGET\n#pragma omp end declare target\n#endif\n");
}

static const char *argument_at(const ob_variable *parameter, ptrdiff_t i, const char *type) {
    return ob_string(ob_is_address(parameter->type) ? "(%s)ob_arguments[%td]" : "*(%s *)ob_arguments[%td]",
                     type, i);
}

static void emit_entry(ob_emitter *e) {
    const ob_routine *entry = e->program->entry;
    char *arguments = NULL;
    ob_line(e, "OB_EXPORT void ob_entry(void *const *ob_arguments, void *ob_result, ob_call *call) {");
    ob_line(e, "ob_this_call = call;");
    for (ptrdiff_t i = 0; i < arrlen(entry->parameters); i++) {
        const ob_variable *parameter = entry->parameters[i], *memory = e->program->signature[i].memory;
        ob_append_text(&arguments, ob_string("%s%s", i ? ", " : "",
                                             argument_at(parameter, i, ob_type_name(parameter->type))));
        if (memory && ob_is_probe(e))
            ob_line(e, "ob_sizes[%d] = OB_PROBE->argument_bytes[%td];", memory->number, i);
    }
    if (ob_is_probe(e))
        ob_line(e, "ob_noise_key = OB_PROBE->noise_key;");
    ob_line(e, "%s%s(%s);",
            entry->result->type->kind == TY_VOID
                ? ""
                : ob_string("*(%s *)ob_result = ", ob_type_name(entry->result->type)),
            ob_routine_name(entry, ON_HOST), arguments ? arguments : "");
    if (ob_is_probe(e))
        ob_line(e, "ob_settle_all();");
    ob_line(e, "}");
}

const char *ob_emit_code(const ob_program *program, ob_form form) {
    ob_emitter e = {program, form, .indirect = ob_new(arrlenu(program->variables))};
    ob_line(&e, "// Translated by offbench.\n#include \"function/interface/%s.h\"\n",
            ob_is_probe(&e) ? "probe" : "variant");
    emit_types_and_tables(&e);
    const char *head = e.text;
    e.text = NULL;
    OB_EACH_OF(routine, program->routines) {
        if (routine->in_loops)
            emit_routine(&e, routine, IN_LOOP);
        if (routine->on_host)
            emit_routine(&e, routine, ON_HOST);
        if (routine->in_resident && !ob_is_probe(&e))
            emit_routine(&e, routine, IN_RESIDENT);
    }
    emit_entry(&e);
    return ob_string("%s%s%s%s", head, ob_is_probe(&e) ? ob_probe_counters(&e) : "", e.definitions, e.text);
}

// The user's file has the integers of <stdint.h> only if it includes that.
static const char *builtin_type(const ob_type *type, bool as_cuda) {
    if (type->kind == TY_SIGNED || type->kind == TY_UNSIGNED)
        return ob_string("__%sINT%d_TYPE__", type->kind == TY_SIGNED ? "" : "U", (int)(8 * type->bytes));
    return type->kind == TY_BOOL && !as_cuda ? "_Bool" : ob_type_name(type);
}

const char *ob_emit_entry(const ob_program *program, const char *entry, const char *callee, bool returns,
                          bool as_cuda) {
    const ob_routine *routine = program->entry;
    char *arguments = NULL;
    for (ptrdiff_t i = 0; i < arrlen(routine->parameters); i++) {
        const ob_variable *parameter = routine->parameters[i];
        const char *type = ob_is_address(parameter->type) ? as_cuda ? "ob_any_pointer" : "void *"
                                                          : builtin_type(parameter->type, as_cuda);
        ob_append_text(&arguments, ob_string("%s%s", i ? ", " : "", argument_at(parameter, i, type)));
    }
    // A compiler's complaint about the call is then one about the function's own signature.
    return ob_string(
        "\n%s\n#line %d %s\n%s __attribute__((visibility(\"default\"))) void %s(void *const *ob_arguments, "
        "void *ob_result, void *ob_unused) { %s%s(%s); }\n",
        as_cuda ? "struct ob_any_pointer { void *ob_p; explicit ob_any_pointer(void *ob_q) : ob_p(ob_q) {} "
                  "template <class ob_t> operator ob_t *() const { return (ob_t *)ob_p; } };"
                : "",
        routine->where.line, ob_quoted(routine->where.file), as_cuda ? "extern \"C\"" : "", entry,
        returns && routine->result->type->kind != TY_VOID
            ? ob_string("*(%s *)ob_result = ", builtin_type(routine->result->type, as_cuda))
            : "",
        callee, arguments ? arguments : "");
}
