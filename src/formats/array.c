// Picks a file's format by its extension.
#include "formats/file.h"
#include "formats/formats.h"

#include <stdlib.h>

ob_status ob_array_read(const char *path, ob_element element, ob_array *array) {
    *array = (ob_array){.element = element};
    const ob_status status = ob_has_extension(path, ".npy")   ? ob_npy_read(path, array)
                             : ob_has_extension(path, ".png") ? ob_png_read(path, array)
                                                              : ob_grid_read(path, array);
    if (status != OB_OK) {
        free(array->values);
        *array = (ob_array){.element = element};
    }
    return status;
}

ob_status ob_array_can_write(const char *path) {
    if (ob_has_extension(path, ".png"))
        OB_TRY(ob_png_require(path));
    else if (!ob_has_extension(path, ".npy"))
        return ob_fail(OB_BAD_INPUT, "%s: an output's name must end in .npy or .png", path);
    return ob_file_can_replace(path);
}

ob_status ob_array_write(const char *path, const ob_array *array) {
    OB_TRY(ob_array_can_write(path));
    return ob_has_extension(path, ".png") ? ob_png_write(path, array) : ob_npy_write(path, array);
}
