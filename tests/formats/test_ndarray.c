// Typed arrays, archives, gzipped files, and the list of files that were read.
#include "scratch.h"

#include "formats/file.h"

#include <offbench/ndarray.h>
#include <offbench/table.h>
#include <offbench/volume.h>

#ifdef OB_HAVE_ZLIB
#include <zlib.h>
#endif

static const ob_dtype int64 = {'i', 8};

static void expect_failure(ob_status status, const char *cause) {
    assert_int_equal(status, OB_BAD_INPUT);
    expect_text(ob_message(), cause);
}

static void expect_array(const char *path, const char *member, ob_dtype type, const ob_ndarray *expected) {
    ob_ndarray array;
    if (ob_ndarray_read(path, &(ob_read_options){.array = member}, type, &array) != OB_OK)
        fail_msg("%s", ob_message());
    assert_int_equal(array.type.kind, expected->type.kind);
    assert_int_equal(array.type.bytes, expected->type.bytes);
    assert_int_equal(array.rank, expected->rank);
    assert_memory_equal(array.shape, expected->shape, sizeof array.shape);
    assert_memory_equal(array.values, expected->values, ob_ndarray_count(&array) * array.type.bytes);
    free(array.values);
}

TEST(every_type_survives_a_round_trip) {
    static const ob_dtype types[] = {{'b', 1}, {'i', 1}, {'i', 2}, {'i', 4}, {'i', 8}, {'u', 1},
                                     {'u', 2}, {'u', 4}, {'u', 8}, {'f', 4}, {'f', 8}, {'V', 3}};
    unsigned char bytes[16] = {1, 0, 3, 4, 5, 6, 7, 0xF8, 9, 10, 11, 12, 13, 14, 15, 16};
    for (size_t i = 0; i < COUNT(types); i++) {
        const ob_ndarray array = {types[i], 8, {1, 1, 1, 1, 1, 1, 2, 1}, bytes};
        assert_int_equal(ob_npy_write("a.npy", &array), OB_OK);
        expect_array("a.npy", NULL, types[i], &array);
        expect_array("a.npy", NULL, (ob_dtype){0}, &array);
    }
    expect_failure(ob_npy_write("a.npy", &(ob_ndarray){{'f', 3}, 0, {0}, bytes}), "type 'f3'");
}

TEST(integers_take_only_what_they_hold) {
    static const struct {
        ob_dtype type;
        double least, most;
    } ranges[] = {
        {{'b', 1}, 0, 1}, {{'i', 1}, -128, 127}, {{'u', 2}, 0, 65535}, {{'i', 4}, -0x1p31, 0x1p31 - 1}};
    for (size_t i = 0; i < COUNT(ranges); i++) {
        double values[] = {
            ranges[i].least, ranges[i].most, ranges[i].least - 1, ranges[i].most + 1, 0.5, NAN};
        for (size_t j = 0; j < COUNT(values); j++) {
            const ob_ndarray wide = {{'f', 8}, 0, {0}, &values[j]};
            assert_int_equal(ob_npy_write("a.npy", &wide), OB_OK);
            ob_ndarray narrow;
            const ob_status status = ob_ndarray_read("a.npy", NULL, ranges[i].type, &narrow);
            if (j >= 2) {
                expect_failure(status, "doesn't fit");
                continue;
            }
            assert_int_equal(ob_npy_write("a.npy", &narrow), OB_OK);
            expect_array("a.npy", NULL, wide.type, &wide);
            free(narrow.values);
        }
    }
}

TEST(all_64_bits_are_kept) {
    uint64_t values[] = {(1ULL << 53) + 1, INT64_MAX, 1ULL << 63};
    assert_int_equal(ob_npy_write("a.npy", &(ob_ndarray){{'u', 8}, 1, {2}, values}), OB_OK);
    expect_array("a.npy", NULL, int64, &(ob_ndarray){int64, 1, {2}, values});
    assert_int_equal(ob_npy_write("a.npy", &(ob_ndarray){{'u', 8}, 1, {3}, values}), OB_OK);
    expect_failure(ob_ndarray_read("a.npy", NULL, int64, &(ob_ndarray){0}),
                   "9223372036854775808 at index [2] doesn't fit int64");
#ifdef OB_HAVE_CSV
    put_text("a.csv", "9007199254740993,9223372036854775807,-9223372036854775808\n");
    expect_array("a.csv", NULL, int64, &(ob_ndarray){int64, 2, {1, 3}, values});
    expect_failure(ob_ndarray_read("a.csv", NULL, (ob_dtype){'u', 8}, &(ob_ndarray){0}), "column 3");
#endif
}

static const char *put_records(const char *type) {
    char file[256] = "\x93NUMPY\1\0\x96";
    assert_int_equal(
        snprintf(file + 10, 151, "{'fortran_order': True, 'shape': (2, 2), 'descr': %-99s}", type), 150);
    for (int i = 0; i < 48; i++)
        file[160 + i] = (char)("acbd"[i / 12]);
    return put_bytes("a.npy", file, 208);
}

