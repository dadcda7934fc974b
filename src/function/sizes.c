// The sizes at which a function is checked and timed. They go by the iterations that it is counted to make at
// small sizes, which unlike its time are the same on every machine. The search then cuts the ladder short by
// the times that it measures.
#include "function/evaluation.h"
#include "model/problem.h"

#include <inttypes.h>
#include <math.h>

// Counts of iterations, and of the elements of the largest array.
static const double smallest_work = 1e3, awkward_work = 1e5, counted_work = 2e5, quick_work = 1e7,
                    full_work = 2e8;
static const double quick_elements = 1e6, full_elements = 1.6e7, most_elements = 1e10;

static bool is_scaled(const ob_function *f, int argument) {
    return ob_is_size_argument(f, argument) && !f->given[argument];
}

// With every scaled size at `side`.
static ob_scope scope_at(const ob_function *f, int64_t side, int64_t *values) {
    for (int i = 0; i < f->description->argument_count; i++)
        if (is_scaled(f, i) || !f->given[i] || ob_parse_count("", f->given[i], &values[i]) != OB_OK)
            values[i] = is_scaled(f, i) ? side : 1;
    return (ob_scope){f->integers, values, f->description->argument_count};
}

static double elements_at(const ob_function *f, int64_t side) {
    int64_t values[OB_FUNCTION_PARAMETERS], extent = 0;
    const ob_scope scope = scope_at(f, side, values);
    double most = 0;
    for (int i = 0; i < scope.count; i++) {
        double elements = 1;
        for (int d = 0; d < f->description->arguments[i].rank && ob_extent_of(f, i, d); d++) {
            const ob_status status = ob_evaluate(ob_extent_of(f, i, d), &scope, &extent);
            elements *= status == OB_OK ? (double)extent : status == OB_TOO_BIG ? INFINITY : 0;
        }
        most = fmax(most, elements);
    }
    return most;
}

static bool is_allowed(const ob_function *f, int64_t side) {
    int64_t values[OB_FUNCTION_PARAMETERS], holds = 0;
    const ob_scope scope = scope_at(f, side, values);
    OB_EACH(requirement, f->requirements) {
        if (ob_evaluate(*requirement, &scope, &holds) != OB_OK || !holds)
            return false;
    }
    return true;
}

// Powers of two make a CPU's caches collide, so one is taken only where --require asks for it. Failing that,
// the next size that it allows.
static int64_t allowed_near(const ob_function *f, int64_t side) {
    enum { TRIES = 1024 };
    const int64_t power = (int64_t)exp2(round(log2((double)side)));
    if (!is_allowed(f, side) && is_allowed(f, power))
        return power;
    for (int64_t next = side; next < side + TRIES; next++)
        if (is_allowed(f, next))
            return next;
    return side;
}

static double work_at(const ob_function *f, int64_t side) {
    return fmax(f->counted.work * pow((double)side / f->counted.side, f->counted.growth),
                elements_at(f, side));
}

// Sizes go 5, 7, 10, 14, 20... of which the ladder keeps those with about four times the work of the last.
static void lay_out_ladder(ob_function *f) {
    int64_t *ladder = f->workload.search.sizes;
    int count = 0;
    memset(ladder, 0, sizeof f->workload.search.sizes);
    double last_work = smallest_work / 3;
    for (int rung = 0; count < OB_MAX_SIZES && rung < 80; rung++) {
        const int64_t side = allowed_near(f, (int64_t)(rung % 2 ? 7 : 5) << rung / 2);
        if (elements_at(f, side) > most_elements && count)
            break;
        if (work_at(f, side) < 2.5 * last_work && rung < 79)
            continue;
        ladder[count++] = side;
        last_work = work_at(f, side);
    }
}

// The largest rung within both limits, or else the first.
static int64_t side_for(const ob_function *f, double work, double elements) {
    const int64_t *ladder = f->workload.search.sizes;
    int rung = 0;
    while (rung + 1 < OB_MAX_SIZES && ladder[rung + 1] && work_at(f, ladder[rung + 1]) <= work &&
           elements_at(f, ladder[rung + 1]) <= elements)
        rung++;
    return ladder[rung];
}

