// What a probe adds to the code: counts, noise, and loops that can run backwards.
#include "translate/emitter.h"

int ob_noise_units(const ob_program *program, const ob_node *node) {
    const bool fuses = !program->unfusable.file && (node->kind == EX_BINARY || node->kind == EX_ASSIGN) &&
                       (node->kids[0]->fusable || node->kids[1]->fusable);
    if (node->type->kind != TY_FLOATING)
        return 0;
    if (node->kind == EX_LIBRARY || node->estimated)
        return node->estimated || node->library == LIB_ROUNDED ? OB_LIBRARY_UNITS : 0;
    return fuses || node->reordered || (node->kind == EX_ATOMIC && node->operation <= OP_PRODUCT)
               ? OB_ROUNDING_UNITS
               : 0;
}

ob_phrase ob_noisy(const ob_emitter *e, const ob_node *node, int units, ob_phrase value) {
    return e->form == OB_AS_PROBE && units
               ? (ob_phrase){ob_string("ob_noisy_%s(%s, %d)", ob_type_name(node->type),
                                       ob_bracketed(value, AS_ASSIGNMENT), units),
                             AS_POSTFIX}
               : value;
}

// A call of the maths library counts as one operation, as a division does.
ob_phrase ob_probed(const ob_emitter *e, const ob_node *node, ob_phrase value) {
    const bool computes = ob_is(node, EX_BINARY, "+ - * /") || ob_is(node, EX_ASSIGN, "+ - * /") ||
                          node->kind == EX_ATOMIC || node->kind == EX_LIBRARY;
    value = ob_noisy(e, node, ob_noise_units(e->program, node), value);
    return e->form == OB_AS_PROBE && computes && node->type->kind == TY_FLOATING
               ? (ob_phrase){ob_string("(ob_tally(&ob_flops, 1), %s)", value.text), AS_POSTFIX}
               : value;
}

// The arrays, large enough to lie in memory, that a variable is or points to.
static ob_variable **arrays_behind(ob_variable *root) {
    ob_variable **arrays = NULL;
    OB_EACH_OF(target, ob_targets_of(ob_reference(root, root->where)))
        if (target->in_memory && target->storage != IN_CONSTANT)
            arrput(arrays, target);
    return arrays;
}

ob_phrase ob_tallied(ob_emitter *e, const ob_node *place, bool writes, ob_phrase value) {
    const ob_node *base = place;
    while (base->kind == EX_MEMBER)
        base = base->kids[0];
    ob_variable *root = e->form == OB_AS_PROBE && base->kind == EX_DEREF ? ob_root_of(base) : NULL;
    if (!root || !arrays_behind(root))
        return value;
    ob_add(&e->output->tallied, root);
    return (ob_phrase){ob_string("(ob_tally(&ob_%s_%d, %lld), %s)", writes ? "written" : "read", root->number,
                                 (long long)place->type->bytes, value.text),
                       AS_POSTFIX};
}

const char *ob_probe_counters(const ob_emitter *e) {
    ob_emitter own = {e->program, e->form};
    ob_line(&own, "static size_t ob_sizes[%td];", arrlen(e->program->variables));
    OB_EACH_OF(root, e->output->tallied)
        ob_line(&own, "static int64_t ob_read_%d, ob_written_%d;", root->number, root->number);
    ob_line(&own, "static void ob_settle_all(void) {");
    ob_line(&own, "size_t most;");
    OB_EACH_OF(root, e->output->tallied) {
        ob_line(&own, "most = 0;");
        OB_EACH_OF(array, arrays_behind(root))
            ob_line(&own, "most = ob_sizes[%d] > most ? ob_sizes[%d] : most;", array->number, array->number);
        ob_line(&own, "ob_settle(&ob_read_%d, most), ob_settle(&ob_written_%d, most);", root->number,
                root->number);
    }
    ob_line(&own, "OB_PROBE->flops += (double)ob_flops, ob_flops = 0;");
    ob_line(&own, "OB_PROBE->iterations += ob_iterations, ob_iterations = 0;");
    ob_line(&own, "}\n");
    return own.text;
}

void ob_count_iteration(ob_emitter *e) {
    if (e->form == OB_AS_PROBE)
        ob_line(e, "ob_iterations++;");
}

