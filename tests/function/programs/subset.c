// Everything that docs/functions.md says is understood, in a few functions that are each checked on every
// backend. Each case writes a row of `out` of its own, so that a failure names it.
#define _GNU_SOURCE
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void loop_forms(int n, int m, const long in[n][m], long out[16][n + 1][m + 1]) {
    int i, j, stride = 1 + m % 3;
    memset(out, 0, 16 * sizeof *out);
#pragma omp parallel for private(j)
    for (i = n - 1; i >= 0; i--)
        for (j = 0; j < m; j++)
            out[0][i][j] = in[i][j] + i;
#pragma omp parallel for schedule(guided) num_threads(2 * stride)
    for (unsigned k = 1; k <= (unsigned)n; k += 3)
        out[1][k][0] = k;
#pragma omp parallel for collapse(2)
    for (i = 0; n > i; i = i + 2)
        for (j = m; 0 < j; j -= stride)
            out[2][i][j] = 100 * i + j;
#pragma omp parallel for collapse(2)
    for (i = 0; i < n; ++i)
        for (j = i; j < m; j = 1 + j)
            out[3][i][j] = in[i][j];
#pragma omp parallel for
    for (size_t k = n; k != 0; k--)
        out[4][k][m] = (long)k * k;
#pragma omp parallel for
    for (long(*row)[m + 1] = out[5]; row < out[5] + n; row++)
        (*row)[0] = row - out[5];
#pragma omp parallel for
    for (long *p = &out[6][n][m]; p > &out[6][0][0]; p -= 2)
        *p = 7;
#pragma omp parallel for collapse(4)
    for (int a = 0; a < 2; a++)
        for (int b = 0; b < n; b++)
            for (short c = 0; c < 2; c++)
                for (int d = c; d < m; d += 2)
                    out[7 + a][b][d] = a + b + c + d;
#pragma omp parallel for if (n > 10)
    for (int k = -5; k < n - 5; k++) {
        if (k % 3 == 0)
            continue;
        out[9][k + 5][0] = k;
    }
#pragma omp parallel for
    for (i = 0; i < n; i++) {
#pragma omp parallel for
        for (j = 0; j < m; j++)
            out[10][i][j] = in[i][j] * 2;
    }
    long last = -1;
    i = -1;
    if (n > 0) {
#pragma omp parallel for lastprivate(last, i)
        for (i = 0; i < n; i += 2)
            last = 3 * i;
    }
    out[11][0][0] = last * 1000 + i;
#pragma omp parallel for
    for (int64_t k = INT64_MAX - n; k < INT64_MAX; k++)
        out[12][INT64_MAX - k][0] = k;
#pragma omp parallel for
    for (unsigned char k = 250; k > 250 - (n < 9 ? n : 9); k--)
        out[13][250 - k][0] = k;
    long previous, (*cube)[n + 1][m + 1] = (long(*)[n + 1][m + 1])(void *)out;
#pragma omp parallel for private(j, previous)
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            if (j > 0)
                ((long(*)[n + 1][m + 1]) cube)[15][i][j] = previous;
            previous = in[i][j];
        }
#pragma omp parallel for collapse(2)
    for (i = 0; i < n; i++) {
        const long twice = 2 * i;
        for (j = 0; j < m; j++)
            out[14][i][j] = twice + j;
    }
}

static void orphaned_scale(int n, double *v, double factor) {
    double product;
#pragma omp for
    for (int i = 0; i < n; i++) {
        product = v[i] * factor;
        v[i] = product;
    }
}

static long count_above(int n, const double *v, double level) {
    long count = 0;
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < n; i++)
        count += v[i] > level;
    return count;
}

