// Replaces OpenMP's directives. A region's threads all run the code outside its worksharing loops, each on
// variables of its own, so running that code once gives the same.
#include "translate/analysis.h"

// An inner reduction is left serial, but the user's compiler may reorder it.
static void mark_reordered(ob_node *directive) {
    OB_EACH_OF(listed, ob_listed_in(directive))
        OB_EACH_NODE(node, directive->kids[0])
            if (listed.clause == CL_REDUCTION && listed.operation <= OP_PRODUCT && node->kind == EX_ASSIGN &&
                node->type->kind == TY_FLOATING && ob_root_of(node->kids[0]) == listed.variable)
                node->reordered = true;
}

static void replace_by_statement(ob_program *program, ob_node *node) {
    mark_reordered(node);
    ob_replace(node, node->directive->constructs == OMP_ATOMIC ? ob_resolve_atomic(program, node)
                     : node->kids[0]                           ? node->kids[0]
                                                               : ob_leaf(ST_BLOCK, &ob_void, node->where));
}

static int64_t collapsed(const ob_node *directive) {
    for (ptrdiff_t i = 0; i < arrlen(directive->directive->operands); i++)
        if (directive->directive->operands[i].clause == CL_COLLAPSE)
            return directive->kids[i + 1]->integer;
    return 1;
}

static void list_as_private(ob_listed **listed, ob_variable *variable, ob_clause clause) {
    if (variable && !ob_find_listed(*listed, variable))
        arrput(*listed, ((ob_listed){variable, clause}));
}

// The variables of the first `depth` loops under `root`.
static void list_loop_variables(ob_node *root, int64_t depth, ob_listed **listed) {
    OB_EACH_NODE(node, root)
        if (node->kind == ST_FOR && depth-- > 0)
            list_as_private(listed, ob_loop_variable(node), CL_PRIVATE);
}

// Directives within a parallel loop leave serial code, and what they make private is private to its
// iterations.
static void flatten_directives(ob_program *program, ob_node *node, ob_listed **listed) {
    OB_EACH_OF(kid, node->kids)
        if (kid)
            flatten_directives(program, kid, listed);
    if (node->kind != ST_DIRECTIVE)
        return;
    if (node->directive->constructs & (OMP_FOR | OMP_SIMD))
        list_loop_variables(node->kids[0], collapsed(node), listed);
    OB_EACH_OF(inner, ob_listed_in(node))
        if (inner.clause == CL_PRIVATE || inner.clause == CL_LASTPRIVATE)
            list_as_private(listed, inner.variable, CL_PRIVATE);
    replace_by_statement(program, node);
}

static bool is_rectangular(ob_node *loop, const ob_axis *outer, int rank) {
    for (int i = 0; i < rank; i++)
        for (int part = 0; part < 3; part++)
            if (ob_mentions(loop->kids[part], outer[i].variable))
                return false;
    return true;
}

// Moves a declaration from the body to before the loop, if no iteration could give it another value.
static bool hoist(ob_node *stage, const ob_variable *variable, ob_node *before) {
    for (int i = 0; i < stage->stage->rank; i++)
        if (stage->stage->indices[i] == variable)
            return false;
    if (ob_uses(stage->kids[0], variable) & (USE_WRITE | USE_ADDRESS))
        return false;
    OB_EACH_NODE(declaration, stage->kids[0]) {
        if (declaration->kind != ST_DECLARE || declaration->variable != variable)
            continue;
        OB_EACH_NODE(node, declaration->kids[0])
            if (node->kind == EX_DEREF || node->kind == EX_CALL ||
                (node->kind == EX_VARIABLE && !hoist(stage, node->variable, before)))
                return false;
        arrput(before->kids, ob_clone(declaration));
        ob_replace(declaration, ob_leaf(ST_BLOCK, &ob_void, stage->where));
    }
    return true;
}

// A GPU gives each iteration its arrays from one allocation, whose size must be known before the launch.
static void hoist_array_sizes(ob_node *stage, ob_node *before) {
    OB_EACH_NODE(declaration, stage->kids[0])
        if (declaration->kind == ST_DECLARE && declaration->kids[1])
            OB_EACH_OF(variable, ob_free_variables(declaration->kids[1]))
                if (!hoist(stage, variable, before))
                    ob_refuse(declaration->where,
                              "the size of `%s` may differ between a parallel loop's iterations; "
                              "give it the largest, worked out before the loop",
                              declaration->variable->name);
}

