#include "advance.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    enum { COUNT = 100000 };
    pendulum *all = malloc(COUNT * sizeof *all);
    if (!all)
        return 1;
    for (int i = 0; i < COUNT; i++)
        all[i] = (pendulum){.angle = 0.1F, .length = 1 + (float)i / COUNT};

    const timing second = {0.01F, 100};
    const ob_status status =
        ob_for_each_with(OB_AUTO, advance, all, COUNT, sizeof *all, &second, sizeof second);
    if (status == OB_OK)
        printf("On %s, the first pendulum swung to %.3f\n", ob_backend_name(ob_last_backend()), all[0].angle);
    else
        printf("%s\n", ob_message());
    free(all);
    return status != OB_OK;
}
