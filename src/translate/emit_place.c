// Addresses, loads and stores. A place that the code can't simply touch, which is a GPU's memory from the
// host or any memory in the watching probe, is copied to and from a local variable by ob_load and ob_store.
#include "translate/emitter.h"
#include "translate/ways/ways.h"

static const ob_node *base_of(const ob_node *place) {
    return place->kind == EX_MEMBER ? base_of(place->kids[0]) : place;
}

static bool is_mediated(const ob_emitter *e, const ob_node *place) {
    const ob_node *base = base_of(place);
    if (base->kind == EX_VARIABLE)
        return ob_on_gpu_host(e) && ob_is_indirect(e, base->variable);
    if (base->kind != EX_DEREF || !ob_on_gpu_host(e))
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

static ob_phrase constant(const ob_emitter *e, const ob_node *node) {
    const ob_variable *variable = node->variable;
    const char *table = ob_string("OB_TABLE(%s)", ob_variable_name(variable));
    const char *address = !(ob_on_gpu_host(e) && variable->in_memory && escapes(node))
                              ? ob_string("&%s", table)
                          : e->port ? ob_string("ob_copy_of_table(&%s, sizeof %s)", table, table)
                                    : ob_string("ob_this_call->constant(ob_this_call, %d, &%s, sizeof %s)",
                                                variable->number, table, table);
    return (ob_phrase){ob_string(variable->type->kind == TY_ARRAY ? "(%s)%s" : "*(%s *)%s",
                                 ob_type_name(variable->type), address),
                       AS_PREFIX};
}

// Gives an offset's pointer, and returns how far from it the offset lies, in flat elements. The rows of an
// array and the place within them make one index.
static ob_node *flat_index(ob_emitter *e, const ob_node *node, bool accessed, ob_phrase *pointer) {
    ob_node *index = node->kids[1];
    const ob_node *rows = node->kids[0];
    const ob_variable *root = ob_root_of(node);
    if (accessed && e->form == OB_AS_WATCH && node->kids[3]) {
        index = ob_word(ob_string("ob_within(%s, %s, %s, %s)", ob_value(e, index), ob_value(e, node->kids[3]),
                                  ob_quoted(root ? root->name : "an array"), ob_quoted(ob_site(node->where))),
                        node->where);
        index->type = &ob_long;
    }
    accessed &= rows->type->kind == TY_ARRAY;
    if (node->kids[2])
        index = ob_times(ob_convert(&ob_long, index), node->kids[2]);
    if (rows->kind == EX_OFFSET && rows->kids[2])
        return ob_binary("+", &ob_long, flat_index(e, rows, accessed, pointer), ob_convert(&ob_long, index));
    *pointer = ob_address(e, rows, accessed);
    return index;
}

ob_phrase ob_address(ob_emitter *e, const ob_node *node, bool accessed) {
    if (node->kind != EX_OFFSET)
        return ob_phrase_of(e, node);
    ob_phrase pointer;
    const ob_node *index = flat_index(e, node, accessed, &pointer);
    if (index->kind == EX_INTEGER && index->integer == 0 && node->kids[0]->type->kind == TY_POINTER)
        return pointer;
    return (ob_phrase){
        ob_string("%s + %s", ob_bracketed(pointer, AS_SUM), ob_bracketed(ob_phrase_of(e, index), AS_PRODUCT)),
        AS_SUM};
}

static ob_phrase element(ob_emitter *e, const ob_node *address, bool accessed) {
    if (address->kind != EX_OFFSET)
        return (ob_phrase){ob_string("*%s", ob_value(e, address)), AS_PREFIX};
    ob_phrase pointer;
    const ob_node *index = flat_index(e, address, accessed, &pointer);
    return (ob_phrase){ob_string("%s[%s]", ob_bracketed(pointer, AS_POSTFIX), ob_argument_text(e, index)),
                       AS_POSTFIX};
}

ob_phrase ob_lvalue(ob_emitter *e, const ob_node *node, bool accessed) {
    if (node->kind == EX_VARIABLE && node->variable->storage == IN_CONSTANT)
        return constant(e, node);
    if (node->kind == EX_VARIABLE)
        return ob_is_indirect(e, node->variable)
                   ? (ob_phrase){ob_string("*%s", ob_variable_name(node->variable)), AS_PREFIX}
                   : (ob_phrase){ob_variable_name(node->variable), AS_POSTFIX};
    if (node->kind == EX_DEREF)
        return element(e, node->kids[0], accessed);
    if (node->kind != EX_MEMBER)
        return ob_phrase_of(e, node);
    const ob_node *record = node->kids[0];
    const char *field = ob_field_name(record->type, node->integer);
    return (ob_phrase){
        record->kind == EX_DEREF && record->kids[0]->kind != EX_OFFSET
            ? ob_string("%s->%s", ob_value(e, record->kids[0]), field)
            : ob_string("%s.%s", ob_bracketed(ob_lvalue(e, record, accessed), AS_POSTFIX), field),
        AS_POSTFIX};
}

static const char *place_text(ob_emitter *e, const ob_node *place) {
    return ob_lvalue(e, place, true).text;
}

bool ob_is_certain(const ob_node *pointer) {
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
                     ob_is_certain(pointer), place->parent && place->parent->kind == EX_ATOMIC,
                     ob_quoted(ob_site(place->where)));
}

