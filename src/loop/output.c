// A loop's --output: an .npz archive, or one file for each array that it writes, as .npy or as raw bytes.
#include "loop/loop.h"

#include <offbench/file.h>

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

static int count_outputs(const ob_loop *loop) {
    int count = 0;
    for (int i = 0; i < loop->array_count; i++)
        count += ob_loop_writes(&loop->arrays[i]);
    return count;
}

// With several arrays, out.npy stands for out-NAME.npy.
static ob_text path_for(const ob_loop *loop, const char *path, const char *name) {
    const char *dot = strrchr(path, '.');
    return count_outputs(loop) <= 1 ? ob_format("%s", path)
                                    : ob_format("%.*s-%s%s", (int)(dot - path), path, name, dot);
}

ob_status ob_loop_can_save(const ob_loop *loop, const char *path) {
    if (count_outputs(loop) == 0 && !loop->reduction)
        return ob_fail(OB_BAD_INPUT, "this loop writes nothing");
    if (ob_has_extension(path, ".npz"))
        return ob_npz_can_write(path);
    const bool raw = ob_has_extension(path, ".bin");
    if (!raw && !ob_has_extension(path, ".npy"))
        return ob_fail(OB_BAD_INPUT, "%s: a loop's output is .npy, .npz or .bin", path);
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        if (ob_loop_writes(a) && !raw && a->kind == OB_BYTES)
            return ob_fail(OB_BAD_INPUT, "%s: %s holds structs, whose members are unknown; write .bin", path,
                           a->name);
        if (ob_loop_writes(a))
            OB_TRY(ob_file_can_replace(path_for(loop, path, a->name).s));
    }
    return OB_OK;
}

static bool is_in_input_folder(const ob_loop_problem *p, const char *path) {
    ob_text folder = ob_format("%s", path);
    struct stat found;
    return p->from_files && stat(dirname(folder.s), &found) == 0 && found.st_dev == p->source[0] &&
           found.st_ino == p->source[1];
}

ob_status ob_loop_save(const void *problem, void *const *result, ob_paths paths) {
    const ob_loop_problem *p = problem;
    const ob_loop *loop = p->loop;
    const bool archive = ob_has_extension(paths.main, ".npz");
    const char *names[OB_MAX_BUFFERS];
    ob_ndarray arrays[OB_MAX_BUFFERS];
    size_t count = 0;
    for (int i = 0; i < loop->array_count; i++) {
        if (!ob_loop_writes(&loop->arrays[i]))
            continue;
        names[count] = loop->arrays[i].name;
        arrays[count++] = (ob_ndarray){ob_loop_type(&loop->arrays[i]), 1, {(size_t)p->lengths[i]}, result[i]};
    }
    if (loop->reduction && (archive || count == 0)) {
        names[count] = "result";
        arrays[count++] = (ob_ndarray){{'f', sizeof(double)}, 1, {1}, result[loop->array_count]};
    }
    bool clashes = is_in_input_folder(p, paths.main);
    for (size_t i = 0; i < count; i++)
        clashes |= ob_file_was_read(archive ? paths.main : path_for(loop, paths.main, names[i]).s);
    if (clashes)
        return ob_fail(OB_BAD_INPUT, "%s could replace the input; choose another name or folder", paths.main);
    if (archive)
        return ob_npz_write(paths.main, names, arrays, count);
    for (size_t i = 0; i < count; i++) {
        const ob_text path = path_for(loop, paths.main, names[i]);
        OB_TRY(ob_has_extension(path.s, ".bin")
                   ? ob_file_write(path.s, arrays[i].values, arrays[i].shape[0] * arrays[i].type.bytes)
                   : ob_npy_write(path.s, &arrays[i]));
        if (count > 1)
            ob_note("%s is in %s", names[i], path.s);
    }
    return OB_OK;
}
