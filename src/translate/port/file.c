// A port's file. One in C is the user's own file, in which the function has become NAME_original, with the
// port after it. C++ can't compile that, so a .cu file has only the function, and its original is printed
// from the tree.
#include "host/text.h"
#include "translate/port/port.h"

#include <ctype.h>

enum { COLUMNS = 110 };

static const char *const includes =
    "#include <math.h>\n#include <omp.h>\n#include <sched.h>\n#include <stdbool.h>\n"
    "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

const char *ob_port_entry_name(const char *function, ob_port_backend backend) {
    return ob_string("%s_%s", function, backend == OB_PORT_OMP ? "tuned" : "on_gpu");
}

// The words are wrapped, and can't end the comment or continue it into code.
static const char *comment(const char *words) {
    char *text = NULL, *safe = ob_string("%s", words);
    ob_replace_controls(safe, "");
    for (char *c = safe; (c = strchr(c, '\\'));)
        *c = '/';
    size_t column = COLUMNS;
    for (const char *word; (word = strsep(&safe, " "));) {
        const bool wraps = column + strlen(word) >= COLUMNS;
        ob_append_text(&text, ob_string("%s %s", !wraps ? "" : text ? "\n//" : "//", word));
        column = (wraps ? 2 : column) + 1 + strlen(word);
    }
    return ob_string("%s\n", text);
}

// The last space within so many columns, and in their second half, that the fewest brackets enclose; or NULL.
static const char *find_break(const char *line, int columns) {
    const char *best = NULL;
    for (int i = (int)strspn(line, " "), depth = 0, least = INT32_MAX; i < columns; i++) {
        depth += (strchr("([", line[i]) != NULL) - (strchr(")]", line[i]) != NULL);
        if (line[i] == ' ' && i > columns / 2 && depth <= least && !isalnum((unsigned char)line[i - 1]))
            best = line + i, least = depth;
    }
    return best;
}

// Breaks long lines of code at spaces. Comments and strings stay whole.
static const char *wrapped(const char *code) {
    char *text = NULL, *rest = ob_string("%s", code);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const int indent = (int)strspn(line, " ") + 8;
        const char *join = *line == '#' ? " \\" : "";
        for (int lead = 0;
             !strpbrk(line, "\"\\") && !strstr(line, "//") && (size_t)lead + strlen(line) > COLUMNS;) {
            const char *cut = find_break(line, COLUMNS - lead);
            if (!cut)
                break;
            ob_append_text(&text, ob_string("%.*s%s\n%*s", (int)(cut - line), line, join, lead = indent, ""));
            line = cut + 1;
        }
        ob_append_text(&text, ob_string("%s%s", line, rest ? "\n" : ""));
    }
    return text;
}

static void take_choices(const ob_program *program, const ob_port_order *order, ob_porting *port) {
    const bool on_gpu = order->backend != OB_PORT_OMP;
    if (order->choices && arrlen(order->choices) != arrlen(program->stages))
        ob_refuse(program->entry->where, "the results are of a function with other loops; run it again");
    for (ptrdiff_t loop = 0; loop < arrlen(program->stages); loop++) {
        const ob_node *node = program->stages[loop];
        const ob_way *ways = node->stage->ways[on_gpu];
        bool found = !order->choices || node->stage->is_absorbed;
        for (int way = 0; found && way < arrlen(ways); way++)
            port->ways[loop] = ways[way].is_default ? way + 1 : port->ways[loop];
        for (int i = 0; !found && i < 2 * (arrlen(ways) + 1); i++) {
            port->ways[loop] = i / 2, port->dynamic[loop] = i % 2;
            found =
                strcmp(order->choices[loop], ob_string("%s: %s%s", ob_site(node->where),
                                                       i / 2 ? ways[i / 2 - 1].words : ob_plain_way(on_gpu),
                                                       i % 2 ? OB_DYNAMIC_WORDS : "")) == 0;
        }
        if (!found)
            ob_refuse(node->where,
                      "this offbench doesn't have the results' way to run the loop (%s); run it again",
                      order->choices[loop]);
    }
}