// So that `continue` ends the iteration, and what the clauses add still follows it.
static ob_node *enclosed(ob_node *body) {
    OB_EACH_NODE(node, body)
        if (node->kind == ST_CONTINUE)
            return ob_make(ST_DO, &ob_void, body->where, body, ob_integer(0, &ob_int, body->where));
    return ob_make(ST_BLOCK, &ob_void, body->where, body);
}

static ob_node *make_stage(ob_program *program, ob_where where) {
    if (arrlen(program->stages) == OB_MOST_LOOPS)
        ob_refuse(where, "the function has more than %d parallel loops; measure a part of it", OB_MOST_LOOPS);
    ob_node *stage = ob_make(ST_STAGE, &ob_void, where, ob_leaf(ST_BLOCK, &ob_void, where));
    stage->stage = ob_new(sizeof *stage->stage);
    stage->stage->number = (int)arrlen(program->stages);
    arrput(program->stages, stage);
    return stage;
}

static void resolve_loop(ob_program *program, ob_node *directive, const ob_region *region) {
    const ob_where where = directive->where;
    ob_node *before = ob_leaf(ST_BLOCK, &ob_void, where), *after = ob_leaf(ST_BLOCK, &ob_void, where);
    ob_node *stage = make_stage(program, where), *body = directive->kids[0], *last = NULL;
    ob_listed *listed = ob_listed_in(directive);
    ob_axis axes[3];
    int rank = 0;
    // The loop's variable may point to rows, whose extent is declared first.
    while (body->kind == ST_BLOCK && body->kids && body->kids[0]->kind == ST_DECLARE &&
           body->kids[0]->variable->is_extent) {
        arrput(before->kids, body->kids[0]);
        arrdel(body->kids, 0);
    }
    if (!ob_loop_in(body))
        ob_refuse(where, "offbench can't find the loop of this directive; put a plain `for` right after it");
    // Collapsed loops that aren't a rectangle, or come after the third, run within each iteration.
    for (; rank < 3 && rank < collapsed(directive) && ob_loop_in(body) &&
           is_rectangular(ob_loop_in(body), axes, rank);
         rank++) {
        axes[rank] = ob_count_loop(program, ob_loop_in(body), before);
        body = axes[rank].body;
    }
    stage->stage->rank = rank;
    list_loop_variables(body, collapsed(directive) - rank, &listed);
    body = enclosed(body);
    flatten_directives(program, body, &listed);
    ob_node *counters = ob_leaf(ST_BLOCK, &ob_void, where);
    for (int i = 0; i < rank; i++) {
        const ob_axis *axis = &axes[i];
        ob_variable *index = stage->stage->indices[i] = ob_make_variable(program, "index", &ob_long, where);
        ob_variable *own = ob_privatise(program, counters, body, axis->variable, false);
        arrlast(counters->kids) = ob_declare(own, ob_value_at(axis, ob_reference(index, where)));
        arrput(stage->kids, axis->count);
        OB_EACH_OF(each, listed)
            if (each.variable == axis->variable && each.clause == CL_LASTPRIVATE)
                arrput(after->kids, ob_assign(ob_reference(axis->variable, where),
                                              ob_value_at(axis, ob_clone(axis->count))));
        ob_node *at_end =
            ob_binary("==", &ob_int,
                      ob_binary("+", &ob_long, ob_reference(index, where), ob_integer(1, &ob_long, where)),
                      ob_clone(axis->count));
        last = last ? ob_binary("&&", &ob_int, last, at_end) : at_end;
    }
    ob_complete_clauses(region, directive, body, &listed);
    stage->kids[0] = counters;
    arrput(counters->kids, body);
    ob_apply_clauses(program, stage, listed, before, last);
    hoist_array_sizes(stage, before);
    arrput(before->kids, stage);
    if (after->kids)
        arrput(before->kids, after);
    ob_replace(directive, before);
}