// `change` is an expression of the place's type with `ob_held` in it, which stands for the place.
static ob_phrase through_copy(ob_emitter *e, const ob_node *place, unsigned use, const char *change) {
    const bool mediated = is_mediated(e, place);
    const char *type = ob_type_name(place->type), *rest = mediated ? transfer(e, place) : "";
    if (ob_on_gpu_host(e) && use == USE_READ)
        return (ob_phrase){ob_string("OB_FETCH(%s, &%s)", type, place_text(e, place)), AS_POSTFIX};
    const char *load = !(use & USE_READ) ? ""
                       : mediated        ? ob_string("ob_load(&ob_held, ob_at, %s); ", rest)
                                         : "ob_held = *ob_at; ";
    const char *store = !(use & USE_WRITE) ? ""
                        : mediated         ? ob_string("ob_store(ob_at, &ob_held, %s); ", rest)
                                           : "*ob_at = ob_held; ";
    return (ob_phrase){
        ob_string(
            "({ %s *ob_at = &%s; %s ob_held; __typeof__(ob_held) ob_yield; %sob_yield = %s; %sob_yield; })",
            type, place_text(e, place), type, load, change, store),
        AS_POSTFIX};
}

ob_phrase ob_loaded(ob_emitter *e, const ob_node *node) {
    if (node->kind == EX_VARIABLE && node->variable->value && ob_is_number(node->type))
        return ob_phrase_of(e, node->variable->value);
    if (node->type->kind == TY_ARRAY)
        return ob_lvalue(e, node, true);
    const ob_node *base = base_of(node);
    if (e->context == IN_RESIDENT &&
        (base->kind == EX_DEREF || (base->variable && base->variable->in_memory)))
        return (ob_phrase){ob_string("*(%s *)ob_note_read(ob_self, &%s, sizeof(%s))",
                                     ob_type_name(node->type), place_text(e, node), ob_type_name(node->type)),
                           AS_PREFIX};
    return ob_tallied(e, node, false,
                      is_mediated(e, node) ? through_copy(e, node, USE_READ, "ob_held")
                                           : ob_lvalue(e, node, true));
}

ob_phrase ob_stored(ob_emitter *e, const ob_node *place, const char *value) {
    return ob_tallied(e, place, true,
                      is_mediated(e, place)
                          ? through_copy(e, place, USE_WRITE, ob_string("ob_held = %s", value))
                          : (ob_phrase){ob_string("%s = %s", place_text(e, place), value), AS_ASSIGNMENT});
}

