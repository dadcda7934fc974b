// A loop's --output: one file for each array that it writes, as .npy or as raw bytes.
#include "loop/loop.h"

#include "host/text.h"

#include <offbench/file.h>

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int count_outputs(const ob_loop *loop) {
    int count = 0;
    for (int i = 0; i < loop->array_count; i++)
        count += ob_loop_writes(&loop->arrays[i]);
    return count;
}

// With several arrays, out.npy stands for out-NAME.npy.
static ob_text path_for(const ob_loop *loop, const char *path, int array) {
    const char *dot = strrchr(path, '.');
    return count_outputs(loop) == 1
               ? ob_format("%s", path)
               : ob_format("%.*s-%s%s", (int)(dot - path), path, loop->arrays[array].name, dot);
}

ob_status ob_loop_can_save(const ob_loop *loop, const char *path) {
    const bool raw = ob_has_extension(path, ".bin");
    if (!raw && !ob_has_extension(path, ".npy"))
        return ob_fail(OB_BAD_INPUT, "%s: a loop's output is .npy or .bin", path);
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        if (ob_loop_writes(a) && !raw &&
            (a->kind == OB_BYTES || (a->kind != OB_FLOATING && a->element_bytes == 8)))
            return ob_fail(OB_BAD_INPUT, "%s: floats can't hold the type of %s; write .bin", path, a->name);
        if (ob_loop_writes(a))
            OB_TRY(ob_file_can_replace(path_for(loop, path, i).s));
    }
    return OB_OK;
}

static bool is_source(const ob_loop_problem *p, const char *path) {
    struct stat found;
    return p->from_files && stat(path, &found) == 0 && found.st_dev == p->source[0] &&
           found.st_ino == p->source[1];
}

static ob_status write_array(const char *path, const void *elements, ob_number_kind kind,
                             size_t element_bytes, size_t count) {
    if (ob_has_extension(path, ".bin"))
        return ob_file_write(path, elements, count * element_bytes);
    ob_array array = {kind == OB_FLOATING && element_bytes == sizeof(float) ? OB_FLOAT32 : OB_FLOAT64,
                      1,
                      {count},
                      (void *)elements};
    if (kind == OB_FLOATING)
        return ob_array_write(path, &array);
    OB_TRY(ob_host_allocate(count * sizeof(double), path, &array.values));
    for (size_t i = 0; i < count; i++)
        ((double *)array.values)[i] = ob_loop_number(elements, kind, element_bytes, i);
    const ob_status status = ob_array_write(path, &array);
    free(array.values);
    return status;
}

ob_status ob_loop_save(const void *problem, void *const *result, ob_paths paths) {
    const ob_loop_problem *p = problem;
    const ob_loop *loop = p->loop;
    ob_text folder = ob_format("%s", paths.main);
    bool clashes = is_source(p, dirname(folder.s));
    for (int i = 0; i < loop->array_count; i++)
        clashes |= ob_loop_writes(&loop->arrays[i]) && is_source(p, path_for(loop, paths.main, i).s);
    if (clashes)
        return ob_fail(OB_BAD_INPUT, "%s could replace the input; choose another name or folder", paths.main);
    if (count_outputs(loop) == 0)
        return loop->reduction
                   ? write_array(paths.main, result[loop->array_count], OB_FLOATING, sizeof(double), 1)
                   : ob_fail(OB_BAD_INPUT, "this loop writes nothing");
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        const ob_text path = path_for(loop, paths.main, i);
        if (ob_loop_writes(a))
            OB_TRY(write_array(path.s, result[i], a->kind, a->element_bytes, (size_t)p->lengths[i]));
        if (ob_loop_writes(a) && count_outputs(loop) > 1)
            ob_note("%s is in %s", a->name, path.s);
    }
    return OB_OK;
}
