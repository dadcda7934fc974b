// The ob_description of function/interface/description.h.
#include "function/process.h"
#include "host/text.h"
#include "translate/emitter.h"

#include <offbench/kernel.h>

enum { MOST_MEMBERS = 256, MOST_LINES = 2000 };

// Prints the runs of numbers in a type, and counts them.
static void list_members(ob_emitter *e, const ob_variable *owner, const ob_type *type, const char *name,
                         int64_t offset_bytes, int *count) {
    const ob_type *flat = ob_flat(type);
    const int64_t elements = type->bytes / flat->bytes;
    for (int64_t i = 0; flat->kind == TY_RECORD && i < elements; i++)
        OB_EACH_OF(field, flat->fields)
            list_members(
                e, owner, field.type,
                ob_string("%s%s.%s", name, type == flat ? "" : ob_string("[%lld]", (long long)i), field.name),
                offset_bytes + i * flat->bytes + field.offset_bytes, count);
    if (!ob_is_number(flat))
        return;
    if (++*count > MOST_MEMBERS)
        ob_refuse(owner->where,
                  "an element of `%s` has more than %d members; make it an array of smaller structs",
                  owner->name, MOST_MEMBERS);
    ob_line(e, "{%s, '%c', %lld, %lld, %lld},", ob_quoted(name), " biuf"[flat->kind],
            (long long)flat -> bytes, (long long)offset_bytes, (long long)elements);
}

static bool writes(ob_node *root, const ob_variable *memory) {
    OB_EACH_NODE(node, root)
        if ((node->kind == EX_DEREF && ob_use_of(node) & USE_WRITE && ob_has(ob_homes_of(node), memory)) ||
            (node->kind == EX_CALL && writes(node->routine->body, memory)))
            return true;
    return false;
}

static void list_site(char **list, ob_where where) {
    ob_append_text(list, ob_string("%s%s", *list ? ", " : "", ob_site(where)));
}

static bool is_added(const ob_stage *stage) {
    return stage->fuses || stage->purpose;
}

static const char *absorbed_words(const ob_stage *stage) {
    return !stage->is_absorbed ? "NULL"
                               : ob_quoted(stage->is_transposed ? "run on a transposed copy instead"
                                                                : "fused with its neighbours");
}

// Without an array, the loops with reductions.
static const char *writers_of(const ob_program *program, const ob_variable *memory) {
    char *list = NULL;
    OB_EACH_OF(stage, program->stages)
        if (!is_added(stage->stage) &&
            (memory ? writes(stage->kids[0], memory) : stage->stage->totals != NULL))
            list_site(&list, stage->where);
    if (!list)
        OB_EACH_OF(stage, program->stages)
            list_site(&list, stage->where);
    return list;
}

static void describe_argument(ob_emitter *e, const ob_parameter *parameter) {
    const ob_variable *memory = parameter->memory, *data = memory ? memory : parameter->variable;
    int count = 0;
    ob_line(e, "{%s, %lld, (const ob_member[]){", ob_quoted(data->name),
            data->type->kind == TY_VOID ? 0 : (long long)data->type->bytes);
    list_members(e, data, data->type, "", 0, &count);
    char *extents = NULL;
    OB_EACH_OF(extent, parameter->extents)
        ob_append_text(&extents, ob_string("%s, ", extent ? ob_quoted(extent) : "NULL"));
    ob_line(e, "{0}}, %d, %d, %td, {%s},", count, data->type->kind == TY_RECORD, arrlen(parameter->extents),
            extents ? extents : "NULL");
    ob_line(e, ".is_const = %d, .written = %d, .indexes = %d, .writers = %s", data->is_const,
            data->written || data == e->program->entry->result, parameter->indexes,
            ob_quoted(writers_of(e->program, memory)));
    if (parameter->overwritten)
        ob_line(e, ", .overwritten = %s", ob_quoted(parameter->overwritten));
    ob_line(e, "},");
}

static const char *words_for(ob_node *node) {
    const ob_stage *stage = node->stage;
    char *words = NULL;
    ob_append_text(&words, "over ");
    int named = 0;
    OB_EACH_OF(statement, node->kids[0]->kids)
        if (statement->kind == ST_DECLARE && named < stage->rank)
            ob_append_text(&words, ob_string("%s%s", named++ ? ", " : "", statement->variable->name));
    OB_EACH_OF(total, stage->totals)
        ob_append_text(
            &words, ob_string("; reduces %s by %s", total.inner->name, ob_operator_names[total.operation]));
    for (ptrdiff_t i = 0; i < arrlen(stage->sections); i++)
        ob_append_text(&words,
                       ob_string("; reduces the array %s by %s",
                                 node->kids[1 + stage->rank + arrlen(stage->totals) + 2 * i]->variable->name,
                                 ob_operator_names[stage->sections[i]]));
    bool atomic = false;
    OB_EACH_NODE(inner, node)
        atomic |= inner->kind == EX_ATOMIC && !inner->contributes;
    return ob_string("%s%s%s%s", words, atomic ? "; has atomic updates" : "",
                     stage->purpose ? ob_string("; in `tuned` it %s", stage->purpose) : "",
                     stage->fuses ? ob_string("; `tuned` fuses %s into it", stage->fuses) : "");
}

