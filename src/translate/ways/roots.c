// A division by a square root, as in a force or a normal, is two slow operations. A GPU estimates the
// reciprocal square root in one quick one, to within the last bits, and so does AVX-512 in a few.
#include "translate/ways/ways.h"

// Whether the value is the same throughout the declaration's scope.
static bool lasts(ob_node *value, const ob_node *declaration) {
    bool after = false;
    if (declaration->parent->kind != ST_BLOCK || ob_contains(value, EX_DEREF) || ob_contains(value, EX_CALL))
        return false;
    OB_EACH_OF(statement, declaration->parent->kids) {
        if (after && !ob_is_invariant(value, statement))
            return false;
        after |= statement == declaration;
    }
    return true;
}

// What a factor is the square root of, itself or as a variable of the body that keeps one; or NULL.
static ob_node *radicand_of(ob_node *factor, ob_node *body) {
    if (ob_is(factor, EX_LIBRARY, "sqrtf"))
        return factor->kids[0];
    if (factor->kind != EX_VARIABLE || ob_uses(body, factor->variable) & (USE_WRITE | USE_ADDRESS))
        return NULL;
    OB_EACH_NODE(node, body)
        if (node->kind == ST_DECLARE && node->variable == factor->variable && node->kids[0] &&
            ob_is(node->kids[0], EX_LIBRARY, "sqrtf") && lasts(node->kids[0]->kids[0], node))
            return node->kids[0]->kids[0];
    return NULL;
}

static void list_factors(ob_node *product, ob_node ***factors) {
    if (!ob_is(product, EX_BINARY, "*")) {
        arrput(*factors, product);
        return;
    }
    list_factors(product->kids[0], factors);
    list_factors(product->kids[1], factors);
}

// The radicand itself counts as two roots. The divisor's other factors stay.
static bool rewrite(ob_node *quotient, ob_node *body) {
    const ob_type *type = quotient->type;
    ob_node **factors = NULL, *radicand = NULL, *others = NULL;
    int roots = 0;
    list_factors(quotient->kids[1], &factors);
    OB_EACH_OF(factor, factors)
        radicand = radicand ? radicand : radicand_of(factor, body);
    if (!radicand || ob_has_effects(quotient))
        return false;
    OB_EACH_OF(factor, factors) {
        const int own = ob_alike(factor, radicand) ? 2 : ob_alike(radicand_of(factor, body), radicand);
        roots += own;
        if (!own)
            others = others ? ob_binary("*", type, others, factor) : factor;
    }
    ob_node *value = others ? ob_binary("/", type, quotient->kids[0], others) : quotient->kids[0];
    value = ob_macro_of("ob_times_power", type, value,
                        ob_macro_of("ob_reciprocal_root", type, ob_clone(radicand), NULL));
    arrput(value->kids, ob_integer(roots, &ob_int, quotient->where));
    quotient->original->estimated = true;
    ob_replace(quotient, value);
    return true;
}

bool ob_estimate_roots(ob_draft draft) {
    bool any = false;
    ob_node *body = draft.stage->kids[0];
    OB_EACH_NODE(node, draft.program->decides ? NULL : body)
        if (ob_is(node, EX_BINARY, "/") && node->type->kind == TY_FLOATING &&
            node->type->bytes == sizeof(float) && node->original)
            any |= rewrite(node, body);
    return any;
}
