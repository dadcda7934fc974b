// Operators, with the brackets and casts that a reader needs and no others.
#include "translate/emitter.h"

const char *ob_bracketed(ob_phrase phrase, ob_precedence needed) {
    return phrase.binds >= needed ? phrase.text : ob_string("(%s)", phrase.text);
}

static const char *operand(ob_emitter *e, const ob_node *node, ob_precedence needed) {
    return ob_bracketed(ob_phrase_of(e, node), needed);
}

const char *ob_value(ob_emitter *e, const ob_node *node) {
    return operand(e, node, AS_POSTFIX);
}

const char *ob_argument_text(ob_emitter *e, const ob_node *node) {
    return operand(e, node, AS_ASSIGNMENT);
}

// The node without the conversion of a number that it ends in. A small literal counts as an int that is
// converted.
static const ob_node *unconverted(const ob_node *node) {
    if (node->kind == EX_INTEGER && node->integer >= 0 && node->integer <= INT32_MAX)
        return ob_integer(node->integer, &ob_int, node->where);
    return node->kind == EX_CAST && ob_is_number(node->type) && ob_is_number(node->kids[0]->type)
               ? node->kids[0]
               : node;
}

const char *ob_assigned(ob_emitter *e, const ob_node *node) {
    return ob_argument_text(e, unconverted(node));
}

// Whether an operator makes this conversion by itself, beside an operand that has the type already.
static bool is_implied(const ob_node *node) {
    const ob_type *from = unconverted(node)->type, *to = node->type;
    if (to->kind == TY_FLOATING)
        return from->kind != TY_FLOATING || from->bytes < to->bytes;
    return ob_is_integer(to) && ob_is_integer(from) && to->bytes >= ob_int.bytes &&
           (from->bytes < to->bytes || (from->bytes == to->bytes && from->kind < to->kind));
}

static ob_precedence precedence_of(const char *operation) {
    static const char *const groups[] = {
        [AS_COMMA] = ",", [AS_OR] = "||",        [AS_AND] = "&&", [AS_COMPARISON] = "< <= > >= == !=",
        [AS_SUM] = "+ -", [AS_PRODUCT] = "* / %"};
    for (ob_precedence i = AS_COMMA; i <= AS_PRODUCT; i++)
        if (groups[i] && ob_among(operation, groups[i]))
            return i;
    return AS_BITS;
}

static bool is_decision(const ob_node *node) {
    return ob_is(node, EX_BINARY, "< <= > >=") && node->kids[0]->type->kind == TY_FLOATING;
}

// Operators on bits, and && within ||, keep their brackets, since few readers remember their order.
static ob_phrase binary(ob_emitter *e, const ob_node *node) {
    const ob_node *left = node->kids[0], *right = node->kids[1];
    if (e->form == OB_AS_PROBE && e->context == ON_HOST && is_decision(node))
        return (ob_phrase){
            ob_string("({ const double ob_left = %s, ob_right = %s; ob_decide(ob_left %s ob_right, "
                      "ob_left - ob_right); })",
                      ob_value(e, left), ob_value(e, right), node->text),
            AS_POSTFIX};
    const ob_precedence binds = precedence_of(node->text);
    const bool converts = binds >= AS_BITS && !ob_among(node->text, "<< >>") &&
                          left->type->kind == right->type->kind && left->type->bytes == right->type->bytes;
    if (converts && is_implied(right))
        right = unconverted(right);
    else if (converts && is_implied(left))
        left = unconverted(left);
    const ob_precedence tighter = binds == AS_BITS                    ? AS_PREFIX
                                  : binds == AS_OR || binds == AS_AND ? AS_COMPARISON
                                                                      : binds + 1;
    const bool chains = binds != AS_COMPARISON &&
                        (binds >= AS_SUM || (left->kind == EX_BINARY && strcmp(left->text, node->text) == 0));
    return (ob_phrase){ob_string("%s%s%s %s", operand(e, left, chains ? binds : tighter), binds ? " " : "",
                                 node->text, operand(e, right, tighter)),
                       binds};
}

