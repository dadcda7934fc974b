// Makes one loop of neighbouring parallel loops over the same range, so that their arrays go through memory
// once and a launch is saved. That is right if an iteration of a later loop needs only the same iteration of
// the earlier ones. The loops stay as well, for `plain` and the probes: both forms become the branches of an
// ST_IF that `fuses`.
#include "translate/ways/ways.h"

enum { MOST_FUSED_VARIABLES = 24, MOST_FUSED_TOTALS = 8, MOST_RESOLVED_NODES = 200 };

// Statements that have been brought to the form: serial code, one stage, serial code.
typedef struct run {
    ob_program *program;
    ob_node *before, *stage, *after;
    const char *sites; // of the loops in it
    int loops;
} run;

static bool has_stage(ob_node *root) {
    OB_EACH_NODE(node, root)
        if (node->kind == ST_STAGE || (node->kind == EX_CALL && has_stage(node->routine->body)))
            return true;
    return false;
}

static bool launches(const ob_routine *routine) {
    return has_stage(routine->body);
}

static void append_flat(ob_node *node, ob_node *block) {
    if (node->kind != ST_BLOCK)
        arrput(block->kids, node);
    OB_EACH_OF(kid, node->kind == ST_BLOCK ? node->kids : NULL)
        append_flat(kid, block);
}

// What a declaration does, once the variable has been declared before both branches.
static ob_node *as_assignment(const ob_node *statement) {
    if (statement->kind != ST_DECLARE)
        return ob_clone(statement);
    return statement->kids[0]
               ? ob_assign(ob_reference(statement->variable, statement->where), ob_clone(statement->kids[0]))
               : ob_leaf(ST_BLOCK, &ob_void, statement->where);
}

// Without a stage, all of it is `after`. False if it has another form.
static bool expand(ob_program *program, const ob_node *statement, run *r) {
    const ob_where where = statement->where;
    if (statement->kind == ST_DECLARE && (statement->kids[1] || statement->variable->in_memory))
        return false;
    ob_node *copy = ob_make(ST_BLOCK, &ob_void, where, as_assignment(statement)),
            *flat = ob_leaf(ST_BLOCK, &ob_void, where);
    if (statement->kind < ST_BLOCK || statement->kind == ST_DECLARE)
        ob_inline_calls(program, copy, launches);
    append_flat(copy, flat);
    *r = (run){program, ob_leaf(ST_BLOCK, &ob_void, where), NULL, ob_leaf(ST_BLOCK, &ob_void, where)};
    OB_EACH_OF(each, flat->kids) {
        if (each->kind == ST_STAGE && !r->stage && !each->stage->sections && ob_rewritable_nodes(each)) {
            *r = (run){program, r->after, each, r->before, ob_site(each->where), 1};
            each->stage = ob_copy_stage(each->stage);
            ob_tidy_variables((ob_draft){program, NULL, each});
        } else if (has_stage(each) || ob_contains(each, ST_SERIAL) || ob_contains(each, ST_LABEL) ||
                   ob_contains(each, ST_CASE) || ob_needs_scratch(each)) {
            return false;
        } else {
            arrput(r->after->kids, each);
        }
    }
    return true;
}

// The value with the temporaries of `block` written out.
static ob_node *resolved(const ob_node *value, ob_node *block) {
    ob_node *copy = ob_make(ST_BLOCK, &ob_void, value->where, ob_clone(value));
    for (ptrdiff_t i = arrlen(block->kids) - 1; i >= 0; i--) {
        const ob_node *each = block->kids[i];
        if (each->kind == ST_DECLARE && each->kids[0] &&
            !(ob_uses(block, each->variable) & (USE_WRITE | USE_ADDRESS)))
            ob_substitute(copy, each->variable, each->kids[0]);
        if (arrlen(ob_list_nodes(copy)) > MOST_RESOLVED_NODES)
            return NULL;
    }
    return copy->kids[0];
}

static bool are_equal(const ob_node *a, const ob_node *b, ob_node *block) {
    ob_node *first = resolved(a, block);
    return first && !ob_contains(first, EX_DEREF) && !ob_contains(first, EX_CALL) &&
           ob_alike(first, resolved(b, block));
}

