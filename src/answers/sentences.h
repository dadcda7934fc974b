// A workload's answer in plain words.
#ifndef OB_ANSWERS_SENTENCES_H
#define OB_ANSWERS_SENTENCES_H

#include "answers/payoff.h"
#include "model/answer.h"

// What an answer's figures were taken from.
typedef struct ob_evidence {
    ob_judged focus;
    const ob_case *today, *cpu, *gpu; // the first and the last may be NULL
    ob_payoff payoff, saving;         // in time and in money; zero without a GPU case, or without a price
} ob_evidence;

// A new list, whose first is the verdict.
ob_sentence *ob_list_sentences(const ob_study *study, const ob_evidence *evidence,
                               const ob_workload_answer *answer);

#endif
