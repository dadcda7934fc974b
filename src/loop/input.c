// A loop's --input: the arrays that it reads, each by its name.
#include "formats/named_arrays.h"
#include "loop/loop.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

ob_status ob_loop_load(ob_loop_problem *p, const char *path) {
    const ob_loop *loop = p->loop;
    struct stat found;
    if (stat(path, &found) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    p->from_files = true;
    p->source[0] = found.st_dev;
    p->source[1] = found.st_ino;
    ob_named_array inputs[OB_MAX_LOOP_ARRAYS];
    size_t count = 0;
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        if (ob_loop_reads(a))
            inputs[count++] = (ob_named_array){a->name, ob_loop_type(a), true, ob_loop_row_length(p, i)};
    }
    const ob_status status = ob_read_named_arrays(path, inputs, count);
    ob_loop_source sources[OB_MAX_LOOP_ARRAYS] = {0};
    const ob_named_array *input = inputs;
    for (int i = 0; i < loop->array_count; i++) {
        if (!ob_loop_reads(&loop->arrays[i]))
            continue;
        p->loaded[i] = input->array.values;
        p->lengths[i] = (int64_t)ob_ndarray_count(&input->array);
        if (input->has_shape)
            sources[i] = (ob_loop_source){input->array, input->has_header};
        input++;
    }
    OB_TRY(status);
    OB_TRY(ob_loop_find_n(p));
    for (int i = 0; i < loop->array_count; i++)
        OB_TRY(ob_loop_check_shape(p, i, sources));
    return OB_OK;
}
