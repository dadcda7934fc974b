// A sparse matrix, in compressed rows, times a vector.
// A real matrix: --input FOLDER, with start.npy, column.npy and value.npy (SciPy's indptr, indices and data)
// and x.npy.
#define LOOP_SUMMARY "a sparse matrix times a vector"
#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(int64_t, start, n + 1)                                                                                \
    IN(int32_t, column, OB_OR_AS_READ(n *per_row))                                                           \
    IN(double, value, OB_OR_AS_READ(n *per_row))                                                             \
    IN(double, x, OB_OR_AS_READ(n))                                                                          \
    OUT(double, y, n)
#define LOOP_PARAMS(COUNT, REAL)                                                                             \
    COUNT(per_row, 16, "entries in a generated row")                                                         \
    COUNT(band, 1000, "how far from the diagonal they lie")
#define LOOP_FLOPS (2 * per_row)
#define LOOP_LARGEST (1 << 20)
#define LOOP_VALIDATE validate

#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t row = 0; row < d->n; row++) {
        d->start[row + 1] = (row + 1) * d->per_row;
        d->x[row] = ob_uniform(seed, 0, row, -1, 1);
        for (int64_t k = d->start[row]; k < d->start[row + 1]; k++) {
            const int64_t offset = (int64_t)ob_uniform(seed, 1, k, (float)-d->band, (float)d->band);
            d->column[k] = (int32_t)ob_clamp(row + offset, 0, d->n - 1);
            d->value[k] = ob_uniform(seed, 2, k, -1, 1);
        }
    }
}

static inline ob_status validate(const loop_data *d) {
    for (int64_t row = 0; row < d->n; row++)
        if (d->start[row] < 0 || d->start[row] > d->start[row + 1] ||
            d->start[row + 1] > ob_min(d->column_length, d->value_length))
            return ob_fail(OB_BAD_INPUT, "start: row %lld lies outside the entries", (long long)row);
    for (int64_t k = 0; k < d->column_length; k++)
        if (d->column[k] < 0 || d->column[k] >= d->x_length)
            return ob_fail(OB_BAD_INPUT, "column: entry %lld lies outside x", (long long)k);
    return OB_OK;
}

OB_INLINE void body(const loop_data *d, int64_t row) {
    double sum = 0;
    for (int64_t k = d->start[row]; k < d->start[row + 1]; k++)
        sum += d->value[k] * d->x[d->column[k]];
    d->y[row] = sum;
}
