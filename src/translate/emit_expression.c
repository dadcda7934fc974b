// Expressions. A place that the code can't simply touch, which is a GPU's memory from the host or any memory
// in the watching probe, is copied to and from a local variable by ob_load and ob_store.
#include "translate/emitter.h"

static const ob_node *base_of(const ob_node *place) {
    return place->kind == EX_MEMBER ? base_of(place->kids[0]) : place;
}

static bool on_gpu_host(const ob_emitter *e) {
    return e->form == OB_AS_GPU_VARIANT && e->context == ON_HOST;
}

static bool is_mediated(const ob_emitter *e, const ob_node *place) {
    const ob_node *base = base_of(place);
    if (base->kind == EX_VARIABLE)
        return on_gpu_host(e) && e->indirect[base->variable->number];
    if (base->kind != EX_DEREF || !on_gpu_host(e))
        return base->kind == EX_DEREF && e->form == OB_AS_WATCH;
    const ob_variable *root = ob_root_of(base);
    bool remote = false;
    OB_EACH_OF(home, ob_homes_of(base))
        remote |= home->in_memory;
    return remote && !(root && root->storage == IN_CONSTANT);
}

// Whether an address within the table goes anywhere but into a load.
static bool escapes(const ob_node *node) {
    const ob_node *parent = node->parent;
    if (!ob_is_address(node->type) && !(ob_use_of(node) & USE_ADDRESS))
        return false;
    return !parent || !ob_root_of(parent) || parent->kids[0] != node || escapes(parent);
}

static const char *constant(const ob_emitter *e, const ob_node *node) {
    const ob_variable *variable = node->variable;
    const char *table = ob_string("OB_TABLE(%s)", ob_variable_name(variable));
    const char *address = on_gpu_host(e) && variable->in_memory && escapes(node)
                              ? ob_string("ob_this_call->constant(ob_this_call, %d, &%s, sizeof %s)",
                                          variable->number, table, table)
                              : ob_string("&%s", table);
    const char *type = ob_type_name(variable->type);
    return variable->type->kind == TY_ARRAY ? ob_string("((%s)%s)", type, address)
                                            : ob_string("(*(%s *)%s)", type, address);
}

// `accessed` says that the address will be loaded from or stored to, so that its subscripts must be in
// bounds.
static const char *address(ob_emitter *e, const ob_node *node, bool accessed) {
    if (node->kind != EX_OFFSET)
        return ob_value(e, node);
    const char *index = ob_value(e, node->kids[1]);
    const ob_variable *root = ob_root_of(node);
    if (accessed && e->form == OB_AS_WATCH && node->kids[3])
        index = ob_string("ob_within(%s, %s, %s, %s)", index, ob_value(e, node->kids[3]),
                          ob_quoted(root ? root->name : "an array"), ob_quoted(ob_site(node->where)));
    if (node->kids[2])
        index = ob_string("(int64_t)%s * %s", index, ob_value(e, node->kids[2]));
    return ob_string("(%s + %s)",
                     address(e, node->kids[0], accessed && node->kids[0]->type->kind == TY_ARRAY), index);
}

static const char *lvalue(ob_emitter *e, const ob_node *node, bool accessed) {
    switch (node->kind) {
    case EX_VARIABLE:
        if (node->variable->storage == IN_CONSTANT)
            return constant(e, node);
        return ob_string(e->indirect[node->variable->number] ? "(*%s)" : "%s",
                         ob_variable_name(node->variable));
    case EX_DEREF: return ob_string("(*%s)", address(e, node->kids[0], accessed));
    case EX_MEMBER:
        return ob_string(
            "%s.%s", lvalue(e, node->kids[0], accessed),
            ob_identifier(node->kids[0]->type->fields[node->integer].name, 'm', (int)node->integer));
    default: return ob_value(e, node);
    }
}

// Whether an address can only lead to memory that offbench has handed out.
static bool is_certain(const ob_node *pointer) {
    bool certain = true;
    OB_EACH_OF(target, ob_targets_of(pointer))
        certain &= target->storage == IN_ARGUMENT || target->storage == IN_HEAP;
    return certain;
}

