// records: a procedure that modifies each of many structs.
//
// Returns the records after `steps`. Every byte is checked: touched words against a reference that holds just
// those, and the rest against the input. From a forum question: "I want bar(foo, array, count, size) on the
// GPU."
#include "kernel.h"

#include <offbench/file.h>
#include <offbench/random.h>
#include <offbench/workload.h>

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { WORD = sizeof(uint32_t), MOST_BYTES = 4 << 20, ALL = -1 };

typedef struct problem {
    records r; // first, since variants see only this
    int64_t bytes, fields;
    char path[256]; // for messages
    FILE *file;
} problem;

static const char *const all[] = {"all", NULL};

static const ob_param params[] = {
    {"count", OB_COUNT, offsetof(problem, r.count), "1000000", "records", 0, 0x1p62, .from_input = true},
    {"bytes", OB_COUNT, offsetof(problem, bytes), "256", "of a record: a multiple of 4, up to 4Mi", WORD,
     MOST_BYTES},
    {"fields", OB_COUNT, offsetof(problem, fields), "1", "32-bit words that change in each, or all", 1,
     1 << 20, all},
    {"work", OB_COUNT, offsetof(problem, r.work), "0", "rounds of an integer mix; 0 adds 19", 0, 1e9},
    {0},
};

static const ob_point awkward[] = {
    {.settings = "count=0 steps=2"},
    {.settings = "count=1 bytes=4 work=3"},
    {.settings = "count=2 bytes=12 fields=2 steps=3"},
    {.settings = "count=1001 bytes=4 fields=all steps=2"},
    {.settings = "count=333 bytes=20 fields=all work=5"},
    {.settings = "count=4099 bytes=256 work=17 steps=2"},
    {.settings = "count=1031 bytes=1036 fields=131 work=1"},
    {.settings = "count=70001 bytes=28 fields=3 steps=2"},
    {.settings = "count=1 bytes=4Mi fields=all work=2", OB_RESIDENT | OB_ROUND_TRIP},
    {.settings = "count=3 bytes=4Mi fields=100003", OB_ROUND_TRIP},
    {0},
};

static const ob_point quick[] = {
    {.settings = "count=100000 work=0"},
    {.settings = "count=100000 work=256", OB_RESIDENT | OB_ROUND_TRIP},
    {.settings = "count=250000 fields=all", OB_RESIDENT | OB_ROUND_TRIP},
    {0},
};

#define IN_PLACE "omp/plain omp-target/plain cuda/plain"
#define COPYING "pthreads/plain omp/plain cuda/plain cuda/streamed"
static const ob_point full[] = {
    {.settings = "count=2^24 bytes=256 fields=all", OB_RESIDENT, IN_PLACE},
    {.settings = "count=2^26 bytes=16 fields=all", OB_RESIDENT, IN_PLACE},
    {.settings = "count=2^10 bytes=1Mi fields=all", OB_RESIDENT, IN_PLACE},
    {.settings = "count=2^22 fields=all", OB_ROUND_TRIP, IN_PLACE " cuda/streamed"},
    {.settings = "count=2^22", OB_ROUND_TRIP, "omp/plain cuda/plain cuda/packed"},
    {.settings = "count=2^20 fields=all work=64", OB_ROUND_TRIP, COPYING},
    {.settings = "count=2^20 fields=all steps=4", OB_ROUND_TRIP, COPYING},
    {.settings = "count=2^20 fields=all steps=16", OB_ROUND_TRIP, COPYING},
    {0},
};

// A file with a header or an encoding would pass for records, if its size happened to fit.
static ob_status require_raw(const char *path, FILE *file) {
    static const char *const formats[] = {".npy", ".npz", ".csv", ".tsv", ".png", ".nii", ".nrrd"};
    char start[6];
    const char *format =
        fread(start, sizeof start, 1, file) == 1 && memcmp(start, "\x93NUMPY", sizeof start) == 0 ? ".npy"
                                                                                                  : NULL;
    for (size_t i = 0; !format && i < sizeof formats / sizeof *formats; i++)
        format = ob_has_format(path, formats[i]) ? formats[i] : NULL;
    if (format)
        return ob_fail(OB_BAD_INPUT,
                       "%s: is a %s file, and records are raw bytes with no header; save them as NumPy's "
                       "array.tofile(\"records.bin\") does",
                       path, format);
    return fseek(file, 0, SEEK_SET) == 0 ? OB_OK : ob_fail(OB_FAILED, "%s: can't read it again", path);
}

