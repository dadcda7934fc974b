// A serial loop that steps through a matrix's columns, and whose inner loops all walk down a column, uses a
// little of each cache line, and its threads share the lines that they change. So `tuned` runs it on a
// transposed copy, which it makes before the loop and copies back after it. That changes no arithmetic. As in
// fusion.c, the loop stays as well, in the other branch of an ST_IF that `fuses`.
#include "translate/ways/ways.h"

typedef struct matrix {
    ob_program *program;
    const ob_parameter *parameter;
    ob_node *rows, *columns; // how many
    ob_variable *copy;
} matrix;

// The `a[i]` of a place `a[i][j]`, or NULL.
static ob_node *row_of(const matrix *m, const ob_node *place) {
    ob_node *address = place && place->kind == EX_DEREF ? place->kids[0] : NULL;
    ob_node *row = address && address->kind == EX_OFFSET && address->kids[3] ? address->kids[0] : NULL;
    return row && row->kind == EX_OFFSET && row->kids[2] && row->kids[0]->variable == m->parameter->variable
               ? row
               : NULL;
}

// The variable of the innermost loop round the place.
static const ob_variable *fastest_variable(const ob_node *place) {
    for (const ob_node *node = place; node; node = node->parent) {
        if (node->kind == ST_STAGE)
            return node->kids[0]->kids[node->stage->rank - 1]->variable;
        if (node->kind == ST_FOR || node->kind == ST_DO)
            return node->kind == ST_FOR ? ob_loop_variable(node) : NULL;
    }
    return NULL;
}

// The loop must reach the matrix by its two subscripts alone, and end at its end. If each turn kept to its
// own column, the copies would cost more than the loop.
static bool gains(matrix *m, ob_node *loop) {
    const ob_variable *counter = ob_loop_variable(loop);
    bool steps_through = false, visits_others = false;
    OB_EACH_NODE(node, loop)
        if (node->kind == ST_RETURN || node->kind == ST_GOTO || node->kind == ST_LABEL ||
            node->kind == ST_CASE || (node->kind == EX_CALL && node->routine->host_only) ||
            (node->variable == m->parameter->variable &&
             !row_of(m, node->parent->parent ? node->parent->parent->parent : NULL)) ||
            (ob_is_address(node->type) && node->kind == EX_VARIABLE &&
             node->variable != m->parameter->variable && ob_has(ob_targets_of(node), m->parameter->memory)))
            return false;
    OB_EACH_OF(access, ob_accesses_in(loop)) {
        const ob_node *row = row_of(m, access.place);
        if (!ob_has(access.homes, m->parameter->memory))
            continue;
        if (!row)
            return false;
        const ob_variable *fastest = fastest_variable(access.place);
        ob_node *column = access.place->kids[0]->kids[1];
        if (fastest != counter &&
            (!fastest || !ob_mentions(row->kids[1], fastest) || ob_mentions(column, fastest)))
            return false;
        steps_through |= fastest != counter && ob_is_variable(column, counter);
        OB_EACH_OF(variable, ob_free_variables(column))
            visits_others |= variable != counter && ob_declares(loop, variable);
        m->columns = row->kids[2];
    }
    return steps_through && visits_others && ob_is_invariant(m->columns, loop);
}

static ob_node *element_at(ob_variable *pointer, ob_node *major, const ob_node *stride, ob_node *minor) {
    const ob_type *element = ob_flat(pointer->type->element);
    ob_node *index = ob_binary("+", &ob_long, ob_times(ob_convert(&ob_long, major), ob_clone(stride)),
                               ob_convert(&ob_long, minor));
    return ob_make(EX_DEREF, element, major->where,
                   ob_make(EX_OFFSET, ob_pointer_to(element), major->where,
                           ob_reference(pointer, major->where), index, NULL, NULL));
}

static void enter(const matrix *m, ob_node *stage, const char *purpose) {
    stage->stage->number = (int)arrlen(m->program->stages);
    stage->stage->purpose = purpose;
    arrput(m->program->stages, stage);
}

// Neighbouring iterations store neighbouring elements.
static ob_node *copying(const matrix *m, bool back, ob_node *block) {
    const ob_where where = block->where;
    ob_variable *whole = m->parameter->variable, *from = back ? m->copy : whole, *to = back ? whole : m->copy;
    ob_node *counts[2], *counters[2], *body = ob_leaf(ST_BLOCK, &ob_void, where);
    ob_node *stage = ob_make(ST_STAGE, &ob_void, where, body);
    stage->stage = ob_new(sizeof *stage->stage);
    for (int i = 0; i < 2; i++) {
        const bool of_rows = back == (i == 0);
        ob_variable *index = ob_make_variable(m->program, "index", &ob_long, where);
        counts[i] = of_rows ? m->rows : m->columns;
        counters[i] = ob_keep(m->program, body, of_rows ? "row" : "column", ob_reference(index, where));
        counters[i]->variable->is_temporary = false;
        ob_add_dimension(stage, index, ob_clone(counts[i]));
    }
    arrput(body->kids, ob_assign(element_at(to, counters[0], counts[1], counters[1]),
                                 element_at(from, ob_clone(counters[1]), counts[0], ob_clone(counters[0]))));
    enter(m, stage, ob_string(back ? "transposes %s back" : "transposes %s", whole->name));
    return ob_make(ST_BLOCK, &ob_void, where, stage);
}

