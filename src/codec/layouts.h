// The tables that the result file and the worker's protocol share, and the parts of the result file.
#ifndef OB_CODEC_LAYOUTS_H
#define OB_CODEC_LAYOUTS_H

#include "codec/fields.h"
#include "model/answer.h"
#include "model/study.h"

extern const ob_layout ob_point_layout, ob_findings_layout, ob_drawing_layout;
extern const ob_layout ob_pair_layout, ob_machine_layout, ob_backend_layout, ob_ceiling_layout;

// answers.c
extern const ob_layout ob_answer_layout;

// context.c. The decoder's messages are as those of ob_decode.
json_t *ob_encode_context(const ob_context *context);
ob_status ob_decode_context(const json_t *object, ob_context *context);

// ceilings.c
json_t *ob_encode_ceilings(const ob_context *context);
ob_status ob_decode_ceilings(const json_t *object, ob_context *context);

// cases.c. The decoder adds the case, with the array of its rows, to the study.
json_t *ob_encode_case(const ob_contest *contest, const ob_case *c);
json_t *ob_encode_row(const ob_case *c, int round);
ob_status ob_decode_case(const json_t *object, const json_t *rows, ob_study *study);

// verdicts.c. The decoders add to the study, which has its cases.
json_t *ob_encode_verdict(const ob_contest *contest, const ob_verdict *verdict);
json_t *ob_encode_ratio(const ob_contest *contest, const ob_ratio *ratio);
json_t *ob_encode_break_even(const ob_break_even *break_even);
ob_status ob_decode_verdict(const json_t *object, ob_study *study);
ob_status ob_decode_ratio(const json_t *object, ob_study *study);

#endif
