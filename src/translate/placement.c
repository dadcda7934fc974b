// On a GPU the arrays stay in its memory for the whole call. The host runs the control flow and keeps the
// scalars. Serial statements that work on the arrays go to the GPU too, on one thread, and the host fetches
// whatever single element it still needs.
#include "translate/analysis.h"

enum { STACK_BYTES = 1024, HELPER_STACK_BYTES = 16384, STAGE_DATA_BYTES = 3500, MOST_TOTALS = 60 };

bool ob_needs_scratch(const ob_node *node) {
    const ob_type *type = node->kind == ST_DECLARE ? node->variable->type : NULL;
    return type && type->kind == TY_ARRAY && !node->variable->is_shared &&
           (!type->bytes || type->bytes > STACK_BYTES);
}

static bool manages_memory(const ob_node *node) {
    return node->kind == EX_LIBRARY &&
           (node->library == LIB_ALLOCATE || node->library == LIB_FREE || strcmp(node->text, "memmove") == 0);
}

static bool moves_memory(const ob_node *node) {
    return node->kind == EX_LIBRARY && (node->library == LIB_COPY || node->library == LIB_SET);
}

static bool needs_host(const ob_node *node) {
    return node->kind == ST_STAGE || manages_memory(node) || moves_memory(node) || ob_needs_scratch(node) ||
           (node->kind == EX_CALL && node->routine->host_only);
}

// Marks the variables if `forced`, or if one of them is marked: the same code must reach them all.
static bool mark(ob_variable **variables, bool forced) {
    bool grew = false;
    OB_EACH_OF(variable, variables)
        forced |= variable->in_memory;
    OB_EACH_OF(variable, variables) {
        grew |= forced && !variable->in_memory;
        variable->in_memory |= forced;
    }
    arrfree(variables);
    return grew;
}

static bool mark_accesses(const ob_node *node, bool in_kernel) {
    if (node->kind == EX_DEREF)
        return mark(ob_targets_of(node->kids[0]), in_kernel);
    if (!moves_memory(node))
        return false;
    const bool grew = mark(ob_targets_of(node->kids[0]), true);
    return mark(ob_targets_of(node->kids[1]), true) || grew;
}

static void enter_kernel(ob_node *root, bool in_helper) {
    OB_EACH_NODE(node, root) {
        if (manages_memory(node))
            ob_refuse(node->where, "`%s` is called within a parallel loop; %s", node->text,
                      node->library == LIB_COPY
                          ? "use memcpy, or a loop"
                          : "declare an array in the loop instead, as in `double work[n]`");
        if (in_helper && ob_needs_scratch(node) &&
            (!node->variable->type->bytes || node->variable->type->bytes > HELPER_STACK_BYTES))
            ob_refuse(node->where,
                      "`%s` may be too large for a GPU thread's stack; declare it in the parallel "
                      "loop, and pass it to this function",
                      node->variable->name);
        if (node->kind == EX_CALL && !node->routine->in_loops) {
            node->routine->in_loops = true;
            enter_kernel(node->routine->body, true);
        }
        if (node->kind == EX_VARIABLE && node->variable->storage == IN_CONSTANT &&
            ob_use_of(node) & USE_ADDRESS)
            node->variable->in_memory = true;
        (void)mark_accesses(node, true);
    }
}

// A kernel gets copies of the scalars that it reads, and a serial one hands back those that it changes.
static void enter_launch(ob_node *node) {
    ob_node *body = node->kids[0];
    const unsigned by_address = node->kind == ST_STAGE ? USE_ADDRESS | USE_WRITE : USE_ADDRESS;
    int64_t bytes = 0;
    OB_EACH_OF(variable, ob_free_variables(body)) {
        bool is_total = false;
        OB_EACH_OF(total, node->stage->totals)
            is_total |= total.inner == variable;
        variable->in_memory |= !is_total && ob_uses(body, variable) & by_address;
        bytes += variable->in_memory ? 8 : (variable->type->bytes + 7) / 8 * 8;
    }
    if (bytes > STAGE_DATA_BYTES || arrlen(node->stage->totals) > MOST_TOTALS)
        ob_refuse(node->where,
                  "this uses more than %d bytes of variables from outside it, or reduces more than %d; "
                  "put some in an array",
                  STAGE_DATA_BYTES, MOST_TOTALS);
    enter_kernel(body, false);
}

static bool enter_host(ob_node *node) {
    bool grew = false;
    if (node->kind == ST_STAGE || node->kind == ST_SERIAL) {
        enter_launch(node);
        return false;
    }
    if (node->kind == EX_CALL)
        node->routine->on_host = true;
    OB_EACH_OF(kid, node->kids)
        grew |= kid && enter_host(kid);
    return mark_accesses(node, false) || grew;
}

static void mark_memory(ob_program *program) {
    OB_EACH_OF(routine, program->routines)
        routine->on_host = routine == program->entry;
    // The first round marks what kernels reach, so there is always a second.
    for (int round = 0, grew = true; grew || round < 2; round++) {
        grew = false;
        for (ptrdiff_t i = arrlen(program->routines) - 1; i >= 0; i--)
            grew |= program->routines[i]->on_host && enter_host(program->routines[i]->body);
    }
}