// Whether serial code can run before the run's stage instead of after it.
static bool can_precede(const run *r, ob_node *statement) {
    OB_EACH_NODE(node, statement) {
        const ob_variable *variable = node->kind == EX_VARIABLE ? node->variable : NULL;
        if ((node->kind >= ST_BLOCK && node->kind != ST_DECLARE) || node->kind == EX_DEREF ||
            node->kind == EX_CALL || (node->kind == EX_LIBRARY && node->library >= LIB_ALLOCATE))
            return false;
        if (variable && (variable->in_memory || ob_uses(r->stage, variable) & USE_WRITE ||
                         (ob_use_of(node) != USE_READ &&
                          (ob_mentions(r->stage, variable) || ob_mentions(r->before, variable)))))
            return false;
    }
    return true;
}

// A store that every iteration makes, at an address that goes by all the loop's variables and by nothing else
// that changes, is to an element of the iteration's own. The directive says so.
static bool stores_own_element(ob_node *stage, const ob_node *place) {
    ob_node *body = stage->kids[0], *address = place->kind == EX_DEREF ? place->kids[0] : NULL;
    bool always = false;
    OB_EACH_OF(statement, body->kids)
        for (ob_node *link = statement; link->kind == EX_ASSIGN; link = link->kids[1])
            always |= ob_alike(link->kids[0], place);
    if (!always || !address || ob_contains(address, EX_DEREF) || ob_contains(address, EX_CALL))
        return false;
    int counters = 0;
    OB_EACH_OF(variable, ob_free_variables(address)) {
        bool counts = false;
        for (int i = 0; i < stage->stage->rank; i++)
            counts |= body->kids[i]->variable == variable;
        counters += counts;
        if (!counts && ob_declares(body, variable))
            return false;
    }
    return counters == stage->stage->rank;
}

static bool meet_only_within_iterations(ob_node *first, ob_node *second) {
    OB_EACH_OF(a, ob_accesses_in(first->kids[0]))
        OB_EACH_OF(b, ob_accesses_in(second->kids[0]))
            if ((a.writes || b.writes) && ob_may_overlap(&a, &b) &&
                !(a.place && ob_alike(a.place, b.place) &&
                  stores_own_element(a.writes ? first : second, a.place)))
                return false;
    return true;
}

// Two bodies with inner loops may want different mappings, and one that is a loop alone is better collapsed.
static bool suit_each_other(ob_program *program, ob_node *first, ob_node *second) {
    int with_loops = 0;
    for (int i = 0; i < 2; i++) {
        ob_node *stage = i ? second : first;
        with_loops += ob_has_long_loop(stage->kids[0]);
        if (ob_collapse_loops(
                ob_copy_draft((ob_draft){program, ob_leaf(ST_BLOCK, &ob_void, stage->where), stage})))
            return false;
    }
    return with_loops < 2 &&
           arrlen(first->stage->totals) + arrlen(second->stage->totals) <= MOST_FUSED_TOTALS &&
           arrlen(ob_captured_by(first)) + arrlen(ob_captured_by(second)) <= MOST_FUSED_VARIABLES;
}

// Gives the second stage the first one's variables, if they go through the same values.
static bool share_counters(const run *r, ob_node *second) {
    ob_node *first = r->stage;
    if (first->stage->rank != second->stage->rank)
        return false;
    for (int i = 0; i < first->stage->rank; i++) {
        const ob_node *own = first->kids[0]->kids[i], *other = second->kids[0]->kids[i];
        ob_substitute(second->kids[0], second->stage->indices[i],
                      ob_reference(first->stage->indices[i], first->where));
        if (!are_equal(first->kids[1 + i], second->kids[1 + i], r->before) ||
            !are_equal(own->kids[0], other->kids[0], r->before) ||
            (ob_uses(first, own->variable) | ob_uses(second, other->variable)) & (USE_WRITE | USE_ADDRESS))
            return false;
        ob_substitute(second->kids[0], other->variable, ob_reference(own->variable, first->where));
        second->kids[0]->kids[i] = ob_clone(own);
    }
    return true;
}

