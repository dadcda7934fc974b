// OB_SUMS_INTO for a loop's widened reference. For the next statement, it hides each float variable behind a
// double of the same name, and each double behind a long double, and afterwards rounds them back.
#ifndef OFFBENCH_TEMPLATE_LOOP_WIDENED_H
#define OFFBENCH_TEMPLATE_LOOP_WIDENED_H

// An array is hidden behind a pointer to itself, and so stays as it is.
#define OB_WIDER(home) __typeof__(_Generic(*(home), float: 0.0, double: 0.0L, default: (0, *(home))))
#define OB_IS_SCALAR(home) __builtin_types_compatible_p(__typeof__(*(home)), __typeof__((0, *(home))))
#define OB_WIDEN(sum, home)                                                                                  \
    for (__typeof__(sum) *home = &sum; home;)                                                                \
        for (OB_WIDER(home) sum = *home; home;                                                               \
             __builtin_choose_expr(OB_IS_SCALAR(home), *home, sum) = sum, home = NULL)

// The preprocessor takes one more variable at each of these scans.
#define OB_WIDEN_EACH(sum, ...)                                                                              \
    OB_WIDEN(sum, ob_home_of_##sum) __VA_OPT__(OB_WIDEN_LATER OB_NO_ARGUMENTS(__VA_ARGS__))
#define OB_WIDEN_LATER() OB_WIDEN_EACH
#define OB_NO_ARGUMENTS ()
#define OB_SCAN(...) __VA_ARGS__
#define OB_SCAN_4(...) OB_SCAN(OB_SCAN(OB_SCAN(OB_SCAN(__VA_ARGS__))))
#define OB_SCAN_16(...) OB_SCAN_4(OB_SCAN_4(OB_SCAN_4(OB_SCAN_4(__VA_ARGS__))))
#define OB_SUMS_INTO(...)                                                                                    \
    switch (__COUNTER__)                                                                                     \
    default: OB_SCAN_16(OB_SCAN_16(OB_WIDEN_EACH(__VA_ARGS__)))

#endif
