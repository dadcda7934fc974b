// Proves that the function writes the first so many elements of an array before it reads any, in which case
// an array of that length needn't be copied in. It follows the code up to the first statement that touches
// the array. That must be a store that is always reached, at an address that the loops round it move through
// without a gap; or a memset or memcpy. What depends on the sizes is left to an expression of the integer
// parameters.
#include "translate/ways/ways.h"

enum { MOST_DIMENSIONS = 8, MOST_TEXT = 600, MOST_STEPS = 20000 };

// base + by[0] × the first loop's count so far + ..., each as text. A `by` of NULL is 0.
typedef struct linear {
    const char *base; // NULL if the value has no such form
    const char *by[MOST_DIMENSIONS];
} linear;

// A variable is either a loop's, or is given `value` and is used within `scope`.
typedef struct binding {
    const ob_variable *variable;
    ob_node *value, *scope;
    linear counter;
} binding;

typedef struct prover {
    ob_program *program;
    const ob_parameter *array;
    binding *bindings;
    int depth, steps;
    struct {
        const char *count;
        ob_node *loop;
    } dimensions[MOST_DIMENSIONS];
    ob_node *place;      // of the store that was found
    const char *covered; // the elements that it writes
} prover;

typedef enum outcome { LEAVES_ALONE, COVERS, UNPROVEN } outcome;

static bool is_number(const char *text, const char *number) {
    return strcmp(text ? text : "0", number) == 0;
}

static const char *joined(const char *a, const char *operation, const char *b) {
    const bool multiplies = *operation == '*', adds = *operation == '+';
    if (multiplies && (is_number(a, "0") || is_number(b, "0")))
        return NULL;
    if (multiplies ? is_number(b, "1") : (adds || *operation == '-') && is_number(b, "0"))
        return a;
    if (multiplies ? is_number(a, "1") : adds && is_number(a, "0"))
        return b;
    return ob_string("(%s %s %s)", a ? a : "0", operation, b ? b : "0");
}

static const char *fixed(linear value) {
    for (int i = 0; i < MOST_DIMENSIONS; i++)
        if (value.by[i])
            return NULL;
    return value.base;
}

static linear combined(linear a, const char *operation, linear b) {
    const bool sums = ob_among(operation, "+ -"), scales = *operation == '*' && (fixed(a) || fixed(b));
    if (!a.base || !b.base || !(sums || scales || (fixed(a) && fixed(b))))
        return (linear){0};
    const char *base = joined(a.base, operation, b.base);
    linear both = {base ? base : "0"};
    size_t length = strlen(both.base);
    for (int i = 0; i < MOST_DIMENSIONS && (sums || scales); i++) {
        both.by[i] = sums       ? joined(a.by[i], operation, b.by[i])
                     : fixed(a) ? joined(a.base, "*", b.by[i])
                                : joined(a.by[i], "*", b.base);
        length += both.by[i] ? strlen(both.by[i]) : 0;
    }
    return length <= MOST_TEXT ? both : (linear){0};
}

static linear value_of(prover *p, ob_node *node);

static bool is_changed(ob_node *scope, const ob_variable *variable) {
    return ob_uses(scope, variable) & (USE_WRITE | USE_ADDRESS);
}

static linear value_of_variable(prover *p, const ob_variable *variable) {
    for (ptrdiff_t i = arrlen(p->bindings) - 1; i >= 0; i--) {
        const binding b = p->bindings[i];
        if (b.variable == variable)
            return is_changed(b.scope, variable) ? (linear){0} : b.value ? value_of(p, b.value) : b.counter;
    }
    if (variable->value)
        return value_of(p, variable->value);
    if (!ob_has(p->program->entry->parameters, variable) || is_changed(p->program->entry->body, variable))
        return (linear){0};
    return (linear){variable == p->array->variable  ? "0"
                    : ob_is_integer(variable->type) ? variable->name
                                                    : NULL};
}

// Of an integer; or of an address within the array, in its elements.
static linear value_of(prover *p, ob_node *node) {
    ob_node *const *kids = node->kids;
    const ob_type *element = ob_is_address(node->type) ? ob_flat(node->type->element) : NULL;
    if (++p->steps > MOST_STEPS || !(element || ob_is_integer(node->type)) ||
        (element && node->kind == EX_OFFSET && element->bytes != p->array->memory->type->bytes))
        return (linear){0};
    if (node->kind == EX_INTEGER && !element)
        return (linear){ob_string("%lld", (long long)node->integer)};
    if (node->kind == EX_VARIABLE)
        return value_of_variable(p, node->variable);
    if (node->kind == EX_CAST && (element || node->type->bytes >= ob_int.bytes))
        return value_of(p, kids[0]);
    if (node->kind == EX_OFFSET)
        return combined(value_of(p, kids[0]), "+",
                        combined(value_of(p, kids[1]), "*", kids[2] ? value_of(p, kids[2]) : (linear){"1"}));
    if (ob_is(node, EX_BINARY, "+ - * / % < <= > >= == !=") && ob_is_integer(kids[0]->type))
        return combined(value_of(p, kids[0]), node->text, value_of(p, kids[1]));
    const char *parts[3] = {0};
    for (int i = 0; node->kind == EX_CONDITIONAL && i < 3; i++)
        parts[i] = fixed(value_of(p, kids[i]));
    return (linear){
        parts[0] && parts[1] && parts[2] ? ob_string("(%s ? %s : %s)", parts[0], parts[1], parts[2]) : NULL};
}

