// Data-sharing clauses. Each iteration gets its own copy of what OpenMP would give each thread, so what a
// thread would carry from one iteration to the next has to be a reduction.
#include "translate/analysis.h"

ob_listed *ob_listed_in(const ob_node *directive) {
    ob_listed *list = NULL;
    for (ptrdiff_t i = 0; i < arrlen(directive->directive->operands); i++) {
        const ob_operand *operand = &directive->directive->operands[i];
        ob_node *value = directive->kids[i + 1];
        if (operand->clause <= CL_REDUCTION)
            arrput(list, ((ob_listed){value->variable, operand->clause, operand->operation}));
        else if (operand->clause != CL_COLLAPSE && list)
            *(operand->clause == CL_START ? &arrlast(list).start : &arrlast(list).length) = value;
    }
    return list;
}

const ob_listed *ob_find_listed(const ob_listed *list, const ob_variable *variable) {
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        if (list[i].variable == variable)
            return &list[i];
    return NULL;
}

static bool is_listed_as(const ob_listed *list, const ob_variable *variable, ob_clause clause) {
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        if (list[i].variable == variable && list[i].clause == clause)
            return true;
    return false;
}

// For an array, the use of the element that it is subscripted for.
static unsigned use_of_content(const ob_node *mention) {
    const ob_node *node = mention;
    if (mention->type->kind != TY_ARRAY)
        return ob_use_of(mention);
    while (node->parent && node->parent->kind == EX_OFFSET && node->parent->kids[0] == node)
        node = node->parent;
    return ob_use_of(node->parent && node->parent->kind == EX_DEREF ? node->parent : mention);
}

static unsigned first_use(ob_node *node, const ob_variable *variable, const ob_node **after) {
    if (node == *after) {
        *after = NULL;
        return 0;
    }
    if (node->kind == EX_VARIABLE)
        return node->variable == variable && !*after ? use_of_content(node) : 0;
    static const int assignment[] = {1, 0}, loop[] = {0, 1, 3, 2};
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        ob_node *kid = node->kids[node->kind == EX_ASSIGN ? assignment[i]
                                  : node->kind == ST_FOR  ? loop[i]
                                                          : i];
        if (kid)
            kid->parent = node;
        const unsigned use = kid ? first_use(kid, variable, after) : 0;
        const bool optional = i > 0 && (node->kind == ST_IF || node->kind == ST_SWITCH ||
                                        node->kind == EX_CONDITIONAL || ob_is(node, EX_BINARY, "&& ||"));
        if (use)
            return optional && use & USE_READ ? USE_PERHAPS : use;
    }
    return 0;
}

unsigned ob_first_use(ob_node *root, const ob_variable *variable, const ob_node *after) {
    return first_use(root, variable, &after);
}

static unsigned uses_of_content(ob_node *root, const ob_variable *variable) {
    unsigned uses = 0;
    OB_EACH_NODE(node, root)
        if (node->kind == EX_VARIABLE && node->variable == variable)
            uses |= use_of_content(node);
    return uses;
}

static ob_variable *rename_in(ob_program *program, ob_node *body, const ob_variable *old,
                              const ob_type *type) {
    ob_variable *fresh = ob_make_variable(program, old->name, type, old->where);
    OB_EACH_NODE(node, body)
        if (node->kind == EX_VARIABLE && node->variable == old) {
            node->variable = fresh;
            node->type = type;
        }
    return fresh;
}

static ob_node *copy_of(ob_variable *to, ob_variable *from, ob_where where) {
    if (to->type->kind != TY_ARRAY)
        return ob_assign(ob_reference(to, where), ob_reference(from, where));
    ob_node *bytes =
        ob_times(ob_flat_count(to->type, where), ob_integer(ob_flat(to->type)->bytes, &ob_long, where));
    ob_node *copy = ob_make(EX_LIBRARY, ob_pointer_to(&ob_void), where, ob_reference(to, where),
                            ob_reference(from, where), bytes);
    copy->library = LIB_COPY;
    copy->text = "memcpy";
    return copy;
}

