// Races OB_AUTO against each fixed backend of ob_for_each, on 256-byte records, and prints CSV.
//
// Usage: offbench-auto [COUNT]     default: 2^24, which is 4 GiB
#include "auto_procedure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RECORD_BYTES = 256, RUNS = 3 };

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

static ob_status time_median(race *r, ob_backend_id backend, bool anew, double *median_s) {
    double s[RUNS];
    for (int run = 0; run < RUNS; run++) {
        r->arguments[1] += anew;
        OB_TRY(time_call(r, backend, &s[run]));
    }
    *median_s = (s[0] < s[1]) != (s[0] < s[2]) ? s[0] : (s[1] < s[0]) != (s[1] < s[2]) ? s[1] : s[2];
    return OB_OK;
}

// More work only makes a backend that is far behind fall further, so it drops out and its cells stay empty.
static ob_status race_all(race *r, bool *out) {
    double fixed_s[OB_AUTO] = {0}, best_s = 1e300, first_s = 0, later_s = 0;
    printf("%lld", (long long)r->arguments[0]);
    for (ob_backend_id backend = OB_SERIAL; backend < OB_AUTO; backend++) {
        const ob_status status =
            out[backend] ? OB_UNAVAILABLE : time_median(r, backend, false, &fixed_s[backend]);
        if (status != OB_OK && status != OB_UNAVAILABLE)
            return status;
        printf(status == OB_OK ? ",%.6f" : ",", fixed_s[backend]);
        best_s = status == OB_OK && fixed_s[backend] < best_s ? fixed_s[backend] : best_s;
    }
    for (ob_backend_id backend = OB_SERIAL; backend <= OB_OMP; backend++)
        out[backend] |= fixed_s[backend] > 1.5 * best_s;
    OB_TRY(time_median(r, OB_AUTO, true, &first_s));
    OB_TRY(time_median(r, OB_AUTO, false, &later_s));
    printf(",%s,%.6f,%.6f,%.3f,%.3f\n", ob_backend_name(ob_last_backend()), first_s, later_s,
           first_s / best_s, later_s / best_s);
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
