#include "model/machine.h"

#include "model/containers.h"

#include <math.h>

const char *ob_pair_text(const ob_pair *pairs, const char *name) {
    OB_EACH(pair, pairs) {
        if (ob_same(pair->name, name))
            return pair->text;
    }
    return NULL;
}

void ob_set_pair(ob_pair **pairs, const char *name, const char *text) {
    const ob_pair given = {ob_intern(name), ob_intern(text)};
    OB_EACH(pair, *pairs) {
        if (ob_same(pair->name, name)) {
            *pair = given;
            return;
        }
    }
    arrput(*pairs, given);
}

bool ob_pairs_equal(const ob_pair *a, const ob_pair *b) {
    OB_EACH(pair, a) {
        if (!ob_same(pair->text, ob_pair_text(b, pair->name)))
            return false;
    }
    return arrlen(a) == arrlen(b);
}

ob_place ob_device_of(const ob_backend_info *backend) {
    for (ob_place place = OB_ON_CPU; ob_place_names[place]; place++)
        if (ob_same(ob_place_names[place], backend->device_name))
            return place;
    return OB_ON_CPU;
}

const ob_backend_info *ob_find_backend(const ob_machine *machine, const char *name) {
    OB_EACH(backend, machine->backends) {
        if (ob_same(backend->name, name))
            return backend;
    }
    return NULL;
}

static bool differs_only_in_size(const ob_ceiling *a, const ob_ceiling *b) {
    return a->kind == b->kind && a->threads == b->threads && ob_same(a->owner, b->owner);
}

ob_ceiling *ob_find_ceiling(const ob_machine *machine, const ob_ceiling *wanted) {
    OB_EACH(ceiling, machine->ceilings) {
        if (ceiling->bytes == wanted->bytes && differs_only_in_size(ceiling, wanted))
            return ceiling;
    }
    return NULL;
}

double ob_ceiling_at_largest(const ob_machine *machine, ob_ceiling_kind kind, const char *owner,
                             int threads) {
    const ob_ceiling wanted = {kind, owner, threads}, *largest = NULL;
    OB_EACH(ceiling, machine->ceilings) {
        if (differs_only_in_size(ceiling, &wanted) &&
            (!largest || ceiling->bytes == 0 || (largest->bytes > 0 && ceiling->bytes > largest->bytes)))
            largest = ceiling;
    }
    return largest ? largest->value : 0;
}

double ob_best_bandwidth(const ob_machine *machine, const char *owner, int threads) {
    double best = 0;
    for (ob_ceiling_kind kind = OB_READ_BANDWIDTH; kind <= OB_UPDATE_BANDWIDTH; kind++)
        best = fmax(best, ob_ceiling_at_largest(machine, kind, owner, threads));
    return best;
}

void ob_record_ceiling(ob_machine *machine, ob_ceiling measured) {
    ob_ceiling *earlier = ob_find_ceiling(machine, &measured);
    measured.tries = 1;
    if (!earlier) {
        arrput(machine->ceilings, measured);
        return;
    }
    if (measured.value > 0)
        earlier->value = (ob_ceiling_is_time(measured.kind) ? fmin : fmax)(earlier->value, measured.value);
    earlier->tries++;
}

bool ob_cpus_equal(const ob_cpu_info *a, const ob_cpu_info *b) {
    return ob_same(a->name, b->name) && a->cores == b->cores && a->allowed_threads == b->allowed_threads &&
           a->cache_bytes == b->cache_bytes;
}

bool ob_gpus_equal(const ob_gpu_info *a, const ob_gpu_info *b) {
    return ob_same(a->name, b->name) && a->capability == b->capability &&
           a->multiprocessors == b->multiprocessors && a->memory_bytes == b->memory_bytes &&
           a->cache_bytes == b->cache_bytes && ob_same(a->driver, b->driver) && ob_same(a->link, b->link);
}

bool ob_builds_equal(const ob_machine *a, const ob_machine *b) {
    return ob_same(a->commit, b->commit) && ob_pairs_equal(a->compilers, b->compilers) &&
           ob_pairs_equal(a->flags, b->flags);
}

void ob_machine_free(ob_machine *machine) {
    arrfree(machine->compilers);
    arrfree(machine->flags);
    arrfree(machine->backends);
    arrfree(machine->ceilings);
}
