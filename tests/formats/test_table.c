// Tables as people save them, read as grids and as rows.
#include "scratch.h"

#ifdef OB_HAVE_CSV
#include <offbench/table.h>

TEST(every_spelling_gives_the_same_grid) {
    static const char *const texts[] = {
        "1.5,2,-3\n4,5,600\n",
        "1.5, 2, -3\r\n4, 5, 6e2",
        "1.5,2,-3\r4,5,600\r",
        "\xEF\xBB\xBF\"1.5\",\"2\",\"-3\"\n\"4\",\"5\",\"600\"\n",
        "1,5;2;-3\n4;5;600,000\n",
        "\"1,5\",2,-3\n4,5,600\n",
        "a\tb\tc\t\n1.5\t2\t-3\t\n4\t5\t600\t\n",
        "x [m] y [m] z (km)\n1.5 2 -3\n4 5 600\n",
        "//X;Y;Z\n2\n1.5;2;-3\n4;5;600\n",
        "1,5 2 -3\n4 5 600\n",
        "   1.5   2 \t -3  \n  +4.   5\t6.0D+02\n",
        "1.5\xC2\xA0,2,\u22123\n4,5,600\n",
        "# it's \"odd\n\n1.5,2,-3,\n % more\n#7,8,9\n4,5,600\n\n",
        "Survey; run 7, 2024\nExported,2024-01-05,\n\nx,y,z\n1.5,2,-3\n4,5,600\n",
        "\"Big\" survey of 5\" disks\n1.5,2,-3\n4,5,600\n",
        "Run 7 of May\n1.5 2 -3\n4 5 600\n",
        "sep=;\n\"a;\nb\";c;d\n1,5;2;-3\n4;5;600\n",
        ",0,1,2\n0,1.5,2,-3\n1,4,5,600\n",
        "\ta\tb\tc\n0\t1.5\t2\t-3\n1\t4\t5\t600\n",
        "\"\",\"V1\",\"V2\",\"V10\"\n\"one\",1.5,2,-3\n\"two\",4,5,600\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 2 -3\n\"2\" 4 5 600\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_grid(put_text("t.csv", texts[i]), 2, 3, VALUES(1.5, 2, -3, 4, 5, 600));
}

TEST(small_and_special_grids) {
    expect_grid(put_text("t", "7"), 1, 1, VALUES(7));
    expect_grid(put_text("t", "1,2\n"), 1, 2, VALUES(1, 2));
    expect_grid(put_text("t", "height\n1.5\n2\n"), 2, 1, VALUES(1.5, 2));
    expect_grid(put_text("t", "NaN,-inf\nInfinity,.5\n"), 2, 2, VALUES(NAN, -INFINITY, INFINITY, 0.5));
    expect_grid(put_text("t", "x,y\nNA,NA\n1,2\n"), 2, 2, VALUES(NAN, NAN, 1, 2));
    expect_grid(put_text("t", "1\t2\t3\n4\t\t6\n"), 2, 3, VALUES(1, 2, 3, 4, NAN, 6));
    expect_grid(put_text("t", "1,5\n2,25\n"), 2, 2, VALUES(1, 5, 2, 25));
    expect_grid(put_text("t", "a,b\n0,1\n4,5\n"), 2, 2, VALUES(0, 1, 4, 5));
    expect_grid(put_text("t", "1\t3.0000\n"), 1, 2, VALUES(1, 3));
    expect_grid(put_text("t", "1,250;2,125\n"), 1, 2, VALUES(1.25, 2.125));
    expect_grid(put_text("t", "1,250\t2\n3\t0,5\n"), 2, 2, VALUES(1.25, 2, 3, 0.5));
}

TEST(faults_name_their_place_and_cause) {
    static const char *const cases[][2] = {
        {"1,2x,3\n4,5,6\n", "line 1, column 2: \"2x\" is not a number"},
        {"a,b,3\n4,5,6\n", "line 1, column 1: \"a\""},
        {"1.O,2.O\n3,4\n", "line 1, column 1"},
        {"O.5\n1\n2\n", "line 1, column 1"},
        {"x,y\n-,-\n1,2\n", "line 2, column 1: \"-\""},
        {"1,2\n#DIV/0!,4\n", "line 2, column 1: \"#DIV/0!\""},
        {"1 2 3\n4,5,6\n7,8,9\n", "line 1, column 1"},
        {",2,3\n4,5,6\n", "line 1 starts with an empty cell"},
        {"0,1\n4,5\n", "put a line of column names above it"},
        {"1,2\n,\n3,4\n", "above line 3 is a row of empty cells"},
        {"1\t3.000\n", "add a 0 to its end"},
        {"a,b\n1,5,2,5\n", "save with decimal points"},
        {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n", "Matrix Market"},
        {"P2\n2 1\n9 9\n", "Netpbm"},
        {"\xFF\xD8\xFF\xE0", "a JPEG image, which can't be read here. The formats that are read:"},
        {"1,2\r\n\r\n# c\r\n3\r\n", "line 4, column 2: the row ends early"},
        {"1,2\n3,4,5\n", "line 2, column 3: \"5\" is past the last column"},
        {"1,2\n3,0x10\n", "\"0x10\" is not a number"},
        {"1,1e39\n", "column 2: \"1e39\" is too large for float32"},
        {"1,1e999\n", "too large for float64"},
        {"1.234,5;2\n", "has thousands separators"},
        {"1 234\t2 345\n", "has thousands separators"},
        {"7,\"1,234\"\n", "column 2: \"1,234\" may have a thousands separator"},
        {"7;1.234\n", "may have a thousands separator"},
        {"1,5;2\n3.5;4\n", "\"3.5\" and \"1,5\" on line 1 mix decimal marks"},
        {"1,2\n3,\"4\n5,6\n", "line 2: a quote is opened and not closed"},
        {"# nothing\n\n", "no rows"},
        {"\xFF\xFE"
         "1",
         "save as UTF-8"},
        {"\x93NUMPY", "extension .npy"},
        {"\177ELF\2\1", "is binary"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(put_text("t.csv", cases[i][0]), cases[i][1]);
}

TEST(choices_are_noted) {
    assert_string_equal(notes_from(put_text("t", "# c\n1,2.125\n3,4\n")), "");
    expect_text(notes_from(put_text("t", "a,b\n1,2\n")), "start on line 2");
    expect_text(notes_from(put_text("t", ",0\n0,5\n")), "row labels");
}

TEST(a_table_longer_than_the_sample) {
    enum { ROWS = 5000 };
    static double values[2 * ROWS];
    FILE *file = fopen("long.txt", "w");
    assert_non_null(file);
    for (int i = 0; i < 2 * ROWS; i++) {
        values[i] = i + 0.5;
        assert_true(fprintf(file, "%d,5%c", i, i % 2 ? '\n' : ';') > 0);
    }
    assert_int_equal(fclose(file), 0);
    expect_grid("long.txt", ROWS, 2, values);
}

TEST(rows_stream_with_names_and_text) {
    ob_table *table;
    const char *path =
        put_text("t.csv", "Cities\n,name,y,remark\n0,\"Paris, TX\",33.5,\"two\n# lines\"\n1,Oslo,60,\n");
    assert_int_equal(ob_table_open(path, &table), OB_OK);
    const ob_table_layout *layout = ob_table_describe(table);
    assert_int_equal(layout->columns, 3);
    assert_string_equal(layout->names[0], "name");
    assert_string_equal(layout->names[2], "remark");

    const ob_row *row;
    assert_int_equal(ob_table_next(table, &row), OB_OK);
    assert_int_equal(row->line, 3);
    assert_string_equal(row->cells[0], "Paris, TX");
    assert_string_equal(row->cells[2], "two\n# lines");
    assert_false(ob_table_is_numeric(table, 0));
    assert_true(ob_table_is_numeric(table, 1));

    assert_int_equal(ob_table_next(table, &row), OB_OK);
    assert_int_equal(ob_table_require_width(table), OB_OK);
    double value = 0;
    assert_int_equal(ob_table_number(table, 1, &value), OB_OK);
    assert_true(value == 60);
    assert_int_equal(ob_table_number(table, 0, &value), OB_BAD_INPUT);
    assert_string_equal(ob_message(), "t.csv: line 5, column 2: \"Oslo\" is not a number");

    assert_int_equal(ob_table_next(table, &row), OB_OK);
    assert_null(row);
    ob_table_close(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_grid),
        cmocka_unit_test(small_and_special_grids),
        cmocka_unit_test(faults_name_their_place_and_cause),
        cmocka_unit_test(choices_are_noted),
        cmocka_unit_test(a_table_longer_than_the_sample),
        cmocka_unit_test(rows_stream_with_names_and_text),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

#else

TEST(the_missing_package_is_named) {
    expect_refusal(put_text("a.csv", "1"), "libcsv-dev");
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
