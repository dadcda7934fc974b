// Where a function's data comes from, and where its results go.
#include "formats/dtype.h"
#include "formats/named_arrays.h"
#include "function/evaluation.h"
#include "host/text.h"

#include <offbench/random.h>

#include <stdlib.h>

enum { RANDOM_INTEGERS = 100 };

static bool is_unknown(const ob_function_problem *p, int argument) {
    return ob_is_size_argument(p->function, argument) && p->values[argument].count == OB_SIZE_FROM_INPUT;
}

// Where `extent` names just one size that is still unknown, finds the least that makes it `length`. An extent
// is taken to grow with its sizes.
static bool solve_for(ob_function_problem *p, const char *extent, size_t length) {
    int64_t values[OB_FUNCTION_PARAMETERS], value = 0;
    const ob_scope scope = ob_problem_scope(p, values);
    uint64_t names = 0;
    int unknown = -1;
    if (ob_names_in(extent, &scope, &names) != OB_OK ||
        (p->function->steps >= 0 && names >> p->function->steps & 1))
        return false;
    for (int i = 0; i < scope.count; i++)
        if (names >> i & 1 && is_unknown(p, i)) {
            if (unknown >= 0)
                return false;
            unknown = i;
        }
    int64_t low = 0;
    for (int64_t high = INT64_C(1) << 48; unknown >= 0 && low < high;) {
        values[unknown] = low + (high - low) / 2;
        const ob_status status = ob_evaluate(extent, &scope, &value);
        if (status == OB_TOO_BIG || (status == OB_OK && value >= (int64_t)length))
            high = values[unknown];
        else
            low = values[unknown] + 1;
    }
    if (unknown < 0)
        return false;
    // An extent such as n / 2 fits two sizes, and then another array must decide.
    values[unknown] = low + 1;
    if (ob_evaluate(extent, &scope, &value) == OB_OK && value == (int64_t)length)
        return false;
    p->values[unknown].count = low;
    return true;
}

// The factors of a flat array's extent, if it is a product of as many as the file has dimensions.
static bool split_product(const char *extent, int rank, ob_text factors[OB_NDARRAY_MAX_RANK]) {
    int count = 0, depth = 0;
    for (const char *start = extent, *at = extent; count < rank; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth && *at && strchr("+-/%<>?=&|", *at))
            return false;
        if (depth || (*at && *at != '*'))
            continue;
        factors[count++] = ob_format("%.*s", (int)(at - start), start);
        start = at + 1;
        if (!*at)
            return count == rank;
    }
    return false;
}

// Gives the expression for each dimension of what the file has, or for its count of elements alone.
static int match_dimensions(const ob_function_problem *p, int argument, ob_text extents[OB_NDARRAY_MAX_RANK],
                            size_t lengths[OB_NDARRAY_MAX_RANK]) {
    const ob_ndarray *loaded = &p->loaded[argument];
    const int rank = p->function->description->arguments[argument].rank;
    memcpy(lengths, loaded->shape, sizeof loaded->shape);
    if (rank == 1 && split_product(ob_extent_of(p->function, argument, 0), loaded->rank, extents))
        return loaded->rank;
    ob_text all = {""};
    for (int d = 0; d < rank; d++) {
        extents[d] = ob_format("%s", ob_extent_of(p->function, argument, d));
        ob_append(&all, " * ", strchr(extents[d].s, ' ') && rank > 1 ? "(%s)" : "%s", extents[d].s);
    }
    if (rank == loaded->rank)
        return rank;
    extents[0] = all;
    lengths[0] = ob_ndarray_count(loaded);
    return 1;
}

ob_status ob_check_loaded(const ob_function_problem *p, int argument) {
    const ob_argument *a = &p->function->description->arguments[argument];
    const ob_ndarray *loaded = &p->loaded[argument];
    ob_text extents[OB_NDARRAY_MAX_RANK], given = {""}, wanted = {""};
    size_t lengths[OB_NDARRAY_MAX_RANK];
    int64_t values[OB_FUNCTION_PARAMETERS], value = 0;
    const ob_scope scope = ob_problem_scope(p, values);
    const int count = match_dimensions(p, argument, extents, lengths);
    bool fits = a->rank == 1 || loaded->rank == 1 || loaded->rank == a->rank;
    for (int d = 0; d < count; d++) {
        OB_TRY(ob_evaluate(extents[d].s, &scope, &value));
        fits &= value == (int64_t)lengths[d];
        ob_append(&wanted, " and ", "%s = %lld", extents[d].s, (long long)value);
    }
    for (int d = 0; d < loaded->rank; d++)
        ob_append(&given, " x ", "%zu", loaded->shape[d]);
    return fits
               ? OB_OK
               : ob_fail(OB_BAD_INPUT, "the input's %s is %s, but the function's has %d dimension%s, with %s",
                         a->name, given.s, a->rank, a->rank == 1 ? "" : "s", wanted.s);
}

