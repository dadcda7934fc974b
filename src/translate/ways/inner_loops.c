// Parallelism from the loops within a stage's body.
//
// When several threads of a GPU take an iteration, they all run the body alike, each on variables of its own,
// and only the first changes memory. They share out each inner loop whose iterations are independent but for
// reductions, and then combine their parts of those.
//
// A loop that walks down columns wants neighbouring iterations abreast, so that neighbouring threads load
// neighbouring elements. Those iterations wait at the same barriers, so they must reach them alike. Where the
// range ends short of a crew, the spare threads repeat its last iteration, but change no memory.
#include "translate/ways/ways.h"

enum { MOST_REDUCED = 16 };

typedef struct sharer {
    ob_draft draft;
    ob_program *program;
    ob_node *stage;
    int threads, abreast;
    ob_variable *lane;
    ob_node *is_real; // NULL if every iteration is
    ob_node **shared; // the loops, as they were
    bool refused;
} sharer;

static bool only_reduces(const ob_program *program, ob_node *loop, ob_node *stage) {
    ob_operator operation = OP_SUM;
    OB_EACH_OF(variable, ob_carried_by(loop, stage))
        if (!ob_is_reorderable(program, loop, variable, &operation) ||
            variable->type->bytes > MOST_REDUCED * ob_flat(variable->type)->bytes)
            return false;
    return true;
}

static bool is_own(const sharer *s, ob_variable *const *homes) {
    for (ptrdiff_t i = 0; i < arrlen(homes); i++)
        if (!ob_declares(s->stage->kids[0], homes[i]))
            return false;
    return true;
}

// The place's address in the loop's iteration `number`.
static ob_node *address_at(const ob_node *place, const ob_axis *axis, int number) {
    ob_node *address = ob_make(EX_ADDRESS, ob_pointer_to(place->type), place->where, ob_clone(place));
    ob_substitute(address, axis->variable, ob_value_at(axis, ob_integer(number, &ob_long, place->where)));
    return address;
}

// False if the iterations may depend on each other through memory. Otherwise `tests` gets what must hold
// when the loop starts.
static bool list_tests(const sharer *s, ob_node *loop, const ob_axis *axis, ob_node ***tests) {
    const ob_touch *accesses = ob_accesses_in(loop), *end = accesses ? accesses + arrlen(accesses) : NULL;
    for (const ob_touch *a = accesses; a != end; a++)
        for (const ob_touch *b = accesses; a->writes && !is_own(s, a->homes) && b != end; b++) {
            if (!ob_may_overlap(a, b) || ob_stay_within_iteration(a, b, loop))
                continue;
            if (!ob_is_strided(a->place, loop) || !ob_is_strided(b->place, loop) ||
                !ob_mentions(a->place, axis->variable))
                return false;
            ob_node *test = ob_macro("OB_NEVER_MEET", &ob_int, loop->where);
            for (int i = 0; i < 4; i++)
                arrput(test->kids, address_at((i < 2 ? a : b)->place, axis, i % 2));
            arrput(test->kids, ob_clone(axis->count));
            // Working out an address must itself load nothing, since the loop might never have done so.
            OB_EACH_NODE(node, test)
                if (node->kind == EX_DEREF && ob_use_of(node) != USE_ADDRESS)
                    return false;
            arrput(*tests, test);
        }
    return true;
}

enum { CHANGES_OWN = 1, CHANGES_SHARED = 2 };

// A total counts as shared, since the stage adds up those of all the threads.
static unsigned changes_of(const sharer *s, ob_node *root) {
    unsigned changes = root->kind == ST_DECLARE ? CHANGES_OWN : 0;
    OB_EACH_NODE(node, root) {
        if (node->kind == EX_VARIABLE && ob_is_total(s->stage, node->variable))
            changes |= CHANGES_SHARED;
        else if (node->kind == EX_CALL && ob_has_effects(node))
            changes |= CHANGES_OWN | CHANGES_SHARED;
        else if ((node->kind == EX_VARIABLE || node->kind == EX_DEREF) && ob_use_of(node) & USE_WRITE)
            OB_EACH_OF(home, ob_homes_of(node))
                changes |= ob_declares(s->stage->kids[0], home) ? CHANGES_OWN : CHANGES_SHARED;
    }
    return changes;
}

