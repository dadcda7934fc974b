// A loop in OpenMP's canonical form as a count of iterations. The compiler has already checked the form.
#include "translate/analysis.h"

ob_node *ob_loop_in(ob_node *statement) {
    while (statement && statement->kind == ST_BLOCK && arrlen(statement->kids) == 1)
        statement = statement->kids[0];
    return statement && statement->kind == ST_FOR ? statement : NULL;
}

ob_variable *ob_loop_variable(const ob_node *loop) {
    const ob_node *start = loop ? loop->kids[0] : NULL;
    if (!start)
        return NULL;
    if (start->kind == ST_DECLARE && start->kids[0])
        return start->variable;
    const ob_node *target = ob_is(start, EX_ASSIGN, "") ? start->kids[0] : NULL;
    return target && target->kind == EX_VARIABLE ? target->variable : NULL;
}

_Noreturn static void refuse_form(const ob_node *loop) {
    ob_refuse(loop->where, "offbench can't count this loop's iterations; write it as "
                           "`for (int i = first; i < end; i += step)`, with integer bounds");
}

static ob_node *signed_as(const char *operation, ob_node *amount) {
    amount = ob_convert(&ob_long, amount);
    return *operation == '-' ? ob_times(ob_integer(-1, &ob_long, amount->where), amount) : amount;
}

// As a 64-bit integer, which for a pointer counts flat elements.
static ob_node *step_of(const ob_node *loop, const ob_variable *variable) {
    ob_node *step = loop->kids[2];
    if (step && step->kind == EX_OFFSET) // the unused value of row++
        step = step->kids[0];
    if (!step || (step->kind != EX_INCREMENT && step->kind != EX_ASSIGN) ||
        !ob_is_variable(step->kids[0], variable))
        refuse_form(loop);
    if (step->kind == EX_INCREMENT)
        return ob_integer(step->integer, &ob_long, loop->where);
    ob_node *value = step->kids[1], *sum = ob_uncast(value);
    if (ob_is(step, EX_ASSIGN, "+ -") && ob_is_integer(value->type))
        return signed_as(step->text, value);
    if (!*step->text && sum->kind == EX_OFFSET && ob_is_variable(sum->kids[0], variable))
        return ob_times(ob_convert(&ob_long, sum->kids[1]), sum->kids[2]);
    if (*step->text || !ob_is(sum, EX_BINARY, "+ -") || !ob_is_integer(sum->type))
        refuse_form(loop);
    if (ob_is_variable(sum->kids[0], variable))
        return signed_as(sum->text, sum->kids[1]);
    if (*sum->text != '+' || !ob_is_variable(sum->kids[1], variable))
        refuse_form(loop);
    return signed_as("+", sum->kids[0]);
}

// to - from, which isn't negative and may not fit their own type.
static ob_node *distance(const ob_node *from, const ob_node *to) {
    if (ob_is_address(from->type))
        return ob_convert(&ob_unsigned_long, ob_binary("-", &ob_long, ob_clone(to), ob_clone(from)));
    const ob_type *wide = from->type->bytes < ob_long.bytes ? &ob_long : &ob_unsigned_long;
    ob_node *end = ob_convert(wide, ob_clone(to));
    if (from->kind == EX_INTEGER && from->integer == 0)
        return end;
    return ob_binary("-", wide, end, ob_convert(wide, ob_clone(from)));
}

static ob_node *count_of(const ob_axis *axis, ob_node *bound, bool rises, bool inclusive) {
    const ob_where where = bound->where;
    ob_node *first = ob_convert(bound->type, ob_clone(axis->first));
    ob_node *low = rises ? first : bound, *high = rises ? bound : first;
    ob_node *span = distance(low, high), *stride = signed_as(rises ? "+" : "-", ob_clone(axis->step));
    const ob_type *wide = span->type;
    ob_node *one = ob_integer(1, wide, where);
    const bool by_one = stride->kind == EX_INTEGER && stride->integer == 1;
    if (!inclusive && !by_one)
        span = ob_binary("-", wide, span, ob_clone(one));
    if (!by_one)
        span = ob_binary("/", wide, span, ob_convert(wide, stride));
    if (inclusive || !by_one)
        span = ob_binary("+", wide, span, one);
    return ob_make(EX_CONDITIONAL, &ob_long, where, ob_binary(inclusive ? "<=" : "<", &ob_int, low, high),
                   ob_convert(&ob_long, span), ob_integer(0, &ob_long, where));
}

ob_axis ob_count_loop(ob_program *program, ob_node *loop, ob_node *before) {
    ob_axis axis = {ob_loop_variable(loop), .body = loop->kids[3]};
    const ob_node *start = loop->kids[0], *test = loop->kids[1];
    if (!axis.variable || !ob_is(test, EX_BINARY, "< <= > >= !=") || test->kids[0]->type->kind == TY_FLOATING)
        refuse_form(loop);
    const bool on_left = ob_is_variable(test->kids[0], axis.variable);
    ob_node *bound = test->kids[on_left], *step = step_of(loop, axis.variable);
    const bool unequal = *test->text == '!';
    if (!ob_is_variable(test->kids[!on_left], axis.variable) || (unequal && step->kind != EX_INTEGER))
        refuse_form(loop);
    if (ob_has_effects(bound) || ob_has_effects(step))
        ob_refuse(loop->where, "this loop's bound or step changes a variable; work it out before the loop");
    axis.first = ob_keep(program, before, ob_string("%s_first", axis.variable->name),
                         start->kids[start->kind == EX_ASSIGN]);
    axis.step = ob_keep(program, before, ob_string("%s_step", axis.variable->name), step);
    bound = ob_keep(program, before, ob_string("%s_bound", axis.variable->name), bound);
    const bool rises = unequal ? step->integer > 0 : (*test->text == '<') == on_left;
    axis.count = ob_keep(program, before, ob_string("%s_count", axis.variable->name),
                         count_of(&axis, bound, rises, !unequal && test->text[1] == '='));
    return axis;
}

ob_node *ob_value_at(const ob_axis *axis, ob_node *index) {
    const ob_type *type = axis->variable->type;
    ob_node *first = ob_clone(axis->first);
    if (axis->step->kind != EX_INTEGER || axis->step->integer != 1)
        index = ob_times(index, ob_clone(axis->step));
    if (ob_is_address(type))
        return ob_make(EX_OFFSET, type, first->where, first, index, NULL, NULL);
    if (first->kind == EX_INTEGER && first->integer == 0)
        return ob_convert(type, index);
    const ob_type *wide = type->kind == TY_UNSIGNED ? &ob_unsigned_long : &ob_long;
    return ob_convert(type, ob_binary("+", wide, ob_convert(wide, first), ob_convert(wide, index)));
}
