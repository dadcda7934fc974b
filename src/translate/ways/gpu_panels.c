// A GPU keeps a panel in one of two places.
//
// A thread's own lies in its registers, so its loop must be short, and is unrolled to the panel's depth.
//
// Or a crew of 16 × 16 threads takes a tile of blocks, and shares a panel for the tile's rows and one for its
// columns in the team's memory, as a matrix product does. The loop goes through those so many steps at a
// time.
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
    return ob_integer((int64_t)b->shape.depth * pitch_of(b, panel), &ob_long, panel->load->where);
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

// Neighbouring threads load neighbouring elements. Beyond the range's edge or the loop's end, they repeat the
// last.
static ob_node *fill(const ob_blocker *b, const ob_panel *panel, const ob_node *done, const ob_node *left) {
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
    ob_node *copy = ob_assign(
        place_at(b, panel, step, panel->side ? ob_macro_of("ob_panel_column", &ob_int, entry, NULL) : entry),
        ob_clone(panel->load));
    ob_node *counter = ob_clone(s->declaration);
    ob_substitute(counter, b->stage->stage->indices[s->dimension],
                  ob_macro_of("ob_min", &ob_long, with("+", ob_clone(s->tile_first), ob_clone(entry)),
                              by("-", ob_clone(s->iterations), 1)));
    arrput(body->kids, counter);
    arrput(body->kids,
           ob_declare(ob_loop_variable(panel->loop),
                      counter_after(panel->loop, with("+", ob_clone(done),
                                                      ob_macro_of("ob_least", &ob_int, ob_clone(step),
                                                                  by("-", ob_clone(left), 1))))));
    arrput(body->kids, copy);
    return over_steps(turn, with("/", number((int64_t)width * depth, where), threads), body,
                      "OB_UNROLL_ON_GPU");
}

bool ob_share_panels(ob_blocker *b, const ob_panel *panels) {
    ob_node *loop = panels->loop, *count = ob_iterations_of(loop);
    const ob_where where = loop->where;
    ob_variable *done = ob_make_variable(b->program, "done", &ob_long, where);
    ob_node *turn = ob_leaf(ST_BLOCK, &ob_void, where), *depth = number(b->shape.depth, where);
    ob_node *left = ob_macro_of("ob_min", &ob_long, with("-", ob_clone(count), ob_reference(done, where)),
                                ob_convert(&ob_long, ob_clone(depth)));
    left = ob_keep(b->program, turn, "left", ob_convert(&ob_int, left));
    ob_node *meet = ob_macro_of("ob_crew_barrier", &ob_void, number(CREW, where), NULL);
    b->crew_filling = ob_make(ST_BLOCK, &ob_void, where, meet);
    int64_t bytes = 0;
    unsigned sides = 0;
    for (const ob_panel *panel = panels; panel < panels + arrlen(panels); panel++) {
        bytes += panel->array->type->bytes;
        sides |= 1U << panel->side;
        if (panel->loop != loop)
            return false;
        arrput(b->crew_filling->kids, fill(b, panel, ob_reference(done, where), left));
    }
    arrput(b->crew_filling->kids, ob_clone(meet));
    ob_node *counter =
        counter_after(loop, with("+", ob_reference(done, where), ob_reference(panels->step, where)));
    ob_node *body =
        ob_make(ST_BLOCK, &ob_void, where, ob_declare(ob_loop_variable(loop), counter), loop->kids[3]);
    arrput(turn->kids, ob_word(OB_CREW_FILLS_HERE, where));
    arrput(turn->kids, ob_make(ST_IF, &ob_void, where, with("<", ob_clone(left), ob_clone(depth)),
                               over_steps(panels->step, ob_clone(left), ob_clone(body), ""),
                               over_steps(panels->step, ob_clone(depth), body, "OB_UNROLL_ON_GPU")));
    ob_replace(loop, ob_counting_loop(done, ob_integer(0, &ob_long, where), count,
                                      ob_convert(&ob_long, depth), turn, ""));
    return sides == 3 && bytes <= MOST_SHARED_BYTES;
}
