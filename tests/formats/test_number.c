// A cell's value is the one that the C library reads, whichever way it was computed.
#include "formats/number.h"
#include "scratch.h"

#include <offbench/random.h>

static void expect_as_strtod(const char *text) {
    if (ob_cell_parse(text).value != strtod(text, NULL) ||
        ob_cell_parse_long(text).value != strtold(text, NULL))
        fail_msg("%s is read as %.21Lg", text, ob_cell_parse(text).value);
}

TEST(limits_of_the_digits_and_the_exponent) {
    static const char *const texts[] = {"0",
                                        "0e999",
                                        "00.00",
                                        "1e27",
                                        "1e28",
                                        "1e-27",
                                        "1e-28",
                                        "1e23",
                                        ".1",
                                        "5.",
                                        "9007199254740993",
                                        "18446744073709551609",
                                        "18446744073709551615",
                                        "18446744073709551616",
                                        "1e-99999999999999999999",
                                        "0.000000000000000000000000000000001e33",
                                        "4.9e-324"};
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_as_strtod(texts[i]);
}

// Rounding to a long double first would put many of these on the midpoint itself.
TEST(numbers_next_to_the_midpoint_of_two_doubles) {
    for (uint64_t i = 0; i < 20000; i++) {
        const ob_random random = ob_random_at(1, 0, i);
        const double below =
            ldexp(random.bits[0] + random.bits[1] * 0x1p-32, (int)(random.bits[2] % 120) - 80);
        char text[64];
        (void)snprintf(text, sizeof text, "%.*Le", i % 2 ? 18 : (int)(random.bits[3] % 20),
                       ((long double)below + nextafter(below, INFINITY)) / 2);
        expect_as_strtod(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_of_the_digits_and_the_exponent),
        cmocka_unit_test(numbers_next_to_the_midpoint_of_two_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
