// The options of all subcommands.
#include "cli/cli.h"

#include "codec/texts.h"
#include "host/backend_names.h"
#include "model/registry.h"

#include <argp.h>
#include <stdlib.h>

enum {
    VARIANT = 256,
    SET,
    INPUT,
    THREADS,
    DEVICE,
    SEED,
    REQUIRE_GPU,
    REQUIRE_BACKEND,
    IN_PROCESS,
    TIMEOUT,
    SUITE,
    SWEEP,
    BUDGET,
    SCENARIO,
    HOST_MEMORY,
    OUT,
    CSV,
    LABEL,
    RESUME,
    PICTURE,
    WAIT,
    OUTPUT,
    FULL,
    FROM,
    PLOTS,
    LINK_GBS,
    NO_SEARCH,
    CASES_FROM,
    SHARD,
    ROUNDS,
    GPU_FROM,
    THRESHOLD,
    RATIOS,
    MARKDOWN,
    VERBOSE,
    PRICE,
    ENERGY,
    CPU_WATTS,
    BACKEND,
    SOURCE,
    EXTENT,
    REQUIRE,
    YOURS,
    TOLERANCE,
    REFERENCE,
    JSON,
    HELP = 'h',
    INCLUDE = 'I',
    DEFINE = 'D',
};
// Workload number i has the keys OWN + 2 i and OWN + 2 i + 1 for its second input and output.
enum { OWN = 512, MOST_OWN = 32 };
enum {
    CASES = OB_CHECK | OB_RUN | OB_SOLVE,
    ALL = CASES | OB_LIST | OB_DOCTOR,
    CHECKS = CASES | OB_PORT,
    C_FILES = CHECKS | OB_LIST | OB_ADVISE
};