static ob_node *crew_size(const sharer *s) {
    return ob_integer((int64_t)s->threads * s->abreast, &ob_int, s->stage->where);
}

// Appends what starts, or what combines, the parts of each number that the loop reduces.
static void for_each_part(const sharer *s, ob_node *loop, bool starts, ob_node *block) {
    const ob_where where = loop->where;
    OB_EACH_OF(variable, ob_carried_by(loop, s->stage)) {
        const ob_type *type = ob_flat(variable->type);
        ob_operator operation = OP_SUM;
        (void)ob_only_updates(loop, variable, &operation, NULL);
        for (int64_t i = 0; i < variable->type->bytes / type->bytes; i++) {
            ob_node *place = ob_reference(variable, where);
            if (variable->type->kind == TY_ARRAY)
                place = ob_make(EX_DEREF, type, where,
                                ob_make(EX_OFFSET, ob_pointer_to(type), where, place,
                                        ob_integer(i, &ob_int, where), NULL, NULL));
            ob_node *use = ob_macro_of(starts ? "OB_START_PART" : "OB_COMBINE_PARTS", &ob_void,
                                       ob_word(ob_operator_macro(operation), where), place);
            arrput(use->kids, starts ? ob_reference(s->lane, where) : crew_size(s));
            if (!starts)
                arrput(use->kids, ob_integer(s->abreast, &ob_int, where));
            arrput(block->kids, use);
        }
    }
}

static ob_node *meet(const sharer *s) {
    return ob_macro_of("ob_crew_barrier", &ob_void, crew_size(s), NULL);
}

static ob_node *is_first(const sharer *s) {
    const ob_where where = s->stage->where;
    return ob_binary("==", &ob_int, ob_reference(s->lane, where), ob_integer(0, &ob_int, where));
}

static ob_node *if_real(const sharer *s, ob_node *statement) {
    return s->is_real ? ob_make(ST_IF, &ob_void, statement->where, ob_clone(s->is_real), statement, NULL)
                      : statement;
}

// A thread's iterations of the loop, several at a time, with the loads of all before the rest of any.
static ob_node *own_iterations(const sharer *s, const ob_axis *axis) {
    const ob_where where = axis->body->where;
    ob_variable *number = ob_make_variable(s->program, "number", &ob_long, where),
                *turn = ob_make_variable(s->program, "turn", &ob_int, where);
    ob_node *threads = ob_macro_of("OB_TOGETHER", &ob_long, ob_integer(s->threads, &ob_long, where), NULL);
    ob_node *body = ob_make(ST_BLOCK, &ob_void, where,
                            ob_declare(axis->variable, ob_value_at(axis, ob_reference(number, where))),
                            ob_clone(axis->body));
    bool passed_store = false;
    const int loads = ob_hoist_loads(s->draft, body, 1, &passed_store);
    const int at_once = loads <= 3 ? 8 : 4;
    if (!loads)
        return ob_counting_loop(number, ob_reference(s->lane, where), ob_clone(axis->count), threads, body,
                                "OB_UNROLL_ON_GPU_BY(4)");
    ob_node *own = ob_binary("+", &ob_long, ob_reference(number, where),
                             ob_times(ob_convert(&ob_long, ob_reference(turn, where)), ob_clone(threads)));
    ob_node *exists = ob_binary("<", &ob_int, ob_clone(own), ob_clone(axis->count)),
            *all = ob_leaf(ST_BLOCK, &ob_void, where);
    ob_node *loading =
        ob_make(ST_BLOCK, &ob_void, where,
                ob_declare(axis->variable,
                           ob_value_at(axis, ob_make(EX_CONDITIONAL, &ob_long, where, ob_clone(exists),
                                                     ob_clone(own), ob_reference(number, where)))));
    body->kids[0] = ob_declare(axis->variable, ob_value_at(axis, own));
    for (int i = 1; i <= loads; i++) {
        ob_variable *loaded = body->kids[i]->variable;
        ob_variable *array = ob_make_array(s->program, ob_string("all_%s", loaded->name), loaded->type,
                                           ob_integer(at_once, &ob_long, where));
        arrput(all->kids, ob_declare(array, NULL));
        arrput(loading->kids, body->kids[i]);
        arrput(loading->kids,
               ob_assign(ob_element(array, ob_reference(turn, where)), ob_reference(loaded, where)));
        body->kids[i] = ob_declare(loaded, ob_element(array, ob_reference(turn, where)));
    }
    ob_node *const parts[] = {loading, ob_make(ST_IF, &ob_void, where, exists, body, NULL)};
    for (int i = 0; i < 2; i++)
        arrput(all->kids,
               ob_counting_loop(turn, ob_integer(0, &ob_int, where), ob_integer(at_once, &ob_int, where),
                                ob_integer(1, &ob_int, where), parts[i], "OB_UNROLL_ON_GPU"));
    arrins(all->kids, (size_t)loads + 1, ob_macro("ob_end_of_loads", &ob_void, where));
    return ob_counting_loop(number, ob_reference(s->lane, where), ob_clone(axis->count),
                            ob_times(threads, ob_integer(at_once, &ob_long, where)), all, "");
}

