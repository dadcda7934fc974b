// A port's kernels. A target region stands where its loop did, and a CUDA kernel before the routine.
#include "translate/port/port.h"
#include "translate/ways/ways.h"

// LLVM passes a parallel region 64 variables at most, and a tiling takes eight.
enum { MOST_PARAMETERS = 50 };

typedef struct kernel {
    ob_emitter *host, own;
    const ob_node *node;
    const char *name;
    char *parameters, *arguments, *pointers, *copies; // lists with commas; the last two for OpenMP's clauses
    int count;
} kernel;

static void pass(kernel *k, const char *type, const char *name) {
    ob_append_item(&k->parameters, ob_typed(type, name));
    ob_append_item(&k->arguments, name);
    if (type[strlen(type) - 1] == '*')
        ob_append_item(&k->pointers, name);
    k->count++;
}

static kernel plan_kernel(ob_emitter *e, const ob_node *node) {
    kernel k = {e, *e, node,
                ob_port_name(e->port, ob_string("%s_line_%d", e->routine->name, node->where.line))};
    ob_variable **captured = ob_captured_by(node);
    for (ptrdiff_t i = 0; node->stage && node->stage->team_copies && i < arrlen(node->stage->sections); i++)
        ob_add(&captured, ob_section_operand(node, i, 1));
    OB_EACH_OF(variable, captured) {
        pass(&k, ob_captured_type(e, variable), ob_variable_name(variable));
        ob_append_item(&k.copies, ob_variable_name(variable));
    }
    k.own.text = NULL;
    k.own.indent = ob_is_cuda(e) ? 0 : e->indent;
    return k;
}

// What the kernel hands back goes through an array of `count` structs: its totals, or the variables that it
// changes.
static void make_results(kernel *k, ob_variable **returned, const char *count) {
    ob_emitter type = ob_new_emitter(k->host->program, k->host->form);
    ob_line(&type, "typedef struct {");
    ob_declare_members(&type, returned);
    if (k->node->kind == ST_STAGE)
        ob_for_totals(&type, k->node, "$T $N;");
    ob_line(&type, "} %s_results;\n", k->name);
    ob_append_text(&k->host->output->definitions, type.text);
    ob_line(k->host, "%s_results *ob_results = (%s_results *)ob_mailbox(%s * sizeof *ob_results);", k->name,
            k->name, count);
    pass(k, ob_string("%s_results *", k->name), "ob_results");
}

static void fetch_results(const kernel *k, const char *count) {
    ob_line(k->host, "%s_results ob_found[%s];", k->name, count);
    ob_line(k->host, "ob_collect(ob_found, ob_results, sizeof ob_found);");
}

// `threads` is a constant, since Clang passes a variable in that clause to the kernel. With `apart`, each
// thread has its own copy of the variables.
static ob_emitter *open_kernel(kernel *k, const char *teams, const char *threads, bool apart) {
    ob_emitter *e = &k->own;
    const char *teams_each =
        k->node->stage ? k->node->stage->teams_each : "1"; // a resident kernel has no stage
    if (ob_is_cuda(e)) {
        ob_line(e, "static __global__ void __launch_bounds__(%s) %s(%s) {",
                teams_each ? ob_string("%s, %s", threads, teams_each) : threads, k->name,
                k->parameters ? k->parameters : "");
    } else if (k->count > MOST_PARAMETERS) {
        ob_refuse(k->node->where,
                  "this loop uses more than %d variables from outside it, which is more than LLVM "
                  "passes to a GPU's threads; put some in an array, or port it to cuda",
                  MOST_PARAMETERS);
    } else {
        ob_line(e, "#pragma omp target teams num_teams(%s) thread_limit(%s)%s", teams,
                teams_each ? ob_string("OB_TEAMS_OF(%s, %s * %s)", threads, teams_each, threads) : threads,
                k->pointers ? ob_string(" is_device_ptr(%s)", k->pointers) : "");
        ob_line(e, "#pragma omp parallel%s",
                apart && k->copies ? ob_string(" firstprivate(%s)", k->copies) : "");
    }
    ob_line(e, "OB_EACH_TEAM(ob_us, %s) {", teams);
    return e;
}

static void close_kernel(kernel *k, const char *teams, const char *threads) {
    ob_line(&k->own, "}");
    if (!ob_is_cuda(k->host)) {
        ob_append_text(&k->host->text, k->own.text);
        return;
    }
    ob_line(&k->own, "}\n");
    ob_append_text(&k->host->output->definitions, k->own.text);
    ob_line(k->host, "%s<<<%s, %s>>>(%s);", k->name, teams, threads, k->arguments ? k->arguments : "");
    ob_line(k->host, "ob_insist(cudaGetLastError());");
}