void sharing(int n, const double x[n], const int k[n], double out[8][n], double totals[16], long counts[24],
             int bins[2][8], int peaks[4][8]) {
    double sum = 1, product = 2, least = 0.9, most = -1;
    float narrow = 0;
    int all = 1, any = 0, bits = -1, more = 0, odd = 5;
    unsigned char small = 0;
    bool every = true;
#pragma omp parallel for reduction(+ : sum, narrow, small) reduction(* : product) reduction(min : least)     \
    reduction(max : most) reduction(&& : all, every) reduction(|| : any) reduction(& : bits)                 \
    reduction(| : more) reduction(^ : odd) default(none) shared(n, x, k)
    for (int i = 0; i < n; i++) {
        sum -= x[i];
        narrow += (float)x[i];
        small += k[i];
        product *= 1 + (x[i] - 0.5) / n;
        least = fmin(least, x[i]);
        most = x[i] > most ? x[i] : most;
        all = all && k[i] < 99;
        every = every && k[i] >= 0;
        any = any || k[i] == 7;
        bits &= k[i] | 64;
        more |= k[i];
        odd ^= k[i];
    }
    totals[0] = sum, totals[1] = product, totals[2] = least, totals[3] = most;
    totals[4] = 0 * narrow;
    const long integers[] = {all, any, bits, more, odd, small, every};
    memcpy(counts, integers, sizeof integers);

    int found = 0, hits = 0, tickets = 0, peak = 0;
    long ticket_sum = 0;
    double shared_sum = 0, weights[8] = {0};
    memset(bins, 0, sizeof(int[2][8]));
#pragma omp parallel for reduction(+ : weights, ticket_sum) reduction(max : peaks[2 : 2][ : 8])
    for (int i = 0; i < n; i++) {
        const int bin = (int)(x[i] * 8);
        int mine;
        if (k[i] > 90)
            found = 1;
#pragma omp atomic
        hits += k[i] & 1;
#pragma omp atomic update
        shared_sum = shared_sum + x[i];
#pragma omp atomic
        bins[0][bin]++;
#pragma omp atomic
        bins[1][bin] -= 2;
#pragma omp atomic capture
        mine = tickets++;
        ticket_sum += mine;
#pragma omp atomic compare
        if (k[i] > peak) {
            peak = k[i];
        }
        weights[bin] += x[i];
        if (k[i] > peaks[3][bin])
            peaks[3][bin] = k[i];
    }
    counts[8] = found, counts[9] = hits, counts[10] = tickets, counts[11] = ticket_sum, counts[12] = peak;
    totals[5] = shared_sum;
    memcpy(totals + 8, weights, sizeof weights);

    double offset = 3, scratch, total = 0;
    int table[4] = {1, 2, 3, 4};
#pragma omp parallel firstprivate(offset, table) private(scratch)
    {
        double local = 0;
        long local_counts[8] = {0};
        double *work = malloc((n % 5 + 2) * sizeof *work);
        for (int round = 0; round < 3; round++) {
#pragma omp for nowait
            for (int i = 0; i < n; i++) {
                scratch = x[i] + offset * table[i % 4];
                for (int w = 0; w < n % 5 + 2; w++)
                    work[w] = scratch + w;
                out[round][i] = work[i % 2];
                local += x[i];
                local_counts[(int)(x[i] * 8)]++;
            }
#pragma omp barrier
            offset += 1;
            orphaned_scale(n, out[round], 0.5);
#pragma omp single
            counts[13] = round;
        }
#pragma omp atomic
        total += local;
#pragma omp single
        memset(counts + 16, 0, 8 * sizeof(long));
        for (int bin = 0; bin < 8; bin++) {
#pragma omp atomic
            counts[16 + bin] += local_counts[bin];
        }
#pragma omp master
        counts[14] = 1;
        free(work);
    }
    totals[6] = total;
    counts[15] = count_above(n, x, 0.5);
    const int width = n % 7 + 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        const int length = 2 * width;
        double window[length], large[300];
        for (int w = 0; w < length; w++)
            window[w] = large[299 - w] = x[(i + w) % n];
        out[3][i] = count_above(length, window, 0.5) + large[299];
    }
}

static void exchange(double **a, double **b) {
    double *held = *a;
    *a = *b;
    *b = held;
}

static double largest(int n, const double *v, int *where) {
    double best = -1;
    for (int i = 0; i < n; i++)
        if (v[i] > best)
            best = v[i], *where = i;
    return best;
}

static void split(double value, double *whole, double *rest) {
    *whole = floor(value);
    *rest = value - *whole;
}