// The arguments of ob_load and ob_store after the first two.
static const char *transfer(ob_emitter *e, const ob_node *place) {
    if (e->form != OB_AS_WATCH)
        return "sizeof ob_held";
    const ob_node *pointer = base_of(place)->kids[0], *origin = pointer;
    while (origin->kind == EX_OFFSET || origin->kind == EX_CAST)
        origin = origin->kids[0];
    return ob_string("sizeof ob_held, %s, %d, %d, %s",
                     origin->kind == EX_VARIABLE && ob_is_address(origin->type) ? ob_value(e, origin)
                                                                                : "ob_at",
                     is_certain(pointer), place->parent && place->parent->kind == EX_ATOMIC,
                     ob_quoted(ob_site(place->where)));
}

// `change` is an expression of the place's type with `ob_held` in it, which stands for the place.
static const char *through_copy(ob_emitter *e, const ob_node *place, unsigned use, const char *change) {
    const bool mediated = is_mediated(e, place);
    const char *type = ob_type_name(place->type), *rest = mediated ? transfer(e, place) : "";
    const char *load = !(use & USE_READ) ? ""
                       : mediated        ? ob_string("ob_load(&ob_held, ob_at, %s); ", rest)
                                         : "ob_held = *ob_at; ";
    const char *store = !(use & USE_WRITE) ? ""
                        : mediated         ? ob_string("ob_store(ob_at, &ob_held, %s); ", rest)
                                           : "*ob_at = ob_held; ";
    return ob_string(
        "({ %s *ob_at = &%s; %s ob_held; __typeof__(ob_held) ob_yield; %sob_yield = %s; %sob_yield; })", type,
        lvalue(e, place, true), type, load, change, store);
}

static const char *loaded(ob_emitter *e, const ob_node *node) {
    if (node->kind == EX_VARIABLE && node->variable->value && ob_is_number(node->type))
        return ob_value(e, node->variable->value);
    if (node->type->kind == TY_ARRAY)
        return lvalue(e, node, true);
    const ob_node *base = base_of(node);
    if (e->context == IN_RESIDENT &&
        (base->kind == EX_DEREF || (base->variable && base->variable->in_memory)))
        return ob_string("(ob_self->has_read = true, %s)", lvalue(e, node, true));
    return ob_tallied(e, node, false,
                      is_mediated(e, node) ? through_copy(e, node, USE_READ, "ob_held")
                                           : lvalue(e, node, true));
}

const char *ob_stored(ob_emitter *e, const ob_node *place, const char *value) {
    return ob_tallied(e, place, true,
                      is_mediated(e, place)
                          ? through_copy(e, place, USE_WRITE, ob_string("ob_held = %s", value))
                          : ob_string("(%s = %s)", lvalue(e, place, true), value));
}

static const char *changed(ob_emitter *e, const ob_node *node, const char *place) {
    const char *type = ob_type_name(node->type), *sign = node->integer > 0 ? "++" : "--";
    if (node->kind == EX_INCREMENT)
        return ob_string("(%s%s%s)", node->postfix ? "" : sign, place, node->postfix ? sign : "");
    const char *value = ob_value(e, node->kids[1]);
    if (node->kind == EX_ASSIGN && !ob_is_probe(e))
        return ob_string("(%s %s= %s)", place, node->text, value);
    if (node->kind == EX_ASSIGN)
        return ob_string("(%s = %s)", place,
                         ob_probed(e, node, ob_string("((%s)(%s %s %s))", type, place, node->text, value)));
    const char *result =
        ob_string("OB_%s_OF(%s, ob_old, ob_operand)", ob_operator_macro(node->operation), type);
    return ob_string("({ const %s ob_operand = %s; const %s ob_old = %s; %s = %s; ob_old; })",
                     ob_type_name(node->kids[1]->type), value, type, place, place,
                     ob_probed(e, node, result));
}