TEST(a_structured_array_is_records) {
    const ob_dtype record = {'V', 12};
    char values[] = "aaaaaaaaaaaabbbbbbbbbbbbccccccccccccdddddddddddd";
    put_records("[(('t', 'shape'), '|u1'), ('', '|V3'), (\"it's\", [('x', '=i2', (2,))], (1, 2))]");
    expect_array("a.npy", NULL, record, &(ob_ndarray){record, 2, {2, 2}, values});
    ob_ndarray array;
    expect_failure(ob_ndarray_read("a.npy", NULL, (ob_dtype){'V', 16}, &array), "records of 12 bytes");
    expect_failure(ob_ndarray_read(put_records("[('a', '<f4'), ('b', '>f8')]"), NULL, record, &array),
                   "byte order");
    expect_failure(ob_ndarray_read(put_records("[('a', '<f4'), ('b', '|O')]"), NULL, record, &array),
                   "objects");
}

TEST(an_archive_holds_named_arrays) {
#ifndef OB_HAVE_ZIP
    skip();
#endif
    int64_t whole[] = {-1, INT64_MAX};
    float real[] = {1.5F, 2, 3, 4, 5, 6};
    const char *const names[] = {"ids", "grid", "none"};
    const ob_ndarray arrays[] = {{int64, 1, {2}, whole}, {{'f', 4}, 2, {2, 3}, real}, {int64, 1, {0}, NULL}};
    assert_int_equal(ob_npz_write("a.npz", names, arrays, 3), OB_OK);
    char **listed = NULL;
    assert_int_equal(ob_npz_list("a.npz", &listed), OB_OK);
    for (size_t i = 0; i < 3; i++)
        assert_string_equal(listed[i], names[i]);
    assert_null(listed[3]);
    free((void *)listed);
    for (size_t i = 0; i < 2; i++)
        expect_array("a.npz", names[i], arrays[i].type, &arrays[i]);
    expect_refusal("a.npz", "several arrays (ids, grid, none)");
    expect_failure(ob_ndarray_read("a.npz", &(ob_read_options){.array = "x"}, int64, &(ob_ndarray){0}),
                   "no array named x");

    assert_int_equal(ob_npz_write("a.npz", names + 1, arrays + 1, 1), OB_OK);
    expect_grid("a.npz", 2, 3, VALUES(1.5, 2, 3, 4, 5, 6));
    char file[512];
    const size_t bytes = get_bytes("a.npz", file, sizeof file);
    expect_refusal(put_bytes("cut.npz", file, bytes - 30), "truncated");
    *(char *)memmem(file, bytes, real, sizeof real) ^= 1;
    expect_refusal(put_bytes("a.npz", file, bytes), "damaged");
    assert_int_equal(ob_npz_write("/dev/full", names, arrays, 2), OB_FAILED);
}

TEST(a_gzipped_file_is_the_unpacked_one) {
#if defined(OB_HAVE_ZLIB) && defined(OB_HAVE_CSV)
    gzFile packed = gzopen("a.csv.GZ", "wb");
    assert_true(packed && gzputs(packed, "\xEF\xBB\xBFx,y\n1,2\n3,4\n") > 0 && gzclose(packed) == Z_OK);
    expect_grid("a.csv.GZ", 2, 2, VALUES(1, 2, 3, 4));
    char file[512];
    const size_t bytes = get_bytes("a.csv.GZ", file, sizeof file);
    expect_refusal(put_bytes("cut.csv.gz", file, bytes - 4), "truncated");
    file[bytes - 5] ^= 1;
    expect_refusal(put_bytes("bad.csv.gz", file, bytes), "damaged");
#else
    skip();
#endif
}

static size_t times_listed(const char *name) {
    size_t count = 0;
    for (const char *const *path = ob_files_read(); *path; path++)
        count += ob_has_extension(*path, name);
    return count;
}

TEST(data_files_are_listed_with_their_header) {
#ifndef OB_HAVE_TEEM
    skip();
#endif
    static const char *const headers[][2] = {{"one.nhdr", "whole.raw"},
                                             {"list.nhdr", "LIST\nfirst.raw\nsecond.raw"},
                                             {"numbered.nhdr", "slice%02d.raw 9 7 -2"}};
    static const char *const parts[] = {"whole.raw", "first.raw", "second.raw", "slice09.raw", "slice07.raw"};
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_false(ob_file_was_read(put_text(parts[i], i ? "abcd" : "abcdefgh")));
    for (size_t i = 0; i < 2 * COUNT(headers); i++) {
        char text[200];
        assert_true(
            snprintf(text, sizeof text,
                     "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\ndata file: %s\n",
                     headers[i / 2][1]) > 0);
        ob_volume volume;
        assert_int_equal(ob_volume_read(put_text(headers[i / 2][0], text), OB_NO_FRAME, &volume), OB_OK);
        free(volume.values);
        assert_int_equal(times_listed(headers[i / 2][0]), 1);
    }
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_int_equal(times_listed(parts[i]), 1);
    assert_int_equal(symlink("whole.raw", "link"), 0);
    assert_true(ob_file_was_read("link"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_files_are_listed_with_their_header),
        cmocka_unit_test(every_type_survives_a_round_trip),
        cmocka_unit_test(integers_take_only_what_they_hold),
        cmocka_unit_test(all_64_bits_are_kept),
        cmocka_unit_test(a_structured_array_is_records),
        cmocka_unit_test(an_archive_holds_named_arrays),
        cmocka_unit_test(a_gzipped_file_is_the_unpacked_one),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