ob_variable *ob_privatise(ob_program *program, ob_node *block, ob_node *body, ob_variable *variable,
                          bool copied) {
    if (copied && !(uses_of_content(body, variable) & (USE_WRITE | USE_ADDRESS)))
        return variable;
    ob_variable *own = rename_in(program, body, variable, variable->type);
    arrput(block->kids, ob_declare(own, NULL));
    if (copied)
        arrput(block->kids, copy_of(own, variable, block->where));
    return own;
}

// Iterations may all raise a flag, or one may record what it found, without a race that matters.
static void check_shared(const ob_node *directive, ob_node *body, const ob_variable *variable) {
    const ob_node *change = NULL;
    bool read = false;
    OB_EACH_NODE(node, body) {
        if (node->kind != EX_VARIABLE || node->variable != variable || node->parent->kind == EX_ATOMIC)
            continue;
        const bool raises =
            ob_is(node->parent, EX_ASSIGN, "") && ob_uncast(node->parent->kids[1])->kind <= EX_REAL;
        read |= (ob_use_of(node) & USE_READ) != 0;
        if (ob_use_of(node) & USE_WRITE && !raises && !change)
            change = node;
    }
    if (!change || !read)
        return;
    ob_operator operation = OP_SUM;
    const char *name = variable->name;
    ob_blame(directive->where,
             "this loop's threads share `%s`, and change it at line %d, which is a race; %s", name,
             change->where.line,
             ob_first_use(body, variable, NULL) == USE_WRITE
                 ? ob_string("add private(%s), or declare it in the loop", name)
             : ob_is_number(variable->type) && ob_only_updates(body, variable, &operation, NULL)
                 ? ob_string("add reduction(%s : %s)", ob_operator_names[operation], name)
                 : "use a `reduction`, or work it out from the loop's variable");
}

_Noreturn static void refuse_carried(const ob_node *directive, const ob_variable *variable, const char *to) {
    ob_refuse(directive->where,
              "each thread carries `%s` from an iteration of this loop to %s, so the result depends "
              "on how they are shared out; use a `reduction`, or work it out in each iteration",
              variable->name, to);
}

static void check_private(const ob_node *directive, ob_node *body, const ob_listed *list,
                          const ob_variable *variable) {
    const bool copied = is_listed_as(list, variable, CL_FIRSTPRIVATE);
    if (is_listed_as(list, variable, CL_REDUCTION) || !(ob_first_use(body, variable, NULL) & USE_READ))
        return;
    if (!copied)
        ob_blame(directive->where,
                 "`%s` is private, so it has no value when this loop first reads it; use "
                 "`firstprivate` for a value from before, or `reduction` for a total",
                 variable->name);
    if (uses_of_content(body, variable) & USE_WRITE)
        refuse_carried(directive, variable, "the next");
}

// What to make of a thread's own variable that the loop changes.
static ob_listed classify_own(const ob_region *region, const ob_node *directive, ob_node *body,
                              ob_variable *variable) {
    ob_listed listed = {variable, CL_REDUCTION};
    if (variable->type->kind != TY_POINTER && ob_only_updates(body, variable, &listed.operation, NULL))
        return listed;
    const unsigned first = ob_first_use(body, variable, NULL);
    const bool written = uses_of_content(body, variable) & USE_WRITE;
    if (written && first & USE_READ)
        refuse_carried(directive, variable, "the next");
    if (written && ob_first_use(region->body, variable, directive) & (USE_READ | USE_PERHAPS))
        refuse_carried(directive, variable, "what follows it");
    listed.clause =
        first == USE_WRITE && variable->type->kind != TY_ARRAY && variable->type->kind != TY_RECORD
            ? CL_PRIVATE
            : CL_FIRSTPRIVATE;
    return listed;
}

void ob_complete_clauses(const ob_region *region, const ob_node *directive, ob_node *body,
                         ob_listed **listed) {
    OB_EACH_OF(variable, ob_free_variables(body)) {
        const ob_listed *inherited = ob_find_listed(region->reductions, variable);
        const bool changes = uses_of_content(body, variable) & (USE_WRITE | USE_ADDRESS);
        if (ob_find_listed(*listed, variable)) {
            check_private(directive, body, *listed, variable);
        } else if (inherited) {
            arrput(*listed, *inherited);
        } else if (changes && (region->orphaned || ob_declares(region->body, variable))) {
            const ob_listed own = classify_own(region, directive, body, variable);
            arrput(*listed, own);
        } else if (variable->type->kind != TY_ARRAY) {
            check_shared(directive, body, variable);
        }
    }
}

