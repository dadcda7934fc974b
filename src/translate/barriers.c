// Within a resident launch, serial code that reads memory, such as a pivot, costs a barrier before the next
// stage. This puts a test before such a stage, which spares the barrier where the stage leaves the place
// alone.
#include "translate/ways/ways.h"

// The address of the row that a store keeps to, which the outermost variable of its stage picks; or NULL.
static ob_node *row_of(const ob_node *stage, const ob_node *place) {
    ob_node *address = place && place->kind == EX_DEREF ? place->kids[0] : NULL;
    while (address && address->kind == EX_OFFSET && address->kids[3] && address->kids[0]->kind == EX_OFFSET)
        address = address->kids[0];
    const ob_variable *outer = stage->kids[0]->kids[0]->variable;
    return address && address->kind == EX_OFFSET && address->kids[1]->kind == EX_VARIABLE &&
                   address->kids[1]->variable == outer && ob_uses(stage->kids[0], outer) == USE_READ &&
                   ob_is_known_before(address->kids[0], stage) &&
                   (!address->kids[2] || ob_is_known_before(address->kids[2], stage))
               ? address
               : NULL;
}

static ob_node *row_at(const ob_node *stage, const ob_node *row, ob_node *iteration) {
    ob_node *copy = ob_clone(row);
    copy->kids[1] = ob_clone(stage->kids[0]->kids[0]->kids[0]);
    ob_substitute(copy, stage->stage->indices[0], iteration);
    return copy;
}

// The test that a stage's stores miss what the serial code has read, or NULL if they can't be told.
static ob_node *spares_reads(ob_node *stage) {
    const ob_where where = stage->where;
    ob_node *test = NULL, **rows = NULL;
    OB_EACH_OF(access, ob_accesses_in(stage->kids[0])) {
        ob_node *row = access.writes ? row_of(stage, access.place) : NULL;
        if (access.writes && !row)
            return NULL;
        OB_EACH_OF(known, rows)
            row = ob_alike(known, row) ? NULL : row;
        if (!row)
            continue;
        arrput(rows, row);
        ob_node *own = ob_macro_of("ob_spares_reads", &ob_int, ob_word("ob_self", where),
                                   row_at(stage, row, ob_integer(0, &ob_long, where)));
        arrput(own->kids,
               row_at(stage, row,
                      ob_binary("-", &ob_long, ob_clone(stage->kids[1]), ob_integer(1, &ob_long, where))));
        arrput(own->kids, ob_times(ob_clone(row->kids[2]),
                                   ob_integer(ob_flat(row->type->element)->bytes, &ob_long, where)));
        test = ob_both(test, own);
    }
    return test;
}

static void spare_barriers(ob_node *node, bool *has_read) {
    *has_read |= node->kind == EX_DEREF && ob_is_number(node->type);
    if (node->kind == ST_STAGE && *has_read && !node->stage->is_absorbed && ob_rewritable_nodes(node)) {
        ob_node *test = spares_reads(node), *start = test ? ob_macro_of("ob_start_at_once_if", &ob_void,
                                                                        ob_word("ob_self", node->where), test)
                                                          : NULL;
        for (ptrdiff_t i = 0; start && node->parent->kind == ST_BLOCK && i < arrlen(node->parent->kids); i++)
            if (node->parent->kids[i] == node) {
                start->if_resident = true;
                arrins(node->parent->kids, (size_t)i, start);
                break;
            }
    }
    *has_read &= !node->stage;
    ob_node **kids = NULL;
    OB_EACH_OF(kid, node->stage ? NULL : node->kids)
        arrput(kids, kid);
    OB_EACH_OF(kid, kids)
        if (kid) {
            kid->parent = node;
            spare_barriers(kid, has_read);
        }
}

void ob_spare_barriers(ob_node *loop) {
    bool has_read = false;
    spare_barriers(loop, &has_read);
}
