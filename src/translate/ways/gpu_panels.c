// A GPU keeps a panel in one of two places.
//
// A thread's own lies in its registers, so its loop must be short, and is unrolled to the panel's depth.
//
// Or a crew of 16 × 16 threads takes a tile of blocks, and shares a panel for the tile's rows and one for its
// columns in the team's memory, as a matrix product does. The loop goes through those so many steps at a
// time. Each panel has two halves, and one is filled while the other is read.
#include "translate/ways/blocks.h"

// The padding spreads a panel's steps over the memory's banks.
enum { CREW = OB_CREW_SIDE * OB_CREW_SIDE, PADDING = 4, MOST_SHARED_BYTES = 40960 };

static ob_node *number(int64_t value, ob_where where) {
    return ob_integer(value, &ob_int, where);
}

static ob_node *with(const char *operation, ob_node *left, ob_node *right) {
    return ob_binary(operation, *operation == '<' ? &ob_int : left->type, left,
                     ob_convert(left->type, right));
}

static ob_node *by(const char *operation, ob_node *left, int64_t right) {
    return with(operation, left, number(right, left->where));
}

static int width_of(const ob_blocker *b, const ob_panel *panel) {
    return b->sides[panel->side].lanes * (b->position ? OB_CREW_SIDE : 1);
}

static int pitch_of(const ob_blocker *b, const ob_panel *panel) {
    return width_of(b, panel) + (b->position ? PADDING : 0);
}

ob_node *ob_gpu_panel_size(const ob_blocker *b, const ob_panel *panel) {
    return ob_integer((int64_t)(b->position ? 2 : 1) * b->shape.depth * pitch_of(b, panel), &ob_long,
                      panel->load->where);
}

static ob_node *place_at(const ob_blocker *b, const ob_panel *panel, ob_node *step, ob_node *entry) {
    return ob_element(panel->array, with("+", by("*", step, pitch_of(b, panel)), entry));
}

// As ob_panel_column lays a crew's columns out.
ob_node *ob_gpu_panel_place(const ob_blocker *b, const ob_panel *panel) {
    const ob_where where = panel->load->where;
    const ob_side *s = &b->sides[panel->side];
    ob_node *lane = ob_reference(s->lane, where), *entry = lane;
    if (b->position && panel->side == 0)
        entry = with("+", by("*", ob_clone(s->seat), s->lanes), lane);
    else if (b->position)
        entry = with("+", by("*", with("+", by("*", by("/", lane, 4), OB_CREW_SIDE), ob_clone(s->seat)), 4),
                     by("%", ob_clone(lane), 4));
    return place_at(b, panel, ob_reference(panel->step, where), entry);
}

// The loop's variable after so many iterations.
static ob_node *counter_after(const ob_node *loop, ob_node *iterations) {
    return ob_convert(ob_loop_variable(loop)->type,
                      with("+", ob_convert(&ob_long, ob_clone(loop->kids[0]->kids[0])), iterations));
}

static ob_node *over_steps(ob_variable *step, ob_node *end, ob_node *body, const char *hint) {
    return ob_counting_loop(step, number(0, end->where), end, number(1, end->where), body, hint);
}

void ob_unroll_for_panel(const ob_blocker *b, ob_node *loop, ob_variable *step) {
    const ob_where where = loop->where;
    ob_node *body = ob_make(
        ST_BLOCK, &ob_void, where,
        ob_declare(ob_loop_variable(loop), counter_after(loop, ob_reference(step, where))), loop->kids[3]);
    ob_node *exists = with("<", ob_convert(&ob_long, ob_reference(step, where)), ob_iterations_of(loop));
    ob_replace(loop, over_steps(step, number(b->shape.depth, where),
                                ob_make(ST_IF, &ob_void, where, exists, body, NULL), "OB_UNROLL_ON_GPU"));
}

// A pointer from outside the stage leads to the GPU's main memory, which a table of constants needn't lie in.
static ob_node *copy_into(ob_node *place, const ob_node *load) {
    if (ob_root_of(load)->type->kind != TY_POINTER || load->type->bytes < ob_int.bytes)
        return ob_assign(place, ob_clone(load));
    return ob_macro_of("OB_START_FETCH", &ob_void, place->kids[0], ob_clone(load->kids[0]));
}

// The half of a panel that holds the iterations from `first` on starts at this row.
static ob_node *row_for(const ob_blocker *b, const ob_node *first) {
    return ob_convert(&ob_int, by("&", ob_clone(first), b->shape.depth));
}

