// Calls of the user's helpers and of the C library.
#include "translate/emitter.h"

static const char *arguments(ob_emitter *e, const ob_node *node) {
    char *text = NULL;
    if (node->kind == EX_CALL && e->context == IN_RESIDENT)
        ob_append_item(&text, e->port ? "ob_self" : "ob_self, ob_ways");
    OB_EACH_OF(kid, node->kids) // C++ chooses among the library's functions by their arguments' types
        ob_append_item(&text, (node->kind == EX_CALL ? ob_assigned : ob_argument_text)(e, kid));
    return text ? text : "";
}

const char *ob_service(const ob_emitter *e, const char *what, const char *arguments) {
    return ob_string(e->port ? "ob_%s(%s)" : "ob_this_call->%s(ob_this_call, %s)", what, arguments);
}

// memcpy, memmove or memset.
static const char *memory_call(ob_emitter *e, const ob_node *node) {
    const bool copies = node->library == LIB_COPY;
    const char *operands[2], *bytes = ob_assigned(e, node->kids[2]);
    for (int i = 0; i < 2; i++) {
        operands[i] = ob_argument_text(e, ob_is_address(node->kids[i]->type) && !ob_is_probe(e)
                                              ? ob_uncast(node->kids[i])
                                              : node->kids[i]);
        if (e->form == OB_AS_WATCH && (copies || !i))
            operands[i] = ob_string("ob_range_at(%s, ob_bytes, %d, %s)", operands[i],
                                    ob_is_certain(node->kids[i]), ob_quoted(ob_site(node->where)));
    }
    if (e->context == IN_RESIDENT)
        return ob_string("ob_resident_copy(ob_self, %s, %s, %s, %s)", operands[0],
                         copies ? operands[1] : "NULL", copies ? "0" : operands[1], bytes);
    const char *all = ob_string("%s, %s, %s", operands[0], operands[1], ob_is_probe(e) ? "ob_bytes" : bytes);
    if (ob_on_gpu_host(e))
        return ob_service(e, copies ? "move" : "set", all);
    if (!ob_is_probe(e))
        return ob_string("%s(%s)", node->text, all);
    const char *counted = e->form == OB_AS_PROBE && e->context == ON_HOST
                              ? ob_string("OB_PROBE->bytes += %d.0 * ob_bytes; ", 1 + copies)
                              : "";
    return ob_string("({ const size_t ob_bytes = %s; %s%s(%s); })", bytes, counted, node->text, all);
}

static const char *allocation(ob_emitter *e, const ob_node *node) {
    if (!e->port)
        return ob_service(
            e, "allocate",
            ob_string("%s%s, %s", ob_is_probe(e) ? ob_string("ob_sizes[%d] = ", node->variable->number) : "",
                      arguments(e, node), ob_quoted(ob_string("the memory from line %d", node->where.line))));
    const char *bytes = ob_assigned(e, node->kids[0]), *taken = ob_string("ob_allocate(%s)", bytes);
    if (e->form == OB_AS_GPU_VARIANT)
        return node->kids[1]->integer ? ob_string("ob_allocate_zeroed(%s)", bytes) : taken;
    return ob_string(node->kids[1]->integer ? "calloc(%s, 1)" : "malloc(%s)", bytes);
}

static const char *library_call(ob_emitter *e, const ob_node *node) {
    const char *site = ob_quoted(ob_site(node->where));
    switch (node->library) {
    case LIB_ALLOCATE: return allocation(e, node);
    case LIB_FREE:
        return e->port && e->form == OB_AS_CPU_VARIANT
                   ? ob_string("free(%s)", ob_argument_text(e, ob_uncast(node->kids[0])))
                   : ob_service(e, "release", ob_argument_text(e, ob_uncast(node->kids[0])));
    case LIB_COPY:
    case LIB_SET: return memory_call(e, node);
    case LIB_STOP: // no variant gets there, since it would have stopped the reference
        return ob_is_probe(e)          ? ob_string("OB_PROBE->stop(OB_PROBE, \"%s\", %s)", node->text, site)
               : !e->port              ? "((void)0)"
               : e->context == ON_HOST ? ob_string("ob_stop(\"%s at \" %s)", node->text, site)
                                       : "ob_trap()";
    default: return ob_string("%s(%s)", node->text, arguments(e, node));
    }
}

ob_phrase ob_call_of(ob_emitter *e, const ob_node *node) {
    return (ob_phrase){
        node->kind == EX_LIBRARY
            ? library_call(e, node)
            : ob_string("%s(%s)", ob_require_routine(e, node->routine, e->context), arguments(e, node)),
        AS_POSTFIX};
}
