// What every reader and writer needs of files and buffers.
#ifndef OFFBENCH_IO_FILE_H
#define OFFBENCH_IO_FILE_H

#include <offbench/file.h>

// OB_FAILED, with the cause that errno holds.
ob_status ob_file_write_error(const char *path);

#endif