static const char *scratch_name(const ob_node *declaration) {
    return ob_string("ob_scratch_%d", declaration->variable->number);
}

const char *ob_own_scratch(ob_emitter *e, const ob_node *declaration) {
    return ob_string("%s + ob_team_first(ob_us) * %s", scratch_name(declaration),
                     ob_value(e, declaration->kids[1]));
}

// Whether each team costs memory, so that there may be fewer of them than tiles.
static bool has_few_teams(const ob_node *node) {
    OB_EACH_NODE(array, node->kids[0])
        if (ob_needs_scratch(array))
            return true;
    return node->stage->team_copies || node->stage->totals;
}

// Declares ob_teams, and the memory for the threads' large arrays.
static void count_teams(kernel *k, const char *tiles) {
    ob_emitter *e = k->host;
    const char *bytes = NULL;
    OB_EACH_NODE(array, k->node->kids[0])
        if (ob_needs_scratch(array))
            bytes = ob_string("%s%s(double)%s * sizeof(%s)", bytes ? bytes : "", bytes ? " + " : "",
                              ob_value(e, array->kids[1]), ob_type_name(ob_flat(array->variable->type)));
    if (has_few_teams(k->node))
        ob_line(e, "const int ob_teams = (int)ob_clamp(%s, 1, %s);", tiles,
                bytes ? ob_string("ob_teams_with_room(%s)", bytes) : "OB_REDUCING_TEAMS");
    else
        ob_line(e, "const int ob_teams = ob_for_one_launch(ob_max(%s, 1));", tiles);
    OB_EACH_NODE(array, k->node->kids[0]) {
        if (!ob_needs_scratch(array))
            continue;
        ob_line(e, "OB_LOCAL(%s, %s, ob_max(%s, 0) * ob_teams * OB_TEAM);",
                ob_type_name(ob_flat(array->variable->type)), scratch_name(array),
                ob_assigned(e, array->kids[1]));
        pass(k, ob_type_name(array->variable->type), scratch_name(array));
    }
}

// A copy has its section's name, within braces of its own.
static void for_sections(ob_emitter *e, const ob_node *node, bool starting) {
    const char *bytes = NULL;
    for (ptrdiff_t i = 0; starting && i < arrlen(node->stage->sections); i++) {
        const ob_variable *section = ob_section_operand(node, i, 0);
        ob_line(e, "%sob_whole_%s = %s;", ob_type_name(section->type), ob_variable_name(section),
                ob_variable_name(section));
        bytes =
            ob_string("%s%sOB_TEAM_COPY_BYTES(sizeof(%s), %s)", bytes ? bytes : "", bytes ? " + " : "",
                      ob_type_name(section->type->element), ob_variable_name(ob_section_operand(node, i, 1)));
    }
    if (starting) {
        ob_line(e, "OB_TEAM_MEMORY(uint64_t, ob_room, OB_STAGE_TEAM_BYTES / 8);");
        ob_line(e, "const ob_copies ob_laid_out = ob_lay_out_copies(ob_room, %s);", bytes);
        ob_line(e, "int64_t ob_started = 0, ob_finished = 0;");
    }
    ob_line(e, starting ? "{" : "ob_team_barrier();");
    for (ptrdiff_t i = 0; i < arrlen(node->stage->sections); i++) {
        const ob_variable *section = ob_section_operand(node, i, 0);
        const char *name = ob_variable_name(section),
                   *length = ob_variable_name(ob_section_operand(node, i, 1));
        const char *kind = ob_string("%s, %s", ob_operator_macro(node->stage->sections[i]),
                                     ob_type_name(section->type->element));
        ob_line(e, "%s;",
                starting ? ob_string("OB_START_COPIES(%s, %s, %s, ob_laid_out, ob_started, ob_us)", kind,
                                     ob_typed(ob_type_name(section->type), name), length)
                         : ob_string("OB_FINISH_COPIES(%s, ob_whole_%s, %s, ob_laid_out, ob_finished, ob_us)",
                                     kind, name, length));
    }
    ob_line(e, starting ? "ob_team_barrier();" : "}");
}

