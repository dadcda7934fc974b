// Colours a graph with cuSPARSE's csrcolor, for tasks.py. Each function returns a cusparseStatus_t.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

static cusparseHandle_t handle;
static cusparseMatDescr_t matrix;
static cusparseColorInfo_t info;

// What this makes lasts as long as the peer's process.
extern "C" int start() {
    cusparseStatus_t status = cusparseCreate(&handle);
    if (status == CUSPARSE_STATUS_SUCCESS)
        status = cusparseCreateMatDescr(&matrix);
    return status == CUSPARSE_STATUS_SUCCESS ? cusparseCreateColorInfo(&info) : status;
}

// The graph is a symmetric matrix in compressed rows.
extern "C" int colour(size_t nodes, size_t entries, const int *starts, const int *columns,
                      const float *values, int *colours) {
    const float every_node = 1;
    int count = 0;
    return cusparseScsrcolor(handle, (int)nodes, (int)entries, matrix, values, starts, columns, &every_node,
                             &count, colours, nullptr, info);
}
