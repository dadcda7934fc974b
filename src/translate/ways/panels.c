// In `for (k...) sum += a[i][k] * b[k][j]`, all rows of blocks load the same columns of b, a row apart from
// one k to the next. Copied once into a panel, as BLAS packs them, they are neighbours, aligned, and in the
// thread's own cache. Likewise where an outer loop within the body repeats the load. The panel has a row of
// lanes for each k.
#include "translate/ways/blocks.h"

enum { MOST_PANELS = 4, MOST_PANEL_BYTES = 1 << 20 };

typedef struct planner {
    ob_blocker *b;
    ob_node *body, *filling, *condition, *bytes;
    ob_panel *panels;
} planner;

// The loop's own variables are no longer declared in the body.
static bool is_known(const planner *p, ob_node *value) {
    for (int i = 0; i < 2; i++)
        if (p->b->sides[i].counter && ob_mentions(value, p->b->sides[i].counter))
            return false;
    return ob_is_known_before(value, p->b->stage) && !ob_has_effects(value);
}

static bool has_known_range(const planner *p, ob_node *loop) {
    return ob_is_counted(loop) && loop->kids[2]->integer == 1 && !ob_contains(loop, ST_CONTINUE) &&
           is_known(p, loop->kids[0]->kids[0]) && is_known(p, loop->kids[1]->kids[1]);
}

ob_node *ob_iterations_of(const ob_node *loop) {
    ob_node *count = ob_binary("-", &ob_long, ob_convert(&ob_long, ob_clone(loop->kids[1]->kids[1])),
                               ob_convert(&ob_long, ob_clone(loop->kids[0]->kids[0])));
    return loop->kids[1]->text[1] ? ob_binary("+", &ob_long, count, ob_integer(1, &ob_long, loop->where))
                                  : count;
}

static int side_of(const planner *p, const ob_node *load) {
    return !p->b->position || ob_mentions((ob_node *)load, p->b->sides[1].counter);
}

// Nothing in the stage changes what it loads, and its address goes by the loop and by the column alone; or
// for a crew, by the row instead.
static bool is_packable(const ob_node *node, const void *context) {
    const planner *p = context;
    const ob_variable *counter = ob_loop_variable(arrlast(p->panels).loop);
    const int side = side_of(p, node);
    const ob_variable *own = p->b->sides[side].counter;
    if (node->kind != EX_DEREF || !ob_is_number(node->type) || ob_use_of(node) != USE_READ)
        return false;
    ob_node *address = node->kids[0];
    if (!ob_mentions(address, counter) || !ob_mentions(address, own) || ob_contains(address, EX_DEREF) ||
        ob_contains(address, EX_CALL) || ob_has_effects(address))
        return false;
    OB_EACH_OF(variable, ob_free_variables(address))
        if (variable != counter && variable != own &&
            (variable == p->b->sides[!side].counter || ob_declares(p->body, variable)))
            return false;
    return !ob_is_written(ob_accesses_in(p->body), node);
}

static ob_node *place_in(const planner *p, const ob_panel *n) {
    const ob_where where = n->load->where;
    if (p->b->shape.on_gpu)
        return ob_gpu_panel_place(p->b, n);
    ob_node *k = ob_convert(&ob_long, ob_reference(ob_loop_variable(n->loop), where)),
            *first = n->loop->kids[0]->kids[0];
    if (ob_uncast(first)->kind != EX_INTEGER || ob_uncast(first)->integer)
        k = ob_binary("-", &ob_long, k, ob_convert(&ob_long, ob_clone(first)));
    return ob_element(n->array,
                      ob_binary("+", &ob_long, ob_times(k, ob_integer(p->b->shape.columns, &ob_long, where)),
                                ob_convert(&ob_long, ob_reference(p->b->sides[1].lane, where))));
}

// A block that packs its iterations' own rows loads them all at once and then none for long, so a processor
// doesn't see the next coming.
static ob_node *fetch_ahead(const planner *p, const ob_node *loop, const ob_node *load) {
    const ob_where where = load->where;
    ob_node *row = ob_make(ST_BLOCK, &ob_void, where, ob_clone(load->kids[0]));
    ob_substitute(row, ob_loop_variable(loop), loop->kids[0]->kids[0]);
    ob_node *call =
        ob_macro_of("ob_fetch_later_row", &ob_void, row->kids[0],
                    ob_times(ob_iterations_of(loop), ob_integer(load->type->bytes, &ob_long, where)));
    arrput(call->kids, ob_integer(2 * (int64_t)p->b->shape.columns, &ob_long, where));
    return call;
}

