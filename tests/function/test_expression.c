// The expressions of extents and --require.
#include "function/expression.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static const int64_t n = 7, m = -3;
static const ob_scope scope = {(const char *const[]){"n", NULL, "m"}, (const int64_t[]){7, 0, -3}, 3};

#define AS_IN_C(expression) as_in_c(#expression, expression)
static void as_in_c(const char *text, int64_t expected) {
    int64_t value = 0;
    assert_int_equal(ob_evaluate(text, &scope, &value), OB_OK);
    assert_int_equal(value, expected);
}

static void agrees_with_c(void **state) {
    (void)state;
    AS_IN_C(n * m + 1);
    AS_IN_C(n - m - 2 * (n + 1) / 3 % 4);
    AS_IN_C(-n / 2 + !m + - -m);
    AS_IN_C((1 << n) + (n >> 1));
    AS_IN_C((n >= m) + (n <= m) * 2 + (n > 7) * 4 + (n < 8) * 8 + (n == 7) * 16 + (m != 0) * 32);
    AS_IN_C(n > 9 ? 1 : m < 0 ? 2 : 3);
    as_in_c("1 + 2 << 3 < 25 == 1 && 0 || 1", 1);
    as_in_c("n < 0 && 1 / 0", 0);
    as_in_c("n || 1 / 0", 1);
    as_in_c("n ? 4 : 1 % 0", 4);
}

static void refuses_the_rest(void **state) {
    (void)state;
    static const struct {
        const char *text;
        ob_status status;
    } cases[] = {
        {"", OB_BAD_INPUT},
        {"n +", OB_BAD_INPUT},
        {"(n", OB_BAD_INPUT},
        {"n m", OB_BAD_INPUT},
        {"k", OB_BAD_INPUT},
        {"1.5", OB_BAD_INPUT},
        {"n = 1", OB_BAD_INPUT},
        {"n ? 1", OB_BAD_INPUT},
        {"n / (m + 3)", OB_BAD_INPUT},
        {"n << 62", OB_TOO_BIG},
        {"1 << 64", OB_TOO_BIG},
        {"n * 9223372036854775807", OB_TOO_BIG},
        {"99999999999999999999", OB_BAD_INPUT},
    };
    int64_t value = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(ob_evaluate(cases[i].text, &scope, &value), cases[i].status);
    static char deep[100001];
    memset(deep, '(', sizeof deep - 1);
    assert_int_equal(ob_evaluate(deep, &scope, &value), OB_BAD_INPUT);
}

static void finds_names_without_values(void **state) {
    (void)state;
    uint64_t names = 0;
    assert_int_equal(ob_names_in("4 / m", &scope, &names), OB_OK);
    assert_int_equal(names, 4);
    assert_int_equal(ob_names_in("0 && n * m", &scope, &names), OB_OK);
    assert_int_equal(names, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_c), cmocka_unit_test(refuses_the_rest),
                                       cmocka_unit_test(finds_names_without_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
