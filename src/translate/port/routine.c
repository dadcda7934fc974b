// A routine as a port has it: with one way for each loop, and without what the rewrites left lying about.
#include "translate/port/port.h"
#include "translate/ways/ways.h"

static void choose_ways(const ob_emitter *e, ob_node *body) {
    OB_EACH_NODE(node, body) {
        const int number = node->kind == ST_STAGE ? e->port->ways[node->stage->number] : 0;
        if (!number)
            continue;
        const ob_way *way = &node->stage->ways[e->form == OB_AS_GPU_VARIANT][number - 1];
        ob_node *code = ob_clone(way->code);
        ob_replace(node, way->condition
                             ? ob_make(ST_IF, &ob_void, node->where, ob_clone(way->condition), code,
                                       ob_make(ST_BLOCK, &ob_void, node->where, ob_clone(node)))
                             : code);
    }
}

// Whether the variable only ever holds what another does, which never changes.
static bool is_mere_copy(ob_node *body, const ob_node *declaration) {
    const ob_variable *copy = declaration->variable;
    const ob_node *value = declaration->kids[0];
    return copy->is_temporary && value && value->kind == EX_VARIABLE && ob_is_integer(value->type) &&
           !value->variable->in_memory && !copy->in_memory &&
           !((ob_uses(body, copy) | ob_uses(body, value->variable)) & (USE_WRITE | USE_ADDRESS));
}

static bool drop_declarations(ob_node *body) {
    bool dropped = false;
    OB_EACH_NODE(node, body) {
        if (node->kind != ST_DECLARE || node->parent->kind != ST_BLOCK)
            continue;
        ob_node *scope = node->parent;
        if (is_mere_copy(body, node))
            ob_substitute(scope, node->variable, node->kids[0]);
        if (ob_mentions(scope, node->variable) || (node->kids[0] && ob_has_effects(node)))
            continue;
        ob_replace(node, ob_leaf(ST_BLOCK, &ob_void, node->where));
        dropped = true;
    }
    return dropped;
}

const ob_routine *ob_port_routine(const ob_emitter *e) {
    ob_routine *routine = ob_new(sizeof *routine);
    *routine = *e->routine;
    routine->body = ob_clone(routine->body);
    OB_EACH_NODE(node, routine->body)
        if (node->fuses)
            ob_replace(node, node->kids[e->port->fuses && e->context != IN_LOOP ? 1 : 2]);
    OB_EACH_NODE(node, routine->body)
        if (node->if_resident && !e->port->resident)
            ob_replace(node, ob_leaf(ST_BLOCK, &ob_void, node->where));
    if (e->context != IN_LOOP)
        choose_ways(e, routine->body);
    while (drop_declarations(routine->body))
        continue;
    ob_flatten_blocks(routine->body);
    ob_name_variables(e->port, routine, e->context);
    return routine;
}
