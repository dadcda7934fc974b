// .npy files, built byte by byte.
#include "scratch.h"

static const char *put_npy(int version, const char *type, bool fortran, const char *shape, const void *values,
                           size_t bytes) {
    char header[200];
    const int length = snprintf(header, sizeof header, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n",
                                type, fortran ? "True" : "False", shape);
    assert_in_range(length, 1, sizeof header - 1);
    const unsigned char start[12] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', (unsigned char)version, 0, (unsigned char)length};
    FILE *file = fopen("a.NPY", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(start, version == 1 ? 10 : 12, 1, file), 1);
    assert_true(fputs(header, file) >= 0);
    assert_int_equal(fwrite(values, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return "a.NPY";
}

TEST(every_type_is_read_in_both_byte_orders) {
    static const struct {
        char kind;
        size_t bytes;
        uint64_t bits;
        double value;
    } cases[] = {
        {'b', 1, 1, 1},
        {'i', 1, 0xFE, -2},
        {'u', 1, 0xFE, 254},
        {'i', 2, 0xFF00, -256},
        {'u', 2, 0xFF00, 65280},
        {'i', 4, 0x80000000, -0x1p31},
        {'u', 4, 0x80000000, 0x1p31},
        {'i', 8, 0xC000000000000000, -0x1p62},
        {'u', 8, 0xC000000000000000, 0x3p62},
        {'f', 2, 0xC100, -2.5},
        {'f', 2, 0x0001, 0x1p-24},
        {'f', 2, 0x7C00, INFINITY},
        {'f', 2, 0x7E00, NAN},
        {'f', 4, 0x3FC00000, 1.5},
        {'f', 4, 0x00000001, 0x1p-149},
        {'f', 8, 0x3FB999999999999A, 0.1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (int big = 0; big < 2; big++) {
            const size_t size = cases[i].bytes;
            unsigned char bytes[8];
            for (size_t j = 0; j < size; j++)
                bytes[big ? size - 1 - j : j] = (unsigned char)(cases[i].bits >> 8 * j);
            const char type[] = {'\'', big ? '>' : '<', cases[i].kind, (char)('0' + size), '\'', '\0'};
            expect_grid(put_npy(1 + (int)(i % 3), type, false, "(1, 1)", bytes, size), 1, 1, &cases[i].value);
        }
    }
}

TEST(long_double_is_read) {
    static const long double values[] = {1.25L, -3};
    const char *type = sizeof(long double) == 16 ? "'=f16'" : "'=f8'";
    expect_grid(put_npy(1, type, false, "(1L, 2L)", values, sizeof values), 1, 2, VALUES(1.25, -3));
}

TEST(fortran_order_is_transposed_across_chunks) {
    enum { DEPTH = 7, HEIGHT = 50, WIDTH = 61, ALL = DEPTH * HEIGHT * WIDTH };
    static int32_t values[ALL];
    for (int i = 0; i < ALL; i++)
        values[i] = (i % DEPTH * HEIGHT + i / DEPTH % HEIGHT) * WIDTH + i / DEPTH / HEIGHT;
    const ob_array array =
        must_read(put_npy(1, "'=i4'", true, "(7, 50, 61)", values, sizeof values), OB_FLOAT32);
    assert_int_equal(array.rank, 3);
    for (int i = 0; i < ALL; i++)
        assert_true(((const float *)array.values)[i] == (float)i);
    free(array.values);
}

TEST(overflow_names_its_index) {
    const double values[] = {INFINITY, 1e39, 0, 0};
    expect_refusal(put_npy(1, "'=f8'", true, "(2, 2)", values, sizeof values),
                   "1e+39 at index [1, 0] is too large for float32");
}

TEST(bad_headers_are_explained) {
    static const char *const cases[][3] = {
        {"'<c8'", "(1,)", "complex"},
        {"'|O'", "(1,)", "objects"},
        {"[('shape', '<f4')]", "(2,)", "structured"},
        {"'<U1'", "(1,)", "text"},
        {"'<i3'", "(1,)", "type 'i3'"},
        {"7", "(1,)", "'descr'"},
        {"'<f4'", "(-1,)", "'shape'"},
        {"'<f4'", "(1, 1, 1, 1, 2)", "more than 4 dimensions"},
        {"'<f4'", "(1,)", "4 bytes after its array"},
        {"'<f4'", "(0, 2)", "is empty"},
        {"'<f4'", "(3,)", "needs 12 bytes, and the file has 8"},
        {"'<f4'", "(4294967296, 4294967296)", "needs over"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(put_npy(1, cases[i][0], false, cases[i][1], "12345678", 8), cases[i][2]);
    expect_refusal(put_npy(4, "'<f4'", false, "()", "1234", 4), "version 4");
    expect_refusal(put_text("a.npy", "1,2,3\n4,5,6\n"), "not a .npy file");
    expect_refusal(put_text("a.npy", "PK\3\4"), ".npz");
}

TEST(every_truncation_is_refused) {
    char whole[200];
    const size_t bytes = get_bytes(put_npy(2, "'<f4'", false, "(2,)", "12345678", 8), whole, sizeof whole);
    for (size_t kept = 6; kept < bytes; kept++)
        expect_refusal(put_bytes("cut.npy", whole, kept), "truncated");
}

TEST(an_array_beyond_memory_is_too_big) {
    // A sparse file of 1 TiB, which takes 8 TiB as float64.
    const char *path = put_npy(1, "'|u1'", false, "(1048576, 1048576)", "", 0);
    char header[200];
    if (truncate(path, ((off_t)1 << 40) + (off_t)get_bytes(path, header, sizeof header)) != 0)
        skip();
    ob_array array;
    assert_int_equal(ob_array_read(path, OB_FLOAT64, &array), OB_TOO_BIG);
    expect_text(ob_message(), "needs 8796093022208 bytes");
}

TEST(written_bytes_are_what_numpy_reads) {
    float values[] = {1.5F, -2};
    assert_int_equal(ob_array_write("out.npy", &(ob_array){OB_FLOAT32, 1, {2}, values}), OB_OK);
    char bytes[200];
    assert_int_equal(get_bytes("out.npy", bytes, sizeof bytes), 136);
    assert_memory_equal(bytes, "\x93NUMPY\1\0\x76\0", 10);
    expect_text(bytes + 10, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), } ");
    assert_memory_equal(bytes + 126, " \n\0\0\xC0\x3F\0\0\0\xC0", 10);
}

TEST(every_rank_survives_a_round_trip) {
    double values[] = {0.1, NAN, -0.0, 1e300, 5, 6};
    const size_t counts[] = {1, 2, 2, 6, 6};
    for (int rank = 0; rank <= OB_MAX_RANK; rank++) {
        const ob_array written = {OB_FLOAT64, rank, {2, 1, 3, 1}, values};
        assert_int_equal(ob_array_write("out.npy", &written), OB_OK);
        const ob_array array = must_read("out.npy", OB_FLOAT64);
        assert_int_equal(array.rank, rank);
        assert_memory_equal(array.shape, written.shape, (size_t)rank * sizeof(size_t));
        assert_memory_equal(array.values, values, counts[rank] * sizeof(double));
        free(array.values);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read_in_both_byte_orders),
        cmocka_unit_test(long_double_is_read),
        cmocka_unit_test(fortran_order_is_transposed_across_chunks),
        cmocka_unit_test(overflow_names_its_index),
        cmocka_unit_test(bad_headers_are_explained),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(an_array_beyond_memory_is_too_big),
        cmocka_unit_test(written_bytes_are_what_numpy_reads),
        cmocka_unit_test(every_rank_survives_a_round_trip),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