// An atomic addition whose old value isn't wanted.
static bool is_bare_sum(const ob_node *node) {
    const ob_node *parent = node->parent;
    for (ptrdiff_t i = 0; node->kind == EX_ATOMIC && parent && i < arrlen(parent->kids); i++)
        if (parent->kids[i] == node)
            return node->operation == OP_SUM && ob_holds_statement(parent, i);
    return false;
}

static ob_phrase changed(ob_emitter *e, const ob_node *node, ob_phrase target) {
    const char *type = ob_type_name(node->type), *sign = node->integer > 0 ? "++" : "--",
               *place = target.text;
    if (node->kind == EX_INCREMENT)
        return node->postfix
                   ? (ob_phrase){ob_string("%s%s", ob_bracketed(target, AS_POSTFIX), sign), AS_POSTFIX}
                   : (ob_phrase){ob_string("%s%s", sign, place), AS_PREFIX};
    const bool only_adds = is_bare_sum(node);
    if (!ob_is_probe(e) && (node->kind == EX_ASSIGN || only_adds))
        return (ob_phrase){
            ob_string("%s %s= %s", place, only_adds ? "+" : node->text, ob_argument_text(e, node->kids[1])),
            AS_ASSIGNMENT};
    const char *value = ob_value(e, node->kids[1]);
    if (node->kind == EX_ASSIGN) {
        const ob_phrase result = {ob_string("(%s)(%s %s %s)", type, place, node->text, value), AS_PREFIX};
        return (ob_phrase){ob_string("%s = %s", place, ob_probed(e, node, result).text), AS_ASSIGNMENT};
    }
    const ob_phrase result = {
        ob_string("OB_%s_OF(%s, ob_old, ob_operand)", ob_operator_macro(node->operation), type), AS_POSTFIX};
    return (ob_phrase){ob_string("({ const %s ob_operand = %s; const %s ob_old = %s; %s = %s; ob_old; })",
                                 ob_type_name(node->kids[1]->type), value, type, place, place,
                                 ob_probed(e, node, result).text),
                       AS_POSTFIX};
}

// A helper's parallel loop runs on the one thread that calls it, as does its reduction. In a port for a CPU,
// OpenMP gives each thread its own copy of a section.
static bool is_threads_own(const ob_emitter *e, const ob_node *update) {
    const ob_node *base = base_of(update->kids[0]);
    const bool in_region = e->port && e->form == OB_AS_CPU_VARIANT;
    return (base->kind == EX_VARIABLE &&
            !(in_region ? base->variable->in_memory : ob_is_indirect(e, base->variable))) ||
           (update->contributes && (!e->in_stage || in_region));
}

ob_phrase ob_updated(ob_emitter *e, const ob_node *node) {
    const ob_node *place = node->kids[0], *base = base_of(place);
    if (node->kind == EX_ATOMIC && e->context == IN_LOOP && !ob_is_probe(e) && !is_threads_own(e, node))
        return (ob_phrase){ob_string("%s(%s, %s, &%s, %s)", node->contributes ? "OB_CONTRIBUTE" : "OB_ATOMIC",
                                     ob_operator_macro(node->operation), ob_type_name(node->type),
                                     place_text(e, place), ob_argument_text(e, node->kids[1])),
                           AS_PREFIX};
    const bool only_adds = is_bare_sum(node);
    const bool in_place =
        !is_mediated(e, place) &&
        (base->kind == EX_VARIABLE || ((node->kind != EX_ATOMIC || only_adds) && !ob_is_probe(e)));
    const ob_phrase text = in_place ? changed(e, node, ob_lvalue(e, place, true))
                                    : through_copy(e, place, USE_READ | USE_WRITE,
                                                   changed(e, node, (ob_phrase){"ob_held", AS_POSTFIX}).text);
    return ob_tallied(e, place, true, ob_tallied(e, place, false, text));
}
