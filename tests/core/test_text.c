#include "host/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void counts_are_read_as_people_type_them(void **state) {
    (void)state;
    const struct {
        const char *text;
        int64_t count;
    } good[] = {{"0", 0},           {"300", 300},
                {"1e8", 100000000}, {"2.5e6", 2500000},
                {"64k", 64000},     {"64Ki", 65536},
                {"1.1M", 1100000},  {"2^20", 1 << 20},
                {"4Gi", 1LL << 32}, {"9007199254740993", 9007199254740993}};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        int64_t count = -1;
        assert_int_equal(ob_parse_count("n", good[i].text, &count), OB_OK);
        assert_int_equal(count, good[i].count);
    }
    const char *const bad[] = {"",     "-1",   "1.5", "12x", "k",       "1,000", "2^",
                               "2^63", "1e30", "nan", "inf", "1e99999", " 1"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        int64_t count = 0;
        assert_int_equal(ob_parse_count("n", bad[i], &count), OB_BAD_INPUT);
    }
}

static void times_have_three_digits(void **state) {
    (void)state;
    const struct {
        double seconds;
        const char *text;
    } times[] = {{0.00125, "1.25 ms"}, {0.0009999, "1.00 ms"}, {42.04e-6, "42.0 µs"}, {1234, "1234 s"}};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        const ob_text text = ob_seconds_text(times[i].seconds);
        assert_string_equal(text.s, times[i].text);
    }
}

static void shell_words_stay_one_word(void **state) {
    (void)state;
    const char *const words[][2] = {
        {"weights=1/3,.5", "weights=1/3,.5"}, {"it's $(x) *", "'it'\\''s $(x) *'"}, {"", "''"}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const ob_text word = ob_shell_word(words[i][0]);
        assert_string_equal(word.s, words[i][1]);
    }
}

static void numbers_keep_every_digit_and_no_more(void **state) {
    (void)state;
    const struct {
        double value;
        const char *text;
    } numbers[] = {{1234568, "1234568"},
                   {0.1, "0.1"},
                   {0.1 + 0.2, "0.30000000000000004"},
                   {-NAN, "nan"},
                   {-INFINITY, "-inf"}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const ob_text text = ob_exact_text(numbers[i].value);
        assert_string_equal(text.s, numbers[i].text);
    }
}

static void control_characters_are_replaced(void **state) {
    (void)state;
    char text[] = "a\033[2J\r\n\x7f\xc2\x9bµ×";
    ob_replace_controls(text, "\n");
    assert_string_equal(text, "a?[2J?\n???µ×");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_read_as_people_type_them),
        cmocka_unit_test(times_have_three_digits),
        cmocka_unit_test(numbers_keep_every_digit_and_no_more),
        cmocka_unit_test(control_characters_are_replaced),
        cmocka_unit_test(shell_words_stay_one_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
