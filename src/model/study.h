// A study: all that one run measured, or several that were merged. The result file holds one.
#ifndef OB_MODEL_STUDY_H
#define OB_MODEL_STUDY_H

#include "model/axes.h"
#include "model/containers.h"
#include "model/gpu_model.h"
#include "model/listing.h"
#include "model/selection.h"
#include "model/threshold.h"

enum { OB_MAX_SHARDS = 1024 };

// Part `number`, from 1, of `count`; both 0 for a whole run.
typedef struct ob_shard {
    int number, count;
} ob_shard;

// The seconds that a workload's own points took, and its search.
typedef struct ob_spent {
    const char *workload;
    double points_s, search_s;
} ob_spent;

// A run that went into a merged study.
typedef struct ob_part {
    ob_shard shard;
    bool finished;
    const char *stored; // its own part of the context, as JSON
} ob_part;

// What an hour of each machine costs, in any currency; both 0 where the user gave none.
typedef struct ob_price {
    double cpu, gpu;
} ob_price;

static inline bool ob_is_price(ob_price price) {
    return price.cpu >= 1e-9 && price.cpu <= 1e9 && price.gpu >= 1e-9 && price.gpu <= 1e9;
}

typedef struct ob_context {
    ob_machine machine;
    const char *executable, *command, *label;
    ob_selection selection;
    int64_t seed;
    int threads;
    ob_wait wait;
    ob_pair *environment;       // the OpenMP runtimes' settings; a list, like the others here
    const char **input_digests; // which tell whether a resumed run has the same input
    double startup_s;           // from starting a worker until its devices were open
    ob_shard shard;
    ob_axes *axes;
    ob_listing *functions;
    ob_spent *spent;
    bool finished;
    ob_part *parts; // in a study that was read, the run itself unless it is a merged one
    int *missing_shards;
    const char *gpu_from; // the label of the run whose GPU cases were set against this one's CPU
    ob_price price;
    ob_gpu_model gpu_model; // for estimates, instead of the program's own; not kept in the file

    // As JSON: Google Benchmark's keys in a new study, and the whole context in one that was read. The codec
    // writes the fields above over it as far as `source` says that they can have changed.
    const char *stored;
    enum { OB_FROM_FILE, OB_FROM_MERGE, OB_FROM_RESUMED_RUN, OB_FROM_NEW_RUN } source;
} ob_context;

typedef struct ob_study {
    ob_context context;
    ob_contest **contests; // a list, in the order of their first measurement
    ob_index *by_key;
    ob_drawing *drawings;
    const char **peers; // as JSON, since only the report reads them
} ob_study;

// NULL if it has none.
ob_contest *ob_find_contest(const ob_study *study, const ob_parameter_point *point, ob_scenario scenario);

// The same, but it is added if it is missing. A contest stays where it is until the study is freed.
ob_contest *ob_open_contest(ob_study *study, const ob_parameter_point *point, ob_scenario scenario);

// A workload's axes as its run recorded them; NULL if it didn't, and this program doesn't know the workload.
const ob_axes *ob_axes_of(const ob_study *study, const char *workload);

// Records the axes of a workload that this program knows, unless the study has them.
void ob_note_axes(ob_study *study, const char *workload);

// NULL unless the workload is a C function.
const ob_listing *ob_listing_of(const ob_study *study, const char *workload);

// It is added if it is missing.
ob_spent *ob_spent_on(ob_study *study, const char *workload);

ob_drawing *ob_find_drawing(const ob_study *study, const char *workload);

// What differs between two runs' machines: "CPU", "GPU", "number of threads", or NULL.
const char *ob_unlike_machines(const ob_context *a, const ob_context *b);

void ob_context_free(ob_context *context);

// Also fine on a zeroed or freed one.
void ob_study_free(ob_study *study);

#endif
