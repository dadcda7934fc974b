// Routines, and the file round them.
#include "translate/port/port.h"
#include "translate/ways/ways.h"

ob_emitter ob_new_emitter(const ob_program *program, ob_form form) {
    ob_output *output = ob_new(sizeof *output);
    output->indirect = ob_new(arrlenu(program->variables) + 1);
    output->names = ob_new((arrlenu(program->routines) + 1) * sizeof *output->names);
    return (ob_emitter){program, form, output};
}

// A parameter that parallel loops reach by its address is copied into the backend's memory.
static bool is_copied(const ob_emitter *e, const ob_variable *parameter) {
    return parameter->in_memory && e->context == ON_HOST && !(e->port && e->form == OB_AS_CPU_VARIANT);
}

static void emit_routine(ob_emitter *e, const char *linkage, const char *name) {
    const ob_routine *routine = e->routine;
    char *parameters = NULL;
    e->jumps =
        ob_contains(routine->body, ST_LABEL) || ob_contains(routine->body, ST_CASE); // and renews parents
    if (e->context == IN_RESIDENT)
        ob_append_item(&parameters,
                       e->port ? "ob_resident *ob_self" : "ob_resident *ob_self, uint64_t ob_ways");
    OB_EACH_OF(parameter, routine->parameters) {
        const char *own =
            ob_string("%s%s", is_copied(e, parameter) ? "ob_given_" : "", ob_variable_name(parameter));
        ob_append_item(&parameters, ob_typed(ob_type_name(parameter->type), own));
        e->output->indirect[parameter->number] = false;
    }
    const char *result = ob_type_name(routine->result->type);
    ob_line(e, "%s%s(%s) {", linkage, ob_typed(result, name), parameters ? parameters : "void");
    OB_EACH_OF(parameter, routine->parameters)
        if (is_copied(e, parameter)) {
            ob_make_room(e, parameter, NULL);
            const char *given = ob_string("ob_given_%s", ob_variable_name(parameter));
            ob_line(e, "%s;", ob_stored(e, ob_reference(parameter, parameter->where), given).text);
        }
    ob_statements(e, routine->body);
    // C++ doesn't let a function run off its end.
    if (routine->result->type->kind != TY_VOID &&
        !(routine->body->kids && arrlast(routine->body->kids)->kind == ST_RETURN))
        ob_line(e, routine->result->type->kind == TY_RECORD ? "return OB_MAKE(%s, {0});" : "return (%s)0;",
                result);
    ob_line(e, "}\n");
}

const char *ob_require_routine(const ob_emitter *e, const ob_routine *routine, ob_context context) {
    context = context == IN_SERIAL ? IN_LOOP : context;
    const char **name = &e->output->names[routine->number][context];
    if (*name)
        return *name;
    ob_emitter own = {e->program, e->form, e->output, e->port, routine, context};
    const bool is_entry = routine == e->program->entry;
    *name = e->port ? ob_port_routine_name(&own)
                    : ob_identifier(routine->name, "hkka"[context], routine -> number);
    if (e->port)
        own.routine = ob_port_routine(&own);
    emit_routine(&own,
                 context != ON_HOST    ? "OB_INLINE "
                 : e->port && is_entry ? e->port->entry_linkage
                                       : "static ",
                 *name);
    ob_append_text(&e->output->definitions, own.text);
    return *name;
}

static const char *shape_of(const ob_type *type) {
    return type->kind == TY_ARRAY ? ob_string("[%lld]", (long long)(type->bytes / ob_flat(type)->bytes)) : "";
}

void ob_emit_types_and_tables(ob_emitter *e) {
    OB_EACH_OF(record, e->program->records) {
        ob_line(e, "typedef struct {");
        for (int i = 0; i < arrlen(record->fields); i++)
            ob_line(e, "%s%s;",
                    ob_typed(ob_type_name(ob_flat(record->fields[i].type)), ob_field_name(record, i)),
                    shape_of(record->fields[i].type));
        ob_line(e, "} %s;\n", ob_type_name(record));
    }
    OB_EACH_OF(variable, e->program->variables)
        if (variable->storage == IN_CONSTANT &&
            (variable->in_memory || !ob_is_number(variable->type) || !e->port))
            ob_line(e, "OB_DEFINE_TABLE(%s, %s, %s, %s)", ob_type_name(ob_flat(variable->type)),
                    ob_variable_name(variable), shape_of(variable->type),
                    variable->value->kind == EX_LIST ? ob_braces(e, variable->value)
                                                     : ob_value(e, variable->value));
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
        ob_append_item(&arguments, argument_at(parameter, i, ob_type_name(parameter->type)));
        if (memory && ob_is_probe(e))
            ob_line(e, "ob_sizes[%d] = OB_PROBE->argument_bytes[%td];", memory->number, i);
    }
    if (ob_is_probe(e))
        ob_line(e, "ob_noise_key = OB_PROBE->noise_key;");
    ob_line(e, "%s%s(%s);",
            entry->result->type->kind == TY_VOID
                ? ""
                : ob_string("*(%s *)ob_result = ", ob_type_name(entry->result->type)),
            ob_require_routine(e, entry, ON_HOST), arguments ? arguments : "");
    if (ob_is_probe(e))
        ob_line(e, "ob_settle_all();");
    ob_line(e, "}");
}

const char *ob_emit_code(const ob_program *program, ob_form form) {
    ob_emitter e = ob_new_emitter(program, form);
    ob_line(&e, "// Translated by offbench.\n#include \"function/interface/%s.h\"\n",
            ob_is_probe(&e) ? "probe" : "variant");
    ob_emit_types_and_tables(&e);
    const char *head = e.text;
    e.text = NULL;
    emit_entry(&e);
    return ob_string("%s%s%s%s", head, ob_is_probe(&e) ? ob_probe_counters(&e) : "", e.output->definitions,
                     e.text);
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
        ob_append_item(&arguments, argument_at(parameter, i, type));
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
