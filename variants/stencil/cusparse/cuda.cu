// A step as the product of a sparse matrix, with a row for each cell, and the grid as a vector.
// The matrix depends on no data, so building it is set-up. cuSPARSE is opened at run time: it is too big to
// ship, and the other variants shouldn't need it.
#include "common.h"

#include <offbench/cuda.cuh>

#include <cub/device/device_scan.cuh>
#include <cusparse.h>
#include <dlfcn.h>

#include <new>

namespace {

struct Library {
    decltype(&cusparseGetErrorString) error_text;
    decltype(&cusparseCreate) create;
    decltype(&cusparseDestroy) destroy;
    decltype(&cusparseCreateCsr) create_matrix;
    decltype(&cusparseDestroySpMat) destroy_matrix;
    decltype(&cusparseCreateDnVec) create_vector;
    decltype(&cusparseDestroyDnVec) destroy_vector;
    decltype(&cusparseDnVecSetValues) point_vector;
    decltype(&cusparseSpMV_bufferSize) workspace_bytes;
    decltype(&cusparseSpMV) multiply;
} sparse;

struct Product {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t from, to;
    void *workspace;
};

constexpr int team = 256;
// The default one flushes subnormal results to zero.
constexpr cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_CSR_ALG2;
constexpr float one = 1, zero = 0;

template <typename Function> bool find(void *library, const char *name, Function *function) {
    *function = reinterpret_cast<Function>(library ? dlsym(library, name) : nullptr);
    return *function != nullptr;
}

ob_status load_library() {
    static_assert(CUSPARSE_VER_MAJOR == 12, "the library's name below goes with its header");
    static void *const lib = dlopen("libcusparse.so.12", RTLD_NOW);
    if (find(lib, "cusparseGetErrorString", &sparse.error_text) &&
        find(lib, "cusparseCreate", &sparse.create) && find(lib, "cusparseDestroy", &sparse.destroy) &&
        find(lib, "cusparseCreateCsr", &sparse.create_matrix) &&
        find(lib, "cusparseDestroySpMat", &sparse.destroy_matrix) &&
        find(lib, "cusparseCreateDnVec", &sparse.create_vector) &&
        find(lib, "cusparseDestroyDnVec", &sparse.destroy_vector) &&
        find(lib, "cusparseDnVecSetValues", &sparse.point_vector) &&
        find(lib, "cusparseSpMV_bufferSize", &sparse.workspace_bytes) &&
        find(lib, "cusparseSpMV", &sparse.multiply))
        return OB_OK;
    return ob_fail(OB_SKIPPED, "can't open libcusparse.so.12; add its folder to LD_LIBRARY_PATH");
}

ob_status checked(cusparseStatus_t status) {
    return status == CUSPARSE_STATUS_SUCCESS ? OB_OK
                                             : ob_fail(OB_FAILED, "cuSPARSE: %s", sparse.error_text(status));
}

struct Row {
    int count;
    int columns[STENCIL_TAPS];
    float values[STENCIL_TAPS];
};

// cuSPARSE wants a row's columns in order and each once, but taps beyond an edge may land on the same cell.
__device__ void add_entry(Row *row, int column, float value) {
    int at = 0;
    while (at < row->count && row->columns[at] < column)
        at++;
    if (at < row->count && row->columns[at] == column) {
        row->values[at] += value;
        return;
    }
    for (int i = row->count++; i > at; i--) {
        row->columns[i] = row->columns[i - 1];
        row->values[i] = row->values[i - 1];
    }
    row->columns[at] = column;
    row->values[at] = value;
}

__device__ Row matrix_row(const stencil &s, int cell) {
    const int64_t y = cell / s.width, x = cell % s.width;
    Row row = {};
    if (s.boundary == STENCIL_FIXED && !stencil_inside(&s, y, x)) {
        add_entry(&row, cell, 1);
        return row;
    }
    int tap = 0;
    for (int dy = -stencil_reach_y(s.shape); dy <= stencil_reach_y(s.shape); dy++) {
        const int reach = stencil_reach_x(s.shape) - abs(dy);
        for (int dx = -reach; dx <= reach; dx++, tap++) {
            const int64_t from_y = stencil_source(s.boundary, y + dy, s.height);
            const int64_t from_x = stencil_source(s.boundary, x + dx, s.width);
            if (from_y >= 0 && from_x >= 0)
                add_entry(&row, static_cast<int>(from_y * s.width + from_x), s.weights[tap]);
        }
    }
    return row;
}

__global__ void count_kernel(const stencil s, int cells, int *starts) {
    const auto cell = static_cast<int>(blockIdx.x * team + threadIdx.x);
    if (cell <= cells)
        starts[cell] = cell < cells ? matrix_row(s, cell).count : 0;
}

__global__ void fill_kernel(const stencil s, int cells, const int *starts, int *columns, float *values) {
    const auto cell = static_cast<int>(blockIdx.x * team + threadIdx.x);
    if (cell >= cells)
        return;
    const Row row = matrix_row(s, cell);
    for (int i = 0; i < row.count; i++) {
        columns[starts[cell] + i] = row.columns[i];
        values[starts[cell] + i] = row.values[i];
    }
}

template <typename T> ob_status scratch(ob_run *run, size_t count, T **array) {
    void *memory = nullptr;
    OB_TRY(ob_scratch(run, count * sizeof(T), &memory));
    *array = static_cast<T *>(memory);
    return OB_OK;
}

ob_status build_matrix(ob_run *run, const stencil &s, int cells, cusparseSpMatDescr_t *matrix) {
    const auto blocks = static_cast<unsigned>(ob_pieces(cells + 1, team));
    int *starts = nullptr, *columns = nullptr, entries = 0;
    float *values = nullptr;
    char *scan = nullptr;
    size_t scan_bytes = 0;
    OB_TRY(scratch(run, static_cast<size_t>(cells) + 1, &starts));
    count_kernel<<<blocks, team>>>(s, cells, starts);
    OB_TRY(OB_CUDA(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, starts, cells + 1)));
    OB_TRY(scratch(run, scan_bytes, &scan));
    OB_TRY(OB_CUDA(cub::DeviceScan::ExclusiveSum(scan, scan_bytes, starts, cells + 1)));
    OB_TRY(OB_CUDA(cudaMemcpy(&entries, starts + cells, sizeof entries, cudaMemcpyDeviceToHost)));
    OB_TRY(scratch(run, static_cast<size_t>(entries), &columns));
    OB_TRY(scratch(run, static_cast<size_t>(entries), &values));
    fill_kernel<<<blocks, team>>>(s, cells, starts, columns, values);
    OB_TRY(ob_cuda_launched());
    return checked(sparse.create_matrix(matrix, cells, cells, entries, starts, columns, values,
                                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                        CUDA_R_32F));
}