static bool is_wide(const ob_total *total) {
    return total->inner->type->kind == TY_FLOATING && total->operation <= OP_PRODUCT;
}

typedef enum moment { BEFORE_LOOP, BEFORE_ITERATION, AFTER_ITERATION, AFTER_LOOP } moment;

// As written, a reduction's variable runs on from one iteration to the next. As a stage has it, each
// iteration starts from the operator's identity.
static void emit_totals(ob_emitter *e, const ob_node *node, moment now, bool probed) {
    for (ptrdiff_t i = 0; i < arrlen(node->stage->totals); i++) {
        const ob_total *total = &node->stage->totals[i];
        const ob_node *outer = node->kids[1 + node->stage->rank + i];
        const char *name = ob_variable_name(total->inner), *type = ob_type_name(total->inner->type);
        const char *macro = ob_operator_macro(total->operation);
        const bool adds = total->operation == OP_SUM;
        if (now == BEFORE_LOOP)
            ob_line(e, "%s %s = %s;", type, name, ob_value(e, outer));
        if (probed && now == BEFORE_LOOP)
            ob_line(e, "%s %s_all = {%s};", is_wide(total) ? "ob_wide" : type, name, name);
        else if (probed && now == BEFORE_ITERATION)
            ob_line(e, "if (ob_reduces) %s = OB_%s_IDENTITY(%s);", name, macro, type);
        else if (probed && now == AFTER_ITERATION && is_wide(total))
            ob_line(e, "if (ob_reduces) ob_wide_%s(&%s_all, %s);", adds ? "add" : "multiply", name, name);
        else if (probed && now == AFTER_ITERATION)
            ob_line(e, "%s_all = OB_%s_OF(%s, %s_all, %s);", name, macro, type, name, name);
        else if (probed && is_wide(total))
            ob_line(e, "if (ob_reduces) %s = (%s)ob_wide_%s(&%s_all, %s_EPSILON);", name, type,
                    adds ? "sum" : "product", name, *type == 'f' ? "FLT" : "DBL");
        else if (probed)
            ob_line(e, "if (ob_reduces) %s = %s_all;", name, name);
        if (now == AFTER_LOOP)
            ob_line(e, "%s;", ob_stored(e, outer, name).text);
    }
}

// Also for a helper's parallel loop when another parallel loop calls it, which then isn't probed.
void ob_emit_in_order(ob_emitter *e, const ob_node *node) {
    const ob_stage *stage = node->stage;
    const ob_context context = e->context;
    const bool probed = context == ON_HOST, watched = probed && e->form == OB_AS_WATCH;
    ob_line(e, "{");
    if (probed)
        ob_line(e, "const bool ob_reduces = OB_PROBE->reduces, ob_backwards = ob_runs_backwards(%d);",
                stage->number);
    if (probed)
        ob_line(e, "%s",
                watched ? ob_string("OB_PROBE->loop(OB_PROBE, %d);", stage->number)
                        : "ob_settle_all(), OB_PROBE->launches++;");
    emit_totals(e, node, BEFORE_LOOP, probed);
    for (int i = 0; i < stage->rank; i++) {
        const char *name = ob_variable_name(stage->indices[i]), *count = ob_value(e, node->kids[1 + i]);
        ob_line(e, "for (int64_t %s_at = 0; %s_at < %s; %s_at++) {", name, name, count, name);
        ob_line(e, "const int64_t %s = %s%s_at;", name,
                probed ? ob_string("ob_backwards ? %s - 1 - %s_at : ", count, name) : "", name);
    }
    if (watched)
        ob_line(e, "OB_PROBE->iteration(OB_PROBE);");
    ob_count_iteration(e);
    emit_totals(e, node, BEFORE_ITERATION, probed);
    e->context = probed ? IN_LOOP : context;
    ob_statement(e, node->kids[0]);
    e->context = context;
    emit_totals(e, node, AFTER_ITERATION, probed);
    for (int i = 0; i < stage->rank; i++)
        ob_line(e, "}");
    emit_totals(e, node, AFTER_LOOP, probed);
    if (probed)
        ob_line(e, watched ? "OB_PROBE->loop(OB_PROBE, -1);" : "ob_settle_all();");
    ob_line(e, "}");
}