// Only opens the file: `fill` reads it straight into place.
static ob_status load(void *state, ob_paths paths, bool solving) {
    (void)solving;
    problem *p = state;
    size_t bytes = 0;
    OB_TRY(ob_file_open_unpacked(paths.main, &p->file, &bytes));
    OB_TRY(require_raw(paths.main, p->file));
    (void)snprintf(p->path, sizeof p->path, "%s", paths.main);
    p->r.count = (int64_t)bytes / p->bytes;
    if ((int64_t)bytes % p->bytes)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: %zu bytes are no whole number of %lld-byte records; set their size with --set bytes=N",
            paths.main, bytes, (long long)p->bytes);
    return OB_OK;
}

static ob_status plan(void *state, ob_plan *out) {
    problem *p = state;
    p->r.pitch = p->bytes / WORD;
    p->r.fields = p->fields == ALL ? p->r.pitch : p->fields;
    if (p->bytes % WORD)
        return ob_fail(OB_BAD_INPUT, "bytes: %lld is no multiple of 4", (long long)p->bytes);
    if (p->r.fields > p->r.pitch)
        return ob_fail(OB_BAD_INPUT, "fields: a record of %lld bytes has only %lld", (long long)p->bytes,
                       (long long)p->r.pitch);
    const double count = (double)p->r.count;
    // Memory moves in lines of 64 bytes.
    const int64_t moved_bytes = ob_min(ob_pieces(p->r.fields * WORD, 64) * 64, p->bytes);
    *out = (ob_plan){
        .buffers = {{"records", ob_size_mul((size_t)p->r.count, (size_t)p->bytes), OB_STATE,
                     OB_OUT_AT_END | OB_IN_EACH_STEP | OB_OUT_EACH_STEP}},
        .reference_bytes = ob_size_mul((size_t)p->r.count, (size_t)p->r.fields * WORD),
        .item = "record",
        .step_items = count,
        // A round is three instructions, and each takes the place of a multiply-add.
        .step_flops = 2 * count * (double)p->r.fields * (p->r.work ? 3 * (double)p->r.work : 1),
        .pass_bytes = 2 * count * (double)moved_bytes,
        .in_place = true,
    };
    return OB_OK;
}

typedef struct job {
    const records *r;
    uint64_t seed;
    int64_t steps;
    const uint32_t *input, *result;
    uint32_t *words; // being filled: the input, or the reference
    const uint32_t *expected;
    _Atomic int64_t first_wrong;
} job;

// Philox starts each run of 1,024 words and a 64-bit generator goes on, which keeps up with memory.
static void fill_share(void *argument, int thread, int threads) {
    enum { RUN = 1024 };
    const job *j = argument;
    const int64_t words = j->r->count * j->r->pitch;
    const ob_range mine = ob_share((size_t)ob_pieces(words, RUN), thread, threads);
    for (int64_t run = (int64_t)mine.begin; run < (int64_t)mine.end; run++) {
        const ob_random start = ob_random_at(j->seed, 0, (uint64_t)run);
        uint64_t state = (uint64_t)start.bits[0] << 32 | start.bits[1];
        for (int64_t i = run * RUN; i < ob_min((run + 1) * RUN, words); i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            j->words[i] = (uint32_t)(state >> 32);
        }
    }
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    const problem *p = state;
    if (p->file)
        return ob_file_read(p->file, p->path, "the records", input[RECORDS_ARRAY],
                            (size_t)(p->r.count * p->bytes));
    job j = {.r = &p->r, .seed = seed, .words = input[RECORDS_ARRAY]};
    ob_pool_run(fill_share, &j);
    return OB_OK;
}

// All the steps at once, which no variant may do.
OB_VECTORISED static void expect_words(uint32_t *words, size_t count, int64_t work, int64_t steps) {
    for (size_t i = 0; work == 0 && i < count; i++)
        words[i] += 19U * (uint32_t)steps;
    for (int64_t step = 0; work > 0 && step < steps; step++)
        for (int64_t round = 0; round < work; round++)
            for (size_t i = 0; i < count; i++)
                words[i] = 2654435769U + 739982445U * (words[i] ^ (words[i] / 32768U));
}

