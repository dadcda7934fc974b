// Races OB_AUTO against each fixed backend of ob_for_each, on 256-byte records, and prints CSV.
//
// Usage: offbench-auto [COUNT]     default: 2^24, which is 4 GiB
#include "auto_procedure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RECORD_BYTES = 256, RUNS = 3, TURNS = 5 };

typedef struct race {
    char *records;
    size_t count;
    int64_t arguments[2]; // the work, and a number that makes a call new to OB_AUTO
    uint32_t expected;    // in every record's first word
} race;

static ob_status time_call(race *r, ob_backend_id backend, double *seconds) {
    struct timespec start, end;
    (void)timespec_get(&start, TIME_UTC);
    OB_TRY(ob_for_each_with(backend, mix_first_word, r->records, r->count, RECORD_BYTES, r->arguments,
                            sizeof r->arguments));
    (void)timespec_get(&end, TIME_UTC);
    *seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    records_change(&r->expected, 1, r->arguments[0]);
    return OB_OK;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

// More work only makes a backend that is far behind fall further, so it drops out and its cells stay empty.
static ob_status screen_fixed(race *r, bool *out, ob_backend_id *best) {
    double fixed_s[OB_AUTO] = {0}, best_s = 1e300;
    for (ob_backend_id backend = OB_SERIAL; backend < OB_AUTO; backend++) {
        double s[RUNS] = {0};
        ob_status status = out[backend] ? OB_UNAVAILABLE : OB_OK;
        for (int run = 0; status == OB_OK && run < RUNS; run++)
            status = time_call(r, backend, &s[run]);
        if (status != OB_OK && status != OB_UNAVAILABLE)
            return status;
        fixed_s[backend] = median(s, RUNS);
        printf(status == OB_OK ? ",%.6f" : ",", fixed_s[backend]);
        if (status == OB_OK && fixed_s[backend] < best_s)
            best_s = fixed_s[backend], *best = backend;
    }
    for (ob_backend_id backend = OB_SERIAL; backend <= OB_OMP; backend++)
        out[backend] |= fixed_s[backend] > 1.5 * best_s;
    return OB_OK;
}

// In turn, since a shared host's speed drifts by more than OB_AUTO costs.
static ob_status race_auto(race *r, ob_backend_id best) {
    double first_s[TURNS], later_s[TURNS], first_ratios[TURNS], later_ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        double best_s = 0;
        r->arguments[1]++;
        OB_TRY(time_call(r, best, &best_s));
        OB_TRY(time_call(r, OB_AUTO, &first_s[turn]));
        OB_TRY(time_call(r, OB_AUTO, &later_s[turn]));
        first_ratios[turn] = first_s[turn] / best_s;
        later_ratios[turn] = later_s[turn] / best_s;
    }
    printf(",%s,%.6f,%.6f,%.3f,%.3f\n", ob_backend_name(ob_last_backend()), median(first_s, TURNS),
           median(later_s, TURNS), median(first_ratios, TURNS), median(later_ratios, TURNS));
    return OB_OK;
}

static ob_status race_all(race *r, bool *out) {
    ob_backend_id best = OB_SERIAL;
    printf("%lld", (long long)r->arguments[0]);
    OB_TRY(screen_fixed(r, out, &best));
    OB_TRY(race_auto(r, best));
    for (size_t i = 0; i < r->count; i++)
        if (memcmp(r->records + i * RECORD_BYTES, &r->expected, sizeof r->expected) != 0)
            return ob_fail(OB_WRONG, "record %zu is wrong", i);
    return OB_OK;
}

int main(int argc, char **argv) {
    race r = {.count = argc > 1 ? strtoull(argv[1], NULL, 10) : 1 << 24};
    r.records = calloc(r.count, RECORD_BYTES);
    double unused_s = 0;
    ob_status status =
        r.records ? time_call(&r, OB_PTHREADS, &unused_s) : ob_fail(OB_TOO_BIG, "out of memory");
    printf("work,serial_s,pthreads_s,omp_s,omp_target_s,cuda_s,picked,auto_first_s,auto_later_s,first_ratio,"
           "later_ratio\n");
    bool out[OB_AUTO] = {false};
    for (int64_t work = 0; status == OB_OK && work <= 4096; work = work ? 4 * work : 4) {
        r.arguments[0] = work;
        status = race_all(&r, out);
    }
    if (status != OB_OK)
        ob_note("%s", ob_message());
    free(r.records);
    return status != OB_OK;
}