const char *ob_braces(ob_emitter *e, const ob_node *list) {
    char *text = NULL;
    for (ptrdiff_t i = 0; i < arrlen(list->kids); i++) {
        const ob_node *item = list->kids[i];
        const ob_type *type = list->type->kind == TY_ARRAY ? ob_flat(list->type) : list->type->fields[i].type;
        const char *zero = type->kind == TY_ARRAY || type->kind == TY_RECORD ? "{0}" : "0";
        ob_append_item(&text, !item                   ? zero
                              : item->kind == EX_LIST ? ob_braces(e, item)
                                                      : ob_argument_text(e, item));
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

static ob_phrase cast(ob_emitter *e, const ob_node *node) {
    const ob_node *inner = node->kids[0];
    if (node->type->kind == TY_FLOATING && inner->kind == EX_INTEGER && inner->integer >= 0 &&
        inner->integer <= INT16_MAX)
        return (ob_phrase){ob_literal(&(ob_node){EX_REAL, node->type, .real = (double)inner->integer}),
                           AS_POSTFIX};
    const char *type = ob_type_name(node->type);
    if (ob_is_address(node->type) && strcmp(type, ob_type_name(inner->type)) == 0 &&
        inner->kind != EX_LIBRARY && inner->kind != EX_INTEGER && inner->type->kind == TY_POINTER)
        return ob_phrase_of(e, inner);
    return (ob_phrase){ob_string("(%s)%s", type, operand(e, inner, AS_PREFIX)), AS_PREFIX};
}

static ob_phrase operation(ob_emitter *e, const ob_node *node) {
    ob_node *const *kids = node->kids;
    switch (node->kind) {
    case EX_UNARY: return (ob_phrase){ob_string("%s%s", node->text, ob_value(e, kids[0])), AS_PREFIX};
    case EX_BINARY: return binary(e, node);
    case EX_CONDITIONAL:
        return (ob_phrase){ob_string("%s ? %s : %s", operand(e, kids[0], AS_OR), operand(e, kids[1], AS_OR),
                                     operand(e, kids[2], AS_CONDITIONAL)),
                           AS_CONDITIONAL};
    case EX_CAST: return cast(e, node);
    case EX_OFFSET: return ob_address(e, node, false);
    case EX_ADDRESS:
        return (ob_phrase){ob_string("&%s", ob_bracketed(ob_lvalue(e, kids[0], false), AS_PREFIX)),
                           AS_PREFIX};
    case EX_CALL:
    case EX_LIBRARY: return ob_call_of(e, node);
    case EX_LIST:
        return (ob_phrase){ob_string("OB_MAKE(%s, %s)", ob_type_name(node->type), ob_braces(e, node)),
                           AS_POSTFIX};
    case EX_WORD: return (ob_phrase){node->text, AS_POSTFIX};
    case EX_STATEMENTS: return (ob_phrase){statements(e, node), AS_POSTFIX};
    default: return (ob_phrase){ob_literal(node), strchr("(-", *ob_literal(node)) ? AS_PREFIX : AS_POSTFIX};
    }
}

static ob_phrase plain_phrase(ob_emitter *e, const ob_node *node) {
    if (node->kind == EX_VARIABLE || node->kind == EX_DEREF || node->kind == EX_MEMBER)
        return ob_loaded(e, node);
    if (ob_is(node, EX_ASSIGN, "")) {
        const ob_phrase value = ob_phrase_of(e, ob_is_probe(e) ? node->kids[1] : unconverted(node->kids[1]));
        return ob_stored(e, node->kids[0], ob_bracketed(ob_probed(e, node, value), AS_ASSIGNMENT));
    }
    if (node->kind == EX_ASSIGN || node->kind == EX_INCREMENT || node->kind == EX_ATOMIC)
        return ob_updated(e, node);
    return ob_probed(e, node, operation(e, node));
}

ob_phrase ob_phrase_of(ob_emitter *e, const ob_node *node) {
    return ob_noisy(e, node, node->fusable && !e->program->unfusable.file ? OB_ROUNDING_UNITS : 0,
                    plain_phrase(e, node));
}