static void reference_share(void *argument, int thread, int threads) {
    enum { BLOCK = 1024 };
    const job *j = argument;
    const size_t fields = (size_t)j->r->fields;
    const ob_range mine = ob_share((size_t)j->r->count * fields, thread, threads);
    size_t record = mine.begin / fields, field = mine.begin % fields;
    for (size_t begin = mine.begin; begin < mine.end; begin += BLOCK) {
        const size_t count = mine.end - begin < BLOCK ? mine.end - begin : BLOCK;
        for (size_t i = begin; i < begin + count; i++) {
            j->words[i] = j->input[record * (size_t)j->r->pitch + field];
            if (++field == fields)
                field = 0, record++;
        }
        expect_words(j->words + begin, count, j->r->work, j->steps);
    }
}

static ob_status reference(const void *state, void *const *input, int64_t steps, void *expected) {
    job j = {.r = state, .steps = steps, .input = input[RECORDS_ARRAY], .words = expected};
    ob_pool_run(reference_share, &j);
    return OB_OK;
}

static uint32_t expected_word(const job *j, int64_t at) {
    const int64_t record = at / j->r->pitch, field = at % j->r->pitch;
    return field < j->r->fields ? j->expected[record * j->r->fields + field] : j->input[at];
}

static void check_share(void *argument, int thread, int threads) {
    job *j = argument;
    const size_t pitch = (size_t)j->r->pitch, fields = (size_t)j->r->fields;
    const ob_range mine = ob_share((size_t)j->r->count, thread, threads);
    // Records that change throughout are compared many at a time.
    const size_t group = fields == pitch ? mine.end - mine.begin : 1;
    for (size_t record = mine.begin; record < mine.end; record += group) {
        const uint32_t *got = j->result + record * pitch;
        if (memcmp(got, j->expected + record * fields, group * fields * WORD) == 0 &&
            memcmp(got + fields, j->input + record * pitch + fields, (pitch - fields) * WORD) == 0)
            continue;
        int64_t at = (int64_t)(record * pitch), first = atomic_load(&j->first_wrong);
        while (j->result[at] == expected_word(j, at))
            at++;
        while (at < first && !atomic_compare_exchange_weak(&j->first_wrong, &first, at))
            continue;
        return;
    }
}

static ob_status check(const void *state, const ob_answer *answer, double *max_error) {
    job j = {.r = state,
             .input = answer->input[RECORDS_ARRAY],
             .result = answer->result[RECORDS_ARRAY],
             .expected = answer->reference,
             .first_wrong = INT64_MAX};
    ob_pool_run(check_share, &j);
    const int64_t at = atomic_load(&j.first_wrong);
    *max_error = at != INT64_MAX; // words have no distance: they are right or not
    if (at == INT64_MAX)
        return OB_OK;
    return ob_fail(OB_WRONG, "record %lld, word %lld%s, is 0x%08x instead of 0x%08x",
                   (long long)(at / j.r->pitch), (long long)(at % j.r->pitch),
                   at % j.r->pitch < j.r->fields ? "" : " (which no step touches)", j.result[at],
                   expected_word(&j, at));
}

static ob_status can_save(ob_paths paths) {
    return ob_file_can_replace(paths.main);
}

static ob_status save(const void *state, void *const *result, ob_paths paths) {
    const problem *p = state;
    return ob_file_write(paths.main, result[RECORDS_ARRAY], (size_t)(p->r.count * p->bytes));
}

static void close_problem(void *state) {
    const problem *p = state;
    if (p->file)
        (void)fclose(p->file); // only read from
}

static void draw(const void *state, void *const *input, void *const *result, ob_picture *picture) {
    const records *r = state;
    const uint32_t *before = input[RECORDS_ARRAY], *after = result[RECORDS_ARRAY];
    picture->caption = "The first records, a row each: the top byte of every word that changed";
    picture->width = (int)ob_min(r->pitch, OB_PICTURE_SIDE);
    picture->height = (int)ob_min(r->count, 32);
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const int64_t at = y * r->pitch + x;
            picture->pixels[y][x] = after[at] == before[at] ? NAN : (float)(after[at] >> 24);
        }
}

const ob_workload records_workload = {
    .name = "records",
    .summary = "a procedure modifies some words of each of many structs",
    .params = params,
    .problem_bytes = sizeof(problem),
    .awkward = awkward,
    .quick = quick,
    .full = full,
    .load = load,
    .plan = plan,
    .fill = fill,
    .reference = reference,
    .check = check,
    .can_save = can_save,
    .save = save,
    .close = close_problem,
    .search = {"", {64, 1024, 16384, 131072, 1048576}, 4, "work"},
    .draw = draw,
};