// An expression of the integer parameters in the wrapper's names, and in 64 bits as offbench works it out.
static const char *respelled(const ob_program *program, const char *expression, bool renamed) {
    char *text = NULL;
    for (const char *at = expression; *at;) {
        size_t length = 0;
        while (ob_is_in_name(at[length]) || at[length] == '$' || at[length] & 0x80)
            length++;
        const char *word = ob_string("%.*s", length ? (int)length : 1, at), *meaning = NULL;
        OB_EACH_OF(parameter, program->entry->parameters)
            if (ob_is_integer(parameter->type) && strcmp(parameter->name, word) == 0)
                meaning = ob_string("(int64_t)%s", renamed ? ob_variable_name(parameter) : word);
        if (!meaning && !(length ? isdigit((unsigned char)*at) : strchr(" ()+-*/%<>=!&|?:.", *at) != NULL))
            ob_refuse(program->entry->where, "'%s' names %s, which is no integer parameter", expression,
                      word);
        ob_append_text(&text, meaning ? meaning : word);
        at += strlen(word);
    }
    return text ? text : "0";
}

static const char *count_of(const ob_program *program, const ob_port_order *order,
                            const ob_parameter *array) {
    const char *count = NULL, *name = array->variable->name;
    OB_EACH_OF(extent, array->extents) {
        OB_EACH_OF(given, extent ? NULL : order->extents)
            if (strncmp(given, name, strlen(name)) == 0 && strchr(" =", given[strlen(name)]) &&
                strchr(given, '='))
                extent = strchr(given, '=') + 1;
        if (!extent)
            ob_refuse(array->variable->where, "a port must know the length of `%s`; add --extent '%s=COUNT'",
                      name, name);
        extent = respelled(program, extent, order->backend == OB_PORT_CUDA);
        extent =
            strpbrk(extent, "+-/%<>?&|") && arrlen(array->extents) > 1 ? ob_string("(%s)", extent) : extent;
        count = count ? ob_string("%s * %s", count, extent) : extent;
    }
    return count;
}

// The function with the user's signature. `head` is that, and `original` runs on the CPU.
static const char *wrapper(const ob_program *program, const ob_port_order *order, const char *head,
                           const char *original) {
    const ob_routine *entry = program->entry;
    const bool on_gpu = order->backend != OB_PORT_OMP, renamed = order->backend == OB_PORT_CUDA;
    const bool returns = entry->result->type->kind != TY_VOID;
    const char *result = returns ? "ob_result = " : "";
    ob_emitter e = ob_new_emitter(program, OB_AS_CPU_VARIANT);
    char *own = NULL, *ported = NULL;
    int arrays = 0;
    const char *condition = order->condition ? respelled(program, order->condition, renamed) : NULL;
    ob_line(&e, "// When the port runs, instead of the original. -DOB_USE_PORT=1 makes that always.");
    ob_line(&e, "#ifndef OB_USE_PORT\n#define OB_USE_PORT %s\n#endif\n",
            condition ? ob_string("((%s) && ob_has_gpu())", condition)
            : on_gpu  ? "ob_has_gpu()"
                      : "1");
    ob_line(&e, "%s {", head);
    ob_line(&e, "ob_array ob_arrays[] = {");
    OB_EACH_OF(parameter, program->signature) {
        const char *name = renamed ? ob_variable_name(parameter.variable) : parameter.variable->name;
        const char *cast = parameter.memory ? ob_string("(%s)", ob_type_name(parameter.variable->type)) : "";
        ob_append_item(&own, ob_string("%s%s", renamed ? cast : "", name));
        ob_append_item(
            &ported,
            ob_string("%s%s", cast,
                      parameter.memory && on_gpu ? ob_string("ob_arrays[%d].device", arrays) : name));
        if (parameter.memory)
            ob_line(&e, "{%s, %s, sizeof(%s), %s, %s, NULL},", name, count_of(program, order, &parameter),
                    ob_type_name(parameter.memory->type), parameter.memory->written ? "true" : "false",
                    parameter.overwritten && on_gpu ? respelled(program, parameter.overwritten, renamed)
                                                    : "0");
        arrays += parameter.memory != NULL;
    }
    if (!arrays)
        ob_line(&e, "{NULL, 0, 0, false, 0, NULL},");
    ob_line(&e, "};");
    if (returns)
        ob_line(&e, "%s ob_result;", ob_type_name(entry->result->type));
    ob_line(&e, "if (!OB_USE_PORT || !ob_are_apart(ob_arrays, %d)) {", arrays);
    ob_line(&e, "%s%s(%s);", result, original, own ? own : "");
    ob_line(&e, "} else {");
    if (on_gpu) {
        ob_line(&e, "#pragma omp critical(ob_port_of_%s)", entry->name);
        ob_line(&e, "{");
        ob_line(&e, "ob_copy_in(ob_arrays, %d);", arrays);
    }
    ob_line(&e, "%s%s(%s);", result, ob_port_entry_name(entry->name, order->backend), ported ? ported : "");
    if (on_gpu) {
        ob_line(&e, "ob_copy_out(ob_arrays, %d);", arrays);
        ob_line(&e, "}");
    }
    ob_line(&e, "}");
    if (returns)
        ob_line(&e, "return ob_result;");
    ob_line(&e, "}");
    return e.text;
}

