#include "board.h"

ob_status tasks_board_prepare(ob_run *run) {
    const tasks_problem *p = run->problem;
    if (run->scenario == OB_EVERY_STEP)
        return ob_fail(OB_SKIPPED, "its whole loop is on the device, so the host has no part in a round");
    OB_TRY(tasks_allocate_state(run, sizeof(tasks_flat)));
    tasks_flat *f = run->state;
    f->teams = (uint32_t)ob_min(run->multiprocessors * TASKS_FLAT_TEAMS_EACH, ob_pieces(p->nodes, 8));
    OB_TRY(tasks_allocate(run, TASKS_FLAT, &f->memory));
    return ob_scratch(run, sizeof *f->board, (void **)&f->board);
}

ob_status tasks_board_open(ob_run *run) {
    const tasks_flat *f = run->state;
    tasks_board board = {tasks_begin(run->problem, TASKS_FLAT, f->memory.tasks, f->memory.next), f->teams};
    board.end_ticket = tasks_board_cut(&board);
    return ob_upload(run, f->board, &board, sizeof board);
}

ob_status tasks_board_close(ob_run *run) {
    const tasks_flat *f = run->state;
    tasks_solver s;
    OB_TRY(ob_download(run, &s, &f->board->s, sizeof s));
    run->launches++;
    tasks_book(run, &s);
    return OB_OK;
}
