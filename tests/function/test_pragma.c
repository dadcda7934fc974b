// The parser of OpenMP's directives, which needs no libclang: what it reads, and that no text upsets it.
#include "translate/pragma.c"  // NOLINT(bugprone-suspicious-include): it belongs to no library
#include "translate/support.c" // NOLINT(bugprone-suspicious-include)

#include <offbench/random.h>

#include <cmocka.h>

// The translator frees nothing.
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}

static void marks_directives_line_for_line(void **state) {
    (void)state;
    ob_directive *directives = NULL;
    const char *marked =
        ob_mark_directives("#pragma omp parallel for reduction(max: a[k?1:2 : f(n,m)][:3], b) private(i)\n"
                           "for (;;) ;\n"
                           "  # pragma omp barrier\n"
                           "#pragma scop\n"
                           "#pragma omp declare simd\n"
                           "#pragma pack(1)\n"
                           "#pragma omp critical",
                           &directives);
    assert_string_equal(strchr(marked, '\n') + 1,
                        "switch (" OB_MARKER "(0, (a), (k?1:2 ), (f(n,m)), (b), (i)))\n"
                        "for (;;) ;\n" OB_MARKER "(1);\n\n\n"
                        "#pragma pack(1)\n"
                        "switch (" OB_MARKER "(3))\n");
    assert_int_equal(directives[0].constructs, OMP_PARALLEL | OMP_FOR);
    assert_int_equal(directives[0].operands[3].operation, OP_MAX);
    assert_int_equal(directives[0].operands[4].clause, CL_PRIVATE);
    assert_null(directives[0].refusal);
    assert_non_null(strstr(directives[3].refusal, "`critical`"));
}

static void survives_any_text(void **state) {
    (void)state;
    static const char *const pieces[] = {"parallel ",
                                         "for ",
                                         "simd ",
                                         "atomic ",
                                         "single ",
                                         "reduction(",
                                         "reduction(+:",
                                         "private(",
                                         "collapse(",
                                         "default(",
                                         "schedule(",
                                         "lastprivate(a)",
                                         "capture ",
                                         "target ",
                                         "(",
                                         ")",
                                         ")",
                                         ")",
                                         "[",
                                         "]",
                                         ":",
                                         ",",
                                         "?",
                                         "a",
                                         "a",
                                         "a[0:n]",
                                         "max",
                                         "&&",
                                         " ",
                                         "\t",
                                         "\"",
                                         "\\",
                                         "%s",
                                         "\xC3\xA9",
                                         "0"};
    enum { TRIES = 100000, PIECES = sizeof pieces / sizeof *pieces };
    int understood = 0;
    for (uint64_t i = 0; i < TRIES; i++) {
        const char *text = i % 2 ? "parallel for " : "";
        for (uint64_t k = ob_random_at(1, 0, i).bits[0] % 9; k > 0; k--)
            text = ob_string("%s%s", text, pieces[ob_random_at(1, k, i).bits[0] % PIECES]);
        const ob_directive d = ob_parse_directive(text);
        understood += !d.refusal && d.operands;
        assert_true(d.refusal ? !d.operands : d.constructs != 0);
        OB_EACH_OF(operand, d.operands)
            assert_true(*operand.text && (strstr(text, operand.text) || ob_among(operand.text, "0 1")));
    }
    assert_in_range(understood, 100, TRIES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(marks_directives_line_for_line),
                                       cmocka_unit_test(survives_any_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
