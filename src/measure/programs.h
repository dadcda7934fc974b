// Where this program and its own files are.
#ifndef OB_MEASURE_PROGRAMS_H
#define OB_MEASURE_PROGRAMS_H

#include "host/text.h"

// The command's file, whether this process is the command or its worker.
ob_status ob_own_program(ob_text *path);

// The folder with the templates, the CMake package and the report generator: an installed copy's, or else the
// source that this program was built from.
ob_status ob_share_folder(ob_text *path);

#endif
