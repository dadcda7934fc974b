// Which ways a stage gets, on a CPU and on a GPU.
#include "translate/ways/ways.h"
#include "function/interface/description.h"

// Each way costs a compiler its time again.
enum { MOST_TUNED_NODES = 3000 };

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
    arrput(*l->ways, ((ob_way){words, l->condition, draft.before, words == l->words}));
}

static const char *words_for(ob_block_shape shape, const ob_block_gains *gains) {
    const int rows = shape.rows, columns = shape.columns;
    return ob_string("%s%s%s",
                     rows > 1 && columns > 1 ? ob_string("a tile of %d×%d iterations at once", rows, columns)
                     : rows > 1 || shape.on_gpu ? ob_string("%d iterations at once", rows * columns)
                                                : ob_string("%d iterations at once, in vectors", columns),
                     shape.in_crews     ? ", from panels that a team shares"
                     : shape.depth      ? ob_string(", with rows of up to %d in registers", shape.depth)
                     : gains->condition ? ", from packed panels"
                                        : "",
                     shape.streams ? ", with stores that bypass the cache" : "");
}

static void add_words(lister *l, const char *words) {
    l->words = l->words ? ob_string("%s, %s", l->words, words) : words;
}

// What blocks of that shape would gain, which is nothing if the body can't take them.
static ob_block_gains gains_of(const lister *l, ob_block_shape shape) {
    ob_block_gains gains;
    return ob_make_blocks(ob_copy_draft(l->base), shape, &gains) ? gains : (ob_block_gains){0};
}

// Returns what it gains.
static ob_block_gains add_blocks(const lister *l, ob_block_shape shape) {
    const ob_draft draft = ob_copy_draft(l->base);
    lister own = *l;
    ob_block_gains gains;
    if (!ob_make_blocks(draft, shape, &gains))
        return (ob_block_gains){0};
    own.condition = ob_both(ob_clone(l->condition), gains.condition);
    add(&own, draft, words_for(shape, &gains));
    return gains;
}

// A compiler leaves such a loop scalar, or tests the addresses at run time and finds that they meet.
static bool may_load_its_stores(ob_node *body) {
    OB_EACH_OF(a, ob_accesses_in(body))
        OB_EACH_OF(b, ob_accesses_in(body))
            if (a.writes && !b.writes && a.place && b.place && !ob_alike(a.place, b.place) &&
                ob_root_of(a.place) == ob_root_of(b.place))
                return true;
    return false;
}

// Of the widest numbers that the body loads.
static int element_bytes(ob_node *body) {
    int64_t bytes = sizeof(float);
    OB_EACH_NODE(node, body)
        bytes = node->kind == EX_DEREF && ob_is_number(node->type) && node->type->bytes > bytes
                    ? node->type->bytes
                    : bytes;
    return (int)bytes;
}

// A tile with panels fills the registers with sums: 6 rows of four 64-byte vectors, or of two 32-byte ones.
static void list_for_shared_loops(const lister *l) {
    const int line = 64 / element_bytes(l->base.stage->kids[0]);
    const bool flat = l->base.stage->stage->rank == 1;
    if (gains_of(l, (ob_block_shape){flat ? 1 : 6, line, .packs = true}).condition) {
        (void)add_blocks(l, (ob_block_shape){flat ? 1 : 6, 4 * line, .packs = true});
        (void)add_blocks(l, (ob_block_shape){flat ? 1 : 6, flat ? 2 * line : line, .packs = true});
    } else {
        (void)add_blocks(l, (ob_block_shape){1, 16});
        if (flat)
            (void)add_blocks(l, (ob_block_shape){1, 64});
        (void)add_blocks(l, flat ? (ob_block_shape){4, 1} : (ob_block_shape){4, 16});
    }
    (void)add_blocks(l, flat ? (ob_block_shape){1, 256} : (ob_block_shape){4, 64});
}

static void estimate_roots(lister *l) {
    l->base = ob_copy_draft(l->base);
    if (ob_estimate_roots(l->base))
        add_words(l, "reciprocal square roots");
}

