// The CPU's inner loops.
#include "common.h"

#include <string.h>

// Eight vectors of words at once hide the multiplier's latency.
enum { BATCH = 128, LINE = 16, AHEAD = 1024, RECORDS_AHEAD = 32 };

// `room` is a constant, so the words stay in vector registers through all their rounds.
OB_INLINE void change_padded(uint32_t *words, int count, int room, int64_t work) {
    uint32_t padded[BATCH];
    memset(padded, 0, (size_t)room * sizeof *words);
    memcpy(padded, words, (size_t)count * sizeof *words);
    records_change(padded, room, work);
    memcpy(words, padded, (size_t)count * sizeof *words);
}

// Less than a batch. A few words, or a few rounds, don't repay the padding.
OB_INLINE void change_rest(uint32_t *words, int count, int64_t work) {
    if (count < 4 || work < 4)
        records_change(words, count, work);
    else if (count <= BATCH / 2)
        change_padded(words, count, BATCH / 2, work);
    else
        change_padded(words, count, BATCH, work);
}

OB_VECTORISED static void change_run(uint32_t *words, int64_t count, int64_t work) {
    int64_t i = 0;
    for (; i + BATCH <= count; i += BATCH) {
        // The hardware's prefetcher stops at each page's end.
        for (int64_t line = i + AHEAD; line < ob_min(i + AHEAD + BATCH, count); line += LINE)
            __builtin_prefetch(words + line, 1, 2);
        records_change(words + i, BATCH, work);
    }
    change_rest(words + i, (int)(count - i), work);
}

// Words that lie apart are gathered into a batch first, or each would wait for its own rounds.
static void change_scattered(const records *r, uint32_t *words, ob_range mine) {
    int64_t record = (int64_t)mine.begin / r->fields, field = (int64_t)mine.begin % r->fields;
    for (int64_t left = (int64_t)(mine.end - mine.begin); left > 0; left -= BATCH) {
        const int64_t count = ob_min(left, BATCH);
        uint32_t batch[BATCH], *places[BATCH];
        for (int64_t i = 0; i < count; i++) {
            places[i] = &words[record * r->pitch + field];
            batch[i] = *places[i];
            __builtin_prefetch(&words[ob_min(record + RECORDS_AHEAD, r->count - 1) * r->pitch + field], 1, 2);
            if (++field == r->fields)
                field = 0, record++;
        }
        change_run(batch, count, r->work);
        for (int64_t i = 0; i < count; i++)
            *places[i] = batch[i];
    }
}

void records_plain_share(const records *r, uint32_t *words, int thread, int threads) {
    const ob_range mine = ob_share((size_t)records_touched(r), thread, threads);
    const int64_t begin = (int64_t)mine.begin, end = (int64_t)mine.end, pitch = r->pitch;
    if (r->fields == pitch) {
        change_run(words + begin, end - begin, r->work);
    } else if (r->fields == 1 && r->work == 0) {
        for (int64_t record = begin; record < end; record++) {
            __builtin_prefetch(words + ob_min(record + RECORDS_AHEAD, end - 1) * pitch, 1, 2);
            records_change(words + record * pitch, 1, 0);
        }
    } else if (r->fields < (r->work ? BATCH : LINE)) {
        change_scattered(r, words, mine);
    } else {
        for (int64_t i = begin, count = 0; i < end; i += count) {
            count = ob_min(r->fields - i % r->fields, end - i);
            change_run(words + i / r->fields * pitch + i % r->fields, count, r->work);
        }
    }
}
