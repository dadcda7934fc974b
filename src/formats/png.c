// PNG images as grids of their stored values, through libpng.
#include "formats/file.h"
#include "formats/formats.h"

#ifdef OB_HAVE_PNG
#include <png.h>
#include <stdlib.h>

// Deflate packs at most this many bytes into one.
enum { SIGNATURE_BYTES = 8, MAX_DEFLATE_RATIO = 1032 };

// libpng fails by longjmp, so all that needs freeing lives here, above the function that calls setjmp.
typedef struct codec {
    const char *path;
    FILE *file;
    png_structp png;
    png_infop info;
    void *row;
    bool labels;       // whether to read as ob_png_read_labels does
    ob_status failure; // set with the message, before the jump
} codec;

// How the bytes of a row become values.
typedef struct pixels {
    size_t sample_bytes, channels;
    png_colorp palette; // or NULL
    int colours;
} pixels;

// A value is stored as round((value - low) / (high - low) * 65535) if `stretched`, else just rounded.
typedef struct picture {
    const char *path;
    const ob_ndarray *array;
    int bits;
    bool stretched;
    double low, high;
} picture;

ob_status ob_png_require(const char *path) {
    (void)path;
    return OB_OK;
}

static void ignore_warning(png_structp png, png_const_charp text) {
    (void)png;
    (void)text;
}

static void on_read_error(png_structp png, png_const_charp text) {
    codec *state = png_get_error_ptr(png);
    if (feof(state->file))
        state->failure = ob_fail(OB_BAD_INPUT, "%s: truncated: the file ends inside the image", state->path);
    else
        state->failure = ob_fail(OB_BAD_INPUT, "%s: damaged PNG before byte %ld: %s", state->path,
                                 ftell(state->file), text);
    png_longjmp(png, 1);
}

static void on_write_error(png_structp png, png_const_charp text) {
    codec *state = png_get_error_ptr(png);
    if (ferror(state->file))
        state->failure = ob_file_write_error(state->path);
    else
        state->failure = ob_fail(OB_FAILED, "%s: can't write: %s", state->path, text);
    png_longjmp(png, 1);
}

// Rec. 709. The weights don't sum to exactly 1 in binary, so grey is passed through.
static double luminance(unsigned red, unsigned green, unsigned blue) {
    return red == green && green == blue ? red : 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

static unsigned sample(const png_byte *row, const pixels *format, size_t index) {
    return format->sample_bytes == 2 ? (unsigned)row[2 * index] << 8 | row[2 * index + 1] : row[index];
}

static double pixel_value(const codec *state, const pixels *format, size_t column) {
    const size_t at = column * format->channels;
    const unsigned first = sample(state->row, format, at);
    if (format->palette) {
        if (first >= (unsigned)format->colours)
            png_error(state->png, "a pixel's colour isn't in the palette");
        if (state->labels)
            return first;
        const png_color colour = format->palette[first];
        return luminance(colour.red, colour.green, colour.blue);
    }
    if (format->channels < 3)
        return first;
    return luminance(first, sample(state->row, format, at + 1), sample(state->row, format, at + 2));
}

// Why a pixel's grey can't be a label, or NULL.
static const char *label_fault(const codec *state, const pixels *format, size_t column) {
    const size_t at = column * format->channels;
    const unsigned first = sample(state->row, format, at);
    if (format->channels >= 3 &&
        (sample(state->row, format, at + 1) != first || sample(state->row, format, at + 2) != first))
        return "is coloured";
    const bool clear =
        format->channels % 2 == 0 && sample(state->row, format, at + format->channels - 1) == 0;
    return clear && first != 0 ? "is transparent but not 0" : NULL;
}

// Stores the row that was read last, in every `across`th column of row `y` from `left` on.
static ob_status store_row(const codec *state, const pixels *format, size_t y, size_t left, size_t across,
                           ob_ndarray *array) {
    static const ob_item_type doubles = {'f', sizeof(double)};
    double values[256];
    const size_t width = array->shape[1], columns = (width - left + across - 1) / across;
    for (size_t column = 0; state->labels && column < columns; column++) {
        const char *fault = label_fault(state, format, column);
        if (fault)
            return ob_fail(OB_BAD_INPUT,
                           "%s: the pixel at [%zu, %zu] %s; save labels as greys or as a palette's "
                           "indices, with 0 for unlabelled",
                           state->path, y, left + column * across, fault);
    }
    for (size_t first = 0, count = 0; first < columns; first += count) {
        for (count = 0; count < sizeof values / sizeof *values && first + count < columns; count++)
            values[count] = pixel_value(state, format, first + count);
        const size_t x = left + first * across;
        const size_t fitted = ob_items_convert(values, &doubles, count, array->type,
                                               ob_ndarray_at(array, y * width + x), across);
        if (fitted < count)
            return ob_fail(OB_BAD_INPUT, "%s: the value %g at index [%zu, %zu] %s", state->path,
                           values[fitted], y, x + fitted * across, ob_dtype_misfit(array->type).s);
    }
    return OB_OK;
}

static ob_status read_pixels(const codec *state, const pixels *format, ob_ndarray *array) {
    const bool interlaced = png_get_interlace_type(state->png, state->info) != PNG_INTERLACE_NONE;
    const size_t height = array->shape[0];
    const size_t width = array->shape[1];
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        const size_t top = interlaced ? (size_t)PNG_PASS_START_ROW(pass) : 0;
        const size_t left = interlaced ? (size_t)PNG_PASS_START_COL(pass) : 0;
        const size_t down = interlaced ? (size_t)PNG_PASS_ROW_OFFSET(pass) : 1;
        const size_t across = interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1;
        for (size_t y = top; y < height && left < width; y += down) {
            png_read_row(state->png, state->row, NULL);
            OB_TRY(store_row(state, format, y, left, across, array));
        }
    }
    return OB_OK;
}

