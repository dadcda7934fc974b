// What commands print for --json, on standard output.
#ifndef OB_CODEC_PRINTED_H
#define OB_CODEC_PRINTED_H

#include "model/advice.h"
#include "model/answer.h"
#include "model/machine.h"

void ob_print_advice_json(const ob_advice *advice);
void ob_print_answers_json(const ob_conclusions *conclusions);

// Both arguments after the machine are lists.
void ob_print_list_json(const ob_machine *machine, const ob_workload **workloads,
                        const ob_variant_info *variants);

#endif