int serial_code(int n, const double x[n], double a[n], double b[n], double notes[12]) {
    assert(n >= 0);
    if (n < 3)
        return -1;
    double *u = a, *v = b, *zeros = calloc(n, sizeof *zeros), *aligned;
    double *both[2] = {a, b}, stack[n][2], few[3];
    if (posix_memalign((void **)&aligned, 64, n * sizeof *aligned) != 0 || !zeros)
        exit(1);
    int where = -1, rounds = 0, i;
    for (i = 0; i < n; i++)
        stack[i][0] = stack[i][1] = aligned[i] = x[i] + zeros[i];
    for (int k = 0; k < 3; k++)
        few[k] = k + 0.5;
again:
#pragma omp parallel for
    for (i = 0; i < n; i++) {
        double whole, rest;
        split(4 * u[i], &whole, &rest);
        v[i] = rest / 2 + stack[i][1] / 4 + both[rounds % 2][i] / 8;
    }
    exchange(&u, &v);
    switch (rounds++) {
    case 0: u[0] += few[1]; // fall through
    case 1: notes[rounds] = u[1]++; goto again;
    case 2: {
        double swap = u[0];
        u[0] = u[n - 1];
        u[n - 1] = swap;
        goto again;
    }
    default: break;
    }
    notes[3] = largest(n, u, &where);
    notes[4] = where;
    for (i = 0; i < n; i++)
        if (u[i] < 0.25)
            break;
    notes[5] = i;
    while (notes[5] > 1) {
        notes[5] /= 2;
#pragma omp parallel for
        for (int k = 0; k < n; k++)
            aligned[k] /= 2;
        if (aligned[0] < 1e-3)
            break;
    }
    memmove(aligned + 1, aligned, (n - 1) * sizeof *aligned);
    memset((char *)v + 8, 0, 8);
    double *walker = aligned, running = 0;
    do
        running += *walker++;
    while (walker < aligned + n);
    notes[6] = running, notes[7] = walker - aligned;
    split(x[2] * 8, &notes[8], &few[0]);
    notes[9] = few[0];
    for (i = 0; i < n; i++)
        if (x[i] > 0.9) {
            free(zeros), free(aligned);
            return i;
        }
    free(zeros);
    free(aligned);
    return rounds;
}

typedef float real;
typedef enum { RED, GREEN = 5, BLUE } colour;
typedef struct {
    real x, y;
} pair;
struct particle {
    pair at, path[2];
    short class;
    uint8_t flags[3];
    int64_t id;
};
static const real weights[2][3] = {{1, 2, 3}, {[1] = 0.5f}};
static const pair corners[] = {{0, 0}, {.y = 1}, 1, 1};
const int limit = 2 * BLUE + 1;
double gain = 1.5;
#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) held = (a);                                                                            \
        (a) = (b);                                                                                           \
        (b) = held;                                                                                          \
    } while (0)
#define LARGER(a, b)                                                                                         \
    ({                                                                                                       \
        __auto_type first = (a);                                                                             \
        __auto_type second = (b);                                                                            \
        first > second ? first : second;                                                                     \
    })

static pair plus(pair this, const pair *new) {
    this.x += new->x;
    return (pair){.y = this.y + new->y, .x = this.x};
}

static real weighted(const real *table, int template) {
    static const char steps[] = {'a', 2, -3};
    return table[template % 3] * steps[template % 3];
}

