// From the analysed tree to source text.
#ifndef OB_TRANSLATE_EMIT_H
#define OB_TRANSLATE_EMIT_H

#include "translate/tree.h"

typedef enum ob_form {
    OB_AS_CPU_VARIANT, // stages on the host's own memory
    OB_AS_GPU_VARIANT, // one text for omp-target and cuda
    OB_AS_PROBE,       // see function/interface/probe.h
    OB_AS_WATCH,       // a probe that reports every access to memory
} ob_form;

// The function and its helpers, with an ob_entry_point.
const char *ob_emit_code(const ob_program *program, ob_form form);

// Its ob_description.
const char *ob_emit_description(const ob_program *program);

// What to append to a source of the user's, untouched, to give it the ob_entry_point `entry`. That calls
// `callee` with the parameters of the program's function. For a .cu file it is C++.
const char *ob_emit_entry(const ob_program *program, const char *entry, const char *callee, bool returns,
                          bool as_cuda);

// As a string literal.
const char *ob_quoted(const char *text);

#endif