static const char *updated(ob_emitter *e, const ob_node *node) {
    const ob_node *place = node->kids[0], *base = base_of(place);
    // A helper's parallel loop runs on the one thread that calls it, as does its reduction.
    const bool is_own = (base->kind == EX_VARIABLE && !e->indirect[base->variable->number]) ||
                        (node->contributes && !e->in_stage);
    if (node->kind == EX_ATOMIC && e->context == IN_LOOP && !ob_is_probe(e) && !is_own)
        return ob_string("%s(%s, %s, &%s, %s)", node->contributes ? "OB_CONTRIBUTE" : "OB_ATOMIC",
                         ob_operator_macro(node->operation), ob_type_name(node->type), lvalue(e, place, true),
                         ob_value(e, node->kids[1]));
    const bool in_place = (base->kind == EX_VARIABLE && !is_mediated(e, place)) ||
                          (node->kind != EX_ATOMIC && !ob_is_probe(e) && !is_mediated(e, place));
    const char *text = in_place ? changed(e, node, lvalue(e, place, true))
                                : through_copy(e, place, USE_READ | USE_WRITE, changed(e, node, "ob_held"));
    return ob_tallied(e, place, true, ob_tallied(e, place, false, text));
}

static const char *arguments(ob_emitter *e, const ob_node *node) {
    char *text = NULL;
    OB_EACH_OF(kid, node->kids)
        ob_append_text(&text, ob_string("%s%s", text ? ", " : "", ob_value(e, kid)));
    return text ? text : "";
}

// memcpy, memmove or memset.
static const char *memory_call(ob_emitter *e, const ob_node *node) {
    const bool copies = node->library == LIB_COPY;
    const char *operands[2];
    for (int i = 0; i < 2; i++) {
        operands[i] = ob_value(e, node->kids[i]);
        if (e->form == OB_AS_WATCH && (copies || !i))
            operands[i] = ob_string("ob_range_at(%s, ob_bytes, %d, %s)", operands[i],
                                    is_certain(node->kids[i]), ob_quoted(ob_site(node->where)));
    }
    if (e->context == IN_RESIDENT)
        return ob_string("({ void *ob_to = %s; ob_resident_copy(ob_self, ob_to, %s, %s, %s); ob_to; })",
                         operands[0], copies ? operands[1] : "NULL", copies ? "0" : operands[1],
                         ob_value(e, node->kids[2]));
    const char *call = on_gpu_host(e) ? ob_string("ob_this_call->%s(ob_this_call, ", copies ? "move" : "set")
                                      : ob_string("%s(", node->text);
    const char *counted = e->form == OB_AS_PROBE && e->context == ON_HOST
                              ? ob_string("OB_PROBE->bytes += %d.0 * ob_bytes; ", 1 + copies)
                              : "";
    return ob_string("({ const size_t ob_bytes = %s; void *ob_to = %s; %sob_to, %s, ob_bytes); %sob_to; })",
                     ob_value(e, node->kids[2]), operands[0], call, operands[1], counted);
}

static const char *library_call(ob_emitter *e, const ob_node *node) {
    const char *site = ob_quoted(ob_site(node->where));
    switch (node->library) {
    case LIB_ALLOCATE:
        return ob_string("ob_this_call->allocate(ob_this_call, %s%s, %s)",
                         ob_is_probe(e) ? ob_string("ob_sizes[%d] = ", node->variable->number) : "",
                         arguments(e, node),
                         ob_quoted(ob_string("the memory from line %d", node->where.line)));
    case LIB_FREE: return ob_string("ob_this_call->release(ob_this_call, %s)", arguments(e, node));
    case LIB_COPY:
    case LIB_SET: return memory_call(e, node);
    case LIB_STOP: // no variant gets there, since it would have stopped the reference
        return ob_is_probe(e) ? ob_string("OB_PROBE->stop(OB_PROBE, \"%s\", %s)", node->text, site)
                              : "((void)0)";
    default: return ob_string("%s(%s)", node->text, arguments(e, node));
    }
}