// Where a test fails, the first thread runs the loop alone.
static bool share(sharer *s, ob_node *loop) {
    const ob_where where = loop->where;
    if (!ob_is_counted(loop) || ob_is_short(loop) || !only_reduces(s->program, loop, s->stage))
        return false;
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, where), *copy = ob_clone(loop), **tests = NULL,
            *passes = NULL;
    const ob_axis axis = ob_count_loop(s->program, ob_clone(loop), block);
    if (!list_tests(s, loop, &axis, &tests))
        return false;
    OB_EACH_OF(test, tests)
        passes = ob_both(passes, test);
    ob_node *work = own_iterations(s, &axis);
    if (passes)
        work = ob_make(ST_IF, &ob_void, where, passes, work,
                       ob_make(ST_IF, &ob_void, where, is_first(s), ob_clone(loop), NULL));
    const bool stores = changes_of(s, loop) & CHANGES_SHARED;
    s->refused |= s->is_real && stores && ob_carried_by(loop, s->stage);
    for_each_part(s, loop, true, block);
    arrput(block->kids, meet(s));
    arrput(block->kids, stores ? if_real(s, work) : work);
    arrput(block->kids, meet(s));
    for_each_part(s, loop, false, block);
    arrput(s->shared, copy);
    ob_replace(loop, block);
    return true;
}

static void give_to_first(const sharer *s, ob_node *statement) {
    ob_node *own = ob_make(ST_IF, &ob_void, statement->where, is_first(s), ob_clone(statement), NULL);
    ob_replace(statement, ob_make(ST_BLOCK, &ob_void, statement->where, meet(s), if_real(s, own), meet(s)));
}

// Whether all iterations take the same path through the statement's own test or loop.
static bool goes_alike(const sharer *s, ob_node *node) {
    return node->kind == ST_BLOCK || (node->kind == ST_IF && ob_is_known_before(node->kids[0], s->stage)) ||
           (ob_is_counted(node) && !ob_contains(node, ST_CONTINUE) &&
            ob_is_known_before(node->kids[0]->kids[0], s->stage) &&
            ob_is_known_before(node->kids[1]->kids[1], s->stage));
}

// Returns whether the statement now has a barrier.
static bool rewrite(sharer *s, ob_node *node) {
    const bool jumps = ob_contains(node, ST_BREAK) || ob_contains(node, ST_CONTINUE);
    if (share(s, node))
        return true;
    if (changes_of(s, node) == CHANGES_SHARED && !jumps && !ob_contains(node, ST_FOR) &&
        !ob_contains(node, ST_DECLARE)) {
        give_to_first(s, node);
        return true;
    }
    if (node->kind < ST_BLOCK || node->kind == ST_DECLARE) {
        s->refused |= (changes_of(s, node) & CHANGES_SHARED) != 0;
        return false;
    }
    const bool alike = goes_alike(s, node);
    bool waits = false;
    for (ptrdiff_t i = 0; i < arrlen(node->kids); i++) {
        if (node->kids[i] && ob_holds_statement(node, i))
            waits |= rewrite(s, node->kids[i]);
        else if (node->kids[i])
            s->refused |= (changes_of(s, node->kids[i]) & CHANGES_SHARED) != 0;
    }
    s->refused |= waits && !alike && s->abreast > 1;
    return waits;
}