static const struct {
    unsigned commands;
    const char *name;
    int key;
    const char *argument, *help;
} table[] = {
    {CASES, "variant", VARIANT, "GLOB", "only these variants: cuda/fused, omp, '*/plain'; repeatable"},
    {(int)CHECKS | OB_ADVISE, "set", SET, "KEY=VALUE", "fix a parameter; repeatable"},
    {CHECKS, "input", INPUT, "FILE", "use this file instead of generated data"},
    {(int)CHECKS | OB_DOCTOR, "threads", THREADS, "N",
     "CPU threads (default: all that this process may use)"},
    {(int)ALL | OB_PORT, "device", DEVICE, "N", "which GPU, as CUDA counts them (default 0)"},
    {CHECKS, "seed", SEED, "N", "for generated data (default 1)"},
    {CHECKS, "require-gpu", REQUIRE_GPU, NULL, "exit 3 without a GPU, or if `run` would share it"},
    {CASES, "require-backend", REQUIRE_BACKEND, "NAME", "exit 3 unless this backend is built; repeatable"},
    {CASES, "in-process", IN_PROCESS, NULL, "no separate worker, for debuggers and profilers"},
    {CHECKS, "timeout", TIMEOUT, "SECONDS",
     "when a case counts as hung (default: from the size of the work)"},
    {C_FILES, "include", INCLUDE, "DIR", "for a C file: look for headers there too; repeatable"},
    {C_FILES, "define", DEFINE, "MACRO[=VALUE]", "for a C file: define a macro; repeatable"},
    {C_FILES, "source", SOURCE, "OTHER.c", "for a C file: another source that it needs; repeatable"},
    {C_FILES, "extent", EXTENT, "ARRAY=COUNT",
     "the length of a function's pointer, such as 'a=n*m'; repeatable"},
    {C_FILES, "require", REQUIRE, "CONDITION",
     "sizes that a function can take, such as 'm >= n'; repeatable"},
    {C_FILES & ~(int)OB_PORT, "yours", YOURS, "FILE",
     "race your own version of a function, in a .c or .cu file; repeatable"},
    {C_FILES, "tolerance", TOLERANCE, "X",
     "for a function: the error allowed, as a share of an array's largest value"},
    {CASES, "reference", REFERENCE, "omp",
     "check a function against its build with OpenMP, which is quicker; needs --tolerance"},
    {OB_CHECK | OB_RUN, "scenario", SCENARIO, "NAME", "resident, round-trip or every-step; repeatable"},
    {OB_CHECK | OB_RUN, "host-memory", HOST_MEMORY, "KIND", "pageable or pinned; repeatable"},
    {OB_ADVISE, "scenario", SCENARIO, "NAME", "resident, round-trip (default) or every-step"},
    {OB_ADVISE, "host-memory", HOST_MEMORY, "KIND", "pageable (default) or pinned"},
    {OB_RUN, "suite", SUITE, "NAME", "quick (default) or full"},
    {OB_RUN, "sweep", SWEEP, "KEY=VALUES", "A,B,C, or LO..HI by doubling; repeatable"},
    {OB_RUN, "budget", BUDGET, "SECONDS", "start no case after this long"},
    {OB_RUN, "no-search", NO_SEARCH, NULL, "only the suite's own points, without the search for thresholds"},
    {OB_RUN, "cases-from", CASES_FROM, "OLD.json", "repeat that run's cases, for `compare`"},
    {OB_RUN, "rounds", ROUNDS, "N", "at least N rounds of each case, which shows `compare` the noise"},
    {OB_RUN, "shard", SHARD, "I/N", "only part I, from 1, of N; `merge` joins them"},
    {OB_RUN, "out", OUT, "FILE.json", "the result file (default: a new one in results/local)"},
    {OB_RUN, "csv", CSV, "FILE", "also write the cases as CSV"},
    {OB_RUN, "label", LABEL, "TEXT", "a name for this run, kept in the result file"},
    {OB_RUN, "picture", PICTURE, NULL, "keep a small picture of the result even with --input"},
    {OB_RUN, "resume", RESUME, NULL, "complete the run in the file of --out"},
    {OB_RUN | OB_ADVISE | OB_MERGE, "verbose", VERBOSE, NULL,
     "also every variant's time, and every threshold"},
    {OB_RUN | OB_ADVISE | OB_REPORT, "price", PRICE, "cpu=X,gpu=Y",
     "what an hour of each machine costs; adds the cost of a run, and where the GPU is cheaper"},
    {OB_RUN, "energy", ENERGY, NULL,
     "also meter the energy of each answer's two cases, as the full suite does"},
    {OB_RUN, "cpu-watts", CPU_WATTS, "W", "--energy, assuming this power for the CPU where it can't be read"},
    {OB_RUN | OB_DOCTOR, "wait", WAIT, "POLICY", "how the host waits for the GPU: spin (default) or block"},
    {OB_SOLVE, "output", OUTPUT, "FILE", "where the answer goes"},
    {OB_RUN, "output", OUTPUT, "FILE", "also write the fastest variant's result, as `solve` does"},
    {OB_PORT, "out", OUT, "FILE", "the port: a .c file, or a .cu file for cuda"},
    {OB_PORT, "backend", BACKEND, "NAME",
     "omp-target, cuda or omp (default: by the winner, and the name of --out)"},
    {OB_REPORT, "out", OUT, "FILE.html", "the page (default: beside the first result file)"},
    {OB_REPORT, "plots", PLOTS, "DIR", "also write the figures there, as SVG and PNG"},
    {OB_REPORT | OB_ADVISE, "gpu-from", GPU_FROM, "FILE.json",
     "set the CPU against that file's GPU: as measured at the points that they share, or else by estimate"},
    {OB_COMPARE, "threshold", THRESHOLD, "PERCENT", "the slow-down that fails (default 10)"},
    {OB_COMPARE, "ratios", RATIOS, NULL, "gate on omp-target against cuda, instead of on times"},
    {OB_COMPARE, "markdown", MARKDOWN, NULL, "as Markdown, for a pull request"},
    {OB_MERGE, "out", OUT, "FILE.json", "the joined file"},
    {OB_MERGE, "csv", CSV, "FILE", "also write its cases as CSV"},
    {OB_ADVISE, "link-gbs", LINK_GBS, "X", "what if the link moved X GB/s each way"},
    {OB_NEW, "full", FULL, NULL, "a complete workload with hand-written variants"},
    {OB_NEW, "from", FROM, "EXAMPLE", "start from pricing, nbody or spmv"},
    {OB_LIST | OB_ADVISE, "json", JSON, NULL, "as JSON"},
    {~0U, "help", HELP, NULL, "show this help"},
};
enum { OPTIONS = sizeof table / sizeof *table };