// The section's start and length become the stage's last operands, and the body reaches it from that start.
static void add_section(ob_program *program, ob_node *stage, ob_node *body, const ob_listed *listed,
                        ob_node *before) {
    ob_variable *array = listed->variable;
    const ob_where where = stage->where;
    ob_operator operation = listed->operation;
    ob_update *updates = NULL;
    const ob_type *element = ob_flat(array->type->element);
    if (!ob_only_updates(body, array, &operation, &updates) || operation != listed->operation)
        ob_refuse(where,
                  "this loop reduces `%s` by %s, but uses it in other ways too; change it only by "
                  "statements such as `%s[k] += x`",
                  array->name, ob_operator_names[listed->operation], array->name);
    OB_EACH_OF(update, updates) {
        ob_replace(update.statement, ob_atomic_for(&update));
        update.statement->contributes = true;
    }
    ob_node *row = ob_flat_count(array->type->element, where);
    ob_node *start = ob_keep(program, before, "start",
                             ob_times(listed->start ? ob_convert(&ob_long, ob_clone(listed->start))
                                                    : ob_integer(0, &ob_long, where),
                                      row));
    ob_node *length = listed->length
                          ? ob_times(ob_convert(&ob_long, ob_clone(listed->length)), ob_clone(row))
                          : ob_binary("-", &ob_long, ob_flat_count(array->type, where), ob_clone(start));
    const ob_type *pointer = ob_pointer_to(element);
    ob_node *section =
        ob_keep(program, before, array->name,
                ob_make(EX_OFFSET, pointer, where, ob_reference(array, where), ob_clone(start), NULL, NULL));
    ob_variable *whole = rename_in(program, body, array, ob_pointer_to(array->type->element));
    arrput(
        stage->kids[0]->kids,
        ob_declare(whole, ob_make(EX_OFFSET, pointer, where, ob_clone(section),
                                  ob_times(ob_integer(-1, &ob_long, where), ob_clone(start)), NULL, NULL)));
    arrput(stage->stage->sections, operation);
    arrput(stage->kids, section);
    length =
        ob_keep(program, before, "length", ob_binary("+", &ob_long, length, ob_integer(0, &ob_long, where)));
    arrput(stage->kids, length);
}

void ob_apply_clauses(ob_program *program, ob_node *stage, const ob_listed *listed, ob_node *before,
                      const ob_node *last) {
    ob_node *block = stage->kids[0], *body = arrpop(block->kids);
    ob_node *finish = ob_leaf(ST_BLOCK, &ob_void, stage->where);
    for (const ob_listed *each = listed; each && each < listed + arrlen(listed); each++) {
        ob_variable *variable = each->variable;
        if (!ob_mentions(body, variable) || ob_declares(body, variable) ||
            (each->clause == CL_REDUCTION && ob_is_address(variable->type)))
            continue;
        if (each->clause == CL_REDUCTION) {
            const ob_total total = {rename_in(program, body, variable, variable->type), each->operation};
            arrput(stage->stage->totals, total);
            arrput(stage->kids, ob_reference(variable, stage->where));
            continue;
        }
        ob_variable *own =
            ob_privatise(program, block, body, variable, is_listed_as(listed, variable, CL_FIRSTPRIVATE));
        if (own != variable && is_listed_as(listed, variable, CL_LASTPRIVATE))
            arrput(finish->kids, copy_of(variable, own, stage->where));
    }
    for (const ob_listed *each = listed; each && each < listed + arrlen(listed); each++)
        if (each->clause == CL_REDUCTION && ob_is_address(each->variable->type) &&
            ob_mentions(body, each->variable))
            add_section(program, stage, body, each, before);
    arrput(block->kids, body);
    if (finish->kids)
        arrput(block->kids, ob_make(ST_IF, &ob_void, stage->where, ob_clone(last), finish, NULL));
}
