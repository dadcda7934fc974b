#include "model/answer.h"

#include "model/containers.h"

void ob_conclusions_free(ob_conclusions *conclusions) {
    ob_break_evens_free(&conclusions->break_evens);
    OB_EACH(answer, conclusions->answers) {
        arrfree(answer->changes);
        arrfree(answer->lines);
        arrfree(answer->estimate.points);
    }
    arrfree(conclusions->answers);
}