static void kernel_body(ob_emitter *e, const ob_node *node) {
    const bool flat = node->stage->rank == 1;
    if (!flat && !ob_is_cuda(e))
        ob_line(e, "OB_UNPACK_TILING(ob_shape);");
    ob_for_totals(e, node, "$T $A = OB_$O_IDENTITY($T);");
    if (node->stage->team_copies)
        for_sections(e, node, true);
    ob_line(e,
            flat ? "OB_EACH_ITERATION(ob_x, ob_us, ob_threads, ob_count, %s) {"
                 : "OB_EACH_PLACE(ob_at, ob_us, ob_shape, ob_tiles, %s) {",
            has_few_teams(node) ? "true" : "false");
    ob_emit_iteration(e, node, flat ? "ob_x" : "ob_at.x", "$A = OB_$O_OF($T, $A, $N);");
    ob_line(e, "}");
    if (node->stage->team_copies)
        for_sections(e, node, false);
    ob_for_totals(e, node, "OB_REDUCE_IN_TEAM($O, $T, $A, ob_us);");
    ob_for_totals(e, node, "if (ob_us.thread == 0)\n    ob_results[ob_us.number].$N = $A;");
}

static void loop_kernel(kernel *k) {
    ob_emitter *e = k->host;
    const ob_node *node = k->node;
    const bool flat = node->stage->rank == 1;
    if (flat) {
        ob_line(e, "const int64_t ob_count = %s;", ob_assigned(e, node->kids[1]));
        ob_line(e, "const int ob_threads = ob_threads_for(ob_count);");
        pass(k, "int64_t", "ob_count");
        pass(k, "int", "ob_threads");
    } else {
        ob_line(e, "ob_tiling ob_shape = {0};");
        ob_line(e, "const int ob_tiles = ob_cut_into_tiles(&ob_shape, %s);", ob_extents_text(e, node));
        pass(k, "ob_tiling", "ob_shape");
        pass(k, "int", "ob_tiles");
    }
    count_teams(k, flat ? "ob_pieces(ob_count, ob_threads)" : "ob_tiles");
    if (node->stage->totals)
        make_results(k, NULL, "ob_teams");
    if (!flat && !ob_is_cuda(e))
        ob_line(e, "OB_PACK_TILING(ob_shape);");
    kernel_body(open_kernel(k, "ob_teams", "OB_TEAM", false), node);
    close_kernel(k, "ob_teams", "OB_TEAM");
    if (node->stage->totals)
        fetch_results(k, "ob_teams");
    ob_for_totals(e, node, "$T $A = OB_$O_IDENTITY($T);");
    ob_for_totals(
        e, node,
        "for (int ob_i = 0; ob_i < ob_teams; ob_i++)\n    $A = OB_$O_OF($T, $A, ob_found[ob_i].$N);");
}

void ob_port_kernel(ob_emitter *e, const ob_node *node) {
    kernel k = plan_kernel(e, node);
    if (node->kind == ST_STAGE) {
        loop_kernel(&k);
        return;
    }
    ob_variable **returned = ob_returned_by(e->routine, node);
    if (returned)
        make_results(&k, returned, "1");
    ob_emitter *own = open_kernel(&k, "1", "1", true);
    own->context = IN_SERIAL;
    ob_statements(own, node->kids[0]);
    ob_assign_each(own, returned, "ob_results->", "");
    close_kernel(&k, "1", "1");
    if (returned)
        fetch_results(&k, "1");
    ob_assign_each(e, returned, "", "ob_found->");
}

void ob_port_resident_kernel(ob_emitter *e, const ob_node *loop) {
    kernel k = plan_kernel(e, loop);
    ob_variable **returned = ob_returned_by(e->routine, loop);
    ob_line(e, "OB_LOCAL(ob_slot, ob_slots, 2 * OB_MULTIPROCESSORS);");
    pass(&k, "ob_slot *", "ob_slots");
    if (returned)
        make_results(&k, returned, "1");
    ob_emitter *own = open_kernel(&k, "OB_MULTIPROCESSORS", "OB_RESIDENT_TEAM", true);
    own->context = IN_RESIDENT;
    ob_line(own, "OB_JOIN(ob_self, ob_us, ob_slots);");
    ob_line(own, "if (ob_self->team.number < ob_self->team.count) {");
    ob_statement(own, loop);
    if (returned) {
        ob_line(own, "if (ob_resident_number(ob_self) == 0) {");
        ob_assign_each(own, returned, "ob_results->", "");
        ob_line(own, "}");
    }
    ob_line(own, "}");
    ob_line(own, "ob_leave_meeting(ob_meeting_place(), ob_us);");
    close_kernel(&k, "OB_MULTIPROCESSORS", "OB_RESIDENT_TEAM");
    if (returned)
        fetch_results(&k, "1");
    ob_assign_each(e, returned, "", "ob_found->");
}