static const char *flat_head(const ob_program *program) {
    char *parameters = NULL;
    OB_EACH_OF(parameter, program->signature)
        ob_append_item(&parameters,
                       ob_string("%s%s", parameter.memory && parameter.memory->is_const ? "const " : "",
                                 ob_typed(ob_type_name(parameter.variable->type),
                                          ob_variable_name(parameter.variable))));
    return ob_string("extern \"C\" %s %s(%s)", ob_type_name(program->entry->result->type),
                     program->entry->name, parameters ? parameters : "");
}

static const char *past_space(const char *at) {
    for (;; at += strspn(at, " \t\r\n\\")) {
        if (strncmp(at, "//", 2) == 0)
            at = strchrnul(at, '\n');
        else if (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else if (!*at || !strchr(" \t\r\n\\", *at))
            return at;
    }
}

// Returns the end of the parameters of the function's definition, and gives their start.
static const char *find_parameters(const ob_port_order *order, const ob_routine *entry, const char **start) {
    const char *line = ob_line_in(order->text, entry->where.line), *name = line;
    for (; strcmp(entry->where.file, order->path) == 0 && (name = strstr(name, entry->name)) &&
           name < strchrnul(line, '\n');
         name++) {
        const char *at = *start = past_space(name + strlen(entry->name));
        if (*at != '(' || (name > line && (ob_is_in_name(name[-1]))))
            continue;
        for (int depth = 0; *at && (depth += (*at == '(') - (*at == ')'));)
            at = past_space(at + 1);
        if (*at && *past_space(at + 1) == '{')
            return at + 1;
    }
    ob_refuse(entry->where,
              "a port in C starts from this file's text, and offbench can't find `%s(...) {` in it; write "
              "the definition out in %s itself, with its parameters' types, or use --backend cuda",
              entry->name, order->path);
}

// The user's macros must leave the port alone, but its signature may use them.
static const char *shielded(const ob_port_order *order, const char *code) {
    const char *before = "", *after = "";
    for (const char *at = order->macros; (at = strstr(at, "#define ")); at = strchrnul(at, '\n')) {
        at += strlen("#define ");
        const char *name = ob_string("%.*s", (int)strcspn(at, " (\n"), at);
        const bool standard = *name == '_' || ob_among(name, "bool true false NULL INFINITY NAN stderr") ||
                              strncmp(name + (*name == 'U'), "INT", 3) == 0;
        if (standard || !ob_has_word(code, name))
            continue;
        before = ob_string("%s#pragma push_macro(\"%s\")\n#undef %s\n", before, name, name);
        after = ob_string("%s#pragma pop_macro(\"%s\")\n", after, name);
    }
    return ob_string("%s%s%s%s%s", before, *before ? "\n" : "", code, after, *after ? "\n" : "");
}

static const char *first_comment(const ob_program *program, const ob_port_order *order) {
    const char *name = program->entry->name, *file = ob_base_name(order->path);
    const bool on_gpu = order->backend != OB_PORT_OMP;
    const char *const backends[] = {"the CPU with OpenMP", "a GPU with OpenMP target", "CUDA"};
    return ob_string(
        "%s//\n//     %s\n//\n%s//\n%s\n",
        comment(ob_string("%s of %s, ported by offbench to %s. %s, and link with -fopenmp%s:", name, file,
                          backends[order->backend],
                          order->backend == OB_PORT_CUDA
                              ? ob_string("Take %s out of %s, build this", name, file)
                              : ob_string("Build this in place of %s", file),
                          order->backend == OB_PORT_CUDA ? " through nvcc" : ", -lm and the same options")),
        order->command, comment(order->preface),
        comment(ob_string(
            "Below are %s. %s runs the original on the CPU where its arrays overlap%s.%s%s",
            order->backend == OB_PORT_CUDA
                ? "what the port needs of offbench's headers, the port, and the original"
                : "your file, what the port needs of offbench's headers, and the port",
            name,
            !on_gpu            ? ""
            : order->condition ? ", below the threshold in OB_USE_PORT, or without a GPU"
                               : ", or without a GPU",
            on_gpu ? ob_string(" To keep the data on the GPU, call %s with pointers to its memory, from one "
                               "thread at a "
                               "time.",
                               ob_port_entry_name(name, order->backend))
                   : "",
            program->unfusable.file
                ? ob_string(" A fused multiply-add could change what %s decides, so the command turns "
                            "them off.",
                            ob_site(program->unfusable))
                : "")));
}

static const char *heading(const char *words) {
    return ob_string("// ---- %s ----\n\n", words);
}

static const char *print_copy(const ob_program *program, ob_porting *port, ob_form form, bool is_second) {
    ob_emitter e = ob_new_emitter(program, form);
    e.port = port;
    if (!is_second)
        ob_emit_types_and_tables(&e);
    (void)ob_require_routine(&e, program->entry, ON_HOST);
    return ob_string("%s%s", e.text ? e.text : "", e.output->definitions);
}

const char *ob_emit_port(ob_program *program, const ob_port_order *order) {
    const ob_routine *entry = program->entry;
    const bool on_gpu = order->backend != OB_PORT_OMP, cuda = order->backend == OB_PORT_CUDA;
    const char **taken = NULL, *start = NULL, *end = cuda ? NULL : find_parameters(order, entry, &start);
    ob_porting port = {order,
                       .fuses = true,
                       .resident = order->resident,
                       ob_port_entry_name(entry->name, order->backend),
                       cuda     ? "extern \"C\" "
                       : on_gpu ? ""
                                : "static ",
                       on_gpu ? "on_gpu" : "tuned",
                       &taken};
    arrput(taken, port.entry_name);
    take_choices(program, order, &port);
    ob_name_types_and_tables(program, &port);
    const char *original = ob_port_name(&port, ob_string("%s_original", entry->name));
    const char *code = print_copy(program, &port, on_gpu ? OB_AS_GPU_VARIANT : OB_AS_CPU_VARIANT, false);
    ob_porting plain = {order, .entry_name = original, "static ", "original", &taken};
    if (cuda)
        code = ob_string("%s%s%s", code, heading("The original, with flat arrays"),
                         print_copy(program, &plain, OB_AS_CPU_VARIANT, true));
    const char *parameters = cuda ? "" : ob_string("%.*s", (int)(end - start), start);
    const char *last = wrapper(program, order,
                               cuda ? flat_head(program)
                                    : ob_string("%s %s%s", entry->result_spelling, entry->name, parameters),
                               original);
    code = ob_string(
        "%s%s%s%s%s", heading("What the port needs"),
        on_gpu
            ? ob_string("#ifndef OB_MULTIPROCESSORS\n#define OB_MULTIPROCESSORS %d // of the GPU\n#endif\n\n",
                        order->multiprocessors)
            : "",
        ob_support_for(order, ob_string("%s%s", code, last)), heading("The port"), wrapped(code));
    if (cuda)
        return ob_string(
            "%s%s\n#pragma nv_diag_suppress declared_but_not_referenced, used_before_set\n\n%s%s",
            first_comment(program, order), includes, code, wrapped(last));
    return ob_string("%s%.*s; // the port, which is at the end of this file\n\nstatic %s %s%s%s\n%s\n%s%s",
                     first_comment(program, order), (int)(end - order->text), order->text,
                     entry->result_spelling, original, parameters, end, includes, shielded(order, code),
                     last);
}