// Leaves the run in no useful state if it returns false.
static bool extend(run *r, const run *next) {
    OB_EACH_OF(statement, (next->stage ? next->before : next->after)->kids)
        arrput(r->after->kids, statement);
    if (!next->stage)
        return true;
    OB_EACH_OF(statement, r->after->kids) {
        if (!can_precede(r, statement))
            return false;
        arrput(r->before->kids, statement);
    }
    ob_node *first = r->stage, *second = next->stage;
    OB_EACH_OF(variable, ob_free_variables(second))
        if (ob_uses(first, variable) & USE_WRITE ||
            (ob_uses(second, variable) & USE_WRITE && ob_mentions(first, variable)))
            return false;
    if (!suit_each_other(r->program, first, second) || !share_counters(r, second) ||
        !meet_only_within_iterations(first, second))
        return false;
    for (ptrdiff_t i = second->stage->rank; i < arrlen(second->kids[0]->kids); i++)
        arrput(first->kids[0]->kids, second->kids[0]->kids[i]);
    for (ptrdiff_t i = 0; i < arrlen(second->stage->totals); i++) {
        arrput(first->stage->totals, second->stage->totals[i]);
        arrput(first->kids, second->kids[1 + second->stage->rank + i]);
    }
    *r = (run){r->program,  r->before, first, next->after, ob_string("%s, %s", r->sites, next->sites),
               r->loops + 1};
    return ob_rewritable_nodes(first) > 0;
}

static run copy_of(const run *r) {
    const ob_draft copy = ob_copy_draft((ob_draft){r->program, r->before, r->stage});
    return (run){r->program, copy.before, copy.stage, ob_clone(r->after), r->sites, r->loops};
}

// Replaces `count` of the block's statements. Returns how many stand for them.
static ptrdiff_t offer(const run *r, ob_node *block, ptrdiff_t first, ptrdiff_t count) {
    const ob_where where = r->stage->where;
    ob_node *fused = r->before, *apart = ob_leaf(ST_BLOCK, &ob_void, where);
    ptrdiff_t kept = 0;
    r->stage->stage->number = (int)arrlen(r->program->stages);
    r->stage->stage->fuses = r->sites;
    ob_forward_stores((ob_draft){r->program, NULL, r->stage});
    arrput(r->program->stages, r->stage);
    arrput(fused->kids, r->stage);
    append_flat(r->after, fused);
    for (ptrdiff_t i = 0; i < count; i++) {
        ob_node *statement = block->kids[first + kept];
        arrput(apart->kids, statement->kind == ST_DECLARE ? as_assignment(statement) : statement);
        if (statement->kind == ST_DECLARE)
            statement->kids[0] = NULL, kept++;
        else
            arrdel(block->kids, (size_t)(first + kept));
    }
    ob_node *both = ob_make(ST_IF, &ob_void, where, ob_word("ob_this_call->fuses", where), fused, apart);
    both->fuses = true;
    arrins(block->kids, (size_t)(first + kept), both);
    return kept + 1;
}

static void fuse_below(ob_program *program, ob_node *node) {
    for (ptrdiff_t i = 0; !node->stage && i < arrlen(node->kids); i++) {
        run best = {0}, growing, next;
        ptrdiff_t count = 0;
        if (!node->kids[i] || !has_stage(node->kids[i]) || (node->fuses && i == 2))
            continue;
        if (node->kind == ST_BLOCK && arrlen(program->stages) < OB_MOST_LOOPS &&
            expand(program, node->kids[i], &growing) && growing.stage)
            for (ptrdiff_t k = i + 1;
                 k < arrlen(node->kids) && expand(program, node->kids[k], &next) && extend(&growing, &next);
                 k++)
                if (next.stage)
                    best = copy_of(&growing), count = k + 1 - i;
        if (count)
            i += offer(&best, node, i, count) - 1;
        else
            fuse_below(program, node->kids[i]);
    }
}

static void mark_tuned(const ob_node *node) {
    if (node->kind == ST_STAGE)
        node->stage->is_absorbed = false;
    if (node->kind == EX_CALL)
        mark_tuned(node->routine->body);
    for (ptrdiff_t i = 0; i < arrlen(node->kids) - node->fuses; i++)
        if (node->kids[i])
            mark_tuned(node->kids[i]);
}

// Callers come first, so that they find their helpers as the user wrote them.
void ob_fuse_loops(ob_program *program) {
    for (ptrdiff_t i = arrlen(program->routines) - 1; i >= 0; i--)
        if (program->routines[i]->on_host)
            fuse_below(program, program->routines[i]->body);
    OB_EACH_OF(stage, program->stages)
        stage->stage->is_absorbed = stage->stage->is_transposed || arrlast(program->stages)->stage->fuses;
    mark_tuned(program->entry->body);
}
