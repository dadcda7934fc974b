// A workload's picture of a result, as two hexadecimal digits a pixel.
#include "worker/trial.h"

#include "model/containers.h"

#include <math.h>
#include <stdio.h>

enum { TOP = 254, BLANK = 255 };

static int shade(const ob_picture *picture, double value, double low, double high) {
    if (!isfinite(value))
        return BLANK;
    if (picture->labels)
        return (int)fmod(fabs(value), TOP);
    return high > low ? (int)lround(TOP * (value - low) / (high - low)) : 0;
}

void ob_draw_result(const ob_case *c, ob_drawing *drawing) {
    static ob_picture picture;
    picture = (ob_picture){.caption = ""};
    c->problem->workload->draw(c->problem->state, c->problem->input, ob_case_result(c), &picture);
    const int width = (int)fmin(picture.width, OB_PICTURE_SIDE),
              height = (int)fmin(picture.height, OB_PICTURE_SIDE);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < width * height; i++) {
        const float value = picture.pixels[i / width][i % width];
        low = isfinite(value) ? fmin(low, value) : low;
        high = isfinite(value) ? fmax(high, value) : high;
    }
    *drawing = (ob_drawing){.caption = ob_intern(picture.caption),
                            .labels = picture.labels,
                            .low = low <= high ? ob_six_digits(low) : 0,
                            .high = low <= high ? ob_six_digits(high) : 0};
    for (int y = 0; y < height; y++) {
        char row[2 * OB_PICTURE_SIDE + 1] = "";
        for (size_t x = 0; x < (size_t)width; x++)
            (void)snprintf(row + 2 * x, 3, "%02x",
                           (unsigned char)shade(&picture, picture.pixels[y][x], low, high));
        arrput(drawing->rows, ob_intern(row));
    }
}
