#include "measure/contest.h"

#include "answers/verdicts.h"

#include <math.h>
#include <stdlib.h>

// Beside its leader, a side enters at most this many in a round: those that could be fastest.
enum { CHALLENGERS = 2 };

// A case that repeats an earlier run's, and seems this much slower, gets enough rounds for a median, so that
// `compare` isn't misled by one disturbance.
enum { ROUNDS_IF_SLOWER = 3 };
static const double slower_factor = 1.2;

typedef struct choice {
    const ob_contest *contest;
    bool *chosen; // for each case
} choice;

static void choose(const choice *k, const ob_case *c, int up_to) {
    k->chosen[c - k->contest->cases] |= ob_case_rounds(c) < up_to;
}

// Overtaking by less than the margin would change no answer.
static void choose_side(const choice *k, ob_lineup lineup, const ob_case *leader, int up_to) {
    choose(k, leader, up_to);
    const ob_case *entered[CHALLENGERS] = {NULL};
    OB_EACH(each, k->contest->cases) {
        const ob_case *c = each;
        if (c == leader || !ob_plays_for(c, lineup) ||
            OB_MARGIN * c->summary.time.low > leader->summary.time.value)
            continue;
        for (int i = 0; c && i < CHALLENGERS; i++) {
            const ob_case *held = entered[i];
            if (held && held->summary.time.low <= c->summary.time.low)
                continue;
            entered[i] = c;
            c = held;
        }
    }
    for (int i = 0; i < CHALLENGERS && entered[i]; i++)
        choose(k, entered[i], up_to);
}

// On a side that isn't ahead, a case whose one round was disturbed could overturn the verdict. The fastest
// such case has its turn first.
static void choose_doubtful(const choice *k, ob_lineup lineup, const ob_case *opponent) {
    const ob_case *best = NULL;
    OB_EACH(c, k->contest->cases) {
        if (ob_plays_for(c, lineup) && ob_case_rounds(c) == 1 &&
            ob_cautious_time(c).low < opponent->summary.time.value &&
            (!best || c->summary.time.value < best->summary.time.value))
            best = c;
    }
    if (best)
        choose(k, best, 2);
}

static void choose_for_verdict(const choice *k, ob_lineup gpu_lineup, ob_rules rules) {
    const ob_case *cpu = ob_leader(k->contest, OB_CPU_LINEUP), *gpu = ob_leader(k->contest, gpu_lineup);
    const ob_estimate speedup = cpu && gpu ? ob_speedup(cpu, gpu) : (ob_estimate){1, 1, 1};
    const ob_winner winner = ob_winner_of(speedup);
    const int up_to = winner != OB_TIE || ob_is_level(speedup) ? rules.least_leading : rules.most;
    if (cpu)
        choose_side(k, OB_CPU_LINEUP, cpu, up_to);
    if (gpu)
        choose_side(k, gpu_lineup, gpu, up_to);
    if (!cpu || !gpu || (winner == OB_TIE && ob_case_rounds(cpu) >= up_to && ob_case_rounds(gpu) >= up_to))
        return;
    if (winner != OB_CPU_WINS)
        choose_doubtful(k, OB_CPU_LINEUP, gpu);
    if (winner != OB_GPU_WINS)
        choose_doubtful(k, gpu_lineup, cpu);
}

// The first port's figure is given with the headline, so its two cases get a second round there.
static int least_rounds(const ob_contest *contest, const ob_case *c, ob_rules rules) {
    const bool headline = contest->scenario == OB_ROUND_TRIP && c->candidate.memory == OB_PAGEABLE_MEMORY &&
                          ob_leader(contest, (ob_lineup){OB_ON_GPU, OB_PAGEABLE_MEMORY});
    const int for_first_port = ob_is_first_port(c) && headline && rules.least_leading > 2 ? 2 : 1;
    const int for_compare =
        c->earlier_s > 0 && c->summary.time.value > slower_factor * c->earlier_s ? ROUNDS_IF_SLOWER : 1;
    return (int)fmax(rules.least, fmax(for_first_port, for_compare));
}

int *ob_choose_next_round(const ob_contest *contest, ob_rules rules) {
    const size_t count = arrlenu(contest->cases);
    const choice k = {contest, memset(ob_allocate(count + 1), 0, count + 1)};
    OB_EACH(c, contest->cases) {
        if (ob_case_timed(c))
            choose(&k, c, least_rounds(contest, c, rules));
    }
    for (ob_host_memory memory = 0; memory < OB_HOST_MEMORIES; memory++)
        choose_for_verdict(&k, (ob_lineup){OB_ON_GPU, memory}, rules);
    int *places = NULL;
    for (size_t i = 0; i < count; i++)
        if (k.chosen[i])
            arrput(places, (int)i);
    free(k.chosen);
    return places;
}