typedef struct parse {
    const ob_command *command;
    ob_options *options;
    ob_status status;
    bool helped;
} parse;

static ob_status add_flag(unsigned *flags, const char *what, const char *text, const char *const *names) {
    int bit = 0;
    OB_TRY(ob_choose(what, text, names, &bit));
    *flags |= 1U << bit;
    return OB_OK;
}

// The first of the names stands for none given.
static ob_status set_choice(unsigned *choice, const char *what, const char *text, const char *const *names) {
    int index = 0;
    OB_TRY(ob_choose(what, text, names + 1, &index));
    *choice = (unsigned)index + 1;
    return OB_OK;
}

static ob_status set_count(ob_optional *count, const char *what, const char *text, int64_t most) {
    OB_TRY(ob_parse_count(what, text, &count->value));
    count->given = true;
    return count->value <= most ? OB_OK : ob_fail(OB_BAD_INPUT, "%s: %s is too large", what, text);
}

static ob_status require_backend(ob_options *o, const char *name) {
    int index = 0;
    OB_TRY(ob_choose("backend", name, ob_backend_names, &index));
    arrput(o->required_backends, name);
    return OB_OK;
}

static ob_status set_positive(const char *what, const char *text, double *number) {
    OB_TRY(ob_parse_real(what, text, number));
    return *number > 0 ? OB_OK : ob_fail(OB_BAD_INPUT, "%s: give a number above 0", what);
}

static ob_status set_watts(double *watts, const char *text) {
    OB_TRY(set_positive("cpu-watts", text, watts));
    return *watts <= 1e6 ? OB_OK : ob_fail(OB_BAD_INPUT, "cpu-watts: %s is too large", text);
}

static ob_status set_shard(ob_options *o, const char *text) {
    const char *slash = strchr(text, '/');
    int64_t number = 0, count = 0;
    if (!slash || ob_parse_count("", ob_format("%.*s", (int)(slash - text), text).s, &number) != OB_OK ||
        ob_parse_count("", slash + 1, &count) != OB_OK || number < 1 || number > count ||
        count > OB_MAX_SHARDS)
        return ob_fail(OB_BAD_INPUT, "--shard takes I/N, with I from 1 to N and N up to %d, not '%s'",
                       OB_MAX_SHARDS, text);
    o->shard = (ob_shard){(int)number, (int)count};
    return OB_OK;
}

// 0.1 might be meant as a tenth or as a tenth of a percent.
static ob_status set_threshold(ob_options *o, const char *text) {
    const size_t length = strlen(text);
    const bool signed_off = length && text[length - 1] == '%';
    OB_TRY(set_positive("threshold", ob_format("%.*s", (int)(length - signed_off), text).s, &o->threshold));
    if (o->threshold < 1 && !signed_off)
        return ob_fail(OB_BAD_INPUT, "--threshold is in percent: write %g%% or %g%%", 100 * o->threshold,
                       o->threshold);
    return OB_OK;
}

