// Where values come from, without regard to order. A value's sources are a set of bits: one for each array of
// integers in the signature, and the three below.
//
// `all` has every source. `own` leaves out those that came through the parameters of the routine, so that a
// helper such as min(a, b) doesn't mix up its callers' arguments.
#include "function/interface/description.h"
#include "translate/analysis.h"

#define ARRAYS ((UINT64_C(1) << OB_FUNCTION_ARRAYS) - 1)
#define PRODUCT (UINT64_C(1) << 61) // it is a rounded product
#define FUSED (UINT64_C(1) << 62)   // a multiply-add went into it
#define SUMMED (UINT64_C(1) << 63)  // a sum in no fixed order went into it

static ob_sources join(ob_sources a, ob_sources b) {
    return (ob_sources){a.all | b.all, a.own | b.own};
}

static ob_sources with(ob_sources s, uint64_t more, uint64_t less) {
    return (ob_sources){(s.all & ~less) | more, (s.own & ~less) | more};
}

static bool is_power_of_two(ob_node *node) {
    int exponent = 0;
    node = ob_uncast(node);
    return node->kind <= EX_REAL && __builtin_frexp(node->real + (double)node->integer, &exponent) == 0.5;
}

static bool adds(const ob_node *node) {
    return (ob_is(node, EX_BINARY, "+ -") || ob_is(node, EX_ASSIGN, "+ -")) &&
           (node->type->kind == TY_FLOATING || node->kids[1]->type->kind == TY_FLOATING);
}

static ob_sources sources_of(const ob_node *node);

static ob_sources sources_in(ob_variable **homes) {
    uint64_t all = 0;
    OB_EACH_OF(home, homes)
        all |= home->sources.all;
    arrfree(homes);
    return (ob_sources){all, all};
}

static ob_sources sources_of_operation(const ob_node *node, ob_sources s) {
    if (ob_is(node, EX_BINARY, "< <= > >= == != && ||"))
        return (ob_sources){0};
    if (adds(node))
        return with(s, (s.all & PRODUCT ? FUSED : 0) | (node->reordered ? SUMMED : 0), PRODUCT);
    const bool multiplies = *node->text == '*' && node->type->kind == TY_FLOATING;
    const bool exact = multiplies && (is_power_of_two(node->kids[0]) || is_power_of_two(node->kids[1]));
    return with(s, multiplies && !exact ? PRODUCT : 0, PRODUCT);
}

static ob_sources sources_of(const ob_node *node) {
    ob_sources s = {0};
    if (!node || (ob_is_address(node->type) && node->kind != EX_LIST))
        return s;
    if (node->kind == EX_VARIABLE)
        return node->variable->sources;
    if (node->kind == EX_DEREF)
        return sources_in(ob_homes_of(node));
    if (ob_is(node, EX_ASSIGN, "") || ob_is(node, EX_BINARY, ",") || node->kind == EX_STATEMENTS)
        return node->kids
                   ? with(sources_of(node->kids[arrlen(node->kids) - 1]), node->reordered ? SUMMED : 0, 0)
                   : s;
    for (ptrdiff_t i = node->kind == EX_CONDITIONAL; i < arrlen(node->kids); i++)
        s = join(s, sources_of(node->kids[i]));
    switch (node->kind) {
    case EX_BINARY:
    case EX_ASSIGN: return sources_of_operation(node, s);
    case EX_MEMBER: return with(s, 0, node->type->kind == TY_FLOATING ? ARRAYS : 0);
    case EX_CALL: return with(s, node->routine->result->sources.own, 0);
    case EX_ATOMIC:
        return with(s, node->type->kind == TY_FLOATING && node->operation <= OP_PRODUCT ? SUMMED : 0,
                    PRODUCT);
    case EX_CAST:
    case EX_LIBRARY: return with(s, 0, PRODUCT);
    default: return s;
    }
}

static bool flow_into(ob_variable *variable, ob_sources s) {
    const ob_sources before = variable->sources;
    variable->sources = join(before, s);
    return variable->sources.all != before.all || variable->sources.own != before.own;
}

static bool flow_into_all(ob_variable **variables, ob_sources s) {
    bool grew = false;
    OB_EACH_OF(variable, variables)
        grew |= flow_into(variable, s);
    arrfree(variables);
    return grew;
}

static bool propagate(const ob_routine *routine, const ob_node *node) {
    bool grew = false;
    if (node->kind == ST_DECLARE || node->kind == ST_RETURN)
        return flow_into(node->kind == ST_DECLARE ? node->variable : routine->result,
                         sources_of(node->kids[0]));
    if (node->kind == EX_ASSIGN || node->kind == EX_ATOMIC)
        return flow_into_all(ob_homes_of(node->kids[0]), sources_of(node));
    if (node->kind == EX_LIBRARY && node->library == LIB_COPY)
        return flow_into_all(ob_targets_of(node->kids[0]), sources_in(ob_targets_of(node->kids[1])));
    for (ptrdiff_t i = 0; node->kind == EX_CALL && i < arrlen(node->kids); i++)
        grew |= flow_into(node->routine->parameters[i], (ob_sources){sources_of(node->kids[i]).all});
    for (ptrdiff_t i = 0; node->kind == ST_STAGE && i < arrlen(node->stage->totals); i++) {
        const ob_total *total = &node->stage->totals[i];
        const bool summed = total->inner->type->kind == TY_FLOATING && total->operation <= OP_PRODUCT;
        grew |= flow_into(node->kids[1 + node->stage->rank + i]->variable,
                          with(total->inner->sources, summed ? SUMMED : 0, PRODUCT));
    }
    return grew;
}

