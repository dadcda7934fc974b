// Knows files of other formats by their first bytes, so that none is taken for a table.
#include "formats/records.h"

#include <string.h>

static ob_status refuse_format(const char *path, const char *what, const char *more) {
    return ob_fail(
        OB_BAD_INPUT,
        "%s: is %s, which can't be read here%s. The formats that are read: text tables such as CSV, "
        ".npy and .npz; for grids also PNG; for volumes NIfTI and NRRD; for graphs Matrix Market and "
        "DIMACS",
        path, what, more);
}

ob_status ob_require_text(const char *path, const char *head, size_t bytes) {
    static const struct {
        const char *start, *what;
        const char *extension; // that the format is read under, if any
    } known[] = {
        {"\x93NUMPY", "a NumPy array", ".npy"},
        {"\x89PNG", "a PNG image", ".png"},
        {"\x1F\x8B", "compressed with gzip", ".gz"},
        {"PK\3\4", "a zip archive, such as .xlsx or a misnamed .npz", NULL},
        {"\xFF\xD8\xFF", "a JPEG image", NULL},
        {"II*", "a TIFF image", NULL},
        {"GIF8", "a GIF image", NULL},
        {"\x89HDF", "an HDF5 file", NULL},
        {"PAR1", "a Parquet file", NULL},
        {"%PDF-", "a PDF document", NULL},
        {"NRRD000", "a NRRD volume", NULL},
        {"P1\n", "a Netpbm image", NULL},
        {"P2\n", "a Netpbm image", NULL},
        {"P3\n", "a Netpbm image", NULL},
        {"ply\n", "a PLY mesh", NULL},
        {"# vtk DataFile", "a VTK file", NULL},
        {"<?xml", "an XML document, such as GraphML", NULL},
    };
    if (bytes >= 2 && (memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0))
        return ob_fail(OB_BAD_INPUT, "%s: is UTF-16 text; save as UTF-8", path);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *extension = known[i].extension;
        if (strncmp(head, known[i].start, strlen(known[i].start)) != 0)
            continue;
        if (!extension || ob_has_format(path, extension) || ob_has_extension(path, extension))
            return refuse_format(path, known[i].what, "");
        return ob_fail(OB_BAD_INPUT, "%s: is %s, not a table; give it the extension %s", path, known[i].what,
                       extension);
    }
    for (size_t i = 0; i < bytes; i++)
        if ((unsigned char)head[i] < '\t')
            return refuse_format(path, "binary",
                                 i < 2 && !head[i] ? "; if it is UTF-16 text, save as UTF-8" : "");
    return OB_OK;
}
