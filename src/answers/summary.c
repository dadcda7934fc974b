#include "answers/summary.h"

#include "answers/causes.h"

#include <math.h>

// Added to the error of a case that was disturbed in most of its rounds, which may then agree and all be off.
static const double disturbed_error = 0.15;

static ob_noise_class class_of(const ob_candidate *c) {
    if (c->device == OB_ON_GPU)
        return c->copy == OB_NO_COPY ? OB_RESIDENT_GPU : OB_COPYING_GPU;
    return c->device == OB_ON_CPU && c->threads == 1 ? OB_ONE_THREAD : OB_MANY_THREADS;
}

ob_noise ob_find_noise(const ob_study *study, const char *workload) {
    double *changes[OB_NOISE_CLASSES] = {NULL};
    OB_EACH(contest, study->contests) {
        const ob_case *cases = ob_same((*contest)->point.workload, workload) ? (*contest)->cases : NULL;
        OB_EACH(c, cases) {
            for (int i = 1; i < ob_case_rounds(c); i++)
                arrput(changes[class_of(&c->candidate)],
                       fabs(log(c->rounds[i].time_s / c->rounds[i - 1].time_s)));
        }
    }
    ob_noise noise;
    for (int i = 0; i < OB_NOISE_CLASSES; i++) {
        noise.usual[i] = ob_usual_noise(changes[i], arrlenu(changes[i]));
        arrfree(changes[i]);
    }
    return noise;
}

double ob_noise_of(const ob_noise *noise, const ob_case *c) {
    return noise->usual[class_of(&c->candidate)];
}

size_t ob_round_times(const ob_case *c, double times_s[OB_MAX_ROUNDS]) {
    size_t count = 0;
    for (; count < arrlenu(c->rounds) && count < OB_MAX_ROUNDS; count++)
        times_s[count] = c->rounds[count].time_s;
    return count;
}

// The median withstands fewer than half.
static unsigned flags_of_half(const ob_case *c) {
    unsigned flags = 0;
    for (unsigned flag = 1; flag <= OB_DISTURBED; flag *= 2) {
        int count = 0;
        OB_EACH(round, c->rounds) {
            count += (round->flags & flag) != 0;
        }
        flags |= 2 * count >= ob_case_rounds(c) ? flag : 0;
    }
    return flags;
}

ob_summary ob_summarise(const ob_case *c, const ob_noise *noise, const ob_machine *machine) {
    double times_s[OB_MAX_ROUNDS];
    const size_t count = ob_round_times(c, times_s);
    ob_median median = ob_median_of_rounds(times_s, count, ob_noise_of(noise, c));
    const unsigned flags = flags_of_half(c);
    median.error = hypot(median.error, flags ? disturbed_error : 0);
    if (count == 1)
        median.error = hypot(median.error, c->spread);
    return (ob_summary){ob_interval_of(median), flags | (ob_fits_in_cache(c, machine) ? OB_IN_CACHE : 0),
                        ob_find_cause(c, median.value, machine)};
}