// The arrays whose values this node uses as an index, a bound or a size.
static uint64_t indexing_sources(ob_node *node) {
    uint64_t found = 0;
    if (node->kind == EX_OFFSET)
        return sources_of(node->kids[1]).all;
    if (node->kind == ST_DECLARE)
        return sources_of(node->kids[1]).all;
    if (node->kind == ST_FOR || node->kind == ST_DO)
        OB_EACH_NODE(part, node->kids[1])
            found |= ob_is_integer(part->type) ? sources_of(part).all : 0;
    if (node->kind == ST_STAGE)
        for (int i = 1; i <= node->stage->rank; i++)
            found |= sources_of(node->kids[i]).all;
    if (node->kind == EX_LIBRARY && node->library >= LIB_ALLOCATE && node->kids)
        found |= sources_of(node->kids[node->library == LIB_ALLOCATE ? 0 : arrlen(node->kids) - 1]).all;
    return found;
}

// Whether it hardly matters which way a comparison goes when its sides are close: it picks the larger of
// them, say, or mirrors a value about zero, and no integer learns of it.
static bool is_continuous(const ob_node *test) {
    const ob_node *choice = test->parent;
    if ((choice->kind != ST_IF && choice->kind != EX_CONDITIONAL) || choice->kids[0] != test ||
        (choice->kind == EX_CONDITIONAL && choice->type->kind != TY_FLOATING))
        return false;
    ob_node *left = ob_uncast(test->kids[0]), *right = ob_uncast(test->kids[1]);
    bool about_zero = right->kind <= EX_REAL && right->real == 0 && right->integer == 0, picks = false;
    for (int branch = 1; branch <= 2; branch++)
        OB_EACH_NODE(node, choice->kids[branch]) {
            ob_node *value = node->kind == EX_ASSIGN                                    ? node->kids[1]
                             : node->kind == ST_RETURN                                  ? node->kids[0]
                             : node->parent == choice && choice->kind == EX_CONDITIONAL ? node
                                                                                        : NULL;
            if (node->kind == EX_INCREMENT || node->kind == EX_ATOMIC ||
                (node->kind == EX_CALL && ob_has_effects(node)) || node->kind == ST_BREAK ||
                node->kind == ST_GOTO || (value && value->type->kind != TY_FLOATING))
                return false;
            value = ob_uncast(value);
            picks |= value && (ob_alike(value, left) || ob_alike(value, right));
            about_zero &= !value || value->kind > EX_REAL || (value->real == 0 && value->integer == 0);
        }
    return picks || about_zero;
}

static bool in_stage(const ob_node *node) {
    return node && (node->kind == ST_STAGE || in_stage(node->parent));
}

static bool is_decision(const ob_node *node) {
    const bool compares = ob_is(node, EX_BINARY, "< <= > >= == !=");
    return (compares || (node->kind == EX_CAST && ob_is_integer(node->type)) ||
            (node->kind == EX_LIBRARY && node->library == LIB_STEPPED)) &&
           node->kids[0]->type->kind == TY_FLOATING && !(compares && is_continuous(node));
}

// A test for convergence on a sum is left to the tolerance, since the sum's order moves it as much.
static bool fusing_could_change(const ob_routine *routine, const ob_node *decision) {
    const bool compares = decision->kind == EX_BINARY;
    const uint64_t sources =
        sources_of(decision->kids[0]).all | (compares ? sources_of(decision->kids[1]).all : 0);
    return sources & FUSED && !(compares && sources & SUMMED && !routine->in_loops && !in_stage(decision));
}

static bool holds_integers(const ob_type *type) {
    bool found = ob_is_integer(ob_flat(type));
    OB_EACH_OF(field, ob_flat(type)->fields)
        found |= holds_integers(field.type);
    return found;
}

void ob_trace_values(ob_program *program) {
    int arrays = 0;
    OB_EACH_OF(parameter, program->signature)
        if (parameter.memory)
            parameter.memory->sources.all = (uint64_t)holds_integers(parameter.memory->type) << arrays++;
    for (bool grew = true; grew;) {
        grew = false;
        OB_EACH_OF(routine, program->routines)
            OB_EACH_NODE(node, routine->body)
                grew |= propagate(routine, node);
    }
    uint64_t indexing = 0;
    OB_EACH_OF(routine, program->routines)
        OB_EACH_NODE(node, routine->body) {
            indexing |= indexing_sources(node);
            program->decides |= is_decision(node);
            if (!program->unfusable.file && is_decision(node) && fusing_could_change(routine, node))
                program->unfusable = node->where;
            for (int i = node->kind == EX_ASSIGN; adds(node) && i < 2; i++)
                node->kids[i]->fusable = sources_of(node->kids[i]).all & PRODUCT;
        }
    arrays = 0;
    for (ptrdiff_t i = 0; i < arrlen(program->signature); i++)
        if (program->signature[i].memory)
            program->signature[i].indexes = indexing >> arrays++ & 1;
}
