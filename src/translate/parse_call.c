// Calls: of the user's own functions, and of the few from the C library that every backend has.
#include "translate/parser.h"

// Each also with an f at its end.
static const char *const maths[] = {
    [LIB_EXACT] = "sqrt fabs fmin fmax fdim fma copysign ldexp scalbn nextafter",
    [LIB_STEPPED] =
        "floor ceil trunc round rint nearbyint lround llround lrint llrint fmod remainder logb ilogb",
    [LIB_ROUNDED] =
        ("exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot sin cos tan asin acos atan atan2 "
         "sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma j0 j1 y0 y1"),
};

static const struct {
    const char *names, *advice;
} refused[] = {
    {"printf fprintf sprintf snprintf puts fputs putchar putc fputc perror fflush fopen fclose fread fwrite "
     "scanf fscanf sscanf fgets getchar getc read write open close",
     "is input or output, which a GPU can't do and the clock mustn't count; move it to main"},
    {"rand random srand srandom rand_r drand48 lrand48 erand48 srand48",
     "gives numbers that depend on the order of the calls; hash the loop's index, or pass the numbers in an "
     "array"},
    {"omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_get_num_procs omp_in_parallel",
     "ties the result to thread numbers; share the work out with `for`, and combine it with `reduction`"},
    {"omp_set_num_threads omp_set_dynamic omp_set_schedule",
     "sets what offbench sets itself, with --threads; move it to main"},
    {"omp_get_wtime clock clock_gettime gettimeofday time",
     "reads a clock, which is offbench's job; move it to main"},
    {"omp_init_lock omp_set_lock omp_unset_lock omp_test_lock",
     "is a lock; use `atomic` or a `reduction` clause"},
    {"realloc alloca", "isn't translated; take the largest size from malloc once"},
    {"frexp frexpf modf modff sincos sincosf remquo remquof",
     "gives a second result through a pointer; use functions that return one each"},
};

static ob_node *library_call(ob_library_kind kind, const char *name, const ob_type *type, ob_where where,
                             ob_node **arguments) {
    ob_node *node = ob_make_node(EX_LIBRARY, type, where, arrlenu(arguments), arguments);
    node->library = kind;
    node->text = name;
    return node;
}

static ob_node **parse_arguments(ob_parser *p, CXCursor call) {
    ob_node **arguments = NULL;
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
        arrput(arguments, ob_parse_expression(p, clang_Cursor_getArgument(call, (unsigned)i)));
    return arguments;
}

static ob_node *allocation(ob_parser *p, ob_node *bytes, bool zeroed, ob_where where) {
    ob_node *node = library_call(LIB_ALLOCATE, "malloc", ob_pointer_to(&ob_void), where, NULL);
    arrput(node->kids, bytes);
    arrput(node->kids, ob_integer(zeroed, &ob_int, where));
    node->variable = ob_make_variable(p->program, "the memory from malloc", &ob_void, where);
    node->variable->storage = IN_HEAP;
    return node;
}

static ob_node *parse_allocation(ob_parser *p, const char *name, ob_node **arguments, ob_where where) {
    if (strcmp(name, "calloc") == 0)
        return allocation(p, ob_binary("*", &ob_unsigned_long, arguments[0], arguments[1]), true, where);
    ob_node *memory = allocation(p, arrlast(arguments), false, where);
    if (strcmp(name, "posix_memalign") != 0)
        return memory;
    ob_node *address = ob_uncast(arguments[0]);
    if (address->kind != EX_ADDRESS)
        ob_refuse(where, "offbench can't follow where this puts its pointer; use aligned_alloc");
    return ob_binary(",", &ob_int, ob_assign(address->kids[0], memory), ob_integer(0, &ob_int, where));
}

// isnan and its like, whose value is only promised to be true or false, are comparisons on every backend.
static ob_node *parse_class(const char *name, ob_node **arguments, ob_where where) {
    arguments[0] = ob_convert(&ob_double, arguments[0]);
    return library_call(LIB_EXACT, ob_string("ob_%s", name), &ob_int, where, arguments);
}

static ob_node *parse_library(ob_parser *p, CXCursor call, const char *name, ob_where where) {
    const char *stem = ob_string("%.*s", (int)strlen(name) - (name[strlen(name) - 1] == 'f'), name);
    const CXType returned = clang_getCursorType(call);
    for (ob_library_kind kind = LIB_EXACT; kind <= LIB_ROUNDED; kind++)
        if (ob_among(name, maths[kind]) || ob_among(stem, maths[kind]) || ob_among(name, "abs labs llabs"))
            return library_call(kind, name, ob_parse_type(p, returned, where), where,
                                parse_arguments(p, call));
    if (ob_among(name, "isnan isinf isinf_sign isfinite signbit"))
        return parse_class(name, parse_arguments(p, call), where);
    if (ob_among(name, "malloc calloc aligned_alloc posix_memalign"))
        return parse_allocation(p, name, parse_arguments(p, call), where);
    if (ob_among(name, "free memcpy memmove memset"))
        return library_call(*name == 'f'     ? LIB_FREE
                            : name[3] == 's' ? LIB_SET
                                             : LIB_COPY,
                            name, ob_parse_type(p, returned, where), where, parse_arguments(p, call));
    if (ob_among(name, "__assert_fail abort exit"))
        return library_call(LIB_STOP, *name == '_' ? "assert" : name, &ob_void, where, NULL);
    if (ob_among(name, "expect assume_aligned"))
        return parse_arguments(p, call)[0];
    if (ob_among(name, "inf inff huge_val huge_valf nan nanf") && ob_parse_constant(p, call))
        return ob_parse_constant(p, call);
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        if (ob_among(name, refused[i].names))
            ob_refuse(where, "`%s` %s", name, refused[i].advice);
    ob_refuse(where,
              "`%s` has no source here, and isn't among the functions of math.h that a GPU has; "
              "name the file that defines it with --source, or write it out",
              name);
}

ob_node *ob_parse_call(ob_parser *p, CXCursor cursor) {
    const ob_where where = ob_where_is(cursor);
    CXCursor callee = ob_operands(cursor)[0];
    while ((callee.kind == CXCursor_UnexposedExpr || callee.kind == CXCursor_ParenExpr) &&
           ob_operands(callee))
        callee = ob_operands(callee)[0];
    const CXCursor declaration = clang_getCursorReferenced(callee);
    if (callee.kind != CXCursor_DeclRefExpr || declaration.kind != CXCursor_FunctionDecl)
        ob_refuse(where, "offbench doesn't follow function pointers; call the function by its name");
    const CXCursor definition = ob_definition_of(p, declaration);
    const char *name = ob_name_of(declaration), *builtin = "__builtin_";
    if (clang_Cursor_isNull(definition))
        return parse_library(p, cursor, name + (strstr(name, builtin) == name ? strlen(builtin) : 0), where);

    ob_routine *routine = ob_parse_routine(p, definition, where);
    ob_node **arguments = parse_arguments(p, cursor);
    if (arrlen(arguments) != arrlen(routine->parameters))
        ob_refuse(where, "`%s` takes %td arguments; declare it with its parameters", name,
                  arrlen(routine->parameters));
    ob_node *node = ob_leaf(EX_CALL, routine->result->type, where);
    node->routine = routine;
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++)
        arrput(node->kids, ob_convert(routine->parameters[i]->type, arguments[i]));
    return node;
}