// The last of the panels is the one that is being looked for.
static void pack(planner *p, ob_node *load) {
    const ob_where where = load->where;
    ob_node *loop = arrlast(p->panels).loop;
    const bool on_gpu = p->b->shape.on_gpu;
    ob_panel made = {loop, ob_clone(load), .side = side_of(p, load)};
    OB_EACH_OF(known, p->panels) {
        made.step = known.loop == loop && known.step ? known.step : made.step;
        if (known.loop == loop && ob_alike(known.load, load)) {
            ob_replace(load, place_in(p, &known));
            return;
        }
    }
    ob_node *count = on_gpu
                         ? ob_gpu_panel_size(p->b, &made)
                         : ob_times(ob_iterations_of(loop), ob_integer(p->b->shape.columns, &ob_long, where));
    made.array =
        ob_make_array(p->b->program, ob_string("%s_panel", ob_root_of(load)->name), load->type, count);
    made.array->is_aligned = !on_gpu;
    made.array->is_shared = p->b->shape.in_crews;
    if (on_gpu && !made.step)
        made.step = ob_make_variable(p->b->program, "step", &ob_int, where);
    arrins(p->panels, 0, made);
    arrput(p->b->panels, made.array);
    ob_node *copying = ob_clone(loop),
            *bytes = ob_times(ob_clone(count), ob_integer(load->type->bytes, &ob_long, where));
    copying->kids[3] = ob_assign(place_in(p, &made), ob_clone(load));
    if (on_gpu)
        ob_unroll_for_panel(p->b, copying, made.step);
    else if (p->b->shape.rows == 1 && ob_moves_along(load, ob_loop_variable(loop)))
        arrput(p->filling->kids, fetch_ahead(p, loop, load));
    arrput(p->filling->kids, copying);
    p->bytes = p->bytes ? ob_binary("+", &ob_long, p->bytes, bytes) : bytes;
    ob_replace(load, place_in(p, &made));
}

// A panel loads only what the loop is sure to. `reached` is what must hold for the statement to be reached.
static void look_in(planner *p, ob_node *node, ob_node *loop, int loops, ob_node *reached) {
    if (node->kind == ST_BLOCK) {
        OB_EACH_OF(statement, node->kids)
            look_in(p, statement, loop, loops, reached);
    } else if (node->kind == ST_IF && is_known(p, node->kids[0])) {
        look_in(p, node->kids[1], loop, loops, ob_both(ob_clone(reached), ob_clone(node->kids[0])));
    } else if (has_known_range(p, node)) {
        ob_node *runs = ob_binary(">", &ob_int, ob_iterations_of(node), ob_integer(0, &ob_long, node->where));
        look_in(p, node->kids[3], node, loops + 1, ob_both(ob_clone(reached), runs));
    } else if (loop && (loops > 1 || p->b->shape.rows > 1)) {
        arrput(p->panels, ((ob_panel){loop}));
        (void)ob_list_nodes(node); // gives each node its parent
        for (ob_node *load;
             arrlen(p->panels) <= MOST_PANELS && (load = ob_find_unconditional(node, is_packable, p));) {
            pack(p, load);
            p->condition =
                ob_alike(p->condition, reached) ? p->condition : ob_both(p->condition, ob_clone(reached));
        }
        (void)arrpop(p->panels);
    }
}

ob_node *ob_plan_panels(ob_blocker *b, ob_node *body, ob_node **condition) {
    planner p = {b, body, ob_leaf(ST_BLOCK, &ob_void, body->where)};
    look_in(&p, body, NULL, 0, NULL);
    if (!arrlen(p.panels))
        return NULL;
    *condition = p.condition;
    if (b->shape.in_crews)
        return ob_share_panels(b, p.panels) ? p.filling : NULL;
    ob_variable **unrolled = NULL;
    OB_EACH_OF(each, b->shape.on_gpu ? p.panels : NULL) {
        if (!ob_add(&unrolled, each.step))
            continue;
        *condition = ob_both(*condition, ob_binary("<=", &ob_int, ob_iterations_of(each.loop),
                                                   ob_integer(b->shape.depth, &ob_long, body->where)));
        ob_unroll_for_panel(b, each.loop, each.step);
    }
    if (!b->shape.on_gpu)
        *condition = ob_both(p.condition, ob_binary("<=", &ob_int, p.bytes,
                                                    ob_integer(MOST_PANEL_BYTES, &ob_long, body->where)));
    return p.filling;
}
