#include "driver.h"

#include "chunks.h"

typedef struct driver {
    tasks_cpu host; // generates and applies in `every-step`
    tasks_strategy strategy;
    tasks_launcher *phase, *recolour;
    tasks_memory memory;
    tasks_tally *tally;
} driver;

ob_status tasks_driver_prepare(ob_run *run, tasks_strategy strategy, tasks_launcher *phase,
                               tasks_launcher *recolour) {
    const bool hosted = run->scenario == OB_EVERY_STEP;
    if (hosted && strategy == TASKS_LOCKED)
        return ob_fail(OB_SKIPPED, "it has no apply phase for the host to do");
    OB_TRY(tasks_allocate_state(run, sizeof(driver)));
    driver *d = run->state;
    d->strategy = d->host.strategy = strategy;
    d->phase = phase;
    d->recolour = recolour;
    d->host.work = strategy == TASKS_BINNED ? tasks_binned_work : tasks_linked_work;
    OB_TRY(tasks_allocate(run, strategy, &d->memory));
    OB_TRY(ob_scratch(run, sizeof *d->tally, (void **)&d->tally));
    if (!hosted)
        return OB_OK;
    const size_t bytes = (size_t)((const tasks_problem *)run->problem)->nodes * sizeof(tasks_task);
    d->host.nodes = tasks_nodes_in(run->host[TASKS_GRAPH]);
    OB_TRY(ob_host_scratch(run, bytes, (void **)&d->host.memory.tasks));
    return ob_host_scratch(run, bytes, (void **)&d->host.memory.next);
}

static ob_status launch(ob_run *run, tasks_launcher *launcher, tasks_solver s) {
    const driver *d = run->state;
    return launcher(run, (tasks_launch){s, tasks_nodes_in(run->buffers[TASKS_GRAPH]),
                                        run->buffers[TASKS_COLOURS], d->tally});
}

// Each round the host learns how many tasks there are, and nothing else.
static ob_status solve_on_device(ob_run *run, const driver *d) {
    tasks_solver s = tasks_begin(run->problem, d->strategy, d->memory.tasks, d->memory.next);
    while (s.phase != TASKS_DONE) {
        tasks_tally tally = {0};
        if (s.phase == TASKS_START || s.phase == TASKS_BIN ||
            (s.phase == TASKS_RUN && d->strategy != TASKS_BINNED))
            OB_TRY(ob_upload(run, d->tally, &tally, sizeof tally));
        OB_TRY(launch(run, d->phase, s));
        if (tasks_generates(s.phase))
            OB_TRY(ob_download(run, &tally, d->tally, sizeof tally));
        tasks_advance(&s, &tally);
    }
    tasks_book(run, &s);
    return OB_OK;
}

static void post_results(void *state, int thread, int threads) {
    const tasks_cpu *host = state;
    const ob_range mine = ob_share(host->s.items, thread, threads);
    for (const tasks_task *task = host->s.tasks + mine.begin; task < host->s.tasks + mine.end; task++)
        host->nodes[task->node].proposal = task->colour;
}

static void take_chunks(void *host, int thread, int threads) {
    (void)thread, (void)threads;
    tasks_cpu_take_chunks(host);
}

// The host keeps its own graph and the device only runs tasks: tasks in, results out, and then the results
// that were applied in again, so that the two graphs stay alike.
static ob_status solve_from_host(ob_run *run, driver *d) {
    tasks_cpu *host = &d->host;
    for (tasks_cpu_begin(run, host); host->s.phase != TASKS_DONE; tasks_cpu_advance(host)) {
        tasks_solver s = host->s;
        s.tasks = d->memory.tasks;
        const size_t bytes = s.items * sizeof(tasks_task);
        if (s.phase == TASKS_START || s.phase == TASKS_FINISH)
            OB_TRY(launch(run, d->phase, s));
        if (s.phase == TASKS_RUN) {
            OB_TRY(ob_upload(run, s.tasks, host->s.tasks, bytes));
            OB_TRY(launch(run, d->phase, s));
            OB_TRY(ob_download(run, host->s.tasks, s.tasks, bytes));
            ob_pool_run(post_results, host);
        } else if (s.phase != TASKS_FINISH) {
            ob_pool_run(take_chunks, host);
        }
        if (s.phase == TASKS_APPLY) {
            OB_TRY(ob_upload(run, s.tasks, host->s.tasks, bytes));
            OB_TRY(launch(run, d->recolour, s));
        }
    }
    tasks_book(run, &host->s);
    return OB_OK;
}

ob_status tasks_driver_solve(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        OB_TRY(run->scenario == OB_EVERY_STEP ? solve_from_host(run, run->state)
                                              : solve_on_device(run, run->state));
    return OB_OK;
}