static bool leads_into(const prover *p, const ob_node *address) {
    ob_variable **targets = ob_targets_of(address);
    const bool leads = ob_has(targets, p->array->memory);
    arrfree(targets);
    return leads;
}

// Whether it uses the array in one of these ways, anywhere but at `place`, which may be NULL.
static bool touches(const prover *p, ob_node *root, unsigned uses, const ob_node *place) {
    OB_EACH_NODE(node, root) {
        const bool moves =
            node->kind == EX_LIBRARY && (node->library == LIB_COPY || node->library == LIB_SET);
        if ((node->kind == EX_DEREF && ob_use_of(node) & uses && leads_into(p, node->kids[0]) &&
             !ob_alike(node, place)) ||
            (moves && (leads_into(p, node->kids[1]) || (uses & USE_WRITE && leads_into(p, node->kids[0])))) ||
            (node->kind == EX_CALL && touches(p, node->routine->body, uses, NULL)))
            return true;
    }
    return false;
}

static bool uses_array(const prover *p, ob_node *root) {
    return touches(p, root, USE_READ | USE_WRITE | USE_ADDRESS, NULL);
}

static bool jumps_out(const ob_node *node, bool in_loop) {
    if (node->kind == ST_RETURN || node->kind == ST_GOTO || node->kind == ST_LABEL ||
        ((node->kind == ST_BREAK || node->kind == ST_CONTINUE) && !in_loop))
        return true;
    OB_EACH_OF(kid, node->kids)
        if (kid && jumps_out(kid, in_loop || node->kind == ST_FOR || node->kind == ST_DO))
            return true;
    return false;
}

static const char *and_equal(const char *test, const char *a, const char *b) {
    return strcmp(a, b) == 0 ? test : ob_string("%s%s%s == %s", test, *test ? " && " : "", a, b);
}

// The elements that the address goes through, if the loops are in this order from the fastest; or else
// `otherwise`.
static const char *swept(const prover *p, linear address, bool inner_first, const char *otherwise) {
    const char *count = "1", *gaps = and_equal("", address.base, "0"), *test = "";
    for (int k = 0; k < p->depth; k++) {
        const int i = inner_first ? p->depth - 1 - k : k;
        test = ob_string("%s%s%s > 0", test, *test ? " && " : "", p->dimensions[i].count);
        gaps = address.by[i] ? and_equal(gaps, address.by[i], count) : gaps;
        count = address.by[i] ? joined(count, "*", p->dimensions[i].count) : count;
        count = count ? count : "0";
    }
    if (!*gaps)
        return *test ? ob_string("(%s ? %s : 0)", test, count) : count;
    return ob_string("(%s%s%s ? %s : %s)", gaps, *test ? " && " : "", test, count, otherwise);
}

// Until the loops that move the address have ended, only the element just written may be read.
static outcome follow_store(prover *p, ob_node *place) {
    const linear address = value_of(p, place->kids[0]);
    if (!address.base || place->type->bytes != p->array->memory->type->bytes)
        return UNPROVEN;
    for (int i = 0; i < p->depth; i++)
        if (address.by[i] && (touches(p, p->dimensions[i].loop, USE_READ | USE_ADDRESS, place) ||
                              jumps_out(p->dimensions[i].loop, false)))
            return UNPROVEN;
    p->place = place;
    p->covered = swept(p, address, true, swept(p, address, false, "0"));
    return COVERS;
}

static outcome follow_filling(prover *p, ob_node *call) {
    const linear start = value_of(p, call->kids[0]);
    const char *bytes = fixed(value_of(p, call->kids[2]));
    if (!fixed(start) || !bytes || leads_into(p, call->kids[1]))
        return UNPROVEN;
    p->place = call;
    p->covered = ob_string("%s * %s / %lld", swept(p, start, true, "0"), bytes,
                           (long long)p->array->memory->type->bytes);
    return COVERS;
}

static outcome follow(prover *p, ob_node *node);

static bool enter_dimension(prover *p, ob_node *loop, const ob_variable *variable, linear first,
                            linear count) {
    if (p->depth == MOST_DIMENSIONS || !first.base || !fixed(count))
        return false;
    first.by[p->depth] = "1";
    arrput(p->bindings, ((binding){variable, NULL, loop->kids[loop->kind == ST_FOR ? 3 : 0], first}));
    p->dimensions[p->depth].count = count.base;
    p->dimensions[p->depth++].loop = loop;
    return true;
}