static void allow_reordering(ob_node *loop, ob_node *stage) {
    OB_EACH_OF(variable, ob_carried_by(loop, stage))
        ob_allow_reordering(loop, variable);
}

// Makes the last dimension count crews. Appends to `head` what finds the thread's iteration.
static void go_abreast(sharer *s, ob_node *position, ob_node *head) {
    const ob_where where = head->where;
    const int last = s->stage->stage->rank - 1;
    ob_variable **index = &s->stage->stage->indices[last], *iteration = *index;
    ob_node **count = &s->stage->kids[1 + last], *iterations = *count,
            *abreast = ob_integer(s->abreast, &ob_long, where);
    *count = ob_keep(s->program, s->draft.before, "crews",
                     ob_macro_of("ob_pieces", &ob_long, ob_clone(iterations), ob_clone(abreast)));
    *index = ob_make_variable(s->program, "crew", &ob_long, where);
    ob_node *own = ob_binary("+", &ob_long, ob_times(ob_reference(*index, where), abreast),
                             ob_binary("&", &ob_long, position, ob_integer(s->abreast - 1, &ob_long, where)));
    own = ob_keep(s->program, head, "own", own);
    s->is_real = ob_binary("<", &ob_int, own, ob_clone(iterations));
    ob_node *kept =
        ob_macro_of("ob_min", &ob_long, ob_clone(own),
                    ob_binary("-", &ob_long, ob_clone(iterations), ob_integer(1, &ob_long, where)));
    ob_substitute(s->stage->kids[0], iteration, kept);
}

// The crew's threads are one more dimension.
bool ob_share_among_crew(ob_draft draft, int threads, int abreast) {
    ob_node *stage = draft.stage;
    const ob_where where = stage->where;
    sharer s = {draft,   draft.program, stage,
                threads, abreast,       ob_make_variable(draft.program, "lane", &ob_long, where)};
    ob_variable *position =
        abreast > 1 ? ob_make_variable(draft.program, "position", &ob_long, where) : s.lane;
    ob_node *head = ob_leaf(ST_BLOCK, &ob_void, where);
    if (stage->stage->rank == 3)
        return false;
    if (abreast > 1) {
        ob_node *lane = ob_binary(">>", &ob_long, ob_reference(position, where),
                                  ob_integer(__builtin_ctz((unsigned)abreast), &ob_int, where));
        arrput(head->kids, ob_declare(s.lane, lane));
        go_abreast(&s, ob_reference(position, where), head);
    }
    (void)rewrite(&s, stage->kids[0]);
    if (s.refused || !s.shared)
        return false;
    OB_EACH_OF(loop, s.shared)
        allow_reordering(loop, stage);
    arrput(head->kids,
           ob_make(ST_IF, &ob_void, where, ob_macro_of("OB_TAKES_PART", &ob_int, is_first(&s), NULL),
                   stage->kids[0], NULL));
    stage->kids[0] = head;
    ob_add_dimension(stage, position, ob_convert(&ob_long, crew_size(&s)));
    return true;
}

// The hint lets the compiler reorder reductions. It still proves or tests for itself that memory allows
// vectors.
bool ob_vectorise_sums(ob_draft draft) {
    bool any = false;
    OB_EACH_NODE(loop, draft.stage->kids[0]) {
        if (!ob_is_counted(loop) || ob_is_short(loop) || ob_has_long_loop(loop->kids[3]) ||
            !ob_carried_by(loop, draft.stage) || !only_reduces(draft.program, loop, draft.stage))
            continue;
        allow_reordering(loop, draft.stage);
        loop->text = "OB_SUMS_IN_VECTORS";
        any = true;
    }
    return any;
}