static ob_node *on_copy(const matrix *m, ob_node *loop) {
    ob_node *copy = ob_clone(loop);
    OB_EACH_NODE(node, copy) {
        const ob_node *row = row_of(m, node);
        if (row)
            ob_replace(node, element_at(m->copy, node->kids[0]->kids[1], m->rows, row->kids[1]));
        if (!node->stage)
            continue;
        node->stage = ob_copy_stage(node->stage);
        if (node->kind == ST_SERIAL)
            node->stage->number = OB_MOST_LOOPS + m->program->serial_count++;
        if (node->kind == ST_STAGE)
            enter(m, node, ob_string("works on a transposed copy of %s", m->parameter->variable->name));
    }
    return copy;
}

static void offer(matrix *m, ob_node *loop) {
    const ob_where where = loop->where;
    const ob_type *element = m->parameter->memory->type;
    const char *name = ob_string("%s_transposed", m->parameter->variable->name);
    ob_variable *memory = ob_make_variable(m->program, name, element, where);
    memory->storage = IN_HEAP, memory->in_memory = memory->written = true;
    m->copy = ob_make_variable(m->program, name, ob_pointer_to(element), where);
    arrput(m->copy->targets, memory);
    ob_node *elements = ob_macro_of("ob_max", &ob_long, ob_times(ob_clone(m->rows), ob_clone(m->columns)),
                                    ob_integer(1, &ob_long, where));
    ob_node *allocation = ob_macro_of("malloc", ob_pointer_to(&ob_void),
                                      ob_times(elements, ob_integer(element->bytes, &ob_long, where)),
                                      ob_integer(0, &ob_int, where));
    ob_node *release = ob_macro_of("free", &ob_void, ob_reference(m->copy, where), NULL);
    allocation->library = LIB_ALLOCATE, allocation->variable = memory, release->library = LIB_FREE;
    ob_node *transposed = ob_make(ST_BLOCK, &ob_void, where, ob_declare(m->copy, allocation));
    arrput(transposed->kids, copying(m, false, transposed));
    arrput(transposed->kids, on_copy(m, loop));
    if (m->parameter->memory->written)
        arrput(transposed->kids, copying(m, true, transposed));
    arrput(transposed->kids, release);
    OB_EACH_NODE(node, loop)
        if (node->kind == ST_STAGE)
            node->stage->is_transposed = true;
    ob_node *own = ob_leaf(ST_BLOCK, &ob_void, where);
    *own = *loop;
    ob_node *both = ob_make(ST_IF, &ob_void, where, ob_word("ob_this_call->fuses", where), transposed,
                            ob_make(ST_BLOCK, &ob_void, where, own));
    both->fuses = true;
    ob_replace(loop, both);
}

// The signature must give the number of rows as a parameter, and neither that nor the pointer may change.
static bool find_rows(matrix *m) {
    const ob_routine *entry = m->program->entry;
    const ob_parameter *array = m->parameter;
    if (arrlen(array->extents) != 2 || !array->extents[0] || !ob_is_number(array->memory->type) ||
        ob_uses(entry->body, array->variable) & (USE_WRITE | USE_ADDRESS))
        return false;
    OB_EACH_OF(size, entry->parameters)
        if (strcmp(size->name, array->extents[0]) == 0 && !size->in_memory &&
            !(ob_uses(entry->body, size) & (USE_WRITE | USE_ADDRESS)))
            m->rows = ob_convert(&ob_long, ob_reference(size, size->where));
    return m->rows;
}

static void transpose_below(ob_program *program, ob_node *node) {
    int stages = 0;
    OB_EACH_NODE(inner, node)
        stages += inner->kind == ST_STAGE;
    if (!stages || node->stage || arrlen(program->stages) + stages + 2 > OB_RESIDENT_LOOPS)
        return;
    if (node->kind != ST_FOR && node->kind != ST_DO) {
        OB_EACH_OF(kid, node->kids)
            if (kid)
                transpose_below(program, kid);
        return;
    }
    for (ptrdiff_t i = 0; node->kind == ST_FOR && ob_loop_variable(node) && i < arrlen(program->signature);
         i++) {
        matrix m = {program, &program->signature[i]};
        if (find_rows(&m) && gains(&m, node))
            offer(&m, node);
    }
}

void ob_transpose_matrices(ob_program *program) {
    transpose_below(program, program->entry->body);
}