static const char *list_ways(const char *plain, const ob_way *ways) {
    const char *list = ob_quoted(plain);
    for (ptrdiff_t i = 0; i < arrlen(ways); i++)
        list = ob_string("%s, %s", list, ob_quoted(ways[i].words));
    return list;
}

static void describe_arithmetic(ob_emitter *e) {
    bool float64 = false, rounds = false, sums = false, narrow_sums = false;
    char *serial = NULL;
    OB_EACH_OF(routine, e->program->routines)
        OB_EACH_NODE(node, routine->body) {
            const int units = ob_noise_units(e->program, node);
            float64 |= node->type->kind == TY_FLOATING && node->type->bytes == sizeof(double) &&
                       (node->kind == EX_BINARY || node->kind == EX_ASSIGN || node->kind == EX_LIBRARY);
            rounds |= units || (node->fusable && !e->program->unfusable.file);
            sums |= units && node->kind == EX_ATOMIC;
            if (node->kind == ST_SERIAL)
                list_site(&serial, node->where);
            OB_EACH_OF(total, node->stage ? node->stage->totals : NULL) {
                const bool summed = total.inner->type->kind == TY_FLOATING && total.operation <= OP_PRODUCT;
                sums |= summed;
                narrow_sums |= summed && total.inner->type->bytes == sizeof(float);
            }
        }
    ob_line(e, ".serial = %s, .float64 = %d, .rounds = %d, .sums = %d, .narrow_sums = %d,",
            ob_quoted(serial ? serial : ""), float64, rounds || sums, sums, narrow_sums);
}

// A #line directive may name a file that isn't there.
static void describe_source(ob_emitter *e) {
    int lines = 0;
    ob_line(e, ".routines = (const ob_routine_text[]){");
    OB_EACH_OF(routine, e->program->routines) {
        char *text = NULL;
        lines += routine->last_line - routine->first_line + 1;
        if ((lines > MOST_LINES && routine != e->program->entry) ||
            ob_read_source(routine->where.file, &text, NULL) != OB_OK)
            continue;
        const char *start = ob_line_in(text, routine->first_line);
        const char *end =
            ob_line_in(start, 2 + (int)ob_min(routine->last_line - routine->first_line, MOST_LINES));
        if (end > start)
            ob_line(e, "{%s, %d, %s},", ob_quoted(ob_base_name(routine->where.file)), routine->first_line,
                    ob_quoted(ob_string("%.*s\n", (int)(end - start) - (end[-1] == '\n'), start)));
        free(text);
    }
    ob_line(e, "{0}},");
}

const char *ob_emit_description(const ob_program *program) {
    const ob_routine *entry = program->entry;
    ob_emitter e = {program};
    ob_line(&e, "#include \"function/interface/description.h\"\n");
    ob_line(&e,
            "__attribute__((visibility(\"default\"))) const ob_description ob_description_of_function = {");
    ob_line(&e, "%s, %s, %s, (const ob_argument[]){", ob_quoted(entry->name),
            ob_quoted(ob_base_name(entry->where.file)), ob_quoted(ob_site(entry->where)));
    OB_EACH_OF(parameter, program->signature)
        describe_argument(&e, &parameter);
    ob_line(&e, "{0}}, %td,", arrlen(program->signature));
    describe_argument(&e, &(ob_parameter){entry->result});
    ob_line(&e, "(const ob_loop_summary[]){");
    OB_EACH_OF(stage, program->stages)
        ob_line(&e, "{%s, %s, {{%s}, {%s}}, %d, %s},", ob_quoted(ob_site(stage->where)),
                ob_quoted(words_for(stage)), list_ways(ob_plain_way(false), stage->stage->ways[0]),
                list_ways(ob_plain_way(true), stage->stage->ways[1]), is_added(stage->stage),
                absorbed_words(stage->stage));
    ob_line(&e, "}, %td,", arrlen(program->stages));
    char *resident = NULL;
    OB_EACH_OF(loop, program->resident_loops)
        list_site(&resident, loop->where);
    ob_line(&e, ".resident = %s,", ob_quoted(resident ? resident : ""));
    if (program->streamed_size)
        ob_line(&e, ".streamed_size = %s,", ob_quoted(program->streamed_size->name));
    describe_arithmetic(&e);
    describe_source(&e);
    ob_line(&e, ".unfusable = %s, .has_fill = %d, .needs_stack = %d,",
            program->unfusable.file ? ob_quoted(ob_site(program->unfusable)) : "NULL",
            program->fill_source >= 0, program->needs_stack);
    ob_line(&e, "};");
    return e.text;
}