static ob_status read_image(codec *state, size_t file_bytes, ob_ndarray *array) {
    png_structp png = state->png;
    png_infop info = state->info;
    png_init_io(png, state->file);
    png_set_sig_bytes(png, SIGNATURE_BYTES);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // skips text and profiles
    png_read_info(png, info);

    const size_t height = png_get_image_height(png, info);
    const size_t width = png_get_image_width(png, info);
    const size_t bits = png_get_bit_depth(png, info);
    pixels format = {.sample_bytes = bits == 16 ? 2 : 1, .channels = png_get_channels(png, info)};
    if (ob_size_mul(height * width, bits * format.channels) / 8 > ob_size_mul(file_bytes, MAX_DEFLATE_RATIO))
        return ob_fail(OB_BAD_INPUT, "%s: truncated: %zu bytes can't hold an image %zu wide and %zu high",
                       state->path, file_bytes, width, height);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE &&
        !png_get_PLTE(png, info, &format.palette, &format.colours))
        png_error(png, "the palette is missing");

    array->rank = 2;
    array->shape[0] = height;
    array->shape[1] = width;
    // libpng keeps two rows of its own.
    const size_t row_bytes = width * format.channels * format.sample_bytes;
    const size_t array_bytes = ob_size_mul(height * width, array->type.bytes);
    OB_TRY(ob_host_require(ob_size_add(array_bytes, 3 * row_bytes), state->path));
    OB_TRY(ob_ndarray_allocate(state->path, array));
    OB_TRY(ob_host_allocate(row_bytes, state->path, &state->row));

    png_set_packing(png); // a byte for each sample below 8 bits, unscaled
    png_read_update_info(png, info);
    OB_TRY(read_pixels(state, &format, array));
    png_read_end(png, NULL);
    return OB_OK;
}

static ob_status try_read(codec *state, size_t file_bytes, ob_ndarray *array) {
    png_byte signature[SIGNATURE_BYTES];
    if (fread(signature, sizeof signature, 1, state->file) != 1 ||
        png_sig_cmp(signature, 0, sizeof signature) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: not a PNG file: it doesn't start with the PNG signature",
                       state->path);
    state->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, state, on_read_error, ignore_warning);
    state->info = png_create_info_struct(state->png);
    if (!state->info)
        return ob_fail(OB_FAILED, "%s: libpng can't start", state->path);
    if (setjmp(png_jmpbuf(state->png)))
        return state->failure;
    return read_image(state, file_bytes, array);
}

static ob_status read_file(const char *path, bool labels, ob_ndarray *array) {
    codec state = {.path = path, .labels = labels};
    size_t bytes;
    OB_TRY(ob_file_open_unpacked(path, &state.file, &bytes));
    const ob_status status = try_read(&state, bytes, array);
    png_destroy_read_struct(&state.png, &state.info, NULL);
    free(state.row);
    (void)fclose(state.file); // only read, so nothing can be lost
    return status;
}

ob_status ob_png_read(const char *path, ob_ndarray *array) {
    return read_file(path, false, array);
}

ob_status ob_png_read_labels(const char *path, ob_ndarray *array) {
    return read_file(path, true, array);
}

static double float_at(const ob_ndarray *array, size_t index) {
    return array->type.bytes == sizeof(float) ? (double)((const float *)array->values)[index]
                                              : ((const double *)array->values)[index];
}

