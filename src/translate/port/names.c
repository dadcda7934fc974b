// The names in a port. They are the user's own wherever that means the same.
#include "translate/port/port.h"
#include "translate/ways/ways.h"

// What the printed code itself uses, where a user's variable could hide it.
static const char *const used_words =
    "bool true false NULL NAN INFINITY size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t "
    "uint64_t "
    "memcpy memmove memset malloc calloc free fabs omp_get_team_num omp_get_num_teams omp_get_thread_num "
    "omp_get_num_threads omp_get_max_threads";

static const char *const cuda_words = "alignas alignof and and_eq asm bitand bitor catch char8_t char16_t "
                                      "char32_t class compl concept const_cast "
                                      "consteval constexpr constinit co_await co_return co_yield decltype "
                                      "delete dynamic_cast explicit export friend "
                                      "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
                                      "private protected public reinterpret_cast "
                                      "requires static_assert static_cast template this thread_local throw "
                                      "try typeid typename using virtual wchar_t "
                                      "xor xor_eq blockIdx blockDim gridDim threadIdx warpSize";

static bool is_reserved(const ob_porting *port, const char *name) {
    OB_EACH_OF(taken, *port->taken)
        if (strcmp(taken, name) == 0)
            return true;
    return ob_among(name, used_words) || (port->order->backend == OB_PORT_CUDA && ob_among(name, cuda_words));
}

// The port's own names start with ob_, so none of the user's may.
static const char *candidate(const char *name, int number) {
    char *text = ob_string("%s%s%s", strncasecmp(name, "ob_", 3) == 0 || !*name ? "user_" : "", name,
                           number > 1 ? ob_string("_%d", number) : "");
    for (char *c = text; *c; c++)
        if (!ob_is_in_name(*c))
            *c = '_';
    return text;
}

const char *ob_port_name(const ob_porting *port, const char *wanted) {
    for (int number = 1;; number++) {
        const char *name = candidate(wanted, number);
        if (is_reserved(port, name) || ob_has_word(port->order->preprocessed, name))
            continue;
        arrput(*port->taken, name);
        return name;
    }
}

const char *ob_port_routine_name(const ob_emitter *e) {
    if (e->routine == e->program->entry)
        return e->port->entry_name;
    return ob_port_name(e->port, ob_string("%s_%s", e->routine->name,
                                           e->context == ON_HOST   ? e->port->suffix
                                           : e->context == IN_LOOP ? "in_loop"
                                                                   : "resident"));
}

// A struct's arrays are flat in the port, so it has a type of its own.
void ob_name_types_and_tables(const ob_program *program, const ob_porting *port) {
    OB_EACH_OF(record, program->records) {
        const bool unnamed = !*record->name || strchr(record->name, ' ');
        ((ob_type *)record)->spelling =
            ob_port_name(port, ob_string("%s_struct", unnamed ? "a" : record->name));
        for (ptrdiff_t i = 0; i < arrlen(record->fields); i++) {
            const char *name = record->fields[i].name;
            const bool usable = strcmp(candidate(name, 1), name) == 0 && !is_reserved(port, name);
            record->fields[i].spelling = usable ? name : NULL;
        }
    }
    OB_EACH_OF(variable, program->variables)
        if (variable->storage == IN_CONSTANT)
            variable->spelling = ob_port_name(port, ob_string("%s_table", variable->name));
}

typedef struct namer {
    const ob_porting *port;
    bool in_order; // its loops run on one thread, with their totals beside the variables that they go into
    ob_variable **visible; // the innermost last
} namer;

// A name may hide that of an outer variable, or of a library's function, that `scope` doesn't use. `first` is
// the first of the visible variables that are declared in the same braces.
static bool is_free(const namer *n, const char *name, ob_node *scope, ptrdiff_t first) {
    for (ptrdiff_t i = 0; i < arrlen(n->visible); i++)
        if (strcmp(n->visible[i]->spelling, name) == 0 && (i >= first || ob_mentions(scope, n->visible[i])))
            return false;
    OB_EACH_NODE(node, scope)
        if (node->kind == EX_LIBRARY && strcmp(node->text, name) == 0)
            return false;
    return !is_reserved(n->port, name);
}

static void give_name(namer *n, ob_variable *variable, ob_node *scope, ptrdiff_t first) {
    int number = 1;
    while (!is_free(n, candidate(variable->name, number), scope, first))
        number++;
    variable->spelling = candidate(variable->name, number);
    arrput(n->visible, variable);
}

// A loop's variable, a stage's totals and a routine's parameters count as declared in the braces of the body.
static void name_below(namer *n, ob_node *node, ob_node *scope, ptrdiff_t first) {
    if (node->kind == ST_DECLARE) { // the rewrites may declare one variable in several places
        ob_variable *own = memcpy(ob_new(sizeof *own), node->variable, sizeof *own);
        ob_substitute(scope, node->variable, ob_reference(own, own->where));
        give_name(n, node->variable = own, scope, first);
    }
    const bool opens =
        node->kind == ST_BLOCK || node->kind == EX_STATEMENTS || node->kind == ST_FOR || node->stage;
    const ptrdiff_t before = arrlen(n->visible);
    const bool is_body =
        node->kind == ST_BLOCK && (!node->parent || node->parent->stage || node->parent->kind == ST_FOR);
    if (opens && !is_body)
        scope = node->stage ? node->kids[0] : node, first = before;
    OB_EACH_OF(total, node->stage ? node->stage->totals : NULL)
        give_name(n, total.inner, n->in_order ? node : scope, first);
    OB_EACH_OF(kid, node->kids)
        if (kid) {
            kid->parent = node;
            name_below(n, kid, scope, first);
        }
    if (opens)
        arrsetlen(n->visible, (size_t)before);
}

void ob_name_variables(const ob_porting *port, const ob_routine *routine, ob_context context) {
    namer n = {port, context == IN_LOOP};
    routine->body->parent = NULL;
    OB_EACH_OF(parameter, routine->parameters)
        give_name(&n, parameter, routine->body, 0);
    name_below(&n, routine->body, routine->body, 0);
}