// Whether a kernel could run it: nothing in it needs the host, or jumps in or out.
static bool is_movable(const ob_node *node, bool may_break, bool may_continue, bool in_switch) {
    const bool loops = node->kind == ST_FOR || node->kind == ST_DO;
    if (needs_host(node) || node->kind == ST_RETURN || node->kind == ST_GOTO || node->kind == ST_LABEL ||
        (node->kind == ST_BREAK && !may_break) || (node->kind == ST_CONTINUE && !may_continue) ||
        (node->kind == ST_CASE && !in_switch))
        return false;
    OB_EACH_OF(kid, node->kids)
        if (kid && !is_movable(kid, may_break || loops || node->kind == ST_SWITCH, may_continue || loops,
                               in_switch || node->kind == ST_SWITCH))
            return false;
    return true;
}

// Whether it writes the backend's memory, or reads that in a loop. One read costs the host less than a
// launch.
static bool gains_by_moving(ob_node *node, bool in_loop) {
    bool gains = false;
    in_loop |= node->kind == ST_FOR || node->kind == ST_DO;
    if (node->kind == EX_DEREF && (in_loop || ob_use_of(node) & USE_WRITE))
        OB_EACH_OF(home, ob_homes_of(node))
            gains |= home->in_memory && home->storage != IN_CONSTANT;
    if (node->kind == EX_CALL)
        gains |= gains_by_moving(node->routine->body, in_loop);
    OB_EACH_OF(kid, node->kids)
        if (kid && !gains) {
            kid->parent = node;
            gains = gains_by_moving(kid, in_loop);
        }
    return gains;
}

static ob_node *make_serial(ob_program *program, ob_where where) {
    ob_node *serial = ob_make(ST_SERIAL, &ob_void, where, ob_leaf(ST_BLOCK, &ob_void, where));
    serial->stage = ob_new(sizeof *serial->stage);
    serial->stage->number = OB_MOST_LOOPS + program->serial_count++;
    return serial;
}

static void gather_serial_code(ob_program *program, ob_node *node) {
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        ob_node *kid = node->kids[i];
        if (!kid || node->kind == ST_BLOCK || !ob_holds_statement(node, i))
            continue;
        if (kid->kind != ST_BLOCK)
            node->kids[i] = ob_make(ST_BLOCK, &ob_void, kid->where, kid);
        gather_serial_code(program, node->kids[i]);
    }
    if (node->kind != ST_BLOCK)
        return;
    ob_node **statements = node->kids, *open = NULL;
    node->kids = NULL;
    OB_EACH_OF(statement, statements) {
        if (statement->kind == ST_DECLARE || !is_movable(statement, false, false, false) ||
            !gains_by_moving(statement, false)) {
            gather_serial_code(program, statement);
            arrput(node->kids, statement);
            open = NULL;
            continue;
        }
        if (!open) {
            open = make_serial(program, statement->where);
            arrput(node->kids, open);
        }
        arrput(open->kids[0]->kids, statement);
    }
}

void ob_place(ob_program *program) {
    OB_EACH_OF(variable, program->variables)
        variable->in_memory = variable->storage == IN_ARGUMENT || variable->storage == IN_HEAP;
    OB_EACH_OF(routine, program->routines)
        OB_EACH_NODE(node, routine->body) {
            routine->host_only |= needs_host(node);
            if (ob_needs_scratch(node)) // nor is the host's stack without end, and C++ has no such arrays
                node->variable->in_memory = true;
            program->needs_stack |= ob_needs_scratch(node) || (node->stage && node->stage->sections);
        }
    mark_memory(program);
    OB_EACH_OF(routine, program->routines)
        if (routine->on_host)
            gather_serial_code(program, routine->body);
    mark_memory(program);
}

static bool encloses(const ob_node *outer, const ob_node *node) {
    return node && (node == outer || encloses(outer, node->parent));
}

// Whether the routine may still read what serial code leaves in the variable.
// A counter that is declared at the top of the function is dead between the loops that set it.
static bool outlives(const ob_routine *routine, const ob_node *serial, const ob_variable *variable) {
    OB_EACH_NODE(node, routine->body) {
        if (node->kind != EX_VARIABLE || node->variable != variable || ob_use_of(node) == USE_WRITE)
            continue;
        const ob_node *loop = node;
        while (loop && !(loop->kind == ST_FOR && ob_loop_variable(loop) == variable &&
                         !encloses(loop->kids[0], node)))
            loop = loop->parent;
        if (!loop || encloses(loop, serial) || ob_use_of(node) & USE_ADDRESS)
            return true;
    }
    return false;
}

// The tree is only walked, which renews its parents.
static ob_node *code_of(const ob_node *node) {
    return node->stage ? node->kids[0] : (ob_node *)node;
}

ob_variable **ob_captured_by(const ob_node *node) {
    ob_variable **own = NULL, **captured = NULL;
    OB_EACH_NODE(inner, (ob_node *)node) {
        for (int i = 0; inner->stage && i < inner->stage->rank; i++)
            arrput(own, inner->stage->indices[i]);
        OB_EACH_OF(total, inner->stage ? inner->stage->totals : NULL)
            arrput(own, total.inner);
    }
    OB_EACH_OF(variable, ob_free_variables(code_of(node)))
        if (!ob_has(own, variable))
            arrput(captured, variable);
    return captured;
}

ob_variable **ob_returned_by(const ob_routine *routine, const ob_node *node) {
    ob_variable **returned = NULL;
    OB_EACH_OF(variable, node->kind == ST_STAGE ? NULL : ob_captured_by(node))
        if (!variable->in_memory && ob_uses(code_of(node), variable) & USE_WRITE &&
            outlives(routine, node, variable))
            arrput(returned, variable);
    return returned;
}