static int64_t prime_from(int64_t number) {
    for (int64_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return prime_from(number + 1);
    return number;
}

typedef enum spread { EQUAL, RISING, FALLING, FIRST_EMPTY } spread;

// Unequal sizes are successive primes from `side` on.
static ob_point point_at(const ob_function *f, int64_t side, spread how, int steps) {
    ob_text settings = ob_format("steps=%d", steps);
    const int count = f->description->argument_count;
    bool first = true;
    for (int k = 0; k < count; k++) {
        const int i = how == FALLING ? count - 1 - k : k;
        if (!is_scaled(f, i))
            continue;
        side = how == EQUAL ? side : prime_from(side + !first);
        ob_append(&settings, " ", "%s=%" PRId64, f->names[i], how == FIRST_EMPTY && first ? 0 : side);
        first = false;
    }
    return (ob_point){ob_intern(settings.s), f->steps < 0 ? OB_ALL_SCENARIOS : OB_RESIDENT | OB_ROUND_TRIP};
}

void ob_choose_sizes(ob_function *f) {
    bool scales = false;
    for (int i = 0; i < f->description->argument_count; i++)
        scales |= is_scaled(f, i);
    if (scales)
        lay_out_ladder(f);
    const int64_t middling = side_for(f, awkward_work, awkward_work);
    const int many = f->steps < 0 ? OB_AWKWARD_CALLS : 5;
    // A function that can't take the smallest sizes may hang on them, so a real fault should be found first.
    const ob_point awkward[] = {
        point_at(f, 7, RISING, 1),
        point_at(f, 11, FALLING, f->steps < 0 ? 1 : 2),
        point_at(f, middling, RISING, f->steps < 0 ? 1 : 3),
        point_at(f, middling + 1, FALLING, 1),
        point_at(f, allowed_near(f, 32), EQUAL, many),
        point_at(f, 2, RISING, 1),
        point_at(f, 1, EQUAL, 1),
        point_at(f, 5, FIRST_EMPTY, 1),
        point_at(f, 0, EQUAL, 1),
    };
    _Static_assert(sizeof awkward <= sizeof f->awkward - sizeof *awkward,
                   "the list ends with an empty entry");
    memcpy(f->awkward, awkward, sizeof awkward);
    f->quick[0] = f->full[0] = point_at(f, side_for(f, quick_work, quick_elements), EQUAL, 1);
    f->full[1] = point_at(f, side_for(f, full_work, full_elements), EQUAL, 1);
}

// 0 if the function can't be run at that size, and infinite if it takes long. What is wrong with it is found
// again later, and explained.
static double count_iterations(ob_function *f, int64_t side) {
    ob_params params;
    ob_problem problem = {0};
    ob_evaluation probe = {"probe", .settings.reversed = OB_NO_LOOP, .limit_s = 2};
    ob_status status = ob_params_parse(&f->workload, point_at(f, side, EQUAL, 1).settings, &params);
    if (status == OB_OK)
        status = ob_problem_plan(&problem, &f->workload, &params, (ob_paths){0}, false);
    if (status == OB_OK)
        status = ob_problem_fill(&problem, 1);
    if (status == OB_OK)
        status = ob_run_evaluations(problem.state, problem.input, 1, &probe, 1);
    const double iterations = probe.timed_out || (status == OB_BAD_INPUT && problem.input[0]) ? INFINITY
                              : status == OB_OK && probe.findings->finished
                                  ? (double)probe.findings->probe.iterations + 1
                                  : 0;
    ob_release_evaluation(&probe);
    ob_problem_close(&problem);
    return iterations;
}

void ob_fit_sizes(ob_function *f) {
    enum { MOST_DOUBLINGS = 24, STEEPEST = 6 };
    int counted = 0;
    for (int doubling = 0; *f->workload.search.sizes && doubling < MOST_DOUBLINGS; doubling++) {
        const int64_t side = allowed_near(f, INT64_C(5) << doubling);
        const double work = count_iterations(f, side), last_work = f->counted.work,
                     last_side = f->counted.side;
        if (work > 0) {
            f->counted.side = (double)side;
            f->counted.work = fmin(work, full_work);
        }
        if (work > 0 && counted++ && (double)side > last_side)
            f->counted.growth =
                fmin(fmax(log(work / last_work) / log((double)side / last_side), 1), STEEPEST);
        if (isinf(work) || (counted > 1 && work > counted_work) ||
            (doubling > 0 && elements_at(f, side) > counted_work))
            break;
    }
    ob_choose_sizes(f);
    for (ob_param *param = f->params; param->name; param++)
        if (param->from_input)
            param->initial = ob_intern(ob_format("%" PRId64, side_for(f, quick_work, quick_elements)).s);
}