static ob_status find_sizes(ob_function_problem *p, const char *path) {
    const ob_description *d = p->function->description;
    for (bool learnt = true; learnt;) {
        learnt = false;
        for (int i = 0; i < d->argument_count; i++) {
            ob_text extents[OB_NDARRAY_MAX_RANK];
            size_t lengths[OB_NDARRAY_MAX_RANK];
            for (int k = p->loaded[i].rank ? match_dimensions(p, i, extents, lengths) : 0; k-- > 0;)
                learnt |= solve_for(p, extents[k].s, lengths[k]);
        }
    }
    for (int i = 0; i < d->argument_count; i++)
        if (is_unknown(p, i))
            return ob_fail(OB_BAD_INPUT, "the shapes in %s don't settle %s; add --set %s=N", path,
                           p->function->names[i], p->function->names[i]);
    return OB_OK;
}

ob_status ob_function_load(void *problem, ob_paths paths, bool solving) {
    ob_function_problem *p = problem;
    const ob_function *f = p->function;
    ob_named_array arrays[OB_FUNCTION_ARRAYS];
    size_t count = 0, found = 0;
    (void)solving;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        if (a->rank)
            arrays[count++] =
                (ob_named_array){a->name, ob_argument_type(a), a->is_const, a->rank == 1 ? 1 : -1};
    }
    const ob_status status = ob_read_named_arrays(paths.main, arrays, count);
    ob_text absent = {""};
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_named_array *a = f->buffers[i] < 0 ? NULL : &arrays[f->buffers[i]];
        if (a && a->found)
            p->loaded[i] = a->array;
        if (a && a->found && !a->array.rank)
            p->loaded[i].shape[p->loaded[i].rank++] = 1;
        if (a && !a->found)
            ob_append(&absent, ", ", "%s", a->name);
        found += a && a->found;
    }
    OB_TRY(status);
    if (!found)
        return ob_fail(OB_BAD_INPUT, "%s has none of the function's arrays (%s)", paths.main, absent.s);
    if (*absent.s)
        ob_note("starting with zeros in what %s lacks: %s", paths.main, absent.s);
    p->from_input = true;
    return find_sizes(p, paths.main);
}

typedef struct drawing {
    const ob_argument *argument;
    uint64_t seed, stream;
    char *data;
    size_t count;
} drawing;

static void draw_share(void *argument, int thread, int threads) {
    const drawing *job = argument;
    const ob_argument *a = job->argument;
    const ob_range mine = ob_share(job->count, thread, threads);
    memset(job->data + mine.begin * a->bytes, 0, (mine.end - mine.begin) * a->bytes);
    for (const ob_member *m = a->members; m < a->members + a->member_count; m++) {
        const bool indexes = m->kind != 'f' && a->indexes;
        for (size_t i = mine.begin * m->count; i < mine.end * m->count && !indexes; i++) {
            const ob_random r = ob_random_at(job->seed, job->stream << 32 | m->offset_bytes, i);
            char *place = job->data +
                          (m->count == 1 ? i * a->bytes : i / m->count * a->bytes + i % m->count * m->bytes) +
                          m->offset_bytes;
            const double real = (double)((uint64_t)r.bits[0] << 21 | r.bits[1] >> 11) * 0x1p-53;
            const float single = ob_unit_float(r.bits[0]);
            if (m->kind == 'f')
                memcpy(place, m->bytes == sizeof real ? (const void *)&real : &single, m->bytes);
            else // every integer type holds it
                (void)ob_dtype_store((ob_dtype){m->kind, m->bytes},
                                     r.bits[0] % (m->kind == 'b' ? 2 : RANDOM_INTEGERS), place);
        }
    }
}

// An array of indices that the function writes itself, such as labels, starts as zeros. The command has
// refused any other.
ob_status ob_function_fill(void *problem, uint64_t seed, void *const *input) {
    ob_function_problem *p = problem;
    const ob_function *f = p->function;
    if (!p->from_input && f->description->has_fill)
        return ob_fill_by_user(p, seed, input);
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        void *data = a->rank && p->bytes[i] ? input[f->buffers[i]] : NULL;
        if (data && p->loaded[i].values)
            ob_pool_copy(data, p->loaded[i].values, p->bytes[i]);
        else if (data && p->from_input)
            memset(data, 0, p->bytes[i]);
        else if (data)
            ob_pool_run(draw_share, &(drawing){a, seed, (uint64_t)i, data, p->bytes[i] / a->bytes});
        free(p->loaded[i].values);
        p->loaded[i].values = NULL;
    }
    return OB_OK;
}

// A flat array gets back the shape that it came in.
ob_status ob_function_save(const void *problem, void *const *result, ob_paths paths) {
    const ob_function_problem *p = problem;
    const ob_function *f = p->function;
    const char *names[OB_MAX_BUFFERS];
    ob_ndarray arrays[OB_MAX_BUFFERS];
    size_t count = 0;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        if (!a->rank || a->is_const)
            continue;
        names[count] = a->name;
        arrays[count] = a->rank == 1 && !a->extents[0] && p->loaded[i].rank ? p->loaded[i] : p->shapes[i];
        arrays[count++].values = result[f->buffers[i]];
    }
    if (f->result_buffer >= 0) {
        names[count] = "result";
        arrays[count++] =
            (ob_ndarray){ob_argument_type(&f->description->result), .values = result[f->result_buffer]};
    }
    return ob_npz_write(paths.main, names, arrays, count);
}
