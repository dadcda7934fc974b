#include "translate/pragma.h"

#include <ctype.h>

const char *const ob_operator_names[] = {"+", "*", "min", "max", "&", "|", "^", "&&", "||", NULL};

static const struct {
    const char *names, *advice;
} refused[] = {
    {"critical", "use `atomic` for one update, or a `reduction` clause"},
    {"task taskloop taskwait taskgroup taskyield depobj", "write the work as a `parallel for`"},
    {"sections section", "write the sections one after another, each with a `parallel for`"},
    {"ordered scan", "move what must happen in order into a serial loop of its own"},
    {"target teams distribute", "write `parallel for`, and race this version against it with --yours"},
    {"loop", "write `parallel for`"},
    {"cancel cancellation", "let the loop run to its end, with a `reduction` for what it finds"},
    {"linear", "work the value out from the loop's variable"},
    {"copyin", "use `firstprivate` on a local variable"},
};

static void refuse_word(ob_directive *d, const char *word, const char *what) {
    const char *advice = "leave it out";
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        if (ob_among(word, refused[i].names))
            advice = refused[i].advice;
    if (!d->refusal)
        d->refusal = ob_string("offbench doesn't translate the %s `%.60s`; %s", what, word, advice);
}

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r");
}

static char *take_word(const char **at) {
    const char *start = skip_space(*at), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '$' || *end & 0x80)
        end++;
    *at = skip_space(end);
    return ob_string("%.*s", (int)(end - start), start);
}

// The text up to the first of `stops` that is outside all brackets and is no part of a ?:, or to the end.
static char *take_until(const char **at, const char *stops) {
    const char *start = *at, *end = start;
    for (int depth = 0, questions = 0; *end; end++) {
        if (!depth && *end == ':' && questions)
            questions--;
        else if (!depth && strchr(stops, *end))
            break;
        questions += !depth && *end == '?';
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    }
    *at = end;
    return ob_string("%.*s", (int)(end - start), start);
}

static bool take(const char **at, char wanted) {
    const bool there = **at == wanted;
    *at = skip_space(*at + there);
    return there;
}

static void add_operand(ob_directive *d, ob_clause clause, ob_operator operation, const char *text) {
    arrput(d->operands, ((ob_operand){clause, operation, text}));
}

// The first dimension says which rows are reduced. Later ones must be whole, since a section is contiguous.
static void take_section(ob_directive *d, const char **at, ob_operator operation) {
    for (bool first = true; take(at, '['); first = false) {
        const char *start = take_until(at, ":]");
        const char *length = take(at, ':') ? take_until(at, "]") : "1";
        if (first)
            add_operand(d, CL_START, operation, *start ? start : "0");
        if (first && *length)
            add_operand(d, CL_LENGTH, operation, length);
        if (!take(at, ']'))
            refuse_word(d, "[", "unclosed");
    }
}

static void take_list(ob_directive *d, const char *name, const char *at, ob_clause clause,
                      ob_operator operation) {
    do {
        const char *variable = take_word(&at);
        if (!*variable)
            break;
        add_operand(d, clause, operation, variable);
        if (clause == CL_REDUCTION)
            take_section(d, &at, operation);
    } while (take(&at, ','));
    if (*at)
        refuse_word(d, name, "modifiers and members in the clause");
}

static void take_reduction(ob_directive *d, const char *at) {
    char *name = take_until(&at, ":");
    for (size_t length = strlen(name); length && isspace((unsigned char)name[length - 1]);)
        name[--length] = '\0';
    const char *wanted = strcmp(name, "-") == 0 ? "+" : name;
    for (ob_operator operation = OP_SUM; ob_operator_names[operation]; operation++)
        if (strcmp(ob_operator_names[operation], wanted) == 0 && take(&at, ':')) {
            take_list(d, "reduction", at, CL_REDUCTION, operation);
            return;
        }
    d->refusal = ob_string("offbench doesn't translate the reduction `%.60s`; reduce plain numbers with "
                           "+ * min max & | ^ && or ||",
                           name);
}

