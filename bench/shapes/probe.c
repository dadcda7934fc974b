// Times the library's calls for survey.py, and prints the least of a few runs in seconds.
//
// Usage: offbench-shapes for_each COUNT BYTES FIELDS WORK     a line for each backend that is available
//        offbench-shapes array|volume|graph FILE
#include "host/machine.h"
#include "procedure.h"

#include <offbench/graph.h>
#include <offbench/host.h>
#include <offbench/volume.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 3 };

// All words start as 0, so those that change stay alike.
static ob_status check_records(const records *r, const uint32_t *words, uint32_t expected) {
    for (int64_t record = 0; record < r->count; record++)
        for (int64_t i = 0; i < r->pitch; i++)
            if (words[record * r->pitch + i] != (i < r->fields ? expected : 0))
                return ob_fail(OB_WRONG, "record %lld is wrong", (long long)record);
    return OB_OK;
}

static ob_status time_backends(const records *r, uint32_t *words) {
    uint32_t expected = 0;
    for (ob_backend_id backend = OB_SERIAL; backend < OB_AUTO; backend++) {
        double least_s = INFINITY;
        for (int run = 0; run < RUNS; run++) {
            const double start_s = ob_now_s();
            const ob_status status = ob_for_each_with(backend, change_fields, words, (size_t)r->count,
                                                      (size_t)r->pitch * sizeof *words, r, sizeof *r);
            if (status == OB_UNAVAILABLE)
                break;
            OB_TRY(status);
            least_s = fmin(least_s, ob_now_s() - start_s);
            records_change(&expected, 1, r->work);
        }
        if (isfinite(least_s))
            printf("%s %g\n", ob_backend_name(backend), least_s);
    }
    return check_records(r, words, expected);
}

static ob_status time_for_each(char **sizes) {
    const records r = {strtoll(sizes[0], NULL, 10), strtoll(sizes[1], NULL, 10) / (int)sizeof(uint32_t),
                       strtoll(sizes[2], NULL, 10), strtoll(sizes[3], NULL, 10)};
    if (r.count < 1 || r.fields < 1 || r.fields > r.pitch || r.fields > INT32_MAX || r.work < 0)
        return ob_fail(OB_BAD_INPUT, "there must be a record, with room for its fields of 4 bytes each");
    const size_t bytes = ob_size_mul(ob_size_mul((size_t)r.count, (size_t)r.pitch), sizeof(uint32_t));
    void *words = NULL;
    OB_TRY(ob_host_allocate(bytes, "the records", &words));
    memset(words, 0, bytes);
    const ob_status status = time_backends(&r, words);
    free(words);
    return status;
}

static ob_status read_once(const char *reader, const char *path) {
    if (strcmp(reader, "array") == 0) {
        ob_array array;
        OB_TRY(ob_array_read(path, OB_FLOAT32, &array));
        free(array.values);
    } else if (strcmp(reader, "volume") == 0) {
        ob_volume volume;
        OB_TRY(ob_volume_read(path, OB_NO_FRAME, &volume));
        free(volume.values);
    } else if (strcmp(reader, "graph") == 0) {
        ob_graph graph;
        OB_TRY(ob_graph_read(path, &graph));
        ob_graph_free(&graph);
    } else {
        return ob_fail(OB_BAD_INPUT, "the readers are array, volume and graph, not '%s'", reader);
    }
    return OB_OK;
}

static ob_status time_reader(const char *reader, const char *path) {
    double least_s = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start_s = ob_now_s();
        OB_TRY(read_once(reader, path));
        least_s = fmin(least_s, ob_now_s() - start_s);
    }
    printf("%g\n", least_s);
    return OB_OK;
}

int main(int argc, char **argv) {
    ob_status status = OB_OK;
    if (argc == 6 && strcmp(argv[1], "for_each") == 0)
        status = time_for_each(argv + 2);
    else if (argc == 3)
        status = time_reader(argv[1], argv[2]);
    else
        status = ob_fail(OB_BAD_INPUT, "give for_each COUNT BYTES FIELDS WORK, or a reader and a file");
    if (status != OB_OK)
        ob_note("%s", ob_message());
    return status != OB_OK;
}