static picture plan_picture(const char *path, const ob_ndarray *array) {
    double low = INFINITY;
    double high = -INFINITY;
    double rounding = 0; // the most that it would move a value
    bool infinite = false;
    const size_t count = ob_ndarray_count(array);
    for (size_t i = 0; i < count; i++) {
        const double value = float_at(array, i);
        if (isfinite(value)) {
            low = fmin(low, value);
            high = fmax(high, value);
            rounding = fmax(rounding, fabs(value - round(value)));
        }
        infinite = infinite || isinf(value);
    }
    if (low > high)
        low = high = 0;
    // Rounding must keep the picture: its error is small beside the range, or is only float32's own noise.
    // Whole numbers of 0 and 1 would look all black.
    const bool coarse = high > low && rounding > (high - low) / 64 && rounding > 1e-5 * high;
    const bool stretched =
        infinite || coarse || round(low) < 0 || round(high) <= 1 || round(high) > UINT16_MAX;
    const int bits = stretched || round(high) > UINT8_MAX ? 16 : 8;
    return (picture){path, array, bits, stretched, low, high};
}

static unsigned shade(const picture *plan, double value) {
    if (!plan->stretched)
        return isnan(value) ? 0 : (unsigned)lround(value);
    if (isnan(value) || value <= plan->low)
        return 0;
    if (value >= plan->high)
        return UINT16_MAX;
    // The range of two doubles can overflow a double.
    const long double low = plan->low;
    return (unsigned)lroundl((value - low) / (plan->high - low) * UINT16_MAX);
}

static ob_status write_image(codec *state, const picture *plan) {
    const size_t height = plan->array->shape[0];
    const size_t width = plan->array->shape[1];
    OB_TRY(ob_host_allocate(2 * width, state->path, &state->row));
    png_init_io(state->png, state->file);
    png_set_user_limits(state->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(state->png, state->info, (png_uint_32)width, (png_uint_32)height, plan->bits,
                 PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(state->png, state->info);
    for (size_t y = 0; y < height; y++) {
        png_byte *out = state->row;
        for (size_t x = 0; x < width; x++) {
            const unsigned value = shade(plan, float_at(plan->array, y * width + x));
            if (plan->bits == 16)
                *out++ = (png_byte)(value >> 8);
            *out++ = (png_byte)value;
        }
        png_write_row(state->png, state->row);
    }
    png_write_end(state->png, NULL);
    return OB_OK;
}

static ob_status try_write(codec *state, const picture *plan) {
    state->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, state, on_write_error, ignore_warning);
    state->info = png_create_info_struct(state->png);
    if (!state->info)
        return ob_fail(OB_FAILED, "%s: libpng can't start", state->path);
    if (setjmp(png_jmpbuf(state->png)))
        return state->failure;
    return write_image(state, plan);
}

static ob_status write_picture(FILE *file, const void *content) {
    const picture *plan = content;
    codec state = {.path = plan->path, .file = file};
    const ob_status status = try_write(&state, plan);
    png_destroy_write_struct(&state.png, &state.info);
    free(state.row);
    return status;
}

ob_status ob_png_write(const char *path, const ob_ndarray *array) {
    if (array->rank != 2)
        return ob_fail(OB_BAD_INPUT, "%s: a PNG has 2 dimensions, and this array has %d; write .npy", path,
                       array->rank);
    for (int axis = 0; axis < 2; axis++)
        if (array->shape[axis] == 0 || array->shape[axis] > PNG_UINT_31_MAX)
            return ob_fail(OB_BAD_INPUT, "%s: a PNG can't have a side of %zu pixels; write .npy", path,
                           array->shape[axis]);
    const picture plan = plan_picture(path, array);
    OB_TRY(ob_file_replace(path, write_picture, &plan));
    if (plan.stretched)
        ob_note("%s: values from %.9g to %.9g are stretched to 0..65535; .npy keeps them exactly", path,
                plan.low, plan.high);
    return OB_OK;
}

#else

ob_status ob_png_read_labels(const char *path, ob_ndarray *array) {
    return ob_png_read(path, array);
}

ob_status ob_png_require(const char *path) {
    return ob_fail(OB_BAD_INPUT, "%s: this build has no PNG support; install libpng-dev and build again",
                   path);
}

ob_status ob_png_read(const char *path, ob_ndarray *array) {
    (void)array;
    return ob_png_require(path);
}

ob_status ob_png_write(const char *path, const ob_ndarray *array) {
    (void)array;
    return ob_png_require(path);
}

#endif