ob_status prepare(ob_run *run) {
    const stencil &s = *static_cast<const stencil *>(run->problem);
    const int64_t cells = s.height * s.width, entries = cells * (s.shape == STENCIL_LINE ? 3 : STENCIL_TAPS);
    if (entries > INT32_MAX)
        return ob_fail(OB_SKIPPED, "the matrix would have 2^31 non-zeros or more");
    OB_TRY(load_library());
    auto *p = new (std::nothrow) Product{};
    if (!p)
        return ob_fail(OB_FAILED, "out of memory");
    run->state = p;
    size_t bytes = 0;
    OB_TRY(checked(sparse.create(&p->handle)));
    OB_TRY(build_matrix(run, s, static_cast<int>(cells), &p->matrix));
    OB_TRY(checked(sparse.create_vector(&p->from, cells, stencil_grid(run, 0), CUDA_R_32F)));
    OB_TRY(checked(sparse.create_vector(&p->to, cells, stencil_grid(run, 1), CUDA_R_32F)));
    OB_TRY(checked(sparse.workspace_bytes(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, p->matrix,
                                          p->from, &zero, p->to, CUDA_R_32F, algorithm, &bytes)));
    return ob_scratch(run, bytes, &p->workspace);
}

ob_status step(ob_run *run, int64_t steps) {
    const Product &p = *static_cast<const Product *>(run->state);
    for (int64_t i = 0; i < steps; i++) {
        OB_TRY(checked(sparse.point_vector(p.from, stencil_grid(run, i))));
        OB_TRY(checked(sparse.point_vector(p.to, stencil_grid(run, i + 1))));
        OB_TRY(checked(sparse.multiply(p.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, p.matrix, p.from,
                                       &zero, p.to, CUDA_R_32F, algorithm, p.workspace)));
    }
    run->launches += steps;
    stencil_passed(run, steps);
    return OB_OK;
}

// These only free host structures, and fail for nothing but a null argument.
void release(ob_run *run) {
    const auto *p = static_cast<const Product *>(run->state);
    if (p && p->to)
        (void)sparse.destroy_vector(p->to);
    if (p && p->from)
        (void)sparse.destroy_vector(p->from);
    if (p && p->matrix)
        (void)sparse.destroy_matrix(p->matrix);
    if (p && p->handle)
        (void)sparse.destroy(p->handle);
    delete p;
}

} // namespace

const ob_variant OB_VARIANTS[] = {
    {.strategy = "cusparse",
     .summary = "a step as a sparse matrix product",
     .step = step,
     .prepare = prepare,
     .release = release,
     .accuracy = OB_REORDERED},
    {},
};