const char *ob_braces(ob_emitter *e, const ob_node *list) {
    char *text = NULL;
    for (ptrdiff_t i = 0; i < arrlen(list->kids); i++) {
        const ob_node *item = list->kids[i];
        const ob_type *type = list->type->kind == TY_ARRAY ? ob_flat(list->type) : list->type->fields[i].type;
        const char *zero = type->kind == TY_ARRAY || type->kind == TY_RECORD ? "{0}" : "0";
        ob_append_text(&text, i ? ", " : "");
        ob_append_text(&text, !item ? zero : item->kind == EX_LIST ? ob_braces(e, item) : ob_value(e, item));
    }
    return ob_string("{%s}", text ? text : "0");
}

static const char *statements(ob_emitter *e, const ob_node *node) {
    char *outer = e->text;
    e->text = NULL;
    OB_EACH_OF(kid, node->kids)
        ob_statement(e, kid);
    const char *text =
        ob_string("({\n%s%s})", e->text ? e->text : "", node->type->kind == TY_VOID ? "(void)0;" : "");
    e->text = outer;
    return text;
}

static bool is_decision(const ob_node *node) {
    return ob_is(node, EX_BINARY, "< <= > >=") && node->kids[0]->type->kind == TY_FLOATING;
}

static const char *operation(ob_emitter *e, const ob_node *node) {
    ob_node *const *kids = node->kids;
    switch (node->kind) {
    case EX_UNARY: return ob_string("(%s%s)", node->text, ob_value(e, kids[0]));
    case EX_BINARY:
        if (e->form == OB_AS_PROBE && e->context == ON_HOST && is_decision(node))
            return ob_string("({ const double ob_left = %s, ob_right = %s; ob_decide(ob_left %s ob_right, "
                             "ob_left - ob_right); })",
                             ob_value(e, kids[0]), ob_value(e, kids[1]), node->text);
        return ob_string("(%s %s %s)", ob_value(e, kids[0]), node->text, ob_value(e, kids[1]));
    case EX_CONDITIONAL:
        return ob_string("(%s ? %s : %s)", ob_value(e, kids[0]), ob_value(e, kids[1]), ob_value(e, kids[2]));
    case EX_CAST: return ob_string("((%s)%s)", ob_type_name(node->type), ob_value(e, kids[0]));
    case EX_OFFSET: return address(e, node, false);
    case EX_ADDRESS: return ob_string("(&%s)", lvalue(e, kids[0], false));
    case EX_CALL:
        return ob_string("%s(%s%s)", ob_routine_name(node->routine, e->context),
                         e->context != IN_RESIDENT ? ""
                         : kids                    ? "ob_self, ob_ways, "
                                                   : "ob_self, ob_ways",
                         arguments(e, node));
    case EX_LIBRARY: return library_call(e, node);
    case EX_LIST: return ob_string("OB_MAKE(%s, %s)", ob_type_name(node->type), ob_braces(e, node));
    case EX_WORD: return node->text;
    case EX_STATEMENTS: return statements(e, node);
    default: return ob_literal(node);
    }
}

static const char *plain_value(ob_emitter *e, const ob_node *node) {
    if (node->kind == EX_VARIABLE || node->kind == EX_DEREF || node->kind == EX_MEMBER)
        return loaded(e, node);
    if (ob_is(node, EX_ASSIGN, ""))
        return ob_stored(e, node->kids[0], ob_probed(e, node, ob_value(e, node->kids[1])));
    if (node->kind == EX_ASSIGN || node->kind == EX_INCREMENT || node->kind == EX_ATOMIC)
        return updated(e, node);
    return ob_probed(e, node, operation(e, node));
}

const char *ob_value(ob_emitter *e, const ob_node *node) {
    return ob_noisy(e, node, node->fusable && !e->program->unfusable.file ? OB_ROUNDING_UNITS : 0,
                    plain_value(e, node));
}
