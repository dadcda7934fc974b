#include <offbench/read_params.h>

const char *const ob_whether_words[] = {[OB_UNSAID] = OB_UNSET, [OB_YES] = "yes", [OB_NO] = "no", NULL};
const char *const ob_decimal_words[] = {
    [OB_DECIMAL_UNSAID] = OB_UNSET, [OB_DECIMAL_POINT] = "point", [OB_DECIMAL_COMMA] = "comma", NULL};
const char *const ob_empty_words[] = {
    [OB_EMPTY_UNSAID] = OB_UNSET, [OB_EMPTY_NAN] = "nan", [OB_EMPTY_SKIP] = "skip", NULL};
