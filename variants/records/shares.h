// One thread's share of a step on the CPU. Threads share out the touched words, not the records, so that a
// few huge records keep them all busy. No step needs another thread's words, so none waits between steps.
#ifndef RECORDS_SHARES_H
#define RECORDS_SHARES_H

#include "common.h"

void records_plain_share(const records *r, uint32_t *words, int thread, int threads);
void records_callback_share(const records *r, uint32_t *words, int thread, int threads);
void records_convert_share(const ob_run *run, bool back, int thread, int threads);

#endif
