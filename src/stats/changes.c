#include "stats/changes.h"

#include <math.h>
#include <stdlib.h>

// The chance of a false alarm, for all the cases together, and again for all the groups.
static const double alarm_chance = 0.02;

// Rounds of an undisturbed case lie closer together than this.
static const double erratic_factor = 1.4;

// Times have heavier tails than a normal distribution; about those of Student's with these degrees of
// freedom.
enum { FREEDOM = 10 };

// The median of a group is steadier than one case, so noise excuses less of it: up to the geometric mean of
// the usual threshold and a doubled time, which tells those two apart best.
static const double largest_group_excuse = 1.48;

static double limit_for(double bar, double allowance, double largest_excuse) {
    return fmax(bar, fmin(bar + allowance, log(largest_excuse)));
}

// `members` are the places of one group's changes, and `room` has as many doubles.
static void judge_group(ob_change *changes, const size_t *members, size_t count, double bar, double factor,
                        double *room) {
    const double n = (double)count;
    double squares = 0, drift = 0;
    for (size_t i = 0; i < count; i++) {
        const ob_change *c = &changes[members[i]];
        room[i] = c->by;
        squares += c->error * c->error / n;
        drift = fmax(drift, c->drift);
    }
    const double by = ob_quantile(room, count, 0.5);
    const double limit =
        limit_for(bar, factor * hypot(1.25 * sqrt(squares / n), drift), largest_group_excuse);
    for (size_t i = 0; i < count; i++) {
        ob_change *c = &changes[members[i]];
        c->limit = fmin(c->limit, limit);
        c->counts |= fabs(by) > limit && fabs(c->by) > bar && c->by * by > 0;
    }
}

bool ob_judge_changes(ob_change *changes, size_t count, double threshold) {
    const double bar = log1p(threshold),
                 factor = ob_student_quantile(alarm_chance / fmax((double)count, 1), FREEDOM);
    size_t groups = 0;
    for (ob_change *c = changes; count && c < changes + count; c++) {
        c->limit = limit_for(bar, factor * hypot(c->error, c->drift), OB_LARGEST_EXCUSE);
        c->counts = fabs(c->by) > c->limit;
        c->erratic = c->fastest <= bar && c->by - c->fastest > log(erratic_factor);
        for (int i = 0; i < OB_GROUPINGS; i++)
            groups = c->groups[i] < groups ? groups : c->groups[i] + 1;
    }
    size_t *members = calloc(count + 1, sizeof *members);
    double *room = calloc(count + 1, sizeof *room);
    const bool has_room = members && room;
    for (size_t group = 0; has_room && group < groups; group++) {
        size_t found = 0;
        for (size_t i = 0; i < count; i++)
            if (changes[i].groups[0] == group || changes[i].groups[1] == group)
                members[found++] = i;
        if (found > 1)
            judge_group(changes, members, found, bar,
                        ob_student_quantile(alarm_chance / (double)groups, FREEDOM), room);
    }
    free(members);
    free(room);
    return has_room;
}