static ob_status set_price(ob_price *price, const char *text) {
    ob_text copy = ob_format("%s", text);
    bool understood = true;
    *price = (ob_price){0};
    for (char *rest = copy.s, *value; understood && (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        double *side = ob_same(name, "cpu") ? &price->cpu : ob_same(name, "gpu") ? &price->gpu : NULL;
        understood = side && *side == 0 && value && ob_parse_real("", value, side) == OB_OK;
    }
    if (understood && ob_is_price(*price))
        return OB_OK;
    return ob_fail(OB_BAD_INPUT,
                   "--price takes what an hour of each machine costs, as two plain numbers from 1e-9 to 1e9: "
                   "cpu=0.7,gpu=4.5, not '%s'",
                   text);
}

static ob_status add_pair(ob_pair **pairs, const char *option, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return ob_fail(OB_BAD_INPUT, "--%s takes KEY=VALUE, not '%s'", option, text);
    ob_set_pair(pairs, ob_as_recorded(ob_format("%.*s", (int)(equals - text), text).s),
                ob_as_recorded(equals + 1));
    return OB_OK;
}

static ob_status add_function_option(ob_options *o, int key, const char *text) {
    double tolerance = 0;
    int i = 0;
    while (table[i].key != key)
        i++;
    const ob_text name = key < VARIANT ? ob_format("-%c", key) : ob_format("--%s", table[i].name);
    arrput(o->function_options, ((ob_pair){ob_intern(name.s), text}));
    if (key == REFERENCE && !ob_same(text, "omp"))
        return ob_fail(OB_BAD_INPUT, "--reference takes omp, not '%s'; the default is the serial build",
                       text);
    return key == TOLERANCE ? set_positive("tolerance", text, &tolerance) : OB_OK;
}

static ob_status apply(ob_options *o, int key, const char *text) {
    ob_selection *s = &o->selection;
    switch (key) {
    case ARGP_KEY_ARG:
        arrput(o->arguments, text);
        arrput(s->workloads, ob_as_recorded(text));
        break;
    case VARIANT: arrput(s->variants, ob_as_recorded(text)); break;
    case SCENARIO: return add_flag(&s->scenarios, "scenario", text, ob_scenario_names);
    case HOST_MEMORY: return add_flag(&s->memories, "host memory", text, ob_host_memory_names);
    case REQUIRE_BACKEND: return require_backend(o, text);
    case SET: return add_pair(&s->set, "set", text);
    case SWEEP: return add_pair(&s->sweep, "sweep", text);
    case THREADS: return add_pair(&s->set, "set", ob_format("threads=%s", text).s);
    case DEVICE: return set_count(&s->device, "device", text, OB_MAX_DEVICE);
    case SEED: return set_count(&s->seed, "seed", text, INT64_MAX);
    case SUITE: return set_choice(&s->suite, "suite", text, ob_suite_names);
    case WAIT: return set_choice(&s->wait, "wait", text, ob_wait_names);
    case BUDGET: return set_positive("budget", text, &o->budget_s);
    case TIMEOUT: return set_positive("timeout", text, &o->timeout_s);
    case INPUT: o->input.main = text; break;
    case OUTPUT: o->output.main = text; break;
    case OUT: o->out = text; break;
    case CSV: o->csv = text; break;
    case LINK_GBS: return set_positive("link-gbs", text, &o->link_gbs);
    case NO_SEARCH: s->no_search = true; break;
    case CASES_FROM:
        o->cases_from = text;
        s->cases_from = ob_as_recorded(ob_base_name(text));
        break;
    case ROUNDS: return set_count(&s->rounds, "rounds", text, OB_MAX_ROUNDS_ASKED);
    case SHARD: return set_shard(o, text);
    case GPU_FROM: o->gpu_from = text; break;
    case THRESHOLD: return set_threshold(o, text);
    case PRICE: return set_price(&o->price, text);
    case CPU_WATTS: return set_watts(&o->cpu_watts, text);
    case BACKEND: o->backend = text; break;
    case PLOTS: o->plots = text; break;
    case FROM: o->example = text; break;
    case LABEL: o->label = text; break;
    default:
        o->require_gpu |= key == REQUIRE_GPU;
        o->in_process |= key == IN_PROCESS;
        o->resume |= key == RESUME;
        o->picture |= key == PICTURE;
        o->full |= key == FULL;
        o->ratios |= key == RATIOS;
        o->markdown |= key == MARKDOWN;
        o->verbose |= key == VERBOSE;
        o->energy |= key == ENERGY;
        o->json |= key == JSON;
    }
    return OB_OK;
}

static ob_file_option own_option(int key) {
    const ob_workload *workload = ob_known_workloads()[(key - OWN) / 2];
    return key % 2 ? workload->second_output : workload->second_input;
}

static void apply_own(ob_options *o, int key, const char *path) {
    (key % 2 ? &o->output : &o->input)->second = path;
    *(key % 2 ? &o->second_output : &o->second_input) = own_option(key).name;
}

static ob_status refuse(const ob_command *command, const char *word) {
    const char *known[OPTIONS];
    size_t count = 0;
    const ob_text name = ob_format("%.*s", (int)strcspn(word, "="), word);
    for (int i = 0; i < OPTIONS; i++) {
        const bool is_short = table[i].key < VARIANT && name.s[1] == table[i].key;
        const ob_text option = is_short ? name : ob_format("--%s", table[i].name);
        if (strcmp(option.s, name.s) == 0 && !(table[i].commands & command->bit))
            return ob_fail(OB_BAD_INPUT, "`%s` takes no %s", command->name, name.s);
        if (strcmp(option.s, name.s) == 0)
            return ob_fail(OB_BAD_INPUT, "%s takes %s", name.s,
                           table[i].argument ? table[i].argument : "no value");
        if (table[i].commands & command->bit)
            known[count++] = ob_intern(option.s);
    }
    return ob_unknown_among("option", name.s, known, count);
}

static error_t parse_one(int key, char *text, struct argp_state *state) {
    parse *p = state->input;
    if (key == HELP)
        p->helped = true;
    else if (key == ARGP_KEY_ERROR && p->status == OB_OK)
        p->status = refuse(p->command, state->argv[state->next > 1 ? state->next - 1 : 1]);
    else if (key == ARGP_KEY_ARG && !p->command->arguments)
        p->status = ob_fail(OB_BAD_INPUT, "`%s` takes no argument such as '%s'", p->command->name, text);
    else if (key >= OWN && key < OWN + MOST_OWN)
        apply_own(p->options, key, text);
    else if (key == INCLUDE || key == DEFINE || (key >= SOURCE && key <= REFERENCE))
        p->status = add_function_option(p->options, key, text);
    else if (key == ARGP_KEY_ARG || (key >= VARIANT && key <= JSON))
        p->status = apply(p->options, key, text);
    else
        return ARGP_ERR_UNKNOWN;
    return p->status == OB_OK ? 0 : EINVAL;
}

ob_status ob_parse_options(const ob_command *command, ob_options *options, bool *helped) {
    struct argp_option offered[OPTIONS + MOST_OWN + 1] = {{0}};
    const ob_workload **workloads = ob_known_workloads();
    int count = 0;
    for (int key = OWN; key < OWN + MOST_OWN && (key - OWN) / 2 < arrlen(workloads); key++)
        if (own_option(key).name && command->bit & (unsigned)(key % 2 ? OB_SOLVE | OB_RUN : (int)CASES))
            offered[count++] =
                (struct argp_option){own_option(key).name, key, "FILE", 0, own_option(key).help, 0};
    for (int i = 0; i < OPTIONS; i++)
        if (table[i].commands & command->bit)
            offered[count++] =
                (struct argp_option){table[i].name, table[i].key, table[i].argument, 0, table[i].help, 0};
    const struct argp parser = {offered, parse_one, command->arguments, .doc = command->summary};
    parse p = {command, options, OB_OK, false};
    const unsigned flags = ARGP_IN_ORDER | ARGP_SILENT;
    if (argp_parse(&parser, options->argc - 1, options->argv + 1, flags, NULL, &p) != 0)
        return p.status == OB_OK ? ob_fail(OB_BAD_INPUT, "can't read the options") : p.status;
    *helped = p.helped;
    if (p.helped)
        argp_help(&parser, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC | ARGP_HELP_LONG,
                  ob_format("%s %s", ob_base_name(options->argv[0]), command->name).s);
    return OB_OK;
}
