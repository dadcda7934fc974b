// Which ways a stage gets, on a CPU and on a GPU.
#include "translate/ways.h"
#include "function/interface/description.h"

// A larger body gains little from these ways, and each costs a compiler its time again.
enum { MOST_NODES = 600, MOST_TUNED_NODES = 3000 };

ob_draft ob_copy_draft(ob_draft draft) {
    ob_node *stage = ob_clone(draft.stage);
    stage->stage = ob_new(sizeof *stage->stage);
    *stage->stage = *draft.stage->stage;
    stage->stage->ways[0] = stage->stage->ways[1] = NULL;
    return (ob_draft){draft.program, ob_clone(draft.before), stage};
}

bool ob_is_total(const ob_node *stage, const ob_variable *variable) {
    OB_EACH_OF(total, stage->stage->totals)
        if (total.inner == variable)
            return true;
    return false;
}

ob_node *ob_macro(const char *name, const ob_type *type, ob_where where) {
    ob_node *node = ob_leaf(EX_LIBRARY, type, where);
    node->text = name;
    return node;
}

ob_node *ob_word(const char *text, ob_where where) {
    ob_node *node = ob_leaf(EX_WORD, &ob_int, where);
    node->text = text;
    return node;
}

ob_node *ob_counting_loop(ob_variable *variable, ob_node *first, ob_node *end, ob_node *step, ob_node *body,
                          const char *hint) {
    const ob_where where = body->where;
    ob_node *advance = ob_assign(ob_reference(variable, where), step);
    advance->text = "+";
    ob_node *loop = ob_make(ST_FOR, &ob_void, where, ob_declare(variable, first),
                            ob_binary("<", &ob_int, ob_reference(variable, where), end), advance, body);
    loop->text = hint;
    return loop;
}

void ob_substitute(ob_node *root, const ob_variable *variable, const ob_node *value) {
    OB_EACH_NODE(node, root)
        if (node->kind == EX_VARIABLE && node->variable == variable)
            ob_replace(node, ob_clone(value));
}

// The rewrites take a body of loops, tests and assignments, which changes no variable outside it but its
// totals, and those only by their operators. Returns its size, or 0.
static int rewritable_nodes(ob_node *stage) {
    ob_node *body = stage->kids[0];
    int count = 0;
    OB_EACH_NODE(node, body) {
        const ob_variable *variable = node->kind == EX_VARIABLE ? node->variable : NULL;
        const bool shared = variable && variable->type->kind != TY_ARRAY && ob_use_of(node) != USE_READ &&
                            !ob_is_total(stage, variable) && !ob_declares(body, variable);
        const ob_variable *atomic = node->kind == EX_ATOMIC ? ob_root_of(node->kids[0]) : NULL;
        if (shared || node->kind == EX_STATEMENTS || node->kind == ST_SWITCH || node->kind == ST_LABEL ||
            node->kind == ST_STAGE || ob_needs_scratch(node) || ++count > MOST_NODES ||
            (node->kind == EX_LIBRARY && node->library >= LIB_ALLOCATE) ||
            (atomic && atomic->type->kind != TY_POINTER && ob_declares(body, atomic)))
            return 0;
        node->original = node;
    }
    OB_EACH_OF(total, stage->stage->totals) {
        ob_operator operation = total.operation;
        if (!ob_only_updates(body, total.inner, &operation, NULL) || operation != total.operation)
            return 0;
    }
    return count;
}

typedef struct lister {
    ob_way **ways;
    ob_draft base;
    const char *words; // of what the base has had done to it, or NULL
    ob_node *condition;
    bool on_gpu;
} lister;

static void add(const lister *l, ob_draft draft, const char *words) {
    if (arrlen(*l->ways) + 1 == OB_MOST_WAYS)
        return;
    draft.stage->stage->way = 1 + (int)arrlen(*l->ways);
    arrput(draft.before->kids, draft.stage);
    words = l->words && words ? ob_string("%s, %s", l->words, words) : words ? words : l->words;
    arrput(*l->ways, ((ob_way){words, l->condition, draft.before}));
}