static void take_clause(ob_directive *d, const char *name, const char *inside) {
    static const char *const harmless =
        "shared schedule nowait if num_threads proc_bind order safelen simdlen aligned nontemporal "
        "copyprivate hint write update compare seq_cst acq_rel acquire release relaxed";
    d->reads |= strcmp(name, "read") == 0;
    d->captures |= strcmp(name, "capture") == 0;
    d->sets_threads |= strcmp(name, "num_threads") == 0;
    if (strcmp(name, "reduction") == 0) {
        take_reduction(d, inside);
    } else if (strcmp(name, "collapse") == 0 && *inside) {
        add_operand(d, CL_COLLAPSE, OP_SUM, inside);
    } else if (ob_among(name, "private firstprivate lastprivate")) {
        take_list(d, name, inside,
                  *name == 'p'   ? CL_PRIVATE
                  : *name == 'f' ? CL_FIRSTPRIVATE
                                 : CL_LASTPRIVATE,
                  OP_SUM);
    } else if (strcmp(name, "default") == 0) {
        if (!ob_among(take_word(&inside), "none shared"))
            d->refusal = "offbench doesn't translate this `default` clause; list the private variables";
    } else if (!ob_among(name, harmless) && !ob_among(name, "read capture") &&
               !(strcmp(name, "linear") == 0 && d->constructs == OMP_SIMD)) {
        refuse_word(d, name, "clause");
    }
}

static unsigned construct_named(const char *word) {
    static const char *const names[] = {"parallel",
                                        "for",
                                        "simd",
                                        "single master masked",
                                        "atomic",
                                        "barrier flush nothing",
                                        "declare begin end threadprivate requires assumes allocate"};
    for (unsigned i = 0; i < sizeof names / sizeof *names; i++)
        if (ob_among(word, names[i]))
            return 1U << i;
    return 0;
}

ob_directive ob_parse_directive(const char *text) {
    const char *at = text, *word = take_word(&at);
    ob_directive d = {.constructs = construct_named(word)};
    if (!d.constructs) {
        refuse_word(&d, word, "directive");
        // The call that stands for it must have a statement after it only if the directive had.
        if (ob_among(word, "taskwait taskyield depobj cancel cancellation scan error interop") ||
            ob_among(take_word(&at), "update enter exit depend doacross"))
            d.constructs = OMP_ALONE;
    }
    while (*at && !d.refusal && d.constructs < OMP_ALONE) {
        word = take_word(&at);
        const unsigned construct = construct_named(word);
        if (construct && construct < OMP_ATOMIC) {
            d.constructs |= construct;
            continue;
        }
        const bool bracketed = take(&at, '(');
        const char *inside = bracketed ? take_until(&at, ")") : "";
        if (!*word || (bracketed && !take(&at, ')')))
            d.refusal = "offbench can't read this directive; check its clauses and brackets";
        else
            take_clause(&d, word, inside);
        (void)take(&at, ',');
    }
    if (d.refusal)
        arrfree(d.operands);
    return d;
}

static void append(char **text, const char *more, size_t length) {
    if (length)
        memcpy(arraddnptr(*text, length), more, length);
}

static void append_string(char **text, const char *more) {
    append(text, more, strlen(more));
}

static void append_marker(char **text, const ob_directive *d, ptrdiff_t number) {
    if (d->constructs == OMP_DECLARATIVE)
        return;
    append_string(text,
                  ob_string("%s" OB_MARKER "(%td", d->constructs == OMP_ALONE ? "" : "switch (", number));
    OB_EACH_OF(operand, d->operands)
        append_string(text, ob_string(", (%s)", operand.text));
    append_string(text, d->constructs == OMP_ALONE ? ");" : "))");
}

// 1 for `begin declare variant` and -1 for its end. What lies between defines functions again, for OpenMP
// alone.
static int variant_nesting(const char *at) {
    const char *first = take_word(&at), *second = take_word(&at), *third = take_word(&at);
    if (strcmp(second, "declare") != 0 || strcmp(third, "variant") != 0)
        return 0;
    return (strcmp(first, "begin") == 0) - (strcmp(first, "end") == 0);
}

char *ob_mark_directives(const char *source, ob_directive **directives) {
    int variants = 0;
    char *text = NULL;
    append_string(&text, "int " OB_MARKER "(int, ...);\n");
    for (const char *line = source, *end = NULL; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        const char *at = skip_space(line);
        const char *family = take(&at, '#') && strcmp(take_word(&at), "pragma") == 0 ? take_word(&at) : NULL;
        const bool is_omp = family && strcmp(family, "omp") == 0;
        variants += is_omp ? variant_nesting(at) : 0;
        if (variants > 0 && (family || *line != '#')) {
            // Nothing but the line markers is kept.
        } else if (!family || ob_among(family, "pack ms_struct")) {
            append(&text, line, (size_t)(end - line));
        } else if (is_omp) {
            const ob_directive d = ob_parse_directive(ob_string("%.*s", (int)(end - at), at));
            append_marker(&text, &d, arrlen(*directives));
            arrput(*directives, d);
        }
        arrput(text, '\n');
    }
    arrput(text, '\0');
    return text;
}