static void list_for_cpu(lister *l) {
    const ob_draft sums = ob_copy_draft(l->base);
    if (ob_vectorise_sums(sums))
        add(l, sums, "inner sums in vectors");
    else if (l->words)
        add(l, sums, NULL);
    estimate_roots(l);
    const ob_block_gains gains = gains_of(l, (ob_block_shape){1, 16, .streams = true});
    if (gains.shares_loop) {
        list_for_shared_loops(l);
    } else if (gains.masks_loop) {
        (void)add_blocks(l, (ob_block_shape){1, 32});
        (void)add_blocks(l, (ob_block_shape){1, 64});
    } else if (!ob_has_long_loop(l->base.stage->kids[0])) {
        if (gains.works_in_vectors || may_load_its_stores(l->base.stage->kids[0]))
            (void)add_blocks(l, (ob_block_shape){1, gains.works_in_vectors ? 128 : 256});
        if (gains.streams)
            (void)add_blocks(l, (ob_block_shape){1, gains.works_in_vectors ? 128 : 256, .streams = true});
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
    add_words(l, "a copy of each reduced array for each team");
}

static void add_crews(const lister *l, int threads, int abreast) {
    const ob_draft draft = ob_copy_draft(l->base);
    if (ob_share_among_crew(draft, threads, abreast))
        add(l, draft,
            ob_string("%s for each iteration, sharing its inner loops%s",
                      threads * abreast == 32 ? "a warp" : ob_string("%d threads", threads),
                      abreast > 1 ? ob_string(", and %d iterations abreast", abreast) : ""));
}

// Whether an inner loop has a place whose neighbour belongs to the next iteration of the parallel loop.
static bool walks_down_columns(const ob_node *stage) {
    const ob_variable *outer = stage->kids[0]->kids[stage->stage->rank - 1]->variable;
    OB_EACH_NODE(loop, stage->kids[0])
        OB_EACH_OF(access, ob_is_counted(loop) ? ob_accesses_in(loop) : NULL)
            if (ob_moves_along(access.place, outer) && ob_mentions(access.place, ob_loop_variable(loop)) &&
                !ob_moves_along(access.place, ob_loop_variable(loop)))
                return true;
    return false;
}

// With the deepest panels that fit.
static bool add_crew_tile(const lister *l, int rows, int columns) {
    for (int depth = 16; depth >= 4; depth /= 2)
        if (add_blocks(l, (ob_block_shape){rows, columns, true, .packs = true, depth, true}).shares_loop)
            return true;
    return false;
}

// A thread of a crew has up to 64 registers of sums.
static bool add_crew_tiles(const lister *l) {
    return (int)add_crew_tile(l, 4, 4) | add_crew_tile(l, 8, 32 / element_bytes(l->base.stage->kids[0]));
}

// A loop over a sparse matrix's row seldom reaches the eight iterations that Clang unrolls by, and the rest
// then wait for their loads one by one.
static void add_short_unrolling(const lister *l) {
    const ob_draft draft = ob_copy_draft(l->base);
    bool found = false;
    OB_EACH_NODE(loop, draft.stage->kids[0])
        if (ob_is_counted(loop) && ob_contains(loop->kids[1], EX_DEREF) && !ob_has_long_loop(loop->kids[3]))
            loop->text = "OB_UNROLL_ON_GPU_BY(4)", found = true;
    if (found)
        add(l, draft, "4 turns of the inner loop at once");
}

static void list_for_gpu(lister *l) {
    const bool flat = l->base.stage->stage->rank == 1, loops = ob_has_long_loop(l->base.stage->kids[0]);
    bool passed_store = false;
    estimate_roots(l);
    if (ob_store_changes_only(l->base))
        add_words(l, "stores only what changes");
    if (l->base.stage->stage->sections)
        add_team_copies(l);
    const int loads =
        loops ? 0
              : ob_hoist_loads(l->base, l->base.stage->kids[0], l->base.stage->stage->rank, &passed_store);
    if (l->words || passed_store)
        add(l, ob_copy_draft(l->base), l->words ? NULL : "loads before stores");
    add_short_unrolling(l);
    const bool shares_loop = add_blocks(l, (ob_block_shape){flat ? 1 : 4, flat ? 4 : 1, true}).shares_loop;
    if (!loops && loads <= (flat ? 2 : 5)) // neighbouring rows share some of theirs
        (void)add_blocks(l, (ob_block_shape){flat ? 1 : 8, flat ? 8 : 1, true});
    const bool tiled = shares_loop && !flat && add_crew_tiles(l);
    if (shares_loop && !flat && !tiled)
        (void)add_blocks(l, (ob_block_shape){8, 4, true});
    const bool packed =
        shares_loop && flat && add_blocks(l, (ob_block_shape){1, 2, true, .packs = true, 8}).shares_loop;
    if (packed)
        (void)add_blocks(l, (ob_block_shape){1, 2, true, .packs = true, 16});
    add_crews(l, 32, 1);
    if (tiled || packed)
        return;
    const bool by_columns = walks_down_columns(l->base.stage);
    if (shares_loop || by_columns)
        add_crews(l, 32, 8);
    if (by_columns)
        add_crews(l, 64, 4);
    add_crews(l, 256, 1);
}

static bool hides_work(const ob_routine *routine) {
    OB_EACH_NODE(node, routine->body)
        if (node->kind == ST_STAGE)
            return false;
    OB_EACH_NODE(node, routine->body)
        if (ob_has_vector_form(node) || (node->kind == EX_CALL && hides_work(node->routine)))
            return true;
    // A struct of floats is passed as a short vector, which keeps a compiler from vectorising the caller.
    bool passes_struct = routine->result->type->kind == TY_RECORD;
    OB_EACH_OF(parameter, routine->parameters)
        passes_struct |= parameter->type->kind == TY_RECORD;
    return passes_struct || ob_has_long_loop(routine->body);
}

// A copy of the stage, with its helpers' loops written out if it can still be rewritten then.
static ob_draft base_of(ob_program *program, ob_node *stage) {
    const ob_draft own = {program, ob_leaf(ST_BLOCK, &ob_void, stage->where), stage},
                   inlined = ob_copy_draft(own);
    ob_inline_calls(program, inlined.stage->kids[0], hides_work);
    return ob_rewritable_nodes(inlined.stage) ? inlined : ob_copy_draft(own);
}

void ob_list_ways(ob_program *program) {
    int tuned_nodes = 0;
    OB_EACH_OF(stage, program->stages) {
        const int nodes = stage->stage->is_absorbed ? 0 : ob_rewritable_nodes(stage);
        tuned_nodes += nodes;
        if (nodes == 0 || tuned_nodes > MOST_TUNED_NODES)
            continue;
        const ob_draft base = base_of(program, stage);
        ob_tidy_variables(base);
        const bool collapsed = ob_collapse_loops(base), promoted = ob_promote_sums(base);
        ob_forward_stores(base);
        const char *words = collapsed && promoted ? "inner loops collapsed, sums in registers"
                            : collapsed           ? "inner loops collapsed"
                            : promoted            ? "sums in registers"
                                                  : NULL;
        list_for_cpu(&(lister){&stage->stage->ways[0], base, words});
        list_for_gpu(&(lister){&stage->stage->ways[1], base, words, .on_gpu = true});
    }
}