// Fills a half of a panel with the loop's iterations from the one numbered `first`: with `steps` of them, or
// for NULL the whole depth. Neighbouring threads load neighbouring elements. Beyond the range's edge, they
// repeat the last.
static ob_node *fill(const ob_blocker *b, const ob_panel *panel, const ob_node *first, const ob_node *steps) {
    const ob_where where = panel->load->where;
    const ob_side *s = &b->sides[panel->side];
    const int width = width_of(b, panel), depth = b->shape.depth;
    const bool by_step = ob_moves_along(panel->load, ob_loop_variable(panel->loop));
    ob_variable *turn = ob_make_variable(b->program, "turn", &ob_int, where);
    ob_node *body = ob_leaf(ST_BLOCK, &ob_void, where),
            *threads = ob_macro_of("OB_TOGETHER", &ob_int, number(CREW, where), NULL);
    ob_node *own = with("%", ob_convert(&ob_int, ob_reference(b->position, where)), ob_clone(threads));
    ob_node *item =
        with("+", by("&", own, CREW - 1), with("*", ob_reference(turn, where), ob_clone(threads)));
    item = ob_convert(ob_scalar_type(TY_UNSIGNED, ob_int.bytes), item);
    ob_node *step =
        ob_keep(b->program, body, "step",
                ob_convert(&ob_int, by(by_step ? "%" : "/", ob_clone(item), by_step ? depth : width)));
    ob_node *entry = ob_keep(b->program, body, "entry",
                             ob_convert(&ob_int, by(by_step ? "/" : "%", item, by_step ? depth : width)));
    ob_node *copy =
        copy_into(place_at(b, panel, with("+", row_for(b, first), ob_clone(step)),
                           panel->side ? ob_macro_of("ob_panel_column", &ob_int, entry, NULL) : entry),
                  panel->load);
    ob_node *counter = ob_clone(s->declaration);
    ob_substitute(counter, b->stage->stage->indices[s->dimension],
                  ob_macro_of("ob_min", &ob_long, with("+", ob_clone(s->tile_first), ob_clone(entry)),
                              by("-", ob_clone(s->iterations), 1)));
    arrput(body->kids, counter);
    copy = ob_make(ST_BLOCK, &ob_void, where,
                   ob_declare(ob_loop_variable(panel->loop),
                              counter_after(panel->loop, with("+", ob_clone(first), ob_clone(step)))),
                   copy);
    arrput(body->kids,
           steps ? ob_make(ST_IF, &ob_void, where, with("<", step, ob_clone(steps)), copy, NULL) : copy);
    return over_steps(turn, with("/", number((int64_t)width * depth, where), threads), body,
                      "OB_UNROLL_ON_GPU");
}

// How many of the loop's iterations from the one numbered `first` go into a panel.
static ob_node *steps_from(const ob_blocker *b, const ob_node *loop, const ob_node *first) {
    return ob_convert(&ob_int,
                      ob_macro_of("ob_min", &ob_long, with("-", ob_iterations_of(loop), ob_clone(first)),
                                  ob_integer(b->shape.depth, &ob_long, loop->where)));
}

// The loop's body for the iterations from `first` on, which a half of the panels holds.
static ob_node *use_panels(const ob_blocker *b, const ob_panel *panel, const ob_node *first) {
    const ob_node *loop = panel->loop;
    const ob_where where = loop->where;
    ob_variable *step = ob_make_variable(b->program, "step", &ob_int, where);
    ob_node *block = ob_leaf(ST_BLOCK, &ob_void, where), *depth = number(b->shape.depth, where);
    ob_node *steps = ob_keep(b->program, block, "steps", steps_from(b, loop, first));
    ob_node *counter = counter_after(loop, with("+", ob_clone(first), ob_reference(step, where)));
    ob_node *body = ob_make(ST_BLOCK, &ob_void, where, ob_declare(ob_loop_variable(loop), counter),
                            ob_declare(panel->step, with("+", row_for(b, first), ob_reference(step, where))),
                            loop->kids[3]);
    arrput(block->kids, ob_make(ST_IF, &ob_void, where, with("<", ob_clone(steps), ob_clone(depth)),
                                over_steps(step, steps, ob_clone(body), ""),
                                over_steps(step, depth, body, "OB_UNROLL_ON_GPU")));
    return block;
}

// Each turn waits for the half that the last one filled, starts to fill the other, and works on the first.
bool ob_share_panels(ob_blocker *b, const ob_panel *panels) {
    ob_node *loop = panels->loop;
    const ob_where where = loop->where;
    const int depth = b->shape.depth;
    ob_variable *fetched = ob_make_variable(b->program, "fetched", &ob_long, where);
    const ob_node *next = ob_reference(fetched, where);
    b->crew_filling =
        ob_make(ST_BLOCK, &ob_void, where, ob_macro_of("OB_AWAIT_FETCHES", &ob_void, number(0, where), NULL),
                ob_macro_of("ob_crew_barrier", &ob_void, number(CREW, where), NULL));
    ob_node *coming = ob_keep(b->program, b->crew_filling, "coming", steps_from(b, loop, next));
    ob_node *all = ob_leaf(ST_BLOCK, &ob_void, where), *some = ob_leaf(ST_BLOCK, &ob_void, where);
    int64_t bytes = 0;
    unsigned sides = 0;
    for (const ob_panel *panel = panels; panel < panels + arrlen(panels); panel++) {
        bytes += panel->array->type->bytes;
        sides |= 1U << panel->side;
        if (panel->loop != loop)
            return false;
        arrput(all->kids, fill(b, panel, next, NULL));
        arrput(some->kids, fill(b, panel, next, coming));
    }
    arrput(b->crew_filling->kids,
           ob_make(ST_IF, &ob_void, where, by("<", ob_clone(coming), depth), some, all));
    ob_node *work = ob_make(ST_IF, &ob_void, where, with("<", ob_integer(0, &ob_long, where), ob_clone(next)),
                            use_panels(b, panels, by("-", ob_clone(next), depth)), NULL);
    ob_replace(loop, ob_counting_loop(
                         fetched, ob_integer(0, &ob_long, where), by("+", ob_iterations_of(loop), depth),
                         ob_integer(depth, &ob_long, where),
                         ob_make(ST_BLOCK, &ob_void, where, ob_word(OB_CREW_FILLS_HERE, where), work), ""));
    return sides == 3 && bytes <= MOST_SHARED_BYTES;
}
