#include "translate/ways/ways.h"

// A routine keeps its arrays' extents in variables of their own, in case the sizes change. Most never do.
static void drop_copies_of_parameters(ob_routine *routine) {
    OB_EACH_NODE(declaration, routine->body) {
        if (declaration->kind != ST_DECLARE || !declaration->variable->is_extent)
            continue;
        ob_node *value = declaration->kids[0];
        const ob_variable *size = ob_uncast(value)->kind == EX_VARIABLE ? ob_uncast(value)->variable : NULL;
        if (!size || !ob_has(routine->parameters, size) || ob_uses(routine->body, size) != USE_READ)
            continue;
        bool listed = false;
        OB_EACH_NODE(node, routine->body)
            listed |= node->variable == size && !ob_use_of(node);
        if (listed)
            continue;
        OB_EACH_NODE(node, routine->body)
            if (node->kind == EX_VARIABLE && node->variable == declaration->variable)
                ob_replace(node, ob_clone(value));
    }
}

// Helpers are inlined into kernels, so a few lines can stand for more than a compiler gets through.
static void limit_expansion(const ob_program *program) {
    int64_t *sizes = NULL;
    OB_EACH_OF(routine, program->routines) {
        int64_t size = 0;
        OB_EACH_NODE(node, routine->body)
            size += 1 + (node->kind == EX_CALL && sizes ? sizes[node->routine->number] : 0);
        if (size > OB_MOST_NODES)
            ob_refuse(routine->where,
                      "with its calls written out, `%s` has more than %d operations; "
                      "measure a part of it",
                      routine->name, OB_MOST_NODES);
        arrput(sizes, size);
    }
}

void ob_analyse(ob_program *program) {
    limit_expansion(program);
    OB_EACH_OF(routine, program->routines) {
        drop_copies_of_parameters(routine);
        ob_resolve_directives(program, routine);
    }
    if (!program->stages)
        ob_refuse(program->entry->where,
                  "`%s` reaches no parallel loop; put `#pragma omp parallel for` before "
                  "a loop whose iterations are independent",
                  program->entry->name);
    ob_trace_pointers(program);
    ob_place(program);
    ob_trace_values(program);
    ob_find_overwritten(program);
    OB_EACH_OF(routine, program->routines)
        OB_EACH_NODE(node, routine->body)
            node->original = node;
    ob_transpose_matrices(program);
    ob_fuse_loops(program);
    ob_find_streamed_size(program);
    ob_list_ways(program);
    ob_find_resident_loops(program);
}