uint64_t language(int n, int m, bool delete, signed char operator, struct particle particles[n],
                  real grid[n][m], uint64_t big[n], int8_t tiny[n + 1], bool mask[n]) {
    typedef real row[m];
    row *rows = grid, *spare = malloc(n * sizeof(row) + 1), *given = spare;
    const real *chosen = weights[delete];
    const pair shift = {1, corners[1].y};
    uint64_t hash = UINT64_MAX;
#pragma omp parallel for reduction(^ : hash)
    for (int i = 0; i < n; i++) {
        struct particle *private = &particles[i], copy = *private;
        copy.at = plus(copy.at, &corners[i % 3]);
        copy.path[i & 1] = plus(shift, &copy.at);
        SWAP(copy.path[0].x, copy.path[1].y);
        colour namespace = copy.class % 2 ? GREEN : BLUE;
        copy.class = (short)(namespace * limit + operator);
        copy.flags[2] += 250;
        copy.id = (INT64_C(1) << 60) + LARGER(copy.id, 50) + sizeof(struct particle) + _Alignof(pair);
        *private = copy;
        for (int j = 0; j < m; j++)
            j[spare[i]] = rows[i][j] * (real)gain + weighted(chosen, j) + weights[1][j % 3];
        big[i] = (big[i] + 0xFFFFFFFFFFFFFF00u) * 0x9E3779B97F4A7C15u >> (i % 5);
        hash ^= big[i];
        tiny[i] = -tiny[i] / 3 % 7 * (tiny[i] >> 1 & 3) + ~i + !i + '\n';
        mask[i] = mask[i] + (i % 3 == 0) * 2;
        mask[i] ^= big[i] > 0x8000000000000000u || -1 < 1u;
    }
    SWAP(rows, spare);
    memcpy(spare, rows, sizeof(real[n][m]));
    tiny[n] = (int8_t)(chosen[2] + weighted(weights[0], 1) + sizeof *rows +
                       (n ? particles->flags[1] : INT_MIN % 7));
    free(given);
    return hash;
}

// clang-format off
#define EACH_OF_ONE(F) \
    F(sqrt) F(fabs) F(floor) F(ceil) F(trunc) F(round) F(rint) F(nearbyint) F(lround) F(llround) F(lrint) \
    F(llrint) F(logb) F(ilogb) F(exp) F(exp2) F(exp10) F(expm1) F(log) F(log2) F(log10) F(log1p) F(cbrt) F(sin) \
    F(cos) F(tan) F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(atanh) F(erf) F(erfc) F(tgamma) \
    F(lgamma) F(j0) F(j1) F(y0) F(y1)
#define EACH_OF_TWO(F) F(fmin) F(fmax) F(fdim) F(copysign) F(nextafter) F(fmod) F(remainder) F(pow) F(hypot) F(atan2)
#define MEMBERS(name) double name##_wide; float name##_narrow;
#define CALL_ONE(name) out[i].name##_wide = name(a), out[i].name##_narrow = name##f(a);
#define CALL_TWO(name) out[i].name##_wide = name(a, b), out[i].name##_narrow = name##f(a, b);

struct values {
    EACH_OF_ONE(MEMBERS) EACH_OF_TWO(MEMBERS) MEMBERS(acosh) MEMBERS(fma) MEMBERS(ldexp) MEMBERS(scalbn)
    int classes, whole;
};
// clang-format on

// A float goes into the functions of doubles too, which C++ would take for the functions of floats.
void maths(int n, const float x[n][2], struct values out[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        const float a = fmaxf(x[i][0], 0.01f) / 2, b = fmaxf(x[i][1], 0.25f);
        EACH_OF_ONE(CALL_ONE)
        EACH_OF_TWO(CALL_TWO)
        out[i].acosh_wide = acosh(2 + b), out[i].acosh_narrow = acoshf(2 + b);
        out[i].fma_wide = fma(a, b, 1), out[i].fma_narrow = fmaf(a, b, 1);
        out[i].ldexp_wide = ldexp(a, 3), out[i].ldexp_narrow = ldexpf(a, -3);
        out[i].scalbn_wide = scalbn(a, 3), out[i].scalbn_narrow = scalbnf(a, -3);
        const double odd = i % 3 == 0 ? NAN : i % 3 == 1 ? -INFINITY : DBL_MAX;
        out[i].classes =
            !!isnan(odd) + 2 * !!isinf(odd) + 4 * !!isfinite(odd) + 8 * !!signbit(-a) + 16 * (odd < HUGE_VAL);
        out[i].whole = abs(3 - i) + (int)labs(-4L) + (int)llabs(i - 9LL);
    }
}

// Nothing that main does is judged.
int main(void) {
    printf("%d\n", rand());
    return 0;
}