// With `needs_loop`, only if the block goes through an inner loop together. Returns whether it does.
static bool add_blocks(const lister *l, int rows, int columns, bool needs_loop) {
    const ob_draft draft = ob_copy_draft(l->base);
    bool shares_loop = false;
    if (!ob_make_blocks(draft, (ob_block_shape){rows, columns, l->on_gpu}, &shares_loop))
        return false;
    if (shares_loop || !needs_loop)
        add(l, draft,
            rows > 1 && columns > 1 ? ob_string("a tile of %d×%d iterations at once", rows, columns)
            : rows > 1 || l->on_gpu ? ob_string("%d iterations at once", rows * columns)
                                    : ob_string("%d iterations at once, in vectors", columns));
    return shares_loop;
}

static void list_for_cpu(const lister *l) {
    const ob_draft sums = ob_copy_draft(l->base);
    if (ob_vectorise_sums(sums))
        add(l, sums, "inner sums in vectors");
    else if (l->words)
        add(l, sums, NULL);
    if (!add_blocks(l, 1, 16, true))
        return;
    if (l->base.stage->stage->rank > 1) {
        (void)add_blocks(l, 4, 16, true);
        (void)add_blocks(l, 4, 64, true);
    } else {
        (void)add_blocks(l, 1, 256, true);
        (void)add_blocks(l, 4, 1, true);
    }
}

// Each team reduces arrays in a copy of its own, if they fit in its memory.
static void add_team_copies(lister *l) {
    const ob_node *stage = l->base.stage;
    const ptrdiff_t first = 1 + stage->stage->rank + arrlen(stage->stage->totals);
    ob_node *bytes = ob_integer(0, &ob_long, stage->where);
    for (ptrdiff_t i = first; i < arrlen(stage->kids); i += 2) {
        ob_node *own = ob_macro("OB_TEAM_COPY_BYTES", &ob_long, stage->where);
        arrput(own->kids, ob_integer(stage->kids[i]->type->element->bytes, &ob_long, stage->where));
        arrput(own->kids, ob_clone(stage->kids[i + 1]));
        bytes = ob_binary("+", &ob_long, bytes, own);
    }
    l->condition = ob_binary("<=", &ob_int, bytes, ob_word("OB_STAGE_TEAM_BYTES", stage->where));
    l->base.stage->stage->team_copies = true;
    l->words = ob_string("%s%sa copy of each reduced array for each team", l->words ? l->words : "",
                         l->words ? ", " : "");
}

static void list_for_gpu(lister *l) {
    const bool flat = l->base.stage->stage->rank == 1;
    if (l->base.stage->stage->sections)
        add_team_copies(l);
    if (l->words)
        add(l, ob_copy_draft(l->base), NULL);
    if (add_blocks(l, flat ? 1 : 4, flat ? 4 : 1, false) && !flat)
        (void)add_blocks(l, 8, 4, true);
    const ob_draft warps = ob_copy_draft(l->base);
    if (ob_share_among_warp(warps))
        add(l, warps, "a warp for each iteration, sharing its inner loops");
}

void ob_list_ways(ob_program *program) {
    int tuned_nodes = 0;
    OB_EACH_OF(stage, program->stages) {
        const int nodes = rewritable_nodes(stage);
        if (nodes == 0 || (tuned_nodes += nodes) > MOST_TUNED_NODES)
            continue;
        const ob_draft base =
            ob_copy_draft((ob_draft){program, ob_leaf(ST_BLOCK, &ob_void, stage->where), stage});
        ob_tidy_variables(base);
        const bool collapsed = ob_collapse_loops(base), promoted = ob_promote_sums(base);
        const char *words = collapsed && promoted ? "inner loops collapsed, sums in registers"
                            : collapsed           ? "inner loops collapsed"
                            : promoted            ? "sums in registers"
                                                  : NULL;
        list_for_cpu(&(lister){&stage->stage->ways[0], base, words});
        list_for_gpu(&(lister){&stage->stage->ways[1], base, words, .on_gpu = true});
    }
}