static outcome follow_loop(prover *p, ob_node *loop) {
    ob_node *test = loop->kids[1], *step = loop->kids[2];
    const ob_variable *variable = ob_loop_variable(loop);
    if (!variable || loop->kids[0]->kind != ST_DECLARE || !ob_is(test, EX_BINARY, "< <=") ||
        ob_uncast(test->kids[0])->variable != variable || !step || step->kind != EX_INCREMENT ||
        step->integer != 1 || step->kids[0]->variable != variable || ob_contains(loop, ST_BREAK))
        return UNPROVEN;
    const linear first = value_of(p, loop->kids[0]->kids[0]);
    const linear end = combined(value_of(p, test->kids[1]), "+", (linear){test->text[1] ? "1" : "0"});
    return enter_dimension(p, loop, variable, first, combined(end, "-", first)) ? follow(p, loop->kids[3])
                                                                                : UNPROVEN;
}

// The usual count of a stage is `0 < n ? n : 0`, which can stand as n, since it is tested for being above 0.
static linear count_of(prover *p, ob_node *count) {
    OB_EACH_OF(each, p->bindings) {
        ob_node *value = each.variable == count->variable ? each.value : NULL;
        if (value && value->kind == EX_CONDITIONAL && ob_uncast(value->kids[1])->kind == EX_VARIABLE)
            return value_of(p, value->kids[1]);
    }
    return value_of(p, count);
}

static outcome follow_stage(prover *p, ob_node *stage) {
    if (jumps_out(stage, false))
        return UNPROVEN;
    const ob_draft draft = ob_copy_draft((ob_draft){p->program, NULL, stage});
    ob_tidy_variables(draft);
    for (int i = 0; i < stage->stage->rank; i++)
        if (!enter_dimension(p, draft.stage, stage->stage->indices[i], (linear){"0"},
                             count_of(p, stage->kids[1 + i])))
            return UNPROVEN;
    return follow(p, draft.stage->kids[0]);
}

static outcome follow_branches(prover *p, ob_node *choice) {
    prover other = *p;
    other.bindings = NULL;
    OB_EACH_OF(each, p->bindings)
        arrput(other.bindings, each);
    return choice->kids[2] && !uses_array(p, choice->kids[0]) && follow(p, choice->kids[1]) == COVERS &&
                   follow(&other, choice->kids[2]) == COVERS && ob_alike(p->place, other.place) &&
                   strcmp(p->covered, other.covered) == 0
               ? COVERS
               : UNPROVEN;
}

static outcome follow_call(prover *p, ob_node *call) {
    for (ptrdiff_t i = 0; i < arrlen(call->kids); i++) {
        if (uses_array(p, call->kids[i]))
            return UNPROVEN;
        arrput(p->bindings, ((binding){call->routine->parameters[i], call->kids[i], call->routine->body}));
    }
    return follow(p, call->routine->body);
}

static outcome follow(prover *p, ob_node *node) {
    if (!uses_array(p, node))
        return jumps_out(node, false) ? UNPROVEN : LEAVES_ALONE;
    ob_node *const *kids = node->kids;
    switch (node->kind) {
    case ST_BLOCK:
        OB_EACH_OF(statement, node->kids) {
            const outcome found = follow(p, statement);
            if (found != LEAVES_ALONE)
                return found;
            if (statement->kind == ST_DECLARE)
                arrput(p->bindings, ((binding){statement->variable, statement->kids[0], node}));
        }
        return UNPROVEN;
    case ST_SERIAL:
    case ST_DO: return uses_array(p, kids[0]) ? follow(p, kids[0]) : UNPROVEN;
    case ST_STAGE: return follow_stage(p, node);
    case ST_FOR: return follow_loop(p, node);
    case ST_IF: return follow_branches(p, node);
    case EX_CALL: return follow_call(p, node);
    case EX_LIBRARY:
        return node->library == LIB_COPY || node->library == LIB_SET ? follow_filling(p, node) : UNPROVEN;
    case EX_ASSIGN:
        if (!uses_array(p, kids[0])) // as in a[i] = b[i] = 0
            return follow(p, kids[1]);
        return *node->text || kids[0]->kind != EX_DEREF || uses_array(p, kids[1]) ? UNPROVEN
                                                                                  : follow_store(p, kids[0]);
    default: return UNPROVEN;
    }
}

void ob_find_overwritten(ob_program *program) {
    for (ptrdiff_t i = 0; i < arrlen(program->signature); i++) {
        ob_parameter *array = &program->signature[i];
        prover p = {program, array};
        if (array->memory && array->memory->written && follow(&p, program->entry->body) == COVERS)
            array->overwritten = p.covered;
    }
}
