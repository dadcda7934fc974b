// PNG files, made with libpng itself.
#include "scratch.h"

#ifdef OB_HAVE_PNG
#include <png.h>

// `samples` has a byte for each sample, or two at 16 bits. A libpng error aborts the test program.
static const char *put_png(png_uint_32 height, png_uint_32 width, int bits, int type, int interlace,
                           const void *samples) {
    FILE *file = fopen("a.PNG", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    assert_true(file && info);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, height, bits, type, interlace, 0, 0);
    png_set_gAMA(png, info, 0.3); // must change nothing
    const png_color palette[] = {{9, 9, 9}, {0, 100, 0}, {201, 201, 201}};
    if (type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, COUNT(palette));
    png_write_info(png, info);
    png_set_packing(png);
    const size_t row_bytes = (size_t)width * png_get_channels(png, info) * (bits == 16 ? 2 : 1);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t y = 0; y < height; y++)
            png_write_row(png, (const png_byte *)samples + y * row_bytes);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    return "a.PNG";
}

TEST(grey_is_as_stored_at_any_depth_and_size) {
    png_byte samples[11 * 11];
    double values[11 * 11];
    for (int bits = 1; bits <= 8; bits *= 2) {
        for (size_t i = 0; i < COUNT(values); i++)
            values[i] = samples[i] = (png_byte)((i * 37 + i / 5) % (1U << bits));
        for (png_uint_32 height = 1; height <= 11; height += 2)
            for (png_uint_32 width = 1; width <= 11; width++)
                for (int interlace = 0; interlace < 2; interlace++)
                    expect_grid(put_png(height, width, bits, PNG_COLOR_TYPE_GRAY, interlace, samples), height,
                                width, values);
    }
    expect_grid(put_png(1, 2, 16, PNG_COLOR_TYPE_GRAY, 0, "\1\2\xFF\xFF"), 1, 2, VALUES(258, 65535));
}

TEST(colour_is_luminance_and_alpha_is_ignored) {
    expect_grid(put_png(1, 4, 8, PNG_COLOR_TYPE_RGB, 0, "\1\0\0\0\1\0\0\0\1\xFF\xFF\xFF"), 1, 4,
                VALUES(0.2126, 0.7152, 0.0722, 255));
    expect_grid(put_png(1, 2, 8, PNG_COLOR_TYPE_GRAY_ALPHA, 0, "\7\0\5\x80"), 1, 2, VALUES(7, 5));
    expect_grid(put_png(1, 1, 16, PNG_COLOR_TYPE_RGBA, 0, "\1\1\1\1\1\1\0\0"), 1, 1, VALUES(257));
    expect_grid(put_png(1, 3, 2, PNG_COLOR_TYPE_PALETTE, 1, "\2\0\1"), 1, 3, VALUES(201, 9, 0.7152 * 100));
}

TEST(damage_is_refused) {
    char whole[200];
    const size_t bytes = get_bytes(put_png(2, 2, 8, PNG_COLOR_TYPE_GRAY, 0, "abcd"), whole, sizeof whole);
    for (size_t kept = 8; kept < bytes; kept++)
        expect_refusal(put_bytes("cut.png", whole, kept), "truncated");
    whole[bytes - 14] ^= 1; // in the checksum of the pixels
    expect_refusal(put_bytes("bad.png", whole, bytes), "damaged");
    expect_refusal(put_text("text.png", "1,2,3\n4,5,6\n"), "not a PNG");
}

TEST(a_size_beyond_the_file_is_refused) {
    FILE *file = fopen("huge.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    assert_true(file && png);
    png_init_io(png, file);
    png_write_sig(png);
    png_write_chunk(png, (png_const_bytep) "IHDR", (png_const_bytep) "\x40\0\0\0\x40\0\0\0\x08\0\0\0\0", 13);
    png_write_chunk(png, (png_const_bytep) "IDAT", NULL, 0);
    png_destroy_write_struct(&png, NULL);
    assert_int_equal(fclose(file), 0);
    expect_refusal("huge.png", "can't hold an image 1073741824 wide");
}

TEST(writing_rounds_or_stretches) {
    enum { DEPTH_OFFSET = 24 };
    struct {
        double given[3], stored[3];
        int bits;
        bool stretched;
    } cases[] = {
        {{-0.4, NAN, 255.4}, {0, 0, 255}, 8, false},
        {{1.6, 255.5, 65535}, {2, 256, 65535}, 16, false},
        {{0, 0.25, 1}, {0, 16384, 65535}, 16, true},
        {{-10, NAN, 30}, {0, 0, 65535}, 16, true},
        {{INFINITY, 2, 9}, {65535, 0, 65535}, 16, true},
        {{-1, -1, -1}, {0, 0, 0}, 16, true},
        {{0, 0.625, 2.5}, {0, 16384, 65535}, 16, true},
        {{900, 900.25, 901}, {0, 16384, 65535}, 16, true},
        {{0, 1, 3}, {0, 1, 3}, 8, false},
        {{99.99999, 100, 100}, {100, 100, 100}, 8, false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const int saved = begin_capture();
        const ob_status status =
            ob_array_write("out.png", &(ob_array){OB_FLOAT64, 2, {3, 1}, cases[i].given});
        assert_int_equal(strstr(end_capture(saved), "stretched") != NULL, cases[i].stretched);
        assert_int_equal(status, OB_OK);
        expect_grid("out.png", 3, 1, cases[i].stored);
        char bytes[200];
        get_bytes("out.png", bytes, sizeof bytes);
        assert_int_equal(bytes[DEPTH_OFFSET], cases[i].bits);
    }
    assert_int_equal(ob_array_write("line.png", &(ob_array){OB_FLOAT64, 1, {3}, cases[0].given}),
                     OB_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grey_is_as_stored_at_any_depth_and_size),
        cmocka_unit_test(colour_is_luminance_and_alpha_is_ignored),
        cmocka_unit_test(damage_is_refused),
        cmocka_unit_test(a_size_beyond_the_file_is_refused),
        cmocka_unit_test(writing_rounds_or_stretches),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

#else

TEST(the_missing_package_is_named) {
    expect_refusal(put_text("a.png", "1"), "libpng-dev");
}

TEST(the_format_is_read) {
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_missing_package_is_named),
        cmocka_unit_test(the_format_is_read),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

#endif