// A thread's `T *p = malloc(bytes)` is as good as an array, which a loop can give to each iteration.
static void make_array_of(ob_program *program, ob_node *declaration, ob_node *block, ob_node *region) {
    ob_variable *variable = declaration->variable;
    const ob_where where = declaration->where;
    const ob_node *allocation = ob_uncast(declaration->kids[0]);
    const ob_type *element = variable->type->element;
    ob_node *bytes = ob_keep(program, block, "bytes", ob_convert(&ob_long, allocation->kids[0]));
    ob_type *type = ob_new(sizeof *type);
    *type = (ob_type){TY_ARRAY, 0, element,
                      ob_binary("/", &ob_long, bytes, ob_integer(element->bytes, &ob_long, where))};
    variable->type = type;
    arrput(block->kids, ob_declare(variable, NULL));
    OB_EACH_NODE(node, region) {
        if (node->kind == EX_VARIABLE && node->variable == variable)
            node->type = type;
        if (node->kind == EX_LIBRARY && node->library == LIB_FREE && ob_root_of(node->kids[0]) == variable)
            ob_replace(node, ob_convert(&ob_void, ob_integer(0, &ob_int, where)));
    }
    ob_node *zero = ob_make(EX_LIBRARY, ob_pointer_to(&ob_void), where, ob_reference(variable, where),
                            ob_integer(0, &ob_int, where), ob_clone(bytes));
    zero->library = LIB_SET;
    zero->text = "memset";
    if (allocation->kids[1]->integer)
        arrput(block->kids, zero);
}

static void make_arrays(ob_program *program, ob_node *region) {
    ob_node **statements = region->kind == ST_BLOCK ? region->kids : NULL;
    if (statements)
        region->kids = NULL;
    ob_node *rest = ob_make_node(ST_BLOCK, &ob_void, region->where, arrlenu(statements), statements);
    OB_EACH_OF(statement, statements) {
        const ob_node *value = statement->kind == ST_DECLARE ? ob_uncast(statement->kids[0]) : NULL;
        const ob_type *element = value ? statement->variable->type->element : NULL;
        if (element && value->kind == EX_LIBRARY && value->library == LIB_ALLOCATE &&
            element->kind != TY_VOID && element->bytes && ob_uses(rest, statement->variable) == USE_READ)
            make_array_of(program, statement, region, rest);
        else
            arrput(region->kids, statement);
    }
}

static void resolve(ob_program *program, ob_node *node, const ob_region *region, bool by_all);

static void resolve_region(ob_program *program, ob_node *directive) {
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, directive->where), *body = directive->kids[0];
    ob_region region = {block};
    OB_EACH_OF(listed, ob_listed_in(directive))
        if (listed.clause == CL_REDUCTION)
            arrput(region.reductions, listed);
        else
            (void)ob_privatise(program, block, body, listed.variable, listed.clause == CL_FIRSTPRIVATE);
    make_arrays(program, body);
    arrput(block->kids, body);
    resolve(program, block, &region, !(directive->directive->constructs & OMP_SINGLE));
    ob_replace(directive, block);
}

static void check_redundant(const ob_node *node, const ob_region *region) {
    const bool updates = node->kind == EX_INCREMENT || (node->kind == EX_ASSIGN && *node->text);
    const ob_variable *variable =
        updates && node->kids[0]->kind == EX_VARIABLE ? node->kids[0]->variable : NULL;
    if (variable && !ob_declares(region->body, variable) && !ob_find_listed(region->reductions, variable))
        ob_blame(node->where,
                 "every thread of the parallel region changes `%s` here, which is a race; make it "
                 "private, or change it under `single`",
                 variable->name);
    if (node->kind == EX_LIBRARY && node->library == LIB_ALLOCATE)
        node->variable->per_thread = true;
}

// `by_all` says that every thread of a region runs this.
static void resolve(ob_program *program, ob_node *node, const ob_region *region, bool by_all) {
    const unsigned constructs = node->kind == ST_DIRECTIVE ? node->directive->constructs : 0;
    if (constructs & OMP_FOR) {
        resolve_loop(program, node, constructs & OMP_PARALLEL ? &(ob_region){0} : region);
        return;
    }
    if (constructs & OMP_PARALLEL) {
        resolve_region(program, node);
        return;
    }
    if (by_all)
        check_redundant(node, region);
    OB_EACH_OF(kid, node->kids)
        if (kid)
            resolve(program, kid, region, by_all && !(constructs & (OMP_SINGLE | OMP_ATOMIC)));
    if (constructs)
        replace_by_statement(program, node);
}

void ob_resolve_directives(ob_program *program, ob_routine *routine) {
    resolve(program, routine->body, &(ob_region){routine->body, .orphaned = true}, false);
}
